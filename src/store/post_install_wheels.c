#include "store/post_install_wheels.h"
#include "base/path.h"
#include "host/pe.h"
#include "net/digest.h"
#include "store/import_library.h"
#include "store/stub.h"

/* The libraries of the driver, whose functions are read from the headers that declare them. */
static const struct driver_library {
	const char *name, *headers, *functions;
	uint16_t result; /* "this is a stub", or "no driver" */
} driver_libraries[] = {
	{"cuda", "cuda.h cudaEGL.h cudaGL.h cudaProfiler.h cudaVDPAU.h", "cu[A-Z]*", 34},
	{"nvidia-ml", "nvml.h", "nvml[A-Z]*", 9},
};

/* The libraries for which NVIDIA's own toolkit has a .pc file. */
#define HAVE_PC_FILES                                                                                        \
	"cublas cudart cufft cufftw cufile curand cusolver cusparse npp* nvfatbin nvJitLink nvjpeg nvrtc"

static void add_pc_file(struct layout *layout, const struct plan *plan, const char *library)
{
	const char *target = layout->platform->target;
	struct short_text minor = version_text(version_cut(plan->cuda, 2));
	auto_free char *path = text_lower(xasprintf("pkgconfig/%s-%s.pc", library, minor.text));
	auto_free char *text = xasprintf("cudaroot=\nlibdir=${cudaroot}/targets/%s/lib%s\n"
					 "includedir=${cudaroot}/targets/%s/include\n\n"
					 "Name: %s\nDescription: %s of the CUDA toolkit\nVersion: %s\n"
					 "Libs: -L${libdir} -l%s\nCflags: -I${includedir}\n",
					 target, text_matches(library, HAVE_PC_FILES) ? "" : "/stubs", target,
					 library, library, minor.text, library);

	if (!layout_find(layout, path))
		layout_put_text(layout, path, text, false);
}

/* A wheel has each library once, under its soname. */
static void add_linker_names(struct layout *layout, const struct plan *plan)
{
	auto_free char *folder = layout_path(layout, "lib");
	scoped(strv) paths = {0};

	vec_each (laid, layout) {
		const char *name = path_below(laid->entry.path, folder);

		if (name && !strchr(name, '/') && text_matches(name, "lib*.so.[0-9]*"))
			strv_add(&paths, laid->entry.path);
	}
	vec_each (path, &paths) {
		const char *name = path_name(*path), *suffix = strstr(name, ".so.");
		auto_free char *plain = xstrndup(*path, (size_t)(suffix - *path) + strlen(".so"));
		auto_free char *library =
			xstrndup(name + strlen("lib"), (size_t)(suffix - name) - strlen("lib"));

		if (layout_find(layout, plain))
			continue;
		layout_add_link(layout, plain, *path);
		if (text_matches(library, HAVE_PC_FILES))
			add_pc_file(layout, plan, library);
		if (text_is(library, "nvvm") && !layout_holds(layout, "nvvm/lib64")) {
			auto_free char *versioned = path_join("nvvm/lib64", name);

			layout_add_link(layout, versioned, *path);
			layout_add_link(layout, "nvvm/lib64/libnvvm.so", *path);
		}
	}
}

/*
 * A function is the word after the calling convention, or what a macro renames one to. The macros
 * __CUDA_API_PTDS and
 * __CUDA_API_PTSZ give it a second name, for programs with a default stream in each thread.
 */
static void add_functions(const char *header, const char *pattern, struct strv *functions)
{
	static const char letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_";
	const char *before = "", *before_that = "";

	for (const char *at = header; *(at += strcspn(at, letters)); at += strspn(at, letters)) {
		size_t len = strspn(at, letters);
		bool is_declared = text_after(before, "CUDAAPI") || text_after(before, "DECLDIR");
		const char *variant = text_after(before, "__CUDA_API_PTDS(")   ? "_ptds"
				      : text_after(before, "__CUDA_API_PTSZ(") ? "_ptsz"
									       : NULL;
		bool is_renamed = text_after(before_that, "define ") && *before == *pattern;

		before_that = before;
		before = at;
		if (!is_declared && !variant && !is_renamed)
			continue;

		auto_free char *name = xstrndup(at, len);

		if (!text_matches(name, pattern))
			continue;
		strv_add_unique(functions, name);
		if (variant) {
			text_replace(&name, xasprintf("%s%s", name, variant));
			strv_add_unique(functions, name);
		}
	}
}

/* Takes ownership of the bytes. */
static void add_binary(struct layout *layout, const char *path, struct strbuf *bytes)
{
	struct laid laid = {.entry = {.path = xstrdup(path), .size = (int64_t)bytes->len}};

	digest_text(bytes->data, bytes->len, laid.entry.sha256);
	laid.text = strbuf_detach(bytes);
	layout_add(layout, laid);
}

static void add_stub(struct layout *layout, const struct plan *plan, const struct driver_library *library)
{
	auto_free char *flat = xasprintf("lib/stubs/lib%s.so", library->name);
	auto_free char *soname = xasprintf("lib%s.so.1", library->name);
	auto_free char *path = layout_path(layout, flat);
	scoped(strv) headers = {0};
	scoped(strv) functions = {0};
	scoped(strbuf) image = {0};

	strv_split(&headers, layout_find(layout, path) ? "" : library->headers, " ");
	vec_each (header, &headers) {
		auto_free char *flat_header = path_join("include", *header);
		auto_free char *header_path = layout_path(layout, flat_header);
		auto_free char *text = layout_text(layout, header_path);

		add_functions(text ?: "", library->functions, &functions);
	}
	if (!functions.len)
		return;
	stub_write(&image, layout->platform->machine, soname, &functions, library->result);
	add_binary(layout, path, &image);
	add_pc_file(layout, plan, library->name);
}

/* cublas.lib is for cublas64_13.dll, and nvinfer_10.lib for nvinfer_10.dll. */
static void add_import_library(struct layout *layout, const char *dll, const char *source)
{
	auto_free char *path =
		xasprintf("lib/x64/%.*s.lib", (int)((strstr(dll, "64_") ?: strrchr(dll, '.')) - dll), dll);
	scoped(mapping) bytes = {0};
	scoped(strv) functions = {0};
	scoped(strbuf) library = {0};
	struct error unreadable;

	if (layout_find(layout, path) || mapping_init(&bytes, source, &unreadable) < 0 ||
	    pe_exports(&bytes, &functions, &unreadable) < 0 || !functions.len)
		return;
	import_library_write(&library, dll, &functions);
	add_binary(layout, path, &library);
}

/* Few wheels for Windows have the files that a linker needs. */
static void add_import_libraries(struct layout *layout)
{
	for (size_t i = 0, count = layout_holds(layout, "include") ? layout->len : 0; i < count; i++) {
		const struct laid *laid = &layout->items[i];

		if (laid->source && text_matches(laid->entry.path, "bin/*.dll") &&
		    !text_matches(laid->entry.path,
				  "*.alt.dll *builtins* */nvJitLink* *_engines_* *_heuristic*"))
			add_import_library(layout, path_name(laid->entry.path), laid->source);
	}
}

void post_install_wheels(struct layout *layout, const struct plan *plan)
{
	bool has_wheel = false;

	vec_each (component, &plan->components)
		has_wheel |= component->format == FORMAT_WHEEL || text_after(component->location, "venv:");
	if (!has_wheel)
		return;
	if (!layout->platform->target) {
		add_import_libraries(layout);
		return;
	}
	add_linker_names(layout, plan);
	for (size_t i = 0; i < COUNT(driver_libraries); i++)
		add_stub(layout, plan, &driver_libraries[i]);
}
