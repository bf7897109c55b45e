#include "source/planner.h"
#include "source/release.h"

struct step {
	struct plan *plan;
	const struct platform *platform;
	const char *product;
	struct version asked;
	const struct components *wanted;
};

static int plan_toolkit(struct source *source, void *context, struct error *err)
{
	const struct step *step = context;
	struct plan *plan = step->plan;
	struct query query = {.product = "cuda", .platform = step->platform, .wanted = step->wanted};

	if (!source->base && step->asked.count > 2) {
		error_set(err, "conda cannot promise the exact release %s", version_text(step->asked).text);
		return error_hint(err, "ask for %s", version_text(version_cut(step->asked, 2)).text);
	}
	if (release_find(source, step->asked, &query, &plan->components, err) < 0)
		return -1;
	plan->cuda = query.release;
	text_replace(&plan->platform, xstrdup(query.platform->name));
	text_replace(&plan->source, xstrdup(source->shown));
	return 0;
}

/* Whether the plan has this conda package already, in whatever version. */
static bool has_package(const struct plan *plan, const struct component *package)
{
	size_t name_len = strcspn(package->location, "=") + 1;

	vec_each (held, &plan->components)
		if (component_is_conda(held) && strncmp(held->location, package->location, name_len) == 0)
			return true;
	return false;
}

static int extend_toolkit(struct source *source, void *context, struct error *err)
{
	const struct step *step = context;
	struct plan *plan = step->plan;
	struct query query = {"cuda", plan->cuda, plan->cuda, step->platform, step->wanted};
	scoped(components) offered = {0};

	if (!source->base != (plan->cuda.count < 3)) {
		error_set(err, "%s cannot add to this CUDA %s, which came from %s", source->shown,
			  version_text(plan->cuda).text, plan->source);
		return error_hint(err, "leave out --source and CUDAENV_SOURCE, or name that source");
	}
	if (source_offer(source, &query, &offered, err) < 0)
		return -1;
	vec_each (component, &offered)
		if (!has_package(plan, component))
			components_add(&plan->components, component);
	return 0;
}

static int plan_library(struct source *source, void *context, struct error *err)
{
	const struct step *step = context;
	struct query query = {.product = step->product,
			      .cuda = step->plan->cuda,
			      .platform = step->platform,
			      .wanted = step->wanted};

	if (release_find(source, step->asked, &query, &step->plan->components, err) < 0)
		return -1;
	if (text_is(step->product, "cudnn"))
		step->plan->cudnn = query.release;
	return 0;
}

static int add_library(struct sources *sources, struct step step, struct component *wanted, struct error *err)
{
	step.product = catalog_cell(&sources->catalog, wanted->name, "product");
	step.wanted = &(struct components){.items = wanted, .len = 1};
	if (sources_try(sources, true, plan_library, &step, err) == 0)
		return 0;
	if (err->kind != ERROR_MISSING || !text_is(step.product, "nccl"))
		return -1;

	/* NVIDIA publishes no manifest of NCCL, so conda is its source wherever the user's list has it. */
	vec_each (source, sources)
		if (!source->base)
			return plan_library(source, &step, err);
	error_set(err, "NVIDIA publishes no manifest of NCCL");
	return error_hint(err, "add conda to the sources, or give your own archive with --with FILE");
}

static int add_libraries(struct sources *sources, const struct spec *spec, const struct components *wanted,
			 bool with_static, struct step step, struct error *err)
{
	const struct components *held = &step.plan->components;
	const struct component *runtime =
		components_find(held, "cuda_cudart") ?: components_find(held, "toolkit");
	struct component cudnn = {.name = "cudnn",
				  .with_static = with_static,
				  .libraries_only = runtime && runtime->libraries_only};

	step.asked = spec->cudnn;
	if (spec->wants_cudnn && !step.plan->cudnn.count && add_library(sources, step, &cudnn, err) < 0)
		return -1;
	step.asked = (struct version){0};
	vec_each (wish, wanted)
		if (!catalog_in_toolkit(&sources->catalog, wish->name) &&
		    !components_find(held, wish->name) && add_library(sources, step, wish, err) < 0)
			return -1;
	return 0;
}

/* Widens what the plan has, and leaves in `lacking` the toolkit components that a source must be asked for.
 */
