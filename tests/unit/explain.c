/* The tables that explain reads, and its reading of a log however that was printed. */
#include "base/environ.h"
#include "explain/answer.h"
#include "explain/log_pattern.h"
#include "model/library.h"
#include "unit.h"

static struct situation situation;

static bool is_component(const char *name)
{
	const struct table *components = &situation.rules.providers.components;

	vec_each (row, components)
		if (text_is(table_cell(components, row, "alias"), name))
			return true;
	return library_find(name) >= 0;
}

TEST(every_provider_is_a_component_or_library_and_every_library_has_one)
{
	const struct table *providers = &situation.rules.providers.table;

	vec_each (row, providers)
		if (!text_is(row->items[0], "driver") && !is_component(row->items[0]))
			fail_msg("%s is no component", row->items[0]);
	library_each (index) {
		auto_free char *soname = xasprintf("%s.so.7", library_table[index].shared);
		struct provided provided;

		assert_true(providers_find(&situation.rules.providers, soname, &provided));
		assert_string_equal(provided.part, library_table[index].name);
	}
}

TEST(a_name_gives_its_part_in_every_spelling)
{
	static const char *const cases[][4] = {
		{"nccl.h", "nccl", "header", "any CUDA"},
		{"../include/cub/cub.cuh", "cccl", "header", "CUDA 11.0 or later"},
		{"cuda_fp8.h", "cudart", "header", "CUDA 11.8 or later"},
		{"-lnppc", "npp", "link", "any CUDA"},
		{"-lcuda", "driver", "link", "any CUDA"},
		{"/opt/lib/libcublasLt_static.a", "cublas", "link", "any CUDA"},
		{"CUDA::nvjpeg", "nvjpeg", "cmake", "any CUDA"},
		{"CUDA_nppicom_LIBRARY", "npp", "cmake", "CUDA 10.2 or older"},
		{"libcusparseLt.so.0", "cusparselt", "library", "any CUDA"},
		{"libcufft.so.11", "cufft", "library", "CUDA 12.0 to 12.9"},
		{"cudart64_110.dll", "cudart", "library", "CUDA 11.0 to 11.8"},
		{"nvrtc64_120_0.dll", "nvrtc", "library", "CUDA 12"},
		{"libnvrtc-builtins.so.12.0", "nvrtc", "library", "CUDA 12.0"},
		{"/usr/local/cuda/bin/ptxas", "nvcc", "program", "any CUDA"},
		{"cusolverDnCreate", "cusolver", "symbol", "any CUDA"},
		{"cuInit", "driver", "symbol", "any CUDA"},
		{"TensorRT", "tensorrt", "package", "any CUDA"},
	};
	static const char *const others[] = {"libz.so.1",    "curses.h",   "-lcurl", "libnccl-net.so",
					     "cuda_utils.h", "libcudf.so", "current"};
	struct provided provided;

	each_of(it, cases)
	{
		assert_true(providers_find(&situation.rules.providers, (*it)[0], &provided));

		auto_free char *range = range_describe_cuda(provided.range);

		assert_string_equal(provided.part, (*it)[1]);
		assert_string_equal(provided.kind, (*it)[2]);
		assert_string_equal(range, (*it)[3]);
	}
	each_of(it, others) assert_false(providers_find(&situation.rules.providers, *it, &provided));
}

/* Adds the keys that a table's texts read, after checking that each text can be looked for. */
static void add_read_keys(const struct table *table, struct strv *keys)
{
	vec_each (row, table) {
		scoped(strv) texts = {0};

		pattern_texts(&texts, table_cell(table, row, "texts"), &situation.rules.terms);
		strv_split(keys, table_cell(table, row, "sets"), "= ");
		vec_each (text, &texts) {
			scoped(pattern) pattern = {0};

			if (**text != '#' && *row->items[0] != '@' &&
			    !pattern_parse(*text, &situation.rules.terms, &pattern))
				fail_msg("'%s' starts with too few letters, or has an unknown term", *text);
			vec_each (step, &pattern)
				if (step->kind >= STEP_NUMBER)
					strv_add_unique(keys, step->text);
		}
	}
}

static void check_conditions(const char *conditions, const struct strv *keys)
{
	scoped(strv) tests = {0};

	strv_split(&tests, conditions, " |");
	vec_each (test, &tests) {
		char *key = *test + strspn(*test, "?!");

		if (!strv_has(keys, key))
			key[strcspn(key, ".=<>")] = '\0';
		if (!strv_has(keys, key))
			fail_msg("nothing gives '%s'", key);
	}
}

static void check_keys(const struct table *table, const struct strv *keys)
{
	static const char *const sentences[] = {"from", "to", "cause", "remedy", "text"};

	vec_each (row, table) {
		assert_int_equal(row->len, table->columns.len);
		check_conditions(table_cell(table, row, "when"), keys);
		each_of(column, sentences) for (const char *at = table_cell(table, row, *column);
						(at = strchr(at, '{')); at++)
		{
			auto_free char *inside = xstrndup(at + 1, strcspn(at + 1, "}"));

			check_conditions(inside, keys);
		}
	}
}

