/* What the dynamic loader reads of a 64-bit little-endian ELF file. The file is untrusted and never run. */
#pragma once

#include "base/error.h"
#include "base/strv.h"

struct elf {
	int machine;
	bool is_program;                /* it names an interpreter */
	bool no_default_folders;        /* linked with -z nodefaultlib */
	char *soname, *rpath, *runpath; /* each may be NULL */
	struct strv needed;
};

/* A file that is not ELF, or is truncated, gives ERROR_CORRUPT. */
must_check int elf_parse(const unsigned char *data, size_t size, struct elf *elf, struct error *err);
must_check int elf_read(const char *path, struct elf *elf, struct error *err);
/* The text after the first `marker` in the file that is followed by a digit, or NULL. */
char *elf_find_number(const char *path, const char *marker);
void elf_clear(struct elf *elf);
