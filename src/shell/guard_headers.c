/* The guard's two headers, which test versions in the preprocessor. */
#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "shell/guard.h"
#include "shell/refresh.h"

#define GUARD_IS_ON "!defined(" GUARD_MACRO "never)"

static void add_error(struct strbuf *text, const char *view, const struct prefix *prefix, const char *problem)
{
	auto_free char *command = refresh_cmake_command(view, prefix->name, ".");

	strbuf_printf(text,
		      "#error \"cudaenv: %s is selected, but %s. If the build names /usr/local/cuda, clean "
		      "it and start it with 'cudaenv exec --private-link --'. In a CMake build folder, run: ",
		      prefix->name, problem);
	for (const char *c = command; *c; c++)
		strbuf_printf(text, strchr("\\\"", *c) ? "\\%c" : "%c", *c);
	strbuf_puts(text, "\"\n");
}

/*
 * For an adopted toolkit, run its nvcc to get the version: the toolkit may have been upgraded in place, or
 * may mix releases.
 */
static struct version nvcc_version(const struct prefix *prefix)
{
	const struct plan *plan = &prefix->receipt.plan;
	const struct component *component = components_find(&plan->components, "cuda_nvcc");
	auto_free char *nvcc = path_join(prefix->path, PREFIX_NVCC);
	scoped(process) process = {.timeout_ms = 10000};
	struct error ignored;

	if (!path_exists(nvcc))
		return (struct version){0};
	if (component && version_of(component->version).count > 1)
		return version_of(component->version);
	if (!(prefix->receipt.adopted || plan->base) ||
	    process_run(&process, ARGV(nvcc, "--version"), &ignored) < 0)
		return plan->cuda;

	struct version reported = version_after(process.output.data, "release ");

	return reported.count > 1 ? reported : plan->cuda;
}

char *guard_nvcc_header(const char *view, const struct prefix *prefix)
{
	struct strbuf text = {0};

	strbuf_puts(&text, "/* Made by cudaenv. Stops any nvcc but the selected toolkit's. */\n"
			   "#if defined(__CUDACC_VER_MAJOR__) && " GUARD_IS_ON "\n");
	if (prefix->name) {
		struct version own = nvcc_version(prefix);

		strbuf_printf(&text, "#if __CUDACC_VER_MAJOR__ != %d || __CUDACC_VER_MINOR__ != %d\n",
			      own.part[0], own.part[1]);
		add_error(&text, view, prefix, "this nvcc is another toolkit's");
		strbuf_puts(&text, "#endif\n");
	} else {
		strbuf_puts(&text,
			    "#error \"cudaenv: the selected CUDA version is not installed, and this nvcc "
			    "is another toolkit's. Run: cudaenv install\"\n");
	}
	strbuf_puts(&text, "#endif\n");
	return strbuf_detach(&text);
}

/*
 * A build's own -I outranks every variable, so another toolkit's headers cannot be hidden. But they include
 * <stddef.h> or <utility> once their version is defined. This is the text that stands in for the header
 * `name`.
 */
char *guard_host_header(const char *view, const struct prefix *prefix, const char *name)
{
	static const struct {
		const char *file, *included, *version;
	} headers[] = {{"cuda.h", "__cuda_cuda_h__", "CUDA_VERSION"},
		       {"cuda_runtime_api.h", "__CUDA_RUNTIME_API_H__", "CUDART_VERSION"}};
	struct strbuf text = {0};

	/* A module's copy of this file may come next on the path, and is then only passed through. */
	strbuf_puts(&text,
		    "/* Made by cudaenv. Stops a file that includes another CUDA toolkit's headers. */\n"
		    "#pragma GCC system_header\n"
		    "#ifdef " GUARD_MACRO "nvcc\n#include \"" GUARD_HEADER "\"\n#endif\n"
		    "#if !defined(__CUDAENV_CHECKED) && " GUARD_IS_ON "\n");
	for (size_t i = 0; prefix->name && i < COUNT(headers); i++) {
		auto_free char *include = path_join(view, "include");
		auto_free char *header = file_text(include, headers[i].file);
		long own = header ? text_macro(header, headers[i].version) : -1;

		if (own < 0)
			continue;
		strbuf_printf(&text, "#if defined(%s) && defined(%s)\n#if %s != %ld\n", headers[i].included,
			      headers[i].version, headers[i].version, own);
		add_error(&text, view, prefix, "this file includes another toolkit's headers");
		strbuf_puts(&text, "#endif\n#endif\n");
	}
	strbuf_printf(&text,
		      "#endif\n#define __CUDAENV_CHECKED\n#include_next <%s>\n#undef __CUDAENV_CHECKED\n",
		      name);
	return strbuf_detach(&text);
}
