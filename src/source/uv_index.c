/* Versions and hashes, through `uv pip compile`. */
#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "source/uv.h"

#define ANSWER_LIMIT (8 * MIB)

enum {
	MOST_VERSIONS = 1000
};

void uv_read_lock(struct wheel_index *wheel_index, const char *text)
{
	scoped(strv) lines = {0};

	strv_split(&lines, text, "\r\n");
	vec_each (line, &lines) {
		const char *end = strstr(*line, ".whl"), *start = end;
		const char *hash = text_after(strstr(*line, " sha256 = \"") ?: "", " sha256 = \"");
		const char *size = text_after(strstr(*line, " size = ") ?: "", " size = ");

		if (!end)
			continue;
		while (start > *line && !strchr("\"'/\\", start[-1]))
			start--;

		auto_free char *file = xstrndup(start, (size_t)(end - start) + strlen(".whl"));
		auto_free char *sha256 = xstrndup(hash ?: "", SHA256_TEXT - 1);
		auto_free char *digits = xstrndup(size ?: "", strspn(size ?: "", "0123456789"));
		struct wheel *wheel = wheel_index_add_file(wheel_index, file);

		if (wheel && sha256_is_valid(sha256))
			memcpy(wheel->sha256, sha256, SHA256_TEXT);
		if (wheel && !text_to_count(digits, &wheel->size))
			wheel->size = -1;
	}
}

/* A new folder that holds the file requirements.txt. */
static int write_requirements(const char *text, struct staging *folder, char **path, struct error *err)
{
	const char *temporary = setting("TMPDIR") ?: setting("TEMP") ?: OS_UNIX_TOP "/tmp";
	auto_free char *relative = path_join(temporary, "cudaenv-XXXXXX");
	auto_free char *name = path_absolute(relative);

	if (!mkdtemp(name))
		return error_from_errno(err, "cannot make a temporary folder in '%s'", temporary);
	folder->path = take(name);
	*path = path_join(folder->path, "requirements.txt");
	return file_create(*path, text, strlen(text), 0600, err);
}

/* Returns 1 if every requirement can be met, and then `lock` has uv's answer. */
static int compile(struct wheel_index *wheel_index, const char *requirements, const char *option,
		   struct strbuf *lock, struct error *err)
{
	scoped(staging) folder = {0};
	scoped(strv) argv = {0};
	scoped(strv) env = {0};
	scoped(process) run = {.env = &env, .errors_apart = true};
	auto_free char *path = NULL;

	if (write_requirements(requirements, &folder, &path, err) < 0)
		return -1;
	uv_command(wheel_index, wheel_index->platform, "compile", &argv, &env);
	strv_add_all(&argv, ARGV("--format", "pylock.toml", "--resolution", "highest", "--prerelease",
				 "disallow", path, option));
	if (process_run(&run, (const char *const *)argv.items, err) < 0)
		return -1;
	if (uv_found_nothing(&run))
		return 0;
	if (run.status)
		return uv_failure(&run, "query its index", err);
	if (run.output.len > ANSWER_LIMIT)
		return error_set(err, "uv's answer is larger than the limit");
	strbuf_clear(lock);
	*lock = take(run.output);
	return 1;
}

/* Asks for the newest version, and then repeatedly for the next older one. */
static int list_versions(struct wheel_index *wheel_index, const char *name, struct error *err)
{
	auto_free char *requirement = xstrdup(name);

	for (int count = 0; count < MOST_VERSIONS; count++) {
		scoped(strbuf) lock = {0};
		/* The index's page is in uv's cache by now, unless the user has turned that off. */
		int found = count ? compile(wheel_index, requirement, "--offline", &lock, err) : 0;

		if (found <= 0 && (found = compile(wheel_index, requirement, NULL, &lock, err)) <= 0)
			return found;

		const char *version =
			text_after(strstr(strbuf_text(&lock), "\nversion = \"") ?: "", "\nversion = \"");
		size_t before = wheel_index->len;

		if (!version)
			return error_set(err, "uv's answer names no version of %s", name);
		text_replace(&requirement, xasprintf("%s<%.*s", name, (int)strcspn(version, "\""), version));
		uv_read_lock(wheel_index, lock.data);
		/* A wheel with a hash counts as fully described, but a bundle also needs its requirements. */
		for (size_t i = before; i < wheel_index->len; i++)
			*wheel_index->items[i].sha256 = '\0';
	}
	return 0;
}

int uv_list(struct wheel_index *wheel_index, const struct strv *names, struct error *err)
{
	vec_each (name, names)
		if (list_versions(wheel_index, *name, err) < 0)
			return -1;
	return 0;
}

/* A bundle is a few kilobytes, and holds nothing but its requirements. */
static int read_bundle(struct wheel_index *wheel_index, struct wheel *bundle, struct error *err)
{
	auto_free char *requirement = xasprintf("%s==%s\n", bundle->name, bundle->version);
	scoped(staging) folder = {0};
	scoped(strv) argv = {0};
	scoped(strv) env = {0};
	scoped(process) run = {.env = &env, .errors_apart = true};
	auto_free char *path = NULL;

	if (write_requirements(requirement, &folder, &path, err) < 0)
		return -1;
	uv_install_command(wheel_index, wheel_index->platform, path, folder.path, &argv, &env);
	if (process_run(&run, (const char *const *)argv.items, err) < 0)
		return -1;

	auto_free char *info = uv_installed(folder.path, bundle->name);
	auto_free char *metadata = info ? file_text(info, "METADATA") : NULL;

	if (!metadata)
		return uv_failure(&run, "download a wheel", err);
	wheel_read_metadata(bundle, metadata);
	return 0;
}

/* Returns 1 if the index has them all. */
static int describe(struct wheel_index *wheel_index, char *const *picks, size_t count, struct error *err)
{
	scoped(strbuf) requirements = {0};
	scoped(strbuf) lock = {0};
	size_t before = wheel_index->len;

	for (size_t i = 0; i < count; i++) {
		int name_len = (int)strcspn(picks[i], "=");
		const char *version = picks[i] + name_len + 1;

		strbuf_printf(&requirements, "%.*s", name_len, picks[i]);
		strbuf_printf(&requirements, *version ? "==%s.*\n" : "%s\n", version);
	}

	int found = compile(wheel_index, strbuf_text(&requirements), "--generate-hashes", &lock, err);

	if (found <= 0)
		return found;
	uv_read_lock(wheel_index, strbuf_text(&lock));
	for (size_t i = before; i < wheel_index->len; i++)
		if (text_matches(wheel_index->items[i].name, TOOLKIT_BUNDLE " cuquantum-*") &&
		    read_bundle(wheel_index, &wheel_index->items[i], err) < 0)
			return -1;
	return 1;
}

int uv_describe(struct wheel_index *wheel_index, const struct strv *picks, struct error *err)
{
	int found = describe(wheel_index, picks->items, picks->len, err);

	/* One that is missing fails the whole run. */
	for (size_t i = 0; !found && picks->len > 1 && i < picks->len; i++)
		if (describe(wheel_index, picks->items + i, 1, err) < 0)
			return -1;
	return found < 0 ? -1 : 0;
}
