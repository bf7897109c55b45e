/* Which of a channel's packages make up the wanted components. */
#include "host/compat.h"
#include "select/forward_compat.h"
#include "source/conda.h"
#include "source/conda_channel.h"
#include "source/conda_choice.h"

struct judge {
	const struct query *query;
	const char *lead;  /* the package whose version is the library's */
	int driver_branch; /* the minimum branch of the compat libraries */
};

static bool accepts(const struct conda_package *package, struct version cuda)
{
	return version_compare_shared(cuda, package->cuda_min) >= 0 &&
	       (!package->cuda_below.count || version_compare_shared(cuda, package->cuda_below) < 0);
}

static int merit(const struct conda_package *package, const void *context)
{
	const struct judge *judge = context;
	const struct query *query = judge->query;
	struct version version = version_of(package->version), next_minor = version_cut(query->cuda, 2);

	next_minor.part[1]++;
	if (query->held && components_have_hash(query->held, package->sha256))
		return 10000;
	if (judge->lead)
		return accepts(package, query->cuda) &&
		       (!text_is(package->name, judge->lead) || version_matches(version, query->release));
	/*
	 * These packages have driver version numbers. The nearest branch is the one that most kernel modules
	 * support.
	 */
	if (text_is(package->name, "cuda-compat-impl"))
		return judge->driver_branch && version.part[0] >= judge->driver_branch &&
				       version.part[0] < judge->driver_branch + 1000
			       ? 1000 + judge->driver_branch - version.part[0]
			       : 0;
	if (text_is(package->name, "cudatoolkit") || !package->cuda_below.count)
		return version_matches(version, query->release);
	/* nvJitLink accepts earlier minors too; a package belongs to the last minor that it accepts. */
	return version_compare(package->cuda_below, next_minor) == 0;
}

static bool has_candidate(const struct conda_choice *choice, const char *name)
{
	vec_each (package, choice->known)
		if (text_is(package->name, name) && merit(package, choice->context))
			return true;
	return false;
}

/*
 * conda-forge compiles these itself. Its repackaged NVIDIA binaries work with an older libstdc++ than they
 * declare.
 */
static int least_gcc(const struct conda_package *package)
{
	vec_each (text, &package->depends) {
		const char *least = text_after(*text, "libstdcxx >=") ?: text_after(*text, "libstdcxx-ng >=");

		if (least && text_matches(package->name, "nccl libnvshmem3"))
			return version_of(least).part[0];
	}
	return 0;
}

static int add_package(const struct source *source, const struct conda_package *package, const char *version,
		       const struct component *wanted, struct components *offered, struct error *err)
{
	auto_free char *location =
		xasprintf(CONDA_SCHEME "%s=%s=%s", package->name, package->version, package->build);
	struct component found = {.version = (char *)version,
				  .size = package->size,
				  .format = FORMAT_CONDA,
				  .location = location,
				  .license = package->license,
				  .least_gcc = least_gcc(package)};

	memcpy(found.sha256, package->sha256, SHA256_TEXT);
	return component_check(source_add_offer(source, wanted, found, offered), err);
}

/*
 * An optional part that no other part depends on must have the library's version, because releases are split
 * into different packages.
 */
static bool choose_optional(struct conda_choice *choice, const struct strv *others, const char *name)
{
	const struct judge *judge = choice->context;
	scoped(strv) goal = {0};
	bool any_version = !judge->lead;

	vec_each (other, others)
		vec_each (text, &conda_chosen(choice, *other)->depends)
			any_version |= text_after(*text, name) && strchr(" ", (*text)[strlen(name)]);
	strv_add_owned(&goal, xasprintf("%s %s", name,
					any_version ? "" : conda_chosen(choice, judge->lead)->version));
	return conda_choose(choice, &goal);
}

/*
 * Returns 1 if conda-forge has the complete component. A partial one, for example without headers, must not
 * be offered.
 */
static int offer_component(struct source *source, struct conda_choice *choice, const struct component *wanted,
			   struct components *offered, struct error *err)
{
	const struct judge *judge = choice->context;
	scoped(strv) entries = {0};
	scoped(strv) names = {0};
	const char *lacking_static = NULL;

