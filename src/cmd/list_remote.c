#include "cmd/list_remote.h"
#include "choose/fit.h"
#include "cmd/options.h"
#include "resolve/available_releases.h"
#include "resolve/release.h"
#include "select/prefix.h"
#include "ui/json.h"
#include "ui/print.h"

static bool is_installed(const struct prefixes *prefixes, const struct platform *platform, bool of_cudnn,
			 struct version release)
{
	vec_each (prefix, prefixes) {
		const struct plan *plan = &prefix->receipt.plan;
		const struct platform *wanted = platform ?: platform_of_machine(plan->cuda.part[0]);

		if (text_is(plan->platform, wanted->name) &&
		    version_matches(of_cudnn ? plan->libraries[LIBRARY_CUDNN] : plan->cuda,
				    version_cut(release, 3)))
			return true;
	}
	return false;
}

static int print_marked(const struct call *call, struct sources *sources, const struct platform *platform,
			const struct strv *releases, struct error *err)
{
	bool of_cudnn = call_flag(call, "cudnn"),
	     for_here = !of_cudnn && (!platform || platform_is_native(platform));
	scoped(prefixes) prefixes = {0};
	scoped(machine) machine = {0};
	scoped(strv) libraries_only = {0};
	scoped(strv) cells = {0};

	if (prefixes_list_all(&call->roots, &prefixes, call->reporter, err) < 0 ||
	    (for_here && machine_ask(&machine, err) < 0) ||
	    (!of_cudnn && available_without_compiler(sources, platform, releases, &libraries_only, err) < 0))
		return -1;
	vec_each (label, releases) {
		struct version release = version_of(*label);
		scoped(strv) marks = {0};

		if (is_installed(&prefixes, platform, of_cudnn, release))
			strv_add(&marks, "installed");
		if (for_here && fit_describe(&machine, release))
			strv_add(&marks, fit_describe(&machine, release));
		if (strv_has(&libraries_only, *label))
			strv_add(&marks, "no compiler");
		strv_add(&cells, *label);
		strv_add_owned(&cells, strv_join(&marks, "; "));
	}
	print_table(&cells, 2);
	return 0;
}

int list_remote(const struct call *call, struct error *err)
{
	const struct platform *platform = NULL;
	scoped(sources) sources = {0};
	scoped(strv) releases = {0};
	struct version wanted = {0};

	if (call_word(call) && !version_parse(call_word(call), &wanted))
		return error_of(err, ERROR_USAGE, "'%s' is not a version such as 12 or 12.4",
				call_word(call));
	if ((call_flag(call, "platform") &&
	     platform_find(call_value(call, "platform"), &platform, err) < 0) ||
	    options_open_sources(call, &sources, err) < 0 ||
	    release_list(&sources, call_flag(call, "cudnn") ? "cudnn" : "cuda", platform, &releases, err) < 0)
		return -1;
	for (size_t i = releases.len; i--;)
		if (!version_matches(version_of(releases.items[i]), wanted))
			strv_remove_at(&releases, i);
	if (call_flag(call, "json")) {
		json_t *json = json_array();

		vec_each (release, &releases)
			json_array_append_new(json, json_pack("{s:s}", "version", *release));
		json_emit(json);
		return 0;
	}
	/* Scripts get bare versions. */
	if (print_width(stdout))
		return print_marked(call, &sources, platform, &releases, err);
	vec_each (release, &releases)
		puts(*release);
	return 0;
}
