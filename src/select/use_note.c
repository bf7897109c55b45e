#include "select/use_note.h"
#include "base/file.h"
#include "base/path.h"

#include <inttypes.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define NOTE_FORMAT "%s\n%s\n"

enum {
	FRESH_SECONDS = 3600
};

/* The name is a 64-bit FNV-1a hash of the text. */
static char *note_path(const char *root, const char *text)
{
	return xasprintf("%s/used/%016" PRIx64, root, text_hash(text));
}

/* The folder gets the data directory's mode, so that everyone who may install there can also leave notes. */
static bool make_folder(const char *root)
{
	auto_free char *folder = path_join(root, "used");
	struct stat info;

	/* Under sudo, a note would leave the superuser's files in the user's data directory. */
	if (stat(root, &info) < 0 || (geteuid() == 0 && info.st_uid != 0))
		return false;
	if (mkdir(folder, 0700) == 0)
		chmod(folder, info.st_mode & 07777);
	return true;
}

const char *use_key(const char *root, const struct prefix *prefix)
{
	return text_is(prefix->root, root) ? prefix->name : prefix->folder;
}

void use_note_write(const struct roots *roots, const struct selection *selection)
{
	if (!selection->prefix.name)
		return;

	auto_free char *project = selection_project(selection);
	auto_free char *text = xasprintf(NOTE_FORMAT, use_key(roots->own, &selection->prefix),
					 !project || text_has_control(project) ? "" : project);
	auto_free char *path = note_path(roots->own, text);
	struct stat info;
	struct error ignored;

	if (stat(path, &info) == 0 && info.st_size > 0 &&
	    llabs((long long)(time(NULL) - info.st_mtim.tv_sec)) < FRESH_SECONDS)
		return;
	/* Not synced, since a note is not worth a wait. Readers skip one that is incomplete. */
	if (make_folder(roots->own) && file_remove(path, &ignored) == 0 &&
	    file_create(path, text, strlen(text), 0666, &ignored) == 0)
		chmod(path, 0644);
}

void use_notes_read(const char *root, struct uses *uses)
{
	scoped(strv) paths = {0};

	path_glob(&paths, root, "used/*");
	vec_each (path, &paths) {
		auto_free char *text = file_text(NULL, *path);
		auto_free char *expected = note_path(root, text ?: "");
		scoped(strv) lines = {0};
		struct stat info;

		strv_fields(&lines, text ?: "", "\n");
		if (lines.len == 3 && text_is(path_name(expected), path_name(*path)) &&
		    stat(*path, &info) == 0)
			*vec_push(uses) =
				(struct use){take(lines.items[0]), take(lines.items[1]), info.st_mtim.tv_sec};
	}
}

void use_note_remove(const char *root, const struct use *use)
{
	auto_free char *text = xasprintf(NOTE_FORMAT, use->prefix, use->project);
	auto_free char *path = note_path(root, text);

	unlink(path);
}

void uses_clear(struct uses *uses)
{
	vec_each (use, uses) {
		free(use->prefix);
		free(use->project);
	}
	free(take(*uses).items);
}
