#include "host/toolkit.h"
#include "base/file.h"
#include "base/path.h"
#include "host/system.h"

/* The version after the first `second` that follows `first` in a file. */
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

/* A macro may be an alias, as TensorRT's are, so each spelling is tried until one gives numbers. */
static struct version version_of_macros(const char *header, const char *stems)
{
	static const char *const parts[] = {"MAJOR", "MINOR", "PATCH", "PATCHLEVEL"};
	scoped(strv) list = {0};

	strv_split(&list, stems, " ");
	vec_each (stem, &list) {
		long numbers[COUNT(parts)];

		for (size_t i = 0; i < COUNT(parts); i++) {
			scoped(strbuf) macro = {0};

			strbuf_puts(&macro, *stem);
			strbuf_replace(&macro, "%", parts[i]);
			numbers[i] = text_macro(header, macro.data);
		}
		numbers[2] = numbers[2] < 0 ? numbers[3] : numbers[2];
		if (numbers[0] >= 0 && numbers[1] >= 0 && numbers[2] >= 0)
			return (struct version){3, {(int)numbers[0], (int)numbers[1], (int)numbers[2]}};
	}
	return (struct version){0};
}

struct version toolkit_header_version(const char *path, int library)
{
	auto_free char *pattern = xasprintf("include/%s", library_table[library].headers);
	scoped(strv) headers = {0};
	struct version version = {0};

	path_glob(&headers, path, pattern);
	for (size_t i = 0; i < headers.len && !version.count; i++) {
		auto_free char *header = file_text(NULL, headers.items[i]);

		version = version_of_macros(header ?: "", library_table[library].macros);
	}
	return version;
}

struct version toolkit_library_version(const char *path, int library)
{
	auto_free char *stem = xasprintf("%s.so.", library_table[library].shared);
	struct version version = toolkit_header_version(path, library);

	return version.count ? version : version_of_library(path, stem, 3);
}

void toolkit_find_all(struct strv *paths)
{
	auto_free char *top = system_path("/");
	scoped(strv) candidates = {0};

	path_glob(&candidates, top, "{usr/local/cuda-*,usr/local/cuda,opt/cuda,opt/cuda-*}");
	path_glob(&candidates, setting("ProgramFiles") ?: top, "NVIDIA GPU Computing Toolkit/CUDA/v*");
	vec_each (candidate, &candidates) {
		auto_free char *real = realpath(*candidate, NULL);

		if (real && toolkit_version(real).count)
			strv_add_unique(paths, real);
	}
}
