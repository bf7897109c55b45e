#include "project/variables.h"
#include "base/environ.h"
#include "base/text.h"

enum {
	MOST_WORK = 16 << 20,
	LONGEST_VALUE = 1 << 16,
	LONGEST_VERSION = 24,
	LONGEST_EXPANSION = 1 << 16,
};

static bool spend(struct variables *variables, size_t work)
{
	variables->work += work;
	return variables->work < MOST_WORK;
}

const char *variables_get(struct variables *variables, const char *name)
{
	const char *value =
		spend(variables, variables->values.len) ? environ_get(&variables->values, name) : NULL;

	return value && spend(variables, 8 * strlen(value)) ? value : NULL;
}

void variables_set(struct variables *variables, const char *name, const char *value)
{
	if (*name && spend(variables, variables->values.len))
		environ_set(&variables->values, name, value && strlen(value) < LONGEST_VALUE ? value : NULL);
}

/* `modifier` is what follows the name inside the braces. NULL if the result is not known. */
static char *modify(const char *value, const char *modifier)
{
	const char *fallback = text_after(modifier, ":-") ?: text_after(modifier, ":=") ?: text_after(modifier, "-");
	struct strbuf result = {0};

	if (fallback)
		return xstrdup(value && *value ? value : fallback);
	if (!value || !*modifier)
		return xstrdup(value);
	if (text_is(modifier, "%.*"))
		return xstrndup(value,
				(size_t)(strrchr(value, '.') ? strrchr(value, '.') - value : LONGEST_VALUE));
	if (!text_matches(modifier, "//./ /./ //. /."))
		return NULL;
	strbuf_puts(&result, value);
	strbuf_replace(&result, ".", "");
	return strbuf_detach(&result);
}

char *variables_expand(struct variables *variables, const char *text)
{
	struct strbuf out = {0};

	for (const char *at; (at = strchr(text, '$'));) {
		char closing = (char)(at[1] == '{' ? '}' : at[1] == '(' ? ')' : '\0');
		const char *start = at + 1 + !!closing, *rest = start + strspn(start, VARIABLE_CHARACTERS);
		size_t tail = closing == '}' ? strcspn(rest, "}$") : 0;
		auto_free char *name = xstrndup(start, (size_t)(rest - start));
		auto_free char *modifier = xstrndup(rest, tail);
		bool is_whole = *name && (!closing || rest[tail] == closing);
		auto_free char *value = is_whole ? modify(variables_get(variables, name), modifier) : NULL;

		strbuf_add(&out, text, (size_t)(at - text));
		strbuf_puts(&out, value ?: "$");
		text = value ? rest + tail + !!closing : at + 1;
	}
	strbuf_puts(&out, text);
	return strbuf_detach(&out);
}

void variables_clear(struct variables *variables)
{
	strv_clear(&variables->values);
}

static const char *harmless_setting(const char *name)
{
	const char *value = setting(name) ?: "";
	bool is_version =
		strlen(value) <= LONGEST_VERSION &&
		text_matches(value + strspn(value, "<>=~+"),
			     "[0-9].[0-9]* [0-9][0-9].[0-9]* [19][0-9][0-9] cu[0-9][0-9]* cpu rocm[0-9]*");

	return is_version || text_matches(value, "http://* https://*") ? value : NULL;
}

char *variables_expand_environment(const char *text)
{
	struct strbuf out = {0};

	for (const char *at; out.len < LONGEST_EXPANSION && (at = strstr(text, "${"));) {
		const char *start = text_after(at + 2, "localEnv:") ?: at + 2;
		size_t len = strcspn(start, "}$");
		auto_free char *name = xstrndup(start, len);
		char *fallback = start > at + 2 ? strchr(name, ':') : NULL;

		if (fallback)
			*fallback++ = '\0';

		const char *value = start[len] == '}' ? harmless_setting(name) ?: fallback : NULL;

		strbuf_add(&out, text, (size_t)(at - text));
		strbuf_puts(&out, value ?: "${");
		text = value ? start + len + 1 : at + 2;
	}
	strbuf_puts(&out, text);
	return strbuf_detach(&out);
}
