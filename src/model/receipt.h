/*
 * PREFIX/.cudaenv/receipt: the authoritative record of a prefix. The inventory can be rebuilt from it.
 * A prefix exists for as long as its receipt does. docs/formats.md describes the format.
 */
#pragma once

#include "model/listing.h"
#include "model/plan.h"

#define RECEIPT_FOLDER ".cudaenv"
#define RECEIPT_PATH RECEIPT_FOLDER "/receipt"

struct receipt {
	struct plan plan;
	int64_t installed;        /* microseconds since 1970 */
	char *adopted;            /* the toolkit's real path, if it is not ours */
	char *host_compiler;      /* named by the launcher bin/nvcc; NULL when nvcc's default serves */
	bool host_compiler_named; /* by the user, so that it is not chosen again */
	bool no_fixups;
	struct strv fixups;
	struct strv exposed_addresses; /* bases that an old receipt holds in full; `plan` has them redacted */
	char *environment;             /* the Python environment that the prefix belongs to; NULL for most */
	struct strv linked; /* the file list (RECORD, or conda's record) of each package linked from there */
	struct listing files; /* sorted; read only on request */
};

/* Reads all but the files, which come last. ERROR_MISSING if `folder` has no receipt. */
must_check int receipt_read(const char *folder, struct receipt *receipt, struct error *err);
must_check int receipt_read_whole(const char *folder, struct receipt *receipt, struct error *err);
void receipt_format(struct strbuf *out, const struct receipt *receipt);
must_check int receipt_write(const char *folder, const struct receipt *receipt, struct error *err);
/* Sets `installed` to now. */
void receipt_stamp(struct receipt *receipt);
/* Whether a component is a set of links to the environment's files, and so has no entry in the store. */
bool receipt_links(const struct receipt *receipt, const struct component *component);
/* Copies `environment` and `linked`. */
void receipt_copy_environment(struct receipt *to, const struct receipt *from);
void receipt_clear(struct receipt *receipt);
