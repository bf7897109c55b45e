#include "shell/shim.h"
#include "base/environ.h"
#include "base/path.h"
#include "select/caller.h"
#include "select/gencode.h"
#include "select/parent.h"
#include "select/program.h"
#include "select/use_note.h"
#include "shell/activation.h"
#include "shell/guard.h"
#include "shell/refresh.h"
#include "shell/view.h"

#include <unistd.h>

static bool may_link(char *const *argv)
{
	for (char *const *word = argv + 1; *word; word++)
		if (text_is(*word, "-c") || text_is(*word, "-E") || text_is(*word, "--version"))
			return false;
	return argv[1];
}

static int select_here(struct shim *shim, const struct roots *roots, bool only_compiles, struct error *err)
{
	const struct prefix *prefix = &shim->selection.prefix;
	scoped(activation) activation = {0};

	if (selection_choose(roots, NULL, &shim->selection, err) < 0)
		return -1;
	activation.guarded = guard_scope(&shim->selection);
	/* In a temporary folder, the pin of the project in which the build was started still applies. */
	if (!activation.guarded && setting(GUARD_VARIABLE)) {
		selection_clear(&shim->selection);
		if (guard_read_pin(roots, &shim->selection, err) < 0)
			return -1;
		activation.guarded = guard_scope(&shim->selection);
	}
	if (selection_find_prefix(roots, &shim->selection, err) < 0)
		return -1;
	use_note_write(roots, &shim->selection);
	/* The guard need not read the pin again. */
	if (activation.guarded)
		text_replace(&activation.guarded, xstrdup(GUARD_ANYWHERE));
	/* nvcc.profile refers to lib, which only our own prefixes are sure to have. */
	activation.for_nvcc = only_compiles && !prefix->receipt.adopted && !prefix->receipt.plan.base;
	if (activation_init(&activation, prefix, err) < 0)
		return -1;
	environ_init(&shim->env);
	activation_apply(&activation, &shim->env);
	return 0;
}

static int select_in(const char *project, struct shim *shim, const struct roots *roots, bool only_compiles,
		     struct error *err)
{
	auto_free char *back = getcwd(NULL, 0);

	if (!back || chdir(project) < 0)
		return error_from_errno(err, "cannot enter '%s'", project);
	if (select_here(shim, roots, only_compiles, err) < 0)
		return -1;
	return chdir(back) < 0 ? error_from_errno(err, "cannot return from '%s'", project) : 0;
}

/* With shims alone, the build's other compilers and its linker run outside the guard. */
static int check_build(const struct build_folder *build, const struct shim *shim, struct error *err)
{
	const struct selection *selection = &shim->selection;
	const struct prefix *prefix = &selection->prefix;
	/* Without CUDAToolkit_ROOT, newer CMakes prefer a runtime in the system's folders to the compiler's
	 * own. */
	auto_free char *runtime = build_folder_entry(build, "CUDA_CUDART");
	auto_free char *other = NULL;

	if (build_folder_is_stale(build, prefix->path, prefix->receipt.plan.cuda))
		other = build_folder_describe(build);
	else if (runtime && path_is_absolute(runtime) && !build_folder_path_is_in(runtime, prefix->path))
		other = take(runtime);
	else
		return 0;

	auto_free char *command =
		refresh_command(build, prefix->name, environ_get(&shim->env, VIEW_VARIABLE), NULL);

	error_set(err, "%s was configured with %s, but %s is selected (set by %s)", build->path, other,
		  prefix->name, selection_origin(selection));
	return error_hint(err, "configure it again: %s", command);
}

int shim_resolve(struct shim *shim, const struct roots *roots, char *const *argv, struct error *err)
{
	const char *name = path_name(argv[0]);
	bool is_nvcc = text_is(name, "nvcc");
	bool only_compiles = is_nvcc && !may_link(argv);
	scoped(build_folder) build = {0};
	auto_free char *project = is_nvcc ? caller_find_project(argv, &build) : NULL;
	auto_free char *program = NULL;

	if ((project ? select_in(project, shim, roots, only_compiles, err)
		     : select_here(shim, roots, only_compiles, err)) < 0 ||
	    (build.tool && shim->selection.prefix.name && !guard_is_off() &&
	     check_build(&build, shim, err) < 0) ||
	    program_resolve(&shim->selection.prefix, &shim->env, name, &program, err) < 0)
		return -1;
	/* nvcc finds its toolkit from the path it was started by. */
	strv_add_owned(&shim->argv, take(program));
	strv_add_all(&shim->argv, (const char *const *)argv + 1);
	if (is_nvcc)
		gencode_filter(&shim->argv, setting(GENCODE_GPUS));
	return is_nvcc && caller_is_compiler_cache(argv) ? parent_add_identity(&shim->argv, err) : 0;
}

void shim_clear(struct shim *shim)
{
	selection_clear(&shim->selection);
	strv_clear(&shim->env);
	strv_clear(&shim->argv);
}
