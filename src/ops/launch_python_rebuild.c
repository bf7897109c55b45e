/*
 * Forces a rebuild of packages that an installer would consider up to date although CUDA or torch has
 * changed.
 */
#include "base/environ.h"
#include "base/file.h"
#include "base/path.h"
#include "ops/launch_python_steps.h"
#include "select/python_state.h"

#include <sys/stat.h>

/* Its first line names a CUDA and a torch. Each other line is an installation that was built before those. */
#define STATE_FILE "builds"

/*
 * setuptools reuses build/lib* based only on the sources' modification times. ninja still skips what has not
 * changed.
 */
static int force_setuptools(const struct python_launch *step, struct error *err)
{
	auto_free char *path = NULL;

	if (environ_get(&step->launch->env, "DIST_EXTRA_CONFIG"))
		return 0;
	if (launch_python_write(step, "setuptools.cfg", "[build_ext]\nforce = 1\n", &path, err) < 0)
		return -1;
	environ_set(&step->launch->env, "DIST_EXTRA_CONFIG", path);
	return 0;
}

/* PyPI accepts no wheel with the tag linux_*, so such a wheel was built here or came from a private index. */
static bool was_built_here(const struct python_package *package)
{
	auto_free char *wheel = file_text(package->info, "WHEEL");
	auto_free char *origin = file_text(package->info, "direct_url.json");

	if (text_matches(package->name, "torch torchvision torchaudio *triton nvidia-* -*"))
		return false;
	return text_matches(wheel ?: "", "*Tag:*-linux_*") ||
	       text_matches(origin ?: "", "*dir_info* *vcs_info*");
}

/* It changes when the package is installed again. */
static char *identify(const struct python_package *package)
{
	struct stat info = {0};

	stat(package->info, &info);
	return xasprintf("%s %lld.%ld", package->name, (long long)info.st_mtim.tv_sec,
			 (long)info.st_mtim.tv_nsec);
}

static bool has_changed(const struct python_launch *step, const struct strv *state, const char *target)
{
	const struct python_package *torch = python_packages_find(&step->packages, "torch");

	if (torch && !text_is(torch->version, step->torch))
		return true;
	/* Before the first sync, the state names every torch of the lock. */
	auto_free char *cuda = xstrndup(target, strcspn(target, ",") + 1);

	return state->len &&
	       !(text_after(state->items[0], cuda) && strstr(state->items[0], step->torch ?: ""));
}

/* uv keeps an installed package for as long as its source is unchanged. The list outlives a failed sync. */
static int reinstall_outdated(struct python_launch *step, struct error *err)
{
	struct launch *launch = step->launch;
	auto_free char *text = python_state_read(launch->roots->own, step->python.folder, STATE_FILE);
	auto_free char *target = xasprintf(
		"CUDA %s, torch %s", version_text(version_cut(launch->prefix->receipt.plan.cuda, 2)).text,
		step->torch ?: "none");
	scoped(strv) old = {0};
	scoped(strv) state = {0};
	scoped(strv) names = {0};

	text_lines(&old, text ?: "");
	strv_add(&state, target);

	bool changed = has_changed(step, &old, target);

	vec_each (package, &step->packages) {
		auto_free char *identity = identify(package);

		if (!strv_has(&old, identity) && !(changed && was_built_here(package)))
			continue;
		strv_add(&state, identity);
		strv_add(&names, package->name);
		python_command_insert(&step->command, &launch->argv, "--reinstall-package", package->name);
	}

	auto_free char *list = strv_join(&names, ", ");
	auto_free char *lines = strv_join(&state, "\n");
	auto_free char *path = NULL;

	if (names.len)
		report(launch->reporter, "rebuilding for %s: %s", target, list);
	return launch_python_write(step, STATE_FILE, lines, &path, err);
}

int launch_python_rebuild(struct python_launch *step, struct error *err)
{
	if (force_setuptools(step, err) < 0)
		return -1;
	return step->project ? reinstall_outdated(step, err) : 0;
}
