#include "store/post_install.h"
#include "base/data.h"
#include "base/path.h"
#include "shell/activation.h"
#include "shell/shell.h"
#include "store/post_install_wheels.h"

static void link_folder(struct layout *layout, const char *path, const char *flat)
{
	auto_free char *target = layout_path(layout, flat);

	if (layout_holds(layout, target))
		layout_add_link(layout, path, target);
}

/* Only the top of include/ is looked at, which spares matching thousands of headers. */
static void add_matching(const struct layout *layout, const char *patterns, struct strv *paths)
{
	vec_each (laid, layout) {
		const char *header = strstr(laid->entry.path, "/include/");

		if ((!header || !strchr(header + strlen("/include/"), '/')) &&
		    text_matches(laid->entry.path, patterns))
			strv_add(paths, laid->entry.path);
	}
}

static bool is_of_a_library(const char *path)
{
	library_each (i)
		if (text_matches(path, library_table[i].files))
			return true;
	return false;
}

/* Adds the links that Debian's alternatives make: cudnn.h to cudnn_v8.h, and libcudnn.so to libcudnn.so.8. */
static void add_plain_names(struct layout *layout)
{
	scoped(strv) paths = {0};

	add_matching(layout,
		     "targets/*/cudnn*_v[0-9].h targets/*/cudnn*_v[0-9][0-9].h targets/*/libcudnn*_v[0-9].a "
		     "targets/*/lib/lib*.so.[0-9] targets/*/lib/lib*.so.[0-9][0-9]",
		     &paths);
	vec_each (path, &paths) {
		const char *dot = strrchr(*path, '.');
		bool is_library = strstr(path_name(*path), ".so.");
		auto_free char *plain =
			xasprintf("%.*s%s", (int)((is_library ? dot : strrchr(*path, '_')) - *path), *path,
				  is_library ? "" : dot);

		if (is_of_a_library(*path))
			layout_add_link(layout, plain, *path);
	}
}

/* A driver's archive has no soname links, because ldconfig normally creates them. */
static void add_compat_sonames(struct layout *layout)
{
	scoped(strv) paths = {0};

	add_matching(layout, "compat/lib*.so.[0-9][0-9][0-9].*", &paths);
	vec_each (path, &paths) {
		auto_free char *soname = xasprintf("%.*s.so.%d", (int)(strstr(*path, ".so.") - *path), *path,
						   text_matches(*path, "*nvvm*") ? 4 : 1);

		if (text_matches(*path, "*/libcuda* *nvvm.* *ptxjit*"))
			layout_add_link(layout, soname, *path);
	}
}

/* libnvvm, and CUPTI in a runfile, are in folders of their own, which are on no loader's path. */
static void link_side_libraries(struct layout *layout)
{
	scoped(strv) paths = {0};

	add_matching(layout, "extras/CUPTI/lib64/lib*.so* nvvm/lib64/libnvvm.so*", &paths);
	vec_each (path, &paths) {
		auto_free char *flat = path_join("lib", path_name(*path));
		auto_free char *link = layout_path(layout, flat);

		layout_add_link(layout, link, *path);
	}
}

/* Most of the libraries come with no .pc file. rewrite_pc_files fills in the prefix. */
static void add_pc_files(struct layout *layout, const struct plan *plan)
{
	library_each (i) {
		const struct library *library = &library_table[i];
		auto_free char *path = xasprintf("pkgconfig/%s.pc", library->name);
		auto_free char *text = xasprintf(
			"prefix=\nlibdir=${prefix}/lib64\nincludedir=${prefix}/include\n\nName: %s\n"
			"Description: NVIDIA %s\nVersion: %s\nLibs: -L${libdir} -l%s\nCflags: "
			"-I${includedir}\n",
			library->name, library->title, version_text(plan->libraries[i]).text,
			library->shared + strlen("lib"));
		const struct component *archive = components_find(&plan->components, library->component);

		if (archive && !archive->libraries_only && !layout_find(layout, path))
			layout_put_text(layout, path, text, false);
	}
}

