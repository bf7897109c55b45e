#include "check/suggest.h"
#include "host/compat.h"

enum {
	SUGGEST_PATIENCE_MS = 10000
};

/* One party with a say: the driver, a GPU or the need. Bit N of `admits` is row N of the toolkit table. */
struct party {
	char *demand;
	uint64_t admits;
};

struct parties {
	VEC(struct party);
};

static void parties_release(struct parties *parties)
{
	vec_each (party, parties)
		free(party->demand);
	free(take(*parties).items);
}

static struct version toolkit_at(const struct compat *compat, size_t row)
{
	return version_of(compat->toolkits.items[row].items[0]);
}

static size_t toolkit_count(const struct compat *compat)
{
	return compat->toolkits.len < 64 ? compat->toolkits.len : 64;
}

static bool option_suits(const struct build_option *option, const struct driver *driver, struct version cuda)
{
	for (size_t i = 0; i < driver->gpu_count; i++)
		if (version_compare_shared(driver->gpus[i].cc, option->cc_min) < 0)
			return false;
	return range_holds(&option->cuda, cuda);
}

static const struct build_option *option_for(const struct need *need, const struct driver *driver,
					     struct version cuda)
{
	vec_each (option, need)
		if (option_suits(option, driver, cuda))
			return option;
	return NULL;
}

static char *describe_need(const struct need *need)
{
	scoped(strv) ranges = {0};

	for (size_t i = need->len; i--;) {
		auto_free char *range = range_text(&need->items[i].cuda);

		strv_add_unique(&ranges, range);
	}

	auto_free char *joined = strv_join(&ranges, " or ");

	return xasprintf("%s needs %s", need->title,
			 ranges.len > 4 ? "one of several CUDA releases" : joined);
}

static void list_parties(const struct compat *compat, const struct driver *driver, const struct need *need,
			 struct parties *parties)
{
	if (need->len) {
		struct party *party = vec_push(parties);

		party->demand = describe_need(need);
		for (size_t row = 0; row < toolkit_count(compat); row++)
			party->admits |= (uint64_t)(option_for(need, &(struct driver){0},
							       toolkit_at(compat, row)) != NULL)
					 << row;
	}
	if (driver->cuda.count) {
		struct party *party = vec_push(parties);

		party->demand = xasprintf("the driver%s%s serves CUDA up to %s", *driver->release ? " " : "",
					  driver->release, version_text(driver->cuda).text);
		for (size_t row = 0; row < toolkit_count(compat); row++)
			party->admits |= (uint64_t)(compat_driver_fit(driver, toolkit_at(compat, row)) !=
						    DRIVER_TOO_OLD)
					 << row;
	}
	for (const struct gpu *gpu = driver->gpus; gpu < driver->gpus + driver->gpu_count; gpu++) {
		auto_free char *range = compat_toolkit_range(compat, gpu->cc);
		struct party *party = vec_push(parties);

		party->demand = xasprintf("the %s (compute capability %s) needs %s", gpu->name,
					  version_text(gpu->cc).text, range);
		for (size_t row = 0; row < toolkit_count(compat); row++)
			party->admits |= (uint64_t)(compat_gpu_fit(compat, gpu->cc,
								   toolkit_at(compat, row)) >= GPU_SAME_MAJOR)
					 << row;
	}
}

static int collision(const struct parties *parties, const struct need *need, const struct driver *driver,
		     struct error *err)
{
	scoped(strv) demands = {0};

	vec_each (one, parties)
		vec_each (other, parties)
			if (one < other && !(one->admits & other->admits))
				return error_set(err, "nothing fits: %s, but %s", one->demand, other->demand);
	vec_each (party, parties)
		strv_add_unique(&demands, party->demand);

	auto_free char *all = strv_join(&demands, "; ");

	if (need->len && driver->gpu_count)
		return error_set(err, "nothing fits: no build of %s and of its cuDNN serves the %s (%s)",
				 need->title, driver->gpus[0].name, all);
	return error_set(err, "nothing fits: %s", all);
}

/* Adds the toolkit with each cuDNN that suits, newest first, and then alone unless a cuDNN that exists is
 * needed. */
