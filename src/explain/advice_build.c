/* The host compiler, and the build of PyTorch, that an error asks for. */
#include "choose/framework_build.h"
#include "explain/answer.h"
#include "host/compiler.h"
#include "host/system.h"

enum {
	COMMON_GCC = 14
};

static char *use_compiler(const char *path)
{
	const char *quote = text_is_word(path, "/+-_.") ? "" : "'";

	return xasprintf("export CUDAHOSTCXX=%s%s%s NVCC_APPEND_FLAGS=-ccbin=%s%s%s", quote, path, quote,
			 quote, path, quote);
}

/* Never offers a compiler newer than `gcc_max`, which is the error's own limit. */
char *advice_compiler(const struct answer *answer)
{
	const struct prefix *prefix = &answer->situation->selection.prefix;
	struct compiler_limits own = compiler_limits_of(prefix->receipt.plan.cuda, NULL);
	struct compiler_limits limits = {.gcc_max = answer_version(answer, "gcc_max").part[0] ?: own.gcc_max};
	scoped(compiler) found = {0};
	struct error unfit;

	if (prefix->name && own.gcc_max == limits.gcc_max && compiler_check_prefix(prefix, &unfit) < 0)
		return xstrdup(*unfit.command ? unfit.command : unfit.hint);
	if (!limits.gcc_max)
		return NULL;
	compiler_search(&limits, &found);
	if (found.path && !found.is_clang && !strchr(found.path, '\''))
		return use_compiler(found.path);

	auto_free char *install = system_gcc_install_command(limits.gcc_max);
	auto_free char *older = xasprintf(
		"g++-%d", install ? version_of(strpbrk(install, "123456789")).part[0] : limits.gcc_max);
	auto_free char *use = use_compiler(older);

	return install ? xasprintf("%s && %s", install, use)
		       : xasprintf("install %s or older, then: %s", older, use);
}

/* The first toolkit that accepts the log's gcc. One that is not named may be some releases past the limit. */
char *advice_gcc_toolkit(const struct answer *answer)
{
	const struct table *toolkits = &answer->situation->compat.toolkits;
	int limit = answer_version(answer, "gcc_max").part[0], gcc = answer_version(answer, "gcc").part[0];

	if (!gcc)
		gcc = limit + 3 < COMMON_GCC ? limit + 3 : COMMON_GCC;
	vec_each (row, toolkits) {
		int most = version_of(table_cell(toolkits, row, "gcc_max")).part[0];

		if (limit && most > limit && most >= gcc && !*table_cell(toolkits, row, "gcc_bad"))
			return xstrdup(row->items[0]);
	}
	return NULL;
}

/* Where the driver is not known, one is assumed that is common and no older than the GPU. */
char *advice_torch_refit(const struct answer *answer)
{
	const struct installed *python = &answer->situation->python;
	const struct installed_framework *own = installed_find(python, "torch");
	struct machine machine = advice_machine(answer);
	struct version common = version_of(COMMON_CUDA), least = answer_version(answer, "gpu.first");
	struct version release = answer_version(answer, "torch_release");
	scoped(replacement) replacement = {0};

	if (!machine.driver.cuda.count)
		machine.driver.cuda = version_compare(least, common) > 0 ? least : common;
	/* Without the environment, its operating system and its index are not known. */
	framework_build_find(&replacement, &machine, python, "torch",
			     own && !release.count ? version_of(own->version) : release,
			     !own || answer_holds(answer, "windows"));
	return replacement.command ? xasprintf("%s  # %s", replacement.command, replacement.title) : NULL;
}
