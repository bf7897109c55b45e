#include "cmd/install_plan.h"
#include "base/path.h"
#include "check/suggest.h"
#include "host/compiler.h"
#include "ops/install.h"
#include "source/planner.h"
#include "ui/print.h"

static bool has_release(const struct strv *releases, struct version wanted)
{
	vec_each (release, releases)
		if (version_matches(version_of(*release), wanted))
			return true;
	return false;
}

/* The best suggestion that the source can serve. */
static int choose_automatically(const struct call *call, const char *profile, struct spec *spec,
				struct error *err)
{
	scoped(suggestion) suggestion = {0};
	scoped(sources) sources = {0};
	scoped(strv) toolkits = {0};
	scoped(strv) cudnns = {0};
	const struct platform *platform = platform_of_machine(0);

	if (suggest_for_machine(NULL, &suggestion, err) < 0 ||
	    options_open_sources(call, &sources, err) < 0 ||
	    planner_releases(&sources, "cuda", platform, &toolkits, err) < 0 ||
	    planner_releases(&sources, "cudnn", platform, &cudnns, err) < 0)
		return -1;
	vec_each (reason, &suggestion.reasons)
		print_note("%s", *reason);
	vec_each (text, &suggestion.specs) {
		scoped(plan) trial = {0};

		if (spec_parse(*text, spec, err) < 0)
			return -1;
		if (call_flag(call, "cudnn"))
			*spec = spec_of(spec->cuda, (struct version){0});
		if (!has_release(&toolkits, spec->cuda) ||
		    (spec->wants_cudnn && !has_release(&cudnns, spec->cudnn)))
			continue;
		if (planner_complete(&sources, spec, profile ?: "default", &(struct wishes){0}, NULL, &trial,
				     err) == 0) {
			if (text != suggestion.specs.items)
				print_note("the source lacks %s; the next best is %s",
					   suggestion.specs.items[0], spec->text);
			return 0;
		}
		if (err->kind != ERROR_MISSING)
			return -1;
	}
	return error_set(err, "the source has neither %s nor anything else that fits",
			 suggestion.specs.items[0]);
}

static int choose_spec(const struct call *call, const char *word, struct selection *selection,
		       struct install_request *request, struct error *err)
{
	if (word && strcasecmp(word, "auto") == 0)
		return choose_automatically(call, call_value(call, "profile"), &request->spec, err);
	if (word || request->runfile)
		return spec_parse(word ?: "latest", &request->spec, err);
	if ((call_flag(call, "locked") ? selection_choose_pin(selection, err)
				       : selection_choose(&call->roots, NULL, selection, err)) < 0)
		return -1;
	request->spec = selection->spec;
	if (selection->origin != ORIGIN_DEFAULT)
		return 0;
	error_of(err, ERROR_USAGE, "no version is given, and there is no .cuda-version here");
	return error_hint(err, "run 'cudaenv install 12.4', say, or 'cudaenv install auto'");
}

/* A lock is followed whenever the install is of the pin beside it. */
static int find_lock(const struct call *call, struct selection *selection, struct install_request *request,
		     struct error *err)
{
	bool locked = call_flag(call, "locked");

	if (selection->origin != ORIGIN_PIN && selection_choose_pin(selection, err) < 0)
		return locked ? -1 : 0;

	bool is_pinned = text_is(selection->spec.text, request->spec.text) && !request->runfile &&
			 !request->cudnn_files.len;

	if (locked && !selection->lock.len) {
		error_set(err, "--locked, but there is no %s" LOCKFILE_SUFFIX, selection->file);
		return error_hint(err, "run 'cudaenv lock'");
	}
	if (locked && !is_pinned)
		return error_set(err, "--locked, but %s is not the %s of %s", request->spec.text,
				 selection->spec.text, selection->file);
	if (!is_pinned || !selection->lock.len)
		return 0;
	if (request->upgrade || request->wishes.without.len) {
		error_set(err, "%s" LOCKFILE_SUFFIX " fixes what is installed here", selection->file);
		return error_hint(err, "give --upgrade or --without to 'cudaenv lock' instead");
	}
	request->lock = &selection->lock;
	return 0;
}

