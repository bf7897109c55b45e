/* The toolkit that an error asks for, and the shortest way to it from what is installed. */
#include "base/path.h"
#include "explain/answer.h"
#include "host/toolkit.h"
#include "model/library.h"

/* Older toolkits come for Windows only as installers. */
#define OLDEST_FOR_WINDOWS "11.4"

struct demand {
	struct range range;
	struct choice choice; /* those of them that fit the machine, and the project if that is possible */
	VEC(struct provided);
	struct version cudnn; /* the least that will do, within its major */
	bool is_impossible;
};

static void demand_clear(struct demand *demand)
{
	choice_clear(&demand->choice);
	free(demand->items);
}

static struct version cell_version(const struct answer *answer, const char *column)
{
	auto_free char *text = answer_text(answer, answer_cell(answer, column));

	return version_of(text);
}

/* What the error itself asks for. */
static void demand_init(struct demand *demand, const struct answer *answer)
{
	demand->cudnn = answer_version(answer, "cudnn");
	demand->is_impossible =
		!range_narrow(&demand->range, cell_version(answer, "from"), cell_version(answer, "to"));
	vec_each (name, &answer->names) {
		struct provided provided;

		if (!providers_find(&answer->situation->rules.providers, *name, &provided))
			continue;
		range_narrow(&demand->range, provided.range.from, provided.range.to);
		if (text_is(provided.part, "cudnn") && !demand->cudnn.count)
			demand->cudnn = provided.version;
		if (*provided.witness)
			*vec_push(demand) = provided;
	}
}

struct machine advice_machine(const struct answer *answer)
{
	struct version cc = answer_version(answer, "gpu");

	return (struct machine){.is_here = answer_holds(answer, "driver_here"),
				.driver = {.cuda = answer_version(answer, "driver"),
					   .gpu_count = cc.count != 0,
					   .gpus = {{.cc = cc}}},
				.compat = answer->situation->compat};
}

/* Adds torch's major, which extensions must share, and asks the chooser what fits. */
static void demand_fit(struct demand *demand, const struct answer *answer)
{
	struct version torch = answer_version(answer, "torch_cuda.major");
	struct machine machine = advice_machine(answer);

	if (answer_holds(answer, "torch torch_cuda !kind=library") &&
	    !range_narrow(&demand->range, torch, torch))
		demand->is_impossible = true;

	struct toolkit_range within = {demand->range};

	if (answer_holds(answer, "windows"))
		range_narrow(&within.cuda, version_of(OLDEST_FOR_WINDOWS), (struct version){0});
	choose_nearest(&machine, &answer->situation->project, within, &demand->choice);
}

/* The error's range is one of the needs, so any other comes from the project. */
static bool has_project(const struct choice *choice)
{
	return choice->needs.len > 1;
}

/* Whether the chooser ranks this toolkit as high as its best. For a project, it may then be the one that run
 * uses. */
static bool is_among_best(const struct choice *choice, struct version cuda)
{
	vec_each (candidate, choice)
		if (version_matches(cuda, candidate->spec.cuda))
			return candidate->cost == choice->items->cost &&
			       (has_project(choice) || candidate->in_full >= choice->items->in_full);
	return false;
}

static bool holds_part(const struct prefix *prefix, const struct provided *part)
{
	return path_holds(prefix->path, *part->file.text ? part->file.text : part->witness);
}

static bool holds_cudnn(const struct prefix *prefix, struct version wanted)
{
	struct version held = wanted.count ? toolkit_library_version(prefix->path, LIBRARY_CUDNN) : wanted;

	return version_matches(held, version_cut(wanted, 1)) && version_compare_shared(held, wanted) >= 0;
}

static bool holds_all(const struct prefix *prefix, const struct demand *demand)
{
	vec_each (part, demand)
		if (!holds_part(prefix, part))
			return false;
	return holds_cudnn(prefix, demand->cudnn);
}

/* A program that was built with a cuDNN was built with a CUDA that this cuDNN was made for. */
static bool cudnn_admits(const struct compat *compat, struct version cudnn, struct version cuda)
{
	bool is_listed = false;

	vec_each (row, &compat->cudnn) {
		struct version listed = version_of(row->items[0]);

		if (!cudnn.count || version_compare_shared(listed, cudnn) != 0)
			continue;
		if (compat_cudnn_exists(compat, listed, cuda))
			return true;
		is_listed = true;
	}
	return !is_listed;
}

