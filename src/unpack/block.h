/*
 * Decodes the start of a compressed block that is in memory. Each function writes at most `room` bytes and
 * returns their count. Damaged input ends the output early.
 */
#pragma once

#include "base/mapping.h"

/* LZ4's block format, with no frame around it. */
size_t block_decode_lz4(const struct mapping *block, unsigned char *out, size_t room);
size_t block_decode_zstd(const struct mapping *block, unsigned char *out, size_t room);
