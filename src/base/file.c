#include "base/file.h"
#include "base/interrupt.h"
#include "base/path.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

int file_open(const char *path, int *fd, int64_t *size, struct error *err)
{
	struct stat info;

	*fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
	if (*fd < 0 || fstat(*fd, &info) < 0)
		return error_from_errno(err, "cannot read '%s'", path);
	if (!S_ISREG(info.st_mode))
		return error_set(err, "'%s' is %s, not a file", path,
				 S_ISDIR(info.st_mode)    ? "a folder"
				 : S_ISFIFO(info.st_mode) ? "a FIFO"
							  : "a device");
	*size = info.st_size;
	return 0;
}

int file_read(const char *path, int64_t limit, struct strbuf *out, struct error *err)
{
	auto_fd int fd = -1;
	char chunk[8192];
	int64_t size, total = 0;
	ssize_t got;

	if (file_open(path, &fd, &size, err) < 0)
		return -1;
	strbuf_puts(out, "");
	/* The size is not trusted: files under /proc report none. */
	while ((got = read(fd, chunk, sizeof(chunk))) > 0) {
		total += got;
		if (total > limit)
			return error_set(err, "'%s' is larger than %s", path, text_size(limit).text);
		strbuf_add(out, chunk, (size_t)got);
	}
	return got < 0 ? error_from_errno(err, "cannot read '%s'", path) : 0;
}

char *file_text(const char *folder, const char *name)
{
	auto_free char *path = folder ? path_join(folder, name) : xstrdup(name);
	scoped(strbuf) text = {0};
	struct error ignored;

	return file_read(path, 64 * MIB, &text, &ignored) < 0 ? NULL : strbuf_detach(&text);
}

int64_t file_size(const char *path)
{
	struct stat info;

	return stat(path, &info) == 0 ? info.st_size : -1;
}

bool time_is_later(struct timespec a, struct timespec b)
{
	return a.tv_sec != b.tv_sec ? a.tv_sec > b.tv_sec : a.tv_nsec > b.tv_nsec;
}

int fd_write(int fd, const void *data, size_t len, const char *path, struct error *err)
{
	for (size_t done = 0; done < len;) {
		ssize_t wrote = write(fd, (const char *)data + done, len - done);

		if (wrote < 0 && errno != EINTR)
			return error_from_errno(err, "cannot write '%s'", path);
		done += wrote > 0 ? (size_t)wrote : 0;
	}
	return 0;
}

int fd_close(int *fd, const char *path, struct error *err)
{
	int closing = *fd;

	*fd = -1;
	return os_close_written(closing) < 0 ? error_from_errno(err, "cannot write '%s'", path) : 0;
}

int file_create(const char *path, const char *text, size_t len, mode_t mode, struct error *err)
{
	auto_fd int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);

	if (fd < 0)
		return error_from_errno(err, "cannot create '%s'", path);
	return fd_write(fd, text, len, path, err) < 0 ? -1 : fd_close(&fd, path, err);
}

char *file_temporary_name(const char *path)
{
	return xasprintf("%s" FILE_TEMPORARY_SUFFIX, path);
}

int file_rename(const char *from, const char *to, struct error *err)
{
	auto_free char *folder = path_parent(to);

	if (rename(from, to) < 0)
		return error_from_errno(err, "cannot rename '%s' to '%s'", from, to);
	return os_sync_folder(folder, false) < 0 ? error_from_errno(err, "cannot sync '%s'", folder) : 0;
}

int file_remove(const char *path, struct error *err)
{
	if (unlink(path) < 0 && errno != ENOENT && errno != ENOTDIR)
		return error_from_errno(err, "cannot remove '%s'", path);
	return 0;
}

/*
 * Two writers of one pin share the temporary name, so each locks it, and starts over if the other
 * has renamed it meanwhile. Where locks do not exist the rename is still atomic for a single writer.
 */
