#include "source/client_fetch.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/interrupt.h"
#include "base/path.h"

enum {
	LOOK_EVERY_MS = 60,
	MAX_DEPTH = 12
};

int client_fetch_make_folder(struct client_fetch *client_fetch, char *folder, struct error *err)
{
	client_fetch->folder = folder;
	if (folder_remove(folder, err) < 0 || folder_make_parent(folder, err) < 0)
		return -1;
	return mkdir(folder, 0700) < 0 ? error_from_errno(err, "cannot create '%s'", folder) : 0;
}

const struct client_file *client_fetch_missing(const struct client_fetch *client_fetch)
{
	vec_each (client_file, client_fetch)
		if (!client_file->path)
			return client_file;
	return NULL;
}

bool client_fetch_is_stalled(const struct client_fetch *client_fetch)
{
	return client_fetch_missing(client_fetch) && !client_fetch->client.pid && !client_fetch->argv.len;
}

int client_fetch_start(struct client_fetch *client_fetch, const char *const *argv, const struct strv *env,
		       struct error *err)
{
	if (client_fetch->offline)
		return error_set(err, "offline, and %s is not in the store",
				 client_fetch_missing(client_fetch)->archive->location);
	strv_add_all(&client_fetch->argv, argv);
	strv_clear(&client_fetch->env);
	if (env)
		strv_add_all(&client_fetch->env, (const char *const *)env->items);
	client_fetch->runs++;
	return 0;
}

/* Once the client has succeeded, a file of the wrong size is passed on, for the hash check to refuse. */
static int inspect(const struct client_fetch *client_fetch, struct client_file *client_file, const char *file,
		   struct error *err)
{
	int64_t size = file_size(file);

	if (client_file->path || size < 0)
		return 0;
	client_file->received = size;
	if (size != client_file->archive->size && (client_fetch->client.pid || client_fetch->client.status))
		return 0;

	/* Linked under another name, since the client may move its file at any time. */
	auto_free char *kept = xasprintf("%s/.%s", client_fetch->folder, client_file->archive->sha256);

	if (file_share(file, kept, 0400, &(struct sharing){.no_reflink = true}, err) < 0)
		return err->kind == ERROR_MISSING ? 0 : -1;
	client_file->path = take(kept);
	return 0;
}

static struct client_file *file_named(struct client_fetch *client_fetch, const char *name)
{
	vec_each (client_file, client_fetch)
		if (client_file->names && text_matches(name, client_file->names))
			return client_file;
	return NULL;
}

static int look(struct client_fetch *client_fetch, const char *folder, int depth, struct error *err)
{
	scoped(strv) names = {0};

	if (folder_list(folder, &names, err) < 0)
		return -1;
	vec_each (name, &names) {
		auto_free char *path = path_join(folder, *name);
		struct client_file *client_file = **name == '.' ? NULL : file_named(client_fetch, *name);

		if (path_is_folder(path)
			    ? !client_file && depth && look(client_fetch, path, depth - 1, err) < 0
			    : client_file && inspect(client_fetch, client_file, path, err) < 0)
			return -1;
	}
	return 0;
}

/* Deletes what the client has unpacked right away. Otherwise the store's sync would write it to disk. */
static void dismiss(struct client_fetch *client_fetch)
{
	scoped(strv) left = {0};

	process_clear(&client_fetch->client);
	path_glob(&left, client_fetch->folder, "*");
	vec_each (path, &left)
		staging_clear(&(struct staging){take(*path)});
}

int client_fetch_step(struct client_fetch *client_fetch, struct error *err)
{
	scoped(strv) argv = take(client_fetch->argv);
	struct process *client = &client_fetch->client;

	if (argv.len) {
		client->env = &client_fetch->env;
		client->errors_apart = true;
		return process_start(client, (const char *const *)argv.items, err);
	}
	if (!client->pid || (!process_poll(client, 0) && clock_ms() - client_fetch->looked < LOOK_EVERY_MS))
		return 0;
	client_fetch->looked = clock_ms();
	if (look(client_fetch, client_fetch->folder, MAX_DEPTH, err) < 0)
		return -1;
	if (!client_fetch_missing(client_fetch))
		dismiss(client_fetch);
	return 0;
}

void client_fetch_clear(struct client_fetch *client_fetch)
{
	process_clear(&client_fetch->client);
	staging_clear(&(struct staging){client_fetch->folder});
	vec_each (client_file, client_fetch) {
		free(client_file->names);
		free(client_file->path);
	}
	strv_clear(&client_fetch->argv);
	strv_clear(&client_fetch->env);
	free(take(*client_fetch).items);
}
