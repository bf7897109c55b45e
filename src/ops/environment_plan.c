#include "ops/environment_plan.h"
#include "base/path.h"
#include "net/digest.h"
#include "ops/environment_links.h"
#include "ops/environment_packages.h"
#include "resolve/base.h"
#include "resolve/place.h"
#include "resolve/resolve.h"
#include "unpack/installed.h"

/* Building an extension runs none of these, and finding them doubles the time of the first run. */
#define UNNEEDED_TOOLS "cuda_cuobjdump cuda_nvdisasm cuda_cuxxfilt cuda_nvprune cuda_tileiras"

/* A library's headers and its code may be in separate conda packages. */
static bool has_headers(const struct components *components, const char *name)
{
	vec_each (component, components)
		if (text_is(component->name, name) && !component->libraries_only)
			return true;
	return false;
}

int environment_plan_describe(const struct environment_target *toolkit, struct components *linked,
			      struct error *err)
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
static int find_donor(const struct environment_target *toolkit, struct prefix *donor, struct error *err)
{
	const struct roots *roots = toolkit->roots;
	struct spec spec = spec_of(toolkit->cuda, (struct version){0});
	scoped(prefixes) all = {0};

	if (prefix_match(roots, &spec, NULL, donor, err) < 0)
		return -1;
	if (donor->name && path_holds(donor->path, PREFIX_NVCC))
		return 0;
	prefix_clear(donor);
	if (prefixes_list(roots->own, &all, toolkit->sources->reporter, err) < 0)
		return -1;
	vec_each (other, &all)
		if (!donor->name && other->receipt.environment && prefix_fits_spec(other, &spec) &&
		    !other->receipt.plan.base && !has_copied_wheels(&other->receipt))
			*donor = take(*other);
	return 0;
}

/* Takes the donor's stored archives and its request, without what it has from its own environment. */
static void start_from(const struct environment_target *toolkit, const struct prefix *donor,
		       struct plan *held, struct request *request)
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
	if (toolkit->roots && place_is_foreign(toolkit->roots, donor))
		base_borrow(held, donor->path);
	contents_request_of(held, request);
	/* No source has been asked for these yet. */
	vec_each (name, &was_linked)
		strv_add_unique(&held->request.without, *name);
}

/* Resolves what the environment does not supply, and adds what it does. */
static int make_plan(const struct environment_target *toolkit, const struct prefix *donor,
		     const struct components *linked, struct plan *plan, struct error *err)
{
	scoped(request) request = {spec_of(toolkit->cuda, (struct version){0}), PROFILE_DEFAULT};
	scoped(request) changes = {request.spec};
	scoped(plan) held = {0};
	scoped(strv) notes = {0};
	struct problem problem = {&request, &held, toolkit->sources, .machine = toolkit->machine,
				  .compat_if_needed = true};

	if (donor->name)
		start_from(toolkit, donor, &held, &request);
	else
		strv_split(&request.without, UNNEEDED_TOOLS, " ");
	library_each (i)
		if (toolkit->spec.libraries[i].wanted)
			spec_want(&changes.spec, i, toolkit->spec.libraries[i].version);
	vec_each (component, linked)
		if (!component->libraries_only ||
		    !catalog_in_toolkit(&toolkit->sources->catalog, component->name))
			strv_add_unique(&changes.without, component->name);
	contents_merge(&toolkit->sources->catalog, &request, &changes);
	if (resolve(&problem, plan, &notes, err) < 0)
		return -1;
	vec_each (note, &notes)
		report(toolkit->sources->reporter, "note: %s", *note);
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

int environment_plan_receipt(const struct environment_target *toolkit, const struct prefix *old,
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
	receipt->no_fixups = old->receipt.no_fixups;
	receipt->installed = old->receipt.installed;
	return 0;
}
