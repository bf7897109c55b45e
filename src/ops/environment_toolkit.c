#include "ops/environment_toolkit.h"
#include "base/path.h"
#include "ops/build.h"
#include "ops/environment_packages.h"
#include "ops/environment_plan.h"
#include "select/python_state.h"
#include "source/conda.h"

static void environment_target_clear(struct environment_target *toolkit)
{
	free(toolkit->environment);
	free(toolkit->name);
	components_clear(&toolkit->packages);
}

/* Whether it links to exactly the packages that the environment has now. */
static bool is_current(const struct environment_target *toolkit, const struct receipt *receipt)
{
	vec_each (package, &toolkit->packages)
		if (!receipt_links(receipt, package))
			return false;
	library_each (i)
		if (toolkit->spec.libraries[i].wanted && !receipt->plan.libraries[i].count)
			return false;
	return receipt->linked.len == toolkit->packages.len;
}

/* Returns 1 if the prefix exists and is up to date. */
static int open_existing(const struct environment_target *toolkit, struct prefix *prefix, struct error *err)
{
	const struct receipt *receipt = &prefix->receipt;

	prefix_clear(prefix);
	if (prefix_open(toolkit->roots->own, toolkit->name, prefix, err) < 0)
		return err->kind == ERROR_MISSING ? 0 : -1;
	if (!text_is(receipt->environment, toolkit->environment)) {
		error_set(err, "the prefix %s does not belong to %s", toolkit->name, toolkit->environment);
		return error_hint(err, "remove it with 'cudaenv uninstall %s'", toolkit->name);
	}
	return is_current(toolkit, receipt) && prefix_check_present(prefix, err) == 0;
}

static int update(struct context *context, const struct environment_target *toolkit,
		  const struct components *linked, struct prefix *prefix, struct error *err)
{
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
	int opened = open_existing(toolkit, prefix, err);

	if (opened)
		return opened;
	report(context->reporter, "%s %s, the CUDA %s toolkit of %s", prefix->name ? "updating" : "creating",
	       toolkit->name, version_text(toolkit->cuda).text, toolkit->environment);
	context->sources.writes_cache = true;

	bool failed = environment_plan_receipt(toolkit, prefix, linked, &receipt, err) < 0 ||
		      build_prefix(&build, &receipt, err) < 0;

	context->sources.writes_cache = false;
	if (failed || workspace_settle(&workspace, context->roots, err) < 0)
		return -1;
	if (!prefix->name)
		report(context->reporter, "NVIDIA's terms apply; the texts are in %s/licenses", folder);
	return prefix_open(context->roots->own, toolkit->name, prefix, err) < 0 ? -1 : 1;
}

/* Through its real path, so that the links do not depend on how the environment was reached. */
static void list_packages(struct environment_target *toolkit, const struct python *found)
{
	scoped(python) real = {0};

	toolkit->environment = found->folder ? realpath(found->folder, NULL) : NULL;
	if (!toolkit->environment || text_has_control(toolkit->environment))
		return;
	python_open_folder(&real, toolkit->environment);
	environment_packages_list(python_is_environment(found->folder) ? &real : found, toolkit->cuda,
				  &toolkit->packages);
}

int environment_toolkit_obtain(struct context *context, const struct spec *spec, struct prefix *prefix,
			       struct error *err)
{
	scoped(environment_target) toolkit = {context->roots, &context->sources, &context->machine, *spec,
					      version_cut(spec->cuda, 2)};
	scoped(components) linked = {0};
	scoped(prefix) found = {0};
	scoped(python) python = {0};

	python_find(&python);
	/* Windows does not let every user make symbolic links. */
	if (!OS_IS_WINDOWS)
		list_packages(&toolkit, &python);
	if (!toolkit.packages.len)
		return 0;

	auto_free char *id = python_state_id(toolkit.environment);

	toolkit.name = xasprintf("%s-env-%s", version_text(toolkit.cuda).text, id);

	int result = open_existing(&toolkit, &found, err);

	if (result == 0 && environment_plan_describe(&toolkit, &linked, err) < 0)
		return -1;
	if (linked.len)
		result = update(context, &toolkit, &linked, &found, err);
	if (result > 0) {
		prefix_clear(prefix);
		*prefix = take(found);
	}
	return result;
}

int environment_toolkit_refresh(struct sources *sources, struct prefix *prefix, struct error *err)
{
	scoped(environment_target)
		toolkit = {.sources = sources, .cuda = version_cut(prefix->receipt.plan.cuda, 2)};
	scoped(components) linked = {0};
	scoped(receipt) receipt = {0};
	scoped(python) python = {0};

	if (!prefix->receipt.environment)
		return 0;
	python_open_folder(&python, prefix->receipt.environment);
	list_packages(&toolkit, &python);
	if (!toolkit.packages.len || is_current(&toolkit, &prefix->receipt))
		return 0;
	if (prefix_check_present(prefix, err) < 0 || environment_plan_describe(&toolkit, &linked, err) < 0 ||
	    environment_plan_receipt(&toolkit, prefix, &linked, &receipt, err) < 0)
		return -1;
	receipt_clear(&prefix->receipt);
	prefix->receipt = take(receipt);
	return 0;
}
