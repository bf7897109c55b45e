#include "source/wheel_index.h"
#include "select/python.h"

const char *wheel_index_processor(const struct platform *platform)
{
	if (text_is(platform->name, "windows-x86_64"))
		return "win_amd64";
	return text_matches(platform->name, "linux-x86_64 linux-sbsa")
		       ? platform_processor_name(platform->machine)
		       : NULL;
}

static void forget(struct wheel_index *wheel_index)
{
	vec_each (wheel, wheel_index) {
		free(wheel->name);
		free(wheel->version);
		free(wheel->path);
		strv_clear(&wheel->requires);
	}
	wheel_index->len = 0;
	strv_clear(&wheel_index->asked);
}

int wheel_index_set_platform(struct wheel_index *wheel_index, const struct platform *platform,
			     struct error *err)
{
	if (!wheel_index_processor(platform) ||
	    (wheel_index->kind->is_environment && !platform_is_native(platform)))
		return error_of(err, ERROR_MISSING, "cudaenv does not support wheels from %s for %s",
				wheel_index->shown, platform->name);
	if (!wheel_index->releases.len)
		table_load(&wheel_index->releases, "wheel-releases.tsv");
	if (wheel_index->platform == platform)
		return 0;
	forget(wheel_index);
	wheel_index->platform = platform;
	if (wheel_index->kind->fetch_details || wheel_index->kind->list(wheel_index, NULL, err) == 0)
		return 0;
	wheel_index->platform = NULL;
	return -1;
}

static int ask_once(struct wheel_index *wheel_index, const struct strv *words,
		    int (*ask)(struct wheel_index *, const struct strv *, struct error *), struct error *err)
{
	scoped(strv) new = {0};

	vec_each (word, words)
		if (**word && !strv_has(&wheel_index->asked, *word))
			strv_add_unique(&new, *word);
	if (new.len && ask(wheel_index, &new, err) < 0)
		return -1;
	strv_add_all(&wheel_index->asked, (const char *const *)new.items);
	return 0;
}

int wheel_index_list(struct wheel_index *wheel_index, const struct strv *names, struct error *err)
{
	return wheel_index->kind->fetch_details ? ask_once(wheel_index, names, wheel_index->kind->list, err)
						: 0;
}

int wheel_index_pick(struct wheel_index *wheel_index, const struct strv *picks, struct error *err)
{
	struct picked_wheels wheels = {0};

	if (wheel_index->kind->fetch_details)
		return ask_once(wheel_index, picks, wheel_index->kind->fetch_details, err);
	vec_each (pick, picks) {
		struct wheel *wheel = wheel_index_find_pick(wheel_index, *pick);

		if (wheel && !*wheel->sha256)
			*vec_push(&wheels) = wheel;
	}

	int result = wheel_index->kind->read_details(wheel_index, &wheels, err);

	free(wheels.items);
	return result;
}

/* "13.0.3" is "13.0.3.0". */
static bool starts_with(struct version version, struct version start)
{
	while (version.count < start.count)
		version.part[version.count++] = 0;
	return version_matches(version, start);
}

static bool is_better(const struct wheel *wheel, const struct wheel *best)
{
	int order = version_compare(version_of(wheel->version), version_of(best->version))
			    ?: strverscmp(wheel->version, best->version);

	return order ? order > 0 : *wheel->sha256 && !*best->sha256;
}

struct wheel *wheel_index_find(const struct wheel_index *wheel_index, const char *name,
			       struct version version)
{
	struct wheel *best = NULL;

	vec_each (wheel, wheel_index)
		if (text_is(wheel->name, name) && !wheel->is_placeholder && !wheel->is_damaged &&
		    starts_with(version_of(wheel->version), version) && (!best || is_better(wheel, best)))
			best = wheel;
	return best;
}

struct wheel *wheel_index_find_pick(const struct wheel_index *wheel_index, const char *pick)
{
	auto_free char *name = xstrndup(pick, strcspn(pick, "="));

	return *pick ? wheel_index_find(wheel_index, name, version_of(pick + strlen(name) + 1)) : NULL;
}

void wheel_index_clear(struct wheel_index *wheel_index)
{
	forget(wheel_index);
	table_clear(&wheel_index->releases);
	free(wheel_index->uv_python);
	free(take(*wheel_index).items);
}

struct wheel *wheel_index_add(struct wheel_index *wheel_index, const char *name, const char *version)
{
	struct version number;
	const char *rest = version_scan(version, &number);

	if (!rest || (*rest && !text_after(rest, ".post")) || strstr(rest, "dev") ||
	    !text_is_word(version, ".") || text_after(version, "0.0."))
		return NULL;

	struct wheel *wheel = vec_push(wheel_index);

	*wheel = (struct wheel){python_name(name, strlen(name)), xstrdup(version), .size = -1};
	return wheel;
}

/* The last field of a wheel's name, such as "manylinux2014_x86_64.manylinux_2_17_x86_64.whl". */
static bool suits(const char *tags, const struct platform *platform)
{
	const char *processor = wheel_index_processor(platform);
	auto_free char *patterns =
		xasprintf("any.whl %s.whl linux_%s.* manylinux*_%s.*", processor, processor, processor);

	return text_matches(tags, patterns);
}

struct wheel *wheel_index_add_file(struct wheel_index *wheel_index, const char *file)
{
	const char *dash = strrchr(file, '-');
	scoped(strv) fields = {0};

	if (dash && text_ends(dash, ".tar.gz")) {
		auto_free char *name = xstrndup(file, (size_t)(dash - file));
		auto_free char *version = xstrndup(dash + 1, strlen(dash + 1) - strlen(".tar.gz"));
		struct wheel *wheel = wheel_index_add(wheel_index, name, version);

		if (wheel)
			wheel->is_placeholder = true;
		return wheel;
	}
	strv_split(&fields, file, "-");
	if (!text_ends(file, ".whl") || fields.len < 5 || !suits(dash + 1, wheel_index->platform))
		return NULL;
	return wheel_index_add(wheel_index, fields.items[0], fields.items[1]);
}

void wheel_read_metadata(struct wheel *wheel, const char *text)
{
	scoped(strv) lines = {0};

	text_lines(&lines, text);
	vec_each (line, &lines)
		if (text_after_nocase(*line, "Requires-Dist:"))
			strv_add(&wheel->requires, text_trim(*line + strlen("Requires-Dist:")));
}

/* "nvidia-cublas==13.1.0.3.*; extra == 'all'", "nvidia-nvjitlink<14,>=13.5.79", "custatevec-cu12 (==1.6)". */
struct pin_on_wheel wheel_pin(const struct wheel *bundle, const char *name)
{
	vec_each (line, &bundle->requires) {
		auto_free char *text = xstrndup(*line, strcspn(*line, ";"));
		auto_free char *required = python_name(text, strcspn(text, " [(<>=!~"));
		const char *exact = strstr(text, "=="), *bound = exact ?: strstr(text, ">=") ?: strstr(text, "~=");

		if (bound && text_is(required, name))
			return (struct pin_on_wheel){version_of(bound + strspn(bound, "=>~ ")), !exact};
	}
	return (struct pin_on_wheel){0};
}
