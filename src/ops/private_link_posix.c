#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "ops/private_link.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Linux 5.2's mount calls, which older C libraries do not declare. The numbers hold for x86-64 and Arm. */
enum {
	CALL_OPEN_TREE = 428,
	CALL_MOVE_MOUNT = 429,
	TREE_CLONE = 1,
	MOVE_FROM_DESCRIPTOR = 4,
};

static int write_setting(const char *path, const char *text, struct error *err)
{
	auto_fd int fd = open(path, O_WRONLY | O_CLOEXEC);

	return fd < 0 ? error_from_errno(err, "cannot write '%s'", path)
		      : fd_write(fd, text, strlen(text), path, err);
}

static int enter_namespace(struct error *err)
{
	/* The user keeps their own ids: as root, tar and others would try to change the owners of files. */
	auto_free char *users = xasprintf("%u %u 1\n", geteuid(), geteuid());
	auto_free char *groups = xasprintf("%u %u 1\n", getegid(), getegid());

	if (unshare(CLONE_NEWNS) < 0) {
		if (unshare(CLONE_NEWUSER | CLONE_NEWNS) < 0)
			return error_from_errno(err, "this system does not allow a user namespace");
		if (write_setting("/proc/self/uid_map", users, err) < 0 ||
		    (path_exists("/proc/self/setgroups") &&
		     write_setting("/proc/self/setgroups", "deny", err) < 0) ||
		    write_setting("/proc/self/gid_map", groups, err) < 0)
			return -1;
	}
	/*
	 * Our mounts stay private to this namespace, but mounts by the system's automounter still appear in
	 * it.
	 */
	if (mount(NULL, "/", NULL, MS_REC | MS_SLAVE, NULL) < 0)
		return error_from_errno(err, "this system does not allow private mounts");
	return 0;
}

/* mount() would follow both links, and so also hide the toolkit that the system link leads to. */
static bool cover_link(const char *link, const char *toolkit_link)
{
	auto_fd int source = (int)syscall(CALL_OPEN_TREE, AT_FDCWD, toolkit_link,
					  TREE_CLONE | O_CLOEXEC | AT_SYMLINK_NOFOLLOW);

	return source >= 0 && syscall(CALL_MOVE_MOUNT, source, "", AT_FDCWD, link, MOVE_FROM_DESCRIPTOR) == 0;
}

static int show_again(const char *original, const char *path)
{
	auto_free char *target = path_link_target(original);

	if (target)
		return symlink(target, path);
	if (path_is_folder(original) ? mkdir(path, 0755) < 0 : close(creat(path, 0644)) < 0)
		return -1;
	return mount(original, path, NULL, MS_BIND | MS_REC, NULL);
}

/* Replaces the link's parent by a folder in memory, in which every other entry is the original. */
static int rebuild_parent(const char *link, const char *toolkit, struct error *err)
{
	auto_free char *parent = path_parent(link);
	auto_free char *here = getcwd(NULL, 0);
	auto_fd int hidden = open(parent, O_PATH | O_DIRECTORY | O_CLOEXEC);
	scoped(strv) names = {0};

	if (folder_list(parent, &names, err) < 0)
		return -1;
	strv_remove(&names, path_name(link));
	if (hidden < 0 || mount("cudaenv", parent, "tmpfs", 0, "mode=755") < 0 || symlink(toolkit, link) < 0)
		return error_from_errno(err, "cannot mount over '%s'", parent);
	vec_each (name, &names) {
		auto_free char *original = xasprintf("/proc/self/fd/%d/%s", hidden, *name);
		auto_free char *path = path_join(parent, *name);

		if (show_again(original, path) < 0)
			return error_from_errno(err, "cannot mount '%s'", path);
	}
	/* A new file directly in the parent would be lost when the command ends, so writing one fails. */
	if (mount(NULL, parent, NULL, MS_REMOUNT | MS_BIND | MS_RDONLY, NULL) < 0)
		return error_from_errno(err, "cannot make '%s' read-only", parent);
	/* The working directory may be in the hidden parent, from where ".." would lead to the old link. */
	if (here && path_below(here, parent) && !path_same(here, parent) && chdir(here) < 0)
		return error_from_errno(err, "cannot enter '%s'", here);
	return 0;
}

int private_link_enter(const char *link, const char *toolkit, const char *toolkit_link, struct error *err)
{
	struct stat info;
	bool exists = lstat(link, &info) == 0;

	if (enter_namespace(err) < 0)
		return -1;
	if (exists && S_ISDIR(info.st_mode))
		return mount(toolkit, link, NULL, MS_BIND | MS_REC, NULL) < 0
			       ? error_from_errno(err, "cannot mount over '%s'", link)
			       : 0;
	return exists && toolkit_link && cover_link(link, toolkit_link) ? 0
									: rebuild_parent(link, toolkit, err);
}
