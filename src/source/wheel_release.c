#include "source/wheel_release.h"

#include <sys/param.h>

/* Its bundle pins the wheels of the release before. */
#define MISPINNED "12.5.1"

bool wheel_names(const struct wheel_index *wheel_index, const char *component, int cuda_major,
		 struct strv *names)
{
	const struct table *catalog = &wheel_index->owner->catalog;
	const char *cell = catalog_cell(catalog, component, "wheels");
	auto_free char *suffix = xasprintf("-cu%d", cuda_major);
	scoped(strbuf) list = {0};

	strbuf_puts(&list, cell + (*cell == '!'));
	strbuf_replace(&list, "%", cuda_major >= 13 && catalog_in_toolkit(catalog, component) ? "" : suffix);
	strv_split(names, list.data, " ");
	return *cell != '!';
}

static char *name_of(const struct wheel_index *wheel_index, const char *component, struct version cuda)
{
	scoped(strv) names = {0};

	wheel_names(wheel_index, component, cuda.part[0], &names);
	return xstrdup(names.len ? names.items[0] : "");
}

static struct version pinned(const struct wheel_index *wheel_index, const struct strv *row,
			     const char *component)
{
	return version_of(table_cell(&wheel_index->releases, row, component));
}

static bool belongs(const struct wheel_index *wheel_index, const char *component, struct version version,
		    struct version minor)
{
	const struct strv *last = &wheel_index->releases.items[wheel_index->releases.len - 1];
	bool is_anothers = false;

	/* Most wheels have the toolkit's version number. */
	if (version_matches(pinned(wheel_index, last, component), version_cut(version_of(last->items[0]), 2)))
		return version_matches(version, minor);
	vec_each (row, &wheel_index->releases) {
		struct version release = version_of(row->items[0]), its = pinned(wheel_index, row, component);
		int age = version_compare_shared(release, minor), order = version_compare(version, its);

		if (!its.count || release.part[0] != minor.part[0])
			continue;
		if (!age && !order)
			return true;
		is_anothers |= age > 0 ? order >= 0 : age < 0 && order <= 0;
	}
	return !is_anothers;
}

/* The newest version of a component that belongs to that CUDA minor version; empty if there is none. */
static struct version newest_of_minor(const struct wheel_index *wheel_index, const char *component,
				      struct version minor)
{
	auto_free char *name = name_of(wheel_index, component, minor);
	struct version newest = {0};

	vec_each (wheel, wheel_index) {
		struct version version = version_of(wheel->version);

		if (text_is(wheel->name, name) && !wheel->is_placeholder &&
		    version_compare(version, newest) > 0 && belongs(wheel_index, component, version, minor))
			newest = version;
	}
	return newest;
}

/* Whether NVIDIA is known to own that name. At an index, anybody may have registered the others. */
static bool is_nvidias(const struct wheel_index *wheel_index, const char *component, struct version cuda)
{
	vec_each (row, &wheel_index->releases)
		if (MIN(version_of(row->items[0]).part[0], 13) == MIN(cuda.part[0], 13) &&
		    pinned(wheel_index, row, component).count)
			return true;
	return false;
}

static int find_bundle(struct wheel_index *wheel_index, struct version release, struct error *err)
{
	const struct wheel *bundle = wheel_index_find(wheel_index, TOOLKIT_BUNDLE, release);
	scoped(strv) picks = {0};

	if (release.count > 2 && bundle && !*bundle->sha256)
		strv_add_owned(&picks, xasprintf(TOOLKIT_BUNDLE "=%s", version_text(release).text));
	return wheel_index_pick(wheel_index, &picks, err);
}

/* After find_bundle. */
static struct pin_on_wheel pin_in(const struct wheel_index *wheel_index, struct version release,
				  const char *component)
{
	const struct wheel *bundle = wheel_index_find(wheel_index, TOOLKIT_BUNDLE, release);
	const struct strv *row = table_find(&wheel_index->releases, version_text(release).text);
	auto_free char *name = name_of(wheel_index, component, release);

	if (bundle && release.count > 2 && !text_is(version_text(release).text, MISPINNED))
		return wheel_pin(bundle, name);
	return (struct pin_on_wheel){row ? pinned(wheel_index, row, component) : (struct version){0}};
}

/* Whether all of the source's wheels for that minor have the versions that the release pins. */
static bool agrees(const struct wheel_index *wheel_index, struct version release)
{
	for (size_t i = 1; i < wheel_index->releases.columns.len; i++) {
		const char *component = wheel_index->releases.columns.items[i];
		struct pin_on_wheel pin = pin_in(wheel_index, release, component);
		auto_free char *name = name_of(wheel_index, component, release);

		if (!pin.or_later && newest_of_minor(wheel_index, component, version_cut(release, 2)).count &&
		    !wheel_index_find(wheel_index, name, pin.version))
			return false;
	}
	return true;
}

static bool has_minor(const struct strv *labels, struct version minor)
{
	vec_each (label, labels)
		if (version_matches(version_of(*label), minor))
			return true;
	return false;
}

/*
 * The runtime's version gives the minor; a folder may also have been made for a compiler, or for one library.
 */
