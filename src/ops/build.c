#include "ops/build.h"
#include "base/file.h"
#include "base/interrupt.h"
#include "base/path.h"
#include "host/compiler.h"
#include "model/contents.h"
#include "ops/environment_links.h"
#include "store/assemble.h"
#include "store/audit.h"
#include "store/fixups.h"
#include "store/lost_found.h"
#include "store/post_install.h"

static bool is_empty_part(const char *store, const struct plan *plan, const struct component *component)
{
	auto_free char *name = store_entry_name(component, plan->cuda.part[0], false);
	scoped(store_entry) entry = {0};
	struct error ignored;

	return component->format == FORMAT_RUNFILE && !text_is(component->name, "toolkit") &&
	       store_open(store, name, &entry, &ignored) == 0 && !entry.listing.len;
}

/* Every component of the profile is requested from a runfile. Those that it turns out to lack are skipped. */
static void drop_empty_parts(const char *store, struct plan *plan)
{
	for (size_t i = plan->components.len; i--;)
		if (is_empty_part(store, plan, &plan->components.items[i])) {
			auto_free char *name = xstrdup(plan->components.items[i].name);

			components_remove(&plan->components, name);
		}
}

static bool same_description(const struct receipt *a, const struct receipt *b)
{
	struct receipt one = *a, other = *b;
	scoped(strbuf) first = {0};
	scoped(strbuf) second = {0};

	one.files = other.files = (struct listing){0};
	receipt_format(&first, &one);
	receipt_format(&second, &other);
	return text_is(first.data, second.data);
}

static int choose_compiler(const struct build *build, const struct layout *layout, struct receipt *receipt,
			   struct error *err)
{
	auto_free char *path = layout_path(layout, HOST_CONFIG_HEADER);
	auto_free char *header = layout_text(layout, path);

	if (layout_find(layout, PREFIX_NVCC) && platform_is_native(layout->platform))
		return host_compiler_choose(build->workspace, &build->compiler, header, receipt, err);
	if (build->compiler.asked && !text_matches(build->compiler.asked, "auto system"))
		return error_set(err,
				 "--host-compiler does not apply: this prefix has no nvcc that runs here");
	free(take(receipt->host_compiler));
	receipt->host_compiler_named = false;
	return 0;
}

/* A damaged file that is a hard link is damaged in the store too, perhaps with its time unchanged. */
static int discard_damaged_entries(const struct build *build, const struct plan *plan, struct error *err)
{
	const struct lost_found lost_found = {build->workspace->root, build->workspace->reporter};

	vec_each (component, &plan->components)
		for (int is_static = 0; is_static <= component->with_static; is_static++) {
			auto_free char *name = store_entry_name(component, plan->cuda.part[0], is_static);

			if (!store_is_intact(build->workspace->store, name, true) &&
			    (interrupt_check(err) < 0 || lost_found_save_entry(&lost_found, name, err) < 0 ||
			     store_discard(build->workspace->store, name, err) < 0))
				return -1;
		}
	return 0;
}

static int lay_out(const struct build *build, struct receipt *receipt, struct layout *layout,
		   struct error *err)
{
	scoped(plan) stored = {0};

	environment_links_stored_plan(receipt, &stored);
	if (fetch_plan(build->workspace, build->sources, &stored, err) < 0)
		return -1;
	drop_empty_parts(build->workspace->store, &stored);
	drop_empty_parts(build->workspace->store, &receipt->plan);

	auto_free char *unmet =
		contents_unmet(&build->sources->catalog, &receipt->plan, &receipt->plan.request);

	if (unmet)
		return error_set(err, "the unpacked CUDA %s %s", version_text(receipt->plan.cuda).text,
				 unmet);
	if (layout_init(layout, build->workspace->store, &stored, err) < 0 ||
	    environment_links_add(layout, receipt, err) < 0 ||
	    choose_compiler(build, layout, receipt, err) < 0)
		return -1;
	post_install_prefix(layout, &receipt->plan, build->stands_alone ? NULL : build->folder);
	if (build->stands_alone)
		post_install_activation_script(layout, &receipt->plan, build->folder);
	fixups_apply(layout, receipt);
	return layout_finish(layout, &receipt->files, err);
}

static bool needs_restoring(const struct audit *audit)
{
	return audit->unfinished || audit->missing.len || audit->changed.len || audit->moved_from;
}

/* Returns 1 if the prefix already matches its receipt. This does not read the store. */
static int is_up_to_date(const struct build *build, const struct receipt *old, const struct audit *audit,
			 struct receipt *receipt, struct error *err)
{
	auto_free char *header = file_text(build->folder, HOST_CONFIG_HEADER);

	if (needs_restoring(audit) || compiler_wiring_is_outdated(build->folder))
		return 0;
	drop_empty_parts(build->workspace->store, &receipt->plan);
	if (!same_description(old, receipt))
		return 0;
	if (!path_holds(build->folder, PREFIX_NVCC) && build->compiler.asked)
		return 0;
	if (path_holds(build->folder, PREFIX_NVCC) &&
	    host_compiler_choose(build->workspace, &build->compiler, header, receipt, err) < 0)
		return -1;
	return same_description(old, receipt);
}

