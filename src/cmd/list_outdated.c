#include "cmd/list_outdated.h"
#include "cmd/options.h"
#include "ops/failures.h"
#include "resolve/base.h"
#include "resolve/resolve.h"
#include "select/prefix.h"
#include "ui/json.h"
#include "ui/print.h"

/*
 * The newest plan with the same CUDA minor, contents and library majors, as an upgrade here would choose it.
 */
static int plan_newest(struct context *context, const struct plan *installed, struct plan *newest,
		       struct error *err)
{
	struct sources *sources = &context->sources;
	scoped(plan) held = {0};
	scoped(request) request = {0};
	scoped(strv) notes = {0};

	plan_copy(&held, installed);

	/* An adopted toolkit has no archives, so only the libraries that were added to it can be upgraded. */
	bool keeps_base = held.base && !base_absorb(&sources->catalog, &held);

	contents_request_of(&held, &request);
	request.spec = spec_of(version_cut(held.cuda, 2), (struct version){0});
	library_each (i)
		if (components_find(&held.components, library_table[i].component))
			spec_want(&request.spec, i, version_cut(held.libraries[i], 1));
	if (keeps_base) {
		struct spec spec = request.spec;

		request_clear(&request);
		request = (struct request){.spec = spec, .profile = PROFILE_COMPILER};
		free(take(held.base));
	}
	if (!sources->named)
		sources_put_first(sources, held.source);

	const struct problem problem = {&request, &held, sources, .machine = &context->machine,
					.upgrade = true};

	if (resolve(&problem, newest, &notes, err) < 0)
		return -1;
	if (keeps_base)
		newest->cuda = installed->cuda;
	return 0;
}

static void add_if_newer(const char *title, struct version old, struct version new, struct strv *changes)
{
	if (old.count && new.count && version_compare_shared(new, old) > 0)
		strv_add_owned(changes, xasprintf("%s %s -> %s", title, version_text(old).text,
						  version_text(new).text));
}

static int add_prefix(struct context *context, const struct prefix *prefix, struct strv *cells, json_t *json,
		      struct error *err)
{
	const struct plan *installed = &prefix->receipt.plan;
	scoped(plan) newest = {0};
	scoped(strv) changes = {0};

	if (plan_newest(context, installed, &newest, err) < 0)
		return error_wrap(err, "cannot check %s", prefix->name);
	add_if_newer("CUDA", installed->cuda, newest.cuda, &changes);
	library_each (i)
		add_if_newer(library_table[i].title, installed->libraries[i], newest.libraries[i], &changes);
	if (!changes.len)
		return 0;

	struct spec spec = plan_spec(&newest);

	strv_add(cells, prefix->name);
	strv_add_owned(cells, strv_join(&changes, ", "));
	json_array_append_new(json, json_pack("{s:s, s:s, s:o}", "name", prefix->name, "newer", spec.text,
					      "changes", json_of_texts(&changes)));
	return 0;
}

int list_outdated(const struct call *call, struct error *err)
{
	scoped(context) context = {0};
	scoped(prefixes) prefixes = {0};
	scoped(strv) cells = {0};
	json_auto_t *json = json_array();
	struct failures failures = {call->reporter, err};
	struct error failure;

	if (prefixes_list_all(&call->roots, &prefixes, call->reporter, err) < 0 ||
	    options_open_context(call, &context, err) < 0)
		return -1;
	/*
	 * Skip adopted toolkits, which are updated by other means, and environments' toolkits, which follow
	 * their packages.
	 */
	vec_each (prefix, &prefixes)
		if (!prefix->receipt.adopted && !prefix->receipt.environment &&
		    add_prefix(&context, prefix, &cells, json, &failure) < 0)
			failures_add(&failures, &failure);
	if (call_flag(call, "json")) {
		json_emit(json_incref(json));
	} else if (cells.len) {
		print_table(&cells, 2);
		print_note(
			"'cudaenv upgrade' upgrades the project's pin or, without a pin, the global version");
	} else if (!failures.any) {
		print_note("no installed prefix has a newer patch release or library");
	}
	return failures.any ? -1 : 0;
}
