#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/process.h"
#include "host/loader.h"
#include "host/system.h"
#include "ops/alternatives.h"
#include "ops/system_link.h"
#include "shell/shell.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

/* The note's first line is "absent", "link TARGET", "auto" or "manual TARGET"; each further one "added
 * TARGET". */
static char *note_path(const char *link)
{
	auto_free char *folder = path_parent(link);

	return xasprintf("%s/.%s.before-cudaenv", text_is(folder, "/") ? "" : folder, path_name(link));
}

static int check_replaceable(const char *link, const char *argument, struct error *err)
{
	auto_free char *folder = path_parent(link);
	auto_free char *quoted_link = shell_word(link);
	struct stat info;

	if (lstat(link, &info) == 0 && !S_ISLNK(info.st_mode)) {
		error_set(err, "%s is a real %s, which cudaenv never deletes or replaces", link,
			  S_ISDIR(info.st_mode) ? "directory" : "file");
		return error_hint(err,
				  "move it first: sudo mv %s %s-original; then 'cudaenv adopt %s-original' "
				  "keeps it usable",
				  quoted_link, quoted_link, quoted_link);
	}
	if (access(folder, W_OK) == 0)
		return 0;
	error_from_errno(err, "cannot change %s", link);
	if (err->errnum != EACCES)
		return -1;

	auto_free char *self = path_of_self();
	auto_free char *quoted_self = shell_word(self);
	auto_free char *quoted_argument = shell_word(argument);

	/* sudo resets PATH and removes our variables. */
	return error_hint(err, "run: sudo %s%s%s%s switch %s",
			  setting("CUDAENV_LINK") ? "env CUDAENV_LINK=" : "",
			  setting("CUDAENV_LINK") ? quoted_link : "", setting("CUDAENV_LINK") ? " " : "",
			  quoted_self, quoted_argument);
}

static int update_note(const char *link, const struct alternatives *owner, const char *target,
		       struct error *err)
{
	auto_free char *path = note_path(link);
	auto_free char *old = file_text(NULL, path);
	auto_free char *value = path_link_target(link);
	auto_free char *added = xasprintf("added %s\n", target);
	scoped(strbuf) note = {0};

	if (old)
		strbuf_puts(&note, old);
	else if (owner->group)
		strbuf_printf(&note, owner->automatic ? "auto\n" : "manual %s\n", owner->value);
	else
		strbuf_printf(&note, value ? "link %s\n" : "absent\n", value);
	if (owner->group && !alternatives_knows(owner, target) && !strstr(note.data, added))
		strbuf_puts(&note, added);
	return text_is(old, note.data) ? 0 : file_replace(path, note.data, note.len, 0644, err);
}

/* The loader's cache holds the names of files in the link's target, so it is stale after a switch. */
static int refresh_loader(const char *link, struct reporter *reporter, struct error *err)
{
	auto_free char *ldconfig = loader_ldconfig();
	scoped(process) process = {0};
	scoped(strv) folders = {0};
	bool names_link = false;

	system_loader_folders(&folders);
	vec_each (folder, &folders)
		names_link |= path_below(*folder, link) != NULL;
	if (!names_link)
		return 0;
	if (process_run(&process, ARGV(ldconfig), err) < 0)
		return -1;
	if (process.status)
		report(reporter,
		       "warning: the loader's configuration names %s, and ldconfig failed; run: sudo "
		       "ldconfig",
		       link);
	return 0;
}

static void warn_if_private(const char *target, struct reporter *reporter)
{
	auto_free char *path = realpath(target, NULL);
	struct stat info;

	for (char *end = path ? path + strlen(path) : NULL; end && end > path; end = strrchr(path, '/')) {
		*end = '\0';
		if (stat(path, &info) == 0 && !(info.st_mode & S_IXOTH)) {
			report(reporter,
			       "warning: other users cannot reach the toolkit, since they have no access to "
			       "%s; 'sudo cudaenv install' puts one in /opt/cudaenv",
			       path);
			return;
		}
	}
}

/*
 * Locks the folder itself, so that no lock file is left in it. If it cannot be locked, each rename is still
 * atomic.
 */
static int take_turn(const char *link)
{
	auto_free char *folder = path_parent(link);
	int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	flock(fd, LOCK_EX);
	return fd;
}

int system_link_switch(const char *link, const char *target, struct reporter *reporter, struct error *err)
{
	auto_fd int turn = take_turn(link);
	scoped(alternatives) owner = {0};

	if (check_replaceable(link, target, err) < 0 || alternatives_inspect(link, &owner, err) < 0 ||
	    update_note(link, &owner, target, err) < 0 ||
	    (owner.group ? alternatives_set(&owner, link, target, err)
			 : file_replace_link(link, target, err)) < 0)
		return -1;
	warn_if_private(target, reporter);
	return refresh_loader(link, reporter, err);
}

static int put_back(const char *link, const struct alternatives *owner, const char *before,
		    struct reporter *reporter, struct error *err)
{
	const char *chosen = text_after(before, "manual "), *target = chosen ?: text_after(before, "link ");

	/*
	 * The target's package has since been removed. A plain link is restored as it was, wherever it
	 * points.
	 */
	if (target && *target == '/' && (chosen || owner->group) && !path_exists(target)) {
		report(reporter, "%s, which %s pointed to before, no longer exists", target, link);
		target = NULL;
	}
	/* A package may since have put the link under the control of update-alternatives. */
	if (owner->group)
		return target && *target == '/' ? alternatives_set(owner, link, target, err)
						: alternatives_auto(owner, err);
	return target ? file_replace_link(link, target, err) : file_remove(link, err);
}

int system_link_restore(const char *link, struct reporter *reporter, struct error *err)
{
	auto_fd int turn = take_turn(link);
	auto_free char *path = note_path(link);
	auto_free char *note = file_text(NULL, path);
	scoped(alternatives) owner = {0};
	scoped(strv) lines = {0};

	text_lines(&lines, note ?: "");
	if (!lines.len) {
		report(reporter, "cudaenv has not changed %s; there is nothing to restore", link);
		return 0;
	}
	if (check_replaceable(link, "--restore", err) < 0 || alternatives_inspect(link, &owner, err) < 0 ||
	    put_back(link, &owner, lines.items[0], reporter, err) < 0)
		return -1;
	vec_each (line, &lines)
		if (owner.group && text_after(*line, "added ") &&
		    alternatives_remove(&owner, text_after(*line, "added "), err) < 0)
			return -1;
	return refresh_loader(link, reporter, err) < 0 ? -1 : file_remove(path, err);
}
