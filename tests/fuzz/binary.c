#include "doctor/binary.h"
#include "fuzz.h"
#include "host/elf_symbols.h"

FUZZ
{
	const struct mapping file = {(const unsigned char *)text, len};
	scoped(binary) binary = {0};
	scoped(strv) needed = {0};
	struct elf_symbols symbols;

	if (binary_parse(&file, &binary, err) == 0)
		vec_each (found, &binary.code)
			assert(*gpu_target_text(found->target).text);
	elf_symbols_init(&symbols, &file);
	elf_symbols_needed(&symbols, "*", &needed);
	vec_each (name, &needed)
		assert(strlen(*name) < len);
	elf_symbols_define(&symbols, "cuInit");
}
