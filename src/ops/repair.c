#include "ops/repair.h"
#include "base/interrupt.h"
#include "ops/build.h"
#include "ops/environment_toolkit.h"
#include "ops/failures.h"
#include "store/access.h"
#include "store/inventory.h"

static int open_whole(const char *root, const char *name, struct prefix *prefix, struct error *err)
{
	if (prefix_open(root, name, prefix, err) == 0 &&
	    receipt_read_whole(prefix->folder, &prefix->receipt, err) == 0)
		return prefix_check_present(prefix, err);
	if (err->errnum || err->kind == ERROR_TOO_NEW)
		return -1;
	return error_hint(err, "run 'cudaenv uninstall %s', and install it again from the stored files",
			  name);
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
	scoped(build) build = {workspace, &sources, .compiler = {.afresh = true, .offline = repair->offline},
			       .thorough = true};

	if (open_whole(workspace->root, name, &prefix, err) < 0)
		return -1;
	if (prefix.receipt.adopted || prefix_is_orphaned(&prefix)) {
		access_repair_prefix(prefix.folder);
		return 0;
	}
	build.folder = prefix.folder;
	listing_clear(&prefix.receipt.files);
	if (sources_init(&sources, repair->source_list, workspace->reporter, err) < 0 ||
	    environment_toolkit_refresh(&sources, &prefix, err) < 0 ||
	    build_prefix(&build, &prefix.receipt, err) < 0)
		return -1;
	if (access_repair_prefix(prefix.folder) || build.changed)
		strv_add(&repair->repaired, name);
	return add_sharers(repair, &build.restored, err);
}

int repair_prefixes(struct repair *repair, struct error *err)
{
	const struct workspace *workspace = repair->workspace;
	struct failures failures = {workspace->reporter, err};
	struct error failure;

	if (inventory_sync(workspace->root, true, workspace->reporter, err) < 0)
		return -1;
	for (size_t i = 0; i < repair->names.len && !interrupt_signal(); i++)
		if (repair_one(repair, repair->names.items[i], &failure) < 0) {
			error_wrap(&failure, "cannot repair %s", repair->names.items[i]);
			failures_add(&failures, &failure);
		}
	access_repair_root(workspace->root);
	return failures.any ? -1 : interrupt_check(err);
}

void repair_clear(struct repair *repair)
{
	strv_clear(&repair->names);
	strv_clear(&repair->repaired);
}
