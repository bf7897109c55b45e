#include "project/requirements.h"
#include "base/path.h"
#include "project/framework.h"
#include "select/python.h"

#include <ctype.h>

#define NAME PACKAGE_NAME_CHARACTERS

enum {
	MOST_REQUIREMENTS = 20000, /* that affect CUDA */
	MOST_INDEXES = 100,
};

bool requirement_affects_cuda(struct requirements *requirements, const struct requirement *requirement)
{
	if (requirement->flavour.cuda.count || framework_of_package(requirement->name) ||
	    text_matches(requirement->name, "cuda* cudnn nvcc* nvidia-* pytorch-cuda cpuonly"))
		return true;
	if (!requirements->torch_packages.len)
		table_load(&requirements->torch_packages, "torch-packages.tsv");
	return table_find(&requirements->torch_packages, requirement->name);
}

static struct requirement *add_named(struct requirements *requirements, const char *text, size_t len,
				     const char *where)
{
	requirements->added++;
	requirements->has_overflowed |= requirements->len >= MOST_REQUIREMENTS;
	if (requirements->len &&
	    (requirements->has_overflowed ||
	     !requirement_affects_cuda(requirements, &requirements->items[requirements->len - 1])))
		requirement_clear(&requirements->items[--requirements->len]);

	struct requirement *requirement = vec_push(requirements);

	*requirement = (struct requirement){python_name(text, len), xstrdup(where), .verdict = MARKER_HOLDS};
	requirement->flavour = flavour_of(requirement->name);
	return requirement;
}

struct requirement *requirements_add(struct requirements *requirements, const char *name, const char *where)
{
	return add_named(requirements, name, strlen(name), where);
}

void requirement_set_build(struct requirement *requirement, const char *build)
{
	struct flavour flavour = flavour_of(build);

	text_replace(&requirement->build, xstrndup(build, strspn(build, NAME "*")));
	if (flavour.is_named)
		requirement->flavour = flavour;
}

bool requirement_set_versions(struct requirement *requirement, const char *text)
{
	if (strchr(text, '+'))
		requirement_set_build(requirement, strchr(text, '+') + 1);
	return bounds_parse(text, &requirement->versions);
}

bool requirement_set_marker(struct requirement *requirement, const char *marker, struct version python)
{
	enum marker_verdict verdict = marker_judge(marker, python);

	if (verdict < requirement->verdict)
		requirement->verdict = verdict;
	return verdict != MARKER_INVALID;
}

void requirement_set_index(struct requirement *requirement, const char *url)
{
	const char *framework = text_matches(requirement->name, TORCH_COMPANIONS)
					? "torch"
					: framework_of_package(requirement->name);

	if (framework && !requirement->flavour.is_named)
		requirement->flavour = flavour_of_index(url, framework);
}

/* A wheel's name is NAME-VERSION-PYTHON-ABI-PLATFORM.whl. */
void requirement_set_url(struct requirement *requirement, const char *url)
{
	auto_free char *address = xstrndup(url, strcspn(url, "#? \t"));
	const char *file = path_name(address), *dash = strchr(file, '-');

	if (!dash || !text_ends(file, ".whl"))
		return;

	auto_free char *version = xstrndup(dash + 1, strcspn(dash + 1, "-"));
	const char *encoded = strcasestr(version, "%2B"), *plus = strchr(version, '+');

	requirement->versions.from = requirement->versions.to = version_of(version);
	if (encoded || plus)
		requirement_set_build(requirement, encoded ? encoded + 3 : plus + 1);
	requirement_set_index(requirement, address);
	if (text_matches(file, "*-macosx_*.whl") ||
	    text_matches(file, OS_IS_WINDOWS ? "*-linux_*.whl *-manylinux*.whl *-musllinux*.whl"
					     : "*-win_*.whl *-win32.whl"))
		requirement->verdict = MARKER_NEVER;
}

static bool parse_pip(struct requirement *requirement, char *rest)
{
	rest = text_trim(rest);
	if (*rest == '[' && strchr(rest, ']')) {
		requirement->extras = xstrndup(rest + 1, strcspn(rest + 1, "]"));
		rest = text_trim(strchr(rest, ']') + 1);
	}
	if (*rest != '@')
		return (!*rest || text_matches(rest, "[\\<\\>\\!~\\(]* ==*")) &&
		       requirement_set_versions(requirement, rest);
	requirement_set_url(requirement, text_trim(rest + 1));
	return true;
}

struct requirement *requirements_add_pip(struct requirements *requirements, const char *text,
					 const char *where)
{
	auto_free char *copy = xstrdup(text);
	char *marker = strchr(copy, ';');

	bool has_url = strstr(copy, "://");

	/* A URL may contain a ';', so a marker after a URL must be set off by a space. */
	while (marker && has_url && marker > copy && !isblank((unsigned char)marker[-1]) && marker[1] != ' ')
		marker = strchr(marker + 1, ';');
	if (marker)
		*marker++ = '\0';

	char *line = text_trim(copy);
	size_t len = strspn(line, NAME);
	bool is_address = text_matches(line, ".* /* ~* *.whl *.tar.* *.tgz *.zip") ||
			  (line[len] && strchr("+:/\\", line[len]));

	if (is_address && !text_matches(line + strspn(line, NAME "[], "), "@*")) {
		const char *file = path_name(line);
		struct requirement *wheel =
			add_named(requirements, file, strstr(file, ".whl") ? strcspn(file, "-") : 0, where);

		requirement_set_url(wheel, line);
		return requirement_set_marker(wheel, marker ?: "", requirements->python) ? wheel : NULL;
	}

	struct requirement *requirement = add_named(requirements, line, len, where);

	if (isalnum((unsigned char)*line) && parse_pip(requirement, line + len) &&
	    requirement_set_marker(requirement, marker ?: "", requirements->python))
		return requirement;
	requirement->verdict = MARKER_NEVER;
	return NULL;
}