static int open_temporary(const char *temporary, mode_t mode)
{
	for (;;) {
		int fd = open(temporary, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, mode);
		struct stat held, named;

		if (fd < 0 || flock(fd, LOCK_EX) < 0 || fstat(fd, &held) < 0 ||
		    (stat(temporary, &named) == 0 && held.st_ino == named.st_ino))
			return fd;
		close(fd);
	}
}

static int write_synced(int fd, const char *text, size_t len, const char *path, struct error *err)
{
	if (ftruncate(fd, 0) < 0)
		return error_from_errno(err, "cannot write '%s'", path);
	if (fd_write(fd, text, len, path, err) < 0)
		return -1;
	return fsync(fd) < 0 ? error_from_errno(err, "cannot write '%s'", path) : 0;
}

static int replace(const char *path, const char *text, size_t len, mode_t mode, bool exact_mode,
		   struct error *err)
{
	auto_free char *temporary = file_temporary_name(path);
	auto_fd int fd = open_temporary(temporary, mode);

	if (fd < 0)
		return error_from_errno(err, "cannot write '%s'", path);
	if (exact_mode)
		fchmod(fd, mode);
	if (write_synced(fd, text, len, path, err) < 0 || file_rename(temporary, path, err) < 0) {
		unlink(temporary);
		return -1;
	}
	return fd_close(&fd, path, err);
}

int file_replace(const char *path, const char *text, size_t len, mode_t mode, struct error *err)
{
	return replace(path, text, len, mode, false, err);
}

int file_rewrite(const char *path, const char *text, size_t len, struct error *err)
{
	auto_free char *link = path_link_target(path);
	auto_free char *real = link ? realpath(path, NULL) : xstrdup(path);
	struct stat info;

	if (!real)
		return error_from_errno(err, "cannot follow the link '%s' to '%s'", path, link);
	return stat(real, &info) == 0 ? replace(real, text, len, (info.st_mode & 0666) | S_IWUSR, true, err)
				      : file_replace(real, text, len, 0666, err);
}

int file_replace_link(const char *path, const char *target, struct error *err)
{
	auto_free char *temporary = file_temporary_name(path);

	unlink(temporary);
	if (symlink(target, temporary) < 0)
		return error_from_errno(err, "cannot write '%s'", path);
	if (file_rename(temporary, path, err) < 0) {
		unlink(temporary);
		return -1;
	}
	return 0;
}

/* With `by_reflink`, returns 1 where the file system has none. */
static int duplicate(const char *from, const char *to, mode_t mode, bool by_reflink, struct error *err)
{
	auto_fd int in = -1;
	int64_t size;

	if (file_open(from, &in, &size, err) < 0)
		return -1;

	auto_fd int out = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);

	if (out < 0)
		return error_from_errno(err, "cannot create '%s'", to);
	if (by_reflink && os_reflink(out, in) < 0)
		return file_remove(to, err) < 0 ? -1 : 1;
	for (int64_t sent = !by_reflink; sent;) {
		if (interrupt_check(err) < 0)
			return -1;
		sent = os_copy(out, in, 16 * MIB);
		if (sent < 0 && errno != EINTR)
			return error_from_errno(err, "cannot write '%s'", to);
	}
	return fd_close(&out, to, err);
}

int file_share(const char *from, const char *to, mode_t mode, struct sharing *sharing, struct error *err)
{
	if (!sharing->no_reflink) {
		int result = duplicate(from, to, mode, true, err);

		if (result <= 0)
			return result;
		sharing->no_reflink = true;
	}
	if (!sharing->no_hard_link) {
		if (link(from, to) == 0)
			return 0;
		if (errno != EPERM && errno != EXDEV && errno != EMLINK && errno != EOPNOTSUPP &&
		    errno != ENOSYS)
			return error_from_errno(err, "cannot link '%s' to '%s'", from, to);
		sharing->no_hard_link = true;
	}
	return duplicate(from, to, mode, false, err);
}
