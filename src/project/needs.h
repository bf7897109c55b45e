/* What something asks of a toolkit: any one of a need's options will do, and all of a list's needs must be
 * met. */
#pragma once

#include "project/bounds.h"

/* One build of a framework's release. Ranges include both ends, and an empty end is open or not known. */
struct framework_build {
	enum accelerator accelerator;
	struct version cuda_from, cuda_to; /* both 12.4 for torch's cu124; 12.1 and 12 for JAX's cuda12 */
	struct version cudnn_from, cudnn_to;
	struct version cc_min, cc_max; /* the GPUs that it has code for; no cc_max if it has PTX too */
	bool needs_cudnn;              /* it uses cuDNN, and no wheel or conda package brings one */
	bool brings_libraries;         /* it runs with a driver alone, and takes a toolkit only to compile */
};

struct need_option {
	struct framework_build build;
	struct version release; /* the framework's newest that has this build */
	int rank;               /* 0 is what would be installed; the others take a pin or another index */
	bool is_elsewhere;      /* PyPI has another build of that release */
};

enum need_kind {
	NEED_TOOLKIT,   /* an image, a conda package or a build script names the toolkit itself */
	NEED_PROGRAM,   /* by the sonames that it loads */
	NEED_FRAMEWORK, /* from CUDA 11, another minor of its major serves too, less well */
	NEED_PACKAGE,   /* likewise, and it has no say in which GPUs can run */
};

#define NEED_OF_CONDA "conda's toolkit"
#define NEED_OF_WHEELS "NVIDIA's wheels"

struct need {
	enum need_kind kind;
	char *name;    /* "torch": what a need of the same name replaces, or is an alternative to */
	char *title;   /* "torch 2.4.1" */
	char *where;   /* "requirements.txt:3"; NULL for an argument */
	char *unclear; /* why it has no options, though it may well be for CUDA */
	enum accelerator accelerator; /* only CUDA has options */
	bool by_default; /* nothing names the build, so it says little of what the project is for */
	bool is_pinned;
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

/* Each takes `need`. needs_offer makes it an alternative to an earlier need of its name. */
void needs_add(struct needs *needs, struct need *need);
void needs_offer(struct needs *needs, struct need *need);
void needs_add_copy(struct needs *needs, const struct need *need);
struct need *needs_find(const struct needs *needs, const char *name);
bool needs_want_cuda(const struct needs *needs);
void needs_clear(struct needs *needs);
