/* Finds a source from the name that a receipt records for it. */
#include "base/path.h"
#include "source/addresses.h"
#include "source/redist.h"

/* Whether it is the base of the source "nvidia", as receipts have it. */
static bool is_nvidias(const char *shown)
{
	auto_free char *base = url_redact(redist_nvidia_base());

	return url_is_nvidias(shown) || text_is(shown, base);
}

char *source_name_of(const struct component *archive)
{
	const struct source_kind *kind = source_kind_of(archive);
	const char *url = archive->url ?: "";

	if (path_is_absolute(url) && text_ends(url, ".whl"))
		return path_parent(url);
	if (kind && kind->scheme)
		return xstrndup(kind->scheme, strlen(kind->scheme) - 1);

	auto_free char *base = url_base(url, archive->location);

	return xstrdup(is_nvidias(base ?: url) ? "nvidia" : base ?: url);
}

static void move_to_front(struct sources *sources, struct source *source)
{
	struct source moved = *source;

	memmove(sources->items + 1, sources->items, (size_t)(source - sources->items) * sizeof(moved));
	sources->items[0] = moved;
}

static bool is_listed(const struct sources *sources, const char *shown)
{
	vec_each (source, sources)
		if (text_is(source->shown, shown))
			return true;
	return false;
}

/* A bare word that no kind knows, such as "adopted", would be mistaken for a folder. */
static void add_first(struct sources *sources, const char *word, bool is_candidate)
{
	scoped(source) opened = {.is_candidate = is_candidate};
	struct error ignored;

	if (source_open(sources, word, &opened, &ignored) < 0 ||
	    (!path_has_folder(word) && !text_is(opened.shown, word)))
		return;

	struct source *added = vec_push(sources);

	*added = take(opened);
	move_to_front(sources, added);
}

static void add_named(struct sources *sources, const char *shown)
{
	scoped(strv) stored = {0};

	if (is_listed(sources, shown) || strv_has(&sources->recalled, shown))
		return;
	strv_add(&sources->recalled, shown);
	if (strstr(shown, "://"))
		addresses_find(shown, &stored);
	for (size_t i = stored.len; i--;)
		add_first(sources, stored.items[i], stored.len > 1);
	if (stored.len || is_nvidias(shown))
		return;
	if (text_ends(shown, "/" URL_HIDDEN))
		report(sources->reporter,
		       "note: the full address of %s is not stored for this user, so the default sources are "
		       "used; name it with --source to use it",
		       shown);
	else
		add_first(sources, shown, false);
}

void sources_put_first(struct sources *sources, const char *shown)
{
	size_t moved = 0;

	add_named(sources, shown);
	/* In reverse order, so that several sources with that name keep their order. */
	for (size_t i = sources->len; i-- > moved;)
		if (text_is(sources->items[i].shown, shown)) {
			move_to_front(sources, &sources->items[i++]);
			moved++;
		}
}

void sources_recall(struct sources *sources, const char *shown)
{
	if (shown && !sources->named)
		add_named(sources, shown);
}

static bool is_origin(const struct source *source, const struct plan *plan)
{
	vec_each (archive, &plan->components) {
		auto_free char *base = url_base(archive->url ?: "", archive->location);

		if (text_is(base, source->shown))
			return true;
	}
	return text_is(plan->source, source->shown);
}

void sources_remember(const struct sources *sources, const struct plan *plan)
{
	scoped(strv) addresses = {0};
	struct error err;

	vec_each (source, sources)
		if (source->address_word && !source->is_candidate && is_origin(source, plan))
			strv_add(&addresses, source->address_word);
	if (addresses.len && addresses_store(&addresses, &err) < 0)
		report(sources->reporter,
		       "warning: cannot store the source's address (%s); pass --source again to 'add' and "
		       "'repair'",
		       err.message);
}
