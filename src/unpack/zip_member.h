/* One member of a zip file as a stream, inflated by ISA-L where the build has it, and else by zlib. */
#pragma once

#include "unpack/stream.h"
#include "unpack/zip_index.h"

/* All zero is ready to be opened. It may be opened again, and keeps its memory. */
struct zip_member {
	struct stream stream;
	int fd; /* borrowed */
	const struct zip_entry *entry;
	int64_t offset, end; /* of what is still to be read of the file */
	int64_t produced;
	uint32_t crc;
	bool ended;
	struct inflater *inflater;
};

/* The stream fails unless it gives the size and the CRC that the entry states. */
must_check int zip_member_open(struct zip_member *member, int fd, const struct zip_entry *entry,
			       struct error *err);
void zip_member_clear(struct zip_member *member);
