/* NVIDIA does not document this format. tests/real/binaries.bats compares this reader with cuobjdump. */
#include "doctor/fatbin.h"
#include "unpack/block.h"

#include <elf.h>
#include <sys/param.h>

/* The magic number, version 1, and a header of 16 bytes. The size of the entries follows. */
#define CONTAINER_START "\x50\xed\x55\xba\x01\x00\x10\x00"

enum {
	CONTAINER_HEADER = 16,
	MAX_TARGETS = 128,          /* cuBLASLt has about 20 */
	MAX_CUBIN_START = 4 << 20,  /* what is read of a cubin to find its toolkit */
	MAX_EMPTY_CUBIN = 16 << 10, /* one with no kernels is about 1 KiB */
	MAX_ARCHITECTURE = 9999,

	KIND_PTX = 1,
	KIND_CUBIN = 2,
	KIND_LTO = 8,

	FLAG_LZ4 = 0x2000,
	FLAG_ZSTD = 0x8000,
	FLAG_ARCHITECTURE = 0x100000, /* sm_90a */
	FLAG_FAMILY = 0x200000,       /* sm_100f */

	/* Up to this ABI, a cubin's e_version is its toolkit (124) and its e_flags hold its target. */
	CUBIN_OLD_ABI = 7,
	CUBIN_OLD_FLAG_ARCHITECTURE = 0x800,
	CUBIN_MACHINE = 190,
};

struct entry_header {
	uint16_t kind, unused1;
	uint32_t header_size;
	uint64_t padded_size;
	uint32_t compressed_size, unused2;
	uint16_t minor, major; /* of PTX */
	uint32_t architecture, unused3[2];
	uint64_t flags, unused4[2];
};

struct entry {
	struct entry_header header;
	struct mapping code;
};

struct scan {
	struct fatbin *fatbin;
	struct mapping container;      /* the entries of the one being read */
	bool is_examined, has_kernels; /* of that container, which is examined only if the answer matters */
	/* For each target. Only this cubin is decoded, since a library may have gigabytes of them. */
	struct entry smallest[MAX_TARGETS];
};

bool fatbin_is_cubin(const struct mapping *file)
{
	Elf64_Ehdr header;

	if (file->size < sizeof(header))
		return false;
	memcpy(&header, file->data, sizeof(header));
	return memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 && header.e_machine == CUBIN_MACHINE;
}

/* Newer cubins have a note with ptxas's version and its arguments. */
static struct short_text read_note(const struct mapping *cubin, const char *marker)
{
	const unsigned char *at =
		memmem(cubin->data, MIN(cubin->size, MAX_CUBIN_START), marker, strlen(marker));
	struct short_text rest = {0};

	if (at) {
		at += strlen(marker);
		memcpy(rest.text, at, MIN(sizeof(rest.text) - 1, (size_t)(cubin->data + cubin->size - at)));
	}
	return rest;
}

static struct fatbin_target read_cubin(const struct mapping *cubin)
{
	struct fatbin_target found = {.has_kernels = true};
	Elf64_Ehdr header;

	if (!fatbin_is_cubin(cubin))
		return found;
	memcpy(&header, cubin->data, sizeof(header));
	if (header.e_ident[EI_ABIVERSION] <= CUBIN_OLD_ABI) {
		found.target.number = (int)(header.e_flags & 0xff);
		found.target.suffix = header.e_flags & CUBIN_OLD_FLAG_ARCHITECTURE ? 'a' : '\0';
		if (header.e_version >= 50 && header.e_version < 1000)
			found.cuda =
				(struct version){2, {(int)header.e_version / 10, (int)header.e_version % 10}};
		return found;
	}
	if (!gpu_target_scan(read_note(cubin, "-arch ").text, &found.target))
		found.target.number = (int)(header.e_flags >> 8 & 0xff);
	found.cuda = version_cut(version_of(read_note(cubin, "Cuda compilation tools, release ").text), 2);
	return found;
}

/* The first `room` bytes of a compressed entry go to `buffer`; another entry is returned as it is. */
static struct mapping decode(const struct entry *entry, unsigned char *buffer, size_t room)
{
	struct mapping block = {entry->code.data, MIN(entry->code.size, entry->header.compressed_size)};

	if (entry->header.flags & FLAG_ZSTD)
		return (struct mapping){buffer, block_decode_zstd(&block, buffer, room)};
	if (entry->header.flags & FLAG_LZ4)
		return (struct mapping){buffer, block_decode_lz4(&block, buffer, room)};
	return entry->code;
}

/* Reads the entry at the start of `rest`, and moves past it. */
static bool next_entry(struct mapping *rest, struct entry *entry)
{
	const struct entry_header *header = &entry->header;

	if (rest->size < sizeof(*header))
		return false;
	memcpy(&entry->header, rest->data, sizeof(*header));
	if (header->header_size < sizeof(*header) || header->header_size > rest->size ||
	    header->padded_size > rest->size - header->header_size || header->architecture > MAX_ARCHITECTURE)
		return false;
	entry->code = (struct mapping){rest->data + header->header_size, header->padded_size};
	rest->data += header->header_size + header->padded_size;
	rest->size -= header->header_size + header->padded_size;
	return true;
}