	conda_entries(&source->owner->catalog, judge->query->platform, wanted->name, &entries);
	vec_each (entry, &entries) {
		const char *name = conda_unmarked(*entry);

		if (**entry == '+' && !wanted->with_static)
			continue;
		if (**entry == '+' && !has_candidate(choice, name))
			lacking_static = name;
		else if (**entry != '?' && conda_knows(choice->known, name))
			strv_add(&names, name);
	}
	if ((judge->lead && !strv_has(&names, judge->lead)) || !conda_choose(choice, &names))
		return 0;
	vec_each (entry, &entries) {
		struct version required_from = version_of(text_after(*entry, "?<"));

		if (**entry == '?' && choose_optional(choice, &names, conda_unmarked(*entry)))
			strv_add(&names, conda_unmarked(*entry));
		else if (required_from.count && version_compare(judge->query->release, required_from) >= 0)
			return 0;
	}
	if (!names.len)
		return 0;
	if (lacking_static)
		return error_of(err, ERROR_MISSING, "conda-forge has no %s for CUDA %s, which --static needs",
				lacking_static, version_text(judge->query->release).text);
	if (judge->lead && wanted->with_static &&
	    !strstr(catalog_cell(&source->owner->catalog, wanted->name, "conda"), "-static"))
		report(source->owner->reporter, "conda-forge's %s comes without static libraries",
		       judge->lead);
	vec_each (name, &names) {
		const struct conda_package *package = conda_chosen(choice, *name);
		const char *version = (judge->lead ? conda_chosen(choice, judge->lead) : package)->version;

		if (add_package(source, package, version, wanted, offered, err) < 0)
			return -1;
	}
	return 1;
}

/*
 * Run all searches first, since a later search would invalidate the pointers to packages that a choice holds.
 */
static int search_wanted(struct source *source, const struct query *query, struct error *err)
{
	vec_each (wanted, query->wanted) {
		scoped(strv) entries = {0};

		conda_entries(&source->owner->catalog, query->platform, wanted->name, &entries);
		vec_each (entry, &entries)
			if (conda_channel_search(source->state, query->platform, conda_unmarked(*entry),
						 err) < 0)
				return -1;
	}
	return 0;
}

static int refuse_old_compiler(const struct query *query, struct error *err)
{
	const struct component *whole = components_find(query->wanted, "toolkit");

	if (!text_is(query->product, "cuda") || query->release.part[0] >= 12 ||
	    (whole ? whole->libraries_only : !components_find(query->wanted, "cuda_nvcc")))
		return 0;
	error_of(err, ERROR_MISSING, "conda-forge has the libraries of CUDA %s, but no nvcc before 12.0",
		 version_text(query->release).text);
	return error_hint(err, "install only the libraries with --profile runtime, or install the toolkit "
			       "from NVIDIA or a mirror");
}

int conda_offer(struct source *source, const struct query *query, struct components *offered,
		struct error *err)
{
	const struct conda_channel *channel = source->state;
	struct judge judge = {query};
	scoped(conda_choice) choice = {&channel->packages, merit, &judge, &channel->usable};
	scoped(components) found = {0};
	scoped(strv) entries = {0};

	if (refuse_old_compiler(query, err) < 0 || search_wanted(source, query, err) < 0)
		return -1;
	if (library_find(query->product) >= 0) {
		conda_entries(&source->owner->catalog, query->platform, query->wanted->items->name, &entries);
		judge.lead = entries.len ? entries.items[0] : "";
	}
	if (components_find(query->wanted, FORWARD_COMPAT_COMPONENT))
		judge.driver_branch = compat_driver_branch(query->cuda).part[0];
	vec_each (package, &channel->packages)
		if (query->held && components_have_hash(query->held, package->sha256))
			*vec_push(&choice) = package;
	vec_each (wanted, query->wanted) {
		int whole = offer_component(source, &choice, wanted, &found, err);

		/* A minor version with an incomplete compiler or runtime counts as unavailable. */
		if (whole < 0 || (!whole && query->release.part[0] >= 12 &&
				  text_matches(wanted->name, "cuda_nvcc cuda_cudart")))
			return whole;
	}
	components_add_named(offered, &found, NULL);
	return 0;
}
