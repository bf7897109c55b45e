#include "choose/framework_build.h"
#include "base/file.h"
#include "base/path.h"
#include "project/framework.h"
#include "shell/shell.h"

/* In `install`, $V is the release and $M the CUDA major. */
static const struct recipe {
	const char *framework, *packages, *replaced, *install, *conda;
} recipes[] = {
	{"torch", "torch", "", NULL, "pytorch-gpu"},
	{"jax", "jaxlib", "jax-cuda*", "'jax[cuda$M]==$V.*'", "jax 'jaxlib=*=cuda*'"},
	{"tensorflow", "tensorflow*", "tensorflow tensorflow-cpu", "'tensorflow[and-cuda]==$V.*'",
	 "tensorflow-gpu"},
	{"cupy", "cupy*", "cupy cupy-cuda* cupy-rocm*", "'cupy-cuda$Mx==$V.*'", "cupy"},
	{"onnxruntime", "onnxruntime*", "onnxruntime onnxruntime-gpu", "'onnxruntime-gpu==$V.*'",
	 "'onnxruntime=*=*cuda'"},
};

struct search {
	struct table builds;
	struct compat compat;
	const struct recipe *recipe;
	const struct driver *driver;
};

struct choice {
	struct version release, cuda;
	bool other_index;
};

static void search_clear(struct search *search)
{
	table_clear(&search->builds);
	compat_clear(&search->compat);
}

static struct version cell(const struct search *search, const struct strv *row, const char *column)
{
	return version_of(table_cell(&search->builds, row, column));
}

static bool covers(const struct search *search, const struct strv *row, struct version release)
{
	return text_is(row->items[0], search->recipe->framework) &&
	       version_compare_shared(release, cell(search, row, "from")) >= 0 &&
	       version_compare_shared(release, cell(search, row, "to")) <= 0;
}

static bool runs(const struct search *search, const struct strv *row)
{
	struct version cuda = cell(search, row, "cuda"), least = cell(search, row, "cc_min");
	bool is_torch = !search->recipe->install;

	/* PyTorch's builds for 12.8 and later began to leave out old GPUs. */
	if (is_torch && !least.count && version_compare(cuda, version_of("12.8")) >= 0)
		least = version_of("7.5");
	for (size_t i = 0; i < search->driver->gpu_count; i++) {
		struct version cc = search->driver->gpus[i].cc;

		if (version_compare(cc, least) < 0 ||
		    compat_gpu_fit(&search->compat, cc, cuda) < (is_torch ? GPU_SAME_MAJOR : GPU_ONLY_PTX))
			return false;
	}

	struct version cudnn = cell(search, row, "cudnn");
	auto_free char *problem =
		cudnn.count > 1 ? compat_cudnn_problem(&search->compat, search->driver, cudnn, cuda) : NULL;

	return !problem && compat_driver_fit(search->driver, cuda) != DRIVER_TOO_OLD;
}

/* The release wanted, then the next later, then the next earlier; then the newest CUDA served in full. */
static bool is_better(const struct search *search, struct choice a, struct choice b, struct version wanted)
{
	int order = version_compare_shared(a.release, b.release);
	bool a_later = wanted.count && version_compare_shared(a.release, wanted) >= 0,
	     b_later = wanted.count && version_compare_shared(b.release, wanted) >= 0;
	enum driver_fit a_fit = compat_driver_fit(search->driver, a.cuda),
			b_fit = compat_driver_fit(search->driver, b.cuda);

	if (a_later != b_later)
		return a_later;
	if (order)
		return (order < 0) == a_later;
	return a_fit != b_fit ? a_fit > b_fit
			      : (version_compare(a.cuda, b.cuda) > 0) == (a_fit == DRIVER_FITS);
}

/* `own` is the CUDA of the build that is there, if any. */
static struct choice choose(const struct search *search, struct version wanted, struct version own)
{
	struct choice best = {0};

	vec_each (row, &search->builds) {
		const struct version releases[] = {wanted, cell(search, row, "from"),
						   cell(search, row, "to")};

		bool other_index = text_is(table_cell(&search->builds, row, "index"), "other");

		/* Only torch's other indexes can be named. A build whose cuDNN is not known is unofficial. */
		if (other_index && (search->recipe->install || !cell(search, row, "cudnn").count))
			continue;
		for (size_t i = 0; i < COUNT(releases); i++) {
			struct choice choice = {releases[i], cell(search, row, "cuda"), other_index};
			bool is_own = own.count && version_compare_shared(choice.release, wanted) == 0 &&
				      version_compare_shared(choice.cuda, own) == 0;

			if (choice.release.count && !is_own && covers(search, row, choice.release) &&
			    runs(search, row) &&
			    (!best.release.count || is_better(search, choice, best, wanted)))
				best = choice;
		}
	}
	return best;
}

