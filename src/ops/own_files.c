#include "ops/own_files.h"
#include "base/path.h"
#include "host/compat.h"
#include "host/elf.h"
#include "host/toolkit.h"
#include "source/legacy.h"
#include "source/local.h"

static int open_base(const struct workspace *workspace, const struct plan *plan,
		     const struct component *component, struct store_entry *entry, struct error *err)
{
	auto_free char *name = store_entry_name(component, plan->cuda.part[0], false);

	return store_open(workspace->store, name, entry, err);
}

static char *find_file(const struct store_entry *entry, const char *patterns)
{
	vec_each (file, &entry->listing)
		if (!file->target && text_matches(file->path, patterns))
			return path_join(entry->files, file->path);
	return NULL;
}

static int check_processor(const struct store_entry *entry, const char *shown, const struct plan *plan,
			   struct error *err)
{
	auto_free char *binary = find_file(entry, "bin/nvcc lib/*.so*");
	auto_free char *dll = find_file(entry, "*.dll");
	const struct platform *platform;
	scoped(elf) elf = {0};
	struct error not_elf;

	if (platform_find(plan->platform, &platform, err) < 0)
		return -1;
	if (dll && platform->target)
		return error_set(err, "'%s' is built for Windows, and the prefix is for %s", shown,
				 platform->name);
	if (binary && (!platform->target ||
		       (elf_read(binary, &elf, &not_elf) == 0 && elf.machine != platform->machine)))
		return error_set(err, "'%s' is built for %s, and the prefix is for %s", shown,
				 elf.machine ? platform_processor_name(elf.machine) : "Linux",
				 platform->name);
	return 0;
}

/* The version behind "cuda" in a name such as cudnn-linux-x86_64-8.9.7.29_cuda12-archive or
 * libcudnn9-cuda-12. */
static struct version cuda_in_name(const char *name)
{
	for (const char *at = name; (at = strcasestr(at, "cuda"));) {
		at += strlen("cuda");

		struct version version = version_cut(version_of(at + strspn(at, "-_ ")), 3);

		if (version.count)
			return version;
	}
	/* cudnn-10.1-linux-x64-v7.6.5.32.tgz */
	return text_matches(name, "cudnn-*.*-*-v[0-9]*") ? version_cut(version_of(name + strlen("cudnn-")), 2)
							 : (struct version){0};
}

/* Takes the closest description of a release, among those that agree with the first. */
static void refine(struct version *known, struct version other)
{
	if (other.count > known->count && version_matches(other, *known))
		*known = other;
}

static int identify_runfile(const struct workspace *workspace, struct plan *plan, const char *path,
			    struct error *err)
{
	auto_free char *listed = legacy_cell("cuda", plan->components.items[0].sha256, "version");
	struct version version = version_of(listed);
	size_t files = 0;

	vec_each (component, &plan->components) {
		scoped(store_entry) entry = {0};

		if (open_base(workspace, plan, component, &entry, err) < 0 ||
		    check_processor(&entry, path, plan, err) < 0)
			return -1;
		files += entry.listing.len;
		refine(&version, toolkit_version(entry.files));
	}
	refine(&version, cuda_in_name(path_name(path)));
	if (!files)
		return error_set(err, "'%s' is a runfile, but holds no CUDA toolkit", path);
	plan->cuda = version;
	return 0;
}

