#include "host/toolkit.h"
#include "base/file.h"
#include "base/path.h"
#include "host/system.h"

/* The version behind the first `second` that follows `first` in a file. */
static struct version version_in(const char *path, const char *name, const char *first, const char *second)
{
	auto_free char *text = file_text(path, name);
	const char *at = text ? strstr(text, first) : NULL;

	at = at ? strstr(at, second) : NULL;
	if (!at)
		return (struct version){0};
	at += strlen(second);
	return version_cut(version_of(at + strspn(at, " \t\r\n:\"")), 3);
}

static struct version version_of_macro(const char *path, const char *name, const char *macro)
{
	auto_free char *header = file_text(path, name);

	return version_from_cuda(header ? text_macro(header, macro) : 0);
}

static struct version version_of_library(const char *path, const char *stem, int parts)
{
	auto_free char *pattern = xasprintf("{lib64,lib}/%s*.*", stem);
	scoped(strv) found = {0};

	path_glob(&found, path, pattern);
	return version_cut(
		version_of(found.len ? path_name(found.items[found.len - 1]) + strlen(stem) : NULL), parts);
}

struct version toolkit_version(const char *path)
{
	struct version version = version_in(path, "version.json", "\"cuda\"", "\"version\"");

	/* NVIDIA's own version.json may give a date as the third number: 11.6.20220110. */
	if (version.part[2] > 999)
		version = version_cut(version, 2);
	if (!version.count)
		version = version_in(path, "version.txt", "CUDA", "Version");
	if (!version.count)
		version = version_of_macro(path, "include/cuda.h", "CUDA_VERSION");
	if (!version.count)
		version = version_of_macro(path, "include/cuda_runtime_api.h", "CUDART_VERSION");
	return version.count ? version : version_of_library(path, "libcudart.so.", 2);
}

struct version toolkit_cudnn_version(const char *path)
{
	scoped(strv) headers = {0};

	path_glob(&headers, path, "include/{cudnn_version.h,cudnn_version_v*.h,cudnn.h,cudnn_v[0-9]*.h}");
	vec_each (name, &headers) {
		auto_free char *header = file_text(NULL, *name);
		struct version version = {3,
					  {(int)text_macro(header ?: "", "CUDNN_MAJOR"),
					   (int)text_macro(header ?: "", "CUDNN_MINOR"),
					   (int)text_macro(header ?: "", "CUDNN_PATCHLEVEL")}};

		if (version.part[0] > 0 && version.part[1] >= 0 && version.part[2] >= 0)
			return version;
	}
	return version_of_library(path, "libcudnn.so.", 3);
}

void toolkit_find_all(struct strv *paths)
{
	auto_free char *top = system_path("/");
	scoped(strv) candidates = {0};

	path_glob(&candidates, top, "{usr/local/cuda-*,usr/local/cuda,opt/cuda,opt/cuda-*}");
	vec_each (candidate, &candidates) {
		auto_free char *real = realpath(*candidate, NULL);

		if (real && toolkit_version(real).count)
			strv_add_unique(paths, real);
	}
}
