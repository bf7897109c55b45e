#include "base/interrupt.h"
#include "host/compiler_windows.h"
#include "ops/host_compiler.h"

/* If none fits, the newest is still recorded, so that the check can say what is wrong with it. */
int host_compiler_choose(const struct workspace *workspace, const struct compiler_choice *choice,
			 const char *host_config, struct receipt *receipt, struct error *err)
{
	bool resets = text_matches(choice->asked ?: "", "auto system"), is_asked = choice->asked && !resets;
	const char *named = is_asked                                  ? choice->asked
			    : receipt->host_compiler_named && !resets ? receipt->host_compiler
								      : NULL;
	scoped(compiler) compiler = {0};

	receipt->host_compiler_named = named && msvc_probe(named, &compiler, err) == 0 &&
				       msvc_check(&compiler, host_config, err) == 0 &&
				       roots_check_path(compiler.path, err) == 0;
	if (is_asked && !receipt->host_compiler_named)
		return error_wrap(err, "cannot use that host compiler");
	if (!receipt->host_compiler_named)
		msvc_search(host_config, &compiler);
	if (compiler.path && !text_is(compiler.path, receipt->host_compiler))
		report(workspace->reporter, "nvcc will use %s", compiler.path);
	text_replace(&receipt->host_compiler, take(compiler.path));
	return interrupt_check(err);
}
