#include "base/interrupt.h"

#include <signal.h>
#include <stdatomic.h>
#include <time.h>

static atomic_int caught;

static void remember(int number)
{
	caught = number;
}

static void let_write_fail(int number)
{
	(void)number;
}

void interrupt_catch(void)
{
	static const int stoppers[] = {SIGINT, SIGTERM, SIGHUP};
	struct sigaction stop = {.sa_handler = remember, .sa_flags = SA_RESTART}, before;

	/* A signal that nohup or a shell has ignored stays ignored. */
	for (size_t i = 0; i < COUNT(stoppers); i++)
		if (sigaction(stoppers[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
			sigaction(stoppers[i], &stop, NULL);
	/* Handlers, since SIG_IGN would be inherited by nvcc. */
	signal(SIGPIPE, let_write_fail);
	signal(SIGXFSZ, let_write_fail);
}

int interrupt_signal(void)
{
	return caught;
}

int interrupt_check(struct error *err)
{
	return caught ? error_of(err, ERROR_INTERRUPTED, "interrupted") : 0;
}

int64_t clock_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}
