#include "choose/choose.h"
#include "choose/fit.h"
#include "choose/need_arguments.h"
#include "select/prefix.h"

enum {
	SUGGEST_TIMEOUT_MS = 10000
};

/* One way to set the project up, cut down to the needs that have options, and the toolkits that fit it. */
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

/* TensorFlow and CTranslate2 run without a GPU too, and NVIDIA's wheels come in with other packages. */
static bool means_a_gpu(const struct need *need)
{
	return need_is_for_cuda(need) && !text_is(need->name, NEED_OF_WHEELS) &&
	       !(need->by_default && !need->brings_cudnn &&
		 text_matches(need->name, "tensorflow ctranslate2"));
}

static int check_hardware(const struct needs *needs, struct suggestion *suggestion, struct error *err)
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

	suggestion->accelerator = other->accelerator;
	error_of(err, ERROR_MISSING, "%s is %s %s build, which uses no CUDA", subject,
		 other->accelerator == ACCELERATOR_XPU ? "an" : "a", accelerator_name(other->accelerator));
	return error_hint(err, "ask for a CUDA build of it, or name a version yourself: cudaenv local 12.4");
}

/* A need that is unclear is passed over only where another settles the major. */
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
				       xasprintf("%s has no say: %s", subject, need->unclear));
		else if (!need->by_default)
			strv_add_owned(&answer->notes, xasprintf("%s is for %s, and has no say", subject,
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
		strv_add_owned(reasons,
			       xasprintf("%s %s for CUDA %s is not PyPI's build: take it from %s's own index",
					 need->name, release.text, version.text, need->name));
	else if (option->rank)
		strv_add_owned(reasons,
			       xasprintf("a newer %s does not fit as well: pin %s %s, which is for CUDA %s",
					 need->name, need->name, release.text, version.text));
	if (!range_holds(built, cuda) && need->kind == NEED_FRAMEWORK)
		strv_add_owned(reasons,
			       xasprintf("%s is built for CUDA %s; another minor of that major serves too",
					 need->name, version.text));
}

static void explain(const struct compat *compat, const struct driver *driver, const struct answer *answer,
		    struct strv *reasons)
{
	const struct fit *best = answer->fits.items;

	vec_each (need, &answer->needs)
		if (need->items->build.cuda_from.count || need->items->build.cuda_to.count)
			explain_need(need, fit_option(compat, driver, need, best->cuda), best->cuda, reasons);
	if (answer->needs.len && !reasons->len)
		strv_add_owned(reasons, demand_of_need(answer->needs.items));
	vec_each (note, &answer->notes)
		strv_add_unique(reasons, *note);
	strv_add_owned(
		reasons,
		driver->cuda.count
			? demand_of_driver(driver)
			: xstrdup("there is no NVIDIA driver here, so neither driver nor GPU has a say"));
	for (size_t i = 0; i < driver->gpu_count; i++) {
		auto_free char *demand = demand_of_gpu(compat, &driver->gpus[i]);

		strv_add_unique(reasons, demand);
	}
	if (best->needs_compat)
		strv_add_owned(reasons, xasprintf("that driver is too old for CUDA %s, but this machine "
						  "admits forward compatibility: compat will be added",
						  version_text(best->cuda).text));
	if (compat_driver_fit(driver, best->cuda) == DRIVER_SAME_MAJOR)
		strv_add(reasons, "that driver runs this toolkit's machine code but not its PTX: build with "
				  "-arch=native");
}

/* With no need at all the toolkit comes with each cuDNN that suits, and then alone. */
static void add_specs(const struct compat *compat, const struct driver *driver, const struct fit *fit,
		      struct suggestion *suggestion)
{
	scoped(strv) cudnns = {0};
	auto_free char *passed_over = NULL;
	bool is_best = !suggestion->specs.len;

	if (fit->needs_cudnn || !suggestion->asked)
		fit_cudnns(compat, driver, fit, &cudnns, &passed_over);
	/* The major alone says as much while nothing holds the minor back. */
	if (cudnns.len && !passed_over && fit->cudnn.to.count < 2)
		strv_add(&suggestion->specs,
			 spec_of(fit->cuda, version_cut(version_of(cudnns.items[0]), 1)).text);
	vec_each (cudnn, &cudnns)
		strv_add(&suggestion->specs, spec_of(fit->cuda, version_of(*cudnn)).text);
	if (!cudnns.len || !fit->needs_cudnn)
		strv_add(&suggestion->specs, spec_of(fit->cuda, (struct version){0}).text);
	if (is_best && passed_over)
		strv_add(&suggestion->reasons, passed_over);
	if (is_best && !cudnns.len && fit->needs_cudnn)
		strv_add_owned(
			&suggestion->reasons,
			xasprintf(
				"it needs cuDNN %s, which has to come from a file of your own: --cudnn FILE",
				version_text(fit->cudnn.from).text));
}

static int solve(const struct compat *compat, const struct driver *driver, const struct needs *needs,
		 struct answer *answer, struct suggestion *suggestion, struct error *err)
{
	if (check_hardware(needs, suggestion, err) < 0 || sift(needs, answer, err) < 0)
		return -1;
	fits_find(compat, driver, &answer->needs, &answer->fits);
	return answer->fits.len ? 0 : demands_collide(compat, driver, &answer->needs, err);
}

int suggest_versions(const struct driver *driver, const struct project *project,
		     struct suggestion *suggestion, struct error *err)
{
	scoped(compat) compat = {0};
	scoped(variants) variants = {0};
	scoped(answer) best = {0};

	compat_init(&compat);
	project_variants(project, &variants);
	if (!variants.len)
		(void)vec_push(&variants);
	/* Backwards, so that the first setup wins a tie, and its error is the one that stays. */
	for (size_t i = variants.len; i--;) {
		scoped(answer) answer = {0};

		suggestion->accelerator = ACCELERATOR_CUDA;
		if (solve(&compat, driver, &variants.items[i], &answer, suggestion, err) == 0 &&
		    (!best.fits.len || fit_compare(answer.fits.items, best.fits.items) <= 0)) {
			answer_clear(&best);
			best = take(answer);
		}
	}
	if (!best.fits.len)
		return -1;
	*suggestion =
		(struct suggestion){.asked = best.needs.len, .needs_compat = best.fits.items->needs_compat};
	explain(&compat, driver, &best, &suggestion->reasons);
	vec_each (note, &project->notes)
		strv_add(&suggestion->reasons, *note);
	vec_each (fit, &best.fits) {
		bool is_equal =
			suggestion->equals == suggestion->specs.len && fit->cost == best.fits.items->cost;

		if (fit->needs_compat == suggestion->needs_compat)
			add_specs(&compat, driver, fit, suggestion);
		if (is_equal)
			suggestion->equals = suggestion->specs.len;
	}
	return 0;
}

int suggest_for_machine(const struct strv *needs, struct suggestion *suggestion, struct error *err)
{
	scoped(project) project = {0};
	struct driver driver;

	if ((needs && needs->len ? need_read(needs, &project, err) : project_read(&project, err)) < 0 ||
	    driver_probe(&driver, false, SUGGEST_TIMEOUT_MS, err) < 0)
		return -1;
	if (!project.len)
		strv_add(&project.notes, "no environment or file asks for a version of CUDA");
	return suggest_versions(&driver, &project, suggestion, err);
}

void suggest_prefer_installed(struct suggestion *suggestion, const struct roots *roots)
{
	for (size_t i = 0; i < suggestion->equals && !suggestion->installed; i++) {
		char **specs = suggestion->specs.items, *text = specs[i];
		scoped(prefix) prefix = {0};
		struct error ignored;
		struct spec spec;

		if (spec_parse(text, &spec, &ignored) < 0 ||
		    prefix_match(roots, &spec, NULL, &prefix, &ignored) < 0 || !prefix.name)
			continue;
		memmove(specs + 1, specs, i * sizeof(char *));
		specs[0] = text;
		suggestion->installed = true;
		if (i)
			strv_add_owned(
				&suggestion->reasons,
				xasprintf("%s is installed, and fits as well as %s", prefix.name, specs[1]));
	}
}

void suggestion_clear(struct suggestion *suggestion)
{
	strv_clear(&suggestion->specs);
	strv_clear(&suggestion->reasons);
}
