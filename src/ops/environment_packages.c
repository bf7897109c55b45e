#include "ops/environment_packages.h"
#include "base/file.h"
#include "base/path.h"
#include "unpack/naming.h"
#include "unpack/record.h"

#include <jansson.h>

#define FILE_LIST_LIMIT (16 * MIB)
#define RUNTIME "cuda_cudart"

/* The component whose cell in `column` has this package, with `wildcard` for '%'. NULL if there is none. */
static const char *find_component(const struct table *catalog, const char *column, const char *wildcard,
				  const char *package)
{
	vec_each (row, catalog) {
		scoped(strbuf) cell = {0};
		scoped(strv) names = {0};

		strbuf_puts(&cell, table_cell(catalog, row, column));
		strbuf_replace(&cell, "%", wildcard);
		strv_split(&names, cell.data, " !?+:");
		vec_each (name, &names)
			if (text_matches(package, *name))
				return row->items[0];
	}
	return NULL;
}

static void add_package(const struct table *catalog, struct component package, const char *name,
			struct components *packages)
{
	auto_free char *location = xasprintf("venv:%s=%s", name, package.version);

	if (!package.name || text_has_control(package.url) || !text_is_word(package.version, "._+"))
		return;
	if (catalog_profile(catalog, package.name, (struct version){0}) == PROFILE_COMPILER &&
	    !text_is(package.name, RUNTIME))
		return;
	package.location = location;
	components_add(packages, &package);
}

static void list_wheels(const struct table *catalog, const struct python *python, int major,
			struct components *packages)
{
	auto_free char *suffix = xasprintf("-cu%d", major);
	scoped(python_packages) wheels = {0};

	python_packages_list(python, "nvidia-* cu*-cu[0-9]* tensorrt-*", &wheels);
	vec_each (wheel, &wheels) {
		/* From CUDA 13, the toolkit's own wheels have no suffix. */
		bool has_suffix = major < 13 || text_matches(wheel->name, "*-cu[0-9]*");
		const char *name = find_component(catalog, "wheels", has_suffix ? suffix : "", wheel->name);
		auto_free char *record = path_join(wheel->info, "RECORD");

		if (path_exists(record))
			add_package(catalog,
				    (struct component){(char *)name, wheel->version, .format = FORMAT_WHEEL,
						       .url = record},
				    wheel->name, packages);
	}
}

/* conda records each package as conda-meta/NAME-VERSION-BUILD.json, and its solver keeps them to one CUDA. */
static void list_conda(const struct table *catalog, const struct python *python, struct version cuda,
		       struct components *packages)
{
	scoped(strv) records = {0};
	scoped(components) found = {0};

	path_glob(&records, python->folder, "conda-meta/{cu,libcu,libn,nccl}*-*-*.json");
	vec_each (record, &records) {
		auto_free char *name = xstrdup(path_name(*record));

		*strrchr(name, '-') = '\0';

		char *version = strrchr(name, '-');

		*version++ = '\0';
		if (text_matches(name, "cuda-version cudatoolkit") &&
		    !version_matches(version_of(version), cuda))
			return;
		/* A wheel of the same library is the one that Python packages load. */
		const char *component = find_component(catalog, "conda", "*", name);

		if (component && !components_find(packages, component))
			add_package(catalog,
				    (struct component){(char *)component, version, .format = FORMAT_CONDA,
						       .url = *record},
				    name, &found);
	}
	components_add_named(packages, &found, NULL);
}

void environment_packages_list(const struct python *python, struct version cuda, struct components *packages)
{
	scoped(table) catalog = {0};
	scoped(components) found = {0};

	catalog_load(&catalog);
	list_wheels(&catalog, python, cuda.part[0], &found);
	list_conda(&catalog, python, cuda, &found);

	const struct component *runtime = components_find(&found, RUNTIME);

	if (!runtime || version_matches(version_of(runtime->version), cuda))
		components_add_named(packages, &found, NULL);
}

static int read_conda_record(const char *text, struct strv *paths, struct error *err)
{
	json_auto_t *record = json_loads(text, 0, NULL);
	const json_t *files = json_object_get(record, "files");

	if (!json_is_array(files))
		return error_of(err, ERROR_CORRUPT, "it has no list of files");
	for (size_t i = 0; i < json_array_size(files); i++)
		if (json_is_string(json_array_get(files, i)))
			strv_add(paths, json_string_value(json_array_get(files, i)));
	return 0;
}

/* Programs are never linked. The runtime's headers stay those of the compiler, which they must match. */
static bool is_linked(const struct component *package, const char *place)
{
	if (text_is(package->name, RUNTIME))
		return text_matches(place, "lib/libcudart.so.*");
	return text_matches(place, "include/* lib/* LICENSE") && !text_matches(place, "lib/cmake/*");
}

int environment_packages_files(const struct component *package, struct listing *files, struct error *err)
{
	bool is_wheel = package->format == FORMAT_WHEEL;
	auto_free char *records = path_parent(package->url);
	auto_free char *top = path_parent(records);
	scoped(strbuf) text = {0};
	scoped(strv) paths = {0};

	if (file_read(package->url, FILE_LIST_LIMIT, &text, err) < 0)
		return -1;
	if (is_wheel)
		record_list_paths(strbuf_text(&text), &paths);
	else if (read_conda_record(strbuf_text(&text), &paths, err) < 0)
		return error_wrap(err, "cannot use '%s'", package->url);
	vec_each (path, &paths) {
		if (!listed_path_is_valid(*path))
			continue;

		auto_free char *place = is_wheel ? naming_wheel(*path) : naming_flatten(*path);
		auto_free char *target = path_join(top, *path);

		if (place && listed_path_is_valid(place) && is_linked(package, place) &&
		    file_size(target) >= 0 && !path_is_folder(target))
			*vec_push(files) = (struct listed){take(place), take(target)};
	}
	return 0;
}
