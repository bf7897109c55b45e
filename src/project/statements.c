#include "project/statements.h"

#include <ctype.h>

enum {
	LONGEST_SENTENCE = 1000,
};

#define DECORATION " \t*_`:|([]"

/* The text after the first of `words` that `text` starts with, or NULL. */
static const char *after_any(const char *text, const char *const *words)
{
	for (; *words; words++)
		if (text_after(text, *words))
			return text_after(text, *words);
	return NULL;
}

#define AFTER(text, ...) after_any(text, (const char *const[]){__VA_ARGS__, NULL})

/* Skips what may stand between a name and its version: markup, a link's target, and words like "toolkit". */
static const char *skip_filler(const char *at)
{
	for (;;) {
		const char *rest =
			AFTER(at, "toolkits", "toolkit", "-toolkit", "sdk", "runtime", "versions", "version",
			      "should be", "must be", "is ", "of ", "v", "®", "版本", "：", "&nbsp;");

		if (text_after(at, "](") && strchr(at, ')'))
			at = strchr(at, ')') + 1;
		else if (rest || (*at && strchr(DECORATION, *at)))
			at = rest ?: at + 1;
		else
			return at;
	}
}

static bool is_plausible(struct version version, bool is_torch)
{
	if (is_torch)
		return version.count > 1 && version.part[0] >= 1 && version.part[0] <= 3;
	return version.part[0] >= 7 && version.part[0] < 20 && version.part[1] < 10;
}

/* Reads ">= 11.8", "12.x", "11.3 or later" or "11.8 - 12.4". Returns what follows, or NULL. */
static const char *scan_versions(const char *at, bool is_torch, struct range *versions)
{
	const char *floor = AFTER(at, ">=", "≥", "&gt;=", "&ge;", "=>", ">", "at least");
	const char *ceiling = AFTER(at, "<=", "≤", "&lt;=", "up to");
	const char *below = ceiling ? NULL : AFTER(at, "<", "&lt;");
	struct version version, last;

	at = floor ?: ceiling ?: below ?: at + strspn(at, "=-");
	at = version_scan(skip_filler(at), &version);
	if (!at || !is_plausible(version, is_torch) || (isalpha((unsigned char)*at) && *at != 'x'))
		return NULL;
	version = version_cut(version, is_torch ? 3 : 2);
	at = AFTER(at, ".x", ".*", "x") ?: at;

	const char *next = at + strspn(at, " *_`])("), *dash = AFTER(next, "-", "–", "~", "to ", "through ");
	const char *after_range = dash ? version_scan(dash + strspn(dash, " "), &last) : NULL;
	const char *joined = AFTER(next, "or ", "and ", "& ", ", or ") ?: "";

	*versions = (struct range){version, version};
	if (floor || AFTER(next, "+", "以上", "及以上", "或更高", "onward") ||
	    AFTER(joined, "later", "higher", "newer", "above", "greater", "up", "more recent", "a later",
		  "beyond")) {
		versions->to = (struct version){0};
	} else if (ceiling || AFTER(joined, "older", "earlier", "lower", "below")) {
		versions->from = (struct version){0};
	} else if (below) {
		*versions = (struct range){.to = version_predecessor(version)};
	} else if (after_range && is_plausible(last, is_torch) && version_compare(last, version) > 0) {
		versions->to = version_cut(last, 2);
		return after_range;
	}
	return at;
}

/*
 * What is left if `refused` is not supported. "CUDA 13" then means 13 and later, and "CUDA 10" 10 and older.
 */
static struct range complement(struct range refused)
{
	struct version next = refused.to;
	bool is_major = refused.from.count == 1 && refused.to.count == 1;

	if (!refused.to.count || (is_major && refused.from.part[0] >= 12))
		return (struct range){.to = version_predecessor(refused.from)};
	if (refused.from.count && !(is_major && refused.from.part[0] <= 10))
		return (struct range){0};
	next.part[next.count - 1]++;
	return (struct range){next};
}

static void add(struct statements *statements, struct statement statement)
{
	if ((statement.versions.from.count || statement.versions.to.count) &&
	    statements->len < COUNT(statements->items))
		statements->items[statements->len++] = statement;
}

static void scan_name(struct statements *statements, const char *text, const char *name,
		      struct statement statement)
{
	bool is_negated = text_matches(
		text, "*not?support* *unsupported* *not?yet?support* *not?compatible* *incompatible*");
	bool has_minimum = text_matches(text, "*at?least* *minimum*");

