/* Applying an activation to an environment, and undoing it through CUDAENV_STATE. */
#include "base/environ.h"
#include "base/path.h"
#include "shell/activation.h"
#include "shell/guard.h"
#include "shell/shell.h"
#include "shell/view.h"

/*
 * The state is records joined by ';'. The first is a hash of the activation. Each other one is
 * "KIND,NAME,OURS[,OLD]", where OLD is absent if the variable was unset.
 */
enum {
	KIND,
	NAME,
	OURS,
	OLD
};

static void add_field(struct strbuf *state, const char *text)
{
	strbuf_puts(state, ",");
	for (const char *c = text; *c;) {
		size_t plain = 0;

		while ((unsigned char)c[plain] >= ' ' && c[plain] != '%' && c[plain] != ',' &&
		       c[plain] != ';')
			plain++;
		strbuf_add(state, c, plain);
		c += plain;
		if (*c)
			strbuf_printf(state, "%%%02x", *c++);
	}
}

static void read_record(struct strv *fields, const char *record)
{
	strv_fields(fields, record, ",");
	vec_each (field, fields) {
		char *to = *field;

		for (const char *from = *field; *from; from++)
			if (*from == '%' && from[1] && from[2]) {
				*to++ = (char)strtol((char[]){from[1], from[2], '\0'}, NULL, 16);
				from += 2;
			} else {
				*to++ = *from;
			}
		*to = '\0';
	}
}

static const char *separator_of(const char *name)
{
	return text_is(name, GUARD_FLAGS_VARIABLE) ? " " : OS_LIST;
}

/* Where `entry` stands in a list, which may be NULL; NULL if it is not there. */
static const char *find_entry(const char *list, char separator, const char *entry)
{
	size_t len = strlen(entry);

	for (const char *at = list; at; at = at ? at + 1 : NULL) {
		/* A module puts a tab after the guard's flags. */
		if (strncmp(at, entry, len) == 0 &&
		    (!at[len] || at[len] == separator || (separator == ' ' && at[len] == '\t')))
			return at;
		at = strchr(at, separator);
	}
	return NULL;
}

bool activation_drop_entry(struct strv *env, const char *name, const char *entry)
{
	const char *list = environ_get(env, name), *at = find_entry(list, *separator_of(name), entry);

	if (!at)
		return false;

	const char *after = at + strlen(entry);
	auto_free char *rest = *after      ? xasprintf("%.*s%s", (int)(at - list), list, after + 1)
			       : at > list ? xstrndup(list, (size_t)(at - list) - 1)
					   : NULL;

	environ_set(env, name, rest);
	return true;
}

static void leave(struct strv *env)
{
	scoped(strv) records = {0};

	strv_split(&records, environ_get(env, ACTIVATION_STATE), ";");
	/* Backward, since one list may have several entries of ours. */
	for (size_t i = records.len; i--;) {
		scoped(strv) fields = {0};

		read_record(&fields, records.items[i]);
		if (fields.len <= OURS)
			continue;

		const char *name = fields.items[NAME], *old = fields.items[OLD];

		if (text_is(environ_get(env, name), fields.items[OURS]))
			environ_set(env, name, old);
		else if (text_is(fields.items[KIND], "list"))
			activation_drop_entry(env, name, fields.items[OURS]);
	}
	environ_set(env, ACTIVATION_STATE, NULL);
	/* A module turns the guard on too, and leaves no record. */
	if (environ_get(env, VIEW_VARIABLE)) {
		environ_set(env, VIEW_VARIABLE, NULL);
		environ_set(env, GUARD_VARIABLE, NULL);
		activation_drop_entry(env, GUARD_FLAGS_VARIABLE, GUARD_FLAGS);
	}
}

static struct short_text hash_of(const struct activation *activation)
{
	/* The overrides depend on the host compiler. */
	uint32_t hash = shell_hash(0, activation->prefix ? activation->prefix->receipt.host_compiler : NULL);
	struct short_text out;

	vec_each (assignment, activation)
		hash = shell_hash(shell_hash(hash, assignment->name), assignment->value);
	snprintf(out.text, sizeof(out.text), "%08x", hash);
	return out;
}

static void assign(const struct assignment *assignment, struct strv *env, struct strbuf *state)
{
	const char *old = environ_get(env, assignment->name);
	bool prepends = assignment->is_list && old && *old;
	auto_free char *longer =
		prepends ? xasprintf("%s%s%s", assignment->value, separator_of(assignment->name), old) : NULL;

	strbuf_puts(state, assignment->is_list ? ";list" : ";set");
	add_field(state, assignment->name);
	add_field(state, assignment->value);
	if (old && !prepends)
		add_field(state, old);
	environ_set(env, assignment->name, longer ?: assignment->value);
}

void activation_apply(const struct activation *activation, struct strv *env)
{
	scoped(strbuf) state = {0};
	scoped(activation) overrides = {.reporter = activation->reporter};

	leave(env);
	if (!activation->len)
		return;
	if (activation->prefix)
		activation_add_overrides(&overrides, activation, env);
	strbuf_puts(&state, hash_of(activation).text);
	vec_each (assignment, activation)
		assign(assignment, env, &state);
	vec_each (assignment, &overrides)
		assign(assignment, env, &state);
	environ_set(env, ACTIVATION_STATE, state.data);
}

bool activation_is_applied(const struct activation *activation, const struct strv *env)
{
	const char *state = environ_get(env, ACTIVATION_STATE);

	if (!state || !activation->len)
		return !state && !activation->len;
	if (!text_after(state, hash_of(activation).text))
		return false;
	vec_each (item, activation)
		if (item->is_list &&
		    !find_entry(environ_get(env, item->name), *separator_of(item->name), item->value))
			return false;
	return true;
}
