#include "ops/modulefiles.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "select/forward_compat.h"
#include "select/selection.h"
#include "shell/activation.h"

#define HEADING "#%Module1.0\n# Written by 'cudaenv modulefiles'.\n"

static void add_command(struct strbuf *out, const char *command, const char *name, const char *value)
{
	bool has_spaces = text_is(command, "prepend-path") && text_is(name, "NVCC_APPEND_FLAGS");

	strbuf_printf(out, "%s %s%s \"", command, has_spaces ? "-d \" \" " : "", name);
	for (const char *c = value; *c; c++)
		strbuf_printf(out, strchr("\\\"$[]{}", *c) ? "\\%c" : "%c", *c);
	strbuf_puts(out, "\"\n");
}

static void compose(struct strbuf *out, const struct prefix *prefix, const char *compat)
{
	const struct plan *plan = &prefix->receipt.plan;
	scoped(activation) activation = {0};
	int listed = 0;

	activation_init_full(&activation, prefix);
	if (compat)
		activation_add(&activation, "LD_LIBRARY_PATH", xstrdup(compat), true);
	strbuf_printf(out, "%smodule-whatis \"CUDA %s", HEADING, version_text(plan->cuda).text);
	library_each (i)
		if (plan->libraries[i].count)
			strbuf_printf(out, "%s %s %s", listed++ == 0 ? " with" : ",", library_table[i].title,
				      version_text(plan->libraries[i]).text);
	strbuf_puts(out, "\"\nconflict cuda\n");
	vec_each (assignment, &activation)
		if (!text_is(assignment->name, "LD_LIBRARY_PATH") ||
		    strcasecmp(setting("CUDAENV_LIBRARY_PATH") ?: "", "never") != 0)
			add_command(out, assignment->is_list ? "prepend-path" : "setenv", assignment->name,
				    assignment->value);
	/* So that shims and the prompt hook agree with the module. */
	add_command(out, "setenv", "CUDAENV_VERSION", prefix->name);
}

static bool is_ours(const char *path)
{
	auto_free char *text = file_text(NULL, path);

	return text && text_after(text, HEADING);
}

static int replace_own(const char *path, const struct strbuf *text, struct error *err)
{
	if (path_exists(path) && !is_ours(path))
		return error_set(err, "'%s' was not written by cudaenv, so it is left as it is", path);
	return file_replace(path, text->data, text->len, 0666, err);
}

static int write_module(const char *path, const struct prefix *prefix, struct error *err)
{
	auto_free char *compat = NULL;
	scoped(strbuf) text = {0};

	/* Lmod turns a path into Lua code without escaping it. */
	if (strpbrk(prefix->path, "\"\\"))
		return error_set(
			err, "the path '%s' has a double quote or a backslash, which Lmod would read as code",
			prefix->path);
	/* A module serves old and new nodes alike, so it cannot choose by this one's driver. */
	if (strcasecmp(setting("CUDAENV_COMPAT") ?: "", "always") == 0 &&
	    forward_compat_folder(prefix, &compat, err) < 0)
		return -1;
	compose(&text, prefix, compat);
	return replace_own(path, &text, err);
}

/* 12, 12.4 and 12.4.1, each also with -cudnn9 and the like for the libraries that the prefix has. */
static void list_short_specs(const struct plan *plan, struct strv *specs)
{
	for (int parts = 1; parts <= plan->cuda.count; parts++) {
		struct short_text cuda = version_text(version_cut(plan->cuda, parts));

		strv_add_unique(specs, cuda.text);
		library_each (i) {
			auto_free char *spec = xasprintf("%s-%s%d", cuda.text, library_table[i].name,
							 plan->libraries[i].part[0]);

			if (plan->libraries[i].count)
				strv_add_unique(specs, spec);
		}
	}
}

/* The two module systems complete a short version in ways of their own, so each is named as `use` takes it.
 */
static int write_short_names(const char *family, const struct roots *roots, const struct prefixes *prefixes,
			     struct reporter *reporter, struct error *err)
{
	auto_free char *path = path_join(family, ".modulerc");
	scoped(strv) specs = {0};
	scoped(strbuf) text = {0};

	if (path_exists(path) && !is_ours(path)) {
		report(reporter, "note: %s is not cudaenv's, so it decides what a short version loads", path);
		return 0;
	}
	strbuf_puts(&text, HEADING);
	vec_each (prefix, prefixes)
		list_short_specs(&prefix->receipt.plan, &specs);
	vec_each (spec, &specs) {
		scoped(selection) selection = {0};

		if (!path_holds(family, *spec) && selection_resolve(roots, *spec, &selection, err) == 0)
			strbuf_printf(&text, "module-version cuda/%s %s\n", selection.prefix.name, *spec);
	}
	return replace_own(path, &text, err);
}

int modulefiles_write(const char *folder, const struct roots *roots, struct reporter *reporter,
		      struct strv *written, struct error *err)
{
	auto_free char *family = path_join(folder, "cuda");
	scoped(prefixes) prefixes = {0};
	scoped(strv) present = {0};

	if (prefixes_list_all(roots, &prefixes, reporter, err) < 0 || folder_make(family, err) < 0)
		return -1;
	vec_each (prefix, &prefixes) {
		auto_free char *path = path_join(family, prefix->name);

		if (strv_has(written, path) || !path_is_folder(prefix->path) || prefix->receipt.environment)
			continue;
		if (write_module(path, prefix, err) < 0)
			return -1;
		strv_add(written, path);
	}
	path_glob(&present, family, "*");
	vec_each (path, &present)
		if (!strv_has(written, *path) && is_ours(*path) && file_remove(*path, err) < 0)
			return -1;
	return write_short_names(family, roots, &prefixes, reporter, err);
}
