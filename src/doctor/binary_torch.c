/* Whether a Python extension can be loaded beside the environment's PyTorch. */
#include "base/path.h"
#include "doctor/binary_check.h"
#include "host/loader.h"
#include "host/soname.h"
#include "host/system.h"

#define REBUILD_FOR_TORCH                                                                                    \
	"install a build for this torch, or make one: cudaenv run -- pip install --no-build-isolation "      \
	"PACKAGE"
/* Libraries that define none of torch's symbols. */
#define SYSTEM_LIBRARIES                                                                                     \
	"ld-* ld64.* libc.* libdl.* libgcc_s.* libgomp* libm.* libpthread.* libpython* librt.* libstdc++.*"

const struct installed_framework *binary_torch(const struct binary_host *host, const struct binary *binary)
{
	bool is_for_python = binary->links_torch || !binary->path ||
			     text_matches(binary->path, "*.cpython-*.so *.abi3.so *site-packages/*.so* "
							"*dist-packages/*.so*");

	return is_for_python && binary->elf.machine ? installed_find(host->environment, "torch") : NULL;
}

char *binary_find_in_environment(const struct binary_host *host, const char *soname)
{
	const struct python *python = &host->environment->python;
	scoped(strv) folders = {0};

	vec_each (site, &python->sites)
		path_glob(&folders, *site, "{nvidia/*,torch,cusparselt}/lib");
	if (python->folder && path_holds(python->folder, "conda-meta"))
		strv_add_owned(&folders, path_join(python->folder, "lib"));
	vec_each (folder, &folders)
		if (path_holds(*folder, soname))
			return path_join(*folder, soname);
	return NULL;
}

static bool is_in_environment(const struct binary_host *host, const struct binaries *siblings,
			      const char *soname)
{
	auto_free char *path = binary_find_in_environment(host, soname);

	vec_each (sibling, siblings)
		if (text_is(path_name(sibling->name), soname))
			return true;
	return path;
}

/* A member of a wheel has no folder yet, so its RPATH cannot be followed. */
static bool loader_finds(const struct binary *binary, const char *soname)
{
	scoped(load_order) order = {0};
	scoped(strv) folders = {0};
	struct error ignored;

	strv_split(&folders, setting("LD_LIBRARY_PATH"), ":");
	system_loader_folders(&folders);
	vec_each (folder, &folders)
		if (path_holds(*folder, soname))
			return true;
	if (binary->path && loader_trace(binary->path, &order, &ignored) == 0)
		vec_each (library, &order)
			if (text_is(library->name, soname))
				return library->path;
	return false;
}

/* Returns whether it has added an error. */
static bool check_cuda(const struct binary_host *host, const struct binaries *siblings,
		       const struct binary *binary, const struct installed_framework *torch,
		       struct findings *findings)
{
	struct version own = binary_cuda(binary), wanted = torch->build.cuda_from;
	const char *outside = NULL, *missing = NULL;

	if (binary->linked_cuda.count && binary->linked_cuda.part[0] != own.part[0] &&
	    binary->linked_cuda.part[0] != wanted.part[0])
		own = binary->linked_cuda;
	if (!own.count || !wanted.count || own.part[0] == wanted.part[0])
		return false;
	vec_each (name, &binary->elf.needed)
		if (!missing && soname_is_cuda(*name) && !soname_is_driver(*name) &&
		    !is_in_environment(host, siblings, *name)) {
			outside = *name;
			missing = loader_finds(binary, *name) ? NULL : *name;
		}
	/* A library that has all it needs and never calls torch can use another CUDA in the same process. */
	if (!outside && !binary->links_torch)
		return false;

	auto_free char *effect = missing   ? xasprintf("importing it fails, because %s is not found", missing)
				 : outside ? xasprintf("it loads %s from outside the environment", outside)
					   : xstrdup("the two load different CUDA runtimes");

	findings_advise(findings, "extension-other-cuda", missing ? SEVERITY_ERROR : SEVERITY_WARNING,
			xasprintf("%s is built for CUDA %s, and torch %s for CUDA %s; %s", binary->name,
				  version_text(own).text, torch->version, version_text(wanted).text, effect),
			xstrdup(REBUILD_FOR_TORCH));
	return missing;
}

/* Leaves the list empty unless every library can be searched. */
static void open_torch(struct binary_host *host, const struct installed_framework *torch)
{
	auto_free char *folder = path_parent(torch->file);
	scoped(strv) paths = {0};
	bool is_complete = true;
	struct error ignored;

	host->has_opened_torch = true;
	path_glob(&paths, folder, "lib/lib{torch,c10}*.so");
	vec_each (path, &paths) {
		struct torch_library *library = vec_push(host);

		is_complete &= mapping_init(&library->file, *path, &ignored) == 0;
		elf_symbols_init(&library->symbols, &library->file);
		is_complete &= library->symbols.hash.size > 0;
	}
	while (!is_complete && host->len)
		mapping_clear(&host->items[--host->len].file);
}

static bool torch_defines(const struct binary_host *host, const char *symbol)
{
	vec_each (library, host)
		if (elf_symbols_define(&library->symbols, symbol))
			return true;
	return false;
}

/* torch's C++ interface changes with each release, and with its libstdc++ ABI. */
static void check_symbols(struct binary_host *host, const struct binary *binary,
			  const struct installed_framework *torch, struct findings *findings)
{
	const char *first = NULL;
	size_t count = 0;

	/* Any other library could define a symbol in torch's namespaces. */
	vec_each (name, &binary->elf.needed)
		if (!soname_is_cuda(*name) && !text_matches(*name, TORCH_LIBRARIES " " SYSTEM_LIBRARIES))
			return;
	if (!host->has_opened_torch)
		open_torch(host, torch);
	vec_each (symbol, &binary->torch_symbols)
		if (host->len && !torch_defines(host, *symbol) && !count++)
			first = *symbol;
	if (first)
		findings_advise(
			findings, "extension-other-torch", SEVERITY_ERROR,
			xasprintf("%s is built for another torch: torch %s lacks %zu of the symbols that "
				  "it needs, such as %.200s",
				  binary->name, torch->version, count, first),
			xstrdup(REBUILD_FOR_TORCH));
}

void binary_check_torch(struct binary_host *host, const struct binaries *siblings,
			const struct binary *binary, struct findings *findings)
{
	const struct installed_framework *torch = binary_torch(host, binary);

	if (!torch)
		return;
	if (torch->build.accelerator != ACCELERATOR_CUDA &&
	    binary_links(binary, "libtorch_cuda* libc10_cuda.so"))
		findings_advise(
			findings, "extension-needs-cuda-torch", SEVERITY_ERROR,
			xasprintf("%s needs a CUDA build of torch, and torch %s is not one", binary->name,
				  torch->version),
			xstrdup("install a CUDA build of torch, or a build of this package for the CPU"));
	else if (!check_cuda(host, siblings, binary, torch, findings) && binary->links_torch)
		check_symbols(host, binary, torch, findings);
}
