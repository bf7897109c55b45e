#include "fuzz.h"
#include "host/gpu_list.h"
#include "select/gencode.h"

/* The first line is a list of GPUs, and the other lines are nvcc's arguments. */
FUZZ
{
	auto_free char *list = xstrndup(text, strcspn(text, "\n"));
	scoped(strv) arguments = {0};
	struct driver driver = {0};

	if (gpu_list_apply(list, &driver, err) == 0)
		assert(driver.gpu_count);
	strv_split(&arguments, strchr(text, '\n'), "\n");

	size_t before = arguments.len;

	gencode_filter(&arguments, list);
	assert(arguments.len <= before && (arguments.len || !before));
}
