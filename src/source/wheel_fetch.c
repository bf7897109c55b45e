#include "source/wheel_fetch.h"
#include "base/path.h"
#include "source/pip.h"
#include "source/wheel_index.h"
#include "unpack/installed.h"

/* "NAME=VERSION". */
static const char *package_of(const struct client_file *client_file)
{
	return strchr(client_file->archive->location, ':') + 1;
}

static bool is_wanted_file(const struct wheel_index *wheel_index, const struct wheel *wheel,
			   const struct client_file *client_file)
{
	auto_free char *package = xasprintf("%s=%s", wheel->name, wheel->version);
	char sha256[SHA256_TEXT];
	struct error ignored;

	if (wheel->is_placeholder || !text_is(package, package_of(client_file)))
		return false;
	return !wheel_index->kind->is_environment ||
	       (installed_identify(wheel->path, sha256, &ignored) == 0 &&
		text_is(sha256, client_file->archive->sha256));
}

static void look_on(const struct sources *sources, const struct wheel_index_kind *kind, const char *shown,
		    struct client_fetch *client_fetch)
{
	scoped(wheel_index) wheel_index = {.kind = kind, .owner = sources, .shown = shown};
	struct error ignored;

	if (!client_fetch_missing(client_fetch) ||
	    wheel_index_set_platform(&wheel_index, client_fetch->platform, &ignored) < 0)
		return;
	vec_each (client_file, client_fetch)
		vec_each (wheel, &wheel_index)
			if (!client_file->path && is_wanted_file(&wheel_index, wheel, client_file))
				client_file->path = xstrdup(wheel->path);
}

/* Where it was when the plan was made, unless the user now names other places. */
static void look_at_origin(const struct sources *sources, struct client_file *client_file)
{
	const char *origin = client_file->archive->url;
	auto_free char *folder = path_parent(origin ?: "");
	bool counts = !sources->named;

	vec_each (source, sources)
		counts |= text_is(source->base, folder);
	if (!client_file->path && counts && origin && path_is_absolute(origin) && text_ends(origin, ".whl") &&
	    path_exists(origin))
		client_file->path = xstrdup(origin);
}

/* One who names folders of wheels and not pypi means to stay off the network. */
static int look_here(const struct sources *sources, struct client_fetch *client_fetch, struct error *err)
{
	const char *folder = NULL;
	bool names_pypi = false;

	if (!source_has_file(client_fetch->items->archive))
		look_on(sources, &venv_index, "venv", client_fetch);
	vec_each (client_file, client_fetch)
		look_at_origin(sources, client_file);
	vec_each (source, sources) {
		names_pypi |= source->kind == &wheels_kind && !source->base;
		if (source->kind == &wheels_kind && source->base)
			look_on(sources, &folder_index, folder = source->base, client_fetch);
	}
	if (!client_fetch_missing(client_fetch) || !folder || names_pypi)
		return 0;
	error_of(err, ERROR_MISSING, "%s lacks the wheel %s", folder,
		 package_of(client_fetch_missing(client_fetch)));
	return error_hint(err, "put it there with 'pip download --no-deps', or name the source pypi too");
}

static int start_pip(struct client_fetch *client_fetch, bool by_contents, struct error *err)
{
	scoped(strv) argv = {0};

	if (!wheel_index_processor(client_fetch->platform))
		return error_set(err, "cudaenv takes no wheels for %s", client_fetch->platform->name);
	if (pip_command("fetch", client_fetch->platform, (size_t)client_fetch->runs, &argv, err) < 0)
		return -1;
	strv_add(&argv, client_fetch->folder);
	vec_each (client_file, client_fetch) {
		if (client_file->path)
			continue;
		text_replace(&client_file->names, xasprintf("%s.whl", package_of(client_file)));
		strv_add_owned(&argv, xasprintf("%s=%s", package_of(client_file),
						by_contents ? "" : client_file->archive->sha256));
	}
	return client_fetch_start(client_fetch, (const char *const *)argv.items, NULL, err);
}

int wheels_fetch(struct source *source, struct client_fetch *client_fetch, struct error *err)
{
	bool was_installed = !source_has_file(client_fetch->items->archive);
	int result = client_fetch->runs ? 0 : look_here(source->owner, client_fetch, err);
	const struct client_file *missing = client_fetch_missing(client_fetch);

	if (!missing)
		return 0;
	if (result == 0)
		result = client_fetch->runs && !pip_was_lacking(&client_fetch->client)
				 ? pip_failure(&client_fetch->client, "download a wheel", err)
				 : start_pip(client_fetch, was_installed, err);
	if (was_installed && result < 0)
		return error_wrap(err, "%s came from a Python environment, and no environment here has it",
				  package_of(missing));
	if (was_installed && client_fetch->runs == 1)
		report(source->owner->reporter,
		       "%s came from a Python environment, and no environment here has it; pip is "
		       "downloading it",
		       package_of(missing));
	return result;
}
