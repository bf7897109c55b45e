#include "shell/cuda_library.h"
#include "base/file.h"
#include "base/mapping.h"
#include "base/path.h"
#include "model/library.h"

const char *cuda_library_name(const char *file)
{
	static const char *const toolkit_libraries[][2] = {
		{"cudart", "cudart"},     {"cudadevrt", "cudart"},  {"cublas", "cublas"},
		{"cufft", "cufft"},       {"curand", "curand"},     {"cusolver", "cusolver"},
		{"cupti", "cupti"},       {"cusparse", "cusparse"}, {"cufile", "cufile"},
		{"nvrtc", "nvrtc"},       {"nvjpeg", "nvjpeg"},     {"nvJitLink", "nvjitlink"},
		{"nvfatbin", "nvfatbin"}, {"nppc", "npp"},          {"nppi", "npp"},
		{"npps", "npp"},
	};
	const char *stem = text_after(file, "lib");

	if (!stem)
		return NULL;
	library_each (i)
		if (text_after(file, library_table[i].shared))
			return library_table[i].name;
	for (size_t i = 0; i < COUNT(toolkit_libraries); i++)
		if (text_after(stem, toolkit_libraries[i][0]))
			return toolkit_libraries[i][1];
	return NULL;
}

struct version cuda_library_toolkit(const char *path)
{
	auto_free char *real = realpath(path, NULL);
	auto_free char *folder = real ? path_parent(real) : NULL;

	/* The second level is for lib64/stubs and /usr/lib/x86_64-linux-gnu. */
	for (int level = 0; folder && level < 2; level++) {
		text_replace(&folder, path_parent(folder));

		auto_free char *header = file_text(folder, "include/cuda.h");

		if (header)
			return version_from_cuda(text_macro(header, "CUDA_VERSION"));
	}
	return (struct version){0};
}

/* Looks for a library that the file needs, for NCCL's version text, or for the note that ptxas leaves. */
static int major_in_file(const char *path)
{
	static const char *const markers[] = {"libcudart.so.", "libcublas.so.", "libcublasLt.so.", "+cuda",
					      "tools, release "};
	enum {
		STEP = 1 << 20,
		OVERLAP = 32
	};
	scoped(mapping) file = {0};
	struct error ignored;

	if (mapping_init(&file, path, &ignored) < 0)
		return 0;
	/* Search in chunks, since the answer is usually near the start of a file of hundreds of megabytes. */
	for (size_t start = 0; start < file.size; start += STEP) {
		size_t len = file.size - start < STEP + OVERLAP ? file.size - start : STEP + OVERLAP;
		const unsigned char *end = file.data + start + len;

		for (size_t i = 0; i < COUNT(markers); i++) {
			const unsigned char *at =
				memmem(file.data + start, len, markers[i], strlen(markers[i]));

			if (!at || (at += strlen(markers[i])) + 2 > end)
				continue;

			int major = version_of((char[]){(char)at[0], (char)at[1], '\0'}).part[0];

			if (major >= 9)
				return major;
		}
	}
	return 0;
}

int cuda_library_major(const char *path)
{
	auto_free char *real = realpath(path, NULL);
	auto_free char *folder = real ? path_parent(real) : NULL;
	int major = real ? major_in_file(real) : 0;
	scoped(strv) parts = {0};

	/* From cuDNN 8 on, libcudnn.so only loads the other parts. */
	if (!major && real && text_after(path_name(real), "libcudnn.so")) {
		auto_free char *pattern =
			xasprintf("libcudnn_{cnn,ops_infer}%s", path_name(real) + strlen("libcudnn"));

		path_glob(&parts, folder, pattern);
	}
	return parts.len ? major_in_file(parts.items[0]) : major;
}
