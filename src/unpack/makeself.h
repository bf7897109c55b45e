/* The shell script at the head of a runfile, read as text and never run. */
#pragma once

#include "unpack/stream.h"

struct makeself {
	size_t payload_offset;
	int64_t payload_size; /* -1 if the header does not say */
	char label[200];
	char md5[33]; /* of the payload; "" if there is none */
};

/* `head` ends in a NUL. Refuses the driver's runfile. */
must_check int makeself_parse(struct bytes head, struct makeself *header, struct error *err);
/* Reads the header and leaves the stream at the payload. */
must_check int makeself_enter(struct stream *stream, struct makeself *header, struct error *err);
