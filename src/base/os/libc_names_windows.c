/* The names of files, and folders. */
#include "base/interrupt.h"
#include "base/os/win32_windows.h"
#include "base/path.h"

enum {
	/* A virus scanner keeps each new file open for a moment. */
	TIMEOUT_MS = 5000,
};

int access(const char *path, int mode)
{
	(void)mode;
	return stat(path, &(struct stat){0});
}

int chmod(const char *path, unsigned mode)
{
	(void)mode;
	return access(path, F_OK);
}

/* A rename that a virus scanner blocks fails with "access denied". */
static int patiently(BOOL (*change)(const wchar_t *, const wchar_t *), const char *path, const char *other)
{
	auto_free wchar_t *wide = win32_path(path);
	auto_free wchar_t *other_wide = other ? win32_path(other) : NULL;

	for (int64_t deadline = clock_ms() + TIMEOUT_MS; win32_result(change(wide, other_wide)) < 0;
	     Sleep(20))
		if ((errno != EBUSY && !(other && errno == EACCES)) || clock_ms() >= deadline)
			return -1;
	return 0;
}

static BOOL move(const wchar_t *from, const wchar_t *to)
{
	return MoveFileExW(from, to, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH);
}

int rename(const char *from, const char *to)
{
	return patiently(move, from, to);
}

/* A junction is removed like an empty folder, which does not touch its target. */
static BOOL delete_name(const wchar_t *path, const wchar_t *unused)
{
	DWORD attributes = GetFileAttributesW(path);

	(void)unused;
	if (attributes == INVALID_FILE_ATTRIBUTES)
		return FALSE;
	if (attributes & FILE_ATTRIBUTE_READONLY)
		SetFileAttributesW(path, FILE_ATTRIBUTE_NORMAL);
	return attributes & FILE_ATTRIBUTE_DIRECTORY ? RemoveDirectoryW(path) : DeleteFileW(path);
}

static int remove_kind(const char *path, bool folder)
{
	struct stat info;

	if (lstat(path, &info) < 0)
		return -1;
	if (S_ISDIR(info.st_mode) == folder)
		return patiently(delete_name, path, NULL);
	errno = folder ? ENOTDIR : EISDIR;
	return -1;
}

int unlink(const char *path)
{
	return remove_kind(path, false);
}

int rmdir(const char *path)
{
	return remove_kind(path, true);
}

int link(const char *from, const char *to)
{
	auto_free wchar_t *existing = win32_path(from);
	auto_free wchar_t *name = win32_path(to);

	if (win32_result(CreateHardLinkW(name, existing, NULL)) == 0)
		return 0;
	errno = errno == EACCES ? EPERM : errno;
	return -1;
}

int symlink(const char *target, const char *path)
{
	(void)target;
	(void)path;
	errno = ENOSYS;
	return -1;
}

char *realpath(const char *path, char *unused)
{
	auto_handle HANDLE handle = win32_open(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, 0);
	auto_free wchar_t *real = xcalloc(LONGEST_PATH, sizeof(*real));

	(void)unused;
	if (handle == INVALID_HANDLE_VALUE)
		return NULL;
	/* A RAM disk may have no final paths. */
	return GetFinalPathNameByHandleW(handle, real, LONGEST_PATH, 0) ? win32_path_text(real)
									: path_absolute(path);
}

/* Returns the final target, after following every link. */
ssize_t readlink(const char *path, char *target, size_t room)
{
	struct stat info;

	if (lstat(path, &info) < 0)
		return -1;

	auto_free char *real = S_ISLNK(info.st_mode) ? realpath(path, NULL) ?: xstrdup("") : NULL;

	errno = EINVAL;
	return real && snprintf(target, room, "%s", real) >= 0 ? (ssize_t)strlen(target) : -1;
}

char *getcwd(char *unused, size_t room)
{
	(void)unused;
	(void)room;
	return path_absolute(".");
}

int chdir(const char *path)
{
	auto_free wchar_t *wide = win32_wide(path);

	return win32_result(SetCurrentDirectoryW(wide));
}

int mkdir(const char *path, unsigned mode)
{
	auto_free wchar_t *wide = win32_path(path);

	(void)mode;
	return win32_result(CreateDirectoryW(wide, NULL));
}

char *mkdtemp(char *template)
{
	char *letters = template + strlen(template) - strlen("XXXXXX");

	for (unsigned number = GetCurrentProcessId() << 8;; number++) {
		sprintf(letters, "%06x", number & 0xffffff);
		if (mkdir(template, 0700) == 0)
			return template;
		if (errno != EEXIST)
			return NULL;
	}
}

struct windows_folder {
	HANDLE search;
	WIN32_FIND_DATAW found;
	struct dirent entry;
};

DIR *opendir(const char *path)
{
	auto_free char *all = path_join(path, "*");
	auto_free wchar_t *pattern = win32_path(all);
	auto_free DIR *folder = xcalloc(1, sizeof(*folder));

	folder->search = FindFirstFileW(pattern, &folder->found);
	return win32_result(folder->search != INVALID_HANDLE_VALUE) < 0 ? NULL : take(folder);
}

struct dirent *readdir(DIR *folder)
{
	if (folder->entry.d_name && !FindNextFileW(folder->search, &folder->found)) {
		win32_result(GetLastError() == ERROR_NO_MORE_FILES);
		return NULL;
	}
	free(folder->entry.d_name);
	folder->entry =
		(struct dirent){folder->found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? 0 : DT_REG,
				win32_text(folder->found.cFileName)};
	return &folder->entry;
}

int closedir(DIR *folder)
{
	FindClose(folder->search);
	free(folder->entry.d_name);
	free(folder);
	return 0;
}
