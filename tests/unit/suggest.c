#include "check/suggest.h"
#include "unit.h"

static int suggest(const char *serves, const char *ccs, const char *asked, struct suggestion *suggestion,
		   struct error *err)
{
	struct driver driver = {.cuda = version_of(serves)};
	scoped(need) need = {0};
	scoped(strv) gpus = {0};

	strv_split(&gpus, ccs, " ");
	vec_each (cc, &gpus)
		driver.gpus[driver.gpu_count++] = (struct gpu){"GPU", version_of(*cc)};
	return asked && need_parse(asked, &need, err) < 0 ? -1
							  : suggest_versions(&driver, &need, suggestion, err);
}

TEST(a_table_of_machines)
{
	/* The driver's highest CUDA, the GPUs, the need, and the answer. */
	static const char *const cases[][4] = {
		{"13.0", "6.1", NULL, "12.9-cudnn9.10"},
		{"13.0", "9.0", NULL, "13.0-cudnn9"},
		{"13.0", "9.0 7.0", NULL, "12.9-cudnn9.10"},
		{"12.2", "8.0", NULL, "12.2-cudnn9"},
		{"11.4", "3.7", NULL, "11.4-cudnn8.7"},
		{"12.7", "8.9", NULL, "12.6-cudnn9"},
		{"13.0", "9.0", "torch==2.4", "12.4-cudnn9.1"},
		{"13.0", "9.0", "Torch==2.4.1+cu118", "11.8-cudnn9.1"},
		{"12.2", "8.0", "torch==2.4", "12.1-cudnn9.1"},
		{"13.0", "6.1", "tensorflow==1.5", "9.0-cudnn7"},
		{"", "", "tensorflow==2.15", "12.2-cudnn8.9"},
	};

	each_of(row, cases)
	{
		scoped(suggestion) suggestion = {0};

		assert_done(suggest((*row)[0], (*row)[1], (*row)[2], &suggestion, &err));
		assert_string_equal(suggestion.specs.items[0], (*row)[3]);
	}
}

TEST(two_needs_that_collide_are_named)
{
	static const char *const cases[][4] = {
		{"13.0", "12.0 3.5", NULL, "needs CUDA 12.8 or later, but the GPU (compute capability 3.5)"},
		{"11.4", "8.0", "tensorflow==2.15", "needs CUDA 12.2, but the driver serves CUDA up to 11.4"},
		{"13.0", "12.0", "torch==2.4",
		 "but the GPU (compute capability 12.0) needs CUDA 12.8 or later"},
	};

	each_of(row, cases)
	{
		scoped(suggestion) suggestion = {0};

		assert_refused(suggest((*row)[0], (*row)[1], (*row)[2], &suggestion, &err), (*row)[3]);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {cmocka_unit_test(a_table_of_machines),
					   cmocka_unit_test(two_needs_that_collide_are_named)};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
