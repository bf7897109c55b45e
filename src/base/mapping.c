#include "base/mapping.h"
#include "base/file.h"

#include <sys/mman.h>

int mapping_init(struct mapping *mapping, const char *path, struct error *err)
{
	auto_fd int fd = -1;
	int64_t size;

	if (file_open(path, &fd, &size, err) < 0)
		return -1;
	if (!size)
		return 0;

	void *data = mmap(NULL, (size_t)size, PROT_READ, MAP_PRIVATE, fd, 0);

	if (data == MAP_FAILED)
		return error_from_errno(err, "cannot read '%s'", path);
	*mapping = (struct mapping){data, (size_t)size};
	return 0;
}

void mapping_clear(struct mapping *mapping)
{
	if (mapping->data)
		munmap((void *)mapping->data, mapping->size);
}
