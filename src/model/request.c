#include "model/request.h"

static const char *const profile_names[] = {"", "compiler", "default", "full"};

enum profile profile_of(const char *name)
{
	for (size_t i = 1; i < COUNT(profile_names); i++)
		if (strcasecmp(name, profile_names[i]) == 0)
			return (enum profile)i;
	return PROFILE_NONE;
}

int request_set_profile(struct request *request, const char *name, struct error *err)
{
	if (strcasecmp(name, "runtime") == 0)
		request->runtime = true;
	else if (profile_of(name))
		request->profile = profile_of(name);
	else
		return error_of(err, ERROR_USAGE,
				"unknown profile '%s': the profiles are compiler, default, full and runtime",
				name);
	return 0;
}

bool request_has_profile(const struct request *request)
{
	return request->profile || request->runtime;
}

bool request_has_contents(const struct request *request)
{
	return request_has_profile(request) || request->with_static || request->with.len ||
	       request->implied.len || request->without.len;
}

void request_wish(struct components *list, const char *name, bool libraries_only, bool with_static)
{
	struct component *wish = components_find(list, name);

	if (!wish)
		wish = components_add(list,
				      &(struct component){.name = (char *)name, .libraries_only = true});
	wish->libraries_only &= libraries_only;
	wish->with_static |= with_static;
}

static void write_line(struct strbuf *out, char separator, const char *key, const char *value)
{
	strbuf_printf(out, "request%c%s", separator, key);
	if (value)
		strbuf_printf(out, "%c%s", separator, value);
	strbuf_puts(out, "\n");
}

static void write_sorted(struct strbuf *out, char separator, const char *key, struct strv *names)
{
	strv_sort(names);
	vec_each (name, names)
		write_line(out, separator, key, *name);
}

void request_write(struct strbuf *out, const struct request *request, bool with_spec, char separator)
{
	scoped(strv) whole = {0};
	scoped(strv) libraries = {0};
	scoped(strv) without = {0};

	if (with_spec && *request->spec.text)
		write_line(out, separator, "spec", request->spec.text);
	if (request->profile)
		write_line(out, separator, "profile", profile_names[request->profile]);
	if (request->runtime)
		write_line(out, separator, "profile", "runtime");
	if (request->with_static)
		write_line(out, separator, "static", NULL);
	vec_each (wish, &request->with)
		strv_add(wish->libraries_only && library_find(wish->name) < 0 ? &libraries : &whole,
			 wish->name);
	strv_add_all(&without, (const char *const *)request->without.items);
	write_sorted(out, separator, "with", &whole);
	write_sorted(out, separator, "with-runtime", &libraries);
	write_sorted(out, separator, "without", &without);
}

bool request_read_line(struct request *request, char *const *fields)
{
	const char *key = fields[0] ?: "", *value = fields[0] ? fields[1] : NULL;
	bool libraries_only = strcasecmp(key, "with-runtime") == 0;
	struct error ignored;

	if (!value && strcasecmp(key, "static") == 0) {
		request->with_static = true;
		return true;
	}
	if (!value || fields[2] || !text_is_word(value, "._+-"))
		return false;
	if (strcasecmp(key, "spec") == 0)
		return spec_parse(value, &request->spec, &ignored) == 0;
	if (strcasecmp(key, "profile") == 0)
		return request_set_profile(request, value, &ignored) == 0;
	if (strcasecmp(key, "without") == 0)
		strv_add_unique(&request->without, value);
	else if (libraries_only || strcasecmp(key, "with") == 0)
		request_wish(&request->with, value, libraries_only || library_find(value) >= 0, false);
	else
		return false;
	return true;
}

void request_copy(struct request *to, const struct request *from)
{
	struct request copy = {from->spec, from->profile, from->runtime, from->with_static};

	components_add_named(&copy.with, &from->with, NULL);
	components_add_named(&copy.implied, &from->implied, NULL);
	strv_add_all(&copy.without, (const char *const *)from->without.items);
	request_clear(to);
	*to = copy;
}

void request_clear(struct request *request)
{
	components_clear(&request->with);
	components_clear(&request->implied);
	strv_clear(&request->without);
	*request = (struct request){0};
}
