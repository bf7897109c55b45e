/* What the launcher bin/nvcc runs before NVIDIA's nvcc. */
#include "base/environ.h"
#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "select/build_folder.h"
#include "select/gencode.h"
#include "shell/activation.h"
#include "shell/guard.h"

/* Build tools and users may ask any nvcc for its version or help, so such commands are always allowed. */
static bool only_asks(const struct strv *argv)
{
	static const char *const questions[] = {
		"--version", "-V",       "--help",          "-h",
		"-arch-ls",  "-code-ls", "--list-gpu-arch", "--list-gpu-code"};

	for (size_t i = 1; i < argv->len; i++)
		for (size_t j = 0; j < COUNT(questions); j++)
			if (text_is(argv->items[i], questions[j]) && !text_after(argv->items[i - 1], "-X"))
				return true;
	return false;
}

/* Adds the values of the option at `index`, if it has that short or long name. nvcc splits them at commas. */
static void add_values(const struct strv *argv, size_t index, const char *name, const char *long_name,
		       struct strv *values)
{
	const char *word = argv->items[index];
	const char *rest = text_after(word, name) ?: text_after(word, long_name);

	if (rest)
		strv_split(values, *rest ? rest + (*rest == '=') : argv->items[index + 1], ",");
}

/* The first cuda_runtime_api.h in the folders that the option at `index` names. CMake uses an options file.
 */
static char *find_header(const struct strv *argv, size_t index)
{
	scoped(strv) folders = {0};
	scoped(strv) files = {0};

	add_values(argv, index, "-I", "--include-path", &folders);
	add_values(argv, index, "-optf", "--options-file", &files);
	vec_each (file, &files) {
		auto_free char *text = file_text(NULL, *file);
		scoped(strv) words = {0};

		guard_split_response(&words, text ?: "");
		for (size_t i = 0; i < words.len; i++)
			add_values(&words, i, "-I", "--include-path", &folders);
	}
	vec_each (folder, &folders)
		if (path_holds(*folder, "cuda_runtime_api.h"))
			return path_join(*folder, "cuda_runtime_api.h");
	return NULL;
}

/* The build's -I folders outrank nvcc's own. Puts the toolkit's before one that has other CUDA headers. */
static void prefer_own_headers(const struct prefix *prefix, struct strv *argv)
{
	auto_free char *own = path_join(prefix->path, "include/cuda_runtime_api.h");

	for (size_t i = 1; i < argv->len; i++) {
		auto_free char *header = find_header(argv, i);

		if (!header)
			continue;
		if (path_same(header, own))
			return;

		auto_free char *option = xasprintf("-I%s/include", prefix->path);

		strv_insert(argv, i, option);
		return;
	}
}

/* Meson runs the nvcc on PATH, so after a change of pin it would add new objects to the old toolkit's. */
static int check_meson_build(const struct guard *guard, struct error *err)
{
	const struct prefix *prefix = &guard->prefix;
	auto_free char *here = path_exists("meson-info") ? path_absolute(".") : NULL;
	scoped(build_folder) build = {0};

	if (!here || !build_folder_open(&build, here) ||
	    !build_folder_is_stale(&build, prefix->path, prefix->receipt.plan.cuda))
		return 0;

	auto_free char *old = build_folder_describe(&build);

	error_set(err, "%s is selected, but %s was configured with %s", prefix->name, here, old);
	return guard_advise(guard, here, err);
}

/* Whether the file is a script for sh, with `text` near its start. */
static bool is_script(const char *path, const char *text)
{
	auto_file FILE *file = fopen(path, "rb");
	char start[4096] = "";

	return file && fread(start, 1, sizeof(start) - 1, file) && text_after(start, "#!/bin/sh\n") &&
	       strstr(start, text);
}

/* A site's own wrapper may find its files from its name, which the launcher has taken over. */
static void keep_name_of_script(struct strv *argv)
{
	char *real = argv->items[0];

	if (!text_ends(real, ".real") || !is_script(real, ""))
		return;
	real[strlen(real) - strlen(".real")] = '\0';
	strv_insert(argv, 0, "/bin/sh");
	strv_insert(argv, 1, "-c");
	strv_insert(argv, 2, ". \"$0.real\"");
}

int guard_nvcc(struct strv *argv, struct strv *env, struct error *err)
{
	scoped(guard) guard = {0};

	strv_remove_at(argv, 0);
	if (!argv->len)
		return error_of(err, ERROR_USAGE,
				GUARD_NVCC_NAME " is run by bin/nvcc; do not run it directly");
	/* This check replaces the header's, which would add a file to the build's dependencies. */
	if (!guard_is_off())
		activation_drop_entry(env, GUARD_FLAGS_VARIABLE, GUARD_FLAGS);
	if (only_asks(argv)) {
		keep_name_of_script(argv);
		return 0;
	}
	guard_init(&guard);
	if (guard_check_pin(&guard, err) < 0)
		return -1;
	if (guard.is_on) {
		auto_free char *bin = path_parent(argv->items[0]);
		auto_free char *own_bin = path_join(guard.prefix.path, "bin");

		if (!path_same(bin, own_bin)) {
			error_set(err, "%s is selected, but the build runs another toolkit's nvcc, %s/nvcc",
				  guard.prefix.name, bin);
			return guard_advise(&guard, bin, err);
		}
		if (check_meson_build(&guard, err) < 0)
			return -1;
		prefer_own_headers(&guard.prefix, argv);
	}
	gencode_filter(argv, setting(GENCODE_GPUS));
	keep_name_of_script(argv);
	return 0;
}

bool guard_is_launcher(const char *nvcc)
{
	return is_script(nvcc, GUARD_NVCC_NAME);
}
