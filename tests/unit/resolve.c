/* resolve as a table: what is held, what is asked for, what the sources offer, and the plan that must result.
 */
#include "resolve/resolve.h"
#include "net/digest.h"
#include "unit.h"

/* A source is "[partial] RELEASE; RELEASE...", or "down". A release is "PRODUCT LABEL [for MAJOR] NAME...
 * [gccN]".
 */
#define COMPILER "nvcc cudart"
#define OLD "cuda 12.4.0 " COMPILER " cublas npp; cudnn 9.1.0 for 12 cudnn; cutensor 2.3.0 for 12 cutensor"
#define NEW                                                                                                  \
	OLD "; cuda 12.4.1 " COMPILER " cublas npp; cudnn 9.11.0 for 12 cudnn; cutensor 2.4.0 for 12 "       \
	    "cutensor"

static const struct example {
	const char *why;
	const char *earlier, *earlier_offer; /* what is held is the plan of these */
	const char *request, *offer;         /* sources are separated by '|' */
	const char *expected;                /* an error starts with '!' */
} examples[] = {
	{"the newest release, and of a profile what there is", NULL, NULL, "12.4 default", NEW,
	 "12.4.1: cudart nvcc cublas"},
	{"a named component is never skipped", NULL, NULL, "12.4 default +cufft", NEW,
	 "!no component libcufft"},
	{"without", NULL, NULL, "12.4 full -cublas", NEW, "12.4.1: cudart nvcc npp"},
	{"runtime", NULL, NULL, "12.4-cudnn runtime", NEW,
	 "12.4.1: cudart(runtime) cudnn=9.11.0(runtime) cublas(runtime)"},
	{"what is held needs no source", "12.4-cudnn default", OLD, "12.4-cudnn default", "down",
	 "12.4.0: cudart nvcc cudnn=9.1.0 cublas"},
	{"an addition is of the held release", "12.4 compiler", OLD, "12.4 +npp", NEW,
	 "12.4.0: cudart nvcc npp"},
	{"a profile that the source cannot add", "12.4 compiler", OLD, "12.4 full",
	 "cuda 12.6.0 " COMPILER " cublas", "!has no CUDA 12.4"},
	{"a later profile takes back a without", "12.4 full -npp", OLD, "12.4 full", OLD,
	 "12.4.0: cudart nvcc cublas npp"},
	{"a compiler widens the libraries", "12.4-cudnn runtime", OLD, "12.4 compiler", OLD,
	 "12.4.0: cudart nvcc cudnn=9.1.0 cublas(runtime)"},
	{"static needs no source", "12.4 default", OLD, "12.4 static", "down",
	 "12.4.0: cudart(static) nvcc(static) cublas(static)"},
	{"an upgrade carries the request over", "12.4-cudnn9.1 compiler +npp +cutensor", OLD, "12.4 upgrade",
	 NEW, "12.4.1: cudart nvcc cudnn=9.1.0 cublas cutensor=2.4.0 npp"},
	{"an upgrade never goes back", "12.4-cudnn default", NEW, "12.4 upgrade", OLD,
	 "12.4.1: cudart nvcc cudnn=9.11.0 cublas"},
	{"an upgrade keeps a library that no source has", "12.4-cudnn compiler", OLD, "12.4 upgrade",
	 "cuda 12.4.1 " COMPILER, "12.4.1: cudart nvcc cudnn=9.1.0"},
	{"but not for another major", "12-cudnn compiler", OLD, "latest upgrade", "cuda 13.0.2 " COMPILER,
	 "!has no cuDNN for CUDA 13.0.2"},
	{"a new release brings what its profile has gained", "11.8 default",
	 "cuda 11.8.0 " COMPILER " cublas", "12.4 upgrade", "cuda 12.4.1 " COMPILER " cublas nvjitlink",
	 "12.4.1: cudart nvcc cublas nvjitlink"},
	{"needs have needs", NULL, NULL, "12.4 compiler +cusolver",
	 "cuda 12.4.1 " COMPILER " cublas cusolver cusparse nvjitlink npp",
	 "12.4.1: cudart nvcc cublas cusolver cusparse nvjitlink"},
	{"without beats a need", NULL, NULL, "12.4-cutensor compiler -cublas", NEW,
	 "12.4.1: cudart nvcc cutensor=2.4.0"},
	{"before 11.8 nvprof has the profiler's headers", NULL, NULL, "11.7 default",
	 "cuda 11.7.1 " COMPILER " nvprof", "11.7.1: cudart nvcc nvprof"},
	{"the newest library that the GPU can run", NULL, NULL, "12.4-cudnn9 compiler volta", NEW,
	 "12.4.1: cudart nvcc cudnn=9.1.0"},
	{"or the one asked for", NULL, NULL, "12.4-cudnn9.11 compiler volta", NEW,
	 "12.4.1: cudart nvcc cudnn=9.11.0"},
	{"the next source after one that is down", NULL, NULL, "12.4 compiler", "down|" OLD,
	 "12.4.0: cudart nvcc"},
	{"a library from the source that has it", NULL, NULL, "12.4-nccl compiler",
	 OLD "|partial nccl 2.21.5 for 12 nccl", "12.4.0: cudart nvcc nccl=2.21.5"},
	{"a compiler from the next source, of the same minor", NULL, NULL, "12 default",
	 "partial cuda 12.4 cudart cublas|cuda 12.4.1 " COMPILER " cublas; cuda 12.6.0 " COMPILER,
	 "12.4: cudart nvcc=12.4.1 cublas"},
	{"what one source leaves out of a profile, the next fills", NULL, NULL, "12.4 full",
	 "partial cuda 12.4 " COMPILER "|" OLD, "12.4: cudart nvcc cublas=12.4.0 npp=12.4.0"},
	{"a build that this system's libstdc++ serves comes first", NULL, NULL, "12.4-nccl compiler",
	 OLD "|partial nccl 2.30.0 for 12 nccl gcc99|partial nccl 2.21.5 for 12 nccl",
	 "12.4.0: cudart nvcc nccl=2.21.5"},
	{"or else the one that asks least", NULL, NULL, "12.4-nccl compiler",
	 OLD "|partial nccl 2.30.0 for 12 nccl gcc99; nccl 2.26.0 for 12 nccl gcc98; nccl 2.25.0 for 12 nccl "
	     "gcc98",
	 "12.4.0: cudart nvcc nccl=2.26.0"},
	{"no compiler anywhere", NULL, NULL, "12.4 default", "partial cuda 12.4 cudart cublas",
	 "!nvcc for CUDA 12.4 on linux-x86_64 is not available"},
	{"a library's need that a partial source lacks", NULL, NULL, "12.4-cudss compiler",
	 "partial cuda 12.4 " COMPILER "; cudss 0.7.1 for 12 cudss",
	 "!cublas for CUDA 12.4 on linux-x86_64 is not available"},
	{"minors never stand in for a release", NULL, NULL, "12.4.1 compiler",
	 "down|partial cuda 12.4 " COMPILER, "!is down"},
};

