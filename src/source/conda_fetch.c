/* Getting packages: from the user's caches if they are there, and otherwise through the client. */
#include "base/file.h"
#include "base/path.h"
#include "base/url.h"
#include "net/digest.h"
#include "source/conda_channel.h"

/* NAME=VERSION=BUILD. */
static const char *asked_as(const struct client_file *client_file)
{
	return text_after(client_file->archive->location, CONDA_SCHEME);
}

/* The package's file name, without the extension. */
static char *stem_of(const struct client_file *client_file)
{
	struct strbuf stem = {0};

	strbuf_puts(&stem, asked_as(client_file));
	strbuf_replace(&stem, "=", "-");
	return strbuf_detach(&stem);
}

static bool is_right_file(const char *path, const struct component *archive)
{
	char found[SHA256_TEXT];
	struct error ignored;

	return digest_file(path, found, &ignored) == 0 && text_is(found, archive->sha256);
}

/* Newer clients keep a folder for each scheme, host, channel and platform in their caches. */
static void list_folders(const struct conda_channel *channel, const struct platform *platform,
			 struct strv *folders)
{
	auto_free char *subdirs = xasprintf("{%s,noarch}", platform->conda);
	auto_free char *nested = xasprintf("http*/*/{,*/,*/*/,*/*/*/,*/*/*/*/}%s", subdirs);

	if (conda_channel_folder(channel))
		path_glob(folders, conda_channel_folder(channel), subdirs);
	vec_each (cache, &channel->client.caches) {
		strv_add(folders, *cache);
		path_glob(folders, *cache, nested);
	}
}

/*
 * A lock may come from a cloned repository, so it must not be able to name an arbitrary package, an option or
 * an address.
 */
static bool is_listed(const struct conda_channel *channel, const struct platform *platform,
		      const struct client_file *client_file)
{
	auto_free char *name = xstrndup(asked_as(client_file), strcspn(asked_as(client_file), "="));
	scoped(strv) entries = {0};

	conda_entries(&channel->owner->catalog, platform, client_file->archive->name, &entries);
	vec_each (entry, &entries)
		if (text_is(conda_unmarked(*entry), name))
			return text_is_word(asked_as(client_file), "._+-=");
	return false;
}

/* A damaged file in a cache is skipped, and left unchanged. */
static int look_on_this_machine(const struct conda_channel *channel, struct client_fetch *client_fetch,
				struct error *err)
{
	scoped(strv) folders = {0};

	list_folders(channel, client_fetch->platform, &folders);
	vec_each (client_file, client_fetch) {
		if (!is_listed(channel, client_fetch->platform, client_file))
			return error_set(err, "%s names no conda package of %s",
					 client_file->archive->location, client_file->archive->name);

		auto_free char *stem = stem_of(client_file);
		auto_free char *pattern = xasprintf("%s{.conda,.tar.bz2}", stem);
		scoped(strv) files = {0};

		client_file->names = xasprintf("%s %s.conda %s.tar.bz2 %s.*.partial", stem, stem, stem, stem);
		vec_each (folder, &folders)
			path_glob(&files, *folder, pattern);
		vec_each (file, &files)
			if (!client_file->path && is_right_file(*file, client_file->archive))
				client_file->path = xstrdup(*file);
	}
	return 0;
}

/* NULL if the channel does not list it. Searches leave out the credentials that the user has named. */
static char *address_of(const struct conda_channel *channel, const struct client_file *client_file)
{
	bool is_named = url_is_remote(channel->client.channel ?: "");

	vec_each (package, &channel->packages) {
		if (!package->url || !text_is(package->sha256, client_file->archive->sha256) ||
		    (!is_named && conda_is_masked(package->url)))
			continue;

		auto_free char *parent = path_parent(package->url);
		/*
		 * A client does not download a package that it has already unpacked from the same address,
		 * even if the archive has since been deleted. Varying the address avoids that, and the server
		 * sees no difference.
		 */
		auto_free char *tail =
			xasprintf("%s%s/%s", channel->way == CONDA_BY_OTHER_SPELLING ? "again/../" : "",
				  path_name(parent), path_name(package->url));
		auto_free char *base = path_parent(parent);

		return url_join(is_named ? channel->client.channel : base, tail);
	}
	return NULL;
}

