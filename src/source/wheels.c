/* The sources of NVIDIA's wheels: `pypi`, a folder, and `venv`. */
#include "base/path.h"
#include "source/wheel_fetch.h"
#include "source/wheel_release.h"

/* nvcc cannot compile a kernel without these. */
#define COMPILER_CORE "cuda_cudart cuda_cccl cuda_crt libnvvm"

static int open_index(struct source *source, const struct wheel_index_kind *kind, const char *shown)
{
	struct wheel_index *wheel_index = xcalloc(1, sizeof(*wheel_index));

	source->state = wheel_index;
	source->shown = xstrdup(shown);
	*wheel_index = (struct wheel_index){.kind = kind, .owner = source->owner, .shown = source->shown};
	return 1;
}

static int open_wheels(struct source *source, const char *word, struct error *err)
{
	auto_free char *folder = url_to_path(word);
	scoped(strv) found = {0};

	(void)err;
	if (strcasecmp(word, "pypi") == 0)
		return open_index(source, &pip_index, "pypi");
	path_glob(&found, folder, "*.whl");
	if (!found.len || strcasecmp(word, "nvidia") == 0 || path_holds(folder, "cuda/redist") ||
	    path_holds(folder, "compute"))
		return 0;
	source->base = path_absolute(folder);
	return open_index(source, &folder_index, source->base);
}

static int open_venv(struct source *source, const char *word, struct error *err)
{
	(void)err;
	return strcasecmp(word, "venv") == 0 ? open_index(source, &venv_index, "venv") : 0;
}

static void close_index(struct source *source)
{
	wheel_index_clear(source->state);
	free(source->state);
}

static int list_library(struct wheel_index *wheel_index, const struct library *library, struct strv *labels,
			struct error *err)
{
	const struct wheel *placeholder = NULL;
	int newest = version_of(wheel_index->releases.items[wheel_index->releases.len - 1].items[0]).part[0];
	scoped(strv) leads = {0};

	for (int major = 11; major <= newest; major++) {
		scoped(strv) names = {0};

		wheel_names(wheel_index, library->component, major, &names);
		if (names.len)
			strv_add(&leads, names.items[0]);
	}
	if (wheel_index_list(wheel_index, &leads, err) < 0)
		return -1;
	vec_each (wheel, wheel_index)
		if (strv_has(&leads, wheel->name) && wheel->is_placeholder)
			placeholder = wheel;
		else if (strv_has(&leads, wheel->name))
			strv_add_unique(labels, version_text(version_of(wheel->version)).text);
	if (labels->len || !placeholder)
		return 0;
	error_of(err, ERROR_MISSING,
		 "%s has only placeholders for %s, such as %s: a source package whose build downloads the "
		 "wheel from NVIDIA, and cudaenv runs no package's code",
		 wheel_index->shown, library->title, placeholder->name);
	return error_hint(err, "download its archive from %s, and pass it with --with FILE",
			  library->download ?: "NVIDIA");
}

static int list_releases(struct source *source, const char *product, const struct platform *platform,
			 struct strv *labels, struct error *err)
{
	int library = library_find(product);

	if (wheel_index_set_platform(source->state, platform, err) < 0)
		return -1;
	return library < 0 ? wheel_releases(source->state, labels, err)
			   : list_library(source->state, &library_table[library], labels, err);
}

/* One query to the index gives the release and, through the bundle, its components. */
static int newest_toolkit(struct source *source, struct version asked, const struct platform *platform,
			  struct version *newest, struct error *err)
{
	struct wheel_index *wheel_index = source->state;
	scoped(strv) picks = {0};

	if (!wheel_index->kind->fetch_details)
		return 0;
	strv_add_owned(&picks, xasprintf(TOOLKIT_BUNDLE "=%s", version_text(asked).text));
	if (wheel_index_set_platform(wheel_index, platform, err) < 0 ||
	    wheel_index_pick(wheel_index, &picks, err) < 0)
		return -1;

