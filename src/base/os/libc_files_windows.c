/* Open files, and what is known of a file. */
#include "base/os/win32_windows.h"

int open(const char *path, int flags, ...)
{
	DWORD rights = GENERIC_READ | (flags & O_ACCMODE ? GENERIC_WRITE : 0);
	DWORD disposition = flags & O_EXCL ? CREATE_NEW : flags & O_CREAT ? OPEN_ALWAYS : OPEN_EXISTING;
	HANDLE handle = win32_open(path, rights, disposition, 0);

	return handle == INVALID_HANDLE_VALUE ? -1 : _open_osfhandle((intptr_t)handle, flags & O_APPEND);
}

FILE *fopen(const char *path, const char *mode)
{
	int fd = open(path, O_RDONLY);

	(void)mode;
	return fd < 0 ? NULL : fdopen(fd, "rb");
}

static OVERLAPPED at_offset(int64_t offset)
{
	return (OVERLAPPED){.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)};
}

/* Unlike POSIX's, these two move the file's position. */
ssize_t pread(int fd, void *data, size_t len, int64_t offset)
{
	OVERLAPPED place = at_offset(offset);
	DWORD got = 0;
	bool done = ReadFile(win32_handle(fd), data, (DWORD)MIN(len, 1U << 30), &got, &place);

	return win32_result(done || GetLastError() == ERROR_HANDLE_EOF) < 0 ? -1 : (ssize_t)got;
}

ssize_t pwrite(int fd, const void *data, size_t len, int64_t offset)
{
	OVERLAPPED place = at_offset(offset);
	DWORD wrote = 0;

	return win32_result(WriteFile(win32_handle(fd), data, (DWORD)len, &wrote, &place)) < 0
		       ? -1
		       : (ssize_t)wrote;
}

int ftruncate(int fd, int64_t size)
{
	FILE_END_OF_FILE_INFO end = {{.QuadPart = size}};

	return win32_result(
		SetFileInformationByHandle(win32_handle(fd), FileEndOfFileInfo, &end, sizeof(end)));
}

/* Flushing takes the right to write. */
int fsync(int fd)
{
	auto_handle HANDLE writable = ReOpenFile(win32_handle(fd), GENERIC_WRITE,
						 FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, 0);

	return win32_result(writable != INVALID_HANDLE_VALUE && FlushFileBuffers(writable));
}

/* A locked byte cannot be read by others, so it is one far behind the file's end. */
int flock(int fd, int operation)
{
	OVERLAPPED place = at_offset((int64_t)1 << 60);
	DWORD flags = (operation & LOCK_EX ? LOCKFILE_EXCLUSIVE_LOCK : 0) |
		      (operation & LOCK_NB ? LOCKFILE_FAIL_IMMEDIATELY : 0);

	return win32_result(LockFileEx(win32_handle(fd), flags, 0, 1, 0, &place));
}

void *mmap(void *address, size_t len, int protection, int flags, int fd, int64_t offset)
{
	auto_handle HANDLE mapping = CreateFileMappingW(win32_handle(fd), NULL, PAGE_READONLY, 0, 0, NULL);
	void *data = mapping ? MapViewOfFile(mapping, FILE_MAP_READ, 0, (DWORD)offset, len) : NULL;

	(void)address;
	(void)protection;
	(void)flags;
	win32_result(data != NULL);
	return data;
}

int munmap(void *address, size_t len)
{
	(void)len;
	return win32_result(UnmapViewOfFile(address));
}

/* From tenths of a microsecond since 1601. */
static struct timespec time_of(LARGE_INTEGER ticks)
{
	int64_t since_1970 = ticks.QuadPart - 116444736000000000;

	return (struct timespec){since_1970 / 10000000, (long)(since_1970 % 10000000 * 100)};
}

/* Other reparse points, such as OneDrive's, are ordinary files. */
static bool is_link(HANDLE handle, DWORD attributes)
{
	FILE_ATTRIBUTE_TAG_INFO tag;

	return attributes & FILE_ATTRIBUTE_REPARSE_POINT &&
	       GetFileInformationByHandleEx(handle, FileAttributeTagInfo, &tag, sizeof(tag)) &&
	       IsReparseTagNameSurrogate(tag.ReparseTag);
}

static int describe(HANDLE handle, struct stat *info)
{
	BY_HANDLE_FILE_INFORMATION file;
	FILE_BASIC_INFO basic;

	*info = (struct stat){.st_mode = S_IFCHR, .st_uid = geteuid()};
	if (GetFileType(handle) != FILE_TYPE_DISK)
		return 0;
	if (win32_result(GetFileInformationByHandle(handle, &file) &&
			 GetFileInformationByHandleEx(handle, FileBasicInfo, &basic, sizeof(basic))) < 0)
		return -1;
	info->st_mode = 0755 | (is_link(handle, file.dwFileAttributes)             ? S_IFLNK
				: file.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? S_IFDIR
										   : S_IFREG);
	info->st_nlink = file.nNumberOfLinks;
	info->st_dev = file.dwVolumeSerialNumber;
	info->st_ino = (uint64_t)file.nFileIndexHigh << 32 | file.nFileIndexLow;
	info->st_size = (int64_t)file.nFileSizeHigh << 32 | file.nFileSizeLow;
	info->st_mtim = time_of(basic.LastWriteTime);
	info->st_ctim = time_of(basic.ChangeTime);
	return 0;
}

int fstat(int fd, struct stat *info)
{
	return describe(win32_handle(fd), info);
}

int lstat(const char *path, struct stat *info)
{
	auto_handle HANDLE handle =
		win32_open(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, FILE_FLAG_OPEN_REPARSE_POINT);

	return handle == INVALID_HANDLE_VALUE ? -1 : describe(handle, info);
}

int stat(const char *path, struct stat *info)
{
	auto_handle HANDLE handle = win32_open(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, 0);

	if (handle != INVALID_HANDLE_VALUE)
		return describe(handle, info);
	/* A program of the Microsoft Store, such as its Python, can be run but not opened. */
	return errno == EACCES ? lstat(path, info) : -1;
}
