/* Addresses, and how many decoders a job may have. */
#include "base/file.h"
#include "base/folder.h"
#include "base/url.h"
#include "host/system.h"
#include "unit.h"

TEST(only_the_scheme_and_host_of_a_base_are_shown)
{
	static const char *const cases[][2] = {
		{"https://host/", "https://host"},
		{"https://host/a?token=x", "https://host/..."},
		{"https://host?mail=a@b&key=x", "https://host/..."},
		{"https://user:pw@host/a/?mail=a@b&key=x#y", "https://host/..."},
		{"https://user:secret@host", "https://host"},
		{"https://token@host", "https://host"},
		{"https://user:se/cr@et@host/a", "https://host/..."},
		{"https://host:8080/a@b", "https://host:8080/..."},
		{"http://[::1]:8080/correct-horse-battery-staple", "http://[::1]:8080/..."},
		{"conda:https://host/t/abc/forge", "conda:https://host/..."},
		{URL_NVIDIA},
		{URL_NVIDIA "?key=x", "https://developer.download.nvidia.com/..."},
		{"/folder/a@b?c"},
	};

	each_of(row, cases)
	{
		auto_free char *shown = url_redact((*row)[0]);
		auto_free char *again = url_redact(shown);

		assert_string_equal(shown, (*row)[1] ?: (*row)[0]);
		assert_string_equal(again, shown);
	}
}

TEST(a_joined_path_goes_before_the_query)
{
	static const char *const cases[][2] = {
		{"https://host", "https://host/a/"},
		{"https://host/x//?key=b/c", "https://host/x/a/?key=b/c"},
		{"https://user:p?w@host?key", "https://user:p?w@host/a/?key"},
		{"/folder?", "/folder?/a/"},
	};

	each_of(row, cases)
	{
		auto_free char *joined = url_join((*row)[0], "a/");

		assert_string_equal(joined, (*row)[1]);
	}
}

TEST(a_file_url_is_decoded)
{
	static const char *const cases[][2] = {
		{"file:///my%20mirror", "/my mirror"},
		{"FILE://localhost/a b", "/a b"},
		{"file:///100%/%0a%2", "/100%/%0a%2"},
		{"/my%20mirror", "/my%20mirror"},
	};

	each_of(row, cases)
	{
		auto_free char *path = url_to_path((*row)[0]);

		assert_string_equal(path, (*row)[1]);
	}
}

static void put(const char *name, const char *text)
{
	auto_free char *path = system_path(name);

	assert_done(folder_make_parent(path, &err));
	assert_done(file_replace(path, text, strlen(text), 0644, &err));
}

TEST(a_cgroup_memory_limit_anywhere_above_limits_the_decoders)
{
	scoped(staging) system = {mkdtemp(xstrdup("system-XXXXXX"))};

	setenv("CUDAENV_SYSROOT", system.path, 1);
	put("/proc/self/cgroup", "0::/job/step\n");
	put("/sys/fs/cgroup/job/step/memory.max", "max\n");
	assert_int_equal(system_default_jobs(), system_usable_cores());
	put("/sys/fs/cgroup/job/memory.max", "104857600\n");
	assert_int_equal(system_default_jobs(), 1);
	put("/proc/self/cgroup", "9:memory:/slurm/job\n");
	put("/sys/fs/cgroup/memory/slurm/job/memory.limit_in_bytes", "9223372036854771712\n");
	assert_int_equal(system_default_jobs(), system_usable_cores());
	put("/sys/fs/cgroup/memory/slurm/memory.limit_in_bytes", "209715200\n");
	assert_int_equal(system_default_jobs(), 1);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(only_the_scheme_and_host_of_a_base_are_shown),
		cmocka_unit_test(a_joined_path_goes_before_the_query),
		cmocka_unit_test(a_file_url_is_decoded),
		cmocka_unit_test(a_cgroup_memory_limit_anywhere_above_limits_the_decoders),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
