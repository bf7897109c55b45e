#include "base/environ.h"
#include "base/interrupt.h"
#include "base/os/command_line_windows.h"
#include "base/os/win32_windows.h"
#include "base/process.h"

enum {
	STATUS_KILLED = 128 + 9,
	STATUS_CRASHED = 128 + 11,
};

/* Each entry ends in a NUL, and the block in one more. */
static wchar_t *environment_block(const struct strv *env)
{
	size_t room = 2, len = 0;

	vec_each (entry, env)
		room += strlen(*entry) + 1;

	wchar_t *block = xcalloc(room, sizeof(*block));

	vec_each (entry, env)
		len += (size_t)MultiByteToWideChar(CP_UTF8, 0, *entry, -1, block + len, (int)(room - len));
	return block;
}

/* The child is in a job that ends with this process. With `lets_go`, the child's own children outlive it. */
static int launch(struct process *process, const char *const *argv, const HANDLE streams[3], bool lets_go,
		  struct error *err)
{
	scoped(strv) own = {0};
	scoped(command_line) line = {0};
	const struct strv *env = process->env && process->env->items ? process->env : &own;

	environ_init(&own);
	if (command_line_init(&line, argv, env, process->folder, err) < 0)
		return -1;

	auto_free wchar_t *program = win32_plain_path(line.program);
	auto_free wchar_t *folder = process->folder ? win32_plain_path(process->folder) : NULL;
	auto_free wchar_t *text = win32_wide(line.text.data);
	auto_free wchar_t *block = environment_block(env);
	STARTUPINFOW start = {sizeof(start), .dwFlags = STARTF_USESTDHANDLES, .hStdInput = streams[0],
			      .hStdOutput = streams[1], .hStdError = streams[2]};
	JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {
		.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
						    (lets_go ? JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK : 0)};
	PROCESS_INFORMATION child;

