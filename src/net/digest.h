/* Checksums, as lower-case hexadecimal. */
#pragma once

#include "base/error.h"
#include "model/plan.h"

/* A running SHA-256. A zeroed struct is ready for use, and so is one that has been finished. */
struct digest {
	void *state;
};

void digest_add(struct digest *digest, const void *data, size_t len);
/* Adds a file's bytes from `offset` to its end. */
must_check int digest_add_fd(struct digest *digest, int fd, int64_t offset, const char *path,
			     struct error *err);
void digest_finish(struct digest *digest, char hex[SHA256_TEXT]);
void digest_clear(struct digest *digest);

void digest_text(const char *text, size_t len, char hex[SHA256_TEXT]);
must_check int digest_file(const char *path, char hex[SHA256_TEXT], struct error *err);
/*
 * Switches an unused digest to MD5, the only checksum that a runfile carries. Returns false if the system's
 * policy forbids MD5.
 */
bool digest_use_md5(struct digest *digest);
