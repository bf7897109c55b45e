#include "host/compiler.h"
#include "base/path.h"
#include "host/system.h"

struct compiler_limits compiler_limits_of(struct version cuda, const char *host_config)
{
	struct compiler_limits header = compiler_limits_in_header(host_config);
	scoped(compat) compat = {0};

	compat_init(&compat);
#define TABLE(column) version_of(compat_toolkit_cell(&compat, cuda, column)).part[0]
	int gcc_bad = TABLE("gcc_bad");
	struct compiler_limits limits = {
		.gcc_min = TABLE("gcc_min"),
		.gcc_max = header.gcc_max ?: TABLE("gcc_max"),
		.clang_min = TABLE("clang_min"),
		.clang_max = header.clang_max ?: TABLE("clang_max"),
	};
#undef TABLE
	if (gcc_bad && limits.gcc_max >= gcc_bad)
		limits.gcc_max = gcc_bad - 1;
	return limits;
}

bool compiler_default_fits(const struct compiler_limits *limits, struct error *why)
{
	scoped(compiler) compiler = {0};

	return compiler_require("g++", limits, &compiler, why) == 0 &&
	       compiler_require("gcc", limits, &compiler, why) == 0;
}

static void list_candidates(struct strv *paths)
{
	auto_free char *top = system_path("/");
	scoped(strv) folders = {0};
	scoped(strv) found = {0};

	strv_split(&folders, getenv("PATH"), ":");
	path_glob(&folders, top, "opt/rh/{gcc-toolset,devtoolset}-*/root/usr/bin");
	vec_each (folder, &folders)
		path_glob(&found, *folder, "{g++,g++-[0-9]*,g++[0-9]*,clang++,clang++-[0-9]*}");
	vec_each (path, &found)
		if (**path == '/')
			strv_add_unique(paths, *path);
}

/* A name with the version in it is preferred, since plain g++ changes when the system is upgraded. */
static bool is_better(const struct compiler *a, const struct compiler *b)
{
	if (a->is_clang != b->is_clang)
		return b->is_clang;
	return a->major != b->major ? a->major > b->major
				    : text_ends(b->path, "++") && !text_ends(a->path, "++");
}

void compiler_search(const struct compiler_limits *limits, struct compiler *found)
{
	scoped(strv) paths = {0};
	struct error ignored;

	list_candidates(&paths);
	vec_each (path, &paths) {
		scoped(compiler) candidate = {0};

		if (compiler_probe(*path, &candidate, &ignored) == 0 && compiler_fits(&candidate, limits) &&
		    (!found->path || is_better(&candidate, found))) {
			compiler_clear(found);
			*found = take(candidate);
		}
	}
}

bool compiler_wiring_is_outdated(const char *folder)
{
	return path_holds(folder, "host/.forward");
}