	for (int i = 0; i < 3; i++)
		SetHandleInformation(streams[i], HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
	if (win32_result(CreateProcessW(program, text, NULL, NULL, TRUE,
					CREATE_UNICODE_ENVIRONMENT | CREATE_SUSPENDED, block, folder, &start,
					&child)) < 0) {
		if (strlen(line.program) >= MAX_PATH)
			error_set(err,
				  "cannot run '%s': Windows starts no program by a path of more than 260 "
				  "characters, such as %s",
				  argv[0], line.program);
		else
			error_from_errno(err, "cannot run '%s'", argv[0]);
		err->kind = ERROR_NOT_EXECUTABLE;
		return -1;
	}
	process->pid = (int)child.dwProcessId;
	process->handle = child.hProcess;
	process->job = CreateJobObjectW(NULL, NULL);
	SetInformationJobObject(process->job, JobObjectExtendedLimitInformation, &limits, sizeof(limits));
	AssignProcessToJobObject(process->job, child.hProcess);
	ResumeThread(child.hThread);
	CloseHandle(child.hThread);
	return 0;
}

/* Returns the exit code as Windows has it. */
static DWORD note_end(struct process *process)
{
	DWORD code = STATUS_KILLED;

	GetExitCodeProcess(process->handle, &code);
	process->status = code == STILL_ACTIVE ? STATUS_KILLED
			  : code > INT32_MAX   ? STATUS_CRASHED
					       : (int)code;
	process->pid = 0;
	cleanup_handle(&process->handle);
	cleanup_handle(&process->job);
	cleanup_fd(&process->pipes[0]);
	cleanup_fd(&process->pipes[1]);
	return code;
}

/* Returns whether there was anything to read. */
static bool collect(struct process *process)
{
	struct strbuf *into[] = {&process->output,
				 process->errors_apart ? &process->errors : &process->output};
	bool took = false;

	for (size_t i = 0; i < COUNT(into); i++) {
		HANDLE pipe = win32_handle(process->pipes[i]);
		char chunk[65536];
		DWORD waiting = 0, got = 0;

		if (!PeekNamedPipe(pipe, NULL, 0, NULL, &waiting, NULL) || !waiting ||
		    !ReadFile(pipe, chunk, MIN(waiting, sizeof(chunk)), &got, NULL))
			continue;
		took = true;
		if (into[i]->len < PROCESS_OUTPUT_LIMIT)
			strbuf_add(into[i], chunk, got);
	}
	return took;
}

/* As on POSIX, a program that cannot be started counts as one that printed the reason and ended. */
int process_start(struct process *process, const char *const *argv, struct error *err)
{
	auto_handle HANDLE nothing = win32_open("NUL", GENERIC_READ, OPEN_EXISTING, 0);
	auto_handle HANDLE output = NULL;
	auto_handle HANDLE errors = NULL;
	HANDLE ends[2];
	struct error why;

	process_clear(process);
	if (win32_result(CreatePipe(&ends[0], &output, NULL, 65536) &&
			 CreatePipe(&ends[1], &errors, NULL, 65536)) < 0)
		return error_from_errno(err, "cannot make a pipe");
	for (size_t i = 0; i < COUNT(ends); i++)
		process->pipes[i] = _open_osfhandle((intptr_t)ends[i], O_RDONLY);
	if (launch(process, argv, (HANDLE[]){nothing, output, errors}, false, &why) < 0) {
		strbuf_printf(process->errors_apart ? &process->errors : &process->output, "%s\n",
			      why.message);
		note_end(process);
		process->status = error_exit_status(&why);
	}
	return 0;
}

/* Does not wait for the pipes to close: MSVC leaves helper processes running that hold them open. */
bool process_poll(struct process *process, int wait_ms)
{
	if (!process->pid)
		return true;
	if (WaitForSingleObject(process->handle, collect(process) ? 0 : (DWORD)wait_ms) == WAIT_TIMEOUT)
		return false;
	while (collect(process))
		continue;
	note_end(process);
	return true;
}

/* A child that is stuck in the driver may never die, so the wait for its files to be closed is short. */
static void stop(struct process *process)
{
	if (!process->pid)
		return;
	TerminateJobObject(process->job, STATUS_KILLED);
	TerminateProcess(process->handle, STATUS_KILLED);
	WaitForSingleObject(process->handle, 200);
	note_end(process);
}

int process_run(struct process *process, const char *const *argv, struct error *err)
{
	int64_t deadline = process->timeout_ms ? clock_ms() + process->timeout_ms : INT64_MAX;

	if (process_start(process, argv, err) < 0)
		return -1;
	process->timed_out = false;
	while (!process_poll(process, 10) && !interrupt_signal() &&
	       !(process->timed_out = clock_ms() >= deadline))
		continue;
	stop(process);
	return interrupt_check(err);
}

void process_clear(struct process *process)
{
	stop(process);
	strbuf_clear(&process->output);
	strbuf_clear(&process->errors);
}

static int attend(struct process *process, char *const *argv, DWORD output, DWORD *code, struct error *err)
{
	const HANDLE streams[] = {GetStdHandle(STD_INPUT_HANDLE), GetStdHandle(output),
				  GetStdHandle(STD_ERROR_HANDLE)};

	/* Ctrl-C reaches the child too, which decides what it means. */
	interrupt_catch();
	win32_leave_console();
	if (launch(process, (const char *const *)argv, streams, true, err) < 0)
		return -1;
	WaitForSingleObject(process->handle, INFINITE);
	*code = note_end(process);
	return 0;
}

int process_attend(char *const *argv, const struct strv *env, bool prints_to_stderr, struct error *err)
{
	struct process process = {.env = env, .pipes = {-1, -1}};

	if (attend(&process, argv, prints_to_stderr ? STD_ERROR_HANDLE : STD_OUTPUT_HANDLE, &(DWORD){0},
		   err) == 0)
		return process.status;
	fprintf(stderr, "cudaenv: %s\n", err->message);
	return error_exit_status(err);
}

/* Windows has no exec, so this process waits for the program and exits with its status. */
int process_become(char *const *argv, const struct strv *env, struct error *err)
{
	DWORD code;

	if (attend(&(struct process){.env = env, .pipes = {-1, -1}}, argv, STD_OUTPUT_HANDLE, &code, err) < 0)
		return -1;
	_exit((int)code);
}
