#include "ops/repair.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/interrupt.h"
#include "base/path.h"
#include "ops/build.h"
#include "store/audit.h"
#include "store/inventory.h"

/* Returns 1 if there were any. */
static int set_aside_added(const struct workspace *workspace, const struct prefix *prefix, struct error *err)
{
	auto_free char *aside = xasprintf("%s/lost+found/%s", workspace->root, prefix->name);
	scoped(receipt) whole = {0};
	scoped(strv) added = {0};

	if (receipt_read_whole(prefix->folder, &whole, err) < 0 ||
	    audit_find_added(prefix->folder, &whole.files, &added, err) < 0)
		return -1;
	vec_each (path, &added) {
		auto_free char *from = path_join(prefix->folder, *path);
		auto_free char *to = path_join(aside, *path);

		while (path_exists(to))
			text_replace(&to, xasprintf("%s~", to));
		if (folder_make_parent(to, err) < 0 || file_rename(from, to, err) < 0)
			return -1;
	}
	if (added.len)
		report(workspace->reporter, "moved %zu added file%s of %s to %s", added.len,
		       added.len == 1 ? "" : "s", prefix->name, aside);
	return added.len > 0;
}

static int add_sharers(struct repair *repair, const struct strv *hashes, struct error *err)
{
	vec_each (sha256, hashes) {
		scoped(strv) holders = {0};

		if (inventory_holders(repair->workspace->root, *sha256, &holders, err) < 0)
			return -1;
		vec_each (holder, &holders)
			strv_add_unique(&repair->names, *holder);
	}
	return 0;
}

static int repair_one(struct repair *repair, const char *name, struct error *err)
{
	const struct workspace *workspace = repair->workspace;
	scoped(prefix) prefix = {0};
	scoped(sources) sources = {.offline = repair->offline};
	scoped(build) build = {workspace, &sources, .compiler.afresh = true, .thorough = true};

	if (prefix_open(workspace->root, name, &prefix, err) < 0 || prefix_check_present(&prefix, err) < 0)
		return -1;
	if (prefix.receipt.adopted)
		return 0;
	build.folder = prefix.folder;

	int had_added = set_aside_added(workspace, &prefix, err);

	if (had_added < 0 || sources_init(&sources, repair->source_list, workspace->reporter, err) < 0 ||
	    build_prefix(&build, &prefix.receipt, err) < 0)
		return -1;
	if (had_added || build.changed)
		strv_add(&repair->mended, name);
	return add_sharers(repair, &build.restored, err);
}

int repair_prefixes(struct repair *repair, struct error *err)
{
	struct error failure;
	bool failed = false;

	if (inventory_sync(repair->workspace->root, true, repair->workspace->reporter, err) < 0)
		return -1;
	/* One prefix that cannot be mended does not keep the others from it. */
	for (size_t i = 0; i < repair->names.len && !interrupt_signal(); i++) {
		if (repair_one(repair, repair->names.items[i], &failure) == 0)
			continue;
		if (failed)
			report(repair->workspace->reporter, "%s", err->message);
		*err = failure;
		failed = true;
		error_wrap(err, "cannot repair %s", repair->names.items[i]);
	}
	return failed ? -1 : interrupt_check(err);
}

void repair_release(struct repair *repair)
{
	strv_release(&repair->names);
	strv_release(&repair->mended);
}
