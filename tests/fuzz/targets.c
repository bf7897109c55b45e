/* libFuzzer targets for the parsers that cudaenv has of its own. TARGET names the one to build. */
#include "host/elf.h"
#include "select/lockfile.h"
#include "select/pin.h"
#include "source/index.h"
#include "unpack/makeself.h"
#include "unpack/xz_index.h"

#include <assert.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#ifndef TARGET
#define TARGET spec
#endif
#define FUZZ(name)                                                                                           \
	__attribute__((unused)) static void fuzz_##name(const char *text, size_t len, struct error *err)
#define PASTE(a, b) a##b
#define CALL(name) PASTE(fuzz_, name)

/* Whatever is accepted is safe in a path and in a shell, and reads back as itself. */
static void check_spec(const struct spec *spec, struct error *err)
{
	struct spec again;

	assert(text_is_word(spec->text, "._+-") && spec->text[0] != '.');
	assert(spec_parse(spec->text, &again, err) == 0 && text_is(again.text, spec->text));
}

FUZZ(spec)
{
	struct spec spec;

	(void)len;
	if (spec_parse(text, &spec, err) == 0)
		check_spec(&spec, err);
}

FUZZ(pin)
{
	struct spec spec;

	if (pin_parse(text, len, &spec, err) == 0)
		check_spec(&spec, err);
}

FUZZ(index)
{
	scoped(strv) labels = {0};

	(void)len, (void)err;
	index_parse(text, &labels);
	vec_each (label, &labels)
		assert(version_parse(*label, &(struct version){0}));
}

FUZZ(makeself)
{
	struct makeself header;

	if (makeself_parse((struct bytes){text, len}, &header, err) == 0)
		assert(header.payload_offset <= len);
}

FUZZ(xz_index)
{
	auto_fd int fd = memfd_create("xz", 0);
	scoped(xz_index) index = {0};

	if (write(fd, text, len) == (ssize_t)len && xz_index_read(fd, (int64_t)len, &index, err) == 0)
		vec_each (block, &index)
			assert(block->size > 0 && block->file_offset + block->file_size <= (int64_t)len);
}

FUZZ(elf)
{
	scoped(elf) elf = {0};

	if (elf_parse((const unsigned char *)text, len, &elf, err) == 0)
		vec_each (name, &elf.needed)
			assert(strlen(*name) < len);
}

FUZZ(lock)
{
	scoped(lockfile) lock = {0};

	(void)len;
	if (lockfile_parse(text, &lock, err) == 0)
		vec_each (plan, &lock)
			vec_each (component, &plan->components)
				assert(sha256_is_valid(component->sha256) && !strchr(component->name, '/') &&
				       !component_is_local(component));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t len)
{
	auto_free char *text = memcpy(xcalloc(len + 1, 1), data, len);
	struct error err;

	CALL(TARGET)(text, len, &err);
	return 0;
}
