#include "host/compiler_windows.h"
#include "base/environ.h"
#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "shell/activation.h"

#define CL_OF_TOOLSET "bin/Hostx64/x64/cl.exe"

enum {
	TIMEOUT_MS = 30000
};

/* With no argument, cl.exe prints its version in a message in the user's language. */
int msvc_probe(const char *name, struct compiler *compiler, struct error *err)
{
	scoped(process) cl = {.timeout_ms = TIMEOUT_MS};
	scoped(strv) words = {0};
	auto_free char *path = path_is_folder(name) ? path_of_program(name, "cl") : xstrdup(name);

	compiler_clear(compiler);
	compiler->path = path_has_folder(path) ? path_absolute(path) : path_find(path);
	if (!compiler->path || !path_is_program(compiler->path))
		return error_set(err, "there is no program '%s'", path);
	if (process_run(&cl, ARGV(compiler->path), err) < 0)
		return -1;
	strv_split(&words, cl.output.data, " \r\n");
	vec_each (word, &words)
		if (!compiler->major && version_of(*word).count > 2)
			compiler->major = version_of(*word).part[0] * 100 + version_of(*word).part[1];
	if (!compiler->major || !strstr(cl.output.data, "Microsoft"))
		return error_set(
			err, "%s is not Microsoft's cl.exe, the only compiler that nvcc accepts on Windows",
			compiler->path);
	if (!strv_has(&words, "x64") && (strv_has(&words, "x86") || strv_has(&words, "ARM64")))
		return error_set(err, "%s does not compile for x64", compiler->path);
	return 0;
}

/* The test is "#if _MSC_VER < 1910 || _MSC_VER >= 1940"; its message names only years. */
static bool admits(const char *host_config, int number, int *least, int *most)
{
	*least = version_after(host_config, "#if _MSC_VER < ").part[0];
	*most = version_after(host_config, " || _MSC_VER > ").part[0]
			?: version_after(host_config, " || _MSC_VER >= ").part[0] - 1;
	return *most < 0 || (number >= *least && number <= *most);
}

int msvc_check(const struct compiler *compiler, const char *host_config, struct error *err)
{
	int least, most;

	if (admits(host_config, compiler->major, &least, &most))
		return 0;
	return error_set(err, "%s is MSVC %d.%02d, and this toolkit accepts %d.%02d to %d.%02d",
			 compiler->path, compiler->major / 100, compiler->major % 100, least / 100,
			 least % 100, most / 100, most % 100);
}

static void list_studios(struct strv *folders)
{
	auto_free char *vswhere = path_join(setting("ProgramFiles(x86)") ?: OS_UNIX_TOP,
					    "Microsoft Visual Studio/Installer/vswhere.exe");
	scoped(process) run = {.timeout_ms = TIMEOUT_MS, .errors_apart = true};
	struct error ignored;

	if (process_run(&run,
			ARGV(vswhere, "-products", "*", "-requires",
			     "Microsoft.VisualStudio.Component.VC.Tools.x86.x64", "-property",
			     "installationPath", "-utf8"),
			&ignored) == 0 &&
	    !run.status)
		text_lines(folders, strbuf_text(&run.output));
}

/* nvcc runs Visual Studio's vcvars64.bat, which sets up the headers of the default toolset, so no other
 * toolset can be used. */
static char *default_compiler(const char *studio)
{
	auto_free char *text = file_text(studio, "VC/Auxiliary/Build/Microsoft.VCToolsVersion.default.txt");
	scoped(strv) lines = {0};

	text_lines(&lines, text ?: "");
	return lines.len ? xasprintf("%s/VC/Tools/MSVC/%s/" CL_OF_TOOLSET, studio, lines.items[0]) : NULL;
}

void msvc_search(const char *host_config, struct compiler *found)
{
	scoped(strv) studios = {0};
	struct error ignored;
	bool found_fits = false;

	compiler_clear(found);
	list_studios(&studios);
	vec_each (studio, &studios) {
		auto_free char *path = default_compiler(*studio);
		scoped(compiler) candidate = {0};

		if (!path || msvc_probe(path, &candidate, &ignored) < 0)
			continue;

		bool fits = msvc_check(&candidate, host_config, &ignored) == 0;

		if (fits != found_fits ? fits : candidate.major > found->major) {
			compiler_clear(found);
			*found = take(candidate);
			found_fits = fits;
		}
	}
}

char *msvc_of_prefix(const struct prefix *prefix)
{
	scoped(strv) env = {0};
	struct error ignored;

	if (activation_environment(prefix, &env, &ignored) < 0)
		return NULL;
	if (environ_get(&env, "NVCC_CCBIN") && plan_reads_ccbin(&prefix->receipt.plan))
		return xstrdup(environ_get(&env, "NVCC_CCBIN"));
	/* An update of Visual Studio deletes the old toolset's folder. */
	return path_find_in("cl", environ_get(&env, "PATH")) ?: xstrdup(prefix->receipt.host_compiler);
}

const char *msvc_absence(const struct prefix *prefix, char **remedy)
{
	scoped(compiler) any = {0};

	msvc_search(NULL, &any);
	*remedy = prefix->receipt.adopted && any.path
			  ? xstrdup("use Visual Studio's x64 Native Tools prompt")
			  : xasprintf("%scudaenv repair %s",
				      any.path ? "" : "install Visual Studio's C++ build tools, then: ",
				      prefix->name);
	return any.path ? "nvcc does not know of this machine's MSVC"
			: "there is no MSVC here, which nvcc needs";
}

static int advise(const struct prefix *prefix, const char *used, const char *host_config, struct error *err)
{
	scoped(compiler) other = {0};
	struct error unfit;
	int least, most;

	msvc_search(host_config, &other);
	admits(host_config, 0, &least, &most);
	if (other.path && msvc_check(&other, host_config, &unfit) == 0) {
		if (prefix->receipt.adopted ||
		    (used && !path_same(used, prefix->receipt.host_compiler ?: "") && path_exists(used)))
			return error_hint(err,
					  "%s fits; use the x64 Native Tools prompt of its Visual Studio",
					  other.path);
		error_suggest(err, "cudaenv repair %s", prefix->name);
		return error_hint(err, "%s fits; run: %s", other.path, err->command);
	}
	return error_hint(
		err,
		"add an MSVC toolset from v14.%d to v14.%d in the Visual Studio Installer, and work in a "
		"prompt where vcvars64.bat -vcvars_ver=14.NN has chosen it; or use another CUDA version",
		least % 100, most % 100);
}

/* A machine without MSVC is not an error: a prefix can still run programs, and NVRTC needs no compiler. */
int compiler_check_prefix(const struct prefix *prefix, struct error *err)
{
	auto_free char *header = file_text(prefix->path, HOST_CONFIG_HEADER);
	auto_free char *used = path_holds(prefix->path, PREFIX_NVCC) ? msvc_of_prefix(prefix) : NULL;
	scoped(compiler) compiler = {0};

	if (!used || (msvc_probe(used, &compiler, err) == 0 && msvc_check(&compiler, header, err) == 0))
		return 0;
	if (err->kind == ERROR_INTERRUPTED)
		return -1;
	err->kind = ERROR_CHECK;
	error_wrap(err, "the host compiler is unsuitable for %s", prefix->name);
	return advise(prefix, used, header, err);
}

int compiler_check_named(const char *name, struct error *err)
{
	scoped(compiler) compiler = {0};

	if (text_is(name, "conda"))
		return error_set(err, "conda has no compiler that nvcc accepts on Windows");
	return text_is(name, "system") ? 0 : msvc_probe(name, &compiler, err);
}
