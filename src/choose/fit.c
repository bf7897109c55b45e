#include "choose/fit.h"

/* Costs that rank one toolkit below another. The driver's limits cost less than any mismatch with a need. */
enum {
	COST_OF_LIMITS = 3,
	COST_OF_PIN = 4,   /* and one more for each newer build that is passed over */
	COST_OF_MINOR = 4, /* for each minor between the toolkit and a build */
	COST_OF_TORCH_MINOR =
		16, /* extensions compile against torch, and some need its exact minor version */
};

static struct range cuda_of(const struct need_option *option)
{
	return (struct range){option->build.cuda_from, option->build.cuda_to};
}

/*
 * The number of minor versions between a toolkit and what an option was built for; -1 if they are
 * incompatible.
 */
static int distance(const struct need *need, const struct need_option *option, struct version cuda)
{
	struct range built = cuda_of(option);
	struct version nearest = version_compare_shared(cuda, built.from) < 0 ? built.from : built.to;

	if (range_holds(built, cuda))
		return 0;
	/* JAX checks for its minimum version at start-up. */
	if (need->kind < NEED_FRAMEWORK || cuda.part[0] < 11 || nearest.part[0] != cuda.part[0] ||
	    (text_is(need->name, "jax") && !option->build.brings_libraries))
		return -1;
	return abs(cuda.part[1] - nearest.part[1]);
}

static int cost_of(const struct need *need, const struct need_option *option, struct version cuda)
{
	return distance(need, option, cuda) *
		       (text_is(need->name, "torch") ? COST_OF_TORCH_MINOR : COST_OF_MINOR) +
	       (option->rank ? COST_OF_PIN + option->rank : 0);
}

enum gpu_fit fit_build_to_gpu(const struct compat *compat, const char *framework,
			      const struct framework_build *build, struct version cc)
{
	enum gpu_fit fit = build->cuda_to.count ? compat_gpu_fit(compat, cc, build->cuda_to) : GPU_FITS;

	if (!range_holds((struct range){build->cc_min, build->cc_max}, cc))
		return GPU_TOO_OLD;
	/* PyTorch's wheels carry no PTX, unless their own list of architectures says so. */
	return fit == GPU_ONLY_PTX && text_is(framework, "torch") && !build->cc_min.count ? GPU_TOO_OLD : fit;
}

static bool runs_on(const struct compat *compat, const struct need *need, const struct framework_build *build,
		    struct version cc)
{
	if (need->kind == NEED_FRAMEWORK)
		return fit_build_to_gpu(compat, need->name, build, cc) >= GPU_SAME_MAJOR;
	return range_holds((struct range){build->cc_min, build->cc_max}, cc);
}

const struct need_option *fit_option(const struct machine *machine, const struct need *need,
				     struct version cuda)
{
	const struct need_option *best = NULL;

	vec_each (option, need) {
		bool serves = distance(need, option, cuda) >= 0;

		for (size_t i = 0; serves && i < machine->driver.gpu_count; i++)
			serves = runs_on(&machine->compat, need, &option->build, machine->driver.gpus[i].cc);
		/* For any framework but torch, the default build is better than a pinned one of a nearer
		 * minor. */
		if (serves && (!best || ((best->rank || !option->rank || text_is(need->name, "torch")) &&
					 cost_of(need, option, cuda) < cost_of(need, best, cuda))))
			best = option;
	}
	return best;
}

/* Within a major, a later cuDNN can replace an earlier one. Returns false if the majors differ. */
static bool join_cudnn(struct fit *fit, const struct framework_build *build)
{
	struct range both = range_intersect(fit->cudnn, (struct range){build->cudnn_from, build->cudnn_to});

	if (range_is_empty(both))
		both.to = version_cut(both.to, 1);
	fit->cudnn = both;
	fit->needs_cudnn = true;
	return !range_is_empty(both);
}

static bool is_brought(const struct needs *needs, const struct need_option *const *chosen,
		       struct version cudnn)
{
	for (size_t i = 0; i < needs->len; i++)
		if (chosen[i] && needs->items[i].brings_cudnn && !chosen[i]->build.needs_cudnn &&
		    version_compare_shared(version_cut(chosen[i]->build.cudnn_from, 1), cudnn) == 0)
			return true;
	return false;
}

/*
 * A cuDNN that something loads from the toolkit takes priority. Only if there is none does the cuDNN of an
 * image, or of a framework that bundles its own, count as a preference.
 */
static bool choose_cudnn(const struct needs *needs, const struct need_option *const *chosen, struct fit *fit)
{
	for (int is_wish = 0; is_wish <= 1 && !fit->needs_cudnn; is_wish++)
		for (size_t i = 0; i < needs->len; i++) {
			enum need_kind kind = needs->items[i].kind;

			if (!chosen[i] || !chosen[i]->build.needs_cudnn ||
			    (kind == NEED_TOOLKIT || chosen[i]->build.brings_libraries) != is_wish ||
			    (kind != NEED_PROGRAM &&
			     is_brought(needs, chosen,
					is_wish ? (struct version){0} : chosen[i]->build.cudnn_from)))
				continue;
			if (!join_cudnn(fit, &chosen[i]->build))
				return false;
		}
	return true;
}

static bool meet_needs(const struct machine *machine, const struct needs *needs, struct fit *fit)
{
	auto_free const struct need_option **chosen = xcalloc(needs->len + 1, sizeof(void *));

	for (size_t i = 0; i < needs->len; i++) {
		chosen[i] = fit_option(machine, &needs->items[i], fit->cuda);
		if (!chosen[i] && needs->items[i].len)
			return false;
		fit->cost += chosen[i] ? cost_of(&needs->items[i], chosen[i], fit->cuda) : 0;
	}
	return choose_cudnn(needs, chosen, fit);
}

