#include "base/path.h"
#include "select/parent.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
	HIGH_DESCRIPTOR = 200
};

static char *parent_file(const char *name)
{
	return xasprintf("/proc/%d/%s", (int)getppid(), name);
}

char *parent_link(const char *name)
{
	auto_free char *path = parent_file(name);

	return path_link_target(path);
}

void parent_words(const char *name, struct strv *words)
{
	auto_free char *path = parent_file(name);
	auto_file FILE *file = fopen(path, "re");
	auto_free char *word = NULL;
	size_t room = 0;

	while (file && getdelim(&word, &room, '\0', file) > 0)
		strv_add(words, word);
}

/*
 * ccache identifies a compiler by its size and modification time, which for a shim never change, and on a
 * direct hit it does not run the compiler at all. So its preprocessor run gets one more header, through a
 * pipe. That names the real compiler, which goes into the key; and ccache, finding no such file, records no
 * direct hit.
 */
int parent_add_identity(struct strv *argv, struct error *err)
{
	struct stat info;
	int ends[2];

	if (stat(argv->items[0], &info) < 0 || pipe2(ends, O_CLOEXEC) < 0)
		return error_from_errno(err, "cannot describe '%s' to the compiler cache", argv->items[0]);

	auto_fd int reading = ends[0];
	auto_fd int writing = ends[1];
	int inherited = fcntl(reading, F_DUPFD, HIGH_DESCRIPTOR);

	if (inherited < 0 || dprintf(writing, "#pragma cudaenv %lld %lld\n", (long long)info.st_size,
				     (long long)info.st_mtime) < 0)
		return error_from_errno(err, "cannot describe '%s' to the compiler cache", argv->items[0]);
	strv_add(argv, "-include");
	strv_add_owned(argv, xasprintf("/proc/self/fd/%d", inherited));
	return 0;
}
