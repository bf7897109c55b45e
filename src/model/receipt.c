#include "model/receipt.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "model/old_addresses.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/time.h>

#define HEADING "cudaenv-receipt "
#define FORMAT_VERSION "1"

static int read_component(struct receipt *receipt, const struct strv *fields, struct error *err)
{
	if (fields->len < COMPONENT_FIELDS + 3)
		return error_set(err, "an archive's line is too short");

	struct component *component = vec_push(&receipt->plan.components);
	char *const *extra = fields->items + 1 + COMPONENT_FIELDS;

	if (component_read(component, fields->items + 1, err) < 0)
		return -1;
	component->url = *extra[0] ? xstrdup(extra[0]) : NULL;
	component->license = *extra[1] ? xstrdup(extra[1]) : NULL;
	return 0;
}

/* Unknown keys are ignored, so that a later cudaenv can add keys without changing the format. */
static int read_line(struct receipt *receipt, const char *line, struct error *err)
{
	scoped(strv) fields = {0};

	strv_fields(&fields, line, "\t");

	const char *key = fields.items[0], *value = fields.items[1] ?: "";
	const struct {
		const char *key;
		char **text;
	} texts[] = {{"platform", &receipt->plan.platform},  {"source", &receipt->plan.source},
		     {"base", &receipt->plan.base},          {"adopted", &receipt->adopted},
		     {"environment", &receipt->environment}, {"host-compiler", &receipt->host_compiler}};

	for (size_t i = 0; i < COUNT(texts); i++)
		if (text_is(key, texts[i].key))
			text_replace(texts[i].text, xstrdup(value));
	if (text_is(key, "cuda"))
		receipt->plan.cuda = version_of(value);
	else if (text_is(key, "request"))
		request_read_line(&receipt->plan.request, fields.items + 1);
	else if (text_is(key, "installed"))
		text_to_count(value, &receipt->installed);
	else if (text_is(key, "fixup"))
		strv_add(&receipt->fixups, value);
	else if (text_is(key, "linked"))
		strv_add(&receipt->linked, value);
	else if (text_is(key, "option") && text_is(value, "no-fixups"))
		receipt->no_fixups = true;
	else if (text_is(key, "option") && text_is(value, "named-host-compiler"))
		receipt->host_compiler_named = true;
	else if (text_is(key, "archive"))
		return read_component(receipt, &fields, err);
	else if (library_find(key) >= 0)
		receipt->plan.libraries[library_find(key)] = version_of(value);
	return 0;
}

static int read_lines(FILE *file, bool whole, struct receipt *receipt, struct error *err)
{
	auto_free char *line = NULL;
	size_t room = 0;
	bool ended = false;

	if (getline(&line, &room, file) < 0 || !text_after(line, HEADING))
		return error_of(err, ERROR_CORRUPT, "it is damaged");
	if (!text_is(text_trim(line), HEADING FORMAT_VERSION))
		return error_of(err, ERROR_TOO_NEW, "it was written by a newer cudaenv");
	while (!ended && getline(&line, &room, file) > 0) {
		line[strcspn(line, "\r\n")] = '\0';
		if (!listing_owns_line(line)) {
			ended = text_is(line, "end");
			if (read_line(receipt, line, err) < 0)
				return -1;
		} else if (!whole) {
			ended = true;
		} else if (listing_read_line(&receipt->files, line, err) < 0) {
			return -1;
		}
	}
	if (!ended || !receipt->plan.cuda.count || !receipt->plan.platform || !receipt->plan.source)
		return error_of(err, ERROR_CORRUPT, "it is incomplete");
	plan_find_libraries(&receipt->plan);
	plan_redact_addresses(&receipt->plan, &receipt->exposed_addresses);
	return 0;
}

static int load(const char *folder, bool whole, struct receipt *receipt, struct error *err)
{
	auto_free char *path = path_join(folder, RECEIPT_PATH);
	auto_file FILE *file = fopen(path, "re");

	if (!file && errno == ENOTDIR)
		errno = ENOENT;
	if (!file)
		return error_from_errno(err, "cannot read '%s'", path);
	receipt_clear(receipt);
	return read_lines(file, whole, receipt, err) < 0 ? error_wrap(err, "cannot use '%s'", path) : 0;
}

int receipt_read(const char *folder, struct receipt *receipt, struct error *err)
{
	return load(folder, false, receipt, err);
}

int receipt_read_whole(const char *folder, struct receipt *receipt, struct error *err)
{
	return load(folder, true, receipt, err);
}

static void write_line(struct strbuf *out, const char *key, const char *value)
{
	if (value && *value)
		strbuf_printf(out, "%s\t%s\n", key, value);
}

void receipt_format(struct strbuf *out, const struct receipt *receipt)
{
	strbuf_puts(out, HEADING FORMAT_VERSION "\n");
	write_line(out, "cuda", version_text(receipt->plan.cuda).text);
	library_each (i)
		write_line(out, library_table[i].name, version_text(receipt->plan.libraries[i]).text);
	write_line(out, "platform", receipt->plan.platform);
	write_line(out, "source", receipt->plan.source);
	strbuf_printf(out, "installed\t%" PRId64 "\n", receipt->installed);
	write_line(out, "adopted", receipt->adopted);
	write_line(out, "base", receipt->plan.base);
	write_line(out, "environment", receipt->environment);
	vec_each (list, &receipt->linked)
		write_line(out, "linked", *list);
	write_line(out, "host-compiler", receipt->host_compiler);
	write_line(out, "option", receipt->host_compiler_named ? "named-host-compiler" : NULL);
	write_line(out, "option", receipt->no_fixups ? "no-fixups" : NULL);
	vec_each (fixup, &receipt->fixups)
		write_line(out, "fixup", *fixup);
	request_write(out, &receipt->plan.request, true, '\t');
	vec_each (component, &receipt->plan.components) {
		strbuf_puts(out, "archive");
		component_write(out, component, '\t');
		strbuf_printf(out, "\t%s\t%s\n", component->url ?: "", component->license ?: "");
	}
	listing_write(out, &receipt->files);
	strbuf_puts(out, "end\n");
}

int receipt_write(const char *folder, const struct receipt *receipt, struct error *err)
{
	auto_free char *path = path_join(folder, RECEIPT_PATH);
	scoped(strbuf) text = {0};

	receipt_format(&text, receipt);
	return folder_make_parent(path, err) < 0 ? -1 : file_replace(path, text.data, text.len, 0666, err);
}

void receipt_stamp(struct receipt *receipt)
{
	struct timeval now;

	gettimeofday(&now, NULL);
	receipt->installed = (int64_t)now.tv_sec * 1000000 + now.tv_usec;
}

bool receipt_links(const struct receipt *receipt, const struct component *component)
{
	return component->url && strv_has(&receipt->linked, component->url);
}

void receipt_copy_environment(struct receipt *to, const struct receipt *from)
{
	text_replace(&to->environment, xstrdup(from->environment));
	strv_clear(&to->linked);
	vec_each (list, &from->linked)
		strv_add(&to->linked, *list);
}

void receipt_clear(struct receipt *receipt)
{
	free(receipt->environment);
	strv_clear(&receipt->linked);
	plan_clear(&receipt->plan);
	free(receipt->adopted);
	free(receipt->host_compiler);
	strv_clear(&receipt->fixups);
	strv_clear(&receipt->exposed_addresses);
	listing_clear(&receipt->files);
	*receipt = (struct receipt){0};
}