char *framework_build_installer(const struct installed *installed)
{
	if (!installed || !installed->python.folder)
		return xstrdup("python3 -m pip");

	auto_free char *config = file_text(installed->python.folder, "pyvenv.cfg");
	auto_free char *python = path_join(installed->python.folder, "bin/python3");
	auto_free char *quoted = shell_word(python);

	if (config && strstr(config, "\nuv = ") && !python_packages_find(&installed->packages, "pip"))
		return xstrdup("uv pip");
	return xasprintf("%s -m pip", installed->python.origin == PYTHON_PROJECT ? quoted : "python3");
}

static bool is_from_conda(const struct installed *installed, const struct recipe *recipe)
{
	const struct python_package *package =
		installed ? python_packages_find(&installed->packages, recipe->packages) : NULL;
	auto_free char *installer = package ? file_text(package->info, "INSTALLER") : NULL;

	return installer && text_after(installer, "conda");
}

/* uv knows PyTorch's own indexes by name. The companions must be of the same build. */
static char *torch_command(const struct installed *installed, struct choice choice)
{
	auto_free char *pip = framework_build_installer(installed);
	struct strbuf command = {0};

	if (choice.other_index)
		strbuf_printf(&command, "uv pip install%s --reinstall --torch-backend cu%d%d",
			      installed && installed->python.origin == PYTHON_ON_PATH ? " --python python3"
										      : "",
			      choice.cuda.part[0], choice.cuda.part[1]);
	else
		strbuf_printf(&command, "%s install --force-reinstall", pip);
	strbuf_printf(&command, " 'torch==%s.*'", version_text(version_cut(choice.release, 2)).text);
	for (size_t i = 0; installed && i < installed->packages.len; i++)
		if (text_matches(installed->packages.items[i].name, TORCH_COMPANIONS))
			strbuf_printf(&command, " %s", installed->packages.items[i].name);
	return strbuf_detach(&command);
}

static char *pip_command(const struct installed *installed, const struct recipe *recipe, struct choice choice)
{
	auto_free char *pip = framework_build_installer(installed);
	scoped(strbuf) replaced = {0};
	scoped(strbuf) wanted = {0};

	strbuf_puts(&wanted, recipe->install);
	strbuf_replace(&wanted, "$V", version_text(choice.release).text);
	strbuf_replace(&wanted, "$M", version_text(version_cut(choice.cuda, 1)).text);
	for (size_t i = 0; installed && i < installed->packages.len; i++) {
		const char *name = installed->packages.items[i].name;

		if (text_matches(name, recipe->replaced) && text_is_word(name, "-"))
			strbuf_printf(&replaced, " %s", name);
	}
	return replaced.len
		       ? xasprintf("%s uninstall%s && %s install %s", pip, replaced.data, pip, wanted.data)
		       : xasprintf("%s install %s", pip, wanted.data);
}

static void find(struct replacement *replacement, const struct installed *installed, const char *framework,
		 struct version release, const struct driver *driver, bool avoids_pypi)
{
	const struct installed_framework *own = installed ? installed_find(installed, framework) : NULL;
	scoped(search) search = {.driver = driver};

	for (size_t i = 0; i < COUNT(recipes); i++)
		if (text_is(recipes[i].framework, framework))
			search.recipe = &recipes[i];
	if (!search.recipe)
		return;
	table_load(&search.builds, "frameworks.tsv");
	compat_init(&search.compat);

	struct choice choice = choose(&search, version_cut(release, search.recipe->install ? 3 : 2),
				      own ? own->build.cuda_from : (struct version){0});
	int major = choice.cuda.part[0];

	if (!choice.release.count)
		return;
	choice.other_index |= avoids_pypi;
	if (is_from_conda(installed, search.recipe)) {
		replacement->title = xasprintf("a build for CUDA %d", major);
		replacement->command =
			xasprintf("conda install -c conda-forge %s 'cuda-version>=%s,<%d'",
				  search.recipe->conda, version_text(choice.cuda).text, major + 1);
		return;
	}
	replacement->title =
		xasprintf("%s %s for CUDA %s", framework, version_text(choice.release).text,
			  version_text(version_cut(choice.cuda, search.recipe->install ? 1 : 2)).text);
	replacement->command = search.recipe->install ? pip_command(installed, search.recipe, choice)
						      : torch_command(installed, choice);
}

void framework_build_find(struct replacement *replacement, const struct installed *installed,
			  const char *framework, struct version release, const struct driver *driver)
{
	find(replacement, installed, framework, release, driver, OS_IS_WINDOWS);
}

void framework_build_find_torch(struct replacement *replacement, const struct installed *installed,
				struct version release, const struct driver *driver)
{
	find(replacement, installed, "torch", release, driver, true);
}

void replacement_clear(struct replacement *replacement)
{
	free(take(replacement->title));
	free(take(replacement->command));
}
