/* Shows progress: bars with the rate and time left on a terminal, and plain lines in a log. */
#pragma once

#include "base/report.h"

struct console {
	struct reporter reporter;
	int lines_drawn;
	int64_t logged; /* when progress was last logged, in milliseconds */
	VEC(struct console_row);
};

void console_init(struct console *console);
void console_clear(struct console *console);
