#include "unpack/writer.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "net/digest.h"
#include "unpack/readahead.h"

#include <errno.h>
#include <fcntl.h>
#include <search.h>

/* Beyond this size, a file is decoded in another thread than the one that hashes and writes it. */
#define LARGE (4 * MIB)
/* Writing back this much at a time leaves little for the sync at the end to wait for. */
#define WRITE_BACK (16 * MIB)

struct node {
	const char *path;
	size_t index;
};

static int compare(const void *a, const void *b)
{
	return strcmp(((const struct node *)a)->path, ((const struct node *)b)->path);
}

const struct listed *writer_find(const struct writer *writer, const char *path)
{
	struct node **found = tfind(&(struct node){.path = path}, &writer->by_path, compare);

	return found ? &writer->files.items[(*found)->index] : NULL;
}

static void record(struct writer *writer, const char *path, struct listed entry)
{
	struct node *node = xmalloc(sizeof(*node));

	entry.path = xstrdup(path);
	*node = (struct node){entry.path, writer->files.len};
	*vec_push(&writer->files) = entry;
	if (!tsearch(node, &writer->by_path, compare))
		abort();
}

static int refuse_second(const struct writer *writer, const char *path, struct error *err)
{
	return writer_find(writer, path) ? error_set(err, "it holds '%s' twice", path) : 0;
}

static int pour(struct stream *data, int fd, const char *full, struct listed *entry, struct error *err)
{
	scoped(digest) digest = {0};
	scoped(readahead) readahead = {0};
	int64_t written_back = 0;

	for (struct bytes bytes;; entry->size += (int64_t)bytes.len) {
		if (entry->size >= LARGE && data != &readahead.stream) {
			if (readahead_init(&readahead, data, err) < 0)
				return -1;
			data = &readahead.stream;
		}
		if (stream_next(data, &bytes, err) < 0)
			return -1;
		if (!bytes.len)
			break;
		digest_add(&digest, bytes.data, bytes.len);
		if (fd_write(fd, bytes.data, bytes.len, full, err) < 0)
			return -1;
		if (entry->size - written_back >= WRITE_BACK) {
			os_write_back(fd, written_back, entry->size - written_back);
			written_back = entry->size;
		}
	}
	digest_finish(&digest, entry->sha256);
	return 0;
}

int writer_reserve(struct writer *writer, const char *path, bool executable, struct error *err)
{
	if (refuse_second(writer, path, err) < 0)
		return -1;
	record(writer, path, (struct listed){.executable = executable});
	return 0;
}

int writer_fill(struct writer *writer, size_t number, struct stream *data, struct error *err)
{
	struct listed *entry = &writer->files.items[number];
	auto_free char *full = path_join(writer->folder, entry->path);

	if (folder_make_parent(full, err) < 0)
		return -1;

	auto_fd int fd = open(full, O_WRONLY | O_CREAT | O_EXCL | O_NOFOLLOW | O_CLOEXEC,
			      entry->executable ? 0555 : 0444);

	if (fd < 0 && errno == EEXIST)
		return error_set(err,
				 "its '%s' collides with a folder, or with a name in another letter case",
				 entry->path);
	if (fd < 0)
		return error_from_errno(err, "cannot create '%s'", full);
	return pour(data, fd, full, entry, err) < 0 ? -1 : fd_close(&fd, full, err);
}

int writer_add_file(struct writer *writer, const char *path, bool executable, struct stream *data,
		    struct error *err)
{
	if (writer_reserve(writer, path, executable, err) < 0)
		return -1;
	return writer_fill(writer, writer->files.len - 1, data, err);
}

int writer_add_copy(struct writer *writer, const char *path, const struct writer *holder,
		    const struct listed *original, struct error *err)
{
	auto_free char *from = path_join(holder->folder, original->path);
	auto_free char *to = path_join(writer->folder, path);

	if (refuse_second(writer, path, err) < 0 || folder_make_parent(to, err) < 0 ||
	    file_share(from, to, original->executable ? 0555 : 0444, &(struct sharing){0}, err) < 0)
		return -1;
	record(writer, path, *original);
	return 0;
}

void writer_add_link(struct writer *writer, const char *path, const char *target)
{
	if (!writer_find(writer, path))
		record(writer, path, (struct listed){.target = xstrdup(target)});
}

void writer_clear(struct writer *writer)
{
	while (writer->by_path) {
		auto_free struct node *top = *(struct node **)writer->by_path;

		tdelete(top, &writer->by_path, compare);
	}
	listing_clear(&writer->files);
	free(take(writer->folder));
}