/* Calls for each release of the product, with its words. */
#define each_release(source, product, words)                                                                 \
	vec_each (release, (const struct strv *)(source)->state)                                             \
		if (strv_clear(&(words)), strv_split(&(words), *release, " "),                               \
		    text_is((words).items[0], product))

static int list_labels(struct source *source, const char *product, const struct platform *platform,
		       struct strv *labels, struct error *err)
{
	scoped(strv) words = {0};

	(void)platform;
	if (strv_has(source->state, "down"))
		return error_of(err, ERROR_UNREACHABLE, "the source is down");
	each_release (source, product, words)
		strv_add(labels, words.items[1]);
	return 0;
}

static int offer(struct source *source, const struct query *query, struct components *offered,
		 struct error *err)
{
	scoped(strv) words = {0};

	if (strv_has(source->state, "down"))
		return error_of(err, ERROR_UNREACHABLE, "the source is down");
	each_release (source, query->product, words) {
		if (!text_is(words.items[1], query->label) ||
		    (text_is(words.items[2], "for") &&
		     version_of(words.items[3]).part[0] != query->cuda.part[0]))
			continue;
		vec_each (wish, query->wanted) {
			auto_free char *location = xasprintf("%s-%s", wish->name, query->label);
			struct component found = {.version = words.items[1], .location = location};
			const char *name = catalog_short_name(&source->owner->catalog, wish->name);

			found.least_gcc = version_of(text_after(words.items[words.len - 1], "gcc")).part[0];
			digest_text(location, strlen(location), found.sha256);
			for (size_t i = 2; i < words.len; i++)
				if (text_is(words.items[i], name))
					components_add_part(offered, &found, wish);
		}
	}
	return 0;
}

static void forget(struct source *source)
{
	strv_clear(source->state);
	free(source->state);
}

static void ignore_note(struct reporter *self, const char *text)
{
	(void)self, (void)text;
}

static void open_sources(const char *description, struct sources *sources)
{
	static const struct source_kind
		whole = {.is_complete = true, .releases = list_labels, .offer = offer, .close = forget},
		partial = {.knows_minors = true, .releases = list_labels, .offer = offer, .close = forget};
	scoped(strv) texts = {0};
	static struct reporter silent = {ignore_note};

	sources->reporter = &silent;
	catalog_load(&sources->catalog);
	strv_split(&texts, description, "|");
	vec_each (text, &texts) {
		const char *rest = text_after(*text, "partial ");
		struct strv *releases = xcalloc(1, sizeof(*releases));

		strv_split(releases, rest ?: *text, ";");
		*vec_push(sources) = (struct source){.kind = rest ? &partial : &whole,
						     .shown = xstrdup("it"),
						     .owner = sources,
						     .state = releases};
	}
}

