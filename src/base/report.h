/* How the layers that never print tell the user what is going on. Only the main thread reports. */
#pragma once

#include "base/memory.h"

enum stage {
	STAGE_WAITING,
	STAGE_DOWNLOADING,
	STAGE_UNPACKING,
	STAGE_DONE,
};

struct progress {
	const char *name;
	enum stage stage;
	int64_t received, size; /* size is -1 when it is not known */
};

struct reporter {
	void (*note)(struct reporter *self, const char *text);
	/*
	 * Called several times a second with every archive of a download, and once with no rows at the end.
	 */
	void (*progress)(struct reporter *self, const struct progress *rows, size_t count);
};

void report(struct reporter *reporter, const char *format, ...) printf_like(2);
