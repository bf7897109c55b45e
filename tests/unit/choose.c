#include "choose/choose.h"
#include "choose/need_arguments.h"
#include "unit.h"

static int suggest(const char *serves, const char *ccs, const char *asked, struct choice *choice,
		   struct error *err)
{
	scoped(machine) machine = {.driver.cuda = version_of(serves)};
	scoped(project) project = {0};
	scoped(strv) needs = {0};
	scoped(strv) gpus = {0};

	compat_init(&machine.compat);
	strv_split(&gpus, ccs, " ");
	vec_each (cc, &gpus)
		machine.driver.gpus[machine.driver.gpu_count++] = (struct gpu){"GPU", version_of(*cc)};
	strv_split(&needs, asked, " ");
	return need_read(&needs, &project, err) < 0 ? -1 : choose(&machine, &project, NULL, choice, err);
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
		{"13.0", "9.0", "torch==2.4", "12.1-cudnn9.1"},
		{"13.0", "9.0", "torch@2.5", "12.4-cudnn9.1"},
		{"13.0", "9.0", "Torch==2.4.1+cu118", "11.8-cudnn9.1"},
		{"11.8", "8.0", "torch==2.4", "11.8-cudnn9.1"},
		{"12.2", "8.0", "torch==2.6", "12.4-cudnn9.1"},
		{"13.0", "12.0", "torch==2.7", "12.8-cudnn9.7"},
		{"13.0", "9.0", "torch>=2.1,<2.6", "12.4-cudnn9.1"},
		{"12.4", "8.0", "torch", "12.4-cudnn9.1"},
		{"11.8", "7.0", "torch", "11.8-cudnn9.1"},
		{"13.0", "9.0", "torch vllm==0.6.3", "12.1-cudnn9.1"},
		{"13.0", "8.0", "torchvision==0.15.2", "11.7-cudnn8.5"},
		{"13.0", "9.0", "jax[cuda12]==0.10.2", "12.9-cudnn9"},
		{"13.0", "9.0", "jax[cuda13-local]", "13.0-cudnn9"},
		{"13.0", "9.0", "jaxlib==0.4.11+cuda11.cudnn86", "11.8-cudnn8"},
		{"13.0", "9.0", "onnxruntime-gpu==1.18.0", "11.8-cudnn8"},
		{"13.0", "9.0", "ort==1.20", "12.9-cudnn9"},
		{"13.0", "9.0", "onnxruntime-gpu==1.20 torch==2.6", "12.4-cudnn9"},
		{"13.0", "9.0", "ctranslate2==4.4.0 torch==2.6", "12.4-cudnn8"},
		{"13.0", "9.0", "ctranslate2==4.9.4", "12.9"},
		{"13.0", "9.0", "cupy-cuda12x cuda<12.5", "12.4"},
		{"13.0", "9.0", "tensorflow[and-cuda]==2.18", "12.5-cudnn9.3"},
		{"13.0", "6.1", "torch==2.8.0", "12.6-cudnn9.10"},
		{"13.0", "6.1", "torch==2.11.0", "12.6-cudnn9.10"},
		{"13.0", "7.0", "torch==2.8.0", "12.8-cudnn9.10"},
		{"13.0", "9.0", "torch==2.11", "13.0-cudnn9.19"},
		{"", "", "torch==9.0+cu141", "14.1"},
		{"13.0", "6.1", "tensorflow==1.5", "9.0-cudnn7"},
		{"", "", "tensorflow==2.15", "12.2-cudnn8.9"},
	};

	each_of(row, cases)
	{
		scoped(choice) choice = {0};

		assert_done(suggest((*row)[0], (*row)[1], (*row)[2], &choice, &err));
		if (!text_is(choice.items->spec.text, (*row)[3]))
			fail_msg("%s gives %s, not %s", (*row)[2], choice.items->spec.text, (*row)[3]);
	}
}

TEST(the_nearest_minors_of_its_major_follow_a_builds_own)
{
	scoped(choice) choice = {0};

	assert_done(suggest("13.0", "9.0", "spconv-cu126", &choice, &err));

	scoped(strbuf) specs = {0};

	vec_each (candidate, &choice)
		strbuf_printf(&specs, "%s ", candidate->spec.text);
	assert_string_equal(specs.data, "12.6 12.5 12.8 12.4 12.9 12.3 12.2 12.1 12.0 ");
	assert_true(choice.items[0].cost < choice.items[1].cost);
}

TEST(two_needs_that_collide_are_named)
{
	static const char *const cases[][4] = {
		{"13.0", "12.0 3.5", NULL, "needs CUDA 12.8 or later, but the GPU (compute capability 3.5)"},
		{"11.4", "8.0", "tensorflow==2.15",
		 "needs CUDA 12.2, but the driver supports CUDA up to 11.4"},
		{"13.0", "12.0", "torch==2.4",
		 "but the GPU (compute capability 12.0) needs CUDA 12.8 or later"},
		{"13.0", "6.1", "torch==2.10+cu128",
		 "needs CUDA 12.8 and compute capability 7.0 or later, but"},
		{"", "", "torch==2.11+cu130 jax[cuda12]",
		 "torch 2.11+cu130 needs CUDA 13.0, but jax needs CUDA 12.1 to 12.x"},
		{"", "", "ctranslate2==4.4 ort==1.22",
		 "with cuDNN 8, but onnxruntime 1.22 needs CUDA 12.8 to 12.x with cuDNN 9"},
		{"", "", "torch==9.0", "cannot tell which CUDA torch 9.0 is for: cudaenv's tables end at"},
		{"", "", "torch==2.6.0+rocm6.2", "is a ROCm build"},
	};

	each_of(row, cases)
	{
		scoped(choice) choice = {0};

		assert_refused(suggest((*row)[0], (*row)[1], (*row)[2], &choice, &err), (*row)[3]);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_table_of_machines),
		cmocka_unit_test(the_nearest_minors_of_its_major_follow_a_builds_own),
		cmocka_unit_test(two_needs_that_collide_are_named)};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