static bool meet_machine(const struct machine *machine, bool asked, struct fit *fit)
{
	const struct driver *driver = &machine->driver;

	fit->in_full = compat_driver_fit(driver, fit->cuda) == DRIVER_FITS;
	fit->needs_compat = compat_driver_fit(driver, fit->cuda) == DRIVER_TOO_OLD;
	for (size_t i = 0; i < driver->gpu_count; i++) {
		enum gpu_fit gpu = compat_gpu_fit(&machine->compat, driver->gpus[i].cc, fit->cuda);

		if (gpu < GPU_SAME_MAJOR)
			return false;
		fit->in_full &= gpu == GPU_FITS;
	}
	return !fit->needs_compat || (asked && machine->is_here && machine_needs_compat(fit->cuda));
}

void fit_cudnns(const struct machine *machine, const struct fit *fit, struct strv *cudnns, char **passed_over)
{
	const struct compat *compat = &machine->compat;
	struct driver driver = machine->driver;
	size_t count = compat->cudnn.len;

	if (fit->needs_compat)
		*driver.release = '\0';
	/*
	 * Try the requested versions from newest to oldest, then later ones of the same major version from
	 * oldest to newest.
	 */
	for (size_t step = 0; step < 2 * count; step++) {
		struct version cudnn = version_of(
			compat->cudnn.items[step < count ? count - 1 - step : step - count].items[0]);
		bool is_later = version_compare_shared(cudnn, fit->cudnn.to) > 0 &&
				cudnn.part[0] == fit->cudnn.to.part[0];

		if (!compat_cudnn_exists(compat, cudnn, fit->cuda) ||
		    !(step < count ? range_holds(fit->cudnn, cudnn) : is_later))
			continue;

		char *problem = compat_cudnn_problem(compat, &driver, cudnn, fit->cuda);

		if (!problem)
			strv_add(cudnns, version_text(cudnn).text);
		else if (!cudnns->len)
			text_replace(passed_over, take(problem));
		free(problem);
	}
}

/* Whether something loads cuDNN from the toolkit, as opposed to bringing its own. */
static bool depends_on_cudnn(const struct machine *machine, const struct needs *needs, struct version cuda)
{
	vec_each (need, needs) {
		const struct need_option *option = fit_option(machine, need, cuda);

		if (option && option->build.needs_cudnn && !option->build.brings_libraries)
			return true;
	}
	return false;
}

/*
 * A cuDNN that was never built for the toolkit may still be installed from a local file. One that cannot run
 * on this machine is rejected.
 */
static bool has_cudnn(const struct machine *machine, const struct needs *needs, const struct fit *fit)
{
	scoped(strv) cudnns = {0};
	auto_free char *problem = NULL;

	fit_cudnns(machine, fit, &cudnns, &problem);
	return cudnns.len || !problem || !depends_on_cudnn(machine, needs, fit->cuda);
}

int fit_compare(const struct fit *a, const struct fit *b)
{
	return a->needs_compat - b->needs_compat
		       ?: (a->cost + COST_OF_LIMITS * !a->in_full) - (b->cost + COST_OF_LIMITS * !b->in_full)
				  ?: version_compare(b->cuda, a->cuda);
}

static int compare_fits(const void *a, const void *b)
{
	return fit_compare(a, b);
}

/* The table's toolkits, and those newer than it that a need names. */
static void list_toolkits(const struct compat *compat, const struct needs *needs, struct strv *toolkits)
{
	vec_each (row, &compat->toolkits)
		strv_add(toolkits, row->items[0]);

	struct version newest = version_of(toolkits->len ? toolkits->items[toolkits->len - 1] : NULL);

	vec_each (need, needs)
		vec_each (option, need)
			if (version_compare_shared(option->build.cuda_from, newest) > 0)
				strv_add_unique(
					toolkits,
					version_text((struct version){2,
								      {option->build.cuda_from.part[0],
								       option->build.cuda_from.part[1]}})
						.text);
}

void fits_find(const struct machine *machine, const struct needs *needs, struct fits *fits)
{
	scoped(strv) toolkits = {0};

	list_toolkits(&machine->compat, needs, &toolkits);
	vec_each (toolkit, &toolkits) {
		struct fit fit = {version_of(*toolkit)};

		if (meet_needs(machine, needs, &fit) && meet_machine(machine, needs->len, &fit) &&
		    (!fit.needs_cudnn || has_cudnn(machine, needs, &fit)))
			*vec_push(fits) = fit;
	}
	vec_sort(fits, compare_fits);
}

const char *fit_describe(const struct machine *machine, struct version cuda)
{
	struct fit fit = {cuda};

	if (!machine->driver.cuda.count)
		return NULL;
	for (size_t i = 0; i < machine->driver.gpu_count; i++) {
		enum gpu_fit gpu = compat_gpu_fit(&machine->compat, machine->driver.gpus[i].cc, cuda);

		if (gpu < GPU_SAME_MAJOR)
			return gpu == GPU_TOO_OLD ? "too new for the GPU"
						  : "older than the GPU: only PTX runs";
	}
	if (!meet_machine(machine, true, &fit))
		return "needs a newer driver";
	if (compat_driver_fit(&machine->driver, cuda) == DRIVER_FITS)
		return "fits here";
	return machine_needs_compat(cuda) ? "fits here, with compat"
					  : "newer than the driver: PTX does not run";
}

void fits_clear(struct fits *fits)
{
	free(take(*fits).items);
}
