/* What a shared library's name says about CUDA. */
#pragma once

#include "model/range.h"

/* The toolkits of these versions. If `cudnn` is set, only those that have that cuDNN. */
struct toolkit_range {
	struct range cuda;
	struct version cudnn;
};

/* The toolkits that have a library of this soname. False if it belongs to neither a toolkit nor cuDNN. */
bool soname_toolkits(const char *soname, struct toolkit_range *range);
/* Whether it is one of CUDA's libraries, the driver's included. */
bool soname_is_cuda(const char *soname);
bool soname_is_driver(const char *soname);
/* Whether `longer` is `name`, or `name` followed by more numbers. */
bool soname_extends(const char *longer, const char *name);
