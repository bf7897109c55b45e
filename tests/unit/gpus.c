#include "host/gpu_list.h"
#include "select/gencode.h"
#include "unit.h"

static const struct driver machine = {
	.library = "libcuda.so.1",
	.gpu_count = 3,
	.gpus = {{"A100", {2, {8, 0}}}, {"A100", {2, {8, 0}}}, {"T4", {2, {7, 5}}}},
};

TEST(every_way_to_name_a_gpu_gives_its_compute_capability)
{
	static const char *const cases[][2] = {
		{"h100,8.6,sm_120", "9.0 8.6 12.0"},
		{"native", "8.0 7.5"},
		{"H100, NATIVE\r\n", "9.0 8.0 7.5"},
		{"8.0;8.6+PTX 9.0a", "8.0 8.6 9.0"},
		{"86-real,sm89,compute_100f,SM_90a,120", "8.6 8.9 10.0 9.0 12.0"},
		{"h100,h200,gh200,hopper", "9.0"},
		{"a10,a100,a1000", "8.6 8.0"},
		{"NVIDIA A100-SXM4-80GB", "8.0"},
		{"NVIDIA H100 80GB HBM3", "9.0"},
		{"NVIDIA GeForce RTX 4090, 3080ti, rtx-5090", "8.9 8.6 12.0"},
		{"Quadro RTX 6000,RTX A6000,RTX 6000 Ada Generation,RTX PRO 6000 Blackwell",
		 "7.5 8.6 8.9 12.0"},
		{"Tesla V100-PCIE-32GB,l40s,t4", "7.0 8.9 7.5"},
		{"ampere", "8.0 8.6"},
	};

	each_of(row, cases)
	{
		struct driver driver = machine;
		scoped(strbuf) found = {0};

		assert_done(gpu_list_apply((*row)[0], &driver, &err));
		for (size_t i = 0; i < driver.gpu_count; i++) {
			strbuf_separate(&found, " ");
			strbuf_puts(&found, version_text(driver.gpus[i].cc).text);
		}
		assert_string_equal(found.data, (*row)[1]);
	}
}

TEST(a_bad_list_is_refused)
{
	static const char *const cases[] = {"",      " , ", "h1000",   "12.4", "8",
					    "8.6.1", "sm_", "rtx6000", "$(id)"};
	struct driver none = {0};

	each_of(list, cases) assert_refused(gpu_list_check(*list, &err), "unknown GPU");
	assert_refused(gpu_list_check("a100,\033[0m", &err), "'\\x1b[0m'");
	assert_refused(gpu_list_apply("h100,native", &none, &err), "no NVIDIA driver");
}

#define SM(n) "-gencode arch=compute_" #n ",code=sm_" #n " "
#define PTX(n) "-gencode=arch=compute_" #n ",code=compute_" #n " "
#define MANY SM(70) SM(80) SM(86) SM(90) SM(100) PTX(80) PTX(100)

TEST(only_the_targets_that_the_gpus_need_are_kept)
{
	static const char *const cases[][3] = {
		{"9.0", "-c a.cu " MANY "-o a.o", "-c a.cu " SM(90) "-o a.o"},
		{"8.0,9.0", MANY, SM(80) SM(90)},
		{"8.9", MANY, SM(86)},
		{"8.9", SM(72) SM(80) SM(87), SM(80)},
		{"7.5", SM(70) SM(72) SM(80), SM(70)},
		{"8.7", SM(72) SM(80) SM(87), SM(87)},
		{"12.0", MANY, PTX(100)},
		{"8.6,9.0", SM(70) SM(80) PTX(70) PTX(80), SM(80) PTX(80)},
		{"9.0", SM(80) SM(90) SM(90a) SM(100a), SM(90) SM(90a)},
		{"10.3", SM(90a) SM(100a) SM(100f) SM(120f), SM(100f)},
		{"10.1", SM(100f) SM(101f), SM(101f)},
		{"12.0", PTX(80) PTX(90a) PTX(100f), PTX(80)},
		{"7.5", SM(90a) SM(100a), SM(100a)},
		{"8.9", "-rdc=true " MANY, "-rdc=true " SM(80) SM(86)},
		{"9.0", "--generate-code=arch=compute_90,code=[compute_90,sm_90]",
		 "-gencode=arch=compute_90,code=sm_90"},
		{"8.0,8.6", "--generate-code code=\\\"sm_80,sm_86,sm_89\\\",arch=compute_80",
		 "--generate-code arch=compute_80,code=[sm_80,sm_86]"},
		{"9.0", "-gencode arch=compute_80,code=lto_80 -gencode arch=compute_90,code=lto_90",
		 "-gencode arch=compute_90,code=lto_90"},
		{"9.0", "-arch=sm_80 a.cu", "-arch=sm_80 a.cu"},
		{"9.0", MANY "-gencode arch=compute_90,code=new_90",
		 MANY "-gencode arch=compute_90,code=new_90"},
		{"9.0", MANY "-gencode", MANY "-gencode"},
		{"h100", MANY, MANY},
		{NULL, MANY, MANY},
	};

	each_of(row, cases)
	{
		scoped(strv) arguments = {0};
		auto_free char *wanted = xstrdup((*row)[2]);

		strv_split(&arguments, (*row)[1], " ");
		/* The shim and the launcher may both filter one command. */
		for (int pass = 0; pass < 2; pass++) {
			gencode_filter(&arguments, (*row)[0]);

			auto_free char *result = strv_join(&arguments, " ");

			assert_string_equal(result, text_trim(wanted));
		}
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_way_to_name_a_gpu_gives_its_compute_capability),
		cmocka_unit_test(a_bad_list_is_refused),
		cmocka_unit_test(only_the_targets_that_the_gpus_need_are_kept),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
