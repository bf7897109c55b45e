#include "host/pe.h"

#include <sys/param.h>

enum {
	MAX_EXPORTS = 65536,
	MAX_NAME = 4096,
	MAX_SECTIONS = 96,
	MAX_NAME_BYTES = 16 << 20,
	/* Offsets from the signature "PE". */
	SECTION_COUNT = 6,
	OPTIONAL_SIZE = 20,
	OPTIONAL = 24,
	EXPORT_TABLE = OPTIONAL + 112,
	PE32_PLUS = 0x20b,
};

/* Little-endian; 0 beyond the end. */
static uint64_t number_at(const struct mapping *dll, uint64_t offset, size_t len)
{
	uint64_t number = 0;

	for (size_t i = offset <= dll->size && len <= dll->size - offset ? len : 0; i--;)
		number = number << 8 | dll->data[offset + i];
	return number;
}

/* The file offset of an address in the loaded DLL; 0 if there is none. */
static uint64_t offset_of(const struct mapping *dll, uint64_t header, uint64_t address)
{
	uint64_t section = header + OPTIONAL + number_at(dll, header + OPTIONAL_SIZE, 2);

	for (uint64_t left = MIN(number_at(dll, header + SECTION_COUNT, 2), MAX_SECTIONS); left;
	     left--, section += 40) {
		uint64_t start = number_at(dll, section + 12, 4),
			 offset = number_at(dll, section + 20, 4) + address - start;

		if (address >= start && address - start < number_at(dll, section + 16, 4))
			return offset < dll->size ? offset : 0;
	}
	return 0;
}

int pe_exports(const struct mapping *dll, struct strv *names, struct error *err)
{
	uint64_t header = number_at(dll, 0x3c, 4), bytes = 0;

	if (number_at(dll, 0, 2) != ('M' | 'Z' << 8) || number_at(dll, header, 4) != ('P' | 'E' << 8) ||
	    number_at(dll, header + OPTIONAL, 2) != PE32_PLUS)
		return error_of(err, ERROR_CORRUPT, "it is not a 64-bit DLL");

	uint64_t table = offset_of(dll, header, number_at(dll, header + EXPORT_TABLE, 4));
	uint64_t count = table ? number_at(dll, table + 24, 4) : 0;
	uint64_t list = offset_of(dll, header, number_at(dll, table + 32, 4));

	for (uint64_t i = 0; i < count; i++) {
		uint64_t at = list ? offset_of(dll, header, number_at(dll, list + 4 * i, 4)) : 0;
		const char *name = (const char *)dll->data + at;

		if (!at || i >= MAX_EXPORTS || !memchr(name, '\0', MIN(dll->size - at, MAX_NAME)) ||
		    (bytes += strlen(name)) > MAX_NAME_BYTES)
			return error_of(err, ERROR_CORRUPT, "it is truncated or damaged");
		strv_add(names, name);
	}
	return 0;
}
