#include "select/selection.h"
#include "base/path.h"
#include "select/old_name.h"
#include "select/pin.h"

int selection_read_pin(struct selection *selection, struct error *err)
{
	text_replace(&selection->file, pin_find());
	if (!selection->file) {
		error_of(err, ERROR_MISSING, "there is no " PIN_NAME " here or above");
		return error_hint(err, "write one with 'cudaenv local VERSION'");
	}
	selection->origin = ORIGIN_PIN;
	if (pin_read(selection->file, &selection->spec, err) == 0)
		return 0;
	err->kind = ERROR_FAILED;
	return -1;
}

int selection_choose_pin(struct selection *selection, struct error *err)
{
	if (selection_read_pin(selection, err) < 0 ||
	    lockfile_read(selection->file, &selection->spec, &selection->lock, err) < 0)
		return -1;
	if (!selection->lock.len || lockfile_fits(&selection->lock, &selection->spec))
		return 0;

	error_set(err, "%s" LOCKFILE_SUFFIX " is for %s, but the pin asks for %s", selection->file,
		  plan_spec(selection->lock.items).text, selection->spec.text);
	return error_suggest(err, "cudaenv lock");
}

int selection_choose_unpinned(const struct roots *roots, const struct project_record *record,
			      struct selection *selection, struct error *err)
{
	text_replace(&selection->file, roots_find_global(roots));
	if (record && record->prefix && !(record->is_default && selection->file) &&
	    old_name_parse_spec(record->prefix, &selection->spec, err) == 0) {
		selection->origin = ORIGIN_PROJECT;
		text_replace(&selection->file, xstrdup(record->folder));
		return 0;
	}
	selection->origin = selection->file ? ORIGIN_GLOBAL : ORIGIN_DEFAULT;
	return selection->file ? pin_read(selection->file, &selection->spec, err)
			       : spec_parse("system", &selection->spec, err);
}

int selection_choose(const struct roots *roots, const char *argument, struct selection *selection,
		     struct error *err)
{
	const char *variable = setting("CUDAENV_VERSION");
	scoped(project_record) record = {0};

	if (argument) {
		selection->origin = ORIGIN_ARGUMENT;
		return old_name_parse_spec(argument, &selection->spec, err);
	}
	if (variable) {
		selection->origin = ORIGIN_VARIABLE;
		if (old_name_parse_spec(variable, &selection->spec, err) == 0)
			return 0;
		err->kind = ERROR_FAILED;
		return error_wrap(err, "cannot use CUDAENV_VERSION");
	}
	if (selection_choose_pin(selection, err) == 0)
		return 0;
	if (selection->file)
		return -1;
	return selection_choose_unpinned(roots, project_record_find(roots->own, &record) ? &record : NULL,
					 selection, err);
}

/* The folder of the prefix that a loaded module selects, or NULL. A later `cudaenv use` overrides it. */
static const char *module_folder(const struct selection *selection)
{
	const char *folder = selection->origin == ORIGIN_VARIABLE ? setting("CUDAENV_MODULE") : NULL;

	return folder && text_is(path_name(folder), setting("CUDAENV_VERSION")) ? folder : NULL;
}

/* It may be in a data directory that this user does not search, or share its name with one of their own. */
static int open_module(const char *folder, struct prefix *prefix, struct error *err)
{
	auto_free char *versions = path_parent(folder);
	auto_free char *root = path_parent(versions);

	if (prefix_open(root, path_name(folder), prefix, err) == 0)
		return prefix_check_present(prefix, err);
	error_wrap(err, "cannot use the loaded module cuda/%s", path_name(folder));
	return error_suggest(err, "module unload cuda");
}

int selection_find_prefix(const struct roots *roots, struct selection *selection, struct error *err)
{
	const struct lockfile *lock = selection->lock.len ? &selection->lock : NULL;
	struct spec spec = lock ? plan_spec(lock->items) : selection->spec;

	if (spec.kind == SPEC_SYSTEM)
		return 0;
	if (module_folder(selection))
		return open_module(module_folder(selection), &selection->prefix, err);
	if (prefix_match(roots, &spec, lock, &selection->prefix, err) < 0)
		return -1;
	if (selection->prefix.name)
		return prefix_check_present(&selection->prefix, err);
	if (selection->origin == ORIGIN_ARGUMENT)
		error_of(err, ERROR_MISSING, "%s is not installed", spec.text);
	else
		error_of(err, ERROR_MISSING, "%s is not installed%s (set by %s)", spec.text,
			 lock ? " as locked" : "", selection_origin(selection));
	if (selection->origin == ORIGIN_PROJECT)
		return error_suggest(err, "cudaenv run -- nvcc --version");
	if (spec.kind == SPEC_NAME)
		return error_hint(err, "'cudaenv list' shows the installed prefixes");
	return error_suggest(err, "cudaenv install %s", lock ? "--locked" : spec.text);
}

int selection_resolve(const struct roots *roots, const char *argument, struct selection *selection,
		      struct error *err)
{
	return selection_choose(roots, argument, selection, err) < 0
		       ? -1
		       : selection_find_prefix(roots, selection, err);
}

int selection_need_prefix(const struct roots *roots, const char *argument, struct selection *selection,
			  struct error *err)
{
	if (selection_resolve(roots, argument, selection, err) < 0)
		return -1;
	if (selection->prefix.name)
		return 0;
	error_set(err, "no toolkit managed by cudaenv is selected: the version is 'system'");
	return error_hint(err,
			  "name one from 'cudaenv list'; 'cudaenv adopt' registers the system's toolkit");
}

const char *selection_name(const struct selection *selection)
{
	return selection->prefix.name ?: "system";
}

const char *selection_origin(const struct selection *selection)
{
	switch (selection->origin) {
	case ORIGIN_ARGUMENT:
		return "argument";
	case ORIGIN_VARIABLE:
		return "CUDAENV_VERSION";
	case ORIGIN_PROJECT:
		return "cudaenv run";
	default:
		return selection->file ?: "default";
	}
}

char *selection_project(const struct selection *selection)
{
	if (selection->origin == ORIGIN_PIN)
		return path_parent(selection->file);
	return selection->origin == ORIGIN_PROJECT ? xstrdup(selection->file) : NULL;
}

char *selection_override_note(const struct roots *roots, const struct selection *selection)
{
	scoped(selection) pinned = {0};
	struct error ignored;

	if (selection->origin != ORIGIN_VARIABLE || selection_choose_pin(&pinned, &ignored) < 0)
		return NULL;
	if (selection_find_prefix(roots, &pinned, &ignored) == 0 &&
	    text_is(pinned.prefix.name, selection->prefix.name))
		return NULL;
	if (module_folder(selection))
		return xasprintf("the module cuda/%s overrides the %s of %s", selection->spec.text,
				 pinned.spec.text, pinned.file);
	return xasprintf(
		"'cudaenv use %s' overrides the %s of %s; 'cudaenv use --unset' removes the override",
		selection->spec.text, pinned.spec.text, pinned.file);
}

void selection_clear(struct selection *selection)
{
	free(take(selection->file));
	lockfile_clear(&selection->lock);
	prefix_clear(&selection->prefix);
}
