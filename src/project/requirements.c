#include "project/requirements.h"
#include "base/path.h"
#include "project/framework.h"
#include "select/python.h"

#include <ctype.h>

#define NAME "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789._-"

static struct requirement *add_named(struct requirements *requirements, const char *text, size_t len,
				     const char *where)
{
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
	if (text_matches(file, "*-win_*.whl *-win32.whl *-macosx_*.whl"))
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

	/* An address may hold a ';' of its own, so a marker behind one is set off by a space. */
	while (marker && strstr(copy, "://") && marker > copy && !isblank((unsigned char)marker[-1]) &&
	       marker[1] != ' ')
		marker = strchr(marker + 1, ';');
	if (marker)
		*marker++ = '\0';

	char *line = text_trim(copy);
	size_t len = strspn(line, NAME);
	bool is_address = text_matches(line, ".* /* $* ~* *.whl *.tar.gz *.zip") ||
			  (line[len] && strchr("+:/", line[len]));

	if (is_address && !text_matches(line + strspn(line, NAME "[], "), "@*")) {
		const char *file = path_name(line);
		struct requirement *wheel =
			add_named(requirements, file, strstr(file, ".whl") ? strcspn(file, "-") : 0, where);

		requirement_set_url(wheel, line);
		return requirement_set_marker(wheel, marker ?: "", requirements->python) ? wheel : NULL;
	}

	struct requirement *requirement = add_named(requirements, line, len, where);

	return isalnum((unsigned char)*line) && parse_pip(requirement, line + len) &&
			       requirement_set_marker(requirement, marker ?: "", requirements->python)
		       ? requirement
		       : NULL;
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

/* The build follows the version behind a space or a single '='. */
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

struct requirement *requirements_add_conda(struct requirements *requirements, const char *text,
					   const char *where)
{
	auto_free char *copy = xstrdup(text);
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
	return len && bounds_parse(bracketed ?: rest, &requirement->versions) ? requirement : NULL;
}

void requirements_add_index(struct requirements *requirements, const char *url, bool is_only,
			    const char *where)
{
	*vec_push(&requirements->indexes) = (struct index){xstrdup(url), xstrdup(where), is_only};
}

char *requirement_title(const struct requirement *requirement)
{
	struct short_text versions = range_text(requirement->versions);
	const char *build = requirement->flavour.is_named && requirement->build ? requirement->build : "";

	return xasprintf("%s%s%s%s%s", requirement->name, *versions.text ? " " : "", versions.text,
			 !*build                 ? ""
			 : requirement->is_conda ? " "
						 : "+",
			 build);
}

void requirement_clear(struct requirement *requirement)
{
	free(requirement->name);
	free(requirement->where);
	free(requirement->extras);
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
	free(take(*requirements).items);
}