static int set_aside(const struct build *build, const struct audit *audit, const struct listing *old,
		     const struct listing *new, struct error *err)
{
	/* A stand-alone tree's workspace is deleted afterwards. */
	auto_free char *own = path_join(build->folder, RECEIPT_FOLDER);
	const struct lost_found lost_found = {build->stands_alone ? own : build->workspace->root,
					      build->workspace->reporter};
	scoped(strv) in_the_way = {0};

	vec_each (path, &audit->added)
		if (build->thorough || listing_overlaps(old, *path) || listing_overlaps(new, *path))
			strv_add(&in_the_way, *path);
	return lost_found_make_way(&lost_found, build->folder, &in_the_way, &audit->changed, err);
}

static bool same_files(const struct listing *a, const struct listing *b)
{
	for (size_t i = 0; a->len == b->len && i < a->len; i++)
		if (!listed_equal(&a->items[i], &b->items[i]))
			return false;
	return a->len == b->len;
}

/* Sets `changed` if there was anything to do, unless the caller has already set it. */
static int rewrite(struct build *build, const struct receipt *old, const struct audit *audit,
		   struct receipt *receipt, struct error *err)
{
	auto_free char *summary =
		audit_summary(&(struct audit){.changed = audit->changed, .missing = audit->missing});
	scoped(layout) layout = {0};
	scoped(strv) damaged = {0};

	/* The links of an environment's toolkit dangle whenever its packages are upgraded. */
	if (*summary && !receipt->environment)
		report(build->workspace->reporter, "restoring files of %s (%s)", path_name(build->folder),
		       summary);
	vec_each (path, &audit->changed)
		if (listing_find(&old->files, *path))
			strv_add_unique(&build->restored, listing_find(&old->files, *path)->sha256);
	if ((audit->changed.len && discard_damaged_entries(build, &receipt->plan, err) < 0) ||
	    lay_out(build, receipt, &layout, err) < 0)
		return -1;
	strv_add_all(&damaged, (const char *const *)audit->changed.items);
	strv_add_all(&damaged, (const char *const *)audit->missing.items);
	strv_add_all(&damaged, (const char *const *)audit->hard_linked.items);
	strv_sort(&damaged);
	build->changed |= damaged.len || audit->added.len || !same_files(&old->files, &receipt->files);
	if (!build->changed)
		return 0;
	if (set_aside(build, audit, &old->files, &receipt->files, err) < 0)
		return -1;
	return assemble_change(build->folder, &layout, receipt, &old->files, &damaged, err);
}

static int change_prefix(struct build *build, const struct receipt *old, struct receipt *receipt,
			 struct error *err)
{
	scoped(audit) audit = {0};
	int current = audit_run(&audit, build->folder, &old->files, build->thorough, err) < 0
			      ? -1
			      : is_up_to_date(build, old, &audit, receipt, err);

	if (current < 0)
		return -1;
	build->changed = !current;
	if (build->thorough)
		return rewrite(build, old, &audit, receipt, err);
	if (current)
		return 0;
	audit_clear(&audit);
	if (audit_before_change(&audit, build->folder, &old->files, err) < 0)
		return -1;
	return rewrite(build, old, &audit, receipt, err);
}

/* Its folder exists already, and may be a mount point or hold what an interrupted run left. */
static int fill_tree(struct build *build, struct receipt *receipt, struct error *err)
{
	scoped(receipt) old = {0};
	scoped(audit) audit = {0};
	struct error none;

	if (receipt_read_whole(build->folder, &old, &none) < 0)
		listing_clear(&old.files);
	if (audit_before_change(&audit, build->folder, &old.files, err) < 0)
		return -1;
	return rewrite(build, &old, &audit, receipt, err);
}

int build_prefix(struct build *build, struct receipt *receipt, struct error *err)
{
	scoped(receipt) old = {0};
	scoped(layout) layout = {0};

	if (!build->stands_alone && receipt_read_whole(build->folder, &old, err) == 0)
		return change_prefix(build, &old, receipt, err);
	if (!build->stands_alone && err->kind != ERROR_MISSING)
		return error_hint(err, "'cudaenv uninstall %s' removes that prefix",
				  path_name(build->folder));
	receipt_stamp(receipt);
	build->changed = true;
	if (build->stands_alone)
		return fill_tree(build, receipt, err);
	if (lay_out(build, receipt, &layout, err) < 0)
		return -1;
	return assemble_new(build->folder, &layout, receipt, err);
}

int build_preview(const struct prefix *prefix, const struct receipt *receipt, struct reporter *reporter,
		  struct error *err)
{
	const struct lost_found lost_found = {prefix->root, reporter, .dry_run = true};
	scoped(receipt) old = {0};
	scoped(audit) audit = {0};

	if (receipt_read_whole(prefix->folder, &old, err) < 0 ||
	    audit_run(&audit, prefix->folder, &old.files, false, err) < 0)
		return -1;
	if (!needs_restoring(&audit) && same_description(&old, receipt))
		return 0;
	audit_clear(&audit);
	if (audit_before_change(&audit, prefix->folder, &old.files, err) < 0)
		return -1;

	/* Which paths the new files take is known only once their archives are unpacked. */
	auto_free char *added = audit_name_paths(&audit.added, 20);

	if (audit.added.len)
		report(reporter,
		       "would save in %s/lost+found any of these added files that are in the way: %s",
		       prefix->root, added);
	return lost_found_save(&lost_found, prefix->name, prefix->folder, &audit.changed, err);
}

void build_clear(struct build *build)
{
	strv_clear(&build->restored);
}
