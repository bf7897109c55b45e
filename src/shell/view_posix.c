/* Where a view is stored, and whether it is up to date. Every prompt checks that, in four system calls. */
#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "select/program.h"
#include "shell/guard.h"
#include "shell/shell.h"
#include "shell/view.h"
#include "shell/view_files_posix.h"

#include <fcntl.h>
#include <unistd.h>

/* Raise this when the files of a view change. */
#define STAMP "made-3-"

/* What a view was made from. An empty file records it, as its name and its modification time. */
struct stamp {
	char name[32];          /* includes a hash of the toolkit's path, so a moved prefix gets new links */
	struct timespec newest; /* of the toolkit's folders of headers and libraries */
};

static void note_time(struct stamp *stamp, const char *toolkit, const char *name)
{
	auto_free char *folder = path_join(toolkit, name);
	struct stat info;

	if (stat(folder, &info) == 0 && time_is_later(info.st_mtim, stamp->newest))
		stamp->newest = info.st_mtim;
}

static struct stamp stamp_of(const struct prefix *prefix)
{
	struct stamp stamp = {STAMP};

	snprintf(stamp.name + strlen(STAMP), 9, "%08x",
		 shell_hash(shell_hash(0, prefix->folder), prefix->path));
	note_time(&stamp, prefix->path, "include");
	note_time(&stamp, prefix->path, "lib64");
	return stamp;
}

static bool is_current(const char *view, const struct stamp *stamp)
{
	auto_free char *path = path_join(view, stamp->name);
	auto_free char *linker = path_join(view, "libexec/" GUARD_LINKER_NAME);
	struct stat info;

	/* Some file systems keep whole seconds only. The link fails once cudaenv has moved. */
	return stat(path, &info) == 0 && info.st_mtim.tv_sec == stamp->newest.tv_sec &&
	       (info.st_mtim.tv_nsec == stamp->newest.tv_nsec || !info.st_mtim.tv_nsec) &&
	       path_exists(linker);
}

static bool write_stamp(const char *view, const struct stamp *stamp)
{
	auto_free char *path = path_join(view, stamp->name);
	scoped(strv) stamps = {0};

	path_glob(&stamps, view, "made-*");
	vec_each (old, &stamps)
		if (!text_is(*old, path))
			unlink(*old);

	auto_fd int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);

	return fd >= 0 && futimens(fd, (struct timespec[]){stamp->newest, stamp->newest}) == 0;
}

/* sudo may keep HOME, and must leave no files of the superuser's there. */
static bool may_write(const char *path)
{
	auto_free char *existing = path_existing_ancestor(path);
	struct stat info;

	return access(existing, W_OK) == 0 &&
	       (geteuid() != 0 || (stat(existing, &info) == 0 && info.st_uid == 0));
}

static bool update(const char *view, const struct prefix *prefix, const struct stamp *stamp)
{
	struct error ignored;

	if (is_current(view, stamp))
		return true;
	if (!may_write(view) || roots_check_path(view, &ignored) < 0)
		return false;

	/* Whoever can read the prefix can read its view, whatever this process's umask is. */
	struct stat info;
	mode_t mask = umask(stat(prefix->folder, &info) == 0 ? (~info.st_mode & 0055) | 0022 : 0077);
	bool written = view_write(view, prefix, &ignored) == 0 && write_stamp(view, stamp);

	umask(mask);
	return written;
}

/* For a user with no home, as in a container that runs under an arbitrary user id. */
static char *private_temporary_folder(void)
{
	const char *temporary = setting("TMPDIR");
	auto_free char *folder =
		xasprintf("%s/cudaenv-%u", temporary && *temporary == '/' ? temporary : "/tmp", geteuid());
	struct stat info;

	mkdir(folder, 0700);
	if (lstat(folder, &info) < 0 || !S_ISDIR(info.st_mode) || info.st_uid != geteuid() ||
	    (info.st_mode & 0077))
		return NULL;
	return take(folder);
}

/* Takes ownership of `cache`, which may be NULL. */
static char *update_in_cache(char *cache, const struct prefix *prefix, const struct stamp *stamp)
{
	auto_free char *view =
		cache ? xasprintf("%s/views/%s-%s", cache, prefix->name, stamp->name + strlen(STAMP)) : NULL;

	free(cache);
	return view && update(view, prefix, stamp) ? take(view) : NULL;
}

char *view_prepare(const struct prefix *prefix)
{
	if (!prefix->root)
		return NULL;

	struct stamp stamp = stamp_of(prefix);
	auto_free char *view = path_join(prefix->folder, RECEIPT_FOLDER "/view");

	if (update(view, prefix, &stamp))
		return take(view);
	return update_in_cache(roots_cache(), prefix, &stamp)
		       ?: update_in_cache(private_temporary_folder(), prefix, &stamp);
}

int view_prepare_empty(const char *folder, struct error *err)
{
	return may_write(folder) ? view_write(folder, &(struct prefix){0}, err)
				 : error_set(err, "cannot write '%s'", folder);
}

char *view_prepare_twin(const struct prefix *prefix)
{
	auto_free char *cache = roots_cache();
	auto_free char *nvcc = path_join(prefix->path, PREFIX_NVCC);
	struct error ignored;

	if (!path_exists(nvcc) || guard_is_launcher(nvcc))
		return NULL;
	if (!cache || !may_write(cache))
		text_replace(&cache, private_temporary_folder());

	struct stamp stamp = stamp_of(prefix);
	auto_free char *twin =
		cache ? xasprintf("%s/twins/%s-%s", cache, prefix->name, stamp.name + strlen(STAMP)) : NULL;

	return twin && view_write_twin(twin, prefix, &ignored) == 0 ? take(twin) : NULL;
}