int install_read_request(const struct call *call, const char *word, struct selection *selection,
			 struct install_request *request, struct error *err)
{
	scoped(compiler) compiler = {0};

	request->runfile = call_value(call, "from");
	request->name = call_value(call, "name");
	request->host_compiler = call_value(call, "host-compiler");
	request->upgrade = call_flag(call, "upgrade");
	request->no_fixups = call_flag(call, "no-fixups");
	if ((request->name && spec_check_name(request->name, err) < 0) ||
	    (call_flag(call, "platform") &&
	     platform_find(call_value(call, "platform"), &request->platform, err) < 0))
		return -1;
	if (request->platform && !platform_is_native(request->platform) && !call_flag(call, "prefix") &&
	    !call_flag(call, "dry-run"))
		return error_of(err, ERROR_USAGE,
				"this machine cannot run %s: add --prefix DIR for a stand-alone tree",
				request->platform->name);
	if (request->host_compiler && !text_matches(request->host_compiler, "conda auto") &&
	    compiler_probe(request->host_compiler, &compiler, err) < 0)
		return error_wrap(err, "cannot use that host compiler");
	if (choose_spec(call, word, selection, request, err) < 0 ||
	    options_read_contents(call, request, err) < 0)
		return -1;
	return find_lock(call, selection, request, err);
}

static void print_plan(const struct target *target, const struct strv *cells, int64_t bytes)
{
	printf("%s for %s: %s to download\n", target->name, target->receipt.plan.platform,
	       bytes < 0 ? "an unknown amount" : text_size(bytes).text);
	print_table(cells, 5);
}

int install_dry_run(const struct call *call, const struct install_request *request, json_t *json,
		    struct error *err)
{
	auto_free char *store = path_join(call->roots.own, "store");
	scoped(sources) sources = {0};
	scoped(target) target = {0};
	scoped(strv) cells = {0};
	const struct plan *plan = &target.receipt.plan;
	bool in_root =
		!call_flag(call, "prefix") && (!request->platform || platform_is_native(request->platform));
	json_auto_t *archives = json_array();
	int64_t bytes = 0;

	if (options_open_sources(call, &sources, err) < 0 ||
	    target_resolve(in_root ? &call->roots : NULL, NULL, &sources, request, &target, err) < 0 ||
	    install_warn_of_misfit(plan, call->reporter, err) < 0)
		return -1;
	vec_each (component, &plan->components) {
		bool needed = false;

		if (!components_first_of_archive(&plan->components, component))
			continue;
		vec_each (part, &plan->components)
			needed |= text_is(part->sha256, component->sha256) && !target.is_foreign &&
				  !component_is_local(part) &&
				  !(in_root && fetch_is_stored(store, part, plan->cuda.part[0]));
		if (needed)
			bytes = bytes < 0 || component->size < 0 ? -1 : bytes + component->size;

		const char *name = component->format == FORMAT_RUNFILE ? "toolkit" : component->name,
			   *url = component->url ?: component->location;

		strv_add_all(&cells,
			     (const char *const[]){"", name, component->version,
						   !needed               ? "at hand"
						   : component->size < 0 ? "?"
									 : text_size(component->size).text,
						   print_width(stdout) ? "" : url, NULL});
		json_array_append_new(archives,
				      json_pack("{s:s, s:s, s:o, s:s, s:o, s:b}", "component", name,
						"version", component->version, "url", json_of_text(url),
						"sha256", component->sha256, "size",
						json_of_size(component->size), "needed", needed));
	}
	if (json)
		json_array_append_new(json, json_pack("{s:s, s:s, s:o, s:O}", "name", target.name, "platform",
						      plan->platform, "download_bytes", json_of_size(bytes),
						      "archives", archives));
	else
		print_plan(&target, &cells, bytes);
	return 0;
}
