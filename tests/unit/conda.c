#include "source/client.h"
#include "source/conda_choice.h"
#include "unit.h"

static int any(const struct conda_package *package, const void *context)
{
	(void)context;
	return !text_is(package->build, "unfit");
}

/* `channel` has "NAME VERSION BUILD[:DEPENDENCY]...;" for each package. */
static char *choose(const char *channel, const char *wanted)
{
	scoped(conda_packages) known = {0};
	scoped(strv) usable = {0};
	scoped(conda_choice) choice = {&known, any, NULL, &usable};
	scoped(strv) records = {0};
	scoped(strv) names = {0};
	struct strbuf chosen = {0};

	strv_split(&records, channel, ";");
	vec_each (record, &records) {
		struct conda_package *package = vec_push(&known);
		scoped(strv) words = {0};

		strv_split(&package->depends, *record, ":");
		strv_split(&words, package->depends.items[0], " ");
		strv_remove_at(&package->depends, 0);
		package->name = xstrdup(words.items[0]);
		package->version = xstrdup(words.items[1]);
		package->build = xstrdup(words.items[2]);
		package->build_number = version_of(package->build).part[0];
	}
	strv_split(&usable, "a b c impl tools lib dev", " ");
	strv_split(&names, wanted, " ");
	if (!conda_choose(&choice, &names)) {
		assert_int_equal(choice.len, 0);
		return xstrdup("none");
	}
	vec_each (name, &names) {
		strbuf_separate(&chosen, " ");
		strbuf_printf(&chosen, "%s_%s", conda_chosen(&choice, *name)->version,
			      conda_chosen(&choice, *name)->build);
	}
	return strbuf_detach(&chosen);
}

TEST(the_newest_set_that_agrees_is_chosen)
{
	static const char *const cases[][3] = {
		{"a 1.9 0;a 1.10 0;a 1.10 1;a 2 unfit", "a", "1.10_1"},
		/* The newest compiler's tools are missing, as on a partial mirror. */
		{"impl 13.2.78 0:tools 13.2.78;impl 13.2.51 0:tools 13.2.51;tools 13.2.51 0", "impl tools",
		 "13.2.51_0 13.2.51_0"},
		{"impl 13.2.51 0:tools 13.2.51;tools 13.2.78 0;tools 13.2.51 0", "tools impl",
		 "13.2.51_0 13.2.51_0"},
		{"lib 1 0;lib 1 1;dev 1 0:lib 1 0", "lib dev", "1_0 1_0"},
		{"a 2 0:c 2;a 1 0:c 1;b 1 0:c <2.0a0;c 1 0;c 2 0", "a b", "1_0 1_0"},
		{"a 1 0:b >=12.4.99,<12.5.0a0;b 12.4.5 0;b 12.4.131 0;b 12.5.1 0", "a b", "1_0 12.4.131_0"},
		{"a 1 0:b ==1.2|1.4.*;b 1.2 0;b 1.4.1 0;b 1.5 0", "a b", "1_0 1.4.1_0"},
		{"a 1 0:libgcc >=14:cuda-version 9;cuda-version 12 0", "a", "1_0"},
		/* A package that we do not install does not affect the choice. */
		{"a 1 0:other >=13.2,<13.3.0a0;other 13.1 0", "a", "1_0"},
		{"a 1 0:b 2;b 1 0", "a b", "none"},
		{"a 1 0:b 1;b 1 0:a 1", "a b", "1_0 1_0"},
	};

	each_of(row, cases)
	{
		auto_free char *chosen = choose((*row)[0], (*row)[1]);

		assert_string_equal(chosen, (*row)[2]);
	}
}

TEST(a_clients_words_lose_their_secrets)
{
	static const char *const cases[][2] = {
		{"\033[31merror\033[0m:\r\n  no way\n", "error: no way"},
		{"for url <https://me:pw@host/t/abc/conda-forge/noarch/repodata.json>.",
		 "for url <https://host/.../repodata.json>."},
		{"[https://host/linux-64/libcublas-12.9.1.4-h676940d_0.conda?sig=abc]",
		 "[https://host/.../libcublas-12.9.1.4-h676940d_0.conda]"},
		{"retries exceeded with url: /t/abc/main (Caused by",
		 "retries exceeded with url: /... (Caused by"},
		{"url='https://host/winter/main' failed", "url='https://host/...' failed"},
		{"cannot read host/winter/main, winter/noarch or summer", "cannot read ..., ... or ***"},
		{"/usr/bin is full, and /usr/winter gave an Input/output error",
		 "/usr/bin is full, and /usr/... gave an Input/output error"},
		{"proxy me:pw@host:3128 refused", "proxy host:3128 refused"},
		{"Authorization: Bearer abc, API_TOKEN=abc password: abc",
		 "Authorization: *** ***, API_TOKEN=*** password: ***"},
		{"nothing provides cuda-version >=13.2,<13.3.0a0",
		 "nothing provides cuda-version >=13.2,<13.3.0a0"},
		{"", ""},
	};

	each_of(row, cases)
	{
		auto_free char *words = client_words((*row)[0], "https://host/summer/conda-forge");

		assert_string_equal(words, (*row)[1]);
	}
}

TEST(a_long_message_keeps_its_ends)
{
	scoped(strbuf) text = {0};

	for (int i = 0; i < 1000; i++)
		strbuf_printf(&text, "line %d\n", i);

	auto_free char *words = client_words(text.data, NULL);

	assert_true(text_matches(words, "line?0?*?...?*line?999"));
	assert_in_range(strlen(words), 700, 810);
}

int main(void)
{
	const struct CMUnitTest tests[] = {cmocka_unit_test(the_newest_set_that_agrees_is_chosen),
					   cmocka_unit_test(a_clients_words_lose_their_secrets),
					   cmocka_unit_test(a_long_message_keeps_its_ends)};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
