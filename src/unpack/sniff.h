/* What a file is, by its first bytes and never by its name. */
#pragma once

#include "unpack/stream.h"

#define SNIFF_BYTES 1024

enum file_kind {
	KIND_OTHER,
	KIND_XZ,
	KIND_TAR, /* plain, or behind gzip, bzip2 or zstd */
	KIND_ZIP,
	KIND_DEB,
	KIND_RUNFILE,
};

enum file_kind sniff_kind(struct bytes head);
/* For errors: "an HTML page", "a .deb package". */
const char *sniff_description(struct bytes head);
