#include "explain/answer.h"
#include "base/environ.h"
#include "base/path.h"

#include <ctype.h>
#include <fnmatch.h>

#define VARIABLE_LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

const char *answer_cell(const struct answer *answer, const char *column)
{
	const struct table *stanzas = &answer->situation->rules.stanzas;
	const char *cell = table_cell(stanzas, answer->row, column);

	return *cell ? cell : table_cell(stanzas, answer->rule, column);
}

static char *advice_names(const struct answer *answer)
{
	scoped(strv) shown = {0};

	vec_each (name, &answer->names)
		if (shown.len < 4)
			strv_add_unique(&shown, **name == '/' || text_matches(*name, "*../* */bin/*")
							? path_name(*name)
							: *name);
	return shown.len ? strv_join(&shown, ", ") : NULL;
}

static const struct {
	const char *key;
	char *(*advise)(const struct answer *answer);
} advisors[] = {{"names", advice_names},
		{"get", advice_get},
		{"wanted", advice_wanted},
		{"oldest", advice_oldest},
		{"serves", advice_serves},
		{"already", advice_already},
		{"compiler", advice_compiler},
		{"gcc_toolkit", advice_gcc_toolkit},
		{"torch_refit", advice_torch_refit}};

/* "gpu.first" is a cell of gpus.tsv or toolkits.tsv; "gpu.digits" is 86 for 8.6. */
static char *property_of(const struct answer *answer, const char *key, const char *property)
{
	const struct compat *compat = &answer->situation->compat;
	auto_free char *base = xstrndup(key, (size_t)(property - 1 - key));
	struct version version = answer_version(answer, base);
	const char *cell = compat_gpu_cell(compat, version, property);

	if (!version.count)
		return NULL;
	if (text_is(property, "digits"))
		return xasprintf("%d%d", version.part[0], version.part[1]);
	if (text_is(property, "major") || text_is(property, "minor"))
		return xstrdup(version_text(version_cut(version, text_is(property, "major") ? 1 : 2)).text);
	if (text_is(property, "toolkits") && *compat_gpu_cell(compat, version, "cc"))
		return compat_toolkit_range(compat, version);
	/* A major version alone means its first minor version. */
	version.count = 2;
	if (!*cell)
		cell = compat_toolkit_cell(compat, version, property);
	return *cell ? xstrdup(cell) : NULL;
}

static char *join_clauses(const struct answer *answer, const char *text, const char *separator)
{
	scoped(strv) clauses = {0};

	answer_clauses(answer, text, &clauses);
	return clauses.len ? strv_join(&clauses, separator) : NULL;
}

char *answer_value(const struct answer *answer, const char *key)
{
	const struct table *phrases = &answer->situation->rules.stanzas;
	const char *known =
		environ_get(&answer->values, key) ?: environ_get(&answer->situation->log.facts, key);

	if (known)
		return xstrdup(known);
	if (strchr(key, '.'))
		return property_of(answer, key, strchr(key, '.') + 1);
	for (size_t i = 0; i < COUNT(advisors); i++)
		if (text_is(advisors[i].key, key))
			return advisors[i].advise(answer);
	vec_each (row, phrases)
		if (text_is(row->items[0], key) && stanza_is(row, "phrase") &&
		    answer_holds(answer, table_cell(phrases, row, "when")))
			return join_clauses(answer, table_cell(phrases, row, "text"), "\n");
	return NULL;
}

struct version answer_version(const struct answer *answer, const char *key)
{
	auto_free char *value = version_of(key).count ? xstrdup(key) : answer_value(answer, key);

	return version_of(value);
}

static bool test_holds(const struct answer *answer, const char *test)
{
	if (*test == '!')
		return !test_holds(answer, test + 1);

	const char *sign = test + strcspn(test, "=<>");
	auto_free char *key = xstrndup(test, (size_t)(sign - test));
	auto_free char *value = answer_value(answer, key);

	if (!value || !*sign)
		return value;
	if (*sign == '=')
		return fnmatch(sign + 1, value, 0) == 0;

	int order = version_compare_shared(version_of(value), answer_version(answer, sign + 1));

	return *sign == '<' ? order < 0 : order > 0;
}

