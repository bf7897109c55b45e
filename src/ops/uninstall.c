#include "ops/uninstall.h"
#include "base/folder.h"
#include "base/path.h"
#include "ops/failures.h"
#include "ops/prune.h"
#include "select/old_name.h"
#include "store/assemble.h"
#include "store/lost_found.h"

static int refuse_shared(const char *name, const char *root, struct error *err)
{
	return error_set(err,
			 "%s is in the shared data directory %s, which only its administrator can change",
			 name, root);
}

/* An exact name means that prefix, even a shared one, and never another that it matches as a spec. */
static int find_matches(const struct roots *roots, const struct prefixes *prefixes, const struct spec *spec,
			struct strv *matches, struct error *err)
{
	scoped(prefix) shared = {0};

	vec_each (root, &roots->all) {
		/* Look it up by its folder, so that a prefix with a damaged receipt can be removed too. */
		auto_free char *folder = roots_prefix_folder(*root, spec->text);
		const char *name = path_holds(folder, RECEIPT_PATH) ? spec->text : NULL;

		if (name && *root != roots->own)
			return refuse_shared(name, *root, err);
		if (name) {
			strv_add(matches, name);
			return 0;
		}
	}
	vec_each (prefix, prefixes)
		if (text_is(prefix->root, roots->own) && !prefix->receipt.environment &&
		    prefix_fits_spec(prefix, spec))
			strv_add(matches, prefix->name);
	if (matches->len)
		return 0;
	if (prefix_match(roots, spec, NULL, &shared, err) == 0 && shared.name)
		return refuse_shared(shared.name, shared.root, err);
	return error_of(err, ERROR_MISSING, "%s is not installed", spec->text);
}

static int choose_one(struct uninstall *uninstall, const struct prefixes *prefixes, const char *word,
		      struct error *err)
{
	scoped(strv) matches = {0};
	struct spec spec;

	if (old_name_parse_spec(word, &spec, err) < 0)
		return -1;
	/* Repeating an interrupted command must not remove the next match. */
	vec_each (name, &uninstall->finished)
		if (text_is(*name, spec.text) || text_is(*name, word) || spec_admits_name(&spec, *name)) {
			strv_add_unique(&uninstall->names, *name);
			return 0;
		}
	if (find_matches(uninstall->roots, prefixes, &spec, &matches, err) < 0)
		return -1;
	if (matches.len == 1) {
		strv_add_unique(&uninstall->names, matches.items[0]);
		return 0;
	}

	auto_free char *all = strv_join(&matches, ", ");

	error_set(err, "%s matches several prefixes: %s", spec.text, all);
	return error_hint(err, "give the full name of each one to remove");
}

static int refuse_if_in_use(const struct uninstall *uninstall, const struct in_use *in_use,
			    const struct prefixes *prefixes, struct error *err)
{
	char *root = (char *)uninstall->roots->own;
	scoped(strv) reasons = {0};

	vec_each (name, &uninstall->names) {
		auto_free char *folder = roots_prefix_folder(root, *name);
		const struct prefix damaged = {*name, root, folder, folder}, *chosen = &damaged;

		vec_each (prefix, prefixes)
			if (text_is(prefix->folder, folder))
				chosen = prefix;
		in_use_reasons(in_use, chosen, prefixes, &uninstall->names, &reasons);
	}
	if (!reasons.len)
		return 0;

	auto_free char *all = strv_join(&reasons, "; ");

	error_set(err, "%s", all);
	return error_hint(err, "nothing was removed; pass --force to remove what is in use");
}

static int choose(struct uninstall *uninstall, struct error *err)
{
	const char *shared = prune_why_shared(uninstall->roots);
	scoped(prefixes) prefixes = {0};
	scoped(in_use) in_use = {0};

	if (prefixes_list_all(uninstall->roots, &prefixes, uninstall->reporter, err) < 0)
		return -1;
	in_use_init(&in_use, uninstall->roots);
	if (uninstall->only_unused)
		return prune_choose(&in_use, &prefixes, uninstall->days, uninstall->reporter,
				    &uninstall->names, err);
	if (!uninstall->specs->len)
		workspace_list_names(uninstall->roots->own, &uninstall->names);
	vec_each (word, uninstall->specs)
		if (choose_one(uninstall, &prefixes, *word, err) < 0)
			return -1;
	if (!uninstall->force && refuse_if_in_use(uninstall, &in_use, &prefixes, err) < 0)
		return -1;
	if (shared)
		report(uninstall->reporter, "note: %s %s, and cudaenv cannot see other users' projects",
		       uninstall->roots->own, shared);
	return 0;
}

static int save_changes(const struct uninstall *uninstall, bool dry_run, struct error *err)
{
	const struct lost_found lost_found = {uninstall->roots->own, uninstall->reporter, dry_run};

	vec_each (name, &uninstall->names) {
		auto_free char *folder = roots_prefix_folder(lost_found.root, *name);

		if (!strv_has(&uninstall->finished, *name) &&
		    lost_found_save_prefix(&lost_found, folder, err) < 0)
			return -1;
	}
	return 0;
}

int uninstall_preview(struct uninstall *uninstall, struct error *err)
{
	return choose(uninstall, err) < 0 ? -1 : save_changes(uninstall, true, err);
}

/* All are withdrawn before any is deleted, so that the next run finishes whatever this one began. */
static int remove_chosen(const struct uninstall *uninstall, struct error *err)
{
	scoped(strv) folders = {0};
	struct failures failures = {uninstall->reporter, err};
	struct error failure;
	bool removed;

	vec_each (name, &uninstall->names)
		if (!strv_has(&uninstall->finished, *name))
			strv_add_owned(&folders, roots_prefix_folder(uninstall->roots->own, *name));
	vec_each (folder, &folders)
		if (folder_need_idle(*folder, err) < 0)
			return -1;
	if (save_changes(uninstall, false, err) < 0)
		return -1;
	vec_each (folder, &folders)
		if (assemble_withdraw(*folder, err) < 0)
			return -1;
	vec_each (folder, &folders)
		if (assemble_finish_removal(*folder, &removed, &failure) < 0) {
			error_wrap(&failure, "%s is uninstalled, but some of its files could not be deleted",
				   path_name(*folder));
			failures_add(&failures, &failure);
		}
	return failures.any ? -1 : 0;
}

int uninstall_prefixes(struct uninstall *uninstall, const struct workspace *workspace, struct error *err)
{
	strv_add_all(&uninstall->finished, (const char *const *)workspace->removed.items);

	int result = choose(uninstall, err) < 0 ? -1 : remove_chosen(uninstall, err);

	/* Also when there was nothing to remove: an earlier run may have been stopped just before this. */
	workspace_try_settle(workspace, uninstall->roots);
	return result;
}

void uninstall_clear(struct uninstall *uninstall)
{
	strv_clear(&uninstall->names);
	strv_clear(&uninstall->finished);
}
