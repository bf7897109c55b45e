/* What the unit tests share. */
#pragma once

#include "base/error.h"
#include "base/text.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#define TEST(name) static void name(__attribute__((unused)) void **state)
#define each_of(it, array) for (const typeof(*(array)) *it = (array); it < (array) + COUNT(array); it++)

#define assert_done(call)                                                                                    \
	do {                                                                                                 \
		struct error err;                                                                            \
		if ((call) < 0)                                                                              \
			fail_msg("%s", err.message);                                                         \
	} while (0)

#define assert_refused(call, cause)                                                                          \
	do {                                                                                                 \
		struct error err;                                                                            \
		assert_int_equal(call, -1);                                                                  \
		if (!strstr(err.message, cause))                                                             \
			fail_msg("'%s' lacks '%s'", err.message, cause);                                     \
	} while (0)

/* A number below `limit`. The sequence is the same on every run, unless SEED is set. */
static inline size_t draw(size_t limit)
{
	static uint64_t value;

	value = (value ?: strtoull(setting("SEED") ?: "1", NULL, 10)) * 6364136223846793005U +
		1442695040888963407U;
	return (size_t)(value >> 33) % limit;
}