int own_runfile(const struct workspace *workspace, struct sources *sources, const char *path,
		const struct spec *spec, const struct wishes *wishes, struct plan *plan, struct error *err)
{
	scoped(components) file = {0};
	scoped(components) wanted = {0};

	if (local_add_runfile(path, &file, err) < 0)
		return -1;
	catalog_select(&sources->catalog, wishes->profile ?: "default", wishes, &wanted);
	vec_each (wish, &wanted)
		if (catalog_in_toolkit(&sources->catalog, wish->name))
			components_add_part(&plan->components, &file.items[0], wish);
	plan->source = xstrdup("file");
	plan->cuda = cuda_in_name(path_name(path));
	if (workspace && (fetch_plan(workspace, sources, plan, err) < 0 ||
			  identify_runfile(workspace, plan, path, err) < 0))
		return -1;
	if (version_compare_shared(plan->cuda, spec->cuda) != 0)
		return error_set(err, "'%s' holds CUDA %s, not %s", path, version_text(plan->cuda).text,
				 version_text(spec->cuda).text);
	refine(&plan->cuda, spec->cuda);
	if (plan->cuda.count < 2) {
		error_set(err, "cannot tell which CUDA '%s' holds", path);
		return error_hint(err, "name it: cudaenv install X.Y.Z --from FILE");
	}
	vec_each (component, &plan->components)
		text_replace(&component->version, xstrdup(version_text(plan->cuda).text));
	return 0;
}

/* By the table, what the archive calls itself, what its libraries name, and last its file's name. */
static struct version built_for(const struct component *component, const struct store_entry *entry)
{
	static const char *const markers[] = {"Cuda compilation tools, release ", "libcudart.so.",
					      "libcublasLt.so.", "libcublas.so."};
	auto_free char *listed = legacy_cell("cudnn", component->sha256, "cuda");
	struct version version = version_of(listed);

	vec_each (label, &entry->labels)
		if (!version.count && component->format != FORMAT_DEB)
			version = cuda_in_name(*label);
	vec_each (file, &entry->listing)
		for (size_t i = 0;
		     !version.count && !file->target && strstr(file->path, ".so") && i < COUNT(markers);
		     i++) {
			auto_free char *path = path_join(entry->files, file->path);
			auto_free char *number = elf_find_number(path, markers[i]);

			version = version_cut(version_of(number), 2);
			/* libcublas.so.10 is of CUDA 10.1 and 10.2, and libcudart.so.11.0 of every 11. */
			if (i && version.part[0] >= 11)
				version = version_cut(version, 1);
			else if (version.count == 1)
				version.count = 0;
		}
	return version.count ? version : cuda_in_name(path_name(component->location));
}

/* A package for another CUDA major has given no files, only its label. */
static struct version deb_built_for(const struct store_entry *entry, struct version cuda)
{
	struct version found = {0};

	vec_each (label, &entry->labels) {
		struct version version =
			strstr(*label, "-repo-") ? (struct version){0} : cuda_in_name(*label);

		if (version.count && found.part[0] != cuda.part[0])
			found = version;
	}
	return found;
}

static int check_fit(const struct workspace *workspace, const struct plan *plan,
		     const struct component *component, const struct store_entry *entry, struct error *err)
{
	struct version built = component->format == FORMAT_DEB ? deb_built_for(entry, plan->cuda)
							       : built_for(component, entry);
	struct version cudnn = toolkit_cudnn_version(entry->files);

	if (built.count && !compat_build_serves(built, plan->cuda, cudnn))
		return error_set(err, "'%s' is built for CUDA %s, and the toolkit is CUDA %s",
				 component->location, version_text(built).text,
				 version_text(plan->cuda).text);
	if (!built.count && cudnn.count)
		report(workspace->reporter, "'%s' does not say which CUDA it is for; the check will ask it",
		       component->location);
	return check_processor(entry, component->location, plan, err);
}

/* Fills `added` with the files as components. Without a workspace, as in a dry run, they are not unpacked. */
static int unpack_files(const struct workspace *workspace, struct sources *sources, const struct strv *paths,
			const char *name, bool with_static, const struct plan *plan, struct plan *added,
			struct error *err)
{
	added->cuda = plan->cuda;
	added->platform = xstrdup(plan->platform);
	vec_each (path, paths)
		if (local_add_library(*path, name, &added->components, err) < 0)
			return -1;
	vec_each (component, &added->components)
		component->with_static = with_static;
	return workspace ? fetch_plan(workspace, sources, added, err) : 0;
}

