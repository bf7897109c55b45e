#include "source/manifest.h"
#include "base/path.h"
#include "host/compat.h"
#include "select/forward_compat.h"
#include "unpack/sniff.h"

#include <jansson.h>

/* Parsed, an empty object of two bytes takes over 200. NVIDIA's largest manifest has about 1,000 values. */
enum {
	MOST_VALUES = 50000
};

/* Returns an upper bound on the number of values in the JSON text. */
static size_t count_values(struct bytes json)
{
	size_t count = 1;

	for (size_t i = 0; i < json.len; i++)
		count += json.data[i] == ',' || json.data[i] == '[' || json.data[i] == '{';
	return count;
}

/* A platform holds either the artifact or one for each CUDA: "cuda12", "cuda13.3". */
static json_t *find_artifact(json_t *platform, const struct query *query)
{
	const char *key;
	json_t *variant;

	if (json_object_get(platform, "relative_path"))
		return platform;
	json_object_foreach (platform, key, variant)
		if (json_is_object(variant) && version_of(text_after(key, "cuda")).count &&
		    compat_build_serves(version_of(text_after(key, "cuda")), query->cuda,
					(struct version){0}))
			return variant;
	return NULL;
}

static int add_artifact(const struct source *source, const struct query *query,
			const struct component *wanted, json_t *entry, json_t *artifact,
			struct components *offered, struct error *err)
{
	struct component found = {.name = wanted->name, .size = -1, .format = FORMAT_REDIST};
	const char *license = json_string_value(json_object_get(entry, "license"));
	const json_t *size = json_object_get(artifact, "size");
	const char *path, *sha256;
	json_error_t problem;

	if (json_unpack_ex(entry, &problem, 0, "{s:s}", "version", &found.version) < 0 ||
	    json_unpack_ex(artifact, &problem, 0, "{s:s, s:s}", "relative_path", &path, "sha256", &sha256) <
		    0)
		return error_set(err, "%s: %s", wanted->name, problem.text);
	if (json_is_integer(size) && json_integer_value(size) >= 0)
		found.size = json_integer_value(size);
	else if (size && !text_to_count(json_string_value(size) ?: "", &found.size))
		return error_set(err, "the size of %s is not a number", wanted->name);

	/* This is an address, so ".." is allowed. It is never used as a path to write to. */
	auto_free char *joined = xasprintf("%s/redist/%s", query->product, path);
	auto_free char *location = path_normalize(joined);

	found.location = location;
	found.license =
		license && text_is_word(license, " ._-") && strlen(license) < 80 ? (char *)license : NULL;
	if (sha256_is_valid(sha256))
		memcpy(found.sha256, sha256, SHA256_TEXT);
	if (component_check(&found, err) < 0)
		return -1;
	source_add_offer(source, wanted, found, offered);
	return 0;
}

static int parse(const struct strbuf *text, json_t **parsed, struct error *err)
{
	const char *start = text_after(strbuf_text(text), "\xef\xbb\xbf") ?: strbuf_text(text);
	struct bytes bytes = {start, text->len - (size_t)(start - strbuf_text(text))};
	json_error_t problem;

	if (start[strspn(start, " \t\r\n")] == '<') {
		error_of(err, ERROR_REFUSED, "it is %s, not a manifest", sniff_description(bytes));
		return error_hint(err, "a proxy or a login page may be intercepting the download");
	}
	if (count_values(bytes) > MOST_VALUES)
		return error_set(err, "it has more than the limit of %d values", MOST_VALUES);

	json_auto_t *manifest = json_loadb(bytes.data, bytes.len, JSON_REJECT_DUPLICATES, &problem);

	if (!manifest && start[strspn(start, " \t\r\n")] != '{')
		return error_set(err, "it is %s, not a manifest", sniff_description(bytes));
	if (!manifest)
		return error_set(err, "it is not valid JSON (line %d: %s)", problem.line, problem.text);
	if (!json_is_object(manifest))
		return error_set(err, "it is a JSON array, not a manifest");
	*parsed = take(manifest);
	return 0;
}

int manifest_has_platform(const struct strbuf *text, const char *component, const struct platform *platform,
			  struct error *err)
{
	json_auto_t *manifest = NULL;

	if (parse(text, &manifest, err) < 0)
		return -1;
	return json_is_object(json_object_get(json_object_get(manifest, component), platform->name));
}

int manifest_offer(const struct source *source, const struct strbuf *text, const struct query *query,
		   struct components *offered, struct error *err)
{
	json_auto_t *manifest = NULL;

	if (parse(text, &manifest, err) < 0)
		return -1;
	vec_each (wanted, query->wanted) {
		json_t *entry = json_object_get(manifest, wanted->name);
		json_t *artifact = find_artifact(json_object_get(entry, query->platform->name), query);

		/* Up to CUDA 13.1.0, the compat libraries are in the driver's archive, except for Jetson. */
		if (!artifact && text_is(wanted->name, FORWARD_COMPAT_COMPONENT) && query->platform->target) {
			entry = json_object_get(manifest, "nvidia_driver");
			artifact = find_artifact(json_object_get(entry, query->platform->name), query);
		}
		if (artifact && add_artifact(source, query, wanted, entry, artifact, offered, err) < 0)
			return -1;
	}
	return 0;
}
