#include "cmd/commands.h"
#include "cmd/options.h"
#include "select/selection.h"
#include "ui/print.h"

/* What the lock is to keep: the old lock's choice, or else that of the installed prefix, so that locking
 * moves nobody. */
static void find_precedent(const struct call *call, const struct selection *pinned,
			   const struct lockfile *old, struct plan *precedent)
{
	scoped(prefix) installed = {0};
	struct error ignored;

	if (old->len) {
		plan_copy(precedent, lockfile_plan(old, platform_of_machine(0)->name) ?: &old->items[0]);
	} else if (prefix_match(&call->roots, &pinned->spec, NULL, &installed, &ignored) == 0 &&
		   installed.name) {
		plan_copy(precedent, &installed.receipt.plan);
		if (precedent->base ||
		    (precedent->components.len && precedent->components.items[0].format != FORMAT_REDIST))
			components_release(&precedent->components);
	}
}

static bool is_in(const struct components *components, const struct table *catalog, const char *name)
{
	vec_each (component, components)
		if (text_is(component->name, name) ||
		    (*catalog_cell(catalog, name, "alias") &&
		     text_is(catalog_cell(catalog, component->name, "alias"),
			     catalog_cell(catalog, name, "alias"))))
			return true;
	return false;
}

/* Without --profile, the precedent's components stay; the options change only what they name. */
static void inherit_contents(const struct plan *precedent, const struct table *catalog, struct wishes *wishes)
{
	const struct components *held = &precedent->components;

	if (wishes->profile || !held->len)
		return;
	wishes->profile = held->items[0].libraries_only ? "runtime" : "full";
	wishes->with_static |= held->items[0].with_static;
	vec_each (row, catalog) {
		const char *name = row->items[0];
		/* Releases move files between the compiler's components, so those go together. */
		bool kept = is_in(held, catalog, name) ||
			    (text_is(catalog_cell(catalog, name, "profile"), "compiler") &&
			     components_find(held, "cuda_nvcc"));

		if (!kept && !strv_has(&wishes->with, name))
			strv_add_unique(&wishes->without, name);
		else if (kept && !*catalog_cell(catalog, name, "profile") &&
			 !text_matches(name, "cudnn nccl"))
			strv_add_unique(&wishes->with, name);
	}
}

static void keep_release(const struct plan *precedent, struct spec *spec)
{
	struct version cudnn = spec->cudnn;
	bool wants_cudnn = spec->wants_cudnn;

	if (!precedent->cuda.count || !version_matches(precedent->cuda, spec->cuda))
		return;
	*spec = spec_of(precedent->cuda, (struct version){0});
	if (wants_cudnn)
		spec_add_cudnn(spec, version_matches(precedent->cudnn, cudnn) ? precedent->cudnn : cudnn);
}

static int read_pin_and_old_lock(const struct call *call, struct selection *pinned, struct lockfile *old,
				 struct error *err)
{
	if (selection_read_pin(pinned, err) < 0)
		return -1;
	if (pinned->spec.kind != SPEC_VERSION)
		return error_set(err, "%s holds '%s', and only a version can be locked", pinned->file,
				 pinned->spec.text);
	if (lockfile_read(pinned->file, old, err) == 0)
		return 0;
	lockfile_release(old);
	return call_flag(call, "upgrade") && !strstr(err->message, "newer cudaenv") ? 0 : -1;
}

static int run(struct call *call, struct error *err)
{
	scoped(selection) pinned = {0};
	scoped(lockfile) old = {0};
	scoped(lockfile) lock = {0};
	scoped(sources) sources = {0};
	scoped(install_request) request = {.upgrade = true};
	scoped(plan) precedent = {0};
	scoped(strv) platforms = {0};

	if (options_platforms(call, &platforms, err) < 0 || options_read_contents(call, &request, err) < 0 ||
	    read_pin_and_old_lock(call, &pinned, &old, err) < 0 ||
	    options_open_sources(call, &sources, err) < 0)
		return -1;
	find_precedent(call, &pinned, &old, &precedent);
	inherit_contents(&precedent, &sources.catalog, &request.wishes);
	request.spec = pinned.spec;
	if (!call_flag(call, "upgrade"))
		keep_release(&precedent, &request.spec);
	vec_each (plan, &old)
		strv_add_unique(&platforms, plan->platform);
	for (size_t i = 0; i == 0 || i < platforms.len; i++) {
		struct plan *plan = vec_push(&lock);

		if (options_plan_shareable(&sources, &request, platforms.len ? platforms.items[i] : NULL,
					   plan, err) < 0)
			return -1;
		request.spec = spec_of(plan->cuda, plan->cudnn);
	}
	if (lockfile_write(pinned.file, &lock, err) < 0)
		return -1;
	vec_each (plan, &lock)
		print_note("locked %s for %s: %zu components", request.spec.text, plan->platform,
			   plan->components.len);
	return 0;
}

const struct command lock_command = {
	.name = "lock",
	.summary = "fix the pin's exact archives in .cuda-version.lock",
	.examples = "lock\nlock --platform linux-x86_64,linux-sbsa\nlock --profile compiler --upgrade",
	.options =
		OPTIONS(OPTIONS_OF_CONTENTS, OPTION_PLATFORM("add these platforms (default: this machine's)"),
			{.name = "upgrade", .help = "move to the newest release that the pin allows"},
			OPTION_SOURCE, OPTION_OFFLINE),
	.run = run,
};