bool answer_holds(const struct answer *answer, const char *conditions)
{
	scoped(strv) all = {0};

	strv_split(&all, conditions, " \n");
	vec_each (condition, &all) {
		scoped(strv) any = {0};
		bool holds = false;

		strv_split(&any, *condition, "|");
		vec_each (test, &any)
			holds = holds || test_holds(answer, *test);
		if (!holds)
			return false;
	}
	return true;
}

/* "{?condition}" is empty if the condition holds, and otherwise an unknown key. */
static char *fill(const struct answer *answer, const char *clause)
{
	scoped(strbuf) out = {0};

	for (const char *open, *close; (open = strchr(clause, '{')) && (close = strchr(open, '}'));
	     clause = close + 1) {
		auto_free char *key = xstrndup(open + 1, (size_t)(close - open - 1));
		auto_free char *value = *key != '?'                     ? answer_value(answer, key)
					: answer_holds(answer, key + 1) ? xstrdup("")
									: NULL;

		if (!value)
			return NULL;
		strbuf_printf(&out, "%.*s%s", (int)(open - clause), clause, value);
	}
	strbuf_puts(&out, clause);
	return strbuf_detach(&out);
}

void answer_clauses(const struct answer *answer, const char *text, struct strv *clauses)
{
	scoped(strv) lines = {0};

	strv_split(&lines, text, "\n");
	vec_each (line, &lines) {
		auto_free char *filled = fill(answer, *line);

		if (filled)
			strv_split(clauses, clauses->len ? filled : text_after(filled, "or: ") ?: filled, "\n");
	}
}

char *answer_text(const struct answer *answer, const char *text)
{
	return join_clauses(answer, text, "; ");
}

/* Adds the "NAME=value" at `at`, and returns its end. */
static const char *add_assignment(struct strbuf *out, const char *at)
{
	size_t name_len = strspn(at, VARIABLE_LETTERS);
	const char *value = at + name_len + (at[name_len] == '='), *end = value;
	bool is_quoted = *value == '\'';

	value += is_quoted;
	if (is_quoted)
		end = value + strcspn(value, "'");
	for (int depth = 0; !is_quoted && *end && (depth || !strchr(" ;,", *end)); end++)
		depth += (*end == '(') - (*end == ')');
	strbuf_printf(out, "$env:%.*s=\"%.*s\"", (int)name_len, at, (int)(end - value), value);
	return end + (is_quoted && *end);
}

static bool is_assignment(const char *at)
{
	return isupper((unsigned char)*at) && at[strspn(at, VARIABLE_LETTERS)] == '=';
}

/* Whether a command follows the assignment at `at`. */
static bool leads_command(const char *at)
{
	const char *next = at + strcspn(at, " ");

	return is_assignment(at) && (text_after(next, " cudaenv ") || text_after(next, " pip "));
}

char *answer_for_powershell(const char *remedy)
{
	struct strbuf out = {0};

	for (const char *at = remedy; *at;) {
		bool starts_word = at == remedy || at[-1] == ' ';
		const char *rest = text_after(at, "export ") ?: text_after(at, "unset ");

		if (starts_word && (rest ? isupper((unsigned char)*rest) : leads_command(at))) {
			at = add_assignment(&out, rest ?: at);
			while (*at == ' ' && is_assignment(at + 1)) {
				strbuf_puts(&out, "; ");
				at = add_assignment(&out, at + 1);
			}
			strbuf_puts(&out, rest ? "" : ";");
		} else {
			strbuf_add(&out, at++, 1);
		}
	}
	/* In PowerShell an assignment is a statement, and cannot follow &&. */
	strbuf_replace(&out, " && $env:", "; $env:");
	strbuf_replace(&out, "$CUDA_HOME", "$env:CUDA_HOME");
	return strbuf_detach(&out);
}

void answer_clear(struct answer *answer)
{
	strv_clear(&answer->values);
	strv_clear(&answer->names);
}
