#include "shell/host_compiler_env.h"
#include "base/environ.h"
#include "base/file.h"
#include "base/path.h"
#include "select/compiler_probe.h"

static const struct variable {
	const char *name;
	bool is_c;      /* it names a C compiler */
	bool only_nvcc; /* when it is unset, the launcher supplies the compiler */
} variables[] = {
	{"CC", .is_c = true},
	{"CXX"},
	{"CUDAHOSTCXX", .only_nvcc = true},
	{"NVCC_CCBIN", .only_nvcc = true},
};

/* The C compiler that belongs to a C++ compiler: gcc-11 for g++-11. NULL if there is none. */
static char *c_compiler_beside(const char *cxx)
{
	auto_free char *folder = path_parent(cxx);
	scoped(strbuf) name = {0};

	strbuf_puts(&name, path_name(cxx));
	if (!strbuf_replace(&name, "clang++", "clang") && !strbuf_replace(&name, "g++", "gcc") &&
	    !strbuf_replace(&name, "c++", "cc"))
		return NULL;

	auto_free char *path = path_join(folder, name.data);

	return path_is_program(path) ? take(path) : NULL;
}

/* The compiler that the prefix's nvcc runs, or NULL. */
static char *find_replacement(const struct prefix *prefix, const struct variable *variable,
			      const struct strv *env)
{
	const char *own = prefix->receipt.host_compiler;

	if (!own)
		return path_find_in(variable->is_c ? "gcc" : "g++", environ_get(env, "PATH"));
	if (variable->is_c)
		return c_compiler_beside(own);
	return path_is_program(own) ? xstrdup(own) : NULL;
}

/*
 * The program that a word of a variable names. A relative path is not followed, because entering a
 * project must not run the project's files.
 */
static char *find_preset(const char *word, const struct strv *env)
{
	auto_free char *path =
		path_has_folder(word) ? xstrdup(word) : path_find_in(word, environ_get(env, "PATH"));

	if (!path || !path_is_absolute(path))
		return NULL;
	/* nvcc also accepts the compiler's folder. */
	return path_is_folder(path) ? path_join(path, "gcc") : take(path);
}

/* Only a gcc or clang of the wrong version is refused. Replacing a cross-compiler or an MPI wrapper would
 * change what the build produces. */
static bool is_refused(const char *path, const struct compiler_limits *limits, struct error *why)
{
	scoped(compiler) compiler = {0};

	return !text_after(path_name(path), "mpi") && compiler_require(path, limits, &compiler, why) < 0 &&
	       compiler.major > 0 && !compiler.is_cross && !compiler_fits(&compiler, limits);
}

/* The new value of a preset variable, or NULL if it stays. "ccache g++ -m64" keeps its other words. */
static char *replace_preset(const struct prefix *prefix, const char *value, const char *replacement,
			    const struct strv *env, struct error *why)
{
	scoped(strv) words = {0};

	strv_split(&words, value, path_is_absolute(value) && path_exists(value) ? "" : " \t");

	size_t at = words.len > 1 && text_matches(path_name(words.items[0]), "ccache sccache distcc icecc");
	auto_free char *preset = words.len ? find_preset(words.items[at], env) : NULL;

	if (!preset || path_same(preset, replacement))
		return NULL;

	auto_free char *header = file_text(prefix->path, HOST_CONFIG_HEADER);
	struct compiler_limits limits = compiler_limits_in_header(header);
	struct error ignored;

	if (!header || !is_refused(preset, &limits, why) ||
	    (!prefix->receipt.host_compiler && is_refused(replacement, &limits, &ignored)))
		return NULL;
	text_replace(&words.items[at], xstrdup(replacement));
	return strv_join(&words, " ");
}

static bool allows_any_compiler(const struct strv *env)
{
	return strstr(environ_get(env, "NVCC_PREPEND_FLAGS") ?: "", "-allow-unsupported-compiler") ||
	       strstr(environ_get(env, "NVCC_APPEND_FLAGS") ?: "", "-allow-unsupported-compiler");
}

void host_compiler_env_add(struct activation *changes, const struct prefix *prefix, const struct strv *env)
{
	scoped(strbuf) replaced = {0};
	struct error reason = {0}, why;

	/* On Windows the activation itself sets up MSVC. */
	if (!prefix->name || *OS_EXE || !path_holds(prefix->path, PREFIX_NVCC))
		return;
	for (const struct variable *variable = variables; variable < variables + COUNT(variables);
	     variable++) {
		const char *preset = environ_get(env, variable->name) ?: "";
		bool applies = *preset ? !allows_any_compiler(env)
				       : prefix->receipt.host_compiler && !variable->only_nvcc;
		auto_free char *value = applies ? find_replacement(prefix, variable, env) : NULL;

		if (value && *preset)
			text_replace(&value, replace_preset(prefix, preset, value, env, &why));
		/* make and autoconf split CC and CXX at spaces. */
		if (!value || (!*preset && strchr(value, ' ')))
			continue;
		if (*preset) {
			reason = why;
			strbuf_separate(&replaced, ", ");
			strbuf_printf(&replaced, "%s=%s", variable->name, value);
		}
		activation_add(changes, variable->name, take(value), false);
	}
	if (replaced.len && changes->reporter)
		report(changes->reporter, "%s; %s uses %s instead", reason.message, prefix->name,
		       replaced.data);
}
