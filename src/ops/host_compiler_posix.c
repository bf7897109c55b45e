#include "base/file.h"
#include "base/folder.h"
#include "base/interrupt.h"
#include "base/path.h"
#include "base/process.h"
#include "host/compiler.h"
#include "ops/host_compiler.h"
#include "ops/host_compiler_download.h"

/* Where a compiler can be downloaded from, in order of preference. */
static const struct origin {
	const char *name;
	compiler_fetcher *fetch;
} origins[] = {{"apt", host_compiler_from_apt}, {"conda", host_compiler_from_conda}};

struct chooser {
	const struct compiler_choice *choice;
	struct reporter *reporter;
	struct compiler_limits limits;
	char *downloaded; /* the folder of downloaded compilers */
	struct compiler found;
};

static void chooser_clear(struct chooser *chooser)
{
	free(take(chooser->downloaded));
	compiler_clear(&chooser->found);
}

/* Picks the newest compiler that fits among those downloaded earlier. `origin` is a shell pattern. */
static void find_downloaded(struct chooser *chooser, const char *origin)
{
	auto_free char *pattern = xasprintf("gxx-*-%s/bin/g++-[0-9]*", origin);
	scoped(strv) paths = {0};
	struct error ignored;

	path_glob(&paths, chooser->downloaded, pattern);
	vec_each (path, &paths) {
		auto_free char *bin = path_parent(*path);
		scoped(compiler) candidate = {0};

		if (path_holds(bin, "../" COMPILER_WHOLE_MARK) &&
		    compiler_require(*path, &chooser->limits, &candidate, &ignored) == 0 &&
		    candidate.major > chooser->found.major) {
			compiler_clear(&chooser->found);
			chooser->found = take(candidate);
		}
	}
}

/* nvcc's launcher puts the compiler's folder last on PATH, so that nvcc works with any PATH or none. */
static int link_binutils(const char *tree, struct error *err)
{
	for (const char *const *program = ARGV("/usr/bin/as", "/usr/bin/ld"); *program; program++) {
		auto_free char *link = xasprintf("%s/bin/%s", tree, path_name(*program));

		if (path_exists(*program) && file_replace_link(link, *program, err) < 0)
			return -1;
	}
	return 0;
}

/* The packages' dependencies were not installed, so only a trial shows that the compiler works here. */
static int try_compiler(const struct compiler_download *download, struct error *err)
{
	static const char program[] = "#include <string>\nint main() { return std::to_string(1).empty(); }\n";
	auto_free char *gxx = xasprintf("%s/bin/g++-%d", download->tree, download->major);
	auto_free char *source = path_join(download->work, "trial.cpp");
	scoped(process) build = {.folder = download->work};

	if (file_create(source, program, strlen(program), 0666, err) < 0)
		return -1;
	if (process_check(&build, ARGV(gxx, "trial.cpp", "-o", "trial"), err) < 0)
		return error_wrap(err, "the downloaded g++ %d does not work here", download->major);
	return 0;
}

static int download_from(struct chooser *chooser, const struct origin *origin, struct error *err)
{
	auto_free char *work = path_join(chooser->downloaded, "download");
	scoped(staging) staging = {0};

	if (staging_init(&staging, staging_path(work), err) < 0)
		return -1;

	scoped(compiler_download)
		download = {&chooser->limits, chooser->reporter, chooser->choice->channel, staging.path};

	if (origin->fetch(&download, err) < 0 || try_compiler(&download, err) < 0 ||
	    link_binutils(download.tree, err) < 0)
		return -1;

	auto_free char *mark = path_join(download.tree, COMPILER_WHOLE_MARK);
	auto_free char *folder = xasprintf("%s/gxx-%d-%s", chooser->downloaded, download.major, origin->name);
	auto_free char *gxx = xasprintf("%s/bin/g++-%d", folder, download.major);

	if (file_create(mark, "", 0, 0666, err) < 0 || folder_sync_tree(download.tree, err) < 0 ||
	    folder_remove(folder, err) < 0 || file_rename(download.tree, folder, err) < 0 ||
	    compiler_require(gxx, &chooser->limits, &chooser->found, err) < 0) {
		compiler_clear(&chooser->found);
		return -1;
	}
	return 0;
}

