#include "source/redist.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/interrupt.h"
#include "base/path.h"
#include "host/compat.h"
#include "net/digest.h"
#include "select/forward_compat.h"
#include "source/addresses.h"
#include "source/index.h"
#include "source/legacy.h"
#include "source/manifest.h"

#define DOCUMENT_LIMIT (8 * MIB)

/* A cache file's name is a hash of the base URL, so a weak secret in the URL could be guessed from it. */
static bool needs_private_cache(const struct source *source)
{
	auto_free char *shown = url_redact(source->base);

	return !text_is(shown, source->base);
}

static char *cache_path(const struct source *source, const char *location)
{
	auto_free char *key = path_join(url_is_nvidias(source->base) ? "nvidia" : source->base, location);
	char hash[SHA256_TEXT];

	if (!source->owner->cache || !url_is_remote(source->base))
		return NULL;
	digest_text(key, strlen(key), hash);

	auto_free char *name = path_join("manifests", hash);

	return needs_private_cache(source) ? addresses_private_path(name)
					   : path_join(source->owner->cache, hash);
}

static int keep(const struct source *source, const char *location, const struct strbuf *text,
		struct error *err)
{
	auto_free char *path = cache_path(source, location);
	auto_free char *old = path ? file_text(NULL, path) : NULL;
	struct error ignored;

	if (!path || !source->owner->writes_cache || text_is(old, text->data))
		return 0;
	if (!needs_private_cache(source))
		return folder_make_parent(path, err) < 0
			       ? -1
			       : file_replace(path, text->data, text->len, 0666, err);
	/* The home folder may be read-only, and the install does not need the cache. */
	return addresses_write_private(path, text->data, &ignored) < 0 ? interrupt_check(err) : 0;
}

static int check_folder(const struct source *source, struct error *err)
{
	if (path_is_folder(source->base))
		return 0;
	error_of(err, ERROR_UNREACHABLE, "cannot reach the source '%s': there is no such folder",
		 source->base);
	return error_hint(err, "check the path, and that its disk is mounted");
}

int redist_document(struct source *source, const char *location, struct strbuf *text, struct error *err)
{
	auto_free char *address = url_join(source->base, location);
	auto_free char *cached = cache_path(source, location);

	strbuf_clear(text);
	if (!url_is_remote(address))
		return check_folder(source, err) < 0 ? -1 : file_read(address, DOCUMENT_LIMIT, text, err);
	if (cached && source->owner->offline && file_read(cached, DOCUMENT_LIMIT, text, err) == 0)
		return 0;
	if (!source->owner->offline)
		return http_get(&source->http, source->base, location, DOCUMENT_LIMIT, text, err);
	error_of(err, ERROR_UNREACHABLE, "offline, and %s of %s is not cached", location, source->shown);
	return error_hint(err, "name a folder with --source; 'cudaenv mirror' creates one");
}

static int read_remote_index(struct source *source, const char *folder, struct strv *labels,
			     struct error *err)
{
	auto_free char *by_name = path_join(folder, "index.html");
	scoped(strbuf) html = {0};

	struct error second;

	/* Servers that list no folders answer 404 or 403. */
	if (redist_document(source, folder, &html, err) < 0) {
		if (err->kind != ERROR_MISSING && err->kind != ERROR_REFUSED)
			return -1;
		if (redist_document(source, by_name, &html, &second) < 0) {
			if (second.kind != ERROR_MISSING)
				*err = second;
			return err->kind == ERROR_MISSING ? 0 : -1;
		}
	}
	index_parse(html.data, labels);
	if (labels->len)
		return keep(source, folder, &html, err);
	error_of(err, ERROR_REFUSED, "%s of %s is an HTML page that lists no manifest", folder,
		 source->shown);
	return error_hint(err, "a proxy or a login page may be intercepting the download");
}

static int list_manifests(struct source *source, const char *product, struct strv *releases,
			  struct error *err)
{
	auto_free char *folder = xasprintf("%s/redist/", product);
	auto_free char *address = url_join(source->base, folder);
	scoped(strv) labels = {0};

	if ((url_is_remote(address) ? read_remote_index(source, folder, &labels, err)
				    : check_folder(source, err)) < 0)
		return -1;
	if (!url_is_remote(address))
		index_scan_folder(address, &labels);
	/* cuDNN's four-part labels are older duplicates of its three-part ones. */
	vec_each (label, &labels)
		if (!legacy_covers(product, version_of(*label)) &&
		    !(text_is(product, "cudnn") && version_of(*label).count > 3))
			strv_add_unique(releases, *label);
	return 0;
}

