/* The packages that one run of pip or conda would be asked for, and the needs that follow from them. */
#pragma once

#include "base/data.h"
#include "project/marker.h"
#include "project/needs.h"

#define PACKAGE_NAME_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789._-"

struct requirement {
	char *name, *where;
	char *extras; /* "cuda12,dev"; may be NULL */
	char *build;  /* a local version, conda's build string or a wheel's file name; may be NULL */
	struct range versions;
	struct flavour flavour;
	enum marker_verdict verdict;
	bool is_conda;
	bool is_overridden; /* its own requirement on torch does not apply */
	char *brought_by;   /* for a torch that is not listed: the package that depends on it, or "" */
};

struct index {
	char *url, *where;
	bool is_only; /* PyPI is not asked */
};

struct requirements {
	struct version python; /* for markers; may be empty */
	bool is_asked;         /* from the command line, where `jax` means a CUDA build from any index */
	bool is_locked;        /* packages of one name are alternatives, and none implies another */
	struct {
		VEC(struct index);
	} indexes;
	struct table torch_packages; /* loaded on first use */
	struct strv files;           /* the requirements files that were read, each only once */
	size_t added;                /* including those that were dropped */
	bool has_overflowed;
	VEC(struct requirement);
};

/* The result lasts until the next addition, which drops it if it does not affect CUDA. */
struct requirement *requirements_add(struct requirements *requirements, const char *name, const char *where);
/* "jax[cuda12]>=0.4; os_name == 'posix'", a wheel's address, or a path. NULL if it is none of these. */
struct requirement *requirements_add_pip(struct requirements *requirements, const char *text,
					 const char *where);
/* "pytorch::pytorch=2.1=*cuda11.8*", "cuda-version >=12" or a package's URL. NULL if it cannot be read. */
struct requirement *requirements_add_conda(struct requirements *requirements, const char *text,
					   const char *where);
/* A channel such as nvidia/label/cuda-12.4.0 holds one toolkit. */
void requirements_add_channel(struct requirements *requirements, const char *channel, const char *where);
void requirements_add_index(struct requirements *requirements, const char *url, bool is_only,
			    const char *where);

/* uv's torch-backend, such as "cu118". */
void requirements_add_backend(struct requirements *requirements, const char *backend, const char *where);

/* Whether the package is a framework, is part of CUDA, is built for one CUDA, or brings torch. */
bool requirement_affects_cuda(struct requirements *requirements, const struct requirement *requirement);
/* These two return false for text that they cannot read. */
bool requirement_set_versions(struct requirement *requirement, const char *text);
bool requirement_set_marker(struct requirement *requirement, const char *marker, struct version python);
void requirement_set_build(struct requirement *requirement, const char *build);
void requirement_set_url(struct requirement *requirement, const char *url);
/* It comes from this index and no other. */
void requirement_set_index(struct requirement *requirement, const char *url);
/* "torch 2.4.1+cu124". */
char *requirement_title(const struct requirement *requirement);
void requirement_clear(struct requirement *requirement);

/* Roughly how many microseconds requirements_settle would take. */
int64_t requirements_effort(const struct requirements *requirements);
/* Adds the needs of the packages that affect CUDA. */
void requirements_settle(struct requirements *requirements, struct needs *needs);
/* The step of requirements_settle that adds or narrows torch for the packages that depend on it. */
void requirements_imply_torch(struct requirements *requirements);
/* The step for the packages that are not frameworks. */
void requirements_settle_packages(const struct requirements *requirements, struct needs *needs);
void requirements_clear(struct requirements *requirements);
