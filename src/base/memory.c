#include "base/memory.h"

#include <errno.h>
#include <stdarg.h>
#include <unistd.h>

static void *checked(void *memory)
{
	if (!memory) {
		fputs("cudaenv: out of memory\n", stderr);
		abort();
	}
	return memory;
}

void *xmalloc(size_t size)
{
	return checked(malloc(size ? size : 1));
}

void *xcalloc(size_t count, size_t size)
{
	return checked(calloc(count ? count : 1, size));
}

void *xrealloc(void *memory, size_t size)
{
	return checked(realloc(memory, size));
}

char *xstrdup(const char *text)
{
	return text ? checked(strdup(text)) : NULL;
}

char *xstrndup(const char *text, size_t len)
{
	return checked(strndup(text, len));
}

char *xasprintf(const char *format, ...)
{
	char *text;
	va_list args;

	va_start(args, format);
	int len = vasprintf(&text, format, args);
	va_end(args);
	return checked(len < 0 ? NULL : text);
}

void *vec_grow(void *items, size_t *cap, size_t len, size_t size)
{
	if (len + 2 > *cap) {
		*cap = len * 2 + 8;
		items = xrealloc(items, *cap * size);
	}
	memset((char *)items + len * size, 0, 2 * size);
	return items;
}

void cleanup_free(void *pointer)
{
	free(*(void **)pointer);
}

void cleanup_fd(int *fd)
{
	int saved = errno;

	if (*fd >= 0)
		close(*fd);
	*fd = -1;
	errno = saved;
}

void cleanup_file(FILE **file)
{
	if (*file)
		fclose(*file);
}