/*
 * Buckets answer 403 for what they lack. If a mirror shows its toolkits and refuses another product, and
 * there are other sources to ask, it is skipped.
 */
static bool may_pass_over(struct source *source, const char *product, const struct error *failure)
{
	scoped(strv) toolkits = {0};
	struct error ignored;

	return failure->kind == ERROR_REFUSED && !text_is(product, "cuda") && source->owner->len > 1 &&
	       list_manifests(source, "cuda", &toolkits, &ignored) == 0;
}

static int list_releases(struct source *source, const char *product, const struct platform *platform,
			 struct strv *labels, struct error *err)
{
	legacy_releases(product, platform, labels);
	if (list_manifests(source, product, labels, err) == 0)
		return 0;
	if (!may_pass_over(source, product, err))
		return -1;
	report(source->owner->reporter, "warning: %s; continuing as if it had no %s", err->message, product);
	return 0;
}

/*
 * An exact release is requested before the index, but only the index can show that a refusal means "not
 * found".
 */
static bool is_absent(struct source *source, const struct query *query, const struct error *failure)
{
	scoped(strv) labels = {0};
	struct error of_index;

	if (failure->kind != ERROR_REFUSED)
		return failure->kind == ERROR_MISSING;
	if (list_manifests(source, query->product, &labels, &of_index) < 0)
		return may_pass_over(source, query->product, &of_index);
	return labels.len && !strv_has(&labels, query->label);
}

/* A manifest may be republished with other archives, so a cached one is the last resort. */
static int read_manifest(struct source *source, const char *location, struct strbuf *text, struct error *err)
{
	auto_free char *cached = cache_path(source, location);
	struct error ignored;

	if (redist_document(source, location, text, err) == 0)
		return 0;
	strbuf_clear(text);
	return cached && err->kind == ERROR_UNREACHABLE ? file_read(cached, DOCUMENT_LIMIT, text, &ignored)
							: -1;
}

static int offer_from_manifest(struct source *source, const struct query *query, struct components *offered,
			       struct error *err)
{
	auto_free char *location = xasprintf("%s/redist/redistrib_%s.json", query->product, query->label);
	scoped(strbuf) text = {0};
	size_t before = offered->len;

	if (read_manifest(source, location, &text, err) < 0)
		return is_absent(source, query, err) ? 0 : -1;
	if (manifest_offer(source, &text, query, offered, err) < 0)
		return error_wrap(err, "cannot use %s of %s", location, source->shown);
	if (offered->len > before)
		strv_add_unique(&source->manifests_used, location);
	return keep(source, location, &text, err);
}

/* From CUDA 13.4 the compat libraries have manifests of their own, with driver version numbers. */
static int offer_compat(struct source *source, const struct query *toolkit, struct components *offered,
			struct error *err)
{
	struct component *wanted = components_find(toolkit->wanted, FORWARD_COMPAT_COMPONENT);
	struct query query = {"nvidia-driver", .cuda = toolkit->cuda, .platform = toolkit->platform,
			      .wanted = &(struct components){.items = wanted, .len = 1}};
	struct version branch = compat_driver_branch(toolkit->cuda);
	scoped(strv) labels = {0};

	if (!wanted || !branch.count || components_find(offered, FORWARD_COMPAT_COMPONENT))
		return 0;
	if (list_releases(source, query.product, query.platform, &labels, err) < 0)
		return -1;
	version_sort(&labels);
	/* Take the newest release of the nearest branch, which most kernel modules support. */
	vec_each (label, &labels) {
		struct version version = version_of(*label);

		if (version_compare_shared(version, branch) >= 0 &&
		    (!query.label || version.part[0] == version_of(query.label).part[0]))
			query.label = *label;
	}
	return query.label ? offer_from_manifest(source, &query, offered, err) : 0;
}

static int offer(struct source *source, const struct query *query, struct components *offered,
		 struct error *err)
{
	/* NCCL has a manifest for each CUDA: 2.32.6-cuda12.9. */
	struct version built = version_after(query->label, "-cuda");

