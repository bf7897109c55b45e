/* The reporter that users see: bars with rate and time left on a terminal, plain lines in a log. */
#pragma once

#include "base/report.h"

struct console {
	struct reporter reporter;
	int lines_drawn;
	int64_t logged; /* when, in milliseconds */
	VEC(struct console_row);
};

void console_init(struct console *console);
void console_clear(struct console *console);
