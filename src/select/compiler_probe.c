#include "select/compiler_probe.h"
#include "base/path.h"
#include "base/process.h"
#include "base/version.h"

#ifdef __aarch64__
#define PROCESSOR_MACRO "__aarch64__"
#elif defined(__powerpc64__)
#define PROCESSOR_MACRO "__powerpc64__"
#else
#define PROCESSOR_MACRO "__x86_64__"
#endif

/* Reads the #if, since the error message may give a different number. Tests for special clangs come first. */
static int first_refused_clang(const char *host_config)
{
	static const char test[] = "#if (__clang_major__ >= ";
	const char *last = NULL;

	for (const char *at = host_config; at && (at = strstr(at, test)); at++)
		last = at;
	return version_after(last, test).part[0]
		       ?: version_after(host_config, "clang version must be less than ").part[0];
}

struct compiler_limits compiler_limits_in_header(const char *host_config)
{
	int clang_too_new = first_refused_clang(host_config);

	return (struct compiler_limits){
		.gcc_max = version_after(host_config, "#if __GNUC__ > ").part[0]
				   ?: version_after(host_config, "gcc versions later than ").part[0],
		.clang_max = clang_too_new ? clang_too_new - 1 : 0,
	};
}

static bool within(int major, int least, int most)
{
	return major >= least && (!most || major <= most);
}

bool compiler_fits(const struct compiler *compiler, const struct compiler_limits *limits)
{
	if (!compiler->is_clang)
		return within(compiler->major, limits->gcc_min, limits->gcc_max);
	/* clang uses the newest GCC's headers, and those are what nvcc cannot read. */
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
	compiler->is_cross = strstr(macros, "#define __CHAR_BIT__ ") &&
			     (text_macro(macros, "__linux__") < 0 || text_macro(macros, PROCESSOR_MACRO) < 0);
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
				 "%s is clang %d with libstdc++ %d, and this toolkit accepts clang up to %d "
				 "and libstdc++ up to %d",
				 compiler->path, compiler->major, compiler->library_major, limits->clang_max,
				 limits->gcc_max);
	if (compiler->major < limits->gcc_min)
		return error_set(err, "%s is gcc %d, and this toolkit accepts %d or later", compiler->path,
				 compiler->major, limits->gcc_min);
	return error_set(err, "%s is gcc %d, and this toolkit accepts up to %d", compiler->path,
			 compiler->major, limits->gcc_max);
}

void compiler_clear(struct compiler *compiler)
{
	free(take(*compiler).path);
}
