/* The best CUDA and cuDNN for this driver, these GPUs and a need. */
#pragma once

#include "check/need.h"
#include "host/driver.h"

struct suggestion {
	struct strv specs; /* the best, then the others that would do, in order */
	struct strv reasons;
};

/* When nothing fits, the error says which two needs collide. */
must_check int suggest_versions(const struct driver *driver, const struct need *need,
				struct suggestion *suggestion, struct error *err);
/* The same for this machine; `need_text` may be NULL, for the active Python environment. */
must_check int suggest_for_machine(const char *need_text, struct suggestion *suggestion, struct error *err);
void suggestion_release(struct suggestion *suggestion);
