#include "source/wheel_fetch.h"
#include "base/file.h"
#include "base/path.h"
#include "source/pip.h"
#include "source/uv.h"
#include "source/wheel_release.h"
#include "unpack/installed.h"

/* The folder that uv installs into. */
#define UV_TARGET "site"

/* "NAME=VERSION". */
static const char *package_of(const struct client_file *client_file)
{
	return strchr(client_file->archive->location, ':') + 1;
}

static char *name_of(const struct client_file *client_file)
{
	return xstrndup(package_of(client_file), strcspn(package_of(client_file), "="));
}

/*
 * A lock may come from a cloned repository, so it must not be able to name an arbitrary package or an option.
 */
static int check_packages(const struct wheel_index *wheel_index, const struct client_fetch *client_fetch,
			  struct error *err)
{
	vec_each (client_file, client_fetch) {
		auto_free char *name = name_of(client_file);
		scoped(strv) names = {0};

		if (client_file->path)
			continue;
		wheel_names(wheel_index, client_file->archive->name, client_fetch->cuda_major, &names);
		if (!strv_has(&names, name) ||
		    !text_is_word(text_after(package_of(client_file) + strlen(name), "=") ?: "", "."))
			return error_set(err, "%s is not one of NVIDIA's wheels for %s",
					 client_file->archive->location, client_file->archive->name);
	}
	return 0;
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

/* Look where the wheel was when the plan was made, unless the user has now named other sources. */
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

/* A user who names folders of wheels and not pypi wants to stay off the network. */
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

static int start_uv(struct wheel_index *wheel_index, struct client_fetch *client_fetch, bool by_contents,
		    struct error *err)
{
	auto_free char *path = path_join(client_fetch->folder, "requirements.txt");
	auto_free char *target = path_join(client_fetch->folder, UV_TARGET);
	scoped(strbuf) requirements = {0};
	scoped(strv) argv = {0};
	scoped(strv) env = {0};

	if (client_fetch->needs_files) {
		error_set(err, "a mirror needs the wheels' files, which pip can download but uv cannot");
		return error_hint(err,
				  "put a Python that has pip on PATH, such as one from 'uv venv --seed'");
	}
	vec_each (client_file, client_fetch) {
		if (client_file->path)
			continue;

		auto_free char *name = name_of(client_file);

		/* There are no files to watch for, so the folder need not be searched. */
		text_replace(&client_file->names, xstrdup(UV_TARGET));
		client_file->is_installed = true;
		strbuf_printf(&requirements, "%s=%s", name, package_of(client_file) + strlen(name));
		if (!by_contents)
			strbuf_printf(&requirements, " --hash=sha256:%s", client_file->archive->sha256);
		strbuf_puts(&requirements, "\n");
	}
	if (file_create(path, requirements.data, requirements.len, 0600, err) < 0)
		return -1;
	uv_install_command(wheel_index, client_fetch->platform, path, target, &argv, &env);
	if (!by_contents)
		strv_add(&argv, "--require-hashes");
	return client_fetch_start(client_fetch, (const char *const *)argv.items, &env, err);
}

static int finish_uv(struct client_fetch *client_fetch, struct error *err)
{
	auto_free char *target = path_join(client_fetch->folder, UV_TARGET);

	vec_each (client_file, client_fetch) {
		auto_free char *name = name_of(client_file);

		if (client_file->is_installed && !client_fetch->client.status)
			client_file->path = uv_installed(target, name);
	}
	return client_fetch_missing(client_fetch) ? uv_failure(&client_fetch->client, "download a wheel", err)
						  : 0;
}

static int start_client(struct wheel_index *wheel_index, struct client_fetch *client_fetch, bool by_contents,
			struct error *err)
{
	scoped(strv) argv = {0};

	if (!wheel_index_processor(client_fetch->platform))
		return error_set(err, "cudaenv does not support wheels as a source for %s",
				 client_fetch->platform->name);
	if (check_packages(wheel_index, client_fetch, err) < 0)
		return -1;
	if (!pip_command("fetch", client_fetch->platform, wheel_index->python, &argv))
		return pip_need_uv(err) < 0 ? -1 : start_uv(wheel_index, client_fetch, by_contents, err);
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

/* Called after a client has exited with wheels still missing. */
static int go_on(struct wheel_index *wheel_index, struct client_fetch *client_fetch, bool by_contents,
		 struct error *err)
{
	if (client_fetch_missing(client_fetch)->is_installed)
		return finish_uv(client_fetch, err);
	if (!pip_was_lacking(&client_fetch->client))
		return pip_failure(&client_fetch->client, "download a wheel", err);
	wheel_index->python++;
	return start_client(wheel_index, client_fetch, by_contents, err);
}

int wheels_fetch(struct source *source, struct client_fetch *client_fetch, struct error *err)
{
	bool by_contents = !source_has_file(client_fetch->items->archive), is_first = !client_fetch->runs;
	int result = is_first ? look_here(source->owner, client_fetch, err) : 0;
	const struct client_file *missing = client_fetch_missing(client_fetch);

	if (!missing)
		return 0;
	if (result == 0)
		result = (is_first ? start_client : go_on)(source->state, client_fetch, by_contents, err);
	if (by_contents && result < 0)
		return error_wrap(err, "%s came from a Python environment, and no active environment has it",
				  package_of(missing));
	if (by_contents && is_first)
		report(source->owner->reporter,
		       "%s came from a Python environment, and no active environment has it; pip or uv is "
		       "downloading it",
		       package_of(missing));
	return result;
}
