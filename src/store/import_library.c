#include "store/import_library.h"
#include "base/text.h"

#define NULL_DESCRIPTOR "__NULL_IMPORT_DESCRIPTOR"

enum {
	AMD64 = 0x8664,
	/* Storage classes. */
	EXTERNAL = 2,
	STATIC = 3,
	SECTION = 104,
	RELATIVE_ADDRESS = 3,
	DESCRIPTOR_SIZE = 20,
	MEMBER_HEADER = 60,
};

struct section {
	const char *name, *data; /* without `data`, zeros */
	size_t size;
	unsigned log_alignment;
	unsigned relocations[3][2]; /* offset and symbol; symbol 0 ends them */
};

struct symbol {
	const char *name;
	unsigned section, class;
};

/* An archive's members, and for each public symbol the offset among them of the one that has it. */
struct archive {
	struct strbuf members, symbols;
	VEC(size_t);
};

static void archive_clear(struct archive *archive)
{
	strbuf_clear(&archive->members);
	strbuf_clear(&archive->symbols);
	free(archive->items);
}

static void put(struct strbuf *out, uint64_t number, size_t len)
{
	for (; len; len--, number >>= 8)
		strbuf_add(out, &(unsigned char){(unsigned char)number}, 1);
}

static void put_big_endian(struct strbuf *out, size_t number)
{
	for (int shift = 24; shift >= 0; shift -= 8)
		put(out, number >> shift, 1);
}

static void put_name(struct strbuf *out, const char *name)
{
	strbuf_add(out, name, strlen(name) + 1);
}

static void put_member(struct strbuf *out, const char *name, const struct strbuf *data)
{
	strbuf_printf(out, "%-16s%-12d%-6d%-6d%-8d%-10zu`\n", name, 0, 0, 0, 644, data->len);
	strbuf_add(out, data->data, data->len);
	strbuf_puts(out, data->len % 2 ? "\n" : "");
}

/* Records that the next member defines the symbol. */
static void announce(struct archive *archive, const char *start, const char *name)
{
	*vec_push(archive) = archive->members.len;
	strbuf_puts(&archive->symbols, start);
	put_name(&archive->symbols, name);
}

static void put_section(struct strbuf *headers, struct strbuf *body, size_t body_start,
			const struct section *section)
{
	size_t start = body_start + body->len, count = 0;

	if (section->data)
		strbuf_add(body, section->data, section->size);
	else
		put(body, 0, section->size);
	for (; count < COUNT(section->relocations) && section->relocations[count][1]; count++) {
		put(body, section->relocations[count][0], 4);
		put(body, section->relocations[count][1], 4);
		put(body, RELATIVE_ADDRESS, 2);
	}
	strbuf_puts(headers, section->name);
	put(headers, 0, 8);
	put(headers, section->size, 4);
	put(headers, start, 4);
	put(headers, count ? start + section->size : 0, 8);
	put(headers, count, 4);
	/* Data that is initialised, and may be read and written. */
	put(headers, 0xc0000040 | (section->log_alignment + 1) << 20, 4);
}

/* Each list ends with an empty row. The first symbol is the one that the object defines. */
static void add_object(struct archive *archive, const struct section *sections, const struct symbol *symbols)
{
	scoped(strbuf) headers = {0};
	scoped(strbuf) body = {0};
	scoped(strbuf) names = {0};
	scoped(strbuf) object = {0};
	size_t section_count = sections[1].name ? 2 : 1, body_start = 20 + 40 * section_count,
	       symbol_count = 0;

	announce(archive, "", symbols->name);
	for (size_t i = 0; i < section_count; i++)
		put_section(&headers, &body, body_start, &sections[i]);
	put(&object, AMD64, 2);
	put(&object, section_count, 6);
	put(&object, body_start + body.len, 4);
	for (const struct symbol *symbol = symbols; symbol->name; symbol++, symbol_count++) {
		if (strlen(symbol->name) == 8) {
			strbuf_puts(&body, symbol->name);
		} else {
			put(&body, (uint64_t)(4 + names.len) << 32, 8);
			put_name(&names, symbol->name);
		}
		put(&body, 0, 4);
		put(&body, symbol->section, 4);
		put(&body, symbol->class, 2);
	}
	put(&object, symbol_count, 8);
	strbuf_add(&object, headers.data, headers.len);
	strbuf_add(&object, body.data, body.len);
	put(&object, 4 + names.len, 4);
	strbuf_add(&object, names.data, names.len);
	put_member(&archive->members, "/0", &object);
}