/*
 * Only Ctrl-C is an error here. Other failures are reported, and the check of the install gives the remedy.
 */
static int download_any(struct chooser *chooser, struct error *err)
{
	scoped(strbuf) reasons = {0};

	for (size_t i = 0; i < COUNT(origins); i++) {
		if (download_from(chooser, &origins[i], err) == 0)
			return 0;
		if (err->kind == ERROR_INTERRUPTED)
			return -1;
		strbuf_separate(&reasons, "; ");
		strbuf_puts(&reasons, err->message);
	}
	report(chooser->reporter, "could not download a host compiler: %s", reasons.data);
	return 0;
}

static int take_conda(struct chooser *chooser, struct error *err)
{
	find_downloaded(chooser, "conda");
	if (chooser->found.path)
		return 0;
	if (chooser->choice->offline)
		return error_set(err, "--host-compiler conda cannot be used offline");
	return download_from(chooser, &origins[1], err);
}

static int take_named(struct chooser *chooser, struct error *err)
{
	const char *name = chooser->choice->asked;

	if (text_is(name, "conda"))
		return take_conda(chooser, err);
	if (compiler_require(name, &chooser->limits, &chooser->found, err) < 0 ||
	    roots_check_path(chooser->found.path, err) < 0)
		return error_wrap(err, "cannot use that host compiler");
	return 0;
}

/* For a machine whose default compiler does not fit, as `why` says. */
static int find_other(struct chooser *chooser, bool system_only, const char *previous, const char *why,
		      struct error *err)
{
	compiler_search(&chooser->limits, &chooser->found);
	if (!chooser->found.path && !system_only)
		find_downloaded(chooser, "*");
	if (chooser->found.path && !text_is(chooser->found.path, previous))
		report(chooser->reporter, "%s; nvcc will use %s", why, chooser->found.path);
	if (chooser->found.path || system_only || chooser->choice->offline)
		return 0;
	report(chooser->reporter,
	       "%s; no installed compiler fits, so cudaenv will download one ('--host-compiler system' "
	       "prevents this)",
	       why);
	if (download_any(chooser, err) < 0)
		return -1;
	if (chooser->found.path)
		report(chooser->reporter, "nvcc will use %s", chooser->found.path);
	return 0;
}

static bool keeps_previous(const struct chooser *chooser, const struct receipt *receipt)
{
	scoped(compiler) previous = {0};
	struct error ignored;

	return receipt->host_compiler && !chooser->choice->asked &&
	       (receipt->host_compiler_named || !chooser->choice->afresh) &&
	       compiler_require(receipt->host_compiler, &chooser->limits, &previous, &ignored) == 0;
}

int host_compiler_choose(const struct workspace *workspace, const struct compiler_choice *choice,
			 const char *host_config, struct receipt *receipt, struct error *err)
{
	scoped(chooser) chooser = {
		.choice = choice,
		.reporter = workspace->reporter,
		.limits = compiler_limits_of(receipt->plan.cuda, host_config),
		.downloaded = choice->tree ? path_join(choice->tree, RECEIPT_FOLDER "/compilers")
					   : path_join(workspace->root, "compilers"),
	};
	bool is_named = choice->asked && !text_matches(choice->asked, "auto system");
	bool system_only = choice->asked ? text_is(choice->asked, "system")
					 : receipt->host_compiler_named && !receipt->host_compiler;
	struct error why;

	if (keeps_previous(&chooser, receipt))
		return 0;
	if (is_named && take_named(&chooser, err) < 0)
		return -1;
	if (!is_named && !compiler_default_fits(&chooser.limits, &why) &&
	    (interrupt_check(err) < 0 ||
	     find_other(&chooser, system_only, receipt->host_compiler, why.message, err) < 0))
		return -1;
	text_replace(&receipt->host_compiler, take(chooser.found.path));
	receipt->host_compiler_named = is_named || (system_only && !receipt->host_compiler);
	return interrupt_check(err);
}
