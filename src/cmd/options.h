/* The options that install, lock and mirror share, and how they become an order. */
#pragma once

#include "ops/context.h"
#include "resolve/place.h"
#include "source/source.h"
#include "ui/command.h"

#define OPTION_SOURCE                                                                                        \
	{                                                                                                    \
		"source", "SOURCE", "nvidia, conda, pypi, venv, a URL or a folder", "nvidia conda pypi venv" \
	}
#define OPTION_JOBS                                                                                          \
	{                                                                                                    \
		.name = "jobs", .value = "N", .help = "unpack on N cores (default: all available)"           \
	}
#define OPTION_GPU                                                                                           \
	{                                                                                                    \
		"gpu", "LIST", "the GPUs to build for, such as native or h100,8.6", "native"                 \
	}
#define OPTION_OFFLINE                                                                                       \
	{                                                                                                    \
		.name = "offline", .help = "never use the network"                                           \
	}
#define OPTION_NO_VERIFY                                                                                     \
	{                                                                                                    \
		.name = "no-verify", .help = "skip the check that the toolkit works"                         \
	}
#define OPTION_PLATFORM(help)                                                                                \
	{                                                                                                    \
		"platform", "PLATFORM", help,                                                                \
			"linux-x86_64 linux-sbsa linux-aarch64 linux-ppc64le windows-x86_64 windows-arm64"   \
	}
#define OPTIONS_OF_CONTENTS                                                                                  \
	{"profile", "PROFILE", "compiler, default, full or runtime", "compiler default full runtime"},       \
		{"with", "A,B", "add components, such as npp, nsys, nccl or nccl=2.21",                      \
		 "npp nvjpeg cufile nsys ncu gdb sanitizer compat nccl cutensor cusparselt cudss nvshmem "   \
		 "nvcomp cuquantum"},                                                                        \
		{"without", "A,B", "leave components out",                                                   \
		 "cublas cufft curand cusolver cusparse nvrtc cupti"},                                       \
	{                                                                                                    \
		.name = "static", .help = "keep the large static libraries"                                  \
	}

/* --gpu, else CUDAENV_GPU, else NULL. */
const char *options_gpus(const struct call *call);
/* --source, else CUDAENV_SOURCE, else NULL. */
char *options_source_list(const struct call *call);
must_check int options_open_sources(const struct call *call, struct sources *sources, struct error *err);
/* Opens the sources, and reads --jobs. */
must_check int options_open_context(const struct call *call, struct context *context, struct error *err);
must_check int options_jobs(const struct call *call, int *jobs, struct error *err);
/* Reads the options that choose components, and --cudnn, into an order whose spec is already set. */
must_check int options_read_contents(const struct call *call, struct order *order, struct error *err);
/* Reads one word of --with: a component, a library with or without a version, or a file. */
must_check int options_read_addition(const struct table *catalog, const char *word, struct order *order,
				     struct error *err);
/* Adds the platforms that --platform names; none if it is not given. */
must_check int options_platforms(const struct call *call, struct strv *platforms, struct error *err);
