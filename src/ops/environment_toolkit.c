#include "ops/environment_toolkit.h"
#include "base/path.h"
#include "net/digest.h"
#include "ops/build.h"
#include "ops/environment_links.h"
#include "ops/environment_packages.h"
#include "resolve/base.h"
#include "resolve/place.h"
#include "resolve/resolve.h"
#include "select/python_state.h"
#include "source/conda.h"
#include "unpack/installed.h"

struct toolkit {
	struct context *context;
	struct spec spec;
	struct version cuda; /* the minor */
	char *environment, *name;
	struct components packages;
};

static void toolkit_clear(struct toolkit *toolkit)
{
	free(toolkit->environment);
	free(toolkit->name);
	components_clear(&toolkit->packages);
}

/* Returns 1 if the prefix exists and links to the very packages that the environment has now. */
static int open_existing(const struct toolkit *toolkit, struct prefix *prefix, struct error *err)
{
	const struct receipt *receipt = &prefix->receipt;

	prefix_clear(prefix);
	if (prefix_open(toolkit->context->roots->own, toolkit->name, prefix, err) < 0)
		return err->kind == ERROR_MISSING ? 0 : -1;
	if (!text_is(receipt->environment, toolkit->environment)) {
		error_set(err, "the prefix %s does not belong to %s", toolkit->name, toolkit->environment);
		return error_hint(err, "remove it with 'cudaenv uninstall %s'", toolkit->name);
	}
	vec_each (package, &toolkit->packages)
		if (!receipt_links(receipt, package))
			return 0;
	library_each (i)
		if (toolkit->spec.libraries[i].wanted && !receipt->plan.libraries[i].count)
			return 0;
	return receipt->linked.len == toolkit->packages.len && prefix_check_present(prefix, err) == 0;
}

/* A library's headers and its code may be in separate conda packages. */
static bool has_headers(const struct components *components, const char *name)
{
	vec_each (component, components)
		if (text_is(component->name, name) && !component->libraries_only)
			return true;
	return false;
}

/* Adds the packages that have files to link, each with the hash that a lock would know it by. */
static int describe_packages(const struct toolkit *toolkit, struct components *linked, struct error *err)
{
	vec_each (package, &toolkit->packages) {
		auto_free char *info = path_parent(package->url);
		scoped(listing) files = {0};
		struct error modified;

		if (environment_packages_files(package, &files, err) < 0)
			return -1;

		bool has_library = false, has_header = false;

		vec_each (file, &files) {
			has_library |= path_below(file->path, "lib") != NULL;
			has_header |= path_below(file->path, "include") != NULL;
		}
		if (!has_library && !has_header)
			continue;

		struct component *component = components_add(linked, package);

		component->libraries_only = !has_header;
		if (package->format != FORMAT_WHEEL ||
		    installed_identify(info, component->sha256, &modified) < 0)
			digest_text(package->url, strlen(package->url), component->sha256);
		if (component_check(component, err) < 0)
			return error_wrap(err, "cannot use '%s'", package->url);
	}
	vec_each (component, linked)
		component->libraries_only = !has_headers(linked, component->name);
	return 0;
}

/* Whether some of its stored files were copied from an environment, with --source venv. */
static bool has_copied_wheels(const struct receipt *receipt)
{
	vec_each (component, &receipt->plan.components)
		if (!source_has_file(component) && !receipt_links(receipt, component))
			return true;
	return false;
}

/* Finds an installed prefix of this minor whose compiler can be reused, so that no source is needed. */
static int find_donor(const struct toolkit *toolkit, struct prefix *donor, struct error *err)
{
	const struct roots *roots = toolkit->context->roots;
	struct spec spec = spec_of(toolkit->cuda, (struct version){0});
	scoped(prefixes) all = {0};

	if (prefix_match(roots, &spec, NULL, donor, err) < 0)
		return -1;
	if (donor->name && path_holds(donor->path, PREFIX_NVCC))
		return 0;
	prefix_clear(donor);
	if (prefixes_list(roots->own, &all, toolkit->context->reporter, err) < 0)
		return -1;
	vec_each (other, &all)
		if (!donor->name && other->receipt.environment && prefix_fits_spec(other, &spec) &&
		    !other->receipt.plan.base && !has_copied_wheels(&other->receipt))
			*donor = take(*other);
	return 0;
}

/* Takes the donor's stored archives and its request, without what it has from its own environment. */
static void start_from(const struct toolkit *toolkit, const struct prefix *donor, struct plan *held,
		       struct request *request)
{
	scoped(strv) was_linked = {0};

	environment_links_stored_plan(&donor->receipt, held);
	vec_each (component, &donor->receipt.plan.components) {
		if (components_find(&held->components, component->name))
			continue;
		if (library_find(component->name) >= 0)
			plan_drop_library(held, library_find(component->name));
		components_remove(&held->request.with, component->name);
		strv_add_unique(&was_linked, component->name);
	}
	if (place_is_foreign(toolkit->context->roots, donor))
		base_borrow(held, donor->path);
	contents_request_of(held, request);
	/* No source has been asked for these yet. */
	vec_each (name, &was_linked)
		strv_add_unique(&held->request.without, *name);
}

