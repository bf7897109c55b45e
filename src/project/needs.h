/*
 * A need is what one package, image or build file requires of a toolkit. A toolkit meets a need if it matches
 * any one of the need's options, and it must meet every need in a list.
 */
#pragma once

#include "host/soname.h"
#include "project/bounds.h"

/* One build of a framework's release. Ranges include both ends, and an empty end is open or not known. */
struct framework_build {
	enum accelerator accelerator;
	struct version cuda_from, cuda_to; /* both 12.4 for torch's cu124; 12.1 and 12 for JAX's cuda12 */
	struct version cudnn_from, cudnn_to;
	struct version cc_min, cc_max; /* the GPUs that it has code for; no cc_max if it has PTX too */
	bool needs_cudnn;              /* it uses cuDNN, and no wheel or conda package brings one */
	bool brings_libraries;         /* it runs with a driver alone, and needs a toolkit only to compile */
};

struct need_option {
	struct framework_build build;
	struct version release; /* the framework's newest release that has this build */
	int rank;               /* 0 is what would be installed; the others need a pin or another index */
	bool is_elsewhere;      /* PyPI has another build of that release */
};

enum need_kind {
	NEED_TOOLKIT,   /* an image, a conda package or a build script names the toolkit itself */
	NEED_PROGRAM,   /* a program, known by the sonames that it loads */
	NEED_FRAMEWORK, /* from CUDA 11, another minor of the same major also works, but is a worse match */
	NEED_PACKAGE,   /* the same, but it does not limit which GPUs can be used */
};

/* How closely a need determines the CUDA version. More specific evidence refines less specific evidence. */
enum specificity {
	SPECIFIC_NONE,    /* torch, torch>=2.1 */
	SPECIFIC_FLOOR,   /* CUDA 11.8 or later */
	SPECIFIC_RANGE,   /* cupy-cuda12x */
	SPECIFIC_HINT,    /* one minor, but indirectly: spconv-cu118, or a sentence in the README */
	SPECIFIC_RELEASE, /* torch==2.6.0, which has one default build */
	SPECIFIC_BUILD,   /* torch+cu121, cudatoolkit=11.8, an image */
};

#define NEED_OF_CONDA "conda's toolkit"
#define NEED_OF_WHEELS "NVIDIA's wheels"

struct need {
	enum need_kind kind;
	char *name;                   /* "torch"; needs of one name replace each other, or are alternatives */
	char *title;                  /* "torch 2.4.1" */
	char *where;                  /* "requirements.txt:3"; NULL for an argument */
	char *unclear;                /* why it has no options, although it is probably for CUDA */
	enum accelerator accelerator; /* only CUDA has options */
	bool by_default; /* nothing names the build, so it says little of what the project is for */
	bool is_pinned;
	bool is_implied; /* a torch that is not listed, but that another package brings */
	enum specificity specificity;
	struct range releases; /* the releases of a framework that are allowed */
	bool brings_cudnn;
	VEC(struct need_option);
};

struct needs {
	VEC(struct need);
	int tier; /* among a project's variants: a higher tier is tried only if none of a lower tier fits */
};

/* Copies the texts. */
struct need need_of(enum need_kind kind, const char *name, const char *title, const char *where);
struct need_option *need_add_option(struct need *need, struct range cuda);
bool need_is_for_cuda(const struct need *need);
/* "torch 2.4.1 (requirements.txt:3)". */
char *need_subject(const struct need *need);
void need_clear(struct need *need);

/*
 * Both take ownership of `need`. needs_offer merges it into an earlier need of its name, as an alternative.
 */
void needs_add(struct needs *needs, struct need *need);
void needs_offer(struct needs *needs, struct need *need);
void needs_add_copy(struct needs *needs, const struct need *need);
void needs_add_program(struct needs *needs, const char *name, struct toolkit_range toolkits);
struct need *needs_find(const struct needs *needs, const char *name);
bool needs_want_cuda(const struct needs *needs);
/* Whether one of them asks for a CPU, ROCm or XPU build by name. */
bool needs_refuse_cuda(const struct needs *needs);
/* That of the most specific one. */
enum specificity needs_specificity(const struct needs *needs);
/* Copies all but those whose build another one decides, such as a bare `torch` beside `torch+cu118`. */
void needs_copy_deciding(const struct needs *all, struct needs *kept);
void needs_clear(struct needs *needs);
