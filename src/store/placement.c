#include "store/placement.h"
#include "base/path.h"
#include "model/catalog.h"
#include "store/store.h"
#include "unpack/naming.h"

struct placing {
	struct layout *layout;
	const struct component *component;
	const char *folder, *tools; /* from the catalog */
	char build[32];             /* the lib/ folder to take, where there is one for each CUDA */
};

/*
 * Old cuTENSOR and cuQuantum archives have lib/10.2, lib/11.0, lib/11 and lib/12. The closest fit is taken.
 */
static int choose_build(struct placing *placing, const struct listing *files, struct version cuda,
			struct error *err)
{
	bool has_builds = false;

	vec_each (file, files) {
		struct version built;
		const char *end = version_scan(text_after(file->path, "lib/") ?: "", &built);

		if (!end || *end != '/')
			continue;
		has_builds = true;
		if (version_matches(cuda, built) && built.count > version_of(placing->build).count)
			snprintf(placing->build, sizeof(placing->build), "%.30s", version_text(built).text);
	}
	if (has_builds && !*placing->build)
		return error_set(err, "%s %s has no build for CUDA %s", placing->component->name,
				 placing->component->version, version_text(cuda).text);
	return 0;
}

/* Nsight gets its own folder. So do the compat libraries, which only some machines may load. */
static char *place_apart(const struct placing *placing, const char *path)
{
	const char *slash = strchr(path, '/');

	if (*placing->tools)
		return xasprintf("%s-%s/%s", placing->folder, placing->component->version, path);
	if (slash && text_matches(path, "compat*/* cuda-compat/*"))
		return path_join(placing->folder, slash + 1);
	/* From a full driver archive, takes only what NVIDIA's compat package has. */
	if (!text_matches(path, "lib/libcuda.so* lib/libcudadebugger.so* lib/libnvidia-nvvm*.so* "
				"lib/libnvidia-ptxjitcompiler.so* lib/libnvidia-gpucomp.so* "
				"lib/libnvidia-tileiras.so* lib/libnvidia-pkcs11*.so*"))
		return NULL;
	return path_join(placing->folder, path_name(path));
}

/* Takes the chosen build from its folder, and leaves the others out. */
static char *select_build(const struct placing *placing, const char *path)
{
	const char *build = *placing->build ? text_after(path, "lib/") : NULL;

	if (!build || !version_of(build).count)
		return xstrdup(path);
	return path_below(build, placing->build) ? path_join("lib", path_below(build, placing->build)) : NULL;
}

/* The path in the prefix, or NULL for a file that is left out. */
static char *place(const struct placing *placing, const char *stored)
{
	const char *component = placing->component->name, *name = path_name(stored);
	auto_free char *path = select_build(placing, stored);

	if (text_is(path, "LICENSE"))
		return xasprintf("licenses/%s/LICENSE", component);
	if (!path || *placing->folder)
		return path ? place_apart(placing, path) : NULL;
	if (name == stored && !text_is(path, "lib") && !text_is(path, "include"))
		return text_after(path, "version.") ? NULL : xasprintf("share/doc/%s/%s", component, path);
	if (text_is(component, "cuda_cupti") && (path_below(path, "samples") || path_below(path, "doc")))
		return path_join("extras/CUPTI", path);
	/* nvcc looks for them only there. */
	if (!placing->layout->platform->target && text_after(path, "lib/") == path_name(path) &&
	    text_ends(name, ".lib"))
		return path_join("lib/x64", name);
	if (path_below(path, "visual_studio_integration"))
		return path_join("extras", path);
	if (!placing->layout->platform->target && library_find(component) >= 0 &&
	    !path_below(path, "include"))
		return text_ends(name, ".dll")   ? path_join("bin", name)
		       : text_ends(name, ".lib") ? path_join("lib/x64", name)
						 : take(path);
	return layout_path(placing->layout, path);
}

static bool is_needed_to_run(const char *path)
{
	return !strstr(path, "/stubs/") &&
	       text_matches(path, "LICENSE lib/*.so lib/*.so.* *.dll extras/CUPTI/lib64/*.so* "
				  "nvvm/lib64/* nvvm/libdevice/* lib/libdevice*");
}

/* A script and not a link, since the tools find their own files from the path they are started by. */
static void add_launchers(const struct placing *placing, const struct listing *files)
{
	scoped(strv) tools = {0};

	strv_split(&tools, placing->layout->platform->target ? placing->tools : NULL, " ");
	vec_each (tool, &tools) {
		const struct listed *best = NULL;

		vec_each (file, files)
			if (file->executable && text_is(path_name(file->path), *tool) &&
			    text_is_word(file->path, "._+-/") && !path_below(file->path, "bin") &&
			    (!best || strlen(file->path) < strlen(best->path)))
				best = file;
		if (!best)
			continue;

		auto_free char *path = path_join("bin", *tool);
		auto_free char *real = place(placing, best->path);
		auto_free char *script = xasprintf(
			"#!/bin/sh\nexec \"$(dirname \"$(readlink -f \"$0\")\")/../%s\" \"$@\"\n", real);

		layout_put_text(placing->layout, path, script, true);
	}
}

static int add_entry(struct placing *placing, const struct store_entry *entry, struct version cuda,
		     struct error *err)
{
	if (library_find(placing->component->name) >= 0 &&
	    choose_build(placing, &entry->listing, cuda, err) < 0)
		return -1;
	vec_each (file, &entry->listing) {
		if (placing->component->libraries_only && !is_needed_to_run(file->path) &&
		    !naming_is_static(file->path))
			continue;

		auto_free char *path = place(placing, file->path);
		auto_free char *target = file->target ? place(placing, file->target) : NULL;
		struct laid laid = {.entry = *file};

		if (!path || !listed_path_is_valid(path) ||
		    (file->target && (!target || text_is(target, path))))
			continue;
		laid.entry.target = target ? path_relative(path, target) : NULL;
		laid.entry.path = take(path);
		laid.source = target ? NULL : path_join(entry->files, file->path);
		layout_add(placing->layout, laid);
	}
	add_launchers(placing, &entry->listing);
	return 0;
}

int placement_add_components(struct layout *layout, const char *store, const struct plan *plan,
			     struct error *err)
{
	scoped(table) catalog = {0};

	catalog_load(&catalog);
	vec_each (component, &plan->components) {
		struct placing placing = {layout, component,
					  catalog_cell(&catalog, component->name, "folder"),
					  catalog_cell(&catalog, component->name, "tools"), ""};

		for (int is_static = 0; is_static <= component->with_static; is_static++) {
			auto_free char *name = store_entry_name(component, plan->cuda.part[0], is_static);
			scoped(store_entry) entry = {0};

			if (store_open(store, name, &entry, err) < 0 ||
			    add_entry(&placing, &entry, plan->cuda, err) < 0)
				return -1;
		}
	}
	return 0;
}
