/* What the sources offer to machines that the tests do not run on. */
#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "resolve/release.h"
#include "select/forward_compat.h"
#include "source/conda_package.h"
#include "unit.h"

#include <sys/utsname.h>

#define FOLDER "tests/unit/other_machines.files"

/* Takes the place of libc's. */
int uname(struct utsname *name)
{
	*name = (struct utsname){.machine = "aarch64"};
	return 0;
}

static void put(const char *name, const char *text)
{
	auto_free char *path = path_join(FOLDER, name);

	assert_done(folder_make_parent(path, &err));
	assert_done(file_replace(path, text, strlen(text), 0644, &err));
}

static void assert_listed(const char *expected)
{
	scoped(sources) sources = {0};
	scoped(strv) labels = {0};

	assert_done(sources_init(&sources, FOLDER, NULL, &err));
	assert_done(release_list(&sources, "cuda", NULL, &labels, &err));

	auto_free char *list = strv_join(&labels, " ");

	assert_string_equal(list, expected);
}

TEST(a_jetson_lists_its_own_releases_and_then_those_of_arm_servers)
{
	put("cuda/redist/redistrib_12.3.2.json", "{\"cuda_cudart\": {\"linux-sbsa\": {}}}");
	put("cuda/redist/redistrib_12.6.3.json",
	    "{\"cuda_cudart\": {\"linux-sbsa\": {}, \"linux-aarch64\": {}}}");
	put("cuda/redist/redistrib_13.0.2.json", "{\"cuda_cudart\": {\"linux-sbsa\": {}}}");
	assert_listed("12.3.2 12.6.3 13.0.2");
	put("etc/nv_tegra_release", "# R36 (release)\n");
	assert_listed("12.6.3 13.0.2");
}

TEST(conda_builds_for_jetson_are_not_taken)
{
	static const char *const cases[][2] = {{"\"depends\": [\"arm-variant * sbsa\"]", "taken"},
					       {"\"depends\": [\"arm-variant * tegra\"]"},
					       {"\"constrains\": [\"arm-variant * tegra\"]"}};

	each_of(row, cases)
	{
		auto_free char *answer = xasprintf("{\"a\": [{\"name\": \"a\", \"version\": \"1\", "
						   "\"build\": \"0\", \"sha256\": \"%064d\", %s}]}",
						   0, (*row)[0]);
		scoped(conda_packages) found = {0};

		assert_true(conda_packages_read(&found, answer, 0, NULL));
		assert_int_equal(found.len, (*row)[1] != NULL);
	}
}

/* The branches are those in NVIDIA_REQUIRE_CUDA of the images for CUDA 12.4, 12.9, 13.0 and 13.3.1. */
TEST(forward_compatibility_follows_nvidias_images)
{
	static const char *const cases[][4] = {
		{"NVIDIA H100 PCIe", "550.54", "470 525 535", "450 515"},
		{"Tesla T4", "575.57", "535 550 560 565 570", "525 555"},
		{"NVIDIA A10", "580.95", "535 550 565 570 575", "560"},
		{"NVIDIA L40S", "610.43", "535 570 580 590 595", "550 575"},
		{"NVIDIA T500", "610.43", "", "580"},
		{"NVIDIA T550 Laptop GPU", "610.43", "", "580"},
		{"NVIDIA T1000 8GB", "610.43", "", "580"},
	};

	each_of(row, cases)
	{
		auto_free char *model = xasprintf("Model: \t\t %s\n", (*row)[0]);

		put("proc/driver/nvidia/gpus/0/information", model);
		for (int refused = 0; refused < 2; refused++) {
			scoped(strv) branches = {0};

			strv_split(&branches, (*row)[2 + refused], " ");
			vec_each (branch, &branches) {
				auto_free char *driver = xasprintf("%s.10.01\n", *branch);

				put("sys/module/nvidia/version", driver);

				auto_free char *obstacle = forward_compat_obstacle(version_of((*row)[1]));

				assert_int_equal(obstacle != NULL, refused);
			}
		}
	}
}

static int remove_files(void **state)
{
	struct error err;

	(void)state;
	return folder_remove(FOLDER, &err);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_jetson_lists_its_own_releases_and_then_those_of_arm_servers),
		cmocka_unit_test(conda_builds_for_jetson_are_not_taken),
		cmocka_unit_test(forward_compatibility_follows_nvidias_images)};

	setenv("CUDAENV_SYSROOT", FOLDER, 1);
	return cmocka_run_group_tests(tests, remove_files, remove_files);
}
