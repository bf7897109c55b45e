/* What a framework, a program or the Python environment asks of CUDA and cuDNN. */
#pragma once

#include "check/finding.h"

struct build_option {
	struct range cuda;
	struct version cudnn_from, cudnn_to; /* empty: any cuDNN */
	struct version cc_min;
	bool no_cudnn;
};

/* Any one of its options will do. Without options there is no need. */
struct need {
	char *title; /* "torch 2.4" */
	VEC(struct build_option);
};

/* "torch==2.4", "tensorflow", or the path of a program. */
must_check int need_parse(const char *text, struct need *need, struct error *err);
/* From the files of the active Python environment, which is never started. */
void need_from_python(struct need *need);
/* The CUDA that the environment's PyTorch was built with; empty if there is none. */
struct version need_torch_cuda(void);
void need_release(struct need *need);