void requirements_add_channel(struct requirements *requirements, const char *channel, const char *where)
{
	struct version cuda = version_after(channel, "label/cuda-");

	if (cuda.count) {
		struct requirement *requirement = requirements_add(requirements, "cuda-label", where);

		requirement->versions = (struct range){cuda, cuda};
		requirement->is_conda = true;
	}
}

/* The build string follows the version, after a space or a single '='. */
static char *cut_build(char *rest)
{
	for (char *at = rest; *at; at++)
		if (at > rest && strchr("= ", *at) && (isalnum((unsigned char)at[-1]) || at[-1] == '*') &&
		    !strchr("<>=!,|", at[1 + strspn(at + 1, " ")])) {
			*at = '\0';
			return text_trim(at + 1);
		}
	return NULL;
}

/* A package's file is NAME-VERSION-BUILD.conda, which gives the spec NAME=VERSION=BUILD. */
static char *spec_of_file(const char *url)
{
	char *spec = xstrdup(path_name(url));
	char *ending = strstr(spec, ".conda") ?: strstr(spec, ".tar.bz2");

	if (ending)
		*ending = '\0';
	for (int i = 0; i < 2 && strrchr(spec, '-'); i++)
		*strrchr(spec, '-') = '=';
	return spec;
}

struct requirement *requirements_add_conda(struct requirements *requirements, const char *text,
					   const char *where)
{
	bool is_file = text_matches(text, "*/*.conda */*.conda#* */*.tar.bz2 */*.tar.bz2#*");
	auto_free char *copy = is_file ? spec_of_file(text) : xstrdup(text);
	char *colons = strstr(copy, "::"), *line = text_trim(colons ? colons + 2 : copy);
	size_t len = strspn(line, NAME);

	if (colons)
		requirements_add_channel(requirements, copy, where);

	struct requirement *requirement = add_named(requirements, line, len, where);
	const char *keyed = strstr(line, "build="), *versioned = strstr(line, "version=");
	auto_free char *bracketed = NULL;

	requirement->is_conda = true;
	if (keyed && strchr(line, '['))
		requirement_set_build(requirement,
				      keyed + strlen("build") + strspn(keyed + strlen("build"), "='\""));
	if (versioned && strchr(line, '[') && versioned > strchr(line, '[')) {
		versioned += strlen("version=");
		bracketed = strchr("'\"", *versioned) && *versioned
				    ? xstrndup(versioned + 1, strcspn(versioned + 1, "'\""))
				    : xstrndup(versioned, strcspn(versioned, ",]"));
	}
	line[strcspn(line, "[")] = '\0';

	char *rest = text_trim(line + len), *build = cut_build(rest);

	if (build)
		requirement_set_build(requirement, build);
	if (len && bounds_parse(bracketed ?: rest, &requirement->versions))
		return requirement;
	requirement->verdict = MARKER_NEVER;
	return NULL;
}

void requirements_add_index(struct requirements *requirements, const char *url, bool is_only,
			    const char *where)
{
	requirements->added++;
	requirements->has_overflowed |= requirements->indexes.len >= MOST_INDEXES;
	if (flavour_of(url).is_named && !requirements->has_overflowed)
		*vec_push(&requirements->indexes) = (struct index){xstrdup(url), xstrdup(where), is_only};
}

void requirements_add_backend(struct requirements *requirements, const char *backend, const char *where)
{
	auto_free char *url = xasprintf("pytorch/%s", backend);

	if (*backend)
		requirements_add_index(requirements, url, true, where);
}

char *requirement_title(const struct requirement *requirement)
{
	struct short_text versions = range_text(requirement->versions);
	const char *build = requirement->flavour.is_named && requirement->build ? requirement->build : "";

	struct strbuf title = {0};

	strbuf_printf(&title, "%s%s%s", requirement->name, *versions.text ? " " : "", versions.text);
	if (*build)
		strbuf_printf(&title, "%s%s", requirement->is_conda ? " " : "+", build);
	if (requirement->brought_by && *requirement->brought_by)
		strbuf_printf(&title, " for %s", requirement->brought_by);
	return strbuf_detach(&title);
}

void requirement_clear(struct requirement *requirement)
{
	free(requirement->name);
	free(requirement->where);
	free(requirement->extras);
	free(requirement->brought_by);
	free(take(*requirement).build);
}

void requirements_clear(struct requirements *requirements)
{
	vec_each (requirement, requirements)
		requirement_clear(requirement);
	vec_each (index, &requirements->indexes) {
		free(index->url);
		free(index->where);
	}
	free(requirements->indexes.items);
	table_clear(&requirements->torch_packages);
	strv_clear(&requirements->files);
	free(take(*requirements).items);
}
