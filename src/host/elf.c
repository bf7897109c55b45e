#include "host/elf.h"
#include "base/mapping.h"
#include "base/text.h"

#include <ctype.h>
#include <elf.h>
#include <sys/param.h>

enum {
	MAX_DYNAMIC_ENTRIES = 4096,
	MAX_STRING = 65536
};

static bool fetch(const struct mapping *image, uint64_t base, uint64_t index, void *out, size_t len)
{
	if (base > image->size || (index + 1) * len > image->size - base)
		return false;
	memcpy(out, image->data + base + index * len, len);
	return true;
}

/* The first segment of that type; for PT_LOAD, the one that holds `address`. */
static bool find_segment(const struct mapping *image, const Elf64_Ehdr *header, Elf64_Word type,
			 uint64_t address, Elf64_Phdr *segment)
{
	for (size_t i = 0; i < header->e_phnum && fetch(image, header->e_phoff, i, segment, sizeof(*segment));
	     i++)
		if (segment->p_type == type &&
		    (type != PT_LOAD ||
		     (address >= segment->p_vaddr && address - segment->p_vaddr < segment->p_filesz)))
			return true;
	return false;
}

static bool fetch_entry(const struct mapping *image, const Elf64_Phdr *dynamic, size_t index,
			Elf64_Dyn *entry)
{
	return index < MAX_DYNAMIC_ENTRIES && (index + 1) * sizeof(*entry) <= dynamic->p_filesz &&
	       fetch(image, dynamic->p_offset, index, entry, sizeof(*entry)) && entry->d_tag != DT_NULL;
}

static int read_dynamic(const struct mapping *image, const Elf64_Ehdr *header, const Elf64_Phdr *dynamic,
			struct elf *elf, struct error *err)
{
	uint64_t strings = UINT64_MAX;
	Elf64_Phdr load;
	Elf64_Dyn entry;

	for (size_t i = 0; fetch_entry(image, dynamic, i, &entry); i++)
		if (entry.d_tag == DT_STRTAB &&
		    find_segment(image, header, PT_LOAD, entry.d_un.d_ptr, &load)) {
			strings = load.p_offset + (entry.d_un.d_ptr - load.p_vaddr);
			break;
		}
	if (strings >= image->size)
		return error_of(err, ERROR_CORRUPT, "it is truncated or damaged");
	for (size_t i = 0; fetch_entry(image, dynamic, i, &entry); i++) {
		char **slot = entry.d_tag == DT_SONAME    ? &elf->soname
			      : entry.d_tag == DT_RPATH   ? &elf->rpath
			      : entry.d_tag == DT_RUNPATH ? &elf->runpath
							  : NULL;

		if (entry.d_tag == DT_FLAGS_1)
			elf->no_default_folders = entry.d_un.d_val & DF_1_NODEFLIB;
		if (!slot && entry.d_tag != DT_NEEDED)
			continue;
		if (entry.d_un.d_val >= image->size - strings)
			return error_of(err, ERROR_CORRUPT, "it is truncated or damaged");

		size_t at = strings + entry.d_un.d_val;

		text_replace(slot ?: vec_push(&elf->needed),
			     xstrndup((const char *)image->data + at, MIN(image->size - at, MAX_STRING)));
	}
	return 0;
}

int elf_parse(const unsigned char *data, size_t size, struct elf *elf, struct error *err)
{
	const struct mapping image = {data, size};
	Elf64_Ehdr header;
	Elf64_Phdr dynamic;

	if (!fetch(&image, 0, 0, &header, sizeof(header)) || memcmp(header.e_ident, ELFMAG, SELFMAG) != 0)
		return error_of(err, ERROR_CORRUPT,
				size > 2 && memcmp(data, "#!", 2) == 0
					? "it is a script, not a compiled program"
					: "it is not a program or a library");
	if (header.e_ident[EI_CLASS] != ELFCLASS64 || header.e_ident[EI_DATA] != ELFDATA2LSB)
		return error_set(err, "it is not built for a 64-bit little-endian processor");
	if (header.e_phnum && !fetch(&image, header.e_phoff, header.e_phnum - 1U, &dynamic, sizeof(dynamic)))
		return error_of(err, ERROR_CORRUPT, "it is truncated or damaged");
	elf->machine = header.e_machine;
	elf->is_program = find_segment(&image, &header, PT_INTERP, 0, &dynamic);
	if (!find_segment(&image, &header, PT_DYNAMIC, 0, &dynamic))
		return 0;
	return read_dynamic(&image, &header, &dynamic, elf, err);
}

int elf_read(const char *path, struct elf *elf, struct error *err)
{
	scoped(mapping) image = {0};

	if (mapping_init(&image, path, err) < 0)
		return -1;
	return elf_parse(image.data, image.size, elf, err) < 0 ? error_wrap(err, "cannot read '%s'", path)
							       : 0;
}

char *elf_find_number(const char *path, const char *marker)
{
	scoped(mapping) image = {0};
	struct error ignored;

	if (mapping_init(&image, path, &ignored) < 0 || !image.data)
		return NULL;

	const unsigned char *at = image.data, *end = image.data + image.size;

	while ((at = memmem(at, (size_t)(end - at), marker, strlen(marker)))) {
		at += strlen(marker);
		if (at < end && isdigit(*at))
			return xstrndup((const char *)at, MIN((size_t)(end - at), 32));
	}
	return NULL;
}

void elf_clear(struct elf *elf)
{
	free(elf->soname);
	free(elf->rpath);
	free(elf->runpath);
	strv_clear(&elf->needed);
	*elf = (struct elf){0};
}