	for (const char *at = text; (at = strstr(at, name)); at++) {
		const char *rest = at + strlen(name);

		/* Not a path such as /usr/local/cuda-12.1, or part of another name. */
		if (at > text && (strchr("/-_.", at[-1]) || isalnum((unsigned char)at[-1])))
			continue;
		/* A list such as "11.8, 12.1 or 12.4", or a table's row, gives alternatives. */
		while (rest &&
		       (rest = scan_versions(skip_filler(rest), statement.is_torch, &statement.versions))) {
			if (is_negated)
				statement.versions = complement(statement.versions);
			else if (has_minimum && statement.versions.from.count)
				statement.versions.to = (struct version){0};
			add(statements, statement);
			rest = AFTER(rest + strspn(rest, " *`"), ", or ", ", and ", ",", "/", "or ", "and ",
				     "&", "|");
		}
	}
}

void statements_scan(struct statements *statements, const char *sentence, int line, int section)
{
	auto_free char *text = text_lower(xstrndup(sentence, LONGEST_SENTENCE));

	scan_name(statements, text, "cuda", (struct statement){false, .line = line, .section = section});
	scan_name(statements, text, "pytorch", (struct statement){true, .line = line, .section = section});
	scan_name(statements, text, "torch", (struct statement){true, .line = line, .section = section});
}

void statements_scan_error(struct statements *statements, const char *message, int line)
{
	auto_free char *text = text_lower(xstrndup(message, LONGEST_SENTENCE));
	size_t first = statements->len;

	scan_name(statements, text, "cuda", (struct statement){false, .line = line});
	for (size_t i = first; i < statements->len; i++) {
		struct range *versions = &statements->items[i].versions;

		if (versions->from.count && version_compare(versions->from, versions->to) == 0 &&
		    !strstr(text, "only"))
			versions->to = (struct version){0};
	}
}

void statements_add_cuda(struct statements *statements, struct range cuda, int line, int section)
{
	add(statements, (struct statement){false, cuda, line, section});
}

/* Limits often apply to one GPU or feature, so only the lowest minimum and the highest maximum count. */
static struct statement widest_limits(const struct statements *statements)
{
	struct statement limits = {0};

	vec_each (statement, statements) {
		struct range own = statement->versions;

		if (statement->is_torch || (own.from.count && own.to.count))
			continue;
		if (own.from.count &&
		    (!limits.versions.from.count || version_compare(own.from, limits.versions.from) < 0))
			limits.versions.from = own.from;
		else if (own.to.count && version_compare(own.to, limits.versions.to) > 0)
			limits.versions.to = own.to;
		else
			continue;
		limits.line = statement->line;
	}
	return range_is_empty(limits.versions) ? (struct statement){0} : limits;
}

static void add_cuda_need(const struct reading *file, const struct statement *statement, struct needs *needs)
{
	auto_free char *where = reader_where(file, statement->line);
	struct need need = need_of(NEED_TOOLKIT, "the project", "the project", where);

	need_add_option(&need, statement->versions);
	needs_add(needs, &need);
}

static int add_torch_need(const struct reading *file, const struct statement *statement, struct needs *needs)
{
	scoped(requirements) requirements = {.is_asked = true};
	auto_free char *where = reader_where(file, statement->line);

	requirements_add(&requirements, "torch", where)->versions = statement->versions;
	return reader_needs(file, &requirements, needs);
}

int statements_settle(const struct reading *file, const struct statements *statements)
{
	struct statement limits = widest_limits(statements);
	int first = file->project->section + 1;
	scoped(needs) needs = {0};

	/* A version of CUDA is better evidence than a release of torch, so those come first. */
	for (int is_torch = 0; is_torch <= 1; is_torch++, first = file->project->section + 1)
		vec_each (statement, statements) {
			struct statement cuda = *statement;

			if (statement->is_torch != is_torch)
				continue;
			if (is_torch && add_torch_need(file, statement, &needs) < 0)
				return -1;
			if (is_torch && statement->versions.to.count && limits.line)
				add_cuda_need(file, &limits, &needs);
			else if (!is_torch && cuda.versions.from.count && cuda.versions.to.count &&
				 range_narrow(&cuda.versions, limits.versions.from, limits.versions.to))
				add_cuda_need(file, &cuda, &needs);
			file->project->section = first + statement->section;
			reader_add(file, ROLE_STATEMENT, &needs);
		}
	file->project->section++;
	if (limits.line)
		add_cuda_need(file, &limits, &needs);
	reader_add(file, ROLE_STATEMENT, &needs);
	return 0;
}
