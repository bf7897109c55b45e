#include "base/path.h"
#include "cmd/commands.h"
#include "cmd/dry_run.h"
#include "cmd/list_remote.h"
#include "select/use_note.h"
#include "shell/shell.h"
#include "ui/print.h"

static void print_next_step(const struct call *call, const struct prefix *prefix)
{
	auto_free char *script = path_join(prefix->path, "activate");
	auto_free char *quoted = shell_word(script);
	auto_free char *for_windows = path_join(prefix->path, "activate.ps1");
	scoped(strbuf) word = {0};

	shell_quote(&word, SHELL_POWERSHELL, for_windows);
	if (call_flag(call, "prefix"))
		printf(". %s\n", path_exists(script) ? quoted : word.data);
	else
		printf("cudaenv use %s\n", prefix->name);
}

static int check_usage(const struct call *call, struct error *err)
{
	struct spec spec;

	if (call->words.len > 1 &&
	    (call_flag(call, "prefix") || call_flag(call, "name") || call_flag(call, "from")))
		return error_of(err, ERROR_USAGE, "--prefix, --name and --from take one version at a time");
	vec_each (word, &call->words)
		if (spec_parse(*word, &spec, err) < 0)
			return path_exists(*word) ? error_hint(err, "to install a runfile, use --from; for a "
								    "cuDNN file, use --cudnn")
						  : -1;
	return call_exclude(call, "prefix", "name", err) < 0 || call_exclude(call, "from", "upgrade", err) < 0
		       ? -1
		       : call_exclude(call, "locked", "from upgrade cudnn profile with without static name",
				      err);
}

static void say_nothing(struct reporter *reporter, const char *text)
{
	(void)reporter;
	(void)text;
}

/* Plans an install without running it, so that a bad second version fails before the first is installed. */
static int check_word(const struct call *call, const char *word, struct error *err)
{
	struct reporter quiet = {say_nothing};
	struct call silent = *call;
	scoped(installer) installer = {0};
	scoped(target) target = {0};
	struct version version;

	silent.reporter = &quiet;
	if (strcasecmp(word, "auto") == 0 ||
	    (installer_init(&installer, &silent, err) == 0 &&
	     installer_read_order(&installer, word, err) == 0 &&
	     decide(&installer.context, NULL, &installer.order, &target, err) == 0))
		return 0;
	if (spec_parse_library(word, &version) >= 0)
		error_hint(err, "write the library as part of the version: cudaenv install %s-%s",
			   call_word(call), word);
	return -1;
}

static int install_word(const struct call *call, const char *word, json_t *json, struct error *err)
{
	scoped(installer) installer = {0};
	const struct installation *done = &installer.installation;

	if (installer_init(&installer, call, err) < 0 || installer_read_order(&installer, word, err) < 0)
		return -1;
	if (!word && installer.order.request.spec.kind == SPEC_SYSTEM) {
		print_note("the selected version is 'system', so there is nothing to install");
		return 0;
	}
	if (call_flag(call, "dry-run"))
		return dry_run(&installer, json, err);
	if (installer_install(&installer, err) < 0)
		return -1;
	if (!done->changed && !request_has_profile(&installer.order.request) &&
	    !path_holds(done->prefix.path, PREFIX_NVCC))
		print_note("note: %s has no nvcc; --profile default adds it", done->prefix.name);
	if (installer.selection.origin == ORIGIN_PIN &&
	    selection_find_prefix(&call->roots, &installer.selection, err) == 0)
		use_note_write(&call->roots, &installer.selection);
	if (installer_check(call, done, json, err) < 0)
		return -1;
	print_note("%s %s%s", done->prefix.name, done->changed ? "is installed" : "is already installed",
		   json ? "" : "; to select it:");
	if (!json)
		print_next_step(call, &done->prefix);
	return 0;
}

static int run(struct call *call, struct error *err)
{
	json_auto_t *json = call_flag(call, "json") ? json_array() : NULL;
	struct error failed_check = {0};

	if (call_flag(call, "list"))
		return call_exclude(call, "list", "from prefix name upgrade locked dry-run", err) < 0
			       ? -1
			       : list_remote(call, err);
	if (check_usage(call, err) < 0)
		return -1;
	for (size_t i = 1; i < call->words.len; i++)
		if (check_word(call, call->words.items[i], err) < 0)
			return -1;
	/* A failed check does not keep the later versions from being installed. */
	for (size_t i = 0; i == 0 || i < call->words.len; i++) {
		if (install_word(call, call->words.len ? call->words.items[i] : NULL, json, err) == 0)
			continue;
		if (err->kind != ERROR_CHECK)
			return -1;
		if (*failed_check.message)
			print_note("%s; %s", failed_check.message, failed_check.hint);
		failed_check = *err;
	}
	if (json)
		json_emit(take(json));
	*err = failed_check;
	return *failed_check.message ? -1 : 0;
}

const struct command install_command = {
	.name = "install",
	.arguments = "[SPEC...]",
	.summary = "install a toolkit and libraries, and check that they work",
	.examples = "install 12.4 --cudnn 9\ninstall 13-cudnn9-nccl2\ninstall auto\ninstall 12.9 --source "
		    "conda --profile "
		    "compiler\ninstall 12.4 --with npp,nsys\n"
		    "install --from cuda_10.2.89_linux.run --cudnn cudnn-10.2.tgz\ninstall 12.4 --prefix "
		    "/opt/cuda\ninstall --locked",
	.options = OPTIONS(
		{"cudnn", "VERSION|FILE", "add cuDNN: a version, latest, or a local file", "latest 8 9"},
		OPTIONS_OF_CONTENTS,
		{.name = "from", .value = "FILE", .help = "unpack a local runfile, without running it"},
		{.name = "prefix", .value = "DIR", .help = "install a stand-alone toolkit in this folder"},
		OPTION_PLATFORM("with --prefix: install for another platform"), OPTION_GPU, OPTION_SOURCE,
		OPTION_JOBS, {.name = "name", .value = "NAME", .help = "install under this name"},
		{.name = "upgrade", .help = "install the newest match, with the same components"},
		{.name = "locked", .help = "install exactly the project's lock, or fail"}, OPTION_OFFLINE,
		{.name = "list", .help = "show the versions that can be installed"},
		{.name = "dry-run", .help = "show the archives and sizes, and change nothing"},
		{"host-compiler", "PATH", "nvcc's g++ or clang++; or auto, system or conda",
		 "auto system conda"},
		OPTION_NO_VERIFY,
		{.name = "no-fixups", .help = "do not patch CUDA's headers for a newer glibc"}, OPTION_JSON),
	.max_words = ANY_NUMBER,
	.completion = COMPLETE_RELEASES,
	.cleans_up = true,
	.run = run,
};