	const struct wheel *bundle = wheel_index_find(wheel_index, TOOLKIT_BUNDLE, asked);

	if (bundle)
		*newest = version_cut(version_of(bundle->version), 3);
	return 0;
}

/* NULL if the source lacks it. */
static const struct wheel *picked(const struct wheel_index *wheel_index, const char *pick)
{
	const struct wheel *wheel = wheel_index_find_pick(wheel_index, pick);

	return wheel && *wheel->sha256 ? wheel : NULL;
}

static int add_wheel(const struct source *source, const struct wheel *wheel, const char *version,
		     const struct component *wish, struct components *offered, struct error *err)
{
	auto_free char *location = xasprintf("%s%s=%s", source->kind->scheme, wheel->name, wheel->version);
	struct component found = {.version = (char *)version,
				  .size = wheel->size,
				  .format = FORMAT_WHEEL,
				  .location = location,
				  .url = wheel->path,
				  .hashed_at = wheel->hashed_at};

	memcpy(found.sha256, wheel->sha256, SHA256_TEXT);
	return component_check(source_add_offer(source, wish, found, offered), err);
}

/* A bundle, such as cuQuantum's, stands for the wheels that it pins. */
static void add_library_picks(const struct wheel *lead, const struct strv *names, struct strv *picks)
{
	for (size_t i = names->len > 1; i < names->len; i++) {
		struct version version =
			i ? wheel_pin(lead, names->items[i]).version : version_of(lead->version);

		if (version.count)
			strv_add_owned(picks,
				       xasprintf("%s=%s", names->items[i], version_text(version).text));
	}
}

static int offer_library(struct source *source, const struct query *query, struct components *offered,
			 struct error *err)
{
	struct wheel_index *wheel_index = source->state;
	const struct component *wish = query->wanted->items;
	scoped(components) found = {0};
	scoped(strv) names = {0};
	scoped(strv) first = {0};
	scoped(strv) picks = {0};
	bool has_headers = wheel_names(wheel_index, wish->name, query->cuda.part[0], &names);

	if (!names.len || !wheel_index_find(wheel_index, names.items[0], version_of(query->label)))
		return 0;
	if (!has_headers && !wish->libraries_only) {
		error_of(err, ERROR_MISSING, "the wheel %s has no headers", names.items[0]);
		return error_hint(
			err, "install it with --profile runtime, or pass NVIDIA's archive with --with FILE");
	}
	if (query->names_only) {
		components_add(offered, wish);
		return 0;
	}
	strv_add_owned(&first, xasprintf("%s=%s", names.items[0], query->label));
	if (wheel_index_pick(wheel_index, &first, err) < 0)
		return -1;
	if (picked(wheel_index, first.items[0]))
		add_library_picks(picked(wheel_index, first.items[0]), &names, &picks);
	if (names.len > 1 && wheel_index_pick(wheel_index, &picks, err) < 0)
		return -1;
	vec_each (pick, &picks) {
		if (!picked(wheel_index, *pick))
			return 0;
		if (add_wheel(source, picked(wheel_index, *pick),
			      picked(wheel_index, first.items[0])->version, wish, &found, err) < 0)
			return -1;
	}
	components_add_named(offered, &found, NULL);
	return 0;
}

static bool is_compilers(const struct source *source, const struct query *query, const char *component)
{
	return catalog_profile(&source->owner->catalog, component, query->cuda) == PROFILE_COMPILER;
}

/* Before CUDA 13 there is no nvcc in a wheel, and the runtime's lacks the static library that nvcc links. */
static void list_possible(const struct source *source, const struct query *query, struct components *wishes)
{
	vec_each (wish, query->wanted)
		if (query->cuda.part[0] >= 13 || !is_compilers(source, query, wish->name) ||
		    (wish->libraries_only && text_is(wish->name, "cuda_cudart")))
			components_add(wishes, wish);
}

