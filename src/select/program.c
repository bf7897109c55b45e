#include "select/program.h"
#include "base/environ.h"
#include "base/path.h"

bool program_is_shim(const char *path)
{
	auto_free char *real = realpath(path, NULL);

	return real && (text_ends(real, "cudaenv-shim") || path_same(real, "/proc/self/exe"));
}

int program_resolve(const struct prefix *prefix, const struct strv *env, const char *name, char **path,
		    struct error *err)
{
	scoped(strv) found = {0};

	if (prefix->name) {
		*path = xasprintf("%s/bin/%s", prefix->path, name);
		if (!strchr(name, '/') && path_is_program(*path))
			return 0;
		error_of(err, ERROR_NO_COMMAND, "%s has no program '%s'", prefix->name, name);
		return error_hint(err, "'cudaenv install %s --profile full' adds every tool", prefix->name);
	}
	path_find_all(&found, name, environ_get(env, "PATH"));
	vec_each (candidate, &found)
		if (!program_is_shim(*candidate)) {
			*path = path_absolute(*candidate);
			return 0;
		}
	error_of(err, ERROR_NO_COMMAND, "the version is 'system', and PATH has no '%s'", name);
	return error_hint(err, "select a toolkit with 'cudaenv global VERSION' or 'cudaenv local VERSION'");
}
