/*
 * The POSIX calls that cudaenv makes, for Windows. They take UTF-8 and paths of any length, read and write
 * bytes as they are, and let an open file be renamed or deleted. Files have no modes or owners here: each
 * seems this user's, with 0755. No symbolic link can be made; one that exists, or a junction, is seen as a
 * link.
 *
 * mingw's own headers come first, so that the macros below leave their declarations alone.
 */
#pragma once

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define EDQUOT ENOSPC
#define O_CLOEXEC 0
#define O_NOCTTY 0
#define O_NOFOLLOW 0
#define O_NONBLOCK 0
#define S_IFLNK 0xa000
#define S_ISLNK(mode) (((mode)&S_IFMT) == S_IFLNK)
#define S_ISVTX 01000
#define DT_REG 8
#define LOCK_SH 1
#define LOCK_EX 2
#define LOCK_NB 4
#define RTLD_LAZY 0
#define PROT_READ 0
#define MAP_PRIVATE 0
#define MAP_FAILED NULL

#undef environ
#undef fstat
#undef ftruncate
#undef stat
#define DIR struct windows_folder
#define access windows_access
#define chdir windows_chdir
#define closedir windows_closedir
#define dirent windows_dirent
#define environ windows_environ
#define fopen windows_fopen
#define fstat windows_fstat
#define ftruncate windows_ftruncate
#define getcwd windows_getcwd
#define getenv windows_getenv
#define mkdir windows_mkdir
#define open windows_open
#define opendir windows_opendir
#define readdir windows_readdir
#define rename windows_rename
#define rmdir windows_rmdir
#define setlocale windows_setlocale
#define stat windows_stat
#define strerror windows_strerror
#define unlink windows_unlink
#define chmod windows_chmod
#define fchmod(fd, mode) ((void)0)
#define geteuid() 1
#define gmtime_r(seconds, parts) (gmtime_s(parts, seconds) == 0)
/* A name that mingw takes, and POSIX leaves free. */
#define tell cudaenv_tell

struct stat {
	uint64_t st_dev, st_ino;
	unsigned st_mode, st_uid, st_nlink;
	int64_t st_size;
	struct timespec st_mtim, st_ctim;
};

struct dirent {
	int d_type;
	char *d_name;
};

struct utsname {
	char sysname[16], machine[16], nodename[256];
};

/* libc_files_windows.c */
int open(const char *path, int flags, ...);
/* Only for reading. */
FILE *fopen(const char *path, const char *mode);
ssize_t pread(int fd, void *data, size_t len, int64_t offset);
ssize_t pwrite(int fd, const void *data, size_t len, int64_t offset);
int ftruncate(int fd, int64_t size);
int fsync(int fd);
int flock(int fd, int operation);
void *mmap(void *address, size_t len, int protection, int flags, int fd, int64_t offset);
int munmap(void *address, size_t len);
int stat(const char *path, struct stat *info);
int lstat(const char *path, struct stat *info);
int fstat(int fd, struct stat *info);

/* libc_names_windows.c */
int access(const char *path, int mode);
int chmod(const char *path, unsigned mode);
int rename(const char *from, const char *to);
int unlink(const char *path);
int link(const char *from, const char *to);
int symlink(const char *target, const char *path);
ssize_t readlink(const char *path, char *target, size_t room);
/* These two always allocate their result. */
char *realpath(const char *path, char *unused);
char *getcwd(char *unused, size_t room);
int chdir(const char *path);
int mkdir(const char *path, unsigned mode);
char *mkdtemp(char *template);
int rmdir(const char *path);
DIR *opendir(const char *path);
struct dirent *readdir(DIR *folder);
int closedir(DIR *folder);

/* libc_text_windows.c */
/* Always UTF-8, which mingw's C runtime lacks. libarchive is built to ask this one. */
char *setlocale(int category, const char *name);
int fnmatch(const char *pattern, const char *text, int flags);
int strverscmp(const char *a, const char *b);
char *stpcpy(char *to, const char *from);
char *strndup(const char *text, size_t len);
char *strchrnul(const char *text, int character);
char *strcasestr(const char *text, const char *wanted);
void *memrchr(const void *data, int byte, size_t len);
void *memmem(const void *data, size_t len, const void *wanted, size_t wanted_len);
ssize_t getline(char **line, size_t *room, FILE *file);
int dprintf(int fd, const char *format, ...) __attribute__((format(gnu_printf, 2, 3)));

/* machine_windows.c. Names of variables are compared in any letter case. */
extern char **environ;
char *getenv(const char *name);
int setenv(const char *name, const char *value, int replaces);
int unsetenv(const char *name);
int uname(struct utsname *system);

/* library_windows.c */
void *dlopen(const char *name, int flags);
void *dlsym(void *library, const char *name);
const char *dlerror(void);

/* win32_windows.c */
const char *strerror(int errnum);
