/* This process and its machine. */
#include "base/path.h"

#include <sched.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

void os_start(int *argc, char ***argv)
{
	(void)argc;
	(void)argv;
}

static void let_write_fail(int number)
{
	(void)number;
}

void os_catch_interrupts(void (*handler)(int number))
{
	static const int stoppers[] = {SIGINT, SIGTERM, SIGHUP};
	struct sigaction stop = {.sa_handler = handler, .sa_flags = SA_RESTART}, before;

	/* A signal that nohup or a shell has ignored stays ignored. */
	for (size_t i = 0; i < COUNT(stoppers); i++)
		if (sigaction(stoppers[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
			sigaction(stoppers[i], &stop, NULL);
	/* Use handlers, because nvcc would inherit SIG_IGN. */
	signal(SIGPIPE, let_write_fail);
	signal(SIGXFSZ, let_write_fail);
}

void os_die_of(int number)
{
	signal(number, SIG_DFL);
	raise(number);
}

int os_cores(void)
{
	cpu_set_t allowed[8];

	return sched_getaffinity(0, sizeof(allowed), allowed) == 0 ? CPU_COUNT_S(sizeof(allowed), allowed)
								   : 1;
}

void *os_map_pages(size_t size)
{
	void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (pages == MAP_FAILED)
		return NULL;
	/* Huge pages avoid most page faults. */
	madvise(pages, size, MADV_HUGEPAGE);
	return pages;
}

void os_unmap_pages(void *pages, size_t size)
{
	munmap(pages, size);
}

int os_terminal_width(int fd)
{
	struct winsize size;

	return ioctl(fd, TIOCGWINSZ, &size) < 0 ? 0 : size.ws_col ?: 80;
}
