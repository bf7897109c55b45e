#include "project/marker.h"

#include <sys/utsname.h>

enum {
	MARKER_DEPTH = 64,
	OLDEST_PYTHON = 6,
	NEWEST_PYTHON = 20,
};

struct parser {
	const char *at;
	const char *python;
	const struct utsname *system;
	bool failed;
};

static bool accept(struct parser *parser, const char *token)
{
	parser->at += strspn(parser->at, " \t\n");

	const char *rest = text_after(parser->at, token);

	parser->at = rest ?: parser->at;
	return rest;
}

/* NULL for a variable whose value is not known here. */
static char *parse_operand(struct parser *parser)
{
	const char *const variables[][2] = {
		{"python_version", parser->python},
		{"python_full_version", parser->python},
		{"implementation_version", parser->python},
		{"platform_machine", parser->system->machine},
		{"sys_platform", OS_IS_WINDOWS ? "win32" : "linux"},
		{"platform_system", parser->system->sysname},
		{"os_name", OS_IS_WINDOWS ? "nt" : "posix"},
		{"implementation_name", "cpython"},
		{"platform_python_implementation", "CPython"},
		{"python_implementation", "CPython"},
		{"platform.python_implementation", "CPython"},
		{"platform.machine", parser->system->machine},
		{"sys.platform", OS_IS_WINDOWS ? "win32" : "linux"},
		{"os.name", OS_IS_WINDOWS ? "nt" : "posix"},
		{"platform.version", NULL},
		{"platform_release", NULL},
		{"platform_version", NULL},
		{"dependency_groups", NULL},
		{"extras", NULL},
		{"extra", NULL},
	};

	if (accept(parser, "'") || accept(parser, "\"")) {
		const char *start = parser->at, *end = strchr(start, start[-1]);

		parser->failed |= !end;
		parser->at = end ? end + 1 : "";
		return end ? xstrndup(start, (size_t)(end - start)) : NULL;
	}
	for (size_t i = 0; i < COUNT(variables); i++)
		if (accept(parser, variables[i][0]))
			return xstrdup(variables[i][1]);
	parser->failed = true;
	return NULL;
}

static bool compare(const char *left, const char *sign, const char *right)
{
	struct version a = version_of(left), b = version_of(right);
	int order = a.count && b.count ? version_compare_shared(a, b) : strcmp(left, right);

	if (text_is(sign, "~="))
		return order >= 0 && version_matches(a, version_cut(b, b.count < 3 ? 1 : 2));
	if (*sign == '!')
		return order;
	return order ? strchr(sign, order < 0 ? '<' : '>') : strchr(sign, '=');
}

static bool parse_comparison(struct parser *parser)
{
	static const char *const signs[] = {"===", "==", "!=", "<=", ">=", "~=", "<", ">", "in"};
	auto_free char *left = parse_operand(parser);
	bool negated = accept(parser, "not");
	const char *sign = NULL;

	for (size_t i = 0; !sign && i < COUNT(signs); i++)
		sign = accept(parser, signs[i]) ? signs[i] : NULL;
	parser->failed |= !sign;

	auto_free char *right = parse_operand(parser);

	if (!left || !right || !sign)
		return true;
	return text_is(sign, "in") ? !strstr(right, left) == negated : compare(left, sign, right);
}

static bool parse_expression(struct parser *parser, int depth)
{
	bool any = false;

	parser->failed |= depth > MARKER_DEPTH;
	do {
		bool all = true;

		do {
			bool nested = !parser->failed && accept(parser, "(");

			all &= nested ? parse_expression(parser, depth + 1) : parse_comparison(parser);
			parser->failed |= nested && !accept(parser, ")");
		} while (!parser->failed && accept(parser, "and"));
		any |= all;
	} while (!parser->failed && accept(parser, "or"));
	return any;
}

static enum marker_verdict judge_for(const char *marker, const struct utsname *system, struct version python)
{
	struct short_text version = version_text(python);
	struct parser parser = {marker, version.text, system};
	bool holds = parse_expression(&parser, 0);

	if (parser.failed || parser.at[strspn(parser.at, " \t\n")])
		return MARKER_INVALID;
	return holds ? MARKER_HOLDS : MARKER_NEVER;
}

enum marker_verdict marker_judge(const char *marker, struct version python)
{
	struct utsname system;

	if (!*marker || uname(&system) < 0)
		return MARKER_HOLDS;

	enum marker_verdict verdict = judge_for(marker, &system, python.count ? python : version_of("3.12"));

	for (int minor = OLDEST_PYTHON; verdict == MARKER_NEVER && minor <= NEWEST_PYTHON; minor++)
		if (judge_for(marker, &system, (struct version){2, {3, minor}}) == MARKER_HOLDS)
			verdict = MARKER_OTHER_PYTHON;
	return verdict;
}
