/*
 * Whether a binary can run with this machine's GPUs, driver and PyTorch. These checks can prove that it
 * fails, but not that it works.
 */
#pragma once

#include "doctor/binary.h"
#include "host/compat.h"
#include "host/elf_symbols.h"
#include "model/finding.h"
#include "project/installed.h"

struct torch_library {
	struct mapping file;
	struct elf_symbols symbols;
};

struct binary_host {
	const struct compat *compat;
	const struct driver *driver;
	const struct installed *environment;
	/* torch's libraries, which are opened when the first extension needs them. */
	bool has_opened_torch;
	VEC(struct torch_library);
};

/* `siblings` are the binaries that it came with, and may include it. */
void binary_check(struct binary_host *host, const struct binaries *siblings, const struct binary *binary,
		  struct findings *findings);
void binary_host_clear(struct binary_host *host);

/* The torch that will be in the same process; NULL if there is none, or if the binary is not for Python. */
const struct installed_framework *binary_torch(const struct binary_host *host, const struct binary *binary);
/* The environment's own copy of a library, which torch loads before any extension; NULL if it has none. */
char *binary_find_in_environment(const struct binary_host *host, const char *soname);
/* The part of binary_check that concerns torch. */
void binary_check_torch(struct binary_host *host, const struct binaries *siblings,
			const struct binary *binary, struct findings *findings);
