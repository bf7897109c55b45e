#include "model/component.h"
#include "base/path.h"

#include <ctype.h>
#include <inttypes.h>

static const char *const format_names[] = {"redist", "conda", "deb", "runfile", "wheel"};

bool sha256_is_valid(const char *text)
{
	return strlen(text) == SHA256_TEXT - 1 && strspn(text, "0123456789abcdef") == SHA256_TEXT - 1;
}

bool component_is_local(const struct component *component)
{
	return path_is_absolute(component->location);
}

void component_write(struct strbuf *out, const struct component *component, char separator)
{
	auto_free char *size = component->size < 0 ? xstrdup("-") : xasprintf("%" PRId64, component->size);
	auto_free char *format =
		xasprintf("%s%s%s", format_names[component->format], component->with_static ? "+static" : "",
			  component->libraries_only ? "+runtime" : "");
	const char *fields[] = {component->name,   component->version, format, size,
				component->sha256, component->location};

	for (size_t i = 0; i < COUNT(fields); i++)
		strbuf_printf(out, "%c%s", separator, fields[i]);
}

static bool read_format(struct component *component, const char *text)
{
	scoped(strv) words = {0};

	strv_fields(&words, text, "+");
	component->with_static = strv_remove(&words, "static");
	component->libraries_only = strv_remove(&words, "runtime");
	for (size_t i = 0; words.len == 1 && i < COUNT(format_names); i++)
		if (text_is(words.items[0], format_names[i])) {
			component->format = (enum format)i;
			return true;
		}
	return false;
}

int component_read(struct component *component, char *const *fields, struct error *err)
{
	*component = (struct component){.name = xstrdup(fields[0]),
					.version = xstrdup(fields[1]),
					.size = -1,
					.location = xstrdup(fields[5])};
	if (!read_format(component, fields[2]))
		return error_set(err, "an archive has an unknown format");
	if (!text_is(fields[3], "-") && !text_to_count(fields[3], &component->size))
		return error_set(err, "an archive's size is not a number");
	for (size_t i = 0; strlen(fields[4]) == SHA256_TEXT - 1 && fields[4][i]; i++)
		component->sha256[i] = (char)tolower((unsigned char)fields[4][i]);
	return component_check(component, err);
}

static bool is_label(const char *text)
{
	return text_is_word(text, "._+-") && isalnum((unsigned char)*text) && strlen(text) <= 64;
}

int component_check(const struct component *component, struct error *err)
{
	if (!is_label(component->name) || !is_label(component->version))
		return error_set(
			err, "a component's name or version has characters that are not allowed in a path");
	if (!sha256_is_valid(component->sha256))
		return error_set(err, "%s has no valid SHA-256", component->name);
	if (component->size > MIB * 1024 * 64)
		return error_set(err, "%s is larger than the limit of 64 GiB", component->name);
	if (component_is_local(component) ? text_has_control(component->location)
					  : !text_is_word(component->location, "._+-/:=~%"))
		return error_set(err, "the address of %s has characters that are not allowed",
				 component->name);
	return 0;
}

void component_clear(struct component *component)
{
	struct component old = take(*component);

	free(old.name);
	free(old.version);
	free(old.location);
	free(old.url);
	free(old.license);
}

struct component *components_add(struct components *list, const struct component *component)
{
	struct component copy = *component;

	copy.name = xstrdup(component->name);
	copy.version = xstrdup(component->version);
	copy.location = xstrdup(component->location);
	copy.url = xstrdup(component->url);
	copy.license = xstrdup(component->license);

	struct component *added = vec_push(list);

	*added = copy;
	return added;
}

struct component *components_add_part(struct components *list, const struct component *archive,
				      const struct component *wish)
{
	struct component part = *archive;

	part.name = wish->name;
	part.with_static = wish->with_static;
	part.libraries_only = wish->libraries_only;
	return components_add(list, &part);
}

struct component *components_find(const struct components *list, const char *name)
{
	vec_each (component, list)
		if (text_is(component->name, name))
			return component;
	return NULL;
}

struct component *components_find_same(const struct components *list, const struct component *component)
{
	vec_each (other, list)
		if (text_is(other->name, component->name) && text_is(other->sha256, component->sha256))
			return other;
	return NULL;
}

void components_add_named(struct components *list, const struct components *from, const char *name)
{
	vec_each (component, from)
		if (!name || text_is(component->name, name))
			components_add(list, component);
}

static const struct component *find_hash(const struct components *list, const char *sha256)
{
	vec_each (component, list)
		if (text_is(component->sha256, sha256))
			return component;
	return NULL;
}

bool components_have_hash(const struct components *list, const char *sha256)
{
	return find_hash(list, sha256);
}

bool components_first_of_archive(const struct components *list, const struct component *component)
{
	return find_hash(list, component->sha256) == component;
}

bool components_remove(struct components *list, const char *name)
{
	size_t before = list->len, kept = 0;

	vec_each (component, list)
		if (text_is(component->name, name))
			component_clear(component);
		else
			list->items[kept++] = *component;
	list->len = kept;
	return kept < before;
}

static int compare(const void *one, const void *other)
{
	const struct component *a = one, *b = other;

	return strcmp(a->name, b->name) ?: strcmp(a->location, b->location);
}

void components_sort(struct components *list)
{
	vec_sort(list, compare);
}

void components_clear(struct components *list)
{
	vec_each (component, list)
		component_clear(component);
	free(take(*list).items);
}
