#include "ops/gc.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/interrupt.h"
#include "base/path.h"
#include "host/running.h"
#include "ops/failures.h"
#include "ops/host_compiler.h"
#include "select/prefix.h"
#include "select/python_state.h"
#include "store/assemble.h"
#include "store/lost_found.h"
#include "store/store.h"
#include "store/usage.h"

/* An empty entry of an archive in use is kept, because it records that there is nothing to download. */
static bool is_needed_empty_entry(const struct prefixes *prefixes, const char *store, const char *name)
{
	scoped(store_entry) entry = {0};
	struct error ignored;

	vec_each (prefix, prefixes)
		vec_each (component, &prefix->receipt.plan.components)
			if (text_after(name, component->sha256))
				return store_open(store, name, &entry, &ignored) == 0 && !entry.listing.len;
	return false;
}

/* The data directory may also hold files that are not cudaenv's. */
static bool is_ours(const char *relative)
{
	return strspn(path_name(relative), "0123456789abcdef") == SHA256_TEXT - 1 ||
	       text_matches(relative,
			    "downloads/manifests downloads/clients downloads/conda compilers/gxx-*");
}

static bool is_running(const struct prefix *prefix)
{
	scoped(strv) processes = {0};

	running_find_users(prefix->folder, &processes);
	return processes.len;
}

/* Toolkits that their Python environment no longer needs are removed too, and are added to `orphans`. */
static int list_staying(const char *root, const struct strv *leaving, struct prefixes *prefixes,
			struct strv *orphans, struct error *err)
{
	if (prefixes_list(root, prefixes, NULL, err) < 0)
		return -1;
	for (size_t i = prefixes->len; i--;) {
		struct prefix *prefix = &prefixes->items[i];
		bool leaves = leaving && strv_has(leaving, prefix->name);

		if (!leaves && (!prefix_is_orphaned(prefix) || is_running(prefix)))
			continue;
		if (!leaves)
			strv_add(orphans, prefix->folder);
		prefix_clear(prefix);
		*prefix = prefixes->items[--prefixes->len];
	}
	return 0;
}

int gc_find(const char *root, const struct strv *leaving, struct garbage *garbage, struct error *err)
{
	auto_free char *store = path_join(root, "store");
	scoped(prefixes) prefixes = {0};
	scoped(usage) usage = {0};
	scoped(strv) paths = {0};

	if (list_staying(root, leaving, &prefixes, &garbage->paths, err) < 0)
		return -1;
	python_state_list_orphans(root, &garbage->paths);
	usage_init(&usage, &prefixes);
	path_glob(&paths, root, "{store,compilers,downloads}/*");
	vec_each (path, &paths) {
		const char *relative = path_below(*path, root);

		if (!is_ours(relative) || usage_holds(&usage, root, relative) ||
		    (path_below(*path, store) && is_needed_empty_entry(&prefixes, store, path_name(*path))))
			continue;
		strv_add(&garbage->paths, *path);
		garbage->bytes += folder_size(*path);
	}
	return 0;
}

static bool is_in(const char *root, const char *folder, const char *path)
{
	return path_below(path_below(path, root), folder);
}

static int save_changes(const struct lost_found *lost_found, const char *path, struct error *err)
{
	if (is_in(lost_found->root, "versions", path))
		return lost_found_save_prefix(lost_found, path, err);
	if (is_in(lost_found->root, "store", path))
		return lost_found_save_entry(lost_found, path_name(path), err);
	return lost_found_save_newer(lost_found, path, COMPILER_WHOLE_MARK, err);
}

int gc_preview(const char *root, const struct garbage *garbage, struct reporter *reporter, struct error *err)
{
	vec_each (path, &garbage->paths)
		if (save_changes(&(struct lost_found){root, reporter, .dry_run = true}, *path, err) < 0)
			return -1;
	return 0;
}

static int remove_one(const struct workspace *workspace, const char *path, struct error *err)
{
	/*
	 * The marker file is deleted first, so that a half-deleted compiler is not mistaken for a complete
	 * one.
	 */
	auto_free char *mark = path_join(path, COMPILER_WHOLE_MARK);

	if (save_changes(&(struct lost_found){workspace->root, workspace->reporter}, path, err) < 0)
		return -1;
	if (is_in(workspace->root, "versions", path)) {
		report(workspace->reporter, "removing %s, which its Python environment no longer uses",
		       path_name(path));
		return assemble_withdraw(path, err) < 0 ? -1 : assemble_finish_removal(path, &(bool){0}, err);
	}
	if (is_in(workspace->root, "store", path))
		return store_discard(workspace->store, path_name(path), err);
	folder_unlock(path);
	return file_remove(mark, err) < 0 ? folder_abandon(path, err) : folder_discard(path, err);
}

int gc_remove(const struct workspace *workspace, const struct garbage *garbage, struct error *err)
{
	struct failures failures = {workspace->reporter, err};
	struct error failure;

	vec_each (path, &garbage->paths) {
		if (interrupt_check(err) < 0)
			return -1;
		if (remove_one(workspace, *path, &failure) < 0)
			failures_add(&failures, &failure);
	}
	return failures.any ? error_wrap(err, "everything else was freed") : 0;
}

void garbage_clear(struct garbage *garbage)
{
	strv_clear(&garbage->paths);
}
