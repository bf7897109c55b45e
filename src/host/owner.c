#include "host/owner.h"
#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "base/text.h"

enum {
	TIMEOUT_MS = 5000
};

/* Finds the first file list in a folder that contains `entry`, and returns its name without `suffix`. */
static char *find_list(const char *folder, const char *pattern, const char *suffix, const char *entry)
{
	scoped(strv) lists = {0};

	path_glob(&lists, folder, pattern);
	vec_each (list, &lists) {
		auto_free char *text = file_text(NULL, *list);

		if (!text || !strstr(text, entry))
			continue;
		(*list)[strlen(*list) - strlen(suffix)] = '\0';
		return xstrdup(path_name(*list));
	}
	return NULL;
}

static char *find_in_environments(const char *path)
{
	auto_free char *folder = path_parent(path);
	char *owner = NULL;

	for (; !owner && strlen(folder) > 1 && !path_is_top(folder);
	     text_replace(&folder, path_parent(folder))) {
		auto_free char *in_json = xasprintf("\"%s\"", path_below(path, folder));
		auto_free char *in_record = xasprintf("%s,", path_below(path, folder));

		owner = text_matches(folder, "*/site-packages */dist-packages")
				? find_list(folder, "*.dist-info/RECORD", ".dist-info/RECORD", in_record)
				: find_list(folder, "conda-meta/*.json", ".json", in_json);
	}
	return owner;
}

static char *ask(const char *const *argv)
{
	scoped(process) manager = {.timeout_ms = TIMEOUT_MS, .errors_apart = true};
	struct error ignored;

	if (process_run(&manager, argv, &ignored) < 0 || manager.status || !manager.output.len)
		return NULL;
	return xstrndup(manager.output.data, strcspn(manager.output.data, ":\n"));
}

char *owner_of(const char *path)
{
	auto_free char *parent = path_parent(path);
	auto_free char *folder = realpath(parent, NULL);
	auto_free char *real = path_join(folder ?: parent, path_name(path));
	/* Since /lib became a link to /usr/lib, dpkg may know a file by either path. */
	const char *unmerged = text_after(real, "/usr/lib") ? real + strlen("/usr") : real;

	return find_in_environments(real) ?: ask(ARGV("dpkg-query", "--search", real)) ?: ask(ARGV("dpkg-query", "--search", unmerged)) ?: ask(ARGV("rpm", "--query", "--file", real)) ?: ask(ARGV("pacman", "-Qqo", real));
}
