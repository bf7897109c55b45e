/* explain's rules and their examples, and its reading of a log however that was printed. */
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

#define STANZAS (&situation.rules.stanzas)

static const char *field(const struct strv *stanza, const char *name)
{
	return table_cell(STANZAS, stanza, name);
}

/* Adds the keys that a stanza's patterns read from a log. */
static void add_read_keys(const struct strv *stanza, struct strv *keys)
{
	scoped(strv) texts = {0};

	pattern_texts(&texts, field(stanza, "match"), &situation.rules.terms);
	vec_each (text, &texts) {
		scoped(pattern) pattern = {0};

		pattern_parse(*text, &situation.rules.terms, &pattern);
		vec_each (step, &pattern)
			if (step->kind >= STEP_NUMBER)
				strv_add_unique(keys, step->text);
	}
}

TEST(every_key_has_a_source)
{
	static const char *const sentences[] = {"from", "to", "cause", "remedy", "text"};
	scoped(strv) keys = {0};

	strv_split(&keys, "names get wanted oldest serves already compiler gcc_toolkit torch_refit", " ");
	strv_split(&keys, "kind part title link gpu_here driver_here no_driver_here none", " ");
	strv_split(&keys, "selected selected_cuda patched wheels_here kept_off", " ");
	vec_each (stanza, STANZAS) {
		add_read_keys(stanza, &keys);
		strv_split(&keys, stanza->items[0], "= ");
		strv_split(&keys, field(stanza, "sets"), "= ");
	}
	vec_each (stanza, STANZAS) {
		check_conditions(field(stanza, "when"), &keys);
		each_of(name, sentences) for (const char *at = field(stanza, *name); (at = strchr(at, '{'));
					      at++)
		{
			auto_free char *inside = xstrndup(at + 1, strcspn(at + 1, "}"));

			check_conditions(inside, &keys);
		}
	}
}

/* The stanza must give the example's first answer, with a cause and a remedy. */
static bool answers_example(const struct strv *stanza, const char *example)
{
	scoped(strbuf) log = {0};
	scoped(answers) answers = {0};

	strbuf_puts(&log, example);
	strbuf_replace(&log, " \\n ", "\n");
	log_reading_clear(&situation.log);
	log_scan_text(&situation.rules, log.data, log.len, &situation.log);
	answers_choose(&answers, &situation);

	const struct strv *rule = stanza;
	bool matched = false;

	while (stanza_is(rule, "case"))
		rule--;
	vec_each (sighting, &situation.log)
		matched |= sighting->row == rule;
	/* Such a stanza silences its rule. */
	if (text_is(field(stanza, "rank"), "none")) {
		vec_each (answer, &answers)
			matched &= answer->rule != rule;
		return matched;
	}
	if (!answers.len || (stanza == rule ? answers.items->rule : answers.items->row) != stanza) {
		print_error("answered by: %s\n",
			    answers.len ? field(answers.items->row, "example") : "nothing");
		return false;
	}

	auto_free char *cause = answer_text(answers.items, answer_cell(answers.items, "cause"));
	auto_free char *remedy = answer_text(answers.items, answer_cell(answers.items, "remedy"));

	return cause && remedy;
}

TEST(every_rule_and_case_answers_its_examples)
{
	int failures = 0;

	vec_each (stanza, STANZAS) {
		scoped(strv) examples = {0};

		strv_split(&examples, field(stanza, "example"), "\n");
		if (stanza_is(stanza, "rule case") && !examples.len)
			fail_msg("%s has no example", stanza->items[0]);
		vec_each (example, &examples)
			if (!answers_example(stanza, *example)) {
				print_error("%s does not answer: %s\n", stanza->items[0], *example);
				failures++;
			}
	}
	assert_int_equal(failures, 0);
}

TEST(an_error_code_has_one_rule_which_needs_no_log)
{
	scoped(strv) codes = {0};

	vec_each (stanza, STANZAS) {
		const struct strv *first = rules_find(STANZAS, stanza->items[0]);
		scoped(strv) texts = {0};

		if (first && text_after(first->items[0], "cuda-error-") &&
		    (strchr(field(first, "cause"), '{') || strchr(field(first, "remedy"), '{')))
			fail_msg("doctor cannot print %s", first->items[0]);
		strv_split(&texts, field(stanza, "match"), "\n");
		vec_each (text, &texts) {
			if (**text == '#' && strv_has(&codes, *text))
				fail_msg("%s has two rules", *text);
			if (**text == '#')
				strv_add(&codes, *text);
		}
	}
}

TEST(fields_repeat_and_continue_and_mistakes_name_their_line)
{
	static const char *const mistakes[][2] = {
		{"cause: a", "line 1: a stanza starts with"},
		{"phrase: a\n\ncase: b", "line 3: a case must follow its rule"},
		{"rule: a\nremedie: b", "line 2: unknown field"},
		{"rule: a\nrank: high", "line 2: the rank must be"},
		{"rule: a\nmore words", "line 2: expected"},
	};
	scoped(table) read = {0};
	scoped(strbuf) endless = {0};

	assert_done(rules_parse(
		&read, "\xef\xbb\xbf# c\r\nrule: a\r\nmatch: [b|\r\n  c]\r\n\td\r\n\r\nmatch: #7\r\n", &err));
	assert_string_equal(table_cell(&read, read.items, "match"), "[b|c] d\n#7");
	each_of(it, mistakes) assert_refused(rules_parse(&read, (*it)[0], &err), (*it)[1]);
	strbuf_puts(&endless, "rule: a\n");
	while (endless.len < 100000)
		strbuf_puts(&endless, "match: more\n");
	assert_refused(rules_parse(&read, endless.data, &err), "longer than 16 KiB");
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
		cmocka_unit_test(every_key_has_a_source),
		cmocka_unit_test(every_rule_and_case_answers_its_examples),
		cmocka_unit_test(an_error_code_has_one_rule_which_needs_no_log),
		cmocka_unit_test(fields_repeat_and_continue_and_mistakes_name_their_line),
		cmocka_unit_test(wrapping_colours_prefixes_and_utf16_change_nothing),
		cmocka_unit_test(an_error_is_found_wherever_the_reads_of_a_log_end),
	};

	assert_done(situation_init(&situation, &err));
	return cmocka_run_group_tests(tests, NULL, NULL);
}
