/* The best CUDA and cuDNN for this driver, these GPUs and a project or other needs. */
#pragma once

#include "host/driver.h"
#include "project/project.h"
#include "select/roots.h"

struct suggestion {
	struct strv specs; /* the best, then the others that would do, nearest first */
	size_t equals;     /* how many of the first specs meet the needs as well as the best does */
	struct strv reasons;
	bool asked;        /* something asks for CUDA, beside the machine */
	bool needs_compat; /* the driver runs these specs only with forward compatibility */
	bool installed;    /* a prefix matches the first spec; set by suggest_prefer_installed */
	/* Set when the call fails, with ERROR_MISSING, because the project is for other hardware. */
	enum accelerator accelerator;
};

/* When nothing fits, the error says which two needs collide. */
must_check int suggest_versions(const struct driver *driver, const struct project *project,
				struct suggestion *suggestion, struct error *err);
/* The same for this machine. `needs` are as need_read takes them; with NULL or none, the project is read. */
must_check int suggest_for_machine(const struct strv *needs, struct suggestion *suggestion,
				   struct error *err);
/* Puts first the best spec that an installed prefix matches, if it is as good as any. */
void suggest_prefer_installed(struct suggestion *suggestion, const struct roots *roots);
void suggestion_clear(struct suggestion *suggestion);
