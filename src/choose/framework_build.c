#include "choose/framework_build.h"
#include "base/file.h"
#include "base/path.h"
#include "choose/fit.h"
#include "project/framework.h"
#include "shell/shell.h"

/*
 * The releases in the table, in the order to try: the wanted one, then later ones in ascending order, then
 * earlier ones in descending order.
 */
static void list_releases(const struct table *builds, const char *framework, struct version wanted,
			  struct strv *releases)
{
	scoped(strv) all = {0};

	vec_each (row, builds)
		if (text_is(row->items[0], framework)) {
			strv_add_unique(&all, table_cell(builds, row, "from"));
			strv_add_unique(&all, table_cell(builds, row, "to"));
		}
	version_sort(&all);
	if (wanted.count)
		strv_add(releases, version_text(wanted).text);
	vec_each (release, &all)
		if (version_compare_shared(version_of(*release), wanted) > 0)
			strv_add(releases, *release);
	for (size_t i = all.len; i--;)
		strv_add_unique(releases, all.items[i]);
}

/* The build that the chooser would take for the nearest release. `skipped` is the CUDA of a build of
 * `wanted`. */
static struct need_option find_option(const struct machine *machine, const char *framework,
				      struct version wanted, struct version skipped)
{
	scoped(table) builds = {0};
	scoped(strv) releases = {0};

	table_load(&builds, "frameworks.tsv");
	list_releases(&builds, framework, wanted, &releases);
	vec_each (text, &releases) {
		struct version release = version_of(*text);
		/* Only torch's other indexes can be named in a command. */
		struct framework_query query = {framework,
						{release, release},
						.choice = text_is(framework, "torch") ? CHOICE_PYPI_FIRST
										      : CHOICE_PYPI};
		scoped(need) need = need_of(NEED_FRAMEWORK, framework, framework, NULL);
		scoped(fits) fits = {0};

		framework_add_options(&builds, &query, &need);
		for (size_t i = need.len; text == releases.items && skipped.count && i--;)
			if (version_compare_shared(need.items[i].build.cuda_from, skipped) == 0)
				need.items[i] = need.items[--need.len];
		/* Any build has to be named in the command, so PyPI's is no easier to get than another. */
		vec_each (option, &need)
			option->rank = 0;
		if (need.len)
			fits_find(machine, &(struct needs){&need, 1}, &fits);

		const struct fit *best = NULL;

		/* The newest CUDA that the driver supports in full, or else the one nearest to that. */
		vec_each (fit, &fits)
			if (!fit->cost && !fit->needs_compat && !(best && best->in_full))
				best = fit;
		if (best)
			return *fit_option(machine, &need, best->cuda);
	}
	return (struct need_option){0};
}

char *framework_build_installer(const struct installed *installed)
{
	if (!installed->python.folder)
		return xstrdup("python3 -m pip");

	auto_free char *config = file_text(installed->python.folder, "pyvenv.cfg");
	auto_free char *python = path_join(installed->python.folder, "bin/python3");
	auto_free char *quoted = shell_word(python);

	if (config && strstr(config, "\nuv = ") && !python_packages_find(&installed->packages, "pip"))
		return xstrdup("uv pip");
	return xasprintf("%s -m pip", installed->python.origin == PYTHON_PROJECT ? quoted : "python3");
}

static bool is_from_conda(const struct installed *installed, const char *packages)
{
	const struct python_package *package = python_packages_find(&installed->packages, packages);
	auto_free char *installer = package ? file_text(package->info, "INSTALLER") : NULL;

	return installer && text_after(installer, "conda");
}

/* uv knows PyTorch's own indexes by name. torchvision and torchaudio must be of the same build. */
static char *torch_command(const struct installed *installed, const struct need_option *option)
{
	auto_free char *pip = framework_build_installer(installed);
	struct version cuda = option->build.cuda_from;
	struct strbuf command = {0};

	if (option->is_elsewhere)
		strbuf_printf(&command, "uv pip install%s --reinstall --torch-backend cu%d%d",
			      installed->python.origin == PYTHON_ON_PATH ? " --python python3" : "",
			      cuda.part[0], cuda.part[1]);
	else
		strbuf_printf(&command, "%s install --force-reinstall", pip);
	strbuf_printf(&command, " 'torch==%s.*'", version_text(version_cut(option->release, 2)).text);
	vec_each (package, &installed->packages)
		if (text_matches(package->name, TORCH_COMPANIONS))
			strbuf_printf(&command, " %s", package->name);
	return strbuf_detach(&command);
}

static char *pip_command(const struct installed *installed, const char *requirement,
			 const char *replaced_patterns, const struct need_option *option)
{
	auto_free char *pip = framework_build_installer(installed);
	scoped(strbuf) replaced = {0};
	scoped(strbuf) wanted = {0};

	strbuf_puts(&wanted, requirement);
	strbuf_replace(&wanted, "$V", version_text(option->release).text);
	strbuf_replace(&wanted, "$M", version_text(version_cut(option->build.cuda_from, 1)).text);
	vec_each (package, &installed->packages)
		if (text_matches(package->name, replaced_patterns) && text_is_word(package->name, "-"))
			strbuf_printf(&replaced, " %s", package->name);
	return replaced.len
		       ? xasprintf("%s uninstall%s && %s install %s", pip, replaced.data, pip, wanted.data)
		       : xasprintf("%s install %s", pip, wanted.data);
}

