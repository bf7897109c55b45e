#include "ops/modulefiles.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "ops/modulerc.h"
#include "store/lost_found.h"

#define RECORD "module-folders"

struct family {
	const char *path; /* FOLDER/cuda */
	struct module_options options;
	const struct roots *roots;
	struct reporter *reporter;
	bool notes_edits;
};

/*
 * `text` is NULL to remove the file. One that an earlier cudaenv wrote may have been edited, so it is saved.
 */
static int put_file(const struct family *family, const char *name, const char *old, const char *text,
		    struct error *err)
{
	const struct lost_found lost_found = {family->roots->own, family->reporter};
	auto_free char *path = path_join(family->path, name);
	scoped(strv) unchecked = {0};

	if (text_is(old, text))
		return 0;
	if (old && text_after(old, MODULE_OLD_HEADING))
		strv_add(&unchecked, name);
	if (lost_found_save(&lost_found, "modules", family->path, &unchecked, err) < 0)
		return -1;
	return text ? file_replace(path, text, strlen(text), 0666, err) : file_remove(path, err);
}

/* `prefix` is NULL if none has this name. Returns 1 if the module is now cudaenv's. */
static int update_module(const struct family *family, const char *name, const struct prefix *prefix,
			 struct error *err)
{
	auto_free char *path = path_join(family->path, name);
	auto_free char *link = path_link_target(path);
	auto_free char *old = file_text(NULL, path);
	enum module_author author = link ? MODULE_FOREIGN : module_author(name, old);
	scoped(strbuf) text = {0};

	if ((link || path_exists(path)) && author != MODULE_OURS && author != MODULE_OLD) {
		if (family->notes_edits && (prefix || author == MODULE_EDITED))
			report(family->reporter, "note: %s %s, so it is left as it is", path,
			       author == MODULE_EDITED ? "has been edited" : "was not written by cudaenv");
		return 0;
	}
	if ((prefix && module_text(&text, prefix, family->options, err) < 0) ||
	    put_file(family, name, old, text.data, err) < 0)
		return -1;
	return 1;
}

static int update_modulerc(const struct family *family, const struct prefixes *prefixes, struct error *err)
{
	auto_free char *path = path_join(family->path, ".modulerc");
	auto_free char *old = file_text(NULL, path);
	auto_free char *link = path_link_target(path);
	auto_free char *text = modulerc_text(family->path, old, family->roots, prefixes);

	if (text && !link && (old || !path_exists(path)))
		return put_file(family, ".modulerc", old, text, err);
	if (family->notes_edits)
		report(family->reporter,
		       "note: %s was not written by cudaenv, so it decides which module a short version "
		       "loads",
		       path);
	return 0;
}

static int update_family(const struct family *family, struct strv *written, struct error *err)
{
	scoped(prefixes) prefixes = {0};
	scoped(strv) offered = {0};
	scoped(strv) present = {0};

	if (prefixes_list_all(family->roots, &prefixes, family->reporter, err) < 0 ||
	    folder_list(family->path, &present, err) < 0)
		return -1;
	vec_each (prefix, &prefixes) {
		if (strv_has(&offered, prefix->name) || !path_is_folder(prefix->path) ||
		    prefix->receipt.environment)
			continue;

		int is_ours = update_module(family, prefix->name, prefix, err);

		if (is_ours < 0)
			return -1;
		strv_add(&offered, prefix->name);
		if (is_ours)
			strv_add_owned(written, path_join(family->path, prefix->name));
	}
	vec_each (name, &present)
		if (!strv_has(&offered, *name) && update_module(family, *name, NULL, err) < 0)
			return -1;
	return update_modulerc(family, &prefixes, err);
}

int modulefiles_write(const char *folder, struct module_options options, const struct roots *roots,
		      struct reporter *reporter, struct strv *written, struct error *err)
{
	auto_free char *path = path_join(folder, "cuda");
	const struct family family = {path, options, roots, reporter, .notes_edits = true};

	return folder_make(path, err) < 0 ? -1 : update_family(&family, written, err);
}

/* Adds the record's lines, but not those whose modules have been deleted. */
static void read_record(const char *root, struct strv *lines)
{
	auto_free char *text = file_text(root, RECORD);
	scoped(strv) all = {0};

	strv_split(&all, text, "\n");
	vec_each (line, &all)
		if (strchr(*line, '\t') && path_holds(strchr(*line, '\t') + 1, "cuda"))
			strv_add(lines, *line);
}

int modulefiles_remember(const char *root, const char *folder, struct module_options options,
			 struct error *err)
{
	auto_free char *path = path_join(root, RECORD);
	scoped(strv) lines = {0};
	scoped(strbuf) text = {0};

	if (roots_check_path(folder, err) < 0)
		return -1;
	read_record(root, &lines);
	vec_each (line, &lines)
		if (!path_same(strchr(*line, '\t') + 1, folder))
			strbuf_printf(&text, "%s\n", *line);
	strbuf_printf(&text, "library-path=%s compat=%s\t%s\n", options.no_library_path ? "never" : "always",
		      options.with_compat ? "always" : "never", folder);
	return file_replace(path, text.data, text.len, 0666, err);
}

void modulefiles_refresh(const struct roots *roots, struct reporter *reporter)
{
	scoped(strv) lines = {0};

	read_record(roots->own, &lines);
	vec_each (line, &lines) {
		char *folder = strchr(*line, '\t');
		scoped(strv) written = {0};
		struct error err;

		*folder++ = '\0';

		auto_free char *path = path_join(folder, "cuda");
		const struct module_options options = {strstr(*line, "library-path=never"),
						       strstr(*line, "compat=always")};

		if (update_family(&(struct family){path, options, roots, reporter}, &written, &err) < 0)
			report(reporter, "warning: the modules in %s are out of date: %s", folder,
			       err.message);
	}
}

bool modulefiles_exist(const char *root)
{
	scoped(strv) lines = {0};

	read_record(root, &lines);
	return lines.len;
}
