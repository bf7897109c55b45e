#include "select/use_note.h"
#include "base/file.h"
#include "base/path.h"

#include <inttypes.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum {
	FRESH_SECONDS = 3600
};

/* The name is a 64-bit FNV-1a hash of the text. */
static char *note_path(const char *root, const char *text)
{
	uint64_t hash = 14695981039346656037U;

	for (const char *c = text; *c; c++)
		hash = (hash ^ (unsigned char)*c) * 1099511628211U;
	return xasprintf("%s/" USE_NOTE_FOLDER "/%016" PRIx64, root, hash);
}

/* The folder gets the data directory's mode, so that everyone who may install there can also leave notes. */
static bool make_folder(const char *root)
{
	auto_free char *folder = path_join(root, USE_NOTE_FOLDER);
	struct stat info;

	/* Under sudo, a note would leave the superuser's files in the user's data directory. */
	if (stat(root, &info) < 0 || (geteuid() == 0 && info.st_uid != 0))
		return false;
	if (mkdir(folder, 0700) == 0)
		chmod(folder, info.st_mode & 07777);
	return true;
}

void use_note_write(const struct roots *roots, const struct selection *selection)
{
	if (!selection->prefix.name)
		return;

	auto_free char *project = selection->origin == ORIGIN_PIN ? path_parent(selection->file) : NULL;
	auto_free char *text = xasprintf("%s\n%s\n", selection->prefix.folder, project ?: "");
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
