#include "ops/auto_choice.h"
#include "base/path.h"
#include "choose/framework_build.h"
#include "ops/workspace.h"
#include "resolve/resolve.h"
#include "select/python_layout.h"
#include "select/selection.h"

#include <unistd.h>

static void follow_fallback(struct choice *choice, const struct project_record *record)
{
	if (!text_is(record->wanted, choice->items->spec.text))
		return;
	vec_each (candidate, choice)
		if (text_is(candidate->spec.text, record->fallback)) {
			strv_add_owned(&choice->reasons,
				       xasprintf("no source had %s, so %s was chosen; 'cudaenv install auto "
						 "--upgrade' looks again",
						 record->wanted, record->fallback));
			choice_promote(choice, candidate);
			return;
		}
}

/* The prefix that the project has used so far, or else the global one. Changing it would cost a rebuild. */
static void open_favorite(const struct roots *roots, const struct project_record *record,
			  struct prefix *favorite)
{
	scoped(selection) used = {0};
	struct error ignored;

	if (selection_choose_unpinned(roots, record, &used, &ignored) < 0 ||
	    prefix_match(roots, &used.spec, NULL, favorite, &ignored) < 0 || favorite->receipt.environment)
		prefix_clear(favorite);
}

int auto_choose(struct context *context, struct auto_choice *automatic, struct error *err)
{
	struct project *project = &automatic->project;
	struct choice *choice = &automatic->choice;
	scoped(prefix) favorite = {0};
	struct error ignored;

	if ((automatic->follows_lock ? project_read_locked(project, err) : project_read(project, err)) < 0 ||
	    machine_ask(&context->machine, err) < 0)
		return -1;
	if (!automatic->is_one_off)
		project_record_read(context->roots->own, project->folder, &automatic->record);

	const struct machine nowhere = {.compat = context->machine.compat};

	if (choose(&context->machine, project, NULL, choice, err) < 0) {
		if (!automatic->builds_anyway || choose(&nowhere, project, NULL, choice, &ignored) < 0)
			return -1;
		strv_clear(&choice->reasons);
		strv_add_owned(&choice->reasons,
			       xasprintf("%s; the choice is based on the project alone", err->message));
	}
	if (automatic->ignores_installed)
		return 0;
	follow_fallback(choice, &automatic->record);
	open_favorite(context->roots, &automatic->record, &favorite);
	choice_prefer_installed(choice, &context->machine, context->roots, favorite.name ? &favorite : NULL);
	return 0;
}

/* A record for the home folder or /tmp would select a toolkit in every project below it. */
static void save(const struct context *context, const struct project_record *record)
{
	auto_free char *existing = path_existing_ancestor(context->roots->own);
	struct error err;

	if (!record->folder || path_is_top(record->folder) || python_is_no_project(record->folder))
		return;
	if (access(existing, W_OK) < 0 || workspace_check_owner(context->roots->own, &err) < 0) {
		if (record->prefix && !record->is_default)
			report(context->reporter,
			       "note: exec and the shell hook will not follow this choice, because the data "
			       "directory is read-only; 'cudaenv local auto' pins it");
	} else if (project_record_write(context->roots->own, record, &err) < 0) {
		report(context->reporter, "warning: the choice for this project is not recorded: %s",
		       err.message);
	}
}

/* Runfiles and old cuDNN archives are known from a table and not from a manifest, so a mirror may lack them.
 */
static int check_listed(struct sources *sources, const struct plan *plan, const struct component *archive,
			struct error *err)
{
	int library = library_find(archive->name);
	struct source *source = archive->size < 0 ? sources_find(sources, archive) : NULL;
	struct short_text release = version_text(library < 0 ? plan->cuda : plan->libraries[library]);

	if (!source)
		return 0;

	int has = source_has_release(source, library < 0 ? "cuda" : library_table[library].name, release.text,
				     platform_of_machine(0), err);

	if (!has)
		return error_of(err, ERROR_MISSING, "%s has no %s %s", source->shown, archive->name,
				release.text);
	return has < 0 ? -1 : 0;
}

static int try_sources(struct context *context, const struct spec *spec, const struct order *order,
		       struct error *err)
{
	struct request request = {*spec, order->request.profile, order->request.runtime};
	scoped(plan) plan = {0};
	scoped(strv) notes = {0};

