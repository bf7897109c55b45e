/* Calling NVIDIA's libraries by name, in a process that does nothing else. */
#pragma once

#include "base/memory.h"

#include <dlfcn.h>

struct probe {
	int output;
	void *library, *driver;
	bool failed;
	bool tells_code; /* a failure is printed as "error CODE", not as "failed WHY" */
};

typedef unsigned long long device_memory;

/* Calls a function that returns 0 for success, unless an earlier one has failed. */
#define CALL(probe, from, name, parameters, ...)                                                             \
	do {                                                                                                 \
		int(*function) parameters = (probe)->failed ? NULL : dlsym((probe)->from, name);             \
		probe_note(probe, name, function ? function(__VA_ARGS__) : -1);                              \
	} while (0)

void probe_note(struct probe *probe, const char *name, int status);
void probe_open_gpu(struct probe *probe);
