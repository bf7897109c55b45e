#include "base/path.h"
#include "host/toolkit.h"
#include "ops/local_archive.h"
#include "ops/local_files.h"
#include "source/files.h"

#include <ctype.h>

static struct version version_in_name(const char *name, int library)
{
	const char *at = strcasestr(name, library_table[library].name);

	/* Take the first number with a dot, which skips x86_64 and libcudnn9. */
	for (; at && *at; at++)
		if (version_of(at).count > 2 && !isdigit((unsigned char)at[-(at > name)]))
			return version_cut(version_of(at), 3);
	return (struct version){0};
}

static bool holds_library(const struct store_entry *entry, int library)
{
	const char *stem = library_table[library].shared;
	auto_free char *patterns =
		xasprintf("lib/%s.so* lib/*/%s.so* */%s*.dll", stem, stem, stem + strlen("lib"));
	auto_free char *found = local_archive_find_file(entry, patterns);

	return found;
}

/*
 * Identifies a library by its version header, or else by its main library file. A .deb has only one of the
 * two.
 */
static int identify(const struct store_entry *entry, struct version *version)
{
	library_each (i)
		if ((*version = toolkit_header_version(entry->files, i)).count) {
			for (size_t n = 0; library_table[i].is_bundle && n < entry->labels.len; n++)
				*version = version_in_name(entry->labels.items[n], i);
			return i;
		}
	library_each (i)
		if (holds_library(entry, i)) {
			*version = toolkit_library_version(entry->files, i);
			return i;
		}
	return -1;
}

struct finds {
	bool has_library, has_header;
};

static int add_identified(struct plan *files, struct component *archive, int library, struct version version,
			  struct error *err)
{
	struct version *known = &files->libraries[library];

	if (version_compare_shared(version, *known) != 0)
		return error_set(err, "'%s' is %s %s, and another of the files is %s %s", archive->location,
				 library_table[library].title, version_text(version).text,
				 library_table[library].title, version_text(*known).text);
	local_archive_refine(known, version);
	text_replace(&archive->name, xstrdup(library_table[library].component));
	text_replace(&archive->license, xstrdup(library_table[library].name));
	return 0;
}

/* A file that was given with --cudnn has that name already. */
static int look_into(const struct workspace *workspace, struct plan *files, struct component *archive,
		     struct finds *finds, struct error *err)
{
	int expected = library_find(archive->name);
	scoped(store_entry) entry = {0};
	struct version version;

	if (local_archive_open(workspace, files, archive, &entry, err) < 0 ||
	    local_archive_check_fit(workspace, files, archive, &entry, err) < 0)
		return -1;

	int library = identify(&entry, &version);

	if (expected >= 0 && library != expected) {
		error_set(err, "'%s' holds no %s", archive->location, library_table[expected].title);
		return error_hint(err, "pass its archive, or each of its .deb files with a separate --cudnn");
	}
	if (library < 0) {
		error_set(err, "'%s' holds no library that cudaenv knows", archive->location);
		return error_hint(err,
				  "'cudaenv list --components' shows them; to install a runfile, use --from");
	}
	finds[library].has_library |= holds_library(&entry, library);
	finds[library].has_header |= toolkit_header_version(entry.files, library).count > 0;
	return add_identified(files, archive, library, version, err);
}

static int guess_from_name(struct plan *files, struct component *archive, struct error *err)
{
	const char *name = path_name(archive->location);
	int library = library_find(archive->name);

	library_each (i)
		if (library < 0 && strcasestr(name, library_table[i].name))
			library = i;
	if (library < 0)
		return error_set(err, "a dry run does not open '%s', and its name does not say what it is",
				 name);
	return add_identified(files, archive, library, version_in_name(name, library), err);
}

static int check_whole(const struct workspace *workspace, const struct plan *files, int library,
		       struct finds finds, struct error *err)
{
	const struct component *archive =
		components_find(&files->components, library_table[library].component);
	const char *title = library_table[library].title;

	if (!archive)
		return 0;
	if (!finds.has_library) {
		error_set(err, "'%s' holds %s's headers, but not its libraries", archive->location, title);
		return error_hint(err, "pass its archive, or each of its .deb files with a separate option");
	}
	if (!files->libraries[library].count)
		return error_set(err, "'%s' does not say which version of %s it is", archive->location,
				 title);
	if (!finds.has_header)
		report(workspace->reporter, "warning: this %s has no headers; pass its -dev package too",
		       title);
	return 0;
}

int local_libraries(const struct workspace *workspace, struct sources *sources, const struct order *order,
		    const struct plan *toolkit, struct plan *files, struct error *err)
{
	struct finds finds[LIBRARY_COUNT] = {0};

	files->cuda = toolkit->cuda;
	files->platform = xstrdup(toolkit->platform);
	vec_each (path, &order->cudnn_files)
		if (files_add_library(*path, library_table[LIBRARY_CUDNN].component, &files->components,
				      err) < 0)
			return -1;
	vec_each (path, &order->library_files)
		if (files_add_library(*path, "library", &files->components, err) < 0)
			return -1;
	if (workspace && fetch_plan(workspace, sources, files, err) < 0)
		return -1;
	vec_each (archive, &files->components)
		if ((workspace ? look_into(workspace, files, archive, finds, err)
			       : guess_from_name(files, archive, err)) < 0)
			return -1;
	library_each (i) {
		if (workspace && check_whole(workspace, files, i, finds[i], err) < 0)
			return -1;
		/* A dry run continues even if the file name has no version. */
		if (components_find(&files->components, library_table[i].component) &&
		    !files->libraries[i].count)
			files->libraries[i] = order->request.spec.libraries[i].version.count
						      ? order->request.spec.libraries[i].version
						      : version_of("0");
	}
	vec_each (archive, &files->components)
		text_replace(&archive->version,
			     xstrdup(version_text(files->libraries[library_find(archive->name)]).text));
	return 0;
}
