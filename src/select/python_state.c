#include "select/python_state.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/text.h"

#include <errno.h>
#include <inttypes.h>

#define PATH_FILE "path"

static char *real_path(const char *environment)
{
	return realpath(environment, NULL) ?: path_absolute(environment);
}

char *python_state_hash(const char *text)
{
	uint64_t hash = text_hash(text);

	return xasprintf("%010" PRIx64, (hash ^ hash >> 40) & 0xffffffffff);
}

char *python_state_id(const char *environment)
{
	auto_free char *real = real_path(environment);
	auto_free char *parent = path_parent(real);
	auto_free char *hash = python_state_hash(real);
	const char *label = path_name(text_matches(path_name(real), ".* venv env") ? parent : real);
	bool is_usable = text_is_word(label, "._-") && *label != '.';

	return xasprintf("%.24s-%s", is_usable ? label : "python", hash);
}

char *python_state_path(const char *root, const char *environment, const char *name)
{
	auto_free char *id = python_state_id(environment);

	return xasprintf("%s/environments/%s/%s", root, id, name);
}

char *python_state_read(const char *root, const char *environment, const char *name)
{
	auto_free char *path = python_state_path(root, environment, name);

	return file_text(NULL, path);
}

static int write_if_changed(const char *path, const char *text, struct error *err)
{
	auto_free char *old = file_text(NULL, path);
	mode_t mode = text_after(text, "#!") ? 0777 : 0666;

	if (text_is(old, text))
		return 0;
	return folder_make_parent(path, err) < 0 ? -1 : file_replace(path, text, strlen(text), mode, err);
}

int python_state_write(const char *root, const char *environment, const char *name, const char *text,
		       struct error *err)
{
	auto_free char *real = real_path(environment);
	auto_free char *label = python_state_path(root, environment, PATH_FILE);
	auto_free char *path = python_state_path(root, environment, name);

	return write_if_changed(label, real, err) < 0 ? -1 : write_if_changed(path, text, err);
}

bool python_state_is_gone(const char *environment)
{
	struct stat info;

	return stat(environment, &info) < 0 && (errno == ENOENT || errno == ENOTDIR);
}

static void list_folders(const char *root, bool gone, struct strv *folders)
{
	scoped(strv) all = {0};

	path_glob(&all, root, "environments/*");
	vec_each (folder, &all) {
		auto_free char *environment = file_text(*folder, PATH_FILE);

		if (environment && python_state_is_gone(environment) == gone)
			strv_add(folders, *folder);
	}
}

void python_state_list_orphans(const char *root, struct strv *folders)
{
	list_folders(root, true, folders);
}

void python_state_list_attached(const char *root, const char *name, struct strv *environments)
{
	scoped(strv) folders = {0};

	list_folders(root, false, &folders);
	vec_each (folder, &folders) {
		auto_free char *attached = file_text(*folder, PYTHON_STATE_ATTACHED);

		if (text_is(attached, name))
			strv_add_owned(environments, file_text(*folder, PATH_FILE) ?: xstrdup(*folder));
	}
}
