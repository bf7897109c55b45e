/* What a program, library, object or static archive needs of CUDA and PyTorch. Nothing is run. */
#pragma once

#include "base/report.h"
#include "doctor/fatbin.h"
#include "host/elf.h"

/* The libraries in torch/lib that extensions link. */
#define TORCH_LIBRARIES "libtorch.so libtorch_cpu.so libtorch_cuda*.so libtorch_python.so libc10*.so"

struct binary {
	char *name; /* for messages */
	char *path; /* NULL for a member of a wheel */
	bool is_for_windows;
	struct elf elf; /* empty unless it is an ELF file for a CPU */
	struct fatbin code;
	struct version linked_cuda; /* from its libraries' names; usually only a major version */
	bool links_torch;
	struct strv torch_symbols; /* the symbols that it needs from torch */
};

struct binaries {
	VEC(struct binary);
	bool is_one_file; /* as opposed to the contents of a wheel or a folder */
};

/* Whether a file that starts with these bytes is of a kind that binary_parse reads. */
bool binary_has_magic(const struct mapping *start);
/* Does not set `name` or `path`. Fails if the file is not a supported kind of binary. */
must_check int binary_parse(const struct mapping *file, struct binary *binary, struct error *err);
/* Whether it has GPU code or links one of CUDA's libraries. */
bool binary_uses_cuda(const struct binary *binary);
/* The CUDA that built it; empty if that is not known. */
struct version binary_cuda(const struct binary *binary);
/* Whether it needs a library whose name matches one of the shell patterns. */
bool binary_links(const struct binary *binary, const char *patterns);
void binary_clear(struct binary *binary);

/*
 * Reads one binary, or those in a wheel or below a folder that use CUDA or torch. In a wheel or a folder, an
 * unreadable file is reported and skipped.
 */
must_check int binaries_read(const char *path, struct binaries *binaries, struct reporter *reporter,
			     struct error *err);
/*
 * Adds a shared library if its ELF headers show that it uses CUDA or torch. Other files cost almost nothing.
 */
void binaries_add_library(struct binaries *binaries, const char *path);
void binaries_clear(struct binaries *binaries);
