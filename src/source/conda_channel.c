#include "source/conda_channel.h"
#include "base/interrupt.h"
#include "base/path.h"

void conda_entries(const struct table *catalog, const struct platform *platform, const char *component,
		   struct strv *entries)
{
	scoped(strbuf) list = {0};

	strbuf_puts(&list, catalog_cell(catalog, component, "conda"));
	strbuf_replace(&list, "%", platform->conda ?: "");
	strv_split(entries, list.data, " ");
}

const char *conda_unmarked(const char *entry)
{
	return entry + strspn(entry, "?+<.:0123456789");
}

const char *conda_channel_folder(const struct conda_channel *channel)
{
	const char *named = channel->client.channel ?: "";

	return *named == '/' ? named : NULL;
}

static void forget(struct conda_channel *channel)
{
	strv_clear(&channel->usable);
	strv_clear(&channel->searched);
	conda_packages_clear(&channel->packages);
}

/* Most of a search's time goes into loading the index, so one search asks for every package in the catalog.
 * If that fails, the plain searches follow. */
static int search_all(struct conda_channel *channel, struct error *err)
{
	/* conda takes an expression for a name only if it has a '*'. */
	auto_free char *joined = strv_join(&channel->usable, ".*|");
	auto_free char *expression = xasprintf("^%s.*$", joined);

	if (conda_search(&channel->client,
			 channel->client.dialect == CONDA_MAMBA ? (const char *const *)channel->usable.items
								: ARGV(expression),
			 channel->platform, &channel->packages, err) < 0)
		return interrupt_check(err);
	vec_each (package, &channel->packages)
		if (!text_is(package->name, channel->packages.items->name)) {
			strv_add_all(&channel->searched, (const char *const *)channel->usable.items);
			return 0;
		}
	/* The client did not understand the pattern, or used only the first name. */
	conda_packages_clear(&channel->packages);
	return 0;
}

static int turn_to(struct conda_channel *channel, const struct platform *platform, struct error *err)
{
	scoped(strv) entries = {0};

	forget(channel);
	vec_each (row, &channel->owner->catalog)
		conda_entries(&channel->owner->catalog, platform, row->items[0], &entries);
	vec_each (entry, &entries)
		strv_add(&channel->usable, conda_unmarked(*entry));
	channel->platform = platform;
	return channel->client.dialect ? search_all(channel, err) : 0;
}

int conda_channel_search(struct conda_channel *channel, const struct platform *platform, const char *name,
			 struct error *err)
{
	static const char *const families[] = {"cuda*", "libcu*", "libnv*", "libnpp*"};
	const char *folder = conda_channel_folder(channel), *pattern = name;

	if (!platform->conda)
		return error_of(err, ERROR_MISSING, "cudaenv does not support conda as a source for %s",
				platform->name);
	if (channel->owner->offline && !folder)
		return error_of(err, ERROR_UNREACHABLE, "the source conda cannot be used offline");
	if (folder && !path_is_folder(folder))
		return error_of(err, ERROR_UNREACHABLE, "there is no folder %s", folder);
	if (conda_client_find(&channel->client, err) < 0 ||
	    (channel->platform != platform && turn_to(channel, platform, err) < 0))
		return -1;
	for (size_t i = 0; i < COUNT(families); i++)
		if (text_matches(name, families[i]))
			pattern = families[i];
	if (strv_has(&channel->searched, name) || strv_has(&channel->searched, pattern))
		return 0;
	if (conda_search(&channel->client, ARGV(pattern), platform, &channel->packages, err) < 0)
		return -1;
	strv_add(&channel->searched, pattern);
	return 0;
}

void conda_channel_clear(struct conda_channel *channel)
{
	forget(channel);
	conda_client_clear(&channel->client);
}
