#include "cmd/dry_run.h"
#include "base/path.h"
#include "ops/build.h"
#include "ui/print.h"

static void print_plan(const struct target *target, const struct strv *cells, int64_t bytes,
		       int64_t disk_bytes)
{
	printf("%s for %s: %s to download", target->name, target->receipt.plan.platform,
	       bytes < 0 ? "an unknown amount" : text_size(bytes).text);
	if (bytes > 0 && disk_bytes > 0)
		printf(", about %s on disk", text_size(disk_bytes).text);
	putchar('\n');
	print_table(cells, 5);
}

/* `store` may be NULL. */
static bool is_needed(const struct plan *plan, const struct component *archive, const char *store)
{
	/* It is installed in the Python environment. */
	if (!source_has_file(archive) && archive->url && path_is_folder(archive->url))
		return false;
	vec_each (part, &plan->components)
		if (text_is(part->sha256, archive->sha256) && !component_is_local(part) &&
		    !(store && fetch_is_stored(store, part, plan->cuda.part[0])))
			return true;
	return false;
}

static void add_archive(const struct component *archive, bool needed, struct strv *cells, json_t *json)
{
	const char *name = archive->format == FORMAT_RUNFILE ? "toolkit" : archive->name,
		   *url = archive->url ?: archive->location;

	strv_add_all(cells, (const char *const[]){"", name, archive->version,
						  !needed             ? "present"
						  : archive->size < 0 ? "?"
								      : text_size(archive->size).text,
						  print_width(stdout) ? "" : url, NULL});
	json_array_append_new(json,
			      json_pack("{s:s, s:s, s:o, s:s, s:o, s:b}", "component", name, "version",
					archive->version, "url", json_of_text(url), "sha256", archive->sha256,
					"size", json_of_size(archive->size), "needed", needed));
}

int dry_run(struct installer *installer, json_t *json, struct error *err)
{
	const struct call *call = installer->call;
	const struct order *order = &installer->order;
	auto_free char *store = path_join(call->roots.own, "store");
	scoped(target) target = {0};
	scoped(strv) cells = {0};
	const struct plan *plan = &target.receipt.plan;
	bool in_root = order->target == INTO_ROOT;
	json_auto_t *archives = json_array();
	int64_t bytes = 0, disk_bytes = 0;

	if (decide(&installer->context, NULL, order, &target, err) < 0 ||
	    install_warn_of_misfit(&installer->context, plan, err) < 0)
		return -1;
	if (target.existing.name && !target.is_foreign &&
	    build_preview(&target.existing, &target.receipt, call->reporter, err) < 0)
		return -1;
	/* In the table, archives that are not stored yet come first. */
	for (int late = 0; late < 2; late++)
		vec_each (archive, &plan->components) {
			bool needed = !target.is_foreign && is_needed(plan, archive, in_root ? store : NULL);

			if (!components_first_of_archive(&plan->components, archive) ||
			    late != (!json && !needed))
				continue;
			if (needed) {
				bytes = bytes < 0 || archive->size < 0 ? -1 : bytes + archive->size;
				disk_bytes +=
					fetch_disk_estimate(&installer->context.sources.catalog, archive);
			}
			add_archive(archive, needed, &cells, archives);
		}
	if (json)
		json_array_append_new(
			json, json_pack("{s:s, s:s, s:o, s:o, s:O}", "name", target.name, "platform",
					plan->platform, "download_bytes", json_of_size(bytes), "disk_bytes",
					json_of_size(bytes < 0 ? -1 : disk_bytes), "archives", archives));
	else
		print_plan(&target, &cells, bytes, disk_bytes);
	return 0;
}
