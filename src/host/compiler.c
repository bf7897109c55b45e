#include "host/compiler.h"
#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "host/system.h"

/* The test is read, since its message may give another number. Tests for special clangs come before it. */
static int first_refused_clang(const char *host_config)
{
	static const char test[] = "#if (__clang_major__ >= ";
	const char *last = NULL;

	for (const char *at = host_config; at && (at = strstr(at, test)); at++)
		last = at;
	return version_after(last, test).part[0]
		       ?: version_after(host_config, "clang version must be less than ").part[0];
}

struct compiler_limits compiler_limits_of(struct version cuda, const char *host_config)
{
	scoped(compat) compat = {0};

	compat_init(&compat);
#define TABLE(column) version_of(compat_toolkit_cell(&compat, cuda, column)).part[0]
	int clang_too_new = first_refused_clang(host_config);
	int gcc_bad = TABLE("gcc_bad");
	int gcc_max = version_after(host_config, "#if __GNUC__ > ").part[0]
			      ?: version_after(host_config, "gcc versions later than ").part[0];
	struct compiler_limits limits = {
		.gcc_min = TABLE("gcc_min"),
		.gcc_max = gcc_max ?: TABLE("gcc_max"),
		.clang_min = TABLE("clang_min"),
		.clang_max = clang_too_new ? clang_too_new - 1 : TABLE("clang_max"),
	};
#undef TABLE
	if (gcc_bad && limits.gcc_max >= gcc_bad)
		limits.gcc_max = gcc_bad - 1;
	return limits;
}

static bool within(int major, int least, int most)
{
	return major >= least && (!most || major <= most);
}

bool compiler_fits(const struct compiler *compiler, const struct compiler_limits *limits)
{
	if (!compiler->is_clang)
		return within(compiler->major, limits->gcc_min, limits->gcc_max);
	/* clang takes the newest GCC's headers, and it is those that nvcc cannot read. */
	return within(compiler->major, limits->clang_min, limits->clang_max) &&
	       within(compiler->library_major, 0, limits->gcc_max);
}

int compiler_probe(const char *name, struct compiler *compiler, struct error *err)
{
	scoped(process) probe = {.timeout_ms = 30000, .errors_apart = true};

	compiler_clear(compiler);
	compiler->path = path_has_folder(name) ? path_absolute(name) : path_find(name);
	if (!compiler->path || !path_is_program(compiler->path))
		return error_set(err, "there is no program '%s'", name);
	if (process_run(&probe,
			ARGV(compiler->path, "-x", "c++", "-dM", "-E", "-include", "cstddef", "/dev/null"),
			err) < 0)
		return -1;

	const char *macros = strbuf_text(&probe.output);
	long clang = text_macro(macros, "__clang_major__"), library = text_macro(macros, "_GLIBCXX_RELEASE");

	compiler->is_clang = clang > 0;
	compiler->major = (int)(clang > 0 ? clang : text_macro(macros, "__GNUC__"));
	compiler->library_major = library > 0 ? (int)library : 0;
	if (probe.status || compiler->major <= 0)
		return error_set(err, "%s cannot compile C++", compiler->path);
	return 0;
}

int compiler_require(const char *name, const struct compiler_limits *limits, struct compiler *compiler,
		     struct error *err)
{
	if (compiler_probe(name, compiler, err) < 0)
		return -1;
	if (compiler_fits(compiler, limits))
		return 0;
	if (compiler->is_clang)
		return error_set(err,
				 "%s is clang %d with libstdc++ %d, and this toolkit takes clang up to %d "
				 "and libstdc++ up to %d",
				 compiler->path, compiler->major, compiler->library_major, limits->clang_max,
				 limits->gcc_max);
	if (compiler->major < limits->gcc_min)
		return error_set(err, "%s is gcc %d, and this toolkit takes %d or later", compiler->path,
				 compiler->major, limits->gcc_min);
	return error_set(err, "%s is gcc %d, and this toolkit takes up to %d", compiler->path,
			 compiler->major, limits->gcc_max);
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

/* A name with the version in it is kept, since plain g++ changes with the system. */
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

void compiler_clear(struct compiler *compiler)
{
	free(take(*compiler).path);
}