static char *rewrite_pc(const char *text, const char *path)
{
	struct strbuf out = {0};
	scoped(strv) lines = {0};

	strv_fields(&lines, text, "\n");
	vec_each (line, &lines) {
		strbuf_puts(&out, line == lines.items ? "" : "\n");
		/* A login node has no driver, and so no libcuda but the stub. */
		if (text_is(*line, "Libs: -L${libdir} -lcuda") && !strstr(text, "/stubs")) {
			strbuf_puts(&out, "Libs: -L${libdir} -L${libdir}/stubs -lcuda");
			continue;
		}
		if (!text_after(*line, "cudaroot=") && !text_after(*line, "prefix=")) {
			strbuf_puts(&out, *line);
			continue;
		}
		strbuf_add(&out, *line, strcspn(*line, "=") + 1);
		strbuf_puts(&out, path ? "" : "${pcfiledir}/..");
		for (const char *c = path ?: ""; *c; c++)
			strbuf_printf(&out, strchr(" '\"\\#", *c) ? "\\%c" : "%c", *c);
	}
	return strbuf_detach(&out);
}

/* Also links each under a name without the version, so that `pkg-config cudart` works with any prefix. */
static void rewrite_pc_files(struct layout *layout, const char *path)
{
	scoped(strv) files = {0};

	add_matching(layout, "pkgconfig/*.pc", &files);
	vec_each (file, &files) {
		auto_free char *text = layout_text(layout, *file);
		auto_free char *rewritten = text ? rewrite_pc(text, path) : NULL;
		const char *dash = strrchr(*file, '-');

		if (rewritten)
			layout_put_text(layout, *file, rewritten, false);
		if (dash && version_of(dash + 1).count) {
			auto_free char *plain = xasprintf("%.*s.pc", (int)(dash - *file), *file);

			layout_add_link(layout, plain, *file);
		}
	}
}

void post_install_prefix(struct layout *layout, const struct plan *plan, const char *path)
{
	auto_free char *json =
		xasprintf("{\n  \"cuda\": {\n    \"name\": \"CUDA SDK\",\n    \"version\": \"%s\"\n  }\n}\n",
			  version_text(plan->cuda).text);
	auto_free char *line = xasprintf("CUDA Version %s\n", version_text(plan->cuda).text);

	layout_put_text(layout, "version.json", json, false);
	layout_put_text(layout, "version.txt", line, false);
	if (!layout->platform->target) {
		post_install_wheels(layout, plan);
		return;
	}
	link_folder(layout, "include", "include");
	link_folder(layout, "lib64", "lib");
	link_folder(layout, "lib", "lib");
	if (components_find(&plan->components, "cuda_cupti")) {
		link_folder(layout, "extras/CUPTI/include", "include");
		link_folder(layout, "extras/CUPTI/lib64", "lib");
	}
	if (layout_find(layout, "compute-sanitizer/compute-sanitizer"))
		layout_add_link(layout, "bin/compute-sanitizer", "compute-sanitizer/compute-sanitizer");
	post_install_wheels(layout, plan);
	link_side_libraries(layout);
	add_compat_sonames(layout);
	add_plain_names(layout);
	add_pc_files(layout, plan);
	rewrite_pc_files(layout, path);
}

void post_install_activation_script(struct layout *layout, const struct plan *plan, const char *path)
{
	const char *name = layout->platform->target ? "activate" : "activate.ps1";
	auto_free char *template = data_text(layout->platform->target ? "activate.sh" : name);
	scoped(strbuf) script = {0};
	scoped(strbuf) quoted = {0};
	scoped(activation) variables = {0};

	shell_quote(&quoted, SHELL_SH, path);
	strbuf_puts(&script, template);
	strbuf_replace(&script, "@PREFIX@", quoted.data);
	if (layout->platform->target)
		activation_add_libraries(&variables, plan, "$CUDA_HOME");
	vec_each (variable, &variables)
		strbuf_printf(&script, "export %s=\"%s\"\n", variable->name, variable->value);
	layout_put_text(layout, name, script.data, false);
}
