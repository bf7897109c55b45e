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

/* What is no ELF file, or is cut short, is ERROR_CORRUPT. */
must_check int elf_parse(const unsigned char *data, size_t size, struct elf *elf, struct error *err);
must_check int elf_read(const char *path, struct elf *elf, struct error *err);
/* What follows the first `marker` in a file's bytes that a digit follows, or NULL. */
char *elf_find_number(const char *path, const char *marker);
void elf_clear(struct elf *elf);
