#include "doctor/binary.h"
#include "base/path.h"
#include "host/elf_symbols.h"
#include "host/soname.h"

/* Names in the C++ namespaces at, c10, caffe2 and torch, with their type information, and the C interface. */
#define TORCH_SYMBOLS                                                                                        \
	"_ZN2at* _ZNK2at* _ZT?N2at* _ZN3c10* _ZNK3c10* _ZN[RO]3c10* _ZNK[RO]3c10* _ZT?N3c10* _ZN6caffe2* "   \
	"_ZN5torch* _ZNK5torch* _ZT?N5torch* aoti_torch_*"

bool binary_links(const struct binary *binary, const char *patterns)
{
	vec_each (name, &binary->elf.needed)
		if (text_matches(path_name(*name), patterns))
			return true;
	return false;
}

static void note_soname(struct binary *binary, const char *soname)
{
	struct toolkit_range toolkits;

	if (!soname || !soname_is_cuda(soname) || !soname_toolkits(soname, &toolkits))
		return;

	struct version from = toolkits.cuda.from, to = toolkits.cuda.to;
	/* Before CUDA 11, each minor version had its own names. */
	struct version cuda =
		from.part[0] < 11 && version_compare(from, to) == 0 ? from : version_cut(from, 1);

	/* Some names, such as libcurand.so.10, are the same in several major versions. */
	if (from.part[0] == to.part[0] && version_compare(cuda, binary->linked_cuda) > 0)
		binary->linked_cuda = cuda;
}

static int parse_elf(const struct mapping *file, struct binary *binary, struct error *err)
{
	struct elf_symbols symbols;

	if (elf_parse(file->data, file->size, &binary->elf, err) < 0)
		return -1;
	note_soname(binary, binary->elf.soname);
	vec_each (name, &binary->elf.needed)
		note_soname(binary, path_name(*name));
	binary->links_torch = binary_links(binary, TORCH_LIBRARIES);
	if (binary->links_torch) {
		elf_symbols_init(&symbols, file);
		elf_symbols_needed(&symbols, TORCH_SYMBOLS, &binary->torch_symbols);
	}
	return 0;
}

static bool starts_with(const struct mapping *file, const char *magic)
{
	return file->size >= strlen(magic) && memcmp(file->data, magic, strlen(magic)) == 0;
}

bool binary_has_magic(const struct mapping *start)
{
	return starts_with(start, "\177ELF\2\1") || starts_with(start, "!<arch>\n") ||
	       starts_with(start, "MZ\x90") || starts_with(start, "\x50\xed\x55\xba");
}

int binary_parse(const struct mapping *file, struct binary *binary, struct error *err)
{
	bool is_elf = starts_with(file, "\177ELF");

	/* elf_parse names what a file of another kind is. */
	if ((is_elf ? !fatbin_is_cubin(file) : !binary_has_magic(file)) && parse_elf(file, binary, err) < 0)
		return -1;
	binary->is_for_windows = starts_with(file, "MZ");
	return fatbin_scan(file, &binary->code, err);
}

bool binary_uses_cuda(const struct binary *binary)
{
	vec_each (name, &binary->elf.needed)
		if (soname_is_cuda(path_name(*name)))
			return true;
	return binary->code.len || binary->linked_cuda.count;
}

struct version binary_cuda(const struct binary *binary)
{
	struct version compiled = fatbin_cuda(&binary->code);

	return compiled.count ? compiled : binary->linked_cuda;
}

void binaries_add_library(struct binaries *binaries, const char *path)
{
	scoped(mapping) file = {0};
	scoped(binary) binary = {xstrdup(path_name(path)), xstrdup(path)};
	struct error ignored;

	if (mapping_init(&file, path, &ignored) < 0 || parse_elf(&file, &binary, &ignored) < 0)
		return;
	if (elf_has_section(&file, ".nv_fatbin") && fatbin_scan(&file, &binary.code, &ignored) < 0)
		return;
	if (binary_uses_cuda(&binary) || binary.links_torch)
		*vec_push(binaries) = take(binary);
}

void binary_clear(struct binary *binary)
{
	free(take(binary->name));
	free(take(binary->path));
	elf_clear(&binary->elf);
	fatbin_clear(&binary->code);
	strv_clear(&binary->torch_symbols);
}

void binaries_clear(struct binaries *binaries)
{
	vec_each (binary, binaries)
		binary_clear(binary);
	free(take(*binaries).items);
}
