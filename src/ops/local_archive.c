#include "ops/local_archive.h"
#include "base/path.h"
#include "host/compat.h"
#include "host/elf.h"
#include "host/toolkit.h"
#include "source/legacy.h"

int local_archive_open(const struct workspace *workspace, const struct plan *plan,
		       const struct component *component, struct store_entry *entry, struct error *err)
{
	auto_free char *name = store_entry_name(component, plan->cuda.part[0], false);

	return store_open(workspace->store, name, entry, err);
}

char *local_archive_find_file(const struct store_entry *entry, const char *patterns)
{
	vec_each (file, &entry->listing)
		if (!file->target && text_matches(file->path, patterns))
			return path_join(entry->files, file->path);
	return NULL;
}

int local_archive_check_processor(const struct store_entry *entry, const char *shown, const struct plan *plan,
				  struct error *err)
{
	auto_free char *binary = local_archive_find_file(entry, "bin/nvcc lib/*.so*");
	auto_free char *dll = local_archive_find_file(entry, "*.dll");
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

struct version local_archive_cuda_in_name(const char *name)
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

void local_archive_refine(struct version *known, struct version other)
{
	if (other.count > known->count && version_matches(other, *known))
		*known = other;
}

/*
 * Tries in order: the table, the archive's own label, the names that its libraries refer to, and its file
 * name.
 */
static struct version built_for(const struct component *component, const struct store_entry *entry)
{
	static const char *const markers[] = {"Cuda compilation tools, release ", "libcudart.so.",
					      "libcublasLt.so.", "libcublas.so."};
	auto_free char *listed = legacy_cell("cudnn", component->sha256, "cuda");
	struct version version = version_of(listed);

	vec_each (label, &entry->labels)
		if (!version.count && component->format != FORMAT_DEB)
			version = local_archive_cuda_in_name(*label);
	vec_each (file, &entry->listing)
		for (size_t i = 0;
		     !version.count && !file->target && strstr(file->path, ".so") && i < COUNT(markers);
		     i++) {
			auto_free char *path = path_join(entry->files, file->path);
			auto_free char *number = elf_find_number(path, markers[i]);

			version = version_cut(version_of(number), 2);
			/*
			 * libcublas.so.10 belongs to CUDA 10.1 and 10.2, and libcudart.so.11.0 to every 11.x.
			 */
			if (i && version.part[0] >= 11)
				version = version_cut(version, 1);
			else if (version.count == 1)
				version.count = 0;
		}
	return version.count ? version : local_archive_cuda_in_name(path_name(component->location));
}

/* A package for another CUDA major version yields no files, only its label. */
static struct version deb_built_for(const struct store_entry *entry, struct version cuda)
{
	struct version found = {0};

	vec_each (label, &entry->labels) {
		struct version version =
			strstr(*label, "-repo-") ? (struct version){0} : local_archive_cuda_in_name(*label);

		if (version.count && found.part[0] != cuda.part[0])
			found = version;
	}
	return found;
}

int local_archive_check_fit(const struct workspace *workspace, const struct plan *plan,
			    const struct component *component, const struct store_entry *entry,
			    struct error *err)
{
	struct version built = component->format == FORMAT_DEB ? deb_built_for(entry, plan->cuda)
							       : built_for(component, entry);
	struct version cudnn = toolkit_library_version(entry->files, LIBRARY_CUDNN);

	if (built.count && !compat_build_serves(built, plan->cuda, cudnn))
		return error_set(err, "'%s' is built for CUDA %s, and the toolkit is CUDA %s",
				 component->location, version_text(built).text,
				 version_text(plan->cuda).text);
	if (!built.count && cudnn.count)
		report(workspace->reporter,
		       "'%s' does not say which CUDA it is for; this will be checked after installation",
		       component->location);
	return local_archive_check_processor(entry, component->location, plan, err);
}
