#include "source/redist.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "net/digest.h"
#include "source/index.h"
#include "source/legacy.h"
#include "source/manifest.h"

#define DOCUMENT_LIMIT (8 * MIB)

static char *cache_path(const struct source *source, const char *location)
{
	auto_free char *key = path_join(source->shown, location);
	char hash[SHA256_TEXT];

	digest_text(key, strlen(key), hash);
	return source->owner->cache && url_is_remote(source->base) ? path_join(source->owner->cache, hash)
								   : NULL;
}

static int keep(const struct source *source, const char *location, const struct strbuf *text,
		struct error *err)
{
	auto_free char *path = cache_path(source, location);
	auto_free char *old = path ? file_text(NULL, path) : NULL;

	if (!path || !source->owner->writes_cache || text_is(old, text->data))
		return 0;
	return folder_make_parent(path, err) < 0 ? -1 : file_replace(path, text->data, text->len, 0666, err);
}

static int check_folder(const struct source *source, struct error *err)
{
	if (path_is_folder(source->base))
		return 0;
	return error_of(err, ERROR_UNREACHABLE, "cannot reach the source '%s': there is no such folder",
			source->base);
}

int redist_document(struct source *source, const char *location, bool prefer_cache, struct strbuf *text,
		    struct error *err)
{
	auto_free char *address = path_join(source->base, location);
	auto_free char *cached = cache_path(source, location);

	strbuf_release(text);
	if (!url_is_remote(address))
		return check_folder(source, err) < 0 ? -1 : file_read(address, DOCUMENT_LIMIT, text, err);
	if (cached && (prefer_cache || source->owner->offline) &&
	    file_read(cached, DOCUMENT_LIMIT, text, err) == 0)
		return 0;
	if (!source->owner->offline)
		return http_get(&source->http, address, DOCUMENT_LIMIT, text, err);
	error_of(err, ERROR_UNREACHABLE, "offline, and %s of %s is not cached", location, source->shown);
	return error_hint(err, "name a folder with --source; 'cudaenv mirror' fills one");
}

static int read_remote_index(struct source *source, const char *folder, struct strv *labels,
			     struct error *err)
{
	auto_free char *by_name = path_join(folder, "index.html");
	scoped(strbuf) html = {0};

	if (redist_document(source, folder, false, &html, err) < 0 &&
	    (err->kind != ERROR_MISSING || redist_document(source, by_name, false, &html, err) < 0))
		return err->kind == ERROR_MISSING ? 0 : -1;
	index_parse(html.data, labels);
	if (labels->len)
		return keep(source, folder, &html, err);
	error_set(err, "%s of %s is an HTML page that lists no manifest", folder, source->shown);
	return error_hint(err, "a proxy or a login page may stand in the way");
}

int redist_releases(struct source *source, const char *product, struct strv *releases, struct error *err)
{
	auto_free char *folder = xasprintf("%s/redist/", product);
	auto_free char *address = path_join(source->base, folder);
	scoped(strv) labels = {0};

	if ((url_is_remote(address) ? read_remote_index(source, folder, &labels, err)
				    : check_folder(source, err)) < 0)
		return -1;
	if (!url_is_remote(address))
		index_scan_folder(address, &labels);
	/* cuDNN's four-part labels are older twins of its three-part ones. */
	vec_each (label, &labels)
		if (!legacy_covers(product, version_of(*label)) &&
		    !(text_is(product, "cudnn") && version_of(*label).count > 3))
			strv_add_unique(releases, *label);
	return 0;
}

int redist_offer(struct source *source, const struct query *query, struct components *offered,
		 struct error *err)
{
	auto_free char *location =
		xasprintf("%s/redist/redistrib_%s.json", query->product, version_text(query->release).text);
	scoped(strbuf) text = {0};
	size_t before = offered->len;

	if (redist_document(source, location, !source->owner->refresh, &text, err) < 0)
		return err->kind == ERROR_MISSING ? 0 : -1;
	if (manifest_offer(source, &text, query, offered, err) < 0)
		return error_wrap(err, "cannot use %s of %s", location, source->shown);
	if (offered->len > before)
		strv_add_unique(&source->manifests_used, location);
	return keep(source, location, &text, err);
}
