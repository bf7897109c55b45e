/* Chooses the prefix that `run` uses. An installed one is found without a source, and without the lock. */
#include "base/path.h"
#include "cmd/installer.h"
#include "cmd/run.h"
#include "ops/attach.h"
#include "ops/environment_toolkit.h"
#include "ops/launch_python.h"
#include "select/forward_compat.h"
#include "select/use_note.h"
#include "ui/print.h"

#include <unistd.h>

/* When many ranks start at once, only the one that installed the prefix checks it. */
static int install(struct installer *installer, struct error *err)
{
	if (installer_install(installer, err) < 0)
		return -1;
	if (!installer->installation.changed ||
	    installer_check(installer->call, &installer->installation, NULL, err) == 0)
		return 0;
	if (err->kind != ERROR_CHECK)
		return -1;
	/* The next run would find the prefix and go ahead, so this one does too. */
	print_note("warning: %s; %s", err->message, err->hint);
	return 0;
}

static int obtain_selected(struct installer *installer, const char *word, struct selection *selection,
			   struct error *err)
{
	if (selection_find_prefix(&installer->call->roots, selection, err) == 0)
		return 0;
	if (err->kind != ERROR_MISSING)
		return -1;
	installer_prefer_environment(installer);
	if (installer_read_order(installer, word, err) < 0 || install(installer, err) < 0)
		return -1;
	selection->prefix = take(installer->installation.prefix);
	return 0;
}

static int obtain_chosen(struct installer *installer, struct auto_choice *automatic, struct prefix *prefix,
			 struct error *err)
{
	struct choice *choice = &automatic->choice;
	int found = choice->needs.len ? environment_toolkit_obtain(&installer->context, &choice->items->spec,
								   prefix, err)
				      : 0;

	if (found > 0)
		return 0;
	if (found < 0 && err->kind != ERROR_MISSING &&
	    (err->kind != ERROR_UNREACHABLE || !choice->installed.name))
		return -1;
	if (choice->installed.name) {
		*prefix = take(choice->installed);
		return 0;
	}
	if (installer_read_choice(installer, automatic, err) < 0 || install(installer, err) < 0)
		return -1;
	*prefix = take(installer->installation.prefix);
	return 0;
}

/* The project's needs take precedence over the global version. `may_use_global` is false for "auto". */
static int obtain_for_project(struct installer *installer, struct auto_choice *automatic, bool may_use_global,
			      struct selection *selection, struct error *err)
{
	const struct roots *roots = &installer->call->roots;
	auto_free char *global = may_use_global ? roots_find_global(roots) : NULL;
	int result = auto_choose(&installer->context, automatic, err);

	if (result < 0 && (!global || err->kind == ERROR_INTERRUPTED || err->kind == ERROR_USAGE))
		return -1;
	if (result < 0)
		print_note("note: %s; using the global version", err->message);
	if (result < 0 || (global && !automatic->choice.needs.len)) {
		auto_record(&installer->context, automatic, NULL);
		if (selection_choose_unpinned(roots, NULL, selection, err) < 0)
			return -1;
		return obtain_selected(installer, selection->spec.text, selection, err);
	}
	if (obtain_chosen(installer, automatic, &selection->prefix, err) < 0)
		return -1;
	auto_record(&installer->context, automatic, &selection->prefix);
	return 0;
}

static bool lacks_compat(const struct prefix *prefix)
{
	const struct plan *plan = &prefix->receipt.plan;

	return prefix->name && machine_requires_compat(plan->cuda) &&
	       !forward_compat_release(prefix->path).count &&
	       !strv_has(&plan->request.without, FORWARD_COMPAT_COMPONENT);
}

/* A login node with no driver may have installed the prefix. */
static int add_compat(struct installer *installer, struct prefix *prefix, struct error *err)
{
	scoped(order) order = {.request.spec = spec_of_name(prefix->name), .only_adds = true};

	if (install_into_root(&installer->context, &order, &installer->installation, err) == 0) {
		prefix_clear(prefix);
		*prefix = take(installer->installation.prefix);
	} else if (err->kind == ERROR_INTERRUPTED) {
		return -1;
	}
	if (lacks_compat(prefix))
		print_note("warning: this machine's driver is too old for %s without NVIDIA's compat "
			   "libraries; 'cudaenv add compat' adds them",
			   prefix->name);
	return 0;
}

static int warn_of_frameworks(struct context *context, struct auto_choice *automatic,
			      const struct prefix *prefix, struct error *err)
{
	struct project *project = &automatic->project;
	scoped(findings) findings = {0};

	/* If a version is selected, an unreadable project is not an error. */
	if (!project->folder &&
	    (automatic->follows_lock ? project_read_locked(project, err) : project_read(project, err)) < 0)
		return 0;
	if (auto_check_frameworks(context, project, version_cut(prefix->receipt.plan.cuda, 2), &findings,
				  err) < 0)
		return -1;
	vec_each (finding, &findings) {
		print_note("warning: %s", finding->message);
		if (finding->remedy.command)
			print_line(stderr, "  fix: %s", finding->remedy.command);
	}
	return 0;
}

/* In a build folder outside the project there is nothing to read, so the recorded choice stands. */
static bool asks_project(const struct selection *selection)
{
	auto_free char *here = selection->origin == ORIGIN_PROJECT ? path_absolute(".") : NULL;

	return selection->origin > ORIGIN_PROJECT || (here && path_below(here, selection->file));
}

/* Chooses for the project in the working directory. */
static int obtain_here(struct installer *installer, const char *word, struct auto_choice *automatic,
		       struct prefix *prefix, struct error *err)
{
	const struct call *call = installer->call;
	scoped(selection) selection = {0};
	bool is_auto = word && strcasecmp(word, "auto") == 0;

	if (!is_auto && selection_choose(&call->roots, word, &selection, err) < 0)
		return -1;
	if (is_auto || asks_project(&selection)
		    ? obtain_for_project(installer, automatic, !is_auto, &selection, err) < 0
		    : obtain_selected(installer, word, &selection, err) < 0)
		return -1;
	if (lacks_compat(&selection.prefix) && add_compat(installer, &selection.prefix, err) < 0)
		return -1;
	/* Under --each, the command runs through a second `run`, which warns. */
	if (selection.prefix.name && !call_flag(call, "each") &&
	    warn_of_frameworks(&installer->context, automatic, &selection.prefix, err) < 0)
		return -1;
	attach_follow_pin(&call->roots, &selection, call->reporter);
	use_note_write(&call->roots, &selection);
	*prefix = take(selection.prefix);
	return 0;
}

int run_obtain(const struct call *call, const char *word, struct prefix *prefix, struct machine *machine,
	       struct error *err)
{
	scoped(installer) installer = {0};
	scoped(auto_choice) automatic = {.builds_anyway = true};
	auto_free char *project = call->rest ? launch_python_choose(call->rest, &automatic) : NULL;
	auto_free char *back = project ? path_absolute(".") : NULL;

	if (installer_init(&installer, call, err) < 0)
		return -1;
	if (project && chdir(project) < 0)
		return error_from_errno(err, "cannot enter the project '%s'", project);

	int result = obtain_here(&installer, word, &automatic, prefix, err);

	if (project && chdir(back) < 0)
		return error_from_errno(err, "cannot return to '%s'", back);
	if (machine)
		*machine = take(installer.context.machine);
	return result;
}
