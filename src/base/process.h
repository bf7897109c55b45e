/* Running other programs, always by argv and never through a shell. */
#pragma once

#include "base/error.h"
#include "base/strbuf.h"
#include "base/strv.h"

#define ARGV(...) ((const char *const[]){__VA_ARGS__, NULL})

enum {
	PROCESS_OUTPUT_LIMIT = 256 << 20
};

struct process {
	/* Optional, set by the caller. */
	const struct strv *env;
	const char *folder;
	int timeout_ms;
	bool errors_apart; /* otherwise stderr goes to `output` too */

	struct strbuf output, errors;
	int status; /* as a shell gives it: 127 for no such program, 128 + N after signal N */
	bool timed_out;

	/* While it runs. */
	int pid, pipes[2];
	void *handle, *job; /* on Windows */
};

/* Runs a program to its end. Its failure is not an error here: only Ctrl-C and a failed fork are. */
must_check int process_run(struct process *process, const char *const *argv, struct error *err);
/* The same for a function, in a child that may hang or crash. What it writes to `fd` is the output. Not on
 * Windows. */
must_check int process_call(struct process *process, void (*function)(int fd, const void *argument),
			    const void *argument, struct error *err);
/* Like process_run, but a status other than 0 is an error that quotes the output. */
must_check int process_check(struct process *process, const char *const *argv, struct error *err);
/* Starts a program that runs beside this one, with no terminal. It dies with this process. */
must_check int process_start(struct process *process, const char *const *argv, struct error *err);
/* Takes what a started program has written, waiting at most that long, and says whether it has ended. */
bool process_poll(struct process *process, int wait_ms);
/* Also kills a started program, and all that it has started. */
void process_clear(struct process *process);

/* Becomes the program, looked for on the PATH of `env`. Returns only on failure. */
must_check int process_become(char *const *argv, const struct strv *env, struct error *err);
/*
 * Runs it in the same way, on this terminal, but waits and returns its status as a shell gives it. Signals go
 * to the program. One that means "stop" also reaches this process, once the program has ended.
 */
must_check int process_attend(char *const *argv, const struct strv *env, bool prints_to_stderr,
			      struct error *err);