/* Resolves what the environment does not supply, and adds what it does. */
static int make_plan(const struct toolkit *toolkit, const struct prefix *donor,
		     const struct components *linked, struct plan *plan, struct error *err)
{
	struct context *context = toolkit->context;
	scoped(request) request = {spec_of(toolkit->cuda, (struct version){0}), PROFILE_DEFAULT};
	scoped(request) changes = {request.spec};
	scoped(plan) held = {0};
	scoped(strv) notes = {0};
	struct problem problem = {&request, &held, &context->sources, .machine = &context->machine,
				  .compat_if_needed = true};

	if (donor->name)
		start_from(toolkit, donor, &held, &request);
	library_each (i)
		if (toolkit->spec.libraries[i].wanted)
			spec_want(&changes.spec, i, toolkit->spec.libraries[i].version);
	vec_each (component, linked)
		if (!component->libraries_only ||
		    !catalog_in_toolkit(&context->sources.catalog, component->name))
			strv_add_unique(&changes.without, component->name);
	contents_merge(&context->sources.catalog, &request, &changes);
	if (resolve(&problem, plan, &notes, err) < 0)
		return -1;
	vec_each (note, &notes)
		report(context->reporter, "note: %s", *note);
	vec_each (name, &changes.without) {
		strv_remove(&plan->request.without, *name);
		if (library_find(*name) >= 0)
			plan_drop_library(plan, library_find(*name));
	}
	components_add_named(&plan->components, linked, NULL);
	components_sort(&plan->components);
	plan_find_libraries(plan);
	return 0;
}

static int make_receipt(const struct toolkit *toolkit, const struct prefix *old,
			const struct components *linked, struct receipt *receipt, struct error *err)
{
	scoped(prefix) other = {0};
	bool goes_on = old->name && prefix_check_present(old, err) == 0;
	const struct prefix *donor = goes_on ? old : &other;

	if ((!goes_on && find_donor(toolkit, &other, err) < 0) ||
	    make_plan(toolkit, donor, linked, &receipt->plan, err) < 0)
		return -1;
	receipt->environment = xstrdup(toolkit->environment);
	vec_each (package, &toolkit->packages)
		strv_add(&receipt->linked, package->url);
	receipt->host_compiler = xstrdup(donor->receipt.host_compiler);
	receipt->host_compiler_named = donor->receipt.host_compiler_named;
	receipt->installed = old->receipt.installed;
	return 0;
}

static int update(const struct toolkit *toolkit, const struct components *linked, struct prefix *prefix,
		  struct error *err)
{
	struct context *context = toolkit->context;
	auto_free char *folder = roots_prefix_folder(context->roots->own, toolkit->name);
	scoped(workspace) workspace = {.jobs = context->jobs, .reporter = context->reporter};
	scoped(receipt) receipt = {0};
	scoped(build) build = {.workspace = &workspace,
			       .sources = &context->sources,
			       .folder = folder,
			       .compiler = {.offline = context->sources.offline,
					    .channel = conda_named_channel(&context->sources)}};

	if (workspace_open(&workspace, context->roots->own, "run", err) < 0)
		return -1;

	/* Another process may have done the work while this one waited for the lock. */
	int is_current = open_existing(toolkit, prefix, err);

	if (is_current)
		return is_current;
	report(context->reporter, "%s %s, the CUDA %s toolkit of %s", prefix->name ? "updating" : "creating",
	       toolkit->name, version_text(toolkit->cuda).text, toolkit->environment);
	context->sources.writes_cache = true;

	bool failed = make_receipt(toolkit, prefix, linked, &receipt, err) < 0 ||
		      build_prefix(&build, &receipt, err) < 0;

	context->sources.writes_cache = false;
	if (failed || workspace_settle(&workspace, context->roots, err) < 0)
		return -1;
	if (!prefix->name)
		report(context->reporter, "NVIDIA's terms apply; the texts are in %s/licenses", folder);
	return prefix_open(context->roots->own, toolkit->name, prefix, err) < 0 ? -1 : 1;
}

/* Through its real path, so that the links do not depend on how the environment was reached. */
static void list_packages(struct toolkit *toolkit)
{
	scoped(python) found = {0};
	scoped(python) real = {0};

	python_find(&found);
	toolkit->environment = found.folder ? realpath(found.folder, NULL) : NULL;
	if (!toolkit->environment || text_has_control(toolkit->environment))
		return;
	python_open_folder(&real, toolkit->environment);
	environment_packages_list(python_is_environment(found.folder) ? &real : &found, toolkit->cuda,
				  &toolkit->packages);
}

int environment_toolkit_obtain(struct context *context, const struct spec *spec, struct prefix *prefix,
			       struct error *err)
{
	scoped(toolkit) toolkit = {context, *spec, version_cut(spec->cuda, 2)};
	scoped(components) linked = {0};
	scoped(prefix) found = {0};

	/* Windows does not let every user make symbolic links. */
	if (!OS_IS_WINDOWS)
		list_packages(&toolkit);
	if (!toolkit.packages.len)
		return 0;

	auto_free char *id = python_state_id(toolkit.environment);

	toolkit.name = xasprintf("%s-env-%s", version_text(toolkit.cuda).text, id);

	int result = open_existing(&toolkit, &found, err);

	if (result == 0 && describe_packages(&toolkit, &linked, err) < 0)
		return -1;
	if (linked.len)
		result = update(&toolkit, &linked, &found, err);
	if (result > 0) {
		prefix_clear(prefix);
		*prefix = take(found);
	}
	return result;
}
