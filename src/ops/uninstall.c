#include "ops/uninstall.h"
#include "base/path.h"
#include "select/pin.h"
#include "select/prefix.h"
#include "store/assemble.h"

static bool was_just_removed(const struct workspace *workspace, const struct spec *spec, char **name)
{
	vec_each (removed, &workspace->removed) {
		struct spec named;
		struct error ignored;

		if (text_is(*removed, spec->text) ||
		    (spec_parse(*removed, &named, &ignored) == 0 && named.kind == SPEC_VERSION &&
		     spec_matches(spec, named.cuda, named.cudnn))) {
			*name = xstrdup(*removed);
			return true;
		}
	}
	return false;
}

static int choose(const struct roots *roots, const struct prefixes *prefixes, const struct spec *spec,
		  char **name, struct error *err)
{
	auto_free char *exact = roots_prefix_folder(roots->own, spec->text);
	scoped(strv) matches = {0};
	scoped(prefix) shared = {0};

	/* By its folder, so that a prefix with a damaged receipt can go too. */
	if (path_holds(exact, RECEIPT_PATH))
		strv_add(&matches, spec->text);
	else
		vec_each (prefix, prefixes)
			if (spec_matches(spec, prefix->receipt.plan.cuda, prefix->receipt.plan.cudnn))
				strv_add(&matches, prefix->name);
	*name = strv_join(&matches, ", ");
	if (matches.len == 1)
		return 0;
	if (matches.len) {
		error_set(err, "%s matches several prefixes: %s", spec->text, *name);
		return error_hint(err, "name one of them in full");
	}
	if (prefix_match(roots, spec, NULL, &shared, err) == 0 && shared.name)
		return error_set(err, "%s is in the shared root %s, which is its administrator's to change",
				 shared.name, shared.root);
	return error_of(err, ERROR_MISSING, "%s is not installed", spec->text);
}

static int refuse_if_in_use(const struct roots *roots, const struct prefixes *prefixes, const char *name,
			    struct error *err)
{
	auto_free char *folder = roots_prefix_folder(roots->own, name);
	auto_free char *global = roots_global_path(roots->own);
	auto_free char *link = roots_system_link();
	scoped(prefix) chosen = {0};
	struct spec spec;
	struct error none;

	if (pin_read(global, &spec, &none) == 0 && prefix_match(roots, &spec, NULL, &chosen, &none) == 0 &&
	    text_is(chosen.folder, folder)) {
		error_set(err, "%s is the global version", name);
		return error_hint(err, "choose another with 'cudaenv global', or pass --force");
	}
	vec_each (prefix, prefixes) {
		if (text_is(prefix->name, name) && path_same(link, prefix->path)) {
			error_set(err, "the system link %s points to %s", link, name);
			return error_hint(err, "move it with 'cudaenv switch', or pass --force");
		}
	}
	return 0;
}

static int remove_match(const struct workspace *workspace, const struct roots *roots, const struct spec *spec,
			bool force, char **name, struct error *err)
{
	scoped(prefixes) prefixes = {0};

	if (prefixes_list(roots->own, &prefixes, workspace->reporter, err) < 0 ||
	    choose(roots, &prefixes, spec, name, err) < 0)
		return -1;

	auto_free char *folder = roots_prefix_folder(roots->own, *name);

	return !force && refuse_if_in_use(roots, &prefixes, *name, err) < 0 ? -1
									    : assemble_remove(folder, err);
}

int uninstall_prefix(const struct workspace *workspace, const struct roots *roots, const struct spec *spec,
		     bool force, char **name, struct error *err)
{
	int result = was_just_removed(workspace, spec, name)
			     ? 0
			     : remove_match(workspace, roots, spec, force, name, err);

	/* Also when there was nothing to remove: an earlier run may have been stopped just before this. */
	workspace_try_settle(workspace, roots);
	return result;
}
