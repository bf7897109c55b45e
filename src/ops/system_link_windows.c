/*
 * Windows has no system link. `switch` sets the user's CUDA_PATH and PATH in the registry instead, which
 * every program that Explorer starts inherits. Their previous values are saved in the registry too.
 */
#include "base/os/registry_windows.h"
#include "base/path.h"
#include "base/text.h"
#include "ops/system_link.h"
#include "select/program.h"
#include "shell/activation_windows.h"

#define NOTE "Software\\cudaenv\\switch"
#define USER REGISTRY_USER_VARIABLES

enum {
	LONGEST_VARIABLE = 32766
};

/* The user's PATH without the entries that cudaenv added. Everything else in it is unchanged. */
static int read_own_path(struct registry_text *path, struct registry_text *added, struct error *err)
{
	scoped(strv) entries = {0};
	scoped(strv) ours = {0};

	if (registry_read(USER, "Path", path, err) < 0 || registry_read(NOTE, "added", added, err) < 0)
		return -1;
	strv_fields(&entries, path->text, OS_LIST);
	strv_split(&ours, added->text, OS_LIST);
	vec_each (entry, &ours)
		strv_remove(&entries, *entry);
	text_replace(&path->text, entries.len ? strv_join(&entries, OS_LIST) : NULL);
	return 0;
}

static void warn_if_overtaken(struct reporter *reporter)
{
	auto_free char *machine = registry_machine_path();
	auto_free char *nvcc = program_find_other_nvcc(machine, NULL);

	if (nvcc)
		report(reporter,
		       "warning: the machine's PATH comes before yours, and has %s; CUDA_PATH is changed, "
		       "but the command nvcc still runs that one wherever 'cudaenv use' or the hook has not "
		       "run",
		       nvcc);
}

int system_link_switch(const char *link, const char *target, struct reporter *reporter, struct error *err)
{
	auto_free char *home = os_spelling(target);
	scoped(registry_text) path = {0};
	scoped(registry_text) added = {0};
	scoped(registry_text) before = {0};
	scoped(strv) folders = {0};

	(void)link;
	if (read_own_path(&path, &added, err) < 0 || registry_read(USER, "CUDA_PATH", &before, err) < 0)
		return -1;
	activation_path_folders(target, &folders);

	auto_free char *ours = strv_join(&folders, OS_LIST);
	auto_free char *both = xasprintf("%s%s%s", ours, path.text ? OS_LIST : "", path.text ?: "");

	if (strchr(home, '%'))
		return error_set(
			err, "'%s' has a percent sign, which Windows would read as a variable in PATH", home);
	if (strlen(both) > LONGEST_VARIABLE)
		return error_set(err, "your PATH would be longer than the %d characters that Windows allows",
				 LONGEST_VARIABLE);
	/* In this order, --restore can undo everything that an interrupted run has done. */
	if ((added.text ? registry_write(USER, "Path", path, err)
			: registry_write(NOTE, "CUDA_PATH", before, err)) < 0 ||
	    registry_write(NOTE, "added", (struct registry_text){ours}, err) < 0 ||
	    registry_write(USER, "Path", (struct registry_text){both, path.expands || !path.text}, err) < 0 ||
	    registry_write(USER, "CUDA_PATH", (struct registry_text){home}, err) < 0)
		return -1;
	registry_announce();
	report(reporter, "your CUDA_PATH and PATH are changed, for the programs that you start from now on");
	warn_if_overtaken(reporter);
	return 0;
}

int system_link_restore(const char *link, struct reporter *reporter, struct error *err)
{
	scoped(registry_text) path = {0};
	scoped(registry_text) added = {0};
	scoped(registry_text) before = {0};

	(void)link;
	if (read_own_path(&path, &added, err) < 0 || registry_read(NOTE, "CUDA_PATH", &before, err) < 0)
		return -1;
	if (!added.text) {
		report(reporter, "cudaenv has not changed CUDA_PATH; there is nothing to restore");
		return 0;
	}
	if (registry_write(USER, "CUDA_PATH", before, err) < 0 ||
	    registry_write(USER, "Path", path, err) < 0 ||
	    registry_write(NOTE, "added", (struct registry_text){0}, err) < 0)
		return -1;
	registry_announce();
	return registry_write(NOTE, "CUDA_PATH", (struct registry_text){0}, err);
}
