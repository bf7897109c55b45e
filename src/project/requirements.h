/* The packages that one run of pip or conda would be asked for, and the needs that follow from them. */
#pragma once

#include "project/marker.h"
#include "project/needs.h"

struct requirement {
	char *name, *where;
	char *extras; /* "cuda12,dev"; may be NULL */
	char *build;  /* a local version, conda's build string or a wheel's file name; may be NULL */
	struct range versions;
	struct flavour flavour;
	enum marker_verdict verdict;
	bool is_conda;
};

struct index {
	char *url, *where;
	bool is_only; /* PyPI is not asked */
};

struct requirements {
	struct version python; /* for markers; may be empty */
	bool is_asked;  /* typed as a need: `jax` means a build for CUDA, from whichever index has it */
	bool is_locked; /* packages of one name are alternatives, and none implies another */
	struct {
		VEC(struct index);
	} indexes;
	VEC(struct requirement);
};

/* The result lasts until the next addition. */
struct requirement *requirements_add(struct requirements *requirements, const char *name, const char *where);
/* "jax[cuda12]>=0.4; os_name == 'posix'", a wheel's address, or a path. NULL if it is none of these. */
struct requirement *requirements_add_pip(struct requirements *requirements, const char *text,
					 const char *where);
/* "pytorch::pytorch=2.1=*cuda11.8*" or "cuda-version >=12". NULL if it cannot be read. */
struct requirement *requirements_add_conda(struct requirements *requirements, const char *text,
					   const char *where);
/* A channel such as nvidia/label/cuda-12.4.0 holds one toolkit. */
void requirements_add_channel(struct requirements *requirements, const char *channel, const char *where);
void requirements_add_index(struct requirements *requirements, const char *url, bool is_only,
			    const char *where);

/* Each is false for text that it cannot read. */
bool requirement_set_versions(struct requirement *requirement, const char *text);
bool requirement_set_marker(struct requirement *requirement, const char *marker, struct version python);
void requirement_set_build(struct requirement *requirement, const char *build);
void requirement_set_url(struct requirement *requirement, const char *url);
/* It comes from this index and no other. */
void requirement_set_index(struct requirement *requirement, const char *url);
/* "torch 2.4.1+cu124". */
char *requirement_title(const struct requirement *requirement);
void requirement_clear(struct requirement *requirement);

/* Adds the needs of the packages that say anything of CUDA, and drops the others. */
void requirements_settle(struct requirements *requirements, struct needs *needs);
/* Its part for the packages that are no frameworks. */
void requirements_settle_packages(const struct requirements *requirements, struct needs *needs);
void requirements_clear(struct requirements *requirements);
