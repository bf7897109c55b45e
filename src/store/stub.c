#include "store/stub.h"

#include <elf.h>

/* The sections, in the order of the file. */
enum {
	CODE = 1,
	HASH,
	SYMBOLS,
	STRINGS,
	DYNAMIC,
	SECTION_NAMES,
	SECTIONS
};

/* The largest page size on Arm, and the offset of the writable segment from the other. */
#define PAGE 0x10000

struct image {
	struct {
		Elf64_Ehdr file;
		Elf64_Phdr segments[4];
		Elf64_Shdr sections[SECTIONS];
	} head;
	struct strbuf body, names;
};

static void image_clear(struct image *image)
{
	strbuf_clear(&image->body);
	strbuf_clear(&image->names);
}

static Elf64_Word add_string(struct strbuf *table, const char *text)
{
	if (!table->len)
		strbuf_add(table, "", 1);
	strbuf_add(table, text, strlen(text) + 1);
	return (Elf64_Word)(table->len - strlen(text) - 1);
}

static void add_section(struct image *image, int number, const char *name, Elf64_Shdr section,
			const void *data, size_t size)
{
	strbuf_add(&image->body, "\0\0\0\0\0\0\0", -image->body.len % 8);
	section.sh_name = add_string(&image->names, name);
	section.sh_offset = sizeof(image->head) + image->body.len;
	section.sh_addr =
		section.sh_flags ? section.sh_offset + (section.sh_flags & SHF_WRITE ? PAGE : 0) : 0;
	section.sh_size = size;
	section.sh_addralign = 8;
	image->head.sections[number] = section;
	strbuf_add(&image->body, data, size);
}

/* A hash table of one bucket, whose chain runs through every symbol. */
static void add_hash(struct image *image, size_t count)
{
	auto_free Elf64_Word *words = xcalloc(count + 4, sizeof(*words));

	words[0] = 1;
	words[1] = (Elf64_Word)count + 1;
	words[2] = (Elf64_Word)count;
	for (size_t i = 1; i <= count; i++)
		words[3 + i] = (Elf64_Word)i - 1;
	add_section(
		image, HASH, ".hash",
		(Elf64_Shdr){.sh_type = SHT_HASH, .sh_flags = SHF_ALLOC, .sh_link = SYMBOLS, .sh_entsize = 4},
		words, (count + 4) * sizeof(*words));
}

static void add_code(struct image *image, int machine, uint16_t result)
{
	/* mov $result, %eax; ret. And: mov w0, #result; ret. */
	uint64_t code = machine == EM_X86_64 ? 0xc300000000b8 | (uint64_t)result << 8
					     : 0xd65f03c052800000 | (uint64_t)result << 5;

	add_section(image, CODE, ".text",
		    (Elf64_Shdr){.sh_type = SHT_PROGBITS, .sh_flags = SHF_ALLOC | SHF_EXECINSTR}, &code,
		    sizeof(code));
}

/* The name of the library is the first string. */
static void add_symbols(struct image *image, const char *soname, const struct strv *functions)
{
	auto_free Elf64_Sym *symbols = xcalloc(functions->len + 1, sizeof(*symbols));
	scoped(strbuf) strings = {0};

	add_string(&strings, soname);
	for (size_t i = 0; i < functions->len; i++)
		symbols[i + 1] = (Elf64_Sym){.st_name = add_string(&strings, functions->items[i]),
					     .st_info = ELF64_ST_INFO(STB_GLOBAL, STT_FUNC),
					     .st_shndx = CODE,
					     .st_value = image->head.sections[CODE].sh_addr,
					     .st_size = image->head.sections[CODE].sh_size};
	add_section(image, SYMBOLS, ".dynsym",
		    (Elf64_Shdr){.sh_type = SHT_DYNSYM,
				 .sh_flags = SHF_ALLOC,
				 .sh_link = STRINGS,
				 .sh_info = 1,
				 .sh_entsize = sizeof(*symbols)},
		    symbols, (functions->len + 1) * sizeof(*symbols));
	add_section(image, STRINGS, ".dynstr", (Elf64_Shdr){.sh_type = SHT_STRTAB, .sh_flags = SHF_ALLOC},
		    strings.data, strings.len);
}

static void add_dynamic(struct image *image)
{
	const Elf64_Shdr *sections = image->head.sections;
	const Elf64_Dyn entries[] = {{DT_SONAME, {1}},
				     {DT_HASH, {sections[HASH].sh_addr}},
				     {DT_SYMTAB, {sections[SYMBOLS].sh_addr}},
				     {DT_SYMENT, {sizeof(Elf64_Sym)}},
				     {DT_STRTAB, {sections[STRINGS].sh_addr}},
				     {DT_STRSZ, {sections[STRINGS].sh_size}},
				     {DT_NULL, {0}}};

	add_section(image, DYNAMIC, ".dynamic",
		    (Elf64_Shdr){.sh_type = SHT_DYNAMIC,
				 .sh_flags = SHF_ALLOC | SHF_WRITE,
				 .sh_link = STRINGS,
				 .sh_entsize = sizeof(*entries)},
		    entries, sizeof(entries));
}

static void fill_head(struct image *image, int machine)
{
	const Elf64_Shdr *dynamic = &image->head.sections[DYNAMIC];
	Elf64_Phdr *segments = image->head.segments;

	image->head.file = (Elf64_Ehdr){
		.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
		.e_type = ET_DYN,
		.e_machine = (Elf64_Half)machine,
		.e_version = EV_CURRENT,
		.e_phoff = offsetof(typeof(image->head), segments),
		.e_shoff = offsetof(typeof(image->head), sections),
		.e_ehsize = sizeof(Elf64_Ehdr),
		.e_phentsize = sizeof(Elf64_Phdr),
		.e_phnum = COUNT(image->head.segments),
		.e_shentsize = sizeof(Elf64_Shdr),
		.e_shnum = SECTIONS,
		.e_shstrndx = SECTION_NAMES};
	segments[0] =
		(Elf64_Phdr){PT_LOAD, PF_R | PF_X, 0, 0, 0, dynamic->sh_offset, dynamic->sh_offset, PAGE};
	segments[1] = (Elf64_Phdr){PT_LOAD,          PF_R | PF_W,      dynamic->sh_offset, dynamic->sh_addr,
				   dynamic->sh_addr, dynamic->sh_size, dynamic->sh_size,   PAGE};
	segments[2] = segments[1];
	segments[2].p_type = PT_DYNAMIC;
	segments[2].p_align = 8;
	segments[3] = (Elf64_Phdr){PT_GNU_STACK, PF_R | PF_W};
}

void stub_write(struct strbuf *out, int machine, const char *soname, const struct strv *functions,
		uint16_t result)
{
	scoped(image) image = {0};

	add_code(&image, machine, result);
	add_hash(&image, functions->len);
	add_symbols(&image, soname, functions);
	add_dynamic(&image);
	/* Its contents are added after its own name is in them. */
	add_section(&image, SECTION_NAMES, ".shstrtab", (Elf64_Shdr){.sh_type = SHT_STRTAB}, "", 0);
	image.head.sections[SECTION_NAMES].sh_size = image.names.len;
	strbuf_add(&image.body, image.names.data, image.names.len);
	fill_head(&image, machine);
	strbuf_add(out, &image.head, sizeof(image.head));
	strbuf_add(out, image.body.data, image.body.len);
}