static void describe(struct replacement *replacement, const struct installed *installed,
		     const char *framework, const struct need_option *option)
{
	struct version cuda = option->build.cuda_from;
	scoped(table) table = {0};

	table_load(&table, "framework-installs.tsv");

	const struct strv *row = table_find(&table, framework);
	const char *requirement = table_cell(&table, row, "pip");

	if (!row || !option->release.count)
		return;
	if (is_from_conda(installed, table_cell(&table, row, "packages"))) {
		replacement->title = xasprintf("a build for CUDA %d", cuda.part[0]);
		replacement->command = xasprintf("conda install -c conda-forge %s 'cuda-version>=%s,<%d'",
						 table_cell(&table, row, "conda"), version_text(cuda).text,
						 cuda.part[0] + 1);
		return;
	}
	replacement->title = xasprintf("%s %s for CUDA %s", framework, version_text(option->release).text,
				       version_text(version_cut(cuda, *requirement ? 1 : 2)).text);
	replacement->command = *requirement ? pip_command(installed, requirement,
							  table_cell(&table, row, "replaced"), option)
					    : torch_command(installed, option);
}

void framework_build_find(struct replacement *replacement, const struct machine *machine,
			  const struct installed *installed, const char *framework, struct version release,
			  bool avoids_pypi)
{
	const struct installed_framework *own = installed_find(installed, framework);
	struct need_option option =
		find_option(machine, framework, version_cut(release, text_is(framework, "torch") ? 2 : 3),
			    own ? own->build.cuda_from : (struct version){0});

	option.is_elsewhere |= avoids_pypi;
	describe(replacement, installed, framework, &option);
}

/* Copies the need with only the builds that are installed, or that pip would install. */
static void keep_default_builds(const struct need *need, struct needs *alone)
{
	needs_add_copy(alone, need);
	alone->items->len = 0;
	vec_each (option, need)
		if (!option->rank)
			*vec_push(alone->items) = *option;
}

/* Why the default build is of no use with this machine and toolkit, or NULL. */
static char *find_trouble(const struct machine *machine, const struct needs *alone, struct version cuda,
			  bool *runs)
{
	const struct need *need = alone->items;
	scoped(fits) fits = {0};
	bool ignored;

	fits_find(machine, alone, &fits);
	*runs = fits.len;
	if (!*runs) {
		auto_free char *conflict = conflict_describe(machine, alone, &ignored);

		return xasprintf("the %s that %s cannot use the GPU: %s", need->name,
				 need->items->release.count ? "would be installed" : "is installed",
				 conflict);
	}
	if (!cuda.count || !text_is(need->name, "torch") || fit_option(machine, need, cuda))
		return NULL;

	auto_free char *demand = demand_of_need(need);

	return xasprintf("%s, but CUDA %s is selected, so torch will refuse to build extensions", demand,
			 version_text(cuda).text);
}

static void check_build(const struct machine *machine, const struct need *need, struct version cuda,
			struct findings *findings)
{
	const struct need_option *option = cuda.count ? fit_option(machine, need, cuda) : NULL;
	scoped(needs) alone = {0};
	scoped(installed) installed = {0};
	scoped(replacement) replacement = {0};
	bool runs;

	keep_default_builds(need, &alone);

	auto_free char *trouble = alone.items->len ? find_trouble(machine, &alone, cuda, &runs) : NULL;

	if (!trouble)
		return;
	installed_read(&installed);

	const struct installed_framework *own = installed_find(&installed, need->name);
	if (option && option->rank && compat_driver_fit(&machine->driver, cuda) != DRIVER_TOO_OLD)
		describe(&replacement, &installed, need->name, option);
	else if (!runs)
		framework_build_find(&replacement, machine, &installed, need->name,
				     own ? version_of(own->version) : need->items->release, OS_IS_WINDOWS);
	if (replacement.title)
		text_replace(&trouble, xasprintf("%s; pin %s instead", trouble, replacement.title));
	findings_add(findings, "framework-conflict", SEVERITY_WARNING, take(trouble),
		     replacement.command ? take(replacement.command)
					 : xstrdup(runs ? "cudaenv local auto" : NULL));
}

void framework_builds_check(const struct machine *machine, const struct needs *needs, struct version cuda,
			    struct findings *findings)
{
	vec_each (need, needs)
		if (need->kind == NEED_FRAMEWORK)
			check_build(machine, need, version_cut(cuda, 2), findings);
}

void replacement_clear(struct replacement *replacement)
{
	free(take(replacement->title));
	free(take(replacement->command));
}
