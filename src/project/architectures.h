/* The toolkits that can compile for the GPU architectures that a build names. */
#pragma once

#include "base/data.h"
#include "model/range.h"

struct architectures {
	struct table gpus; /* loaded on first use */
	struct range cuda; /* may become empty */
};

/* Each word of a list such as "75;90a-real" or "7.5 8.6+PTX". */
void architectures_add_list(struct architectures *architectures, const char *list);
/* Each sm_75 and compute_75 in nvcc's flags. */
void architectures_add_flags(struct architectures *architectures, const char *flags);
void architectures_clear(struct architectures *architectures);
