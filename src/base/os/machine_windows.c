/* This process and its machine. */
#include "base/environ.h"
#include "base/os/win32_windows.h"
#include "base/text.h"

#include <shellapi.h>
#include <signal.h>

char **environ;
static struct strv variables;
static void (*on_interrupt)(int number);
static UINT page_before;

char *getenv(const char *name)
{
	return (char *)environ_get(&variables, name);
}

int setenv(const char *name, const char *value, int replaces)
{
	(void)replaces;
	environ_set(&variables, name, value);
	environ = variables.items;
	return 0;
}

int unsetenv(const char *name)
{
	return setenv(name, NULL, 1);
}

static void read_variables(void)
{
	wchar_t *block = GetEnvironmentStringsW();

	for (const wchar_t *entry = block; *entry; entry += wcslen(entry) + 1)
		strv_add_owned(&variables, win32_text(entry));
	FreeEnvironmentStringsW(block);
	/* Windows usually spells it Path, which would look like a change wherever cudaenv sets PATH. */
	setenv("PATH", getenv("PATH"), 1);
}

void win32_leave_console(void)
{
	fflush(stdout);
	if (page_before)
		SetConsoleOutputCP(take(page_before));
}

/* The shell shares this console, so its code page is restored. */
static void prepare_console(void)
{
	HANDLE errors = GetStdHandle(STD_ERROR_HANDLE);
	UINT page = GetConsoleOutputCP();
	DWORD mode;

	for (int fd = 0; fd <= STDERR_FILENO; fd++)
		_setmode(fd, O_BINARY);
	if (GetConsoleMode(errors, &mode))
		SetConsoleMode(errors, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
	if (page != CP_UTF8 && (os_terminal_width(STDOUT_FILENO) || os_terminal_width(STDERR_FILENO)) &&
	    SetConsoleOutputCP(CP_UTF8))
		page_before = page;
	atexit(win32_leave_console);
}

void os_start(int *argc, char ***argv)
{
	wchar_t **words = CommandLineToArgvW(GetCommandLineW(), argc);
	struct strv list = {0};

	/* A shim identifies itself by its file name, not by how the user typed it. */
	strv_add_owned(&list, os_self());
	if (text_ends(*list.items, OS_EXE))
		(*list.items)[strlen(*list.items) - strlen(OS_EXE)] = '\0';
	for (int i = 1; i < *argc; i++)
		strv_add_owned(&list, win32_text(words[i]));
	LocalFree(words);
	*argv = list.items;
	read_variables();
	prepare_console();
}

static BOOL WINAPI take_event(DWORD event)
{
	on_interrupt(event == CTRL_C_EVENT ? SIGINT : SIGTERM);
	return TRUE;
}

void os_catch_interrupts(void (*handler)(int number))
{
	on_interrupt = handler;
	SetConsoleCtrlHandler(take_event, TRUE);
}

void os_die_of(int number)
{
	(void)number;
	exit((int)STATUS_CONTROL_C_EXIT);
}

int os_cores(void)
{
	return (int)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

void *os_map_pages(size_t size)
{
	return VirtualAlloc(NULL, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void os_unmap_pages(void *pages, size_t size)
{
	(void)size;
	VirtualFree(pages, 0, MEM_RELEASE);
}

int os_terminal_width(int fd)
{
	CONSOLE_SCREEN_BUFFER_INFO screen;

	return GetConsoleScreenBufferInfo(win32_handle(fd), &screen)
		       ? screen.srWindow.Right - screen.srWindow.Left + 1
		       : 0;
}

/* The values that Python reports on Windows. */
int uname(struct utsname *system)
{
	*system = (struct utsname){"Windows", "AMD64", ""};
	snprintf(system->nodename, sizeof(system->nodename), "%s", setting("COMPUTERNAME") ?: "");
	return 0;
}
