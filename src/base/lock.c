#include "base/lock.h"
#include "base/interrupt.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/utsname.h>
#include <unistd.h>

enum {
	HOLDER_SIZE = 256
};

/* Writable, since NFS turns flock into a byte-range lock that needs it. */
static int open_lock(const char *path)
{
	return open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
}

/* This text only informs other processes that are waiting, so a failed write is ignored. */
static void sign(int fd, const char *purpose)
{
	char holder[HOLDER_SIZE] = "";
	struct utsname host;

	uname(&host);
	snprintf(holder, sizeof(holder), "'cudaenv %.100s' (process %d on %s)", purpose, (int)getpid(),
		 host.nodename);
	if (pwrite(fd, holder, sizeof(holder), 0) < 0)
		return;
}

static void announce_wait(int fd, const char *path, struct reporter *reporter)
{
	char holder[HOLDER_SIZE + 1] = "";
	bool known = pread(fd, holder, HOLDER_SIZE, 0) > 0 && !text_has_control(holder);

	report(reporter, "waiting for %s, which holds %s", known ? holder : "another cudaenv", path);
}

int lock_acquire(const char *path, const char *purpose, struct reporter *reporter, int *fd, struct error *err)
{
	*fd = open_lock(path);
	if (*fd < 0)
		return error_from_errno(err, "cannot write '%s'", path);
	/* Poll instead of blocking, so that Ctrl-C is noticed at any moment. */
	for (bool first = true; flock(*fd, LOCK_EX | LOCK_NB) < 0; first = false) {
		if (errno != EWOULDBLOCK) {
			error_from_errno(err, "cannot lock '%s'", path);
			return error_hint(err, "this file system does not support locks; set CUDAENV_ROOT to "
					       "a folder on one that does");
		}
		if (first)
			announce_wait(*fd, path, reporter);
		usleep(20 * 1000);
		if (interrupt_check(err) < 0)
			return -1;
	}
	sign(*fd, purpose);
	return 0;
}

int lock_try(const char *path, int operation)
{
	int fd = open_lock(path);

	if (fd >= 0 && flock(fd, operation) < 0)
		cleanup_fd(&fd);
	return fd;
}
