/* Paths, files and file systems. */
#include "base/folder.h"
#include "base/os/win32_windows.h"
#include "base/path.h"
#include "base/text.h"
#include "base/windows_name.h"

#include <ctype.h>

static bool is_slash(char character)
{
	return character == '/' || character == '\\';
}

size_t os_root_length(const char *path)
{
	size_t len = 2;

	if (isalpha((unsigned char)*path) && path[1] == ':')
		return is_slash(path[2]) ? 3 : 0;
	if (!is_slash(*path) || !is_slash(path[1]))
		return is_slash(*path);
	for (int part = 0; part < 2; part++) {
		len += strcspn(path + len, OS_SLASHES);
		len += is_slash(path[len]);
	}
	return len;
}

char *os_anchor(const char *path)
{
	auto_free wchar_t *wide = win32_wide(path);
	DWORD room = GetFullPathNameW(wide, 0, NULL, NULL);
	auto_free wchar_t *full = xcalloc(room + 1, sizeof(*full));

	return room && GetFullPathNameW(wide, room, full, NULL) ? win32_path_text(full) : xstrdup(path);
}

char *os_spelling(const char *path)
{
	char *spelt = xstrdup(path);

	for (char *slash = spelt; slash && (slash = strchr(slash, '/'));)
		*slash = '\\';
	return spelt;
}

char *os_long_spelling(const char *path)
{
	auto_free char *full = os_anchor(path);
	auto_free char *spelt = os_spelling(full);

	if (!path_is_absolute(full) || text_after(full, "//./"))
		return take(spelt);
	return text_after(full, "//") ? xasprintf("\\\\?\\UNC%s", spelt + 1) : xasprintf("\\\\?\\%s", spelt);
}

const char *os_name_fault(const char *path)
{
	return windows_name_fault(path);
}

bool os_may_run(const char *path)
{
	return strcasecmp(strrchr(path, '.') ?: "", OS_EXE) == 0;
}

/* A program or DLL that is loaded cannot be opened for writing, by any of its hard links. */
static bool is_in_use(const char *path)
{
	auto_handle HANDLE handle =
		win32_open(path, GENERIC_WRITE | DELETE, OPEN_EXISTING, FILE_FLAG_OPEN_REPARSE_POINT);

	return handle == INVALID_HANDLE_VALUE && errno == EBUSY;
}

char *os_find_in_use(const char *path)
{
	scoped(strv) names = {0};
	struct stat info;
	struct error unreadable;
	char *found = NULL;

	if (lstat(path, &info) == 0 && S_ISDIR(info.st_mode) && folder_list(path, &names, &unreadable) < 0)
		return NULL;
	for (size_t i = 0; !found && i < names.len; i++) {
		auto_free char *child = path_join(path, names.items[i]);

		found = os_find_in_use(child);
	}
	return found ?: is_in_use(path) ? xstrdup(path) : NULL;
}

bool os_forbids_programs(const char *path)
{
	(void)path;
	return false;
}

int64_t os_free_space(const char *path)
{
	auto_free char *folder = path_join(path, "");
	auto_free wchar_t *wide = win32_path(folder);
	ULARGE_INTEGER available;

	return GetDiskFreeSpaceExW(wide, &available, NULL, NULL) ? (int64_t)available.QuadPart : -1;
}

int os_reflink(int to, int from)
{
	(void)to;
	(void)from;
	errno = ENOSYS;
	return -1;
}

int64_t os_copy(int to, int from, size_t most)
{
	unsigned room = (unsigned)MIN(most, (size_t)MIB);
	auto_free char *chunk = xmalloc(room);
	int got = read(from, chunk, room);

	for (int done = 0, wrote; done < got; done += wrote)
		if ((wrote = write(to, chunk + done, (unsigned)(got - done))) < 0)
			return -1;
	return got;
}

void os_write_back(int fd, int64_t offset, int64_t len)
{
	(void)fd;
	(void)offset;
	(void)len;
}

/* Only an administrator may flush a whole volume, so each file is flushed separately. */
int os_close_written(int fd)
{
	int flushed = _commit(fd);

	return close(fd) < 0 ? -1 : flushed;
}

/* NTFS journals names in order, and each rename is written through. */
int os_sync_folder(const char *path, bool tree)
{
	(void)tree;
	return access(path, F_OK);
}
