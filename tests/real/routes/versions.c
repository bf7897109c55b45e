/* Prints the versions of its compiler ("-" if that is not nvcc), its headers and its runtime. */
#include <cuda_runtime_api.h>
#include <stdio.h>

int main(void)
{
	int runtime = 0;

	cudaRuntimeGetVersion(&runtime);
#ifdef __CUDACC_VER_MAJOR__
	printf("%d.%d", __CUDACC_VER_MAJOR__, __CUDACC_VER_MINOR__);
#else
	printf("-");
#endif
	printf(" %d.%d %d.%d\n", CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10, runtime / 1000,
	       runtime % 1000 / 10);
	return 0;
}