/* Returns 1 if it has written the addresses of all that is missing, for the client to read. */
static int write_addresses(struct conda_channel *channel, const struct client_fetch *client_fetch,
			   const char *path, struct error *err)
{
	scoped(strbuf) list = {0};

	strbuf_puts(&list, "@EXPLICIT\n");
	vec_each (client_file, client_fetch) {
		if (client_file->path)
			continue;

		auto_free char *name = xstrndup(asked_as(client_file), strcspn(asked_as(client_file), "="));

		if (conda_channel_search(channel, client_fetch->platform, name, err) < 0)
			return -1;

		auto_free char *address = address_of(channel, client_file);

		if (!address)
			return 0;
		strbuf_printf(&list, "%s\n", address);
	}
	return file_create(path, list.data, list.len, 0600, err) < 0 ? -1 : 1;
}

static int start_client(struct conda_channel *channel, struct client_fetch *client_fetch, struct error *err)
{
	auto_free char *unused = xasprintf("%s/.unused-%d", client_fetch->folder, client_fetch->runs);
	auto_free char *list = xasprintf("%s.txt", unused);
	scoped(strv) argv = {0};
	scoped(strv) env = {0};
	int listed = channel->way == CONDA_BY_NAME || !channel->client.dialect || client_fetch->offline
			     ? 0
			     : write_addresses(channel, client_fetch, list, err);

	if (listed < 0)
		return -1;
	conda_client_command(&channel->client,
			     ARGV("create", "--yes", "--prefix", unused, "--download-only",
				  listed ? "--file" : "--no-deps", listed ? list : NULL),
			     client_fetch->platform, client_fetch->folder, &argv, &env);
	if (!listed)
		channel->way = CONDA_BY_NAME;
	vec_each (client_file, client_fetch)
		if (!listed && !client_file->path)
			strv_add(&argv, asked_as(client_file));
	return client_fetch_start(client_fetch, (const char *const *)argv.items, &env, err);
}

/* A client stops at its first failure, so a missing package is not necessarily the one that failed. */
static int blame(const struct conda_channel *channel, const struct client_fetch *client_fetch,
		 struct error *err)
{
	auto_free char *complaint = conda_client_complaint(&client_fetch->client);
	scoped(strv) missing = {0};
	scoped(strv) named = {0};

	vec_each (client_file, client_fetch) {
		auto_free char *stem = stem_of(client_file);

		if (client_file->path)
			continue;
		strv_add(&missing, asked_as(client_file));
		if (strstr(complaint, stem) || strstr(complaint, asked_as(client_file)))
			strv_add(&named, asked_as(client_file));
	}

	const struct strv *suspects = named.len ? &named : &missing;
	auto_free char *task = suspects->len == 1 ? xasprintf("download %s", suspects->items[0])
						  : xasprintf("download %zu packages", missing.len);

	return conda_client_failure(&channel->client, &client_fetch->client, ERROR_FAILED, task, err);
}

/* A failed download's message is closer to the cause than the solver's message afterwards. */
static int choose_next_way(struct conda_channel *channel, const struct client_fetch *client_fetch,
			   struct error *err)
{
	if (!*channel->first_failure.message &&
	    (client_fetch->client.status || channel->way == CONDA_BY_NAME))
		blame(channel, client_fetch, &channel->first_failure);
	if (channel->way == CONDA_BY_NAME) {
		*err = channel->first_failure;
		return -1;
	}
	channel->way = client_fetch->client.status ? CONDA_BY_NAME : channel->way + 1;
	return 0;
}

int conda_fetch(struct source *source, struct client_fetch *client_fetch, struct error *err)
{
	struct conda_channel *channel = source->state;

	if (client_fetch->runs)
		return choose_next_way(channel, client_fetch, err) < 0
			       ? -1
			       : start_client(channel, client_fetch, err);
	if (!client_fetch->platform->conda)
		return error_set(err, "cudaenv does not support conda as a source for %s",
				 client_fetch->platform->name);
	channel->way = CONDA_BY_ADDRESS;
	*channel->first_failure.message = '\0';
	if (conda_client_find(&channel->client, err) < 0 ||
	    look_on_this_machine(channel, client_fetch, err) < 0)
		return -1;
	return client_fetch_missing(client_fetch) ? start_client(channel, client_fetch, err) : 0;
}
