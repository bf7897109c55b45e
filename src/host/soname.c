#include "host/soname.h"
#include "base/data.h"

#define TOOLKIT_LIBRARIES                                                                                    \
	"libcudart.* libcublas* libcufft* libcurand.* libcusolver* libcusparse.* libnpp* libnvrtc* "         \
	"libnvJitLink.* "                                                                                    \
	"libnvjpeg.* libcupti.* libnvblas.* libnvfatbin.*"

bool soname_is_cuda(const char *soname)
{
	return text_matches(soname, TOOLKIT_LIBRARIES
			    " libcudnn* libcuda.so* libnvidia-ml.* libnccl.* "
			    "libcutensor* libcufile* libnvToolsExt.* libnvvm.* libcusparseLt.* libcudss* "
			    "libnvshmem* libnvcomp* libcustatevec.* libnvinfer* libnvonnxparser.*");
}

bool soname_is_driver(const char *soname)
{
	return text_matches(soname, "libcuda.so* libnvidia-*");
}

bool soname_extends(const char *longer, const char *name)
{
	const char *rest = text_after(longer, name);

	return rest && (!*rest || *rest == '.');
}

bool soname_toolkits(const char *soname, struct toolkit_range *range)
{
	struct version number = version_cut(version_after(soname, ".so."), 2);
	scoped(table) exceptions = {0};

	*range = (struct toolkit_range){0};
	if (text_after(soname, "libcudnn")) {
		range->cudnn = version_cut(number, 1);
		return number.count;
	}
	*range = (struct toolkit_range){{number, number}};
	table_load(&exceptions, "sonames.tsv");
	vec_each (row, &exceptions)
		if (text_matches(soname, row->items[0]))
			range->cuda = (struct range){version_of(table_cell(&exceptions, row, "from")),
						     version_of(table_cell(&exceptions, row, "to"))};
	return number.count && text_matches(soname, TOOLKIT_LIBRARIES);
}
