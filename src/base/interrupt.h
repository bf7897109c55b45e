/* Ctrl-C sets a flag; long loops look at it and unwind, so that clean-up runs. */
#pragma once

#include "base/error.h"

void interrupt_catch(void);
/* The signal that was received, or 0. */
int interrupt_signal(void);
must_check int interrupt_check(struct error *err);
/* A monotonic clock, for deadlines. */
int64_t clock_ms(void);
