#include "net/digest.h"
#include "base/file.h"
#include "base/interrupt.h"

#include <openssl/evp.h>
#include <unistd.h>

enum {
	CHUNK = 256 * 1024
};

static bool start(struct digest *digest, const EVP_MD *kind)
{
	digest->state = EVP_MD_CTX_new();
	return digest->state && EVP_DigestInit_ex(digest->state, kind, NULL);
}

bool digest_use_md5(struct digest *digest)
{
	return start(digest, EVP_md5());
}

void digest_add(struct digest *digest, const void *data, size_t len)
{
	if ((!digest->state && !start(digest, EVP_sha256())) || !EVP_DigestUpdate(digest->state, data, len))
		abort();
}

int digest_add_fd(struct digest *digest, int fd, int64_t offset, const char *path, struct error *err)
{
	auto_free char *chunk = xmalloc(CHUNK);
	ssize_t got;

	for (; (got = pread(fd, chunk, CHUNK, offset)) > 0; offset += got) {
		if (interrupt_check(err) < 0)
			return -1;
		digest_add(digest, chunk, (size_t)got);
	}
	return got < 0 ? error_from_errno(err, "cannot read '%s'", path) : 0;
}

void digest_finish(struct digest *digest, char hex[SHA256_TEXT])
{
	unsigned char bytes[EVP_MAX_MD_SIZE];
	unsigned len = 0;

	digest_add(digest, "", 0);
	if (!EVP_DigestFinal_ex(digest->state, bytes, &len))
		abort();
	for (size_t i = 0; i < len; i++)
		snprintf(hex + 2 * i, 3, "%02x", bytes[i]);
	digest_clear(digest);
}

void digest_clear(struct digest *digest)
{
	EVP_MD_CTX_free(take(digest->state));
}

void digest_text(const char *text, size_t len, char hex[SHA256_TEXT])
{
	struct digest digest = {0};

	digest_add(&digest, text, len);
	digest_finish(&digest, hex);
}

int digest_file(const char *path, char hex[SHA256_TEXT], struct error *err)
{
	scoped(digest) digest = {0};
	auto_fd int fd = -1;
	int64_t size;

	if (file_open(path, &fd, &size, err) < 0 || digest_add_fd(&digest, fd, 0, path, err) < 0)
		return -1;
	digest_finish(&digest, hex);
	return 0;
}