	if (legacy_covers(query->product, query->release)) {
		legacy_offer(source, query, offered);
		return 0;
	}
	if ((built.count && !compat_build_serves(built, query->cuda, (struct version){0})) ||
	    !compat_library_may_serve(query->product, query->release, query->cuda))
		return 0;
	return offer_from_manifest(source, query, offered, err) < 0
		       ? -1
		       : offer_compat(source, query, offered, err);
}

/* Buckets answer 403 for what they lack. */
static int has_file(struct source *source, const char *location, struct error *err)
{
	if (!url_is_remote(source->base))
		return path_holds(source->base, location);
	if (source->owner->offline)
		return 0;
	if (http_probe(&source->http, source->base, location, err) == 0)
		return 1;
	return err->kind == ERROR_MISSING || err->kind == ERROR_REFUSED ? 0 : -1;
}

/* No index names the old releases, so a mirror is asked for their files. */
static int has_legacy_release(struct source *source, const char *product, struct version release,
			      const struct platform *platform, struct error *err)
{
	scoped(strv) locations = {0};
	int found = 0;

	legacy_locations(product, release, platform, &locations);
	for (size_t i = 0; !found && i < locations.len; i++)
		found = url_is_nvidias(source->base) ? 1 : has_file(source, locations.items[i], err);
	return found;
}

static int has_release(struct source *source, const char *product, const char *label,
		       const struct platform *platform, struct error *err)
{
	auto_free char *location = xasprintf("%s/redist/redistrib_%s.json", product, label);
	int library = library_find(product);
	scoped(strbuf) text = {0};

	if (legacy_covers(product, version_of(label)))
		return has_legacy_release(source, product, version_of(label), platform, err);
	/* Every manifest has this platform, which saves most users some forty requests. */
	if (text_is(platform->name, "linux-x86_64") && !source->owner->offline)
		return 1;
	if (read_manifest(source, location, &text, err) < 0)
		return err->kind == ERROR_MISSING || source->owner->offline ? 0 : -1;
	return manifest_has_platform(&text, library < 0 ? "cuda_cudart" : library_table[library].component,
				     platform, err);
}

static int open_redist(struct source *source, const char *word, struct error *err)
{
	auto_free char *with_slash = xasprintf("%s/", word);
	bool names_nvidia =
		strcasecmp(word, "nvidia") == 0 || text_matches(with_slash, URL_NVIDIA "/ " URL_NVIDIA "//");
	const char *base = names_nvidia ? redist_nvidia_base() : word;
	auto_free char *folder = url_to_path(base);

	if (url_is_remote(base))
		source->base = xstrdup(base);
	else if (!strstr(folder, "://"))
		source->base = path_absolute(folder);
	else
		return names_nvidia
			       ? error_set(err,
					   "CUDAENV_NVIDIA_URL must be an http or https URL, or a folder")
			       : 0;
	/* The folder above compute/ works too. */
	if (!url_is_remote(source->base) && !path_holds(source->base, "cuda") &&
	    path_holds(source->base, "compute"))
		text_replace(&source->base, path_join(source->base, "compute"));
	source->shown = names_nvidia ? xstrdup("nvidia") : url_redact(source->base);
	return 1;
}

const char *redist_nvidia_base(void)
{
	return setting("CUDAENV_NVIDIA_URL") ?: URL_NVIDIA;
}

static char *address_of(const struct source *source, const struct component *archive)
{
	/* The oldest runfiles are on another of NVIDIA's hosts. */
	char *elsewhere = text_is(source->base, URL_NVIDIA) && archive->format == FORMAT_RUNFILE
				  ? legacy_runfile_url(archive->location)
				  : NULL;

	return elsewhere ?: url_join(source->base, archive->location);
}

char *redist_location_of_copy(const struct component *archive)
{
	return source_kind_of(archive) == &redist_kind ? xstrdup(archive->location)
						       : path_join("by-hash", archive->sha256);
}

char *redist_address_of_copy(const struct source *source, const struct component *archive)
{
	auto_free char *location = redist_location_of_copy(archive);
	bool is_mirror = source->kind == &redist_kind && !text_is(source->shown, "nvidia");

	return is_mirror ? url_join(source->base, location) : NULL;
}

const struct source_kind redist_kind = {
	.is_complete = true,
	.open = open_redist,
	.releases = list_releases,
	.offer = offer,
	.has_release = has_release,
	.address = address_of,
};