static void read_request(const struct table *catalog, const struct strv *words, struct request *request)
{
	assert_done(spec_parse(words->items[0], &request->spec, &err));
	vec_each (word, words) {
		scoped(strv) names = {0};

		if (strchr("+-", **word))
			assert_done(catalog_resolve(catalog, *word + 1,
						    **word == '-' ? &request->without : &names, &err));
		vec_each (name, &names)
			request_wish(&request->with, *name, false, false);
		if (text_matches(*word, "compiler default full runtime"))
			assert_done(request_set_profile(request, *word, &err));
	}
	request->with_static = strv_has(words, "static");
}

static char *describe(const struct table *catalog, const struct plan *plan)
{
	struct strbuf text = {0};

	strbuf_printf(&text, "%s:", version_text(plan->cuda).text);
	vec_each (archive, &plan->components) {
		bool of_release = text_is(archive->version, version_text(plan->cuda).text);

		strbuf_printf(&text, " %s%s%s%s%s", catalog_short_name(catalog, archive->name),
			      of_release ? "" : "=", of_release ? "" : archive->version,
			      archive->libraries_only ? "(runtime)" : "",
			      archive->with_static ? "(static)" : "");
	}
	return strbuf_detach(&text);
}

/* Replaces `plan`, which is what is held, and describes the outcome. */
static char *solve(const char *asked, const char *offered, struct plan *plan)
{
	scoped(sources) sources = {0};
	scoped(strv) words = {0};
	scoped(strv) notes = {0};
	scoped(request) newer = {0};
	scoped(request) request = {0};
	scoped(machine)
		volta = {.is_here = true, .driver = {.gpu_count = 1, .gpus = {{"V100", {2, {7, 0}}}}}};
	struct error err;

	compat_init(&volta.compat);
	open_sources(offered, &sources);
	strv_split(&words, asked, " ");
	read_request(&sources.catalog, &words, &newer);
	contents_request_of(plan, &request);
	contents_merge(&sources.catalog, &request, &newer);

	struct problem problem = {&request, plan, &sources,
				  .machine = strv_has(&words, "volta") ? &volta : NULL,
				  .upgrade = strv_has(&words, "upgrade")};

	if (resolve(&problem, plan, &notes, &err) < 0)
		return xasprintf("!%s", err.message);
	assert_true(contents_meet(&sources.catalog, plan, &newer));
	return describe(&sources.catalog, plan);
}

TEST(each_request_gives_its_plan)
{
	each_of(example, examples)
	{
		scoped(plan) plan = {0};

		if (example->earlier)
			free(solve(example->earlier, example->earlier_offer, &plan));

		auto_free char *outcome = solve(example->request, example->offer, &plan);

		if (*example->expected == '!' ? *outcome != '!' || !strstr(outcome, example->expected + 1)
					      : !text_is(outcome, example->expected))
			fail_msg("%s: '%s', not '%s'", example->why, outcome, example->expected);
	}
}

TEST(components_go_by_the_names_that_people_type)
{
	static const char *const cases[][2] = {{"compute-sanitizer", "cuda_sanitizer_api"},
					       {"cuda-gdb", "cuda_gdb"},
					       {"libnccl2", "nccl"},
					       {"nvidia-nccl-cu12", "nccl"},
					       {"libcublas-dev-12-4", "libcublas"},
					       {"libcudss0-cuda-12", "libcudss"},
					       {"cuSPARSELt", "libcusparse_lt"},
					       {"cusparse", "libcusparse"},
					       {"Nsight-Systems", "nsight_systems"},
					       {"libnvinfer10", "tensorrt"},
					       {"cccl", "cuda_cccl cccl"}};
	scoped(table) catalog = {0};

	catalog_load(&catalog);
	each_of(row, cases)
	{
		scoped(strv) names = {0};

		assert_done(catalog_resolve(&catalog, (*row)[0], &names, &err));

		auto_free char *list = strv_join(&names, " ");

		assert_string_equal(list, (*row)[1]);
	}
	library_each (i)
		assert_string_equal(catalog_cell(&catalog, library_table[i].component, "product"),
				    library_table[i].name);
}

int main(void)
{
	const struct CMUnitTest tests[] = {cmocka_unit_test(each_request_gives_its_plan),
					   cmocka_unit_test(components_go_by_the_names_that_people_type)};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
