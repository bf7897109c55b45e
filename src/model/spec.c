#include "model/spec.h"

#include <ctype.h>

enum {
	LONGEST_FOLDER = 230 /* cudaenv's own names may be longer than a user's */
};

static const char *skip_separator(const char *text)
{
	return text + strspn(text, " \t-_=");
}

/* Up to `most` numbers with '.', '-' or '_' between them. NULL if there is none. */
static const char *scan_numbers(const char *text, int most, struct version *version)
{
	*version = (struct version){0};
	for (;;) {
		size_t digits = strspn(text, "0123456789");

		if (!digits || digits > 4)
			return NULL;
		version->part[version->count++] = (int)strtol(text, NULL, 10);
		text += digits;
		if (version->count == most || !*text || !strchr(".-_", *text) ||
		    !isdigit((unsigned char)text[1]))
			return text;
		text++;
	}
}

static const char *scan_cuda(const char *text, struct version *cuda)
{
	const char *rest;

	if ((rest = text_after_nocase(text, "latest")))
		return rest;
	if ((rest = text_after_nocase(text, "cuda"))) {
		text = skip_separator(rest);
	} else if ((rest = text_after_nocase(text, "cu"))) {
		/* PyTorch's tags: cu124 is 12.4 and cu92 is 9.2, while the cu12 of NVIDIA's wheels is 12. */
		rest = scan_numbers(rest, 3, cuda);
		if (rest && cuda->count == 1 && cuda->part[0] >= 70)
			*cuda = (struct version){2, {cuda->part[0] / 10, cuda->part[0] % 10}};
		return rest;
	}
	return scan_numbers(text_after_nocase(text, "v") ?: text, 3, cuda);
}

/* Returns what follows, or NULL. */
static const char *scan_library(const char *text, int *library, struct version *version)
{
	*version = (struct version){0};
	library_each (i) {
		const char *rest = text_after_nocase(text, library_table[i].name);

		if (!rest)
			continue;

		const char *number = skip_separator(rest);

		*library = i;
		number = text_after_nocase(number, "v") ?: number;
		if (!isdigit((unsigned char)*number))
			return rest;
		rest = scan_numbers(number, 4, version);
		/* NVIDIA's fourth number is a build number, and each release has only one build. */
		*version = version_cut(*version, 3);
		return rest;
	}
	return NULL;
}

int spec_parse_library(const char *text, struct version *version)
{
	int library;
	const char *rest = scan_library(text, &library, version);

	return rest && !*rest ? library : -1;
}

static bool ends_image_tag(const char *text)
{
	return text_is_word(text, "._-") &&
	       text_matches(text, "-devel -devel-* -runtime -runtime-* -base -base-*");
}

static bool parse_version(const char *text, struct spec *spec)
{
	const char *image = strstr(text, "nvidia/cuda:");
	const char *rest = scan_cuda(image ? image + strlen("nvidia/cuda:") : text, &spec->cuda);

	while (rest && *rest && !ends_image_tag(rest)) {
		struct version version;
		int library;

		rest = scan_library(rest + strspn(rest, " \t-_+"), &library, &version);
		if (!rest || spec->libraries[library].wanted)
			return false;
		spec->libraries[library].wanted = true;
		spec->libraries[library].version = version;
	}
	return rest;
}

static void spell(struct spec *spec)
{
	if (spec->kind != SPEC_VERSION)
		return;

	size_t len = (size_t)snprintf(spec->text, sizeof(spec->text), "%.20s",
				      spec->cuda.count ? version_text(spec->cuda).text : "latest");

	library_each (i)
		if (spec->libraries[i].wanted)
			len += (size_t)snprintf(spec->text + len, sizeof(spec->text) - len, "-%.10s%.20s",
						library_table[i].name,
						version_text(spec->libraries[i].version).text);
}

static bool is_name(const char *text, size_t longest)
{
	return text_is_word(text, "._+-") && isalnum((unsigned char)*text) && strlen(text) <= longest &&
	       text[strspn(text, "0123456789.")];
}

struct spec spec_of_name(const char *name)
{
	struct spec spec = {.kind = SPEC_NAME};