/* A CUDA that the user has chosen stays, wherever the error allows it. */
static bool admits(const struct answer *answer, const struct demand *demand, struct version cuda,
		   bool is_chosen)
{
	return cuda.count &&
	       (is_chosen ? range_holds(demand->range, cuda) : is_among_best(&demand->choice, cuda)) &&
	       cudnn_admits(&answer->situation->compat, demand->cudnn, cuda);
}

static bool is_selected(const struct answer *answer, const struct prefix *prefix)
{
	return text_is(prefix->path, answer->situation->selection.prefix.path);
}

/* The selected prefix if its CUDA will do, else the newest that will; of either, first one that lacks
 * nothing. */
static const struct prefix *nearest_prefix(const struct answer *answer, const struct demand *demand)
{
	const struct situation *situation = answer->situation;
	const struct prefix *best = NULL;
	int best_score = -1;

	vec_each (prefix, &situation->installed) {
		bool is_whole = holds_all(prefix, demand);
		int score = 2 * is_selected(answer, prefix) + is_whole;

		/* Another version of a library makes another prefix, so one that is ready goes first. */
		score += is_whole && demand->cudnn.count ? 4 : 0;
		if ((!prefix->receipt.environment || is_selected(answer, prefix)) &&
		    admits(answer, demand, prefix->receipt.plan.cuda, is_selected(answer, prefix)) &&
		    score >= best_score) {
			best = prefix;
			best_score = score;
		}
	}
	return best;
}

/*
 * The project's toolkit if it cures the error, or else the log's own. If the error only sets a lower bound,
 * the oldest toolkit that fits is taken, because the log may be from a machine with an older driver.
 */
static struct version choose_cuda(const struct answer *answer, const struct demand *demand)
{
	static const char *const preferred[] = {"torch_cuda", "toolkit"};
	struct range asked = demand->range;
	bool wants_oldest = asked.from.count && !asked.to.count,
	     is_capped = asked.to.count || answer_holds(answer, "driver");
	struct version chosen = {0}, common = version_of(COMMON_CUDA);

	if (has_project(&demand->choice) && admits(answer, demand, demand->choice.items->spec.cuda, false))
		return demand->choice.items->spec.cuda;
	for (size_t i = 0; i < COUNT(preferred); i++)
		if (admits(answer, demand, answer_version(answer, preferred[i]), true))
			return answer_version(answer, preferred[i]);
	if (!asked.from.count && !asked.to.count && !demand->cudnn.count)
		return chosen;
	/* Earlier releases of CUDA 11 need the same driver, and refuse today's compilers. */
	if (wants_oldest && admits(answer, demand, version_of("11.8"), false))
		return version_of("11.8");
	vec_each (row, &answer->situation->compat.toolkits)
		if (admits(answer, demand, version_of(row->items[0]), false) &&
		    !(wants_oldest && chosen.count) &&
		    !(chosen.count && !is_capped && version_of(row->items[0]).part[0] > common.part[0]))
			chosen = version_of(row->items[0]);
	return chosen.count ? chosen : asked.from.count ? asked.from : asked.to;
}

/* What a prefix lacks, in the words of `add`. */
struct lack {
	struct strv named; /* libraries that a spec must name, since they make another prefix: "cudnn8" */
	struct strv added; /* the rest, and "static" */
};

static void lack_clear(struct lack *lack)
{
	strv_clear(&lack->named);
	strv_clear(&lack->added);
}

/* `prefix` is NULL for one that is yet to be installed, with the default profile. */
static void lack_init(struct lack *lack, const struct demand *demand, const struct prefix *prefix)
{
	if (demand->cudnn.count && !(prefix && holds_cudnn(prefix, demand->cudnn)))
		strv_add_owned(&lack->named, xasprintf("cudnn%d", demand->cudnn.part[0]));
	vec_each (part, demand) {
		int library = library_find(part->part);
		auto_free char *name = xasprintf("%s%s", part->part, version_text(part->version).text);

		if ((prefix && holds_part(prefix, part)) ||
		    (library == LIBRARY_CUDNN && demand->cudnn.count && !part->is_static))
			continue;
		if (library >= 0 && (part->version.count || !prefix || library_table[library].always_named))
			strv_add_unique(&lack->named, name);
		else if (prefix ? !path_holds(prefix->path, part->witness) : part->is_optional)
			strv_add_unique(&lack->added, name);
		if (part->is_static)
			strv_add_unique(&lack->added, "static");
	}
}

