#include "unpack/sniff.h"

#include <sys/param.h>

enum {
	ANYWHERE = -1
};

#define MARK(at, text) at, text, sizeof(text) - 1

static const struct signature {
	ssize_t at;
	const char *text;
	size_t len;
	enum file_kind kind;
	const char *description;
} signatures[] = {
	{MARK(0, "\xfd"
		 "7zXZ\0"),
	 KIND_XZ, "an xz archive"},
	{MARK(0, "\x1f\x8b"), KIND_TAR, "a gzip archive"},
	{MARK(0, "BZh"), KIND_TAR, "a bzip2 archive"},
	{MARK(0, "\x28\xb5\x2f\xfd"), KIND_TAR, "a zstd archive"},
	{MARK(0, "PK\3\4"), KIND_ZIP, "a zip archive"},
	{MARK(0, "!<arch>\ndebian"), KIND_DEB, "a .deb package"},
	{MARK(257, "ustar"), KIND_TAR, "a tar archive"},
	{MARK(ANYWHERE, "using Makeself"), KIND_RUNFILE, "a runfile"},
	{MARK(0, "\xed\xab\xee\xdb"), KIND_OTHER, "an RPM package"},
	{MARK(0, "\177ELF"), KIND_OTHER, "a compiled program or library"},
	{MARK(0, "MZ"), KIND_OTHER, "a Windows program"},
	{MARK(0, "#!"), KIND_OTHER, "a script"},
	{MARK(ANYWHERE, "<html"), KIND_OTHER, "an HTML page"},
	{MARK(ANYWHERE, "<HTML"), KIND_OTHER, "an HTML page"},
	{MARK(ANYWHERE, "<!doctype"), KIND_OTHER, "an HTML page"},
	{MARK(ANYWHERE, "<!DOCTYPE"), KIND_OTHER, "an HTML page"},
	{MARK(0, "<?xml"), KIND_OTHER, "an XML page"},
};

static const struct signature *find(struct bytes head)
{
	for (const struct signature *mark = signatures; head.len && mark < signatures + COUNT(signatures);
	     mark++) {
		if (mark->at == ANYWHERE
			    ? memmem(head.data, MIN(head.len, SNIFF_BYTES), mark->text, mark->len) != NULL
			    : head.len >= (size_t)mark->at + mark->len &&
				      memcmp(head.data + mark->at, mark->text, mark->len) == 0)
			return mark;
	}
	return NULL;
}

enum file_kind sniff_kind(struct bytes head)
{
	return find(head) ? find(head)->kind : KIND_OTHER;
}

const char *sniff_description(struct bytes head)
{
	return find(head) ? find(head)->description
	       : head.len ? "a file of an unknown kind"
			  : "an empty file";
}
