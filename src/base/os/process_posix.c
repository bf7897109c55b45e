#include "base/interrupt.h"
#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

struct pipe_ends {
	int fd[2];
};

static void pipe_ends_clear(struct pipe_ends *ends)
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

static bool is_silent(const struct process *process)
{
	return process->pipes[0] < 0 && process->pipes[1] < 0;
}

/* Returns whether there was anything to read. */
static bool collect(struct process *process, int wait_ms)
{
	struct pollfd watched[] = {{.fd = process->pipes[0], .events = POLLIN},
				   {.fd = process->pipes[1], .events = POLLIN}};
	struct strbuf *into[] = {&process->output,
				 process->errors_apart ? &process->errors : &process->output};

	if (is_silent(process) || poll(watched, COUNT(watched), wait_ms) <= 0)
		return false;
	for (size_t i = 0; i < COUNT(watched); i++) {
		if (!watched[i].revents)
			continue;

		char chunk[65536];
		ssize_t got = read(watched[i].fd, chunk, sizeof(chunk));

		if (got <= 0)
			cleanup_fd(&process->pipes[i]);
		else if (into[i]->len < PROCESS_OUTPUT_LIMIT)
			strbuf_add(into[i], chunk, (size_t)got);
	}
	return true;
}

/* If our parent left SIGCHLD ignored, the kernel would discard the status of every child. */
static pid_t fork_waitable(void)
{
	signal(SIGCHLD, SIG_DFL);
	return fork();
}

static int spawn(struct process *process, void (*function)(int fd, const void *argument),
		 const void *argument, struct error *err)
{
	scoped(pipe_ends) output = {{-1, -1}};
	scoped(pipe_ends) errors = {{-1, -1}};

	process_clear(process);
	if (pipe2(output.fd, O_CLOEXEC) < 0 || pipe2(errors.fd, O_CLOEXEC) < 0)
		return error_from_errno(err, "cannot make a pipe");

	pid_t child = fork_waitable();

	if (child < 0)
		return error_from_errno(err, "cannot start a process");
	if (child == 0) {
		dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
		dup2(output.fd[1], STDOUT_FILENO);
		dup2(errors.fd[1], STDERR_FILENO);
		function(STDOUT_FILENO, argument);
		_exit(0);
	}
	process->pid = child;
	process->pipes[0] = output.fd[0];
	process->pipes[1] = errors.fd[0];
	output.fd[0] = errors.fd[0] = -1;
	return 0;
}

/* From a status as waitpid gives it. */
static int shell_status(int status)
{
	return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

static void note_end(struct process *process, int status)
{
	process->status = shell_status(status);
	process->pid = 0;
	cleanup_fd(&process->pipes[0]);
	cleanup_fd(&process->pipes[1]);
}

int process_call(struct process *process, void (*function)(int fd, const void *argument),
		 const void *argument, struct error *err)
{
	int64_t deadline = process->timeout_ms ? clock_ms() + process->timeout_ms : INT64_MAX;
	int status = 0;

	if (spawn(process, function, argument, err) < 0)
		return -1;
	process->timed_out = false;
	while (!is_silent(process) && !interrupt_signal() && !(process->timed_out = clock_ms() >= deadline))
		collect(process, 25);
	/* A child that is stuck in the driver may never die, so one that we kill is not waited for. */
	if (process->timed_out || interrupt_signal())
		kill(process->pid, status = SIGKILL);
	else
		waitpid(process->pid, &status, 0);
	note_end(process, status);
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

static void launch_apart(int fd, const void *argument)
{
	setsid();
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	launch_program(fd, argument);
}

int process_start(struct process *process, const char *const *argv, struct error *err)
{
	return spawn(process, launch_apart, &(struct launch){process, argv}, err);
}

bool process_poll(struct process *process, int wait_ms)
{
	int status = 0;

	collect(process, wait_ms);
	if (!waitpid(process->pid, &status, is_silent(process) ? 0 : WNOHANG))
		return false;
	while (collect(process, 0))
		continue;
	note_end(process, status);
	return true;
}

void process_clear(struct process *process)
{
	if (process->pid) {
		/* It may not have made its group yet. */
		kill(process->pid, SIGKILL);
		kill(-process->pid, SIGKILL);
		waitpid(process->pid, NULL, 0);
		note_end(process, SIGKILL);
	}
	strbuf_clear(&process->output);
	strbuf_clear(&process->errors);
}

/* `watched` is blocked. Returns the child's status, and the last signal that asks this process to stop. */
static int wait_and_forward(pid_t child, const sigset_t *watched, int *stop)
{
	int status = 0;
	siginfo_t info;

	while (waitpid(child, &status, WNOHANG) == 0) {
		int number = sigwaitinfo(watched, &info);

		if (number < 0 || number == SIGCHLD)
			continue;
		/* The terminal has sent Ctrl-C and Ctrl-\ to the child too. */
		if (info.si_code != SI_KERNEL || number == SIGHUP)
			kill(child, number);
		if (number != SIGUSR1 && number != SIGUSR2)
			*stop = number;
	}
	return shell_status(status);
}

int process_attend(char *const *argv, const struct strv *env, bool prints_to_stderr, struct error *err)
{
	static const int signals[] = {SIGCHLD, SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2};
	sigset_t watched, before;
	int stop = 0;

	fflush(stdout);
	sigemptyset(&watched);
	for (size_t i = 0; i < COUNT(signals); i++)
		sigaddset(&watched, signals[i]);
	sigprocmask(SIG_BLOCK, &watched, &before);

	pid_t child = fork_waitable();

	if (!child) {
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		sigprocmask(SIG_SETMASK, &before, NULL);
		if (prints_to_stderr)
			dup2(STDERR_FILENO, STDOUT_FILENO);
		if (interrupt_check(err) == 0 && process_become(argv, env, err) < 0)
			fprintf(stderr, "cudaenv: %s\n", err->message);
		_exit(error_exit_status(err));
	}

	int status = child < 0 ? error_from_errno(err, "cannot run '%s'", argv[0])
			       : wait_and_forward(child, &watched, &stop);

	sigprocmask(SIG_SETMASK, &before, NULL);
	if (stop)
		raise(stop);
	return status;
}
