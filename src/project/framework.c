#include "project/framework.h"

static const char *const packages[][2] = {
	{"torch", "torch pytorch pytorch-[cg]pu libtorch"},
	{"tensorflow", "tensorflow tensorflow-[cg]pu tensorflow-rocm tensorflow-base"},
	{"jax", "jax jaxlib jax-cuda*-plugin jax-cuda*-pjrt jax-rocm*-plugin"},
	{"onnxruntime", "onnxruntime onnxruntime-gpu onnxruntime-rocm"},
	{"cupy", "cupy cupy-cuda[0-9]* cupy-rocm*"},
	{"vllm", "vllm"},
	{"ctranslate2", "ctranslate2"},
};

const char *framework_of_package(const char *package)
{
	for (size_t i = 0; i < COUNT(packages); i++)
		if (text_matches(package, packages[i][1]))
			return packages[i][0];
	return NULL;
}

/* "12.1" is that minor, "12" that major, and "12.1+" the rest of that major. */
static struct range read_cell(const struct table *table, const struct strv *row, const char *column)
{
	const char *cell = table_cell(table, row, column);
	struct version from = version_cut(version_of(cell), 2);

	return (struct range){from, text_ends(cell, "+") ? version_cut(from, 1) : from};
}

static struct range releases_of(const struct table *table, const struct strv *row)
{
	return (struct range){version_of(table_cell(table, row, "from")),
			      version_of(table_cell(table, row, "to"))};
}

static struct need_option read_row(const struct table *table, const struct strv *row,
				   const struct framework_query *query)
{
	struct range cuda = range_intersect(read_cell(table, row, "cuda"),
					    (struct range){query->cuda, query->cuda}),
		     cudnn = read_cell(table, row, "cudnn");
	bool brings = query->with_wheels || text_is(table_cell(table, row, "kind"), "bundled");

	return (struct need_option){
		.build = {ACCELERATOR_CUDA, cuda.from, cuda.to, cudnn.from, cudnn.to,
			  .cc_min = version_of(table_cell(table, row, "cc_min")),
			  .needs_cudnn = cudnn.from.count && !brings, .brings_libraries = brings},
		.release = range_intersect(releases_of(table, row), query->releases).to,
		.is_elsewhere = text_is(table_cell(table, row, "index"), "other") && !query->cuda.count &&
				query->choice != CHOICE_ANY,
	};
}

/* Whether an earlier option, from `first` on, serves wherever this one would. */
static bool is_covered(const struct need *need, size_t first, const struct framework_build *build)
{
	for (size_t i = first; i < need->len; i++) {
		const struct framework_build *earlier = &need->items[i].build;

		if (version_compare(earlier->cuda_from, build->cuda_from) == 0 &&
		    version_compare(earlier->cc_min, build->cc_min) <= 0 &&
		    (!build->needs_cudnn || earlier->cudnn_from.part[0] == build->cudnn_from.part[0]))
			return true;
	}
	return false;
}

/* A build from another index ranks just after PyPI's builds of the same and later releases. */
static int rank_elsewhere(const struct need *need, size_t first, struct version release)
{
	int rank = 1;

	for (size_t i = first; i < need->len; i++)
		rank += !need->items[i].is_elsewhere &&
			version_compare_shared(need->items[i].release, release) >= 0;
	return need->len > first ? rank : 0;
}

bool framework_add_options(const struct table *table, const struct framework_query *query, struct need *need)
{
	size_t first = need->len;
	struct range newest = {0};
	int passed = 0;

	for (int elsewhere = 0; elsewhere <= (query->choice == CHOICE_PYPI_FIRST); elsewhere++)
		for (size_t i = table->len; i--;) {
			const struct strv *row = &table->items[i];
			struct range releases = range_intersect(releases_of(table, row), query->releases);
			bool is_unofficial = text_is(table_cell(table, row, "index"), "unofficial");

			if (!text_is(row->items[0], query->name) || range_is_empty(releases) ||
			    (is_unofficial && query->cuda.count < 2))
				continue;

			struct need_option option = read_row(table, row, query);

			if (option.is_elsewhere != elsewhere || is_covered(need, first, &option.build) ||
			    range_is_empty((struct range){option.build.cuda_from, option.build.cuda_to}))
				continue;
			if (need->len == first)
				newest = releases;
			else if (version_compare(need->items[need->len - 1].build.cuda_from,
						 option.build.cuda_from) != 0)
				passed++;
			if (elsewhere)
				option.rank = rank_elsewhere(need, first, option.release);
			else if (version_compare(releases.to, newest.to) != 0)
				option.rank = passed ?: need->len > first;
			need->brings_cudnn |= option.build.brings_libraries && !text_is(query->name, "cupy");
			*vec_push(need) = option;
		}
	return need->len > first;
}

char *framework_gap(const struct table *table, const struct framework_query *query)
{
	struct version newest = {0};

	vec_each (row, table)
		if (text_is(row->items[0], query->name) &&
		    version_compare(releases_of(table, row).to, newest) > 0)
			newest = releases_of(table, row).to;
	if (version_compare_shared(query->releases.from, newest) > 0)
		return xasprintf("cudaenv's tables end at %s, and a later release is known only once it is "
				 "installed or locked",
				 version_text(newest).text);
	return xstrdup("cudaenv's tables have no CUDA build of it");
}
