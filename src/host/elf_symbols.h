/*
 * The sections and dynamic symbols of a 64-bit little-endian ELF file. The file is untrusted: a table that is
 * missing or damaged reads as empty.
 */
#pragma once

#include "base/mapping.h"
#include "base/strv.h"

/* All of it points into the file's mapping. */
struct elf_symbols {
	struct mapping table, names;
	struct mapping hash; /* .gnu.hash */
};

bool elf_has_section(const struct mapping *image, const char *name);
void elf_symbols_init(struct elf_symbols *symbols, const struct mapping *image);
/* Adds the symbols that match the shell patterns and that another library has to define. */
void elf_symbols_needed(const struct elf_symbols *symbols, const char *patterns, struct strv *names);
/* Needs `hash`, and is false without it. */
bool elf_symbols_define(const struct elf_symbols *symbols, const char *name);