static void add_specs(const struct compat *compat, const struct driver *driver,
		      const struct build_option *option, struct version cuda, struct suggestion *suggestion)
{
	auto_free char *passed_over = NULL;
	bool is_best = !suggestion->specs.len, exists = false;

	for (size_t row = compat->cudnn.len; row-- && !option->no_cudnn;) {
		struct version cudnn = version_of(compat->cudnn.items[row].items[0]);

		if (!compat_cudnn_exists(compat, cudnn, cuda) ||
		    !range_holds(&(struct range){.from = option->cudnn_from, .to = option->cudnn_to}, cudnn))
			continue;

		char *problem = compat_cudnn_problem(compat, driver, cudnn, cuda);

		if (problem)
			text_replace(&passed_over, problem);
		/* The major alone says as much while nothing holds the minor back. */
		if (!problem && !exists && option->cudnn_to.count < 2)
			strv_add(&suggestion->specs, spec_of(cuda, version_cut(cudnn, 1)).text);
		if (!problem)
			strv_add(&suggestion->specs, spec_of(cuda, cudnn).text);
		exists = true;
	}
	if (!exists || !option->cudnn_from.count)
		strv_add(&suggestion->specs, spec_of(cuda, (struct version){0}).text);
	if (is_best && suggestion->specs.len && passed_over)
		strv_add(&suggestion->reasons, passed_over);
	if (is_best && !exists && option->cudnn_from.count)
		strv_add_owned(
			&suggestion->reasons,
			xasprintf(
				"it needs cuDNN %s, which has to come from a file of your own: --cudnn FILE",
				version_text(option->cudnn_from).text));
}

/* Toolkits that the driver and every GPU serve in full come before those with limits. */
static bool fits_in_full(const struct compat *compat, const struct driver *driver, struct version cuda)
{
	for (size_t i = 0; i < driver->gpu_count; i++)
		if (compat_gpu_fit(compat, driver->gpus[i].cc, cuda) != GPU_FITS)
			return false;
	return compat_driver_fit(driver, cuda) == DRIVER_FITS;
}

int suggest_versions(const struct driver *driver, const struct need *need, struct suggestion *suggestion,
		     struct error *err)
{
	scoped(compat) compat = {0};
	scoped(parties) parties = {0};
	uint64_t admitted = UINT64_MAX;

	compat_init(&compat);
	list_parties(&compat, driver, need, &parties);
	vec_each (party, &parties) {
		admitted &= party->admits;
		strv_add_unique(&suggestion->reasons, party->demand);
	}
	if (!driver->cuda.count)
		strv_add(&suggestion->reasons,
			 "there is no NVIDIA driver here, so neither driver nor GPU has a say");
	for (int in_full = 1; in_full >= 0; in_full--)
		for (size_t row = toolkit_count(&compat); row--;) {
			struct version cuda = toolkit_at(&compat, row);
			const struct build_option *option =
				need->len ? option_for(need, driver, cuda) : &(struct build_option){0};
			bool is_best = !suggestion->specs.len;

			if (!(admitted >> row & 1) || !option ||
			    fits_in_full(&compat, driver, cuda) != in_full)
				continue;
			add_specs(&compat, driver, option, cuda, suggestion);
			if (is_best && suggestion->specs.len &&
			    compat_driver_fit(driver, cuda) == DRIVER_SAME_MAJOR)
				strv_add(&suggestion->reasons, "that driver runs this toolkit's machine code "
							       "but not its PTX: build with -arch=native");
		}
	return suggestion->specs.len ? 0 : collision(&parties, need, driver, err);
}

int suggest_for_machine(const char *need_text, struct suggestion *suggestion, struct error *err)
{
	scoped(need) need = {0};
	struct driver driver;

	if (!need_text)
		need_from_python(&need);
	if ((need_text && need_parse(need_text, &need, err) < 0) ||
	    driver_probe(&driver, false, SUGGEST_PATIENCE_MS, err) < 0)
		return -1;
	return suggest_versions(&driver, &need, suggestion, err);
}

void suggestion_release(struct suggestion *suggestion)
{
	strv_release(&suggestion->specs);
	strv_release(&suggestion->reasons);
}
