/* Limits on archives. Each is several times what NVIDIA's largest files need. */
#pragma once

#include "base/memory.h"

#define LIMIT_ENTRIES 200000
#define LIMIT_UNPACKED_BYTES (MIB * 1024 * 32)
/*
 * Until its hash is verified, an archive may unpack to at most this many times the bytes received. Then it
 * waits for more.
 */
#define LIMIT_UNPROVEN_GROWTH 32
#define LIMIT_UNPROVEN_HEAD_START (MIB * 256)
#define LIMIT_PATH_BYTES 1024
#define LIMIT_DECODER_MEMORY (MIB * 128)
#define LIMIT_ZIP_DIRECTORY (MIB * 16)
#define LIMIT_XZ_BLOCKS 200000
/* Archives inside archives: a .deb's data inside a local repository's is the deepest that NVIDIA makes. */
#define LIMIT_NESTING 1
