/* The distribution's own g++, downloaded with apt-get and unpacked instead of installed. */
#include "base/environ.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/process.h"
#include "base/version.h"
#include "ops/host_compiler_download.h"
#include "source/client.h"

enum {
	APT_TIMEOUT_MS = 30 * 60 * 1000
};

/* The hooks would change files of the system, and the other indexes are large. */
static const char private_lists_settings[] =
	"#clear APT::Update::Pre-Invoke;\n"
	"#clear APT::Update::Post-Invoke;\n"
	"#clear APT::Update::Post-Invoke-Success;\n"
	"#clear AptCli::Hooks;\n"
	"Acquire::Languages \"none\";\n"
	"Acquire::IndexTargets::deb::Contents-deb::DefaultEnabled \"false\";\n"
	"Acquire::IndexTargets::deb::DEP-11::DefaultEnabled \"false\";\n";

struct apt {
	struct compiler_download *download;
	struct strv options;
	struct process last;
};

static void apt_clear(struct apt *apt)
{
	strv_clear(&apt->options);
	process_clear(&apt->last);
}

/* Runs a program in the work folder, and leaves its output in `apt->last`. */
static int run_apt(struct apt *apt, const char *const *command, struct error *err)
{
	scoped(strv) argv = {0};
	scoped(strv) env = {0};

	strv_add_all(&argv, command);
	if (text_after(command[0], "apt-"))
		strv_add_all(&argv, (const char *const *)apt->options.items);
	environ_init(&env);
	environ_set(&env, "LC_ALL", "C");
	process_clear(&apt->last);
	apt->last = (struct process){.env = &env,
				     .folder = apt->download->work,
				     .timeout_ms = APT_TIMEOUT_MS,
				     .errors_apart = true};

	int result = process_run(&apt->last, (const char *const *)argv.items, err);

	apt->last.env = NULL;
	if (result < 0 || !apt->last.status)
		return result;

	auto_free char *words = client_words(strbuf_text(&apt->last.errors), NULL);

	return error_set(err, "%s %s failed (status %d): %s", command[0], command[1], apt->last.status,
			 words);
}

static int choose_major(struct apt *apt, struct error *err)
{
	struct compiler_download *download = apt->download;
	scoped(strv) names = {0};

	if (run_apt(apt, ARGV("apt-cache", "pkgnames", "g++-"), err) < 0)
		return -1;
	text_lines(&names, strbuf_text(&apt->last.output));
	download->major = 0;
	vec_each (name, &names) {
		struct compiler candidate = {.major = version_after(*name, "g++-").part[0]};

		if (text_matches(*name, "g++-[1-9] g++-[1-9][0-9]") && candidate.major > download->major &&
		    compiler_fits(&candidate, download->limits))
			download->major = candidate.major;
	}
	return download->major ? 0 : error_set(err, "apt lists no g++ that this toolkit accepts");
}

static int download_packages(struct apt *apt, struct error *err)
{
	if (choose_major(apt, err) < 0)
		return -1;

	int major = apt->download->major;
	auto_free char *gxx = xasprintf("g++-%d", major);
	auto_free char *multiarch = host_compiler_multiarch();
	scoped(strbuf) suffix = {0};
	scoped(strv) command = {0};

	/* From gcc 13.2 on, the programs are in packages such as g++-13-x86-64-linux-gnu. */
	strbuf_printf(&suffix, "-%d-%s", major, multiarch);
	strbuf_replace(&suffix, "_", "-");
	if (run_apt(apt, ARGV("apt-cache", "depends", gxx), err) < 0)
		return -1;
	strv_add_all(&command, ARGV("apt-get", "download"));
	for (const char *const *program = ARGV("g++", "gcc", "cpp"); *program; program++) {
		strv_add_owned(&command, xasprintf("%s-%d", *program, major));
		if (strstr(strbuf_text(&apt->last.output), suffix.data))
			strv_add_owned(&command, xasprintf("%s%s", *program, suffix.data));
	}
	strv_add_owned(&command, xasprintf("libgcc-%d-dev", major));
	strv_add_owned(&command, xasprintf("libstdc++-%d-dev", major));
	report(apt->download->reporter, "downloading %s with apt-get (about 40 MB)", gxx);
	return run_apt(apt, (const char *const *)command.items, err);
}

/* Container images have no package lists, and old lists name files that are gone. Only root may update the
 * system's lists, so this makes lists of our own. */
static int use_private_lists(struct apt *apt, struct error *err)
{
	const char *work = apt->download->work;
	auto_free char *partial = path_join(work, "lists/partial");
	auto_free char *settings = path_join(work, "apt.conf");
	scoped(strv) leftovers = {0};

	path_glob(&leftovers, work, "*.deb");
	vec_each (file, &leftovers)
		if (file_remove(*file, err) < 0)
			return -1;
	if (folder_make(partial, err) < 0 ||
	    file_create(settings, private_lists_settings, strlen(private_lists_settings), 0666, err) < 0)
		return -1;
	strv_add_all(&apt->options, ARGV("-c", settings, "-o"));
	strv_add_owned(&apt->options, xasprintf("Dir::State::Lists=%s/lists", work));
	strv_add(&apt->options, "-o");
	strv_add_owned(&apt->options, xasprintf("Dir::Cache=%s", work));
	report(apt->download->reporter, "reading apt's package lists into a temporary folder");
	/* One broken repository fails the update, although the others are usable. */
	return run_apt(apt, ARGV("apt-get", "update"), err) < 0 && err->kind == ERROR_INTERRUPTED ? -1 : 0;
}

int host_compiler_from_apt(struct compiler_download *download, struct error *err)
{
	auto_free char *program = path_find("apt-get");
	scoped(apt) apt = {download};
	scoped(strv) packages = {0};

	if (!program)
		return error_of(err, ERROR_UNREACHABLE, "there is no apt-get on PATH");
	if (!host_compiler_system_can_link())
		return error_set(err,
				 "the distribution's g++ needs libc6-dev and binutils, which are missing");
	if (download_packages(&apt, err) < 0 &&
	    (err->kind == ERROR_INTERRUPTED || use_private_lists(&apt, err) < 0 ||
	     download_packages(&apt, err) < 0))
		return -1;
	path_glob(&packages, download->work, "*.deb");
	vec_each (package, &packages)
		if (run_apt(&apt, ARGV("dpkg-deb", "--extract", *package, "unpacked"), err) < 0)
			return -1;
	download->tree = path_join(download->work, "unpacked/usr");
	return host_compiler_link_runtime(download->tree, download->major, err);
}
