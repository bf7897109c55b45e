#include "verify/library_probe.h"
#include "model/library.h"
#include "verify/probe.h"

static device_memory upload(struct probe *probe, const float *values, size_t count)
{
	device_memory memory = 0;

	CALL(probe, driver, "cuMemAlloc_v2", (device_memory *, size_t), &memory, count * sizeof(float));
	CALL(probe, driver, "cuMemcpyHtoD_v2", (device_memory, const void *, size_t), memory, values,
	     count * sizeof(float));
	return memory;
}

static void compare_result(struct probe *probe, device_memory memory, const float expected[4],
			   const char *what)
{
	float result[4] = {0};

	CALL(probe, driver, "cuCtxSynchronize", (void));
	CALL(probe, driver, "cuMemcpyDtoH_v2", (void *, device_memory, size_t), result, memory,
	     sizeof(result));
	for (size_t i = 0; i < COUNT(result) && !probe->failed; i++)
		if (result[i] != expected[i]) {
			dprintf(probe->output, "failed %s came out wrong: %g, not %g\n", what, result[i],
				expected[i]);
			probe->failed = true;
		}
	if (!probe->failed)
		dprintf(probe->output, "computed %s\n", what);
}

static void multiply(struct probe *probe)
{
	static const float left[] = {1, 2, 3, 4}, right[] = {5, 6, 7, 8}, product[] = {23, 34, 31, 46},
			   zeros[4], one = 1;
	device_memory a = upload(probe, left, 4), b = upload(probe, right, 4), c = upload(probe, zeros, 4);
	void *handle = NULL;

	CALL(probe, library, "cublasCreate_v2", (void **), &handle);
	CALL(probe, library, "cublasSgemm_v2",
	     (void *, int, int, int, int, int, const float *, device_memory, int, device_memory, int,
	      const float *, device_memory, int),
	     handle, 0, 0, 2, 2, 2, &one, a, 2, b, 2, zeros, c, 2);
	compare_result(probe, c, product, "a matrix product");
}

static void *describe_tensor(struct probe *probe, int side)
{
	void *tensor = NULL;

	CALL(probe, library, "cudnnCreateTensorDescriptor", (void **), &tensor);
	CALL(probe, library, "cudnnSetTensor4dDescriptor", (void *, int, int, int, int, int, int), tensor, 0,
	     0, 1, 1, side, side);
	return tensor;
}

/*
 * A convolution, since it is what reaches cuDNN's engines. The zeros are NCHW, float and the implicit GEMM.
 */
static void convolve(struct probe *probe)
{
	enum {
		CROSS_CORRELATION = 1
	};
	static const float image[] = {1, 2, 3, 4, 5, 6, 7, 8, 9}, weights[] = {1, 2, 3, 4},
			   expected[] = {37, 47, 67, 77}, zeros[4], one = 1;
	device_memory x = upload(probe, image, 9), w = upload(probe, weights, 4), y = upload(probe, zeros, 4);
	void *handle = NULL, *filter = NULL, *convolution = NULL;

	CALL(probe, library, "cudnnCreate", (void **), &handle);

	void *input = describe_tensor(probe, 3), *output = describe_tensor(probe, 2);

	CALL(probe, library, "cudnnCreateFilterDescriptor", (void **), &filter);
	CALL(probe, library, "cudnnSetFilter4dDescriptor", (void *, int, int, int, int, int, int), filter, 0,
	     0, 1, 1, 2, 2);
	CALL(probe, library, "cudnnCreateConvolutionDescriptor", (void **), &convolution);
	CALL(probe, library, "cudnnSetConvolution2dDescriptor",
	     (void *, int, int, int, int, int, int, int, int), convolution, 0, 0, 1, 1, 1, 1,
	     CROSS_CORRELATION, 0);
	CALL(probe, library, "cudnnConvolutionForward",
	     (void *, const float *, void *, device_memory, void *, device_memory, void *, int, device_memory,
	      size_t, const float *, void *, device_memory),
	     handle, &one, input, x, filter, w, convolution, 0, 0, 0, zeros, output, y);
	compare_result(probe, y, expected, "a convolution");
}

/* With a single rank, the sum equals the input. The 7 is ncclFloat, and the first zero is ncclSum. */
static void all_reduce(struct probe *probe)
{
	static const float values[] = {1, 2, 3, 4}, zeros[4];
	device_memory from = upload(probe, values, 4), to = upload(probe, zeros, 4);
	void *communicator = NULL;

	CALL(probe, library, "ncclCommInitAll", (void **, int, const int *), &communicator, 1, NULL);
	CALL(probe, library, "ncclAllReduce",
	     (device_memory, device_memory, size_t, int, int, void *, void *), from, to, 4, 7, 0,
	     communicator, NULL);
	compare_result(probe, to, values, "a one-rank all-reduce");
}

/* Older releases give the minor one digit, where later ones give it two. */
static struct version version_of_number(long number)
{
	long unit = number >= 10000 ? 10000 : 1000;

	if (number <= 0)
		return (struct version){0};
	return (struct version){3, {(int)(number / unit), (int)(number % unit / 100), (int)(number % 100)}};
}

static struct version ask_version(void *function, enum version_call call)
{
	struct version version = {0};
	int filled[16] = {0};

	switch (call) {
	case CALL_PROPERTY:
		while (version.count < 3 &&
		       ((int (*)(int, int *))function)(version.count, &version.part[version.count]) == 0)
			version.count++;
		return version;
	case CALL_RETURNS:
		return version_of_number(((int (*)(void))function)());
	case CALL_FILLS:
		/* nvCOMP also asks the runtime, which fails without a driver, so the status is ignored. */
		((int (*)(void *))function)(filled);
		return version_of_number(filled[0]);
	default:
		((void (*)(int *, int *, int *))function)(&version.part[0], &version.part[1],
							  &version.part[2]);
		version.count = 3;
		return version;
	}
}

static void tell_version(struct probe *probe, const char *name)
{
	int library = library_find(name);
	void *function = dlsym(probe->library,
			       library < 0 ? "cublasGetProperty" : library_table[library].version_function);
	size_t (*cudart)(void) = dlsym(probe->library, "cudnnGetCudartVersion");

	if (function)
		dprintf(probe->output, "version %s\n",
			version_text(ask_version(function, library < 0 ? CALL_PROPERTY
								       : library_table[library].version_call))
				.text);
	if (cudart && library == LIBRARY_CUDNN)
		dprintf(probe->output, "cuda %s\n", version_text(version_from_cuda((long)cudart())).text);
}

bool library_probe_computes(const char *name)
{
	return text_matches(name, "cublas cudnn nccl");
}

void library_probe(const char *name, bool compute, char *const *sonames, int output)
{
	struct probe probe = {.output = output};

	for (char *const *soname = sonames; *soname; soname++) {
		void *library = dlopen(*soname, RTLD_LAZY);
		auto_free char *path = os_library_path(library);

		if (!path) {
			dprintf(output, "unloadable %s\n", dlerror());
			return;
		}
		dprintf(output, "loaded %s\n", path);
		probe.library = probe.library ?: library;
	}
	tell_version(&probe, name);
	if (!compute || !library_probe_computes(name))
		return;
	probe_open_gpu(&probe);
	(text_is(name, "cudnn") ? convolve : text_is(name, "nccl") ? all_reduce : multiply)(&probe);
}
