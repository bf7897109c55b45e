#include "choose/choose.h"
#include "choose/fit.h"
#include "select/prefix.h"

/* One variant of the project: its needs that have options, and the toolkits that fit them. */
struct answer {
	struct needs needs;
	struct strv notes;
	struct fits fits;
};

static void answer_clear(struct answer *answer)
{
	needs_clear(&answer->needs);
	strv_clear(&answer->notes);
	fits_clear(&answer->fits);
}

/* TensorFlow and CTranslate2 also run without a GPU, and other packages pull in NVIDIA's wheels. */
static bool means_a_gpu(const struct need *need)
{
	return need_is_for_cuda(need) && !text_is(need->name, NEED_OF_WHEELS) &&
	       !(need->by_default && !need->brings_cudnn &&
		 text_matches(need->name, "tensorflow ctranslate2"));
}

static int check_hardware(const struct needs *needs, struct error *err)
{
	const struct need *other = NULL;

	vec_each (need, needs) {
		if (means_a_gpu(need))
			return 0;
		if (!need_is_for_cuda(need) && (!need->by_default || (!other && !needs_want_cuda(needs))))
			other = need;
	}
	if (!other)
		return 0;

	auto_free char *subject = need_subject(other);

	error_of(err, ERROR_MISSING, "%s is %s %s build, which uses no CUDA", subject,
		 other->accelerator == ACCELERATOR_XPU ? "an" : "a", accelerator_name(other->accelerator));
	return error_hint(err, "ask for a CUDA build of it, or name a version yourself: cudaenv local 12.4");
}

/*
 * Keeps the needs that have options. An unclear need is an error, unless another one settles the CUDA major.
 */
static int sift(const struct needs *needs, struct answer *answer, struct error *err)
{
	bool is_settled = false;

	vec_each (need, needs)
		is_settled |=
			need->len && need->items->build.cuda_to.count && !need->items[need->len - 1].rank;
	vec_each (need, needs) {
		auto_free char *subject = need_subject(need);

		if (need->unclear && !is_settled) {
			error_set(err, "cannot tell which CUDA %s is for: %s", subject, need->unclear);
			return error_hint(err, "name the build, as in 'torch==2.6.0+cu124', or a version: "
					       "cudaenv local 12.4");
		}
		if (need->len)
			needs_add_copy(&answer->needs, need);
		else if (need->unclear)
			strv_add_owned(&answer->notes,
				       xasprintf("%s is ignored: %s", subject, need->unclear));
		else if (!need->by_default)
			strv_add_owned(&answer->notes, xasprintf("%s is for %s, so it is ignored", subject,
								 accelerator_name(need->accelerator)));
	}
	return 0;
}

static void explain_need(const struct need *need, const struct need_option *option, struct version cuda,
			 struct strv *reasons)
{
	struct range built = {option->build.cuda_from, option->build.cuda_to};
	struct short_text version = range_text(built), release = version_text(option->release);
	auto_free char *demand = demand_of_need(need);

	strv_add_unique(reasons, demand);
	if (option->is_elsewhere)
		strv_add_owned(
			reasons,
			xasprintf("%s %s for CUDA %s is not PyPI's build: install it from %s's own index",
				  need->name, release.text, version.text, need->name));
	else if (option->rank)
		strv_add_owned(reasons,
			       xasprintf("a newer %s is a worse fit here: pin %s %s, which is for CUDA %s",
					 need->name, need->name, release.text, version.text));
	if (!range_holds(built, cuda) && need->kind == NEED_FRAMEWORK)
		strv_add_owned(reasons, xasprintf("%s is built for CUDA %s; any minor version of the same "
						  "major version also works",
						  need->name, version.text));
}

static void explain(const struct machine *machine, const struct answer *answer, struct strv *reasons)
{
	const struct driver *driver = &machine->driver;
	const struct fit *best = answer->fits.items;
	bool is_bounded = false;

	vec_each (need, &answer->needs) {
		const struct framework_build *build = &need->items->build;

		is_bounded |= build->cuda_from.count || build->cuda_to.count || build->cc_min.count ||
			      build->needs_cudnn;
	}
	if (!is_bounded)
		strv_add(reasons, "nothing here asks for a CUDA version, so this is only a default");

	vec_each (need, &answer->needs)
		if (need->items->build.cuda_from.count || need->items->build.cuda_to.count)
			explain_need(need, fit_option(machine, need, best->cuda), best->cuda, reasons);
	if (answer->needs.len && (!is_bounded || !reasons->len))
		strv_add_owned(reasons, demand_of_need(answer->needs.items));
	vec_each (note, &answer->notes)
		strv_add_unique(reasons, *note);
	if (driver->cuda.count)
		strv_add_owned(reasons, demand_of_driver(driver));
	else if (!driver->gpu_count)
		strv_add(reasons,
			 "no NVIDIA driver was found, so the choice does not depend on a driver or GPU");
	for (size_t i = 0; i < driver->gpu_count; i++) {
		auto_free char *demand = demand_of_gpu(&machine->compat, &driver->gpus[i]);

		strv_add_unique(reasons, demand);
	}
	if (best->needs_compat)
		strv_add_owned(reasons, xasprintf("that driver is too old for CUDA %s, but this machine "
						  "supports forward compatibility: compat will be added",
						  version_text(best->cuda).text));
	if (compat_driver_fit(driver, best->cuda) == DRIVER_SAME_MAJOR)
		strv_add(reasons, "that driver runs this toolkit's machine code but not its PTX: build with "
				  "-arch=native");
}