static void widen(const struct sources *sources, const struct components *wanted, bool with_static,
		  struct plan *plan, struct components *lacking)
{
	const struct component *whole = components_find(&plan->components, "toolkit");
	bool gains_compiler = components_find(wanted, "cuda_nvcc");
	scoped(components) runfile = {0};

	if (whole && whole->format == FORMAT_RUNFILE)
		components_add(&runfile, whole);
	vec_each (held, &plan->components) {
		const struct component *wish = components_find(wanted, held->name);
		/* conda keeps static libraries in packages of their own, and from 12.0 has no "toolkit". */
		bool asks_again = component_is_conda(held) &&
				  catalog_in_toolkit(&sources->catalog, held->name) &&
				  (held == whole ? wish && held->libraries_only && !wish->libraries_only
						 : with_static && !held->with_static);

		held->with_static |= with_static;
		if (wish ? !wish->libraries_only
			 : gains_compiler && !catalog_in_toolkit(&sources->catalog, held->name))
			held->libraries_only = false;
		if (asks_again && !components_find(lacking, held->name))
			components_add(lacking, held);
	}
	vec_each (wish, wanted) {
		if (!catalog_in_toolkit(&sources->catalog, wish->name) ||
		    components_find(&plan->components, wish->name))
			continue;
		if (runfile.len && plan->cuda.part[0] < 11 && plan->cuda.count)
			continue;
		if (runfile.len)
			components_add_part(&plan->components, &runfile.items[0], wish);
		else if (!plan->cuda.count || !(whole || text_is(wish->name, "toolkit")))
			components_add(lacking, wish);
	}
}

static int check_named(const struct sources *sources, const struct wishes *wishes, const struct plan *plan,
		       struct error *err)
{
	if (components_find(&plan->components, "toolkit"))
		return 0;
	vec_each (name, &wishes->with) {
		const char *alias = catalog_cell(&sources->catalog, *name, "alias");
		bool found = strv_has(&wishes->without, *name);

		/* By its short name, which outlives NVIDIA's renaming. */
		vec_each (held, &plan->components)
			found |= text_is(held->name, *name) ||
				 (*alias &&
				  text_is(catalog_cell(&sources->catalog, held->name, "alias"), alias));
		if (!found)
			return error_of(err, ERROR_MISSING,
					"CUDA %s has no component %s for %s at this source",
					version_text(plan->cuda).text, *name, plan->platform);
	}
	return 0;
}

int planner_complete(struct sources *sources, const struct spec *spec, const char *profile,
		     const struct wishes *wishes, const struct platform *platform, struct plan *plan,
		     struct error *err)
{
	scoped(components) wanted = {0};
	scoped(components) lacking = {0};
	struct step step = {.plan = plan, .platform = platform, .asked = spec->cuda, .wanted = &lacking};

	catalog_select(&sources->catalog, profile, wishes, &wanted);
	vec_each (name, &wishes->without)
		components_remove(&plan->components, *name);
	widen(sources, &wanted, wishes->with_static, plan, &lacking);

	bool is_new = !plan->cuda.count;

	if (is_new && sources_try(sources, spec->cuda.count < 3, plan_toolkit, &step, err) < 0)
		return -1;
	if (platform_find(plan->platform, &step.platform, err) < 0 ||
	    (!is_new && lacking.len && sources_try(sources, false, extend_toolkit, &step, err) < 0) ||
	    add_libraries(sources, spec, &wanted, wishes->with_static, step, err) < 0)
		return -1;
	components_sort(&plan->components);
	return check_named(sources, wishes, plan, err);
}

struct listing_step {
	const char *product;
	const struct platform *platform;
	struct strv *releases;
};

static int list_releases(struct source *source, void *context, struct error *err)
{
	const struct listing_step *step = context;

	strv_release(step->releases);
	if (source_releases(source, step->product, step->platform, step->releases, err) < 0)
		return -1;
	return text_is(step->product, "cuda")
		       ? release_drop_lacking(source, step->platform, step->releases, err)
		       : 0;
}

int planner_releases(struct sources *sources, const char *product, const struct platform *platform,
		     struct strv *releases, struct error *err)
{
	return sources_try(sources, true, list_releases, &(struct listing_step){product, platform, releases},
			   err);
}
