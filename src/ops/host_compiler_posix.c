#include "base/file.h"
#include "base/folder.h"
#include "base/interrupt.h"
#include "base/path.h"
#include "host/compiler.h"
#include "ops/host_compiler.h"
#include "source/conda_client.h"

static char *find_in_environment(const char *folder)
{
	scoped(strv) found = {0};

	path_glob(&found, folder, "bin/*-conda*-linux-gnu-g++");
	return found.len && path_holds(folder, COMPILER_WHOLE_MARK) ? xstrdup(found.items[0]) : NULL;
}

static int newest_conda_major(struct conda_client *client, const char *package,
			      const struct compiler_limits *limits, int *major, struct error *err)
{
	scoped(conda_packages) found = {0};

	if (conda_search(client, ARGV(package), platform_of_machine(0), &found, err) < 0)
		return -1;
	*major = 0;
	vec_each (each, &found) {
		struct compiler candidate = {.major = version_of(each->version).part[0]};

		if (candidate.major > *major && compiler_fits(&candidate, limits))
			*major = candidate.major;
	}
	return *major ? 0 : error_set(err, "conda-forge has no g++ %d or older", limits->gcc_max);
}

static int fetch_from_conda(const struct workspace *workspace, const char *channel,
			    const struct compiler_limits *limits, char **path, struct error *err)
{
	auto_free char *package = xasprintf("gxx_%s", platform_of_machine(0)->conda ?: "linux-aarch64");
	scoped(conda_client) client = {.channel = xstrdup(channel), .reporter = workspace->reporter};
	int major;

	if (newest_conda_major(&client, package, limits, &major, err) < 0)
		return -1;

	auto_free char *folder = xasprintf("%s/compilers/gxx-%d", workspace->root, major);
	auto_free char *spec = xasprintf("%s=%d", package, major);
	auto_free char *cache = path_join(workspace->downloads, "conda");
	auto_free char *mark = path_join(folder, COMPILER_WHOLE_MARK);

	if ((*path = find_in_environment(folder)))
		return 0;
	report(workspace->reporter, "the conda client is installing g++ %d (about 1 GB)", major);
	if (folder_remove(folder, err) < 0 || folder_make_parent(folder, err) < 0 ||
	    folder_make(cache, err) < 0 ||
	    conda_create(&client, folder, spec, platform_of_machine(0), cache, err) < 0 ||
	    folder_remove(cache, err) < 0 || folder_sync_tree(folder, err) < 0 ||
	    file_replace(mark, "", 0, 0666, err) < 0)
		return -1;
	*path = find_in_environment(folder);
	return *path ? 0 : error_set(err, "conda's %s has no g++", spec);
}

static int take_asked(const struct workspace *workspace, const struct compiler_choice *choice,
		      const struct compiler_limits *limits, struct receipt *receipt, struct error *err)
{
	auto_free char *fetched = NULL;
	scoped(compiler) compiler = {0};

	if (text_is(choice->asked, "conda") && choice->offline)
		return error_set(err, "offline, and --host-compiler conda needs the network");
	if (text_is(choice->asked, "conda") &&
	    fetch_from_conda(workspace, choice->channel, limits, &fetched, err) < 0)
		return -1;
	if (compiler_require(fetched ?: choice->asked, limits, &compiler, err) < 0 ||
	    roots_check_path(compiler.path, err) < 0)
		return error_wrap(err, "cannot use that host compiler");
	text_replace(&receipt->host_compiler, take(compiler.path));
	receipt->host_compiler_named = true;
	return 0;
}

int host_compiler_choose(const struct workspace *workspace, const struct compiler_choice *choice,
			 const char *host_config, struct receipt *receipt, struct error *err)
{
	struct compiler_limits limits = compiler_limits_of(receipt->plan.cuda, host_config);
	bool resets = text_is(choice->asked, "auto");
	scoped(compiler) compiler = {0};
	struct error why;

	if (choice->asked && !resets)
		return take_asked(workspace, choice, &limits, receipt, err);
	if (receipt->host_compiler && !resets && (receipt->host_compiler_named || !choice->afresh) &&
	    compiler_require(receipt->host_compiler, &limits, &compiler, &why) == 0)
		return 0;
	compiler_clear(&compiler);
	if (!compiler_default_fits(&limits, &why))
		compiler_search(&limits, &compiler);
	if (compiler.path && !text_is(compiler.path, receipt->host_compiler))
		report(workspace->reporter, "%s; nvcc will use %s", why.message, compiler.path);
	text_replace(&receipt->host_compiler, take(compiler.path));
	receipt->host_compiler_named = false;
	return interrupt_check(err);
}
