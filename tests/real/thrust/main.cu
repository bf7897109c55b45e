// Prints the versions that built it. With an argument, it also sorts on the GPU and checks the result.
#include <algorithm>
#include <cstdio>
#include <thrust/device_vector.h>
#include <thrust/sort.h>
#include <vector>
#include <zlib.h>

unsigned long checksum(const std::vector<int> &numbers);

int main(int count, char **)
{
	std::printf("nvcc %d.%d, gcc %d, zlib %s\n", __CUDACC_VER_MAJOR__, __CUDACC_VER_MINOR__, __GNUC__,
		    zlibVersion());
	if (count == 1)
		return 0;

	std::vector<int> expected(100000), actual(expected.size());

	for (size_t i = 0; i < expected.size(); i++)
		expected[i] = static_cast<int>(i * 7919 % 100003);

	thrust::device_vector<int> numbers(expected.begin(), expected.end());

	thrust::sort(numbers.begin(), numbers.end());
	thrust::copy(numbers.begin(), numbers.end(), actual.begin());
	std::sort(expected.begin(), expected.end());
	std::printf("checksum %lx on the GPU, %lx on the CPU\n", checksum(actual), checksum(expected));
	return actual != expected;
}
