#include "source/route.h"
#include "base/path.h"
#include "source/redist.h"

/* How likely a source is to have an archive. */
enum rank {
	NO_USE,
	LACKS_IT,
	MAY_HAVE_IT,
	ITS_ORIGIN
};

static bool is_own(const struct source *source, const struct component *archive)
{
	return source->kind == source_kind_of(archive);
}

/* NULL if it has none, or fetches through a client. */
static char *address_at(const struct source *source, const struct component *archive)
{
	if (!is_own(source, archive))
		return source_has_file(archive) ? redist_address_of_copy(source, archive) : NULL;
	return source->kind->address ? source->kind->address(source, archive) : NULL;
}

static enum rank rank(const struct source *source, const struct component *archive)
{
	auto_free char *address = address_at(source, archive);
	auto_free char *shown = is_own(source, archive) ? source_shown_address(source, archive) : NULL;

	if (!address)
		return MAY_HAVE_IT;
	if (source->unreachable)
		return NO_USE;
	if (url_is_remote(address) ? source->owner->offline && !is_own(source, archive)
				   : !path_exists(address))
		return is_own(source, archive) ? LACKS_IT : NO_USE;
	return shown && text_is(shown, archive->url) ? ITS_ORIGIN : MAY_HAVE_IT;
}

static bool is_open(const struct routes *routes, const struct source *source, const struct component *archive)
{
	auto_free char *address = address_at(source, archive);

	return address && !strv_has(&routes->closed, is_own(source, archive) ? address : source->base);
}

/*
 * Searches the sources whose address for the archive has not failed; without `routes`, the sources of its
 * kind.
 */
static struct source *find_best(const struct sources *sources, const struct routes *routes,
				const struct component *archive)
{
	struct source *best = NULL;
	enum rank best_rank = NO_USE;

	vec_each (source, sources) {
		bool counts = routes ? is_open(routes, source, archive) : is_own(source, archive);
		enum rank its_rank = counts ? rank(source, archive) : NO_USE;

		if (its_rank > best_rank) {
			best = source;
			best_rank = its_rank;
		}
	}
	return best;
}

struct source *sources_find(const struct sources *sources, const struct component *archive)
{
	return find_best(sources, NULL, archive);
}

bool sources_gave(const struct sources *sources, const struct component *archive)
{
	const struct source *source = sources_find(sources, archive);

	/* The index has the wheel that an environment's part was installed from. */
	vec_each (other, sources)
		if (!source_has_file(archive) && other->kind == &wheels_kind && !other->base)
			return true;
	return source && (!source->kind->address || rank(source, archive) == ITS_ORIGIN);
}

static bool has_client(const struct component *archive)
{
	return source_kind_of(archive) && source_kind_of(archive)->fetch;
}

int routes_address(const struct routes *routes, const struct component *archive, char **address, char **shown,
		   struct error *err)
{
	const struct source *source = find_best(routes->sources, routes, archive);
	auto_free char *copy = redist_location_of_copy(archive);

	if (component_is_local(archive)) {
		*address = xstrdup(archive->location);
	} else if (source) {
		*address = address_at(source, archive);
		*shown = is_own(source, archive) ? source_shown_address(source, archive)
						 : url_shown(source->base, copy);
	} else if (!has_client(archive)) {
		return error_set(err, "%s needs a source in NVIDIA's layout; the others have different files",
				 path_name(archive->location));
	}
	return 0;
}

bool routes_give_up(struct routes *routes, const struct component *archive, const struct error *failure)
{
	struct source *failed = find_best(routes->sources, routes, archive);

	if (!failed || (failure->kind != ERROR_UNREACHABLE && failure->kind != ERROR_MISSING &&
			failure->kind != ERROR_REFUSED))
		return false;
	failed->unreachable = failure->kind == ERROR_UNREACHABLE;
	strv_add_owned(&routes->closed,
		       is_own(failed, archive) ? address_at(failed, archive) : xstrdup(failed->base));

	const struct source *next = find_best(routes->sources, routes, archive);
	auto_free char *client = source_name_of(archive);

	if (next ? rank(next, archive) == LACKS_IT : !has_client(archive))
		return false;
	/* Most mirrors have no copies. */
	if (is_own(failed, archive) || failure->kind != ERROR_MISSING)
		report(routes->sources->reporter, "%s; trying %s", failure->message,
		       next ? next->shown : client);
	return true;
}

void routes_clear(struct routes *routes)
{
	strv_clear(&routes->closed);
}