/*
 * The DLL's row in a program's table of imports, the row that ends that table, and the end of its functions.
 */
static void add_descriptors(struct archive *archive, const char *dll)
{
	int stem = (int)(strlen(dll) - strlen(".dll"));
	auto_free char *descriptor = xasprintf("__IMPORT_DESCRIPTOR_%.*s", stem, dll);
	auto_free char *end = xasprintf("\x7f%.*s_NULL_THUNK_DATA", stem, dll);

	add_object(archive,
		   (struct section[]){{".idata$2", NULL, DESCRIPTOR_SIZE, 2, {{12, 2}, {0, 3}, {16, 4}}},
				      {".idata$6", dll, strlen(dll) + 1, 1},
				      {0}},
		   (struct symbol[]){{descriptor, 1, EXTERNAL},
				     {".idata$2", 1, SECTION},
				     {".idata$6", 2, STATIC},
				     {".idata$4", 0, SECTION},
				     {".idata$5", 0, SECTION},
				     {NULL_DESCRIPTOR, 0, EXTERNAL},
				     {end, 0, EXTERNAL},
				     {0}});
	add_object(archive, (struct section[]){{".idata$3", NULL, DESCRIPTOR_SIZE, 2}, {0}},
		   (struct symbol[]){{NULL_DESCRIPTOR, 1, EXTERNAL}, {0}});
	add_object(archive, (struct section[]){{".idata$5", NULL, 8, 3}, {".idata$4", NULL, 8, 3}, {0}},
		   (struct symbol[]){{end, 1, EXTERNAL}, {0}});
}

static void add_function(struct archive *archive, const char *dll, const char *function)
{
	enum {
		CODE_BY_NAME = 4
	};
	scoped(strbuf) import = {0};

	put(&import, 0xffff0000, 6);
	put(&import, AMD64, 6);
	put(&import, strlen(function) + strlen(dll) + 2, 6);
	put(&import, CODE_BY_NAME, 2);
	put_name(&import, function);
	put_name(&import, dll);
	announce(archive, "__imp_", function);
	announce(archive, "", function);
	put_member(&archive->members, "/0", &import);
}

/* Every member has the DLL's name, which is the first and only one in the table of long names. */
void import_library_write(struct strbuf *out, const char *dll, const struct strv *functions)
{
	scoped(archive) archive = {0};
	scoped(strbuf) index = {0};
	scoped(strbuf) name = {0};

	add_descriptors(&archive, dll);
	vec_each (function, functions)
		add_function(&archive, dll, *function);
	strbuf_printf(&name, "%s/\n%s", dll, strlen(dll) % 2 ? "\n" : "");
	put(&archive.symbols, 0, archive.symbols.len % 2);

	size_t start = strlen("!<arch>\n") + MEMBER_HEADER + 4 * (archive.len + 1) + archive.symbols.len +
		       MEMBER_HEADER + name.len;

	put_big_endian(&index, archive.len);
	vec_each (offset, &archive)
		put_big_endian(&index, start + *offset);
	strbuf_add(&index, archive.symbols.data, archive.symbols.len);
	strbuf_puts(out, "!<arch>\n");
	put_member(out, "/", &index);
	put_member(out, "//", &name);
	strbuf_add(out, archive.members.data, archive.members.len);
}