	snprintf(spec.text, sizeof(spec.text), "%s", name);
	return spec;
}

int spec_parse(const char *text, struct spec *spec, struct error *err)
{
	*spec = (struct spec){.kind = SPEC_VERSION};
	if (parse_version(text, spec)) {
		spell(spec);
		return 0;
	}
	if (strcasecmp(text, "system") == 0 || strcasecmp(text, "cpu") == 0) {
		*spec = (struct spec){.kind = SPEC_SYSTEM, .text = "system"};
		return 0;
	}
	if (is_name(text, isdigit((unsigned char)*text) ? LONGEST_FOLDER : LONGEST_NAME)) {
		*spec = spec_of_name(text);
		return 0;
	}

	auto_free char *shown = text_escape(text, strlen(text));

	error_of(err, ERROR_USAGE, "'%s' is %s a version or the name of a prefix", shown,
		 strpbrk(text, "/\\") ? "a path, not" : "not");
	return error_hint(err, "versions look like 12.4, 12.4.1 or 12.4-cudnn9");
}

struct spec spec_of(struct version cuda, struct version cudnn)
{
	struct spec spec = {.cuda = cuda, .libraries[LIBRARY_CUDNN] = {cudnn.count > 0, cudnn}};

	spell(&spec);
	return spec;
}

void spec_set_cuda(struct spec *spec, struct version cuda)
{
	spec->cuda = cuda;
	spell(spec);
}

void spec_want(struct spec *spec, int library, struct version version)
{
	spec->libraries[library].wanted = true;
	spec->libraries[library].version = version_cut(version, 3);
	spell(spec);
}

void spec_drop(struct spec *spec, int library)
{
	memset(&spec->libraries[library], 0, sizeof(spec->libraries[library]));
	spell(spec);
}

struct spec spec_with_libraries(struct spec spec, const struct spec *added)
{
	library_each (i)
		if (added->libraries[i].wanted &&
		    (added->libraries[i].version.count || !spec.libraries[i].wanted))
			spec_want(&spec, i, added->libraries[i].version);
	return spec;
}

bool spec_admits_libraries(const struct spec *spec, const struct version *versions)
{
	library_each (i)
		if (spec->libraries[i].wanted &&
		    !(versions[i].count && version_matches(versions[i], spec->libraries[i].version)))
			return false;
	return true;
}

/* 1 if the prefix of that name may match, -1 if it cannot, and 0 if the name does not show its versions. */
static int judge_name(const struct spec *spec, const char *name)
{
	struct spec named;
	struct error ignored;

	if (spec_parse(name, &named, &ignored) < 0)
		return -1;
	if (named.kind != SPEC_VERSION || !text_is(name, named.text))
		return 0;
	library_each (i)
		if (named.libraries[i].wanted && named.libraries[i].version.count < 3)
			return 0;
	/* A library that the name lacks may have been added in place. */
	library_each (i)
		if (spec->libraries[i].wanted &&
		    (named.libraries[i].wanted
			     ? version_compare_shared(named.libraries[i].version, spec->libraries[i].version)
			     : library_table[i].always_named))
			return -1;
	return spec->kind == SPEC_VERSION && !version_compare_shared(named.cuda, spec->cuda) ? 1 : -1;
}

bool spec_admits_name(const struct spec *spec, const char *name)
{
	return judge_name(spec, name) > 0;
}

bool spec_excludes_name(const struct spec *spec, const char *name)
{
	return judge_name(spec, name) < 0;
}

int spec_check_name(const char *name, struct error *err)
{
	struct spec spec;

	if (spec_parse(name, &spec, err) < 0)
		return error_hint(err, "a name has up to %d letters, digits and characters of '._+-'",
				  LONGEST_NAME);
	if (spec.kind != SPEC_NAME || strcasecmp(name, "auto") == 0)
		return error_of(err, ERROR_USAGE, "'%s' cannot be a name, because it looks like a version",
				name);
	if (os_name_fault(name))
		return error_of(err, ERROR_USAGE, "'%s' cannot be a name here: %s", name,
				os_name_fault(name));
	return 0;
}
