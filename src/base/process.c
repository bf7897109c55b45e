#include "base/process.h"
#include "base/interrupt.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
	OUTPUT_LIMIT = 256 << 20
};

struct pipe_ends {
	int fd[2];
};

static void pipe_ends_release(struct pipe_ends *ends)
{
	cleanup_fd(&ends->fd[0]);
	cleanup_fd(&ends->fd[1]);
}

int process_become(char *const *argv, const struct strv *env, struct error *err)
{
	char **own = environ;

	if (env && env->items)
		environ = env->items;
	execvp(argv[0], argv);
	environ = own;
	if (errno == ENOENT)
		return error_of(err, ERROR_NO_COMMAND, "%s: command not found", argv[0]);
	error_from_errno(err, "cannot run '%s'", argv[0]);
	err->kind = ERROR_NOT_EXECUTABLE;
	return -1;
}

static void collect(struct process *process, int output, int errors)
{
	struct pollfd watched[] = {{.fd = output, .events = POLLIN}, {.fd = errors, .events = POLLIN}};
	struct strbuf *into[] = {&process->output,
				 process->errors_apart ? &process->errors : &process->output};
	int64_t deadline = process->timeout_ms ? clock_ms() + process->timeout_ms : INT64_MAX;

	while ((watched[0].fd >= 0 || watched[1].fd >= 0) && !interrupt_signal()) {
		process->timed_out = clock_ms() >= deadline;
		if (process->timed_out)
			return;
		if (poll(watched, COUNT(watched), 25) <= 0)
			continue;
		for (size_t i = 0; i < COUNT(watched); i++) {
			if (!watched[i].revents)
				continue;

			char chunk[65536];
			ssize_t got = read(watched[i].fd, chunk, sizeof(chunk));

			if (got <= 0)
				watched[i].fd = -1;
			else if (into[i]->len < OUTPUT_LIMIT)
				strbuf_add(into[i], chunk, (size_t)got);
		}
	}
}

int process_call(struct process *process, void (*function)(int fd, const void *argument),
		 const void *argument, struct error *err)
{
	scoped(pipe_ends) output = {{-1, -1}};
	scoped(pipe_ends) errors = {{-1, -1}};
	int status = 0;

	process_release(process);
	if (pipe2(output.fd, O_CLOEXEC) < 0 || pipe2(errors.fd, O_CLOEXEC) < 0)
		return error_from_errno(err, "cannot make a pipe");

	pid_t child = fork();

	if (child < 0)
		return error_from_errno(err, "cannot start a process");
	if (child == 0) {
		dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
		dup2(output.fd[1], STDOUT_FILENO);
		dup2(errors.fd[1], STDERR_FILENO);
		function(STDOUT_FILENO, argument);
		_exit(0);
	}
	cleanup_fd(&output.fd[1]);
	cleanup_fd(&errors.fd[1]);
	collect(process, output.fd[0], errors.fd[0]);

	/* A child that is stuck in the driver may never die, so one that we kill is not waited for. */
	bool abandoned = process->timed_out || interrupt_signal();

	if (abandoned)
		kill(child, SIGKILL);
	else
		waitpid(child, &status, 0);
	process->status = abandoned           ? 128 + SIGKILL
			  : WIFEXITED(status) ? WEXITSTATUS(status)
					      : 128 + WTERMSIG(status);
	return interrupt_check(err);
}

struct launch {
	const struct process *process;
	const char *const *argv;
};

static void launch_program(int fd, const void *argument)
{
	const struct launch *launch = argument;
	const char *folder = launch->process->folder;
	struct error err;

	(void)fd;
	if (folder && chdir(folder) < 0)
		error_from_errno(&err, "cannot enter '%s'", folder);
	else if (process_become((char *const *)launch->argv, launch->process->env, &err) == 0)
		return;
	dprintf(STDERR_FILENO, "%s\n", err.message);
	_exit(error_exit_status(&err));
}

int process_run(struct process *process, const char *const *argv, struct error *err)
{
	return process_call(process, launch_program, &(struct launch){process, argv}, err);
}

int process_check(struct process *process, const char *const *argv, struct error *err)
{
	if (process_run(process, argv, err) < 0)
		return -1;
	if (process->status == 0)
		return 0;

	auto_free char *said =
		xstrdup(strbuf_text(process->errors.len ? &process->errors : &process->output));

	return error_set(err, "%s failed with status %d: %.1000s", argv[0], process->status, text_trim(said));
}

void process_release(struct process *process)
{
	strbuf_release(&process->output);
	strbuf_release(&process->errors);
}
