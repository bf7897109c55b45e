/*
 * Calls into a library that is loaded when it is first used. libcurl and libarchive bring some forty others
 * with them, whose loading would take most of the time of a command such as `exec`.
 *
 * No source names LAZY: build-aux/lazy-headers wraps each such library's header in one that does.
 */
#pragma once

/* If the library or the function is missing, this ends the program, as the dynamic loader would have. */
void *lazy_find(const char *soname, const char *function);

#define LAZY(soname, function)                                                                               \
	({                                                                                                   \
		static void *_Atomic found_;                                                                 \
		(__typeof__(function) *)(found_ ?: (found_ = lazy_find(soname, #function)));                 \
	})
