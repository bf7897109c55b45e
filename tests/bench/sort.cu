// A file of ordinary weight for the compile benchmarks: one radix sort from CUB.
#include <cub/device/device_radix_sort.cuh>

cudaError_t sort_keys(void *scratch, size_t &bytes, const int *in, int *out, int count)
{
	return cub::DeviceRadixSort::SortKeys(scratch, bytes, in, out, count);
}