static void add_candidate(struct choice *choice, const struct fit *fit, struct version cudnn)
{
	*vec_push(choice) =
		(struct candidate){spec_of(fit->cuda, cudnn), fit->cost, fit->in_full, fit->needs_compat};
}

/* When nothing asks for CUDA, the toolkit is offered with each cuDNN that fits, and then alone. */
static void add_candidates(const struct machine *machine, const struct fit *fit, struct choice *choice)
{
	scoped(strv) cudnns = {0};
	auto_free char *passed_over = NULL;
	bool is_best = !choice->len;

	if (fit->needs_cudnn || !choice->needs.len)
		fit_cudnns(machine, fit, &cudnns, &passed_over);
	/* The major version alone is enough if nothing restricts the minor version. */
	if (cudnns.len && !passed_over && fit->cudnn.to.count < 2)
		add_candidate(choice, fit, version_cut(version_of(cudnns.items[0]), 1));
	vec_each (cudnn, &cudnns)
		add_candidate(choice, fit, version_of(*cudnn));
	if (!cudnns.len || !fit->needs_cudnn)
		add_candidate(choice, fit, (struct version){0});
	if (is_best && passed_over)
		strv_add(&choice->reasons, passed_over);
	else if (is_best && !cudnns.len && fit->needs_cudnn)
		strv_add_owned(&choice->reasons, xasprintf("it needs cuDNN %s, which you must download "
							   "yourself and pass with --cudnn FILE",
							   version_text(fit->cudnn.from).text));
}

static int solve(const struct machine *machine, const struct needs *needs, const struct toolkit_range *within,
		 struct answer *answer, struct error *err)
{
	bool is_among_needs;

	if (check_hardware(needs, err) < 0 || sift(needs, answer, err) < 0)
		return -1;
	if (within)
		needs_add_program(&answer->needs, "the fix", *within);
	fits_find(machine, &answer->needs, &answer->fits);
	if (answer->fits.len)
		return 0;

	auto_free char *conflict = conflict_describe(machine, &answer->needs, &is_among_needs);

	error_set(err, "nothing fits: %s", conflict);
	return is_among_needs ? error_hint(err, "change one of the two requirements, or check one at a time: "
						"cudaenv suggest NEED")
			      : -1;
}

/* Solves the variants from `first` to before `end`. If none fits, the error is that of the first. */
static int solve_tier(const struct machine *machine, const struct needs *first, const struct needs *end,
		      const struct toolkit_range *within, struct answer *best, struct error *err)
{
	/* Backwards, so that the first variant wins a tie. */
	for (size_t i = (size_t)(end - first); i--;) {
		scoped(answer) answer = {0};

		if (solve(machine, &first[i], within, &answer, err) == 0 &&
		    (!best->fits.len || fit_compare(answer.fits.items, best->fits.items) <= 0)) {
			answer_clear(best);
			*best = take(answer);
		}
	}
	return best->fits.len ? 0 : -1;
}

int choose(const struct machine *machine, const struct project *project, const struct toolkit_range *within,
	   struct choice *choice, struct error *err)
{
	scoped(variants) variants = {0};
	scoped(answer) best = {0};
	auto_free char *skipped = NULL;

	project_variants(project, &variants);
	if (!variants.len)
		(void)vec_push(&variants);
	/* The most specific evidence comes first. If it does not fit, as with an outdated README, the next is
	 * tried. */
	for (size_t first = 0, end = 0; first < variants.len && !best.fits.len; first = end) {
		while (end < variants.len && variants.items[end].tier == variants.items[first].tier)
			end++;
		if (solve_tier(machine, variants.items + first, variants.items + end, within, &best, err) <
			    0 &&
		    !skipped)
			skipped = xasprintf("part of the project is ignored, because %s", err->message);
	}
	if (!best.fits.len)
		return -1;
	if (skipped)
		strv_add(&best.notes, skipped);
	choice_clear(choice);
	explain(machine, &best, &choice->reasons);
	strv_add_all(&choice->reasons, (const char *const *)project->notes.items);
	choice->needs = take(best.needs);
	choice->compiles = !choice->needs.len;
	vec_each (need, &choice->needs)
		choice->compiles |= need->kind != NEED_PROGRAM;
	vec_each (fit, &best.fits)
		if (fit->needs_compat == best.fits.items->needs_compat)
			add_candidates(machine, fit, choice);
	return 0;
}

bool choose_nearest(const struct machine *machine, const struct project *project, struct toolkit_range within,
		    struct choice *choice)
{
	const struct machine nowhere = {.compat = machine->compat};
	const struct project nothing = {0};
	struct error ignored;

	if (choose(machine, project, &within, choice, &ignored) < 0 &&
	    choose(machine, &nothing, &within, choice, &ignored) < 0 &&
	    choose(&nowhere, &nothing, &within, choice, &ignored) < 0)
		return false;
	/* A missing cuDNN is reported as a separate finding, with its own remedy. */
	vec_each (candidate, choice)
		if (!within.cudnn.count)
			spec_drop(&candidate->spec, LIBRARY_CUDNN);
	return true;
}

void choice_clear(struct choice *choice)
{
	needs_clear(&choice->needs);
	strv_clear(&choice->reasons);
	prefix_clear(&choice->installed);
	free(take(*choice).items);
}
