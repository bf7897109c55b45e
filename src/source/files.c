#include "source/files.h"
#include "base/file.h"
#include "base/path.h"
#include "model/lockfile.h"
#include "net/digest.h"
#include "source/kind.h"
#include "unpack/makeself.h"
#include "unpack/sniff.h"

#include <inttypes.h>

static int check_runfile(struct file_stream *file, const char *path, int64_t size, struct error *err)
{
	scoped(digest) digest = {0};
	struct makeself header;
	char md5[SHA256_TEXT];

	if (makeself_enter(&file->stream, &header, err) < 0)
		return -1;

	int64_t expected = (int64_t)header.payload_offset + header.payload_size;

	if (header.payload_size >= 0 && size < expected)
		return error_set(err,
				 "it is a runfile that is truncated: it has %" PRId64 " of %" PRId64 " bytes",
				 size, expected);
	if (!*header.md5 || size != expected || !digest_use_md5(&digest))
		return 0;
	if (digest_add_fd(&digest, file->fd, (int64_t)header.payload_offset, path, err) < 0)
		return -1;
	digest_finish(&digest, md5);
	return text_is(md5, header.md5)
		       ? 0
		       : error_set(err, "it is a runfile that is damaged: its own MD5 checksum is wrong");
}

static int recognise_library(struct file_stream *file, struct component *component, struct error *err)
{
	struct bytes head;

	if (stream_peek(&file->stream, SNIFF_BYTES, &head, err) < 0)
		return -1;
	if (sniff_kind(head) == KIND_OTHER || sniff_kind(head) == KIND_RUNFILE)
		return error_set(err, "it is %s, not a library's tar, zip or .deb", sniff_description(head));
	component->format = sniff_kind(head) == KIND_DEB ? FORMAT_DEB : FORMAT_REDIST;
	return 0;
}

static int add_file(const char *path, struct component component, struct components *components,
		    struct error *err)
{
	auto_free char *location = path_absolute(path);
	scoped(file_stream) file = {0};
	auto_fd int fd = -1;

	if (file_open(path, &fd, &component.size, err) < 0)
		return -1;
	file_stream_init(&file, fd);
	if ((component.format == FORMAT_RUNFILE ? check_runfile(&file, path, component.size, err)
						: recognise_library(&file, &component, err)) < 0)
		return error_wrap(err, "cannot use '%s'", path);
	component.location = location;
	component.version = "unknown";
	if (digest_file(path, component.sha256, err) < 0 || component_check(&component, err) < 0)
		return -1;
	if (!components_have_hash(components, component.sha256))
		components_add(components, &component);
	return 0;
}

int files_add_runfile(const char *path, struct components *components, struct error *err)
{
	return add_file(
		path,
		(struct component){.name = "toolkit", .format = FORMAT_RUNFILE, .license = "CUDA Toolkit"},
		components, err);
}

int files_add_library(const char *path, const char *name, struct components *components, struct error *err)
{
	return add_file(path, (struct component){.name = (char *)name}, components, err);
}

/* A lock records only a local file's name and hash, so only the user can say where it is. */
static int fetch(struct source *source, struct client_fetch *client_fetch, struct error *err)
{
	const struct component *archive = client_fetch->items->archive;
	const char *name = text_after(archive->location, LOCKFILE_FILE);

	(void)source;
	error_set(err, "the lock has %s %s from the file %s, which no source has", archive->name,
		  archive->version, name);
	return error_hint(err, "pass your copy of it: cudaenv install --with PATH/%s", name);
}

const struct source_kind files_kind = {.scheme = LOCKFILE_FILE, .fetch = fetch};
