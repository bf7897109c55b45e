/* Finds the installed prefix that matches a choice. */
#include "base/path.h"
#include "choose/choose.h"
#include "choose/fit.h"
#include "select/forward_compat.h"

void choice_promote(struct choice *choice, struct candidate *candidate)
{
	struct candidate first = *candidate;

	memmove(choice->items + 1, choice->items, (size_t)(candidate - choice->items) * sizeof(first));
	choice->items[0] = first;
}

static bool cudnn_runs(const struct machine *machine, const struct candidate *candidate,
		       const struct plan *plan)
{
	struct driver driver = machine->driver;
	struct version cudnn = plan->libraries[LIBRARY_CUDNN];

	if (candidate->needs_compat)
		*driver.release = '\0';

	auto_free char *problem =
		cudnn.count ? compat_cudnn_problem(&machine->compat, &driver, cudnn, plan->cuda) : NULL;

	return !problem;
}

static bool serves(const struct choice *choice, const struct candidate *candidate,
		   const struct machine *machine, const struct prefix *prefix)
{
	struct error ignored;

	/* Nothing can be added to an adopted toolkit. */
	if (!prefix->name || (candidate->needs_compat && prefix->receipt.adopted &&
			      !forward_compat_release(prefix->path).count))
		return false;
	return prefix_fits_spec(prefix, &candidate->spec) && prefix_check_present(prefix, &ignored) == 0 &&
	       (!choice->compiles || path_holds(prefix->path, PREFIX_NVCC)) &&
	       cudnn_runs(machine, candidate, &prefix->receipt.plan);
}

bool choice_find_prefix(const struct choice *choice, const struct candidate *candidate,
			const struct machine *machine, const struct roots *roots, struct prefix *prefix)
{
	struct error ignored;

	if (prefix_match(roots, &candidate->spec, NULL, prefix, &ignored) == 0 &&
	    serves(choice, candidate, machine, prefix))
		return true;
	prefix_clear(prefix);
	return false;
}

/*
 * The spec 12.9 may select an installed prefix whose cuDNN cannot run here. In that case the spec must name a
 * cuDNN that can.
 */
static void avoid_unusable_cudnn(struct candidate *candidate, const struct machine *machine,
				 const struct roots *roots)
{
	struct fit fit = {candidate->spec.cuda, .needs_compat = candidate->needs_compat};
	scoped(prefix) match = {0};
	scoped(strv) cudnns = {0};
	auto_free char *passed_over = NULL;
	struct error ignored;

	if (candidate->spec.libraries[LIBRARY_CUDNN].wanted ||
	    prefix_match(roots, &candidate->spec, NULL, &match, &ignored) < 0 ||
	    cudnn_runs(machine, candidate, &match.receipt.plan))
		return;
	fit_cudnns(machine, &fit, &cudnns, &passed_over);
	if (cudnns.len)
		spec_want(&candidate->spec, LIBRARY_CUDNN, version_of(cudnns.items[0]));
}

static void take_installed(struct choice *choice, struct candidate *candidate, struct prefix *prefix)
{
	if (version_compare(candidate->spec.cuda, choice->items->spec.cuda) != 0)
		strv_add_owned(&choice->reasons, xasprintf("%s is installed, and fits as well as %s",
							   prefix->name, choice->items->spec.text));
	choice_promote(choice, candidate);
	choice->installed = take(*prefix);
}

void choice_prefer_installed(struct choice *choice, const struct machine *machine, const struct roots *roots,
			     const struct prefix *favorite)
{
	scoped(prefix) prefix = {0};
	struct error ignored;

	prefix_clear(&choice->installed);
	vec_each (candidate, choice)
		if (favorite && candidate->cost == choice->items->cost &&
		    serves(choice, candidate, machine, favorite) &&
		    prefix_open(favorite->root, favorite->name, &prefix, &ignored) == 0) {
			take_installed(choice, candidate, &prefix);
			return;
		}
	vec_each (candidate, choice) {
		if (candidate->cost != choice->items->cost)
			continue;
		avoid_unusable_cudnn(candidate, machine, roots);
		if (choice_find_prefix(choice, candidate, machine, roots, &prefix)) {
			take_installed(choice, candidate, &prefix);
			return;
		}
	}
}

char *choice_command(const struct choice *choice)
{
	const struct prefix *prefix = &choice->installed;
	const char *spec = choice->items->spec.text;

	if (!prefix->name)
		return xasprintf("cudaenv install %s && cudaenv use %s", spec, spec);

	bool lacks_compat = choice->items->needs_compat && !forward_compat_release(prefix->path).count;

	return xasprintf("cudaenv use %s%s", prefix->name, lacks_compat ? " && cudaenv add compat" : "");
}
