#include "explain/explain.h"
#include "cmd/commands.h"
#include "ui/print.h"
#include "ui/show.h"

#include <fcntl.h>
#include <unistd.h>

static int run(struct call *call, struct error *err)
{
	const char *path = text_is(call_word(call), "-") ? NULL : call_word(call);
	auto_fd int fd = path ? open(path, O_RDONLY | O_CLOEXEC) : dup(STDIN_FILENO);
	scoped(findings) findings = {0};

	if (fd < 0)
		return error_from_errno(err, "cannot read '%s'", path ?: "standard input");
	if (isatty(fd))
		print_note("paste the error, then press %s", OS_IS_WINDOWS ? "Ctrl-Z and Enter" : "Ctrl-D");
	if (explain_log(fd, &call->roots, call->reporter, &findings, err) < 0)
		return -1;
	if (call_flag(call, "json"))
		json_emit(json_pack("{s:o}", "findings", show_findings_json(&findings)));
	else if (findings.len)
		show_findings(&findings);
	else
		puts("cudaenv does not recognize any error in this log; try 'cudaenv doctor'");
	return 0;
}

const struct command explain_command = {
	.name = "explain",
	.arguments = "[LOG]",
	.summary = "explain the CUDA errors in a build or run log",
	.examples = "explain build.log\nmake 2>&1 | cudaenv explain",
	.options = OPTIONS(OPTION_JSON),
	.max_words = 1,
	.run = run,
};
