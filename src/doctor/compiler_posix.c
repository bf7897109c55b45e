/* doctor's findings about the host compiler, and the variables that choose another. */
#include "base/file.h"
#include "base/path.h"
#include "doctor/doctor.h"
#include "host/compiler.h"
#include "shell/shell.h"

/* The last compiler that a variable of nvcc's flags names, or NULL. `rest` gets its other flags. */
static char *named_in_flags(const char *variable, struct strv *rest)
{
	scoped(strv) words = {0};
	char *named = NULL;

	strv_split(&words, setting(variable), " \t\"'");
	for (size_t i = 0; i < words.len; i++)
		if (text_matches(words.items[i], "-ccbin=* --compiler-bindir=*"))
			text_replace(&named, xstrdup(strchr(words.items[i], '=') + 1));
		else if (text_matches(words.items[i], "-ccbin --compiler-bindir") && i + 1 < words.len)
			text_replace(&named, xstrdup(words.items[++i]));
		else
			strv_add(rest, words.items[i]);
	return named;
}

static bool allows_any_compiler(void)
{
	return strstr(setting("NVCC_PREPEND_FLAGS") ?: "", "-allow-unsupported-compiler") ||
	       strstr(setting("NVCC_APPEND_FLAGS") ?: "", "-allow-unsupported-compiler");
}

static char *without_compiler(const char *variable, const struct strv *rest)
{
	auto_free char *flags = strv_join(rest, " ");
	auto_free char *quoted = shell_word(flags);

	return rest->len ? xasprintf("export %s=%s", variable, quoted) : xasprintf("unset %s", variable);
}

/* `named` is a compiler, or the folder of one. */
static void check_named(struct examination *examination, const char *variable, const char *named,
			const struct strv *rest, enum severity severity)
{
	auto_free char *header =
		examination->toolkit ? file_text(examination->toolkit, HOST_CONFIG_HEADER) : NULL;
	auto_free char *program = path_is_folder(named) ? path_join(named, "gcc") : xstrdup(named);
	struct compiler_limits limits = compiler_limits_of(examination->cuda, header);
	scoped(compiler) compiler = {0};
	struct error why;

	if (allows_any_compiler())
		limits = (struct compiler_limits){0};
	if (compiler_require(program, &limits, &compiler, &why) < 0)
		findings_add(&examination->findings, "compiler-variable", severity,
			     xasprintf("%s chooses nvcc's host compiler, but %s", variable, why.message),
			     without_compiler(variable, rest));
}

void doctor_check_compiler(struct examination *examination)
{
	/* nvcc takes the first of these that names a compiler. */
	static const char *const variables[] = {"NVCC_APPEND_FLAGS", "NVCC_PREPEND_FLAGS", "NVCC_CCBIN"};
	bool chosen = false, knows_ccbin = version_compare_shared(examination->cuda, version_of("12.5")) >= 0;
	struct error problem;

	for (size_t i = 0; i < COUNT(variables); i++) {
		bool is_flags = text_ends(variables[i], "FLAGS");
		scoped(strv) rest = {0};
		auto_free char *named =
			is_flags ? named_in_flags(variables[i], &rest) : xstrdup(setting(variables[i]));
		bool counts = named && !chosen && (is_flags || knows_ccbin);

		if (named)
			check_named(examination, variables[i], named, &rest,
				    counts && examination->cuda.count ? SEVERITY_ERROR : SEVERITY_WARNING);
		chosen |= counts;
	}
	/* Only CMake reads this one. */
	if (setting("CUDAHOSTCXX"))
		check_named(examination, "CUDAHOSTCXX", setting("CUDAHOSTCXX"), &(struct strv){0},
			    SEVERITY_WARNING);
	if (!chosen && examination->selection.prefix.name &&
	    compiler_check_prefix(&examination->selection.prefix, &problem) < 0)
		findings_add_error(&examination->findings, "host-compiler", &problem);
}
