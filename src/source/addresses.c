#include "source/addresses.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/lock.h"
#include "base/path.h"
#include "base/text.h"
#include "base/url.h"

#include <sys/file.h>
#include <unistd.h>

enum {
	/* Limit the number of stored addresses, because a token may change with every job. */
	MOST_PER_HOST = 8
};

char *addresses_private_path(const char *name)
{
	const char *state = setting("XDG_STATE_HOME"), *home = setting(OS_HOME);

	if (state && path_is_absolute(state))
		return xasprintf("%s/cudaenv/%s", state, name);
	return home && path_is_absolute(home) ? xasprintf("%s/.local/state/cudaenv/%s", home, name) : NULL;
}

/* Under sudo, HOME may still be the user's, where the superuser's files would be in the way. */
static int make_private_folder(const char *folder, struct error *err)
{
	auto_free char *existing = path_existing_ancestor(folder);
	struct stat info;

	if (geteuid() == 0 && stat(existing, &info) == 0 && info.st_uid != 0)
		return error_set(err, "'%s' belongs to another user", existing);

	mode_t before = umask(077);
	int result = folder_make(folder, err);

	umask(before);
	return result;
}

int addresses_write_private(const char *path, const char *text, struct error *err)
{
	auto_free char *folder = path_parent(path);

	return make_private_folder(folder, err) < 0 ? -1 : file_replace(path, text, strlen(text), 0600, err);
}

static void load(struct strv *stored)
{
	auto_free char *path = addresses_private_path("sources");
	auto_free char *text = path ? file_text(NULL, path) : NULL;

	text_lines(stored, text ?: "");
}

static void add_matching(const struct strv *addresses, const char *shown, struct strv *found)
{
	vec_each (address, addresses) {
		auto_free char *redacted = url_redact(*address);

		if (strcasecmp(redacted, shown) == 0)
			strv_add(found, *address);
	}
}

void addresses_find(const char *shown, struct strv *found)
{
	scoped(strv) stored = {0};

	load(&stored);
	add_matching(&stored, shown, found);
}

int addresses_store(const struct strv *addresses, struct error *err)
{
	auto_free char *path = addresses_private_path("sources");
	auto_free char *folder = addresses_private_path(".");
	auto_free char *lock_path = addresses_private_path("sources.lock");
	scoped(strv) all = {0};
	scoped(strv) kept = {0};
	scoped(strbuf) text = {0};

	if (!path)
		return error_set(err, "there is no home folder");
	if (make_private_folder(folder, err) < 0)
		return -1;

	/* Installs into different data directories may run at once. */
	auto_fd int lock = lock_try(lock_path, LOCK_EX);

	strv_add_all(&all, (const char *const *)addresses->items);
	load(&all);
	vec_each (address, &all) {
		auto_free char *shown = url_redact(*address);
		scoped(strv) same_host = {0};

		add_matching(&kept, shown, &same_host);
		if (same_host.len < MOST_PER_HOST && !strv_has(&kept, *address)) {
			strv_add(&kept, *address);
			strbuf_printf(&text, "%s\n", *address);
		}
	}

	auto_free char *before = file_text(NULL, path);

	return text_is(before, strbuf_text(&text)) ? 0
						   : addresses_write_private(path, strbuf_text(&text), err);
}
