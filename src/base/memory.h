/* Allocation that aborts when memory runs out, scope-bound ownership, and growable arrays. */
#pragma once

#include "base/os/os.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define must_check __attribute__((warn_unused_result))
#define printf_like(format_at) __attribute__((format(OS_PRINTF, format_at, (format_at) + 1)))
#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define MIB ((int64_t)1 << 20)

/* `scoped(strv) names = {0};` calls strv_clear(&names) when the scope ends. */
#define scoped(type) __attribute__((cleanup(type##_clear))) struct type
#define auto_free __attribute__((cleanup(cleanup_free)))
#define auto_fd __attribute__((cleanup(cleanup_fd)))
#define auto_file __attribute__((cleanup(cleanup_file)))

/* Moves a pointer or a struct out of its owner, which is left empty. */
#define take(owner)                                                                                          \
	({                                                                                                   \
		typeof(owner) taken_ = (owner);                                                              \
		memset(&(owner), 0, sizeof(typeof(owner)));                                                  \
		taken_;                                                                                      \
	})

/* The members of a growable array. All zero is empty. */
#define VEC(type)                                                                                            \
	type *items;                                                                                         \
	size_t len, cap
/* Appends a zeroed element and returns its address. Earlier addresses become invalid. */
#define vec_push(vec)                                                                                        \
	((vec)->items = vec_grow((vec)->items, &(vec)->cap, (vec)->len, sizeof(typeof(*(vec)->items))),      \
	 &(vec)->items[(vec)->len++])
#define vec_each(it, vec)                                                                                    \
	for (typeof(*(vec)->items) *it = (vec)->items; it && it < (vec)->items + (vec)->len; it++)
#define vec_sort(vec, compare)                                                                               \
	((vec)->len ? qsort((vec)->items, (vec)->len, sizeof(typeof(*(vec)->items)), compare) : (void)0)

void *xmalloc(size_t size) __attribute__((returns_nonnull));
void *xcalloc(size_t count, size_t size) __attribute__((returns_nonnull));
void *xrealloc(void *memory, size_t size) __attribute__((returns_nonnull));
/* NULL is copied as NULL. */
char *xstrdup(const char *text);
char *xstrndup(const char *text, size_t len) __attribute__((returns_nonnull));
char *xasprintf(const char *format, ...) printf_like(1) __attribute__((returns_nonnull));

/* Leaves room for one more element and a zeroed one behind it. */
void *vec_grow(void *items, size_t *cap, size_t len, size_t size) __attribute__((returns_nonnull));

void cleanup_free(void *pointer);
void cleanup_fd(int *fd);
void cleanup_file(FILE **file);