static char *installing_command(struct version cuda, const struct demand *demand)
{
	scoped(lack) lack = {0};

	lack_init(&lack, demand, NULL);

	bool is_static = strv_remove(&lack.added, "static");
	auto_free char *named = strv_join(&lack.named, "-");
	auto_free char *with = strv_join(&lack.added, ",");
	auto_free char *spec = xasprintf("%s%s%s", version_text(cuda).text, *named ? "-" : "", named);

	return xasprintf("cudaenv install %s%s%s%s && cudaenv use %s", spec, *with ? " --with " : "", with,
			 is_static ? " --static" : "", spec);
}

/* `first`, which may be "", and then the adding of what is lacking. */
static char *adding_command(const char *first, const struct lack *lack)
{
	struct strbuf out = {0};

	strbuf_puts(&out, first);
	if (lack->named.len || lack->added.len) {
		strbuf_separate(&out, " && ");
		strbuf_puts(&out, "cudaenv add");
	}
	vec_each (name, &lack->named)
		strbuf_printf(&out, " %s", *name);
	vec_each (name, &lack->added)
		strbuf_printf(&out, " %s", *name);
	if (!out.len)
		strbuf_puts(&out, "cudaenv exec -- COMMAND");
	return strbuf_detach(&out);
}

/* A pin and the global choice follow a library into its new prefix; this shell's choice does not. */
static bool can_add(const struct answer *answer, const struct prefix *prefix, const struct lack *lack)
{
	const struct selection *selection = &answer->situation->selection;

	if (prefix->receipt.adopted)
		return !lack->named.len && !lack->added.len;
	return !lack->named.len || (is_selected(answer, prefix) && selection->spec.kind == SPEC_VERSION &&
				    (selection->origin == ORIGIN_PIN || selection->origin == ORIGIN_GLOBAL));
}

char *advice_get(const struct answer *answer)
{
	scoped(demand) demand = {0};

	demand_init(&demand, answer);
	demand_fit(&demand, answer);
	if (demand.is_impossible)
		return NULL;

	const struct prefix *prefix = nearest_prefix(answer, &demand);
	struct version cuda =
		prefix ? version_cut(prefix->receipt.plan.cuda, 2) : choose_cuda(answer, &demand);
	scoped(lack) lack = {0};

	if (cuda.count && version_compare(cuda, version_of(OLDEST_FOR_WINDOWS)) < 0 &&
	    answer_holds(answer, "windows"))
		return NULL;
	lack_init(&lack, &demand, prefix);
	if (!cuda.count)
		return adding_command("cudaenv install auto && cudaenv local auto", &lack);
	if (!prefix || !can_add(answer, prefix, &lack))
		return installing_command(cuda, &demand);

	auto_free char *use = xasprintf("cudaenv use %s", prefix->name);

	return adding_command(is_selected(answer, prefix) ? "" : use, &lack);
}

/* The name of an installed prefix that lacks nothing, if it is, or is not, the selected one. */
static char *whole_prefix(const struct answer *answer, bool selected)
{
	scoped(demand) demand = {0};

	demand_init(&demand, answer);
	demand_fit(&demand, answer);

	const struct prefix *prefix = demand.is_impossible ? NULL : nearest_prefix(answer, &demand);

	return prefix && holds_all(prefix, &demand) && is_selected(answer, prefix) == selected
		       ? xstrdup(prefix->name)
		       : NULL;
}

char *advice_serves(const struct answer *answer)
{
	return whole_prefix(answer, false);
}

char *advice_already(const struct answer *answer)
{
	return whole_prefix(answer, true);
}

char *advice_wanted(const struct answer *answer)
{
	scoped(demand) demand = {0};
	scoped(strv) wants = {0};

	demand_init(&demand, answer);
	if (demand.range.from.count || demand.range.to.count)
		strv_add_owned(&wants, range_describe_cuda(demand.range));
	if (demand.cudnn.count)
		strv_add_owned(&wants,
			       xasprintf("cuDNN %s", version_text(version_cut(demand.cudnn, 2)).text));
	vec_each (part, &demand) {
		auto_free char *want = xasprintf("%s %s", part->title, version_text(part->version).text);

		if (part->version.count && !text_is(part->part, "cudnn"))
			strv_add_unique(&wants, want);
	}
	return wants.len ? strv_join(&wants, " and ") : NULL;
}

char *advice_oldest(const struct answer *answer)
{
	scoped(demand) demand = {0};

	demand_init(&demand, answer);
	return demand.range.from.count ? xstrdup(version_text(demand.range.from).text) : NULL;
}
