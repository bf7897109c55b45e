#include "select/pin.h"
#include "base/file.h"
#include "base/path.h"
#include "model/lockfile.h"
#include "select/caller.h"
#include "select/old_name.h"

#include <sys/stat.h>
#include <unistd.h>

enum {
	PIN_LIMIT = 4096
};

static bool starts_two_versions(const char *line)
{
	scoped(strv) words = {0};
	struct spec spec;
	struct error ignored;
	size_t versions = 0;

	strv_split(&words, line, " \t,;");
	vec_each (word, &words)
		versions += spec_parse(*word, &spec, &ignored) == 0 && spec.kind != SPEC_NAME;
	return versions > 1;
}

int pin_parse(const char *data, size_t len, struct spec *spec, struct error *err)
{
	scoped(strbuf) text = {0};
	scoped(strv) lines = {0};

	strbuf_add(&text, data, len);
	text_narrow(&text);

	auto_free char *shown = text_escape(text.data, text.len);

	if (strlen(text.data) < text.len)
		return error_set(err, "it is binary, or UTF-16 that lacks its BOM or is truncated: '%s'",
				 shown);
	text_lines(&lines, text.data);
	if (!lines.len)
		return error_set(err, "it holds no version");

	char *line = lines.items[0];

	line[strcspn(line, "#")] = '\0';
	if (lines.len > 1 || starts_two_versions(line))
		return error_set(err, "it holds more than one version: '%s'", shown);
	return old_name_parse_spec(text_trim(line), spec, err);
}

/* Only a version can be locked, so a lock shows that the pin does not mean a prefix of the same name. */
static int read_as_version_if_locked(const char *path, struct spec *spec, struct error *err)
{
	auto_free char *lock = xasprintf("%s" LOCKFILE_SUFFIX, path);
	auto_free char *text = xstrdup(spec->text);

	return path_exists(lock) ? spec_parse(text, spec, err) : 0;
}

int pin_read(const char *path, struct spec *spec, struct error *err)
{
	scoped(strbuf) text = {0};

	if (file_read(path, PIN_LIMIT, &text, err) < 0)
		return -1;
	if (pin_parse(text.data, text.len, spec, err) == 0)
		return old_name_is(spec) ? read_as_version_if_locked(path, spec, err) : 0;
	/* A cloned repository may link its pin to any file of the user's, whose text must not be shown. */
	auto_free char *target = path_link_target(path);

	if (target)
		error_set(err, "it is a link to a file that does not hold a version");
	err->kind = ERROR_FAILED;
	error_wrap(err, "cannot use %s", path);
	return error_hint(err, "the file must hold one line, such as 12.4 or 12.4-cudnn9");
}

/* The text of the old file with `spec` in place of its version, so that the user's comments stay. */
static char *replace_version(const char *path, const struct spec *spec)
{
	scoped(strbuf) old = {0};
	struct strbuf text = {0};
	const char *version = spec->text;
	struct error ignored;

	if (file_read(path, PIN_LIMIT, &old, &ignored) == 0)
		text_narrow(&old);

	const char *line = text_after(strbuf_text(&old), "\xef\xbb\xbf") ?: strbuf_text(&old);

	for (size_t len; strchr(strbuf_text(&old), '#') && *line; line += len) {
		size_t end = strcspn(line, "#\r\n");

		len = strcspn(line, "\n");
		len += line[len] == '\n';
		while (end && strchr(" \t", line[end - 1]))
			end--;
		strbuf_printf(&text, "%s%.*s", end ? take(version) ?: "" : "", (int)(len - end), line + end);
	}
	if (text.len && !text_ends(text.data, "\n"))
		strbuf_puts(&text, "\n");
	if (version)
		strbuf_printf(&text, "%s\n", version);
	return strbuf_detach(&text);
}

int pin_write(const char *path, const struct spec *spec, struct error *err)
{
	auto_free char *target = path_link_target(path);
	struct spec old;

	if (target && pin_read(path, &old, err) < 0) {
		error_set(err, "%s is a link to '%s', which is not a file that holds a version", path,
			  target);
		return error_hint(err, "remove the link, or write a version there yourself");
	}
	auto_free char *text = replace_version(path, spec);

	return file_rewrite(path, text, strlen(text), err);
}

char *pin_find(void)
{
	auto_free char *folder = getcwd(NULL, 0);
	struct stat info;

	if (!folder)
		return NULL;

	/* Reuses one buffer, shortened at each step, because the prompt hook runs this at every prompt. */
	size_t len = strlen(folder), root = os_root_length(folder);
	auto_free char *path = xasprintf("%s/" PIN_NAME, folder);

	for (const char *end = path + len - text_ends(folder, "/"); end && end + 1 >= path + root;
	     end = memrchr(path, '/', len)) {
		len = (size_t)(end - path);
		memcpy(path + len, "/" PIN_NAME, sizeof("/" PIN_NAME));
		if (lstat(path, &info) == 0)
			return take(path);
	}
	return caller_find_pin_of_build();
}