/* The whole set is replaced, never overlaid. */
static void replace_components(struct plan *plan, const struct components *added)
{
	vec_each (component, added)
		components_remove(&plan->components, component->name);
	vec_each (component, added)
		components_add(&plan->components, component);
	components_sort(&plan->components);
}

int own_cudnn(const struct workspace *workspace, struct sources *sources, const struct strv *paths,
	      bool with_static, struct plan *plan, struct error *err)
{
	scoped(plan) added = {0};
	bool has_library = false, has_header = false;

	if (unpack_files(workspace, sources, paths, "cudnn", with_static, plan, &added, err) < 0)
		return -1;
	for (size_t i = 0; workspace && i < added.components.len; i++) {
		const struct component *component = &added.components.items[i];
		scoped(store_entry) entry = {0};

		if (open_base(workspace, plan, component, &entry, err) < 0 ||
		    check_fit(workspace, plan, component, &entry, err) < 0)
			return -1;

		struct version version = toolkit_cudnn_version(entry.files);
		auto_free char *library = find_file(&entry, "lib/libcudnn.so* bin/*cudnn*.dll");
		auto_free char *header = find_file(&entry, "include/cudnn*.h");

		if (version_compare_shared(version, added.cudnn) != 0)
			return error_set(err, "'%s' is cuDNN %s, and another of the files is cuDNN %s",
					 component->location, version_text(version).text,
					 version_text(added.cudnn).text);
		refine(&added.cudnn, version);
		has_library |= library != NULL;
		has_header |= header != NULL;
	}
	if (workspace && (!has_library || !added.cudnn.count)) {
		error_set(err,
			  has_header ? "'%s' holds cuDNN's headers, but not its libraries"
				     : "'%s' holds no cuDNN",
			  paths->items[0]);
		return error_hint(
			err, "give cuDNN's archive, or each of its .deb files with a --cudnn of its own");
	}
	if (workspace && !has_header)
		report(workspace->reporter,
		       "warning: this cuDNN has no headers; add its -dev package with a second --cudnn");
	vec_each (component, &added.components) {
		text_replace(&component->version,
			     xstrdup(workspace ? version_text(added.cudnn).text : "unknown"));
		component->license = xstrdup("cudnn");
	}
	plan->cudnn = added.cudnn;
	replace_components(plan, &added.components);
	return 0;
}

static int identify_library(struct component *component, const struct store_entry *entry, struct error *err)
{
	static const char *const libraries[][2] = {{"nccl", "*nccl*"}, {"libcutensor", "*cutensor*"}};

	for (size_t i = 0; i < COUNT(libraries); i++) {
		auto_free char *found = find_file(entry, libraries[i][1]);
		auto_free char *shared = find_file(entry, "lib/*.so.*");
		struct version version =
			version_of(shared ? strstr(path_name(shared), ".so.") + strlen(".so.") : NULL);

		if (!found)
			continue;
		text_replace(&component->name, xstrdup(libraries[i][0]));
		if (version.count)
			text_replace(&component->version, xstrdup(version_text(version).text));
		return 0;
	}
	error_set(err, "'%s' holds neither NCCL nor cuTENSOR", component->location);
	return error_hint(err, "a cuDNN is given with --cudnn, and a runfile with --from");
}

int own_libraries(const struct workspace *workspace, struct sources *sources, const struct strv *paths,
		  bool with_static, struct plan *plan, struct error *err)
{
	scoped(plan) added = {0};

	if (unpack_files(workspace, sources, paths, "library", with_static, plan, &added, err) < 0)
		return -1;
	for (size_t i = 0; workspace && i < added.components.len; i++) {
		struct component *component = &added.components.items[i];
		scoped(store_entry) entry = {0};

		if (open_base(workspace, plan, component, &entry, err) < 0 ||
		    check_fit(workspace, plan, component, &entry, err) < 0 ||
		    identify_library(component, &entry, err) < 0)
			return -1;
	}
	replace_components(plan, &added.components);
	return 0;
}
