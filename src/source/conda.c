#include "source/conda.h"
#include "source/conda_client.h"

/* The answers so far, since each search takes a second or more. */
struct conda {
	const struct platform *platform;
	struct strv searched;
	struct conda_packages packages;
};

void conda_free(struct conda *conda)
{
	if (!conda)
		return;
	strv_release(&conda->searched);
	conda_packages_release(&conda->packages);
	free(conda);
}

static int search(struct source *source, const struct platform *platform, const char *name, struct error *err)
{
	static const char *const families[] = {"cuda*", "libcu*", "libnv*", "libnpp*"};
	const char *pattern = name;

	if (source->owner->offline)
		return error_of(err, ERROR_UNREACHABLE, "offline, and conda needs the network");
	if (!source->conda || source->conda->platform != platform) {
		conda_free(source->conda);
		source->conda = xcalloc(1, sizeof(struct conda));
		source->conda->platform = platform;
	}
	for (size_t i = 0; i < COUNT(families); i++)
		if (text_matches(name, families[i]))
			pattern = families[i];
	if (strv_has(&source->conda->searched, pattern))
		return 0;
	if (conda_search(pattern, platform, &source->conda->packages, err) < 0)
		return -1;
	strv_add(&source->conda->searched, pattern);
	return 0;
}

static int add_versions(struct source *source, const struct platform *platform, const char *name, int parts,
			struct strv *releases, struct error *err)
{
	if (search(source, platform, name, err) < 0)
		return -1;
	vec_each (package, &source->conda->packages)
		if (text_is(package->name, name))
			strv_add_unique(releases,
					version_text(version_cut(version_of(package->version), parts)).text);
	return 0;
}

int conda_releases(struct source *source, const char *product, const struct platform *platform,
		   struct strv *releases, struct error *err)
{
	if (!text_is(product, "cuda"))
		return add_versions(source, platform, product, 3, releases, err);
	if (add_versions(source, platform, "cudatoolkit", 2, releases, err) < 0 ||
	    add_versions(source, platform, "cuda-nvcc-impl", 2, releases, err) < 0)
		return -1;
	/* A client that cannot reach the channel may answer with an empty list. */
	return releases->len
		       ? 0
		       : error_of(err, ERROR_UNREACHABLE, "the conda client finds no CUDA in conda-forge");
}

static bool accepts(const struct conda_package *package, struct version cuda)
{
	return version_compare_shared(cuda, package->cuda_min) >= 0 &&
	       (!package->cuda_below.count || version_compare_shared(cuda, package->cuda_below) < 0);
}

static bool suits(const struct conda_package *package, const struct query *query)
{
	struct version version = version_of(package->version), next_minor = version_cut(query->cuda, 2);

	next_minor.part[1]++;
	if (!text_is(query->product, "cuda"))
		return version_matches(version, query->release) && accepts(package, query->cuda);
	if (text_is(package->name, "cudatoolkit") || !package->cuda_below.count)
		return version_matches(version, query->release);
	/* nvJitLink accepts earlier minors too; a package is of the last minor that it accepts. */
	return version_compare(package->cuda_below, next_minor) == 0;
}

static bool is_better(const struct conda_package *a, const struct conda_package *b, const char *lead_version)
{
	int order = text_is(a->version, lead_version) - text_is(b->version, lead_version);

	order = order ?: version_compare(version_of(a->version), version_of(b->version));
	return order ? order > 0 : a->build_number > b->build_number;
}

static const struct conda_package *choose(const struct conda *conda, const char *name,
					  const struct query *query, const char *lead_version)
{
	const struct conda_package *best = NULL;

	vec_each (package, &conda->packages)
		if (text_is(package->name, name) && suits(package, query) &&
		    (!best || is_better(package, best, lead_version)))
			best = package;
	return best;
}

static int add_package(const struct source *source, const struct conda_package *package,
		       const struct component *wanted, struct components *offered, struct error *err)
{
	auto_free char *location =
		xasprintf("conda:%s=%s=%s", package->name, package->version, package->build);
	struct component found = {.version = package->version,
				  .size = package->size,
				  .format = FORMAT_CONDA,
				  .location = location,
				  .license = package->license};

	memcpy(found.sha256, package->sha256, SHA256_TEXT);
	return component_check(source_add_offer(source, wanted, found, offered), err);
}

static int offer_component(struct source *source, const struct query *query, const struct component *wanted,
			   struct components *offered, struct error *err)
{
	scoped(strbuf) list = {0};
	scoped(strv) names = {0};
	auto_free char *lead_version = NULL;

	strbuf_puts(&list, catalog_cell(&source->owner->catalog, wanted->name, "conda"));
	strbuf_replace(&list, "%", query->platform->conda ?: "");
	strv_split(&names, list.data, " ");
	vec_each (entry, &names) {
		const char *name = *entry + (**entry == '+');

		if (**entry == '+' && !wanted->with_static)
			continue;
		if (search(source, query->platform, name, err) < 0)
			return -1;

		const struct conda_package *package = choose(source->conda, name, query, lead_version);

		if (!package && entry == names.items && !text_is(query->product, "cuda"))
			return 0;
		if (package && !lead_version)
			lead_version = xstrdup(package->version);
		if (package && add_package(source, package, wanted, offered, err) < 0)
			return -1;
	}
	return 0;
}

int conda_offer(struct source *source, const struct query *query, struct components *offered,
		struct error *err)
{
	const struct component *whole = components_find(query->wanted, "toolkit");

	if (text_is(query->product, "cuda") && query->release.part[0] < 12) {
		if (whole && whole->libraries_only)
			return offer_component(source, query, whole, offered, err);
		error_set(err, "conda-forge has the libraries of CUDA %s, but no nvcc before 12.0",
			  version_text(query->release).text);
		return error_hint(
			err, "take them with --profile runtime, or take the toolkit from NVIDIA or a mirror");
	}
	vec_each (wanted, query->wanted)
		if (offer_component(source, query, wanted, offered, err) < 0)
			return -1;
	return 0;
}