/* Judges by the first cubin. PTX alone is assumed to have kernels. */
static bool has_kernels(struct mapping container)
{
	unsigned char buffer[MAX_EMPTY_CUBIN];

	for (struct entry entry; next_entry(&container, &entry);) {
		if (entry.header.kind != KIND_CUBIN)
			continue;
		if (entry.code.size >= sizeof(buffer))
			return true;

		struct mapping cubin = decode(&entry, buffer, sizeof(buffer));

		return cubin.size == sizeof(buffer) || !fatbin_is_cubin(&cubin) ||
		       memmem(cubin.data, cubin.size, ".text.", strlen(".text."));
	}
	return true;
}

static int compare_targets(const void *one, const void *other)
{
	const struct gpu_target *a = one, *b = other;

	if (a->code != b->code)
		return (int)a->code - (int)b->code;
	return a->number != b->number ? a->number - b->number : a->suffix - b->suffix;
}

static int add_entry(struct scan *scan, const struct entry *entry, struct error *err)
{
	const struct entry_header *header = &entry->header;
	struct gpu_target target = {GPU_CODE_MACHINE, (int)header->architecture};
	size_t index = 0;

	if (header->kind == KIND_PTX)
		target.code = GPU_CODE_PTX;
	else if (header->kind == KIND_LTO)
		target.code = GPU_CODE_LTO;
	else if (header->kind != KIND_CUBIN)
		return 0;
	if (header->flags & (FLAG_ARCHITECTURE | FLAG_FAMILY))
		target.suffix = header->flags & FLAG_ARCHITECTURE ? 'a' : 'f';
	while (index < scan->fatbin->len && compare_targets(&scan->fatbin->items[index].target, &target) != 0)
		index++;
	if (index == MAX_TARGETS)
		return error_set(err, "it has code for more than %d targets", MAX_TARGETS);
	if (index == scan->fatbin->len)
		vec_push(scan->fatbin)->target = target;

	struct fatbin_target *known = &scan->fatbin->items[index];
	struct version ptx_cuda = gpu_ptx_cuda((struct version){2, {header->major, header->minor}});
	struct entry *smallest = &scan->smallest[index];

	if (!known->has_kernels && !scan->is_examined) {
		scan->has_kernels = has_kernels(scan->container);
		scan->is_examined = true;
	}
	known->has_kernels |= scan->is_examined && scan->has_kernels;
	if (target.code == GPU_CODE_PTX && version_compare(ptx_cuda, known->cuda) > 0)
		known->cuda = ptx_cuda;
	if (target.code == GPU_CODE_MACHINE &&
	    (!smallest->code.data || entry->code.size < smallest->code.size))
		*smallest = *entry;
	return 0;
}

/* `rest` starts at a container's magic number, and is moved past the entries that could be read. */
static int read_container(struct scan *scan, struct mapping *rest, struct error *err)
{
	uint64_t size;
	uint16_t first_kind;

	memcpy(&size, rest->data + sizeof(CONTAINER_START) - 1, sizeof(size));
	memcpy(&first_kind, rest->data + CONTAINER_HEADER, sizeof(first_kind));
	rest->data += CONTAINER_HEADER;
	rest->size -= CONTAINER_HEADER;
	/* Code that reads fatbins may have the magic number too, but no entry after it. */
	if (size > rest->size)
		return first_kind == KIND_PTX || first_kind == KIND_CUBIN || first_kind == KIND_LTO
			       ? error_of(err, ERROR_CORRUPT, "its GPU code is truncated or damaged")
			       : 0;

	struct mapping entries = {rest->data, size};

	scan->container = entries;
	scan->is_examined = false;
	for (struct entry entry; next_entry(&entries, &entry);)
		if (add_entry(scan, &entry, err) < 0)
			return -1;
	rest->data = entries.data;
	rest->size -= size - entries.size;
	return 0;
}

int fatbin_scan(const struct mapping *file, struct fatbin *fatbin, struct error *err)
{
	struct scan scan = {fatbin};

	if (fatbin_is_cubin(file)) {
		*vec_push(fatbin) = read_cubin(file);
		return 0;
	}
	for (struct mapping rest = *file; rest.size > sizeof(struct entry_header);) {
		const unsigned char *start = memmem(rest.data, rest.size - sizeof(struct entry_header),
						    CONTAINER_START, sizeof(CONTAINER_START) - 1);

		if (!start)
			break;
		rest = (struct mapping){start, rest.size - (size_t)(start - rest.data)};
		if (read_container(&scan, &rest, err) < 0)
			return -1;
	}

	auto_free unsigned char *buffer = xmalloc(MAX_CUBIN_START);

	for (size_t i = 0; i < fatbin->len; i++)
		if (scan.smallest[i].code.data) {
			struct mapping cubin = decode(&scan.smallest[i], buffer, MAX_CUBIN_START);

			fatbin->items[i].cuda = read_cubin(&cubin).cuda;
		}
	vec_sort(fatbin, compare_targets);
	return 0;
}

struct version fatbin_cuda(const struct fatbin *fatbin)
{
	struct version newest = {0};

	vec_each (found, fatbin)
		if (version_compare(found->cuda, newest) > 0)
			newest = found->cuda;
	return newest;
}

void fatbin_clear(struct fatbin *fatbin)
{
	free(take(*fatbin).items);
}
