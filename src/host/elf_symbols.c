#include "host/elf_symbols.h"
#include "base/text.h"

#include <elf.h>
#include <sys/param.h>

enum {
	MAX_NAME = 8192,
	MAX_NEEDED = 8192,
	MAX_CHAIN = 1024,
};

static struct mapping slice(const struct mapping *whole, uint64_t offset, uint64_t size)
{
	if (!whole->data || offset > whole->size || size > whole->size - offset)
		return (struct mapping){0};
	return (struct mapping){whole->data + offset, size};
}

static bool read_item(const struct mapping *array, uint64_t index, void *out, size_t size)
{
	struct mapping item = slice(array, index * size, size);

	if (item.data)
		memcpy(out, item.data, size);
	return item.data;
}

/* "" if it does not end inside the table. */
static const char *read_name(const struct mapping *names, uint64_t offset)
{
	if (offset >= names->size || !memchr(names->data + offset, '\0', MIN(names->size - offset, MAX_NAME)))
		return "";
	return (const char *)names->data + offset;
}

static bool find_section(const struct mapping *image, const char *name, struct mapping *contents)
{
	Elf64_Ehdr header;
	Elf64_Shdr section;

	if (!read_item(image, 0, &header, sizeof(header)) || memcmp(header.e_ident, ELFMAG, SELFMAG) != 0)
		return false;

	struct mapping sections = slice(image, header.e_shoff, header.e_shnum * sizeof(section));

	if (!read_item(&sections, header.e_shstrndx, &section, sizeof(section)))
		return false;

	struct mapping names = slice(image, section.sh_offset, section.sh_size);

	for (size_t i = 0; read_item(&sections, i, &section, sizeof(section)); i++)
		if (text_is(read_name(&names, section.sh_name), name)) {
			*contents = slice(image, section.sh_offset, section.sh_size);
			return true;
		}
	return false;
}

bool elf_has_section(const struct mapping *image, const char *name)
{
	struct mapping contents;

	return find_section(image, name, &contents);
}

void elf_symbols_init(struct elf_symbols *symbols, const struct mapping *image)
{
	*symbols = (struct elf_symbols){0};
	find_section(image, ".dynsym", &symbols->table);
	find_section(image, ".dynstr", &symbols->names);
	find_section(image, ".gnu.hash", &symbols->hash);
}

void elf_symbols_needed(const struct elf_symbols *symbols, const char *patterns, struct strv *names)
{
	Elf64_Sym symbol;

	for (size_t i = 0; names->len < MAX_NEEDED && read_item(&symbols->table, i, &symbol, sizeof(symbol));
	     i++)
		if (symbol.st_shndx == SHN_UNDEF && ELF64_ST_BIND(symbol.st_info) == STB_GLOBAL &&
		    text_matches(read_name(&symbols->names, symbol.st_name), patterns))
			strv_add(names, read_name(&symbols->names, symbol.st_name));
}

/*
 * .gnu.hash is a header, a Bloom filter, the first symbol of each bucket, and a word for each hashed symbol.
 * A bucket's symbols are adjacent, and the low bit of that word marks the last one.
 */
bool elf_symbols_define(const struct elf_symbols *symbols, const char *name)
{
	struct {
		uint32_t buckets, first_symbol, filter_words, filter_shift;
	} header;
	uint32_t hash = 5381, first, word = 0;
	Elf64_Sym symbol;

	if (!read_item(&symbols->hash, 0, &header, sizeof(header)) || !header.buckets)
		return false;
	for (const char *at = name; *at; at++)
		hash = hash * 33 + (unsigned char)*at;

	uint64_t buckets = 4 + 2 * (uint64_t)header.filter_words, words = buckets + header.buckets;

	if (!read_item(&symbols->hash, buckets + hash % header.buckets, &first, sizeof(first)) ||
	    first < header.first_symbol)
		return false;
	for (uint64_t i = first; !(word & 1) && i - first < MAX_CHAIN; i++) {
		if (!read_item(&symbols->hash, words + i - header.first_symbol, &word, sizeof(word)) ||
		    !read_item(&symbols->table, i, &symbol, sizeof(symbol)))
			return false;
		if (symbol.st_shndx != SHN_UNDEF && text_is(read_name(&symbols->names, symbol.st_name), name))
			return true;
	}
	return false;
}
