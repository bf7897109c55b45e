#include "store/fixups.h"
#include "base/data.h"
#include "base/path.h"
#include "host/compiler.h"
#include "shell/shell.h"

#define PROFILE "bin/nvcc.profile"
#define BINDIR_LINE "compiler-bindir = $(TOP)/host\n"

/* Functions that newer glibc declares as noexcept, and the first toolkit whose headers agree with it. */
static const struct clash {
	const char *id, *functions, *fixed_in;
	int glibc_minor;
	const char *description;
} clashes[] = {
	{"glibc-sinpi", "sinpi sinpif cospi cospif", "13.0", 41,
	 "sinpi and cospi in crt/math_functions.h agree with glibc 2.41 and later"},
	{"glibc-rsqrt", "rsqrt rsqrtf", "13.2", 42,
	 "rsqrt in crt/math_functions.h agrees with glibc 2.42 and later"},
};

const char *fixups_describe(const char *id)
{
	for (size_t i = 0; i < COUNT(clashes); i++)
		if (text_is(id, clashes[i].id))
			return clashes[i].description;
	return "";
}

/* A declaration with no exception specification: `extern ... double sinpi(double x);`. */
static bool declares(const char *line, const char *functions)
{
	const char *open = strchr(line, '('), *start = open;

	if (!text_after(line, "extern ") || !open || !text_after(strchr(open, ')') ?: "", ");"))
		return false;
	while (start[-1] != ' ')
		start--;

	auto_free char *name = xstrndup(start, (size_t)(open - start));

	return text_matches(name, functions);
}

/* The condition is in the header, so that one prefix works on both old and new systems. */
static bool patch_header(struct strbuf *header, const struct clash *clash)
{
	auto_free char *old = strbuf_detach(header);
	auto_free char *macro = xasprintf("__CUDAENV_NOEXCEPT_2_%d", clash->glibc_minor);
	scoped(strv) lines = {0};
	bool patched = false;

	strv_fields(&lines, old, "\n");
	vec_each (line, &lines) {
		strbuf_puts(header, line == lines.items ? "" : "\n");
		if (!declares(*line, clash->functions)) {
			strbuf_puts(header, *line);
			continue;
		}

		const char *end = strstr(*line, ");") + 1;

		strbuf_printf(header,
			      "#ifndef %s /* added by cudaenv */\n"
			      "#if defined(__cplusplus) && defined(__GLIBC__) && (__GLIBC__ > 2 || "
			      "__GLIBC_MINOR__ >= %d)\n"
			      "#define %s __THROW\n#else\n#define %s\n#endif\n#endif\n%.*s %s%s",
			      macro, clash->glibc_minor, macro, macro, (int)(end - *line), *line, macro, end);
		patched = true;
	}
	return patched;
}

static void patch_for_glibc(struct layout *layout, struct receipt *receipt)
{
	auto_free char *path = layout_path(layout, "include/crt/math_functions.h");
	auto_free char *original = layout_text(layout, path);
	scoped(strbuf) header = {0};

	strbuf_puts(&header, original ?: "");
	for (size_t i = 0; i < COUNT(clashes); i++)
		if (version_compare_shared(receipt->plan.cuda, version_of(clashes[i].fixed_in)) < 0 &&
		    patch_header(&header, &clashes[i]))
			strv_add(&receipt->fixups, clashes[i].id);
	if (receipt->fixups.len)
		layout_put_text(layout, path, header.data, false);
}

/* conda-forge moves the profile's TOP into targets/, which build tools would mistake for the toolkit. */
static void undo_conda_patch(struct strbuf *profile)
{
	if (!strbuf_replace(profile, "$(_HERE_)/../$(_TARGET_DIR_)", "$(_HERE_)/.."))
		return;
	strbuf_replace(profile, "$(TOP)/include", "$(TOP)/$(_TARGET_DIR_)/include");
	strbuf_replace(profile, "-L$(TOP)/lib", "-L$(TOP)/$(_TARGET_DIR_)/lib");
	strbuf_replace(profile, "$(TOP)/../../bin:", "");
	strbuf_replace(profile, "$(TOP)/../../$(_NVVM_BRANCH_)/bin:", "");
}

/*
 * ccache identifies a compiler by its size and time, or by its contents. The launcher holds nvcc's hash,
 * padded so that the launchers of two releases differ in size even if they are written in the same second.
 */
static char *identify(const struct laid *nvcc, struct version cuda)
{
	return xasprintf("%*s", (cuda.part[0] * 10 + cuda.part[1]) * 4 + cuda.part[2], nvcc->entry.sha256);
}

static bool stands_alone(const struct layout *layout)
{
	return layout_find(layout, "activate");
}

static void add_launcher(struct layout *layout, const struct laid *nvcc, const struct receipt *receipt)
{
	auto_free char *template = data_text("nvcc.sh");
	auto_free char *identity = identify(nvcc, receipt->plan.cuda);
	bool reads_ccbin = plan_reads_ccbin(&receipt->plan);
	scoped(strbuf) script = {0};
	scoped(strbuf) compiler = {0};
	struct laid real = *nvcc;

	real.entry.path = xstrdup(COMPILER_REAL_NVCC);
	real.entry.target = xstrdup(real.entry.target);
	real.source = xstrdup(real.source);
	layout_add(layout, real);

	/* A stand-alone tree holds its downloaded compiler, and can be moved. */
	const char *chosen = receipt->host_compiler ?: "";
	const char *inside =
		stands_alone(layout) ? strstr(chosen, "/" RECEIPT_FOLDER "/compilers/gxx-") : NULL;

	strbuf_puts(&compiler, inside ? "$(CDPATH='' cd -P -- \"${nvcc%/*}/..\" && pwd)" : "");
	shell_quote(&compiler, SHELL_SH, inside ?: chosen);
	strbuf_puts(&script, template);
	strbuf_replace(&script, "@IDENTITY@", identity);
	strbuf_replace(&script, "@NVCC_CCBIN@", reads_ccbin ? "${NVCC_CCBIN:+-ccbin}" : "");
	strbuf_replace(&script, "@COMPILER@", compiler.data);
	layout_put_text(layout, "bin/nvcc", script.data, true);
}

void fixups_apply(struct layout *layout, struct receipt *receipt)
{
	auto_free char *original = layout_text(layout, PROFILE);
	scoped(strbuf) profile = {0};

	strv_clear(&receipt->fixups);
	if (!layout->platform->target)
		return;
	if (!receipt->no_fixups)
		patch_for_glibc(layout, receipt);

	const struct laid *nvcc = layout_find(layout, "bin/nvcc");

	/* A stand-alone tree is used without cudaenv, so it has no guard to call. */
	if (nvcc && (receipt->host_compiler || !stands_alone(layout)))
		add_launcher(layout, nvcc, receipt);
	if (!original)
		return;
	strbuf_puts(&profile, original);
	/* A borrowed toolkit may still name its owner's compiler in nvcc.profile, as earlier releases did. */
	strbuf_replace(&profile, BINDIR_LINE, "");
	undo_conda_patch(&profile);
	if (receipt->plan.base || !text_is(profile.data, original))
		layout_put_text(layout, PROFILE, profile.data, false);
}