TEST(every_text_can_be_found_and_every_key_has_a_source)
{
	const struct table *errors = &situation.rules.errors;
	scoped(strv) keys = {0};

	strv_split(
		&keys,
		"names get wanted oldest serves already compiler gcc_toolkit torch_refit kind part "
		"title link "
		"gpu_here driver_here no_driver_here selected selected_cuda mended wheels_here kept_off none",
		" ");
	add_read_keys(errors, &keys);
	add_read_keys(&situation.rules.facts, &keys);
	vec_each (row, errors)
		strv_add(&keys, row->items[0]);
	vec_each (row, &situation.phrases)
		strv_add(&keys, row->items[0]);
	check_keys(errors, &keys);
	check_keys(&situation.phrases, &keys);
}

TEST(every_error_has_a_cause_and_a_remedy_with_nothing_else_known)
{
	const struct table *errors = &situation.rules.errors;

	vec_each (row, errors) {
		scoped(answer) answer = {&situation, row, .row = row};

		if (!*table_cell(errors, row, "texts"))
			continue;
		strv_split(&answer.values, table_cell(errors, row, "sets"), " ");
		add_read_keys(&(struct table){errors->columns, row, .len = 1}, &answer.names);
		vec_each (key, &answer.names)
			environ_set(&answer.values, *key, text_is(*key, "arch") ? "8.9" : "12.4");
		strv_split(&answer.values, "names=x title=x link=x", " ");

		auto_free char *cause = answer_text(&answer, answer_cell(&answer, "cause"));
		auto_free char *remedy = answer_text(&answer, answer_cell(&answer, "remedy"));

		if (!cause || !remedy)
			fail_msg("%s says nothing", row->items[0]);
	}
}

TEST(an_error_number_has_one_rule)
{
	const struct table *errors = &situation.rules.errors;
	scoped(strv) numbers = {0};

	vec_each (row, errors) {
		scoped(strv) texts = {0};

		strv_split(&texts, table_cell(errors, row, "texts"), ";");
		vec_each (text, &texts) {
			if (**text == '#' && strv_has(&numbers, *text))
				fail_msg("%s has two rules", *text);
			strv_add(&numbers, *text);
		}
	}
}

/* Wraps a message at `width`, in the midst of words, with `prefix` before each line. */
static void print_wrapped(struct strbuf *log, const char *prefix, const char *message, size_t width)
{
	strbuf_printf(log, "%sstarting\r\n", prefix);
	for (size_t at = 0; at < strlen(message); at += width)
		strbuf_printf(log, "%s\x1b[1;31m%.*s\x1b[0m\r\n", prefix, (int)width, message + at);
	strbuf_printf(log, "2031-01-02 03:04:05 done\n");
}

static void assert_read(const char *log, size_t len, const char *id, const char *value)
{
	scoped(log_reading) reading = {0};

	log_scan_text(&situation.rules, log, len, &reading);
	vec_each (sighting, &reading)
		if (text_is(sighting->row->items[0], id) && strv_has(&sighting->values, value))
			return;
	fail_msg("no %s with %s in:\n%.600s", id, value, log);
}

TEST(wrapping_colours_prefixes_and_utf16_change_nothing)
{
	static const char *const prefixes[] = {
		"",           "[rank3]: ", "2031-01-02T03:04:05.678Z ",
		"#12 34.56 ", "api-1  | ", "(Worker pid=7) ERROR 01-02 03:04:05 [core.py:9] "};
	static const char *const cases[][3] = {
		{"The detected CUDA version (12.6) mismatches the version that was used to compile PyTorch "
		 "(11.7).",
		 "torch-cuda-mismatch", "torch_cuda=11.7"},
		{"./solver: error while loading shared libraries: libcusolver.so.11: cannot open shared "
		 "object file",
		 "library-missing", "name=libcusolver.so.11"},
	};

	each_of(it, cases) for (size_t width = 40; width < 100; width++)
	{
		scoped(strbuf) log = {0};
		scoped(strbuf) wide = {0};

		print_wrapped(&log, prefixes[width % COUNT(prefixes)], (*it)[0], width);
		strbuf_add(&wide, "\xff\xfe", 2);
		for (size_t i = 0; i < log.len; i++)
			strbuf_add(&wide, (char[]){log.data[i], 0}, 2);
		assert_read(width % 4 ? log.data : wide.data, width % 4 ? log.len : wide.len, (*it)[1],
			    (*it)[2]);
	}
}

TEST(an_error_is_found_wherever_the_reads_of_a_log_end)
{
	static const char error[] = " x.c:1: fatal error: cudss.h: No such file or directory ";

	for (size_t start = (1 << 16) - 2200; start < (1 << 16) + 2200; start += 199) {
		auto_free char *log = memset(xmalloc(3 << 16), 'x', 3 << 16);

		memcpy(log + start, error, sizeof(error) - 1);
		assert_read(log, 3 << 16, "header-missing", "name=cudss.h");
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_provider_is_a_component_or_library_and_every_library_has_one),
		cmocka_unit_test(a_name_gives_its_part_in_every_spelling),
		cmocka_unit_test(every_text_can_be_found_and_every_key_has_a_source),
		cmocka_unit_test(every_error_has_a_cause_and_a_remedy_with_nothing_else_known),
		cmocka_unit_test(an_error_number_has_one_rule),
		cmocka_unit_test(wrapping_colours_prefixes_and_utf16_change_nothing),
		cmocka_unit_test(an_error_is_found_wherever_the_reads_of_a_log_end),
	};

	situation_init(&situation);
	return cmocka_run_group_tests(tests, NULL, NULL);
}
