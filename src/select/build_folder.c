#include "select/build_folder.h"
#include "base/file.h"
#include "base/path.h"

/* Returns the text between `start` and the next of `ends`, or NULL if it is empty. */
static char *between(const char *text, const char *start, const char *ends)
{
	const char *at = text ? strstr(text, start) : NULL;
	size_t len = at ? strcspn(at += strlen(start), ends) : 0;

	return len ? xstrndup(at, len) : NULL;
}

char *build_folder_entry(const struct build_folder *folder, const char *name)
{
	auto_free char *start = xasprintf("\n%s:", name);
	auto_free char *typed = between(folder->cache, start, "\r\n");
	const char *sign = typed ? strchr(typed, '=') : NULL;

	return sign && sign[1] ? xstrdup(sign + 1) : NULL;
}

static struct version cmake_version(const struct build_folder *folder)
{
	auto_free char *major = build_folder_entry(folder, "CMAKE_CACHE_MAJOR_VERSION");
	auto_free char *minor = build_folder_entry(folder, "CMAKE_CACHE_MINOR_VERSION");

	return (struct version){2, {version_of(major).part[0], version_of(minor).part[0]}};
}

/* The cache may name a shim or a wrapper; this file has what CMake found behind it. */
static void read_cmake_compiler(struct build_folder *folder)
{
	auto_free char *pattern =
		xasprintf("CMakeFiles/%s.*/CMakeCUDACompiler.cmake", version_text(folder->cmake).text);
	scoped(strv) found = {0};

	path_glob(&found, folder->path, pattern);

	auto_free char *text = found.len ? file_text(NULL, found.items[found.len - 1]) : NULL;
	auto_free char *version = between(text, "set(CMAKE_CUDA_COMPILER_VERSION \"", "\"");

	folder->toolkit = between(text, "set(CMAKE_CUDA_COMPILER_TOOLKIT_ROOT \"", "\"");
	if (text && strstr(text, "set(CMAKE_CUDA_COMPILER_ID \"NVIDIA\")"))
		folder->cuda = version_cut(version_of(version), 2);
}

static void read_cmake(struct build_folder *folder)
{
	static const char *const entries[] = {"CUDAToolkit_BIN_DIR", "CUDA_TOOLKIT_ROOT_DIR",
					      "CMAKE_CUDA_COMPILER", "CUDAToolkit_NVCC_EXECUTABLE"};

	folder->tool = BUILD_CMAKE;
	folder->source = build_folder_entry(folder, "CMAKE_HOME_DIRECTORY");
	folder->cmake = cmake_version(folder);
	read_cmake_compiler(folder);
	for (size_t i = 0; !folder->toolkit && i < COUNT(entries); i++) {
		auto_free char *value = build_folder_entry(folder, entries[i]);

		if (value && path_is_absolute(value) && !text_matches(value, "*/shims */shims/nvcc */clang*"))
			folder->toolkit = take(value);
	}
}

/* Meson writes its JSON in ASCII. */
static char *json_text(const char *text, const char *start)
{
	const char *at = text ? strstr(text, start) : NULL;
	struct strbuf out = {0};

	for (at = at ? at + strlen(start) : ""; *at && *at != '"'; at++) {
		if (!text_after(at, "\\u") || strspn(at + 2, "0123456789abcdef") < 4) {
			at += *at == '\\' && at[1];
			strbuf_add(&out, at, 1);
			continue;
		}

		int code = (int)strtol((char[]){at[2], at[3], at[4], at[5], '\0'}, NULL, 16);

		if (code >= 0x800)
			strbuf_printf(&out, "%c%c", 0xe0 | code >> 12, 0x80 | (code >> 6 & 0x3f));
		else
			strbuf_printf(&out, "%c", 0xc0 | code >> 6);
		strbuf_printf(&out, "%c", 0x80 | (code & 0x3f));
		at += 5;
	}
	return out.len ? strbuf_detach(&out) : NULL;
}

/* Meson runs plain `nvcc`, and keeps the paths of dependency('cuda'). */
static void read_meson(struct build_folder *folder, const char *info)
{
	auto_free char *log = file_text(folder->path, "meson-logs/meson-log.txt");
	auto_free char *compiler = between(log, "Cuda compiler for the host machine: ", "\n");
	auto_free char *version = between(compiler, "(nvcc ", " )");
	auto_free char *dependencies = file_text(folder->path, "meson-info/intro-dependencies.json");
	auto_free char *cuda = between(dependencies, "\"name\": \"cuda\"", "}");
	auto_free char *include = json_text(cuda, "\"-I");

	folder->tool = BUILD_MESON;
	folder->source = json_text(info, "\"source\": \"");
	folder->toolkit = include ? path_parent(include) : NULL;
	if (!version)
		version = json_text(cuda, "\"version\": \"");
	folder->cuda = version_cut(version_of(version), 2);
}

bool build_folder_open(struct build_folder *folder, const char *path)
{
	build_folder_clear(folder);
	folder->path = xstrdup(path);

	auto_free char *cache = file_text(path, "CMakeCache.txt");
	auto_free char *info = cache ? NULL : file_text(path, "meson-info/meson-info.json");

	folder->cache = cache ? xasprintf("\n%s", cache) : NULL;
	if (folder->cache)
		read_cmake(folder);
	else if (info)
		read_meson(folder, info);
	return folder->tool != BUILD_NONE;
}

static bool has_ancestor(const char *path, const char *wanted)
{
	auto_free char *ancestor = xstrdup(path);

	for (char *slash; !path_same(ancestor, wanted); *slash = '\0')
		if (!(slash = strrchr(ancestor, '/')))
			return false;
	return true;
}

bool build_folder_path_is_in(const char *path, const char *toolkit)
{
	if (has_ancestor(path, toolkit))
		return true;

	auto_free char *real = realpath(path, NULL);

	return real && has_ancestor(real, toolkit);
}

bool build_folder_is_stale(const struct build_folder *folder, const char *toolkit, struct version cuda)
{
	if (version_compare_shared(folder->cuda, cuda) != 0)
		return true;
	return folder->toolkit && !(toolkit && build_folder_path_is_in(folder->toolkit, toolkit));
}

char *build_folder_describe(const struct build_folder *folder)
{
	if (!folder->cuda.count)
		return xstrdup(folder->toolkit ?: "no CUDA");
	return folder->toolkit ? xasprintf("CUDA %s (%s)", version_text(folder->cuda).text, folder->toolkit)
			       : xasprintf("CUDA %s", version_text(folder->cuda).text);
}

void build_folder_clear(struct build_folder *folder)
{
	free(folder->path);
	free(folder->source);
	free(folder->toolkit);
	free(folder->cache);
	*folder = (struct build_folder){0};
}