	if (!request_has_profile(&request))
		request.profile = PROFILE_DEFAULT;
	/* The user's own cuDNN replaces the one that was chosen. */
	if (order->cudnn_files.len || order->request.spec.libraries[LIBRARY_CUDNN].wanted)
		spec_drop(&request.spec, LIBRARY_CUDNN);
	if (resolve(&(struct problem){&request, .sources = &context->sources}, &plan, &notes, err) < 0)
		return -1;
	vec_each (archive, &plan.components)
		if (components_first_of_archive(&plan.components, archive) &&
		    check_listed(&context->sources, &plan, archive, err) < 0)
			return -1;
	return 0;
}

static void take_available(struct context *context, struct auto_choice *automatic,
			   struct candidate *candidate)
{
	struct project_record *record = &automatic->record;
	struct choice *choice = &automatic->choice;
	const char *best = choice->items->spec.text;

	if (candidate != choice->items) {
		report(context->reporter, "no source has %s; the next best is %s", best,
		       candidate->spec.text);
		if (!text_is(record->fallback, best))
			text_replace(&record->wanted, xstrdup(best));
		text_replace(&record->fallback, xstrdup(candidate->spec.text));
		save(context, record);
	} else if (text_is(record->wanted, best)) {
		free(take(record->wanted));
		free(take(record->fallback));
		save(context, record);
	}
	choice_promote(choice, candidate);
}

int auto_find_available(struct context *context, struct auto_choice *automatic, const struct order *order,
			struct error *err)
{
	struct choice *choice = &automatic->choice;
	bool is_reachable = true;

	if (choice->installed.name)
		return 0;
	vec_each (candidate, choice) {
		bool is_there = !automatic->ignores_installed &&
				choice_find_prefix(choice, candidate, &context->machine, context->roots,
						   &choice->installed);

		if (is_there || (is_reachable && try_sources(context, &candidate->spec, order, err) == 0)) {
			take_available(context, automatic, candidate);
			return 0;
		}
		if (err->kind != ERROR_MISSING && err->kind != ERROR_UNREACHABLE)
			return -1;
		is_reachable = err->kind != ERROR_UNREACHABLE;
	}
	if (is_reachable)
		error_of(err, ERROR_MISSING, "no source has %s, or anything else that fits",
			 choice->items->spec.text);
	return -1;
}

void auto_record(const struct context *context, struct auto_choice *automatic, const struct prefix *prefix)
{
	struct project_record *record = &automatic->record;
	scoped(project_record) nearer = {0};

	/* A subfolder that was once treated as a project of its own would hide this record. */
	if (record->folder && project_record_find(context->roots->own, &nearer) &&
	    *(path_below(nearer.folder, record->folder) ?: "")) {
		free(take(nearer.prefix));
		save(context, &nearer);
	}
	if (!prefix && !record->prefix)
		return;
	text_replace(&record->prefix, prefix ? xstrdup(prefix->name) : NULL);
	record->is_default = prefix && !automatic->choice.needs.len;
	save(context, record);
}

void auto_choice_clear(struct auto_choice *automatic)
{
	project_clear(&automatic->project);
	choice_clear(&automatic->choice);
	project_record_clear(&automatic->record);
}

static bool has_framework(const struct project *project)
{
	vec_each (part, project)
		vec_each (need, &part->needs)
			if (need->kind == NEED_FRAMEWORK && need->len)
				return true;
	return false;
}

int auto_check_frameworks(struct context *context, const struct project *project, struct version cuda,
			  struct findings *findings, struct error *err)
{
	const struct toolkit_range selected = {{cuda, cuda}};
	const struct machine *machine = &context->machine;
	scoped(choice) choice = {0};
	struct error ignored;

	if (!has_framework(project))
		return 0;
	if (machine_ask(&context->machine, err) < 0)
		return -1;

	const struct machine nowhere = {.compat = machine->compat};

	/*
	 * Of several variants of the project, the user is most likely to use one that fits the selected CUDA.
	 */
	if (choose(machine, project, &selected, &choice, &ignored) == 0 ||
	    choose(machine, project, NULL, &choice, &ignored) == 0 ||
	    choose(&nowhere, project, NULL, &choice, &ignored) == 0)
		framework_builds_check(machine, &choice.needs, cuda, findings);
	return 0;
}