/*
 * Returns 1 if the compiler's parts may be offered. An incomplete compiler would be mistaken for a complete
 * one.
 */
static int judge_compiler(const struct source *source, const struct query *query,
			  const struct components *found, struct error *err)
{
	const struct wheel_index *wheel_index = source->state;
	scoped(strv) lacking = {0};

	if (!components_find(query->wanted, "cuda_nvcc"))
		return 1;
	if (query->cuda.part[0] < 13 && !wheel_index->kind->is_environment && !query->names_only) {
		error_of(err, ERROR_MISSING, "NVIDIA's wheels have no nvcc before CUDA 13");
		error_hint(err, "name conda or nvidia as a source too, or use --profile runtime");
		if (!found->len || wheel_index->owner->len == 1)
			return -1;
	}
	if (!components_find(found, "cuda_nvcc"))
		return 0;
	vec_each (wish, query->wanted)
		if (text_matches(wish->name, COMPILER_CORE) && !components_find(found, wish->name))
			wheel_names(wheel_index, wish->name, query->cuda.part[0], &lacking);
	if (!lacking.len || wheel_index->kind->is_environment || query->names_only)
		return !lacking.len;

	auto_free char *list = strv_join(&lacking, ", ");

	error_of(err, ERROR_MISSING, "%s has nvcc, but not the %s of CUDA %s, which nvcc needs",
		 source->shown, list, version_text(query->release).text);
	return error_hint(
		err, "pip download 'cuda-toolkit[nvcc,cudart,cccl,crt,nvvm]==%s.*' downloads all of them",
		version_text(query->release).text);
}

static int offer_toolkit(struct source *source, const struct query *query, struct components *offered,
			 struct error *err)
{
	struct wheel_index *wheel_index = source->state;
	scoped(components) wishes = {0};
	scoped(components) found = {0};
	scoped(strv) picks = {0};

	list_possible(source, query, &wishes);
	if (wheel_choose(wheel_index, query->release, &wishes, &picks, err) < 0 ||
	    wheel_index_pick(wheel_index, &picks, err) < 0)
		return -1;
	for (size_t i = 0; i < wishes.len; i++) {
		const struct wheel *wheel = picked(wheel_index, picks.items[i]);

		if (wheel && add_wheel(source, wheel, wheel->version, &wishes.items[i], &found, err) < 0)
			return -1;
	}

	/* An index may have withdrawn a release's nvcc; in that case, use the previous release. */
	if (wheel_index->kind->fetch_details && components_find(&wishes, "cuda_nvcc") &&
	    !components_find(&found, "cuda_nvcc"))
		return 0;

	int whole = judge_compiler(source, query, &found, err);

	vec_each (archive, &found)
		if (whole > 0 || !is_compilers(source, query, archive->name) ||
		    text_is(archive->name, "cuda_cudart"))
			components_add(offered, archive);
	return whole < 0 ? -1 : 0;
}

static int offer(struct source *source, const struct query *query, struct components *offered,
		 struct error *err)
{
	if (wheel_index_set_platform(source->state, query->platform, err) < 0)
		return -1;
	return (library_find(query->product) < 0 ? offer_toolkit : offer_library)(source, query, offered,
										  err);
}

const struct source_kind wheels_kind = {
	.scheme = "pypi:",
	.catalog_column = "wheels",
	.statics = STATICS_NONE,
	.client_room = 100,
	.open = open_wheels,
	.newest_toolkit = newest_toolkit,
	.releases = list_releases,
	.offer = offer,
	.fetch = wheels_fetch,
	.close = close_index,
};

const struct source_kind venv_kind = {
	.scheme = "venv:",
	.catalog_column = "wheels",
	.statics = STATICS_NONE,
	.is_incidental = true,
	.hashes_contents = true,
	.open = open_venv,
	.releases = list_releases,
	.offer = offer,
	.fetch = wheels_fetch,
	.close = close_index,
};