static void add_minors(const struct wheel_index *wheel_index, struct strv *minors)
{
	vec_each (wheel, wheel_index)
		if (!wheel->is_placeholder &&
		    (text_matches(wheel->name, "nvidia-cuda-runtime nvidia-cuda-runtime-cu1[12]") ||
		     (!wheel_index->kind->is_environment && text_is(wheel->name, "nvidia-cuda-nvcc"))))
			strv_add_unique(minors,
					version_text(version_cut(version_of(wheel->version), 2)).text);
	if (minors->len || wheel_index->kind->is_environment)
		return;
	vec_each (row, &wheel_index->releases)
		for (size_t i = 1; i < wheel_index->releases.columns.len; i++) {
			const char *component = wheel_index->releases.columns.items[i];
			struct version minor = version_cut(version_of(row->items[0]), 2);
			struct version version = pinned(wheel_index, row, component);
			auto_free char *name = name_of(wheel_index, component, minor);

			if (version.count && wheel_index_find(wheel_index, name, version))
				strv_add_unique(minors, version_text(minor).text);
		}
}

static int list_parts(struct wheel_index *wheel_index, struct error *err)
{
	scoped(strv) names = {0};

	vec_each (row, &wheel_index->releases)
		for (size_t i = 1; i < wheel_index->releases.columns.len; i++)
			if (pinned(wheel_index, row, wheel_index->releases.columns.items[i]).count)
				wheel_names(wheel_index, wheel_index->releases.columns.items[i],
					    version_of(row->items[0]).part[0], &names);
	return wheel_index_list(wheel_index, &names, err);
}

static int add_bundles(struct wheel_index *wheel_index, const struct strv *minors, struct strv *labels,
		       struct error *err)
{
	for (size_t i = 0; i < wheel_index->len; i++) {
		struct version release = version_cut(version_of(wheel_index->items[i].version), 3);

		if (!text_is(wheel_index->items[i].name, TOOLKIT_BUNDLE) ||
		    wheel_index->items[i].is_placeholder)
			continue;
		if (wheel_index->kind->is_environment && find_bundle(wheel_index, release, err) < 0)
			return -1;
		if (!wheel_index->kind->is_environment ||
		    (has_minor(minors, version_cut(release, 2)) && agrees(wheel_index, release)))
			strv_add_unique(labels, version_text(release).text);
	}
	return 0;
}

int wheel_releases(struct wheel_index *wheel_index, struct strv *labels, struct error *err)
{
	scoped(strv) names = {0};
	scoped(strv) minors = {0};

	strv_add(&names, TOOLKIT_BUNDLE);
	if (wheel_index_list(wheel_index, &names, err) < 0 ||
	    (!wheel_index_find(wheel_index, TOOLKIT_BUNDLE, (struct version){0}) &&
	     list_parts(wheel_index, err) < 0))
		return -1;
	add_minors(wheel_index, &minors);
	if (add_bundles(wheel_index, &minors, labels, err) < 0)
		return -1;
	vec_each (text, &minors) {
		struct version minor = version_of(*text);

		if (has_minor(labels, minor))
			continue;
		vec_each (row, &wheel_index->releases)
			if (version_matches(version_of(row->items[0]), minor) &&
			    agrees(wheel_index, version_of(row->items[0])))
				strv_add(labels, row->items[0]);
		if (!has_minor(labels, minor))
			strv_add(labels, *text);
	}
	return 0;
}

static struct version choose(const struct wheel_index *wheel_index, struct version release,
			     const char *component)
{
	struct pin_on_wheel pin = pin_in(wheel_index, release, component);
	auto_free char *name = name_of(wheel_index, component, release);
	const struct wheel *later = wheel_index_find(wheel_index, name, version_cut(pin.version, 1));

	if (!pin.version.count)
		return newest_of_minor(wheel_index, component, version_cut(release, 2));
	/* If NVIDIA allows a later version, as it does for nvJitLink, pip will have installed that one. */
	if (pin.or_later && !wheel_index->kind->fetch_details &&
	    !wheel_index_find(wheel_index, name, pin.version) && later &&
	    version_compare(version_of(later->version), pin.version) > 0)
		return version_of(later->version);
	return pin.version;
}

int wheel_choose(struct wheel_index *wheel_index, struct version release, const struct components *components,
		 struct strv *picks, struct error *err)
{
	scoped(strv) unpinned = {0};

	if (find_bundle(wheel_index, release, err) < 0)
		return -1;
	vec_each (component, components)
		if (!pin_in(wheel_index, release, component->name).version.count &&
		    is_nvidias(wheel_index, component->name, release))
			wheel_names(wheel_index, component->name, release.part[0], &unpinned);
	if (wheel_index_list(wheel_index, &unpinned, err) < 0)
		return -1;
	vec_each (component, components) {
		struct version version = choose(wheel_index, release, component->name);
		auto_free char *name = name_of(wheel_index, component->name, release);

		strv_add_owned(picks, version.count ? xasprintf("%s=%s", name, version_text(version).text)
						    : xstrdup(""));
	}
	return 0;
}
