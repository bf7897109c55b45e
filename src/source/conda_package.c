#include "source/conda_package.h"

#include <jansson.h>

/* "cuda-version >=12.4,<12.5.0a0", "cudatoolkit 11.*", "cudatoolkit 9.2|9.2.*". */
static void read_cuda_bounds(struct conda_package *package, const char *dependency)
{
	const char *bounds =
		text_after(dependency, "cuda-version ") ?: text_after(dependency, "cudatoolkit ");
	struct version exact = version_cut(version_of(bounds ? bounds + strspn(bounds, "=") : NULL), 2);

	if (exact.count && !package->cuda_below.count) {
		package->cuda_min = package->cuda_below = exact;
		package->cuda_below.part[exact.count - 1]++;
	} else if (bounds && !exact.count) {
		package->cuda_min = version_cut(version_after(bounds, ">="), 2);
		package->cuda_below = version_cut(version_after(bounds, "<"), 2);
	}
}

bool conda_is_masked(const char *url)
{
	return strstr(url, "****") || strstr(url, "<TOKEN>");
}

/* linux-aarch64 has builds for Arm servers and for Jetson under one name and version. */
static bool is_for_jetson(json_t *record)
{
	static const char *const keys[] = {"depends", "constrains"};
	json_t *dependency;
	size_t index;

	for (size_t i = 0; i < COUNT(keys); i++)
		json_array_foreach (json_object_get(record, keys[i]), index, dependency)
			if (text_matches(json_string_value(dependency) ?: "", "arm-variant*tegra*"))
				return true;
	return false;
}

static void add_record(struct conda_packages *found, json_t *record, const char *channel)
{
	const char *name, *version, *build, *sha256;
	const char *license = json_string_value(json_object_get(record, "license"));
	const char *url = json_string_value(json_object_get(record, "url"));
	json_int_t size = -1, build_number = 0;
	json_t *dependency;
	size_t index;

	if (json_unpack(record, "{s:s, s:s, s:s, s:s, s?I, s?I}", "name", &name, "version", &version, "build",
			&build, "sha256", &sha256, "size", &size, "build_number", &build_number) < 0 ||
	    !sha256_is_valid(sha256) || (channel && !strstr(url ?: "", channel)) || is_for_jetson(record))
		return;

	struct conda_package *package = vec_push(found);

	*package = (struct conda_package){
		.name = xstrdup(name),
		.version = xstrdup(version),
		.build = xstrdup(build),
		.license = license && text_is_word(license, " ._-()") ? xstrdup(license) : NULL,
		.url = url && strchr(url, '/') && !text_has_control(url) ? xstrdup(url) : NULL,
		.size = size,
		.build_number = build_number};
	memcpy(package->sha256, sha256, SHA256_TEXT);
	json_array_foreach (json_object_get(record, "depends"), index, dependency) {
		const char *text = json_string_value(dependency);

		if (text && *text && *text != ' ') {
			read_cuda_bounds(package, text);
			strv_add(&package->depends, text);
		}
	}
}

bool conda_packages_read(struct conda_packages *found, const char *text, int status, const char *channel)
{
	json_auto_t *answer = json_loads(text, 0, NULL);
	json_t *records, *record;
	const char *name;
	size_t index;

	if (text_matches(json_string_value(json_object_get(answer, "exception_name")) ?: "",
			 "PackagesNotFoundError PackagesNotFoundInChannelsError"))
		return true;
	if (status || !json_is_object(answer))
		return false;
	/* mamba answers {"result": {"pkgs": [...]}}, and conda {"NAME": [...]}. */
	json_object_foreach (json_object_get(answer, "result") ?: answer, name, records)
		json_array_foreach (records, index, record)
			add_record(found, record, channel);
	return true;
}

void conda_packages_clear(struct conda_packages *packages)
{
	vec_each (package, packages) {
		free(package->name);
		free(package->version);
		free(package->build);
		free(package->license);
		free(package->url);
		strv_clear(&package->depends);
	}
	free(take(*packages).items);
}
