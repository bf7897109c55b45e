/* Whether a prefix's nvcc gets a gcc or clang that it accepts. */
#include "base/file.h"
#include "base/path.h"
#include "host/compiler.h"
#include "host/system.h"

static int advise(const struct prefix *prefix, const struct compiler_limits *limits, struct error *err)
{
	auto_free char *command = system_gcc_install_command(limits->gcc_max ?: 99);
	scoped(compiler) other = {0};

	compiler_search(limits, &other);
	if (prefix->receipt.adopted)
		return error_hint(err,
				  "an adopted toolkit is never changed; create a prefix from it: cudaenv "
				  "install %s --name NAME --host-compiler %s",
				  prefix->name, other.path ?: "auto");
	if (other.path) {
		error_suggest(err, "cudaenv repair %s", prefix->name);
		return error_hint(err, "%s fits; run: %s", other.path, err->command);
	}
	if (command)
		error_suggest(err, "%s && cudaenv repair %s", command, prefix->name);
	else
		error_suggest(err, "cudaenv install %s --host-compiler conda", prefix->name);
	if (command)
		return error_hint(err,
				  "run: %s && cudaenv repair %s; or, without root access: cudaenv install %s "
				  "--host-compiler conda",
				  command, prefix->name, prefix->name);
	return error_hint(
		err, "this system packages no g++-%d or older; run: cudaenv install %s --host-compiler conda",
		limits->gcc_max, prefix->name);
}

int compiler_check_prefix(const struct prefix *prefix, struct error *err)
{
	/* An adopted stand-alone tree may bring a launcher of its own. */
	if (!path_holds(prefix->path, PREFIX_NVCC) ||
	    (prefix->receipt.adopted && path_holds(prefix->path, COMPILER_REAL_NVCC)))
		return 0;
	if (compiler_wiring_is_outdated(prefix->folder)) {
		error_of(err, ERROR_CHECK,
			 "%s names its host compiler in nvcc.profile, which fails when the gcc on PATH is of "
			 "another version",
			 prefix->name);
		return error_suggest(err, "cudaenv repair %s", prefix->name);
	}

	auto_free char *header = file_text(prefix->path, HOST_CONFIG_HEADER);
	struct compiler_limits limits = compiler_limits_of(prefix->receipt.plan.cuda, header);
	const char *wired = prefix->receipt.host_compiler;
	scoped(compiler) compiler = {0};

	if (wired ? compiler_require(wired, &limits, &compiler, err) == 0
		  : compiler_default_fits(&limits, err))
		return 0;
	if (err->kind == ERROR_INTERRUPTED)
		return -1;
	err->kind = ERROR_CHECK;
	error_wrap(err, "the host compiler is unsuitable for %s", prefix->name);
	return advise(prefix, &limits, err);
}

int compiler_check_named(const char *name, struct error *err)
{
	scoped(compiler) compiler = {0};

	return text_matches(name, "conda system") ? 0 : compiler_probe(name, &compiler, err);
}
