#include "unpack/makeself.h"
#include "base/text.h"
#include "unpack/sniff.h"

enum {
	LONGEST_HEADER = 1 << 20
};

/* The value of the first line `name=VALUE` or `name="VALUE"`, cut to the buffer. */
static void read_variable(const char *script, const char *name, char *value, size_t room)
{
	auto_free char *start = xasprintf("\n%s=", name);
	const char *at = strstr(script, start);

	at = at ? at + strlen(start) : "";
	at += *at == '"';
	snprintf(value, room, "%.*s", (int)strcspn(at, "\"\n"), at);
}

/*
 * The header's length in lines. makeself 2.4.2 and later write skip="N"; in older ones it is the script's
 * first `head -n N`.
 */
static int64_t count_lines(const char *script)
{
	const char *old_form = strstr(script, "offset=`head -n ");
	char skip[16];
	int64_t lines = 0;

	read_variable(script, "skip", skip, sizeof(skip));
	if (!text_to_count(skip, &lines) && old_form)
		lines = strtoll(old_form + strlen("offset=`head -n "), NULL, 10);
	return lines;
}

int makeself_parse(struct bytes head, struct makeself *header, struct error *err)
{
	char sizes[32], md5[40];

	if (sniff_kind(head) != KIND_RUNFILE)
		return error_set(err, "it is %s, not a runfile", sniff_description(head));
	*header = (struct makeself){.payload_size = -1};
	read_variable(head.data, "label", header->label, sizeof(header->label));
	if (strstr(header->label, "Graphics Driver") || strstr(head.data, "Makeself 1.6.0-nv")) {
		error_set(err, "it is the runfile of NVIDIA's driver, not of a CUDA toolkit");
		return error_hint(
			err,
			"cudaenv never touches the driver; a toolkit's runfile is named cuda_*_linux.run");
	}

	int64_t lines = count_lines(head.data);

	if (lines <= 0)
		return error_set(
			err, "it is a runfile that is truncated, or whose header does not say where it ends");
	for (; lines; lines--) {
		const char *end =
			memchr(head.data + header->payload_offset, '\n', head.len - header->payload_offset);

		if (!end)
			return error_set(err, "it is a runfile that is truncated inside its header");
		header->payload_offset = (size_t)(end + 1 - head.data);
	}
	read_variable(head.data, "filesizes", sizes, sizeof(sizes));
	if (strchr(sizes, ' '))
		return error_set(err, "it is a runfile with several payloads, which no CUDA toolkit has");
	text_to_count(sizes, &header->payload_size);
	read_variable(head.data, "MD5", md5, sizeof(md5));
	if (strlen(md5) == sizeof(header->md5) - 1 && md5[strspn(md5, "0")])
		memcpy(header->md5, md5, sizeof(header->md5));
	return 0;
}

int makeself_enter(struct stream *stream, struct makeself *header, struct error *err)
{
	struct bytes head;

	if (stream_peek(stream, LONGEST_HEADER, &head, err) < 0 || makeself_parse(head, header, err) < 0)
		return -1;
	stream_consume(stream, header->payload_offset);
	return 0;
}
