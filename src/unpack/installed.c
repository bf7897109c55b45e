#include "unpack/installed.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "net/digest.h"
#include "unpack/members.h"
#include "unpack/naming.h"
#include "unpack/record.h"

#include <fcntl.h>
#include <unistd.h>

#define RECORD_LIMIT (8 * MIB)

/* The licence is left out, because a wheel may have several, and installers list them in different orders. */
static void add_line(struct strv *lines, const char *place, const char *sha256)
{
	if (!text_is(place, "LICENSE") && !naming_is_static(place))
		strv_add_owned(lines, xasprintf("%s %s\n", sha256, place));
}

static void hash_lines(struct strv *lines, char sha256[SHA256_TEXT])
{
	strv_sort(lines);

	auto_free char *text = strv_join(lines, "");

	digest_text(text, strlen(text), sha256);
}

static int not_as_installed(const char *info, struct error *err)
{
	if (err->kind == ERROR_INTERRUPTED)
		return -1;
	err->kind = ERROR_CORRUPT;
	error_wrap(err, "%.*s has changed since it was installed", (int)(strlen(info) - strlen(".dist-info")),
		   info);
	return error_hint(err, "reinstall that package, or name another source with --source");
}

static int read_record(const char *info, struct listing *files, struct error *err)
{
	auto_free char *path = path_join(info, "RECORD");
	scoped(strbuf) text = {0};

	if (file_read(path, RECORD_LIMIT, &text, err) < 0 || record_parse(strbuf_text(&text), files, err) < 0)
		return not_as_installed(info, err);
	return 0;
}

int installed_identify(const char *info, char sha256[SHA256_TEXT], struct error *err)
{
	auto_free char *site = path_parent(info);
	scoped(listing) files = {0};
	scoped(strv) lines = {0};

	if (read_record(info, &files, err) < 0)
		return -1;
	vec_each (file, &files) {
		auto_free char *path = path_join(site, file->path);
		auto_free char *place = naming_wheel(file->path);
		int64_t size = file_size(path);

		if (size != file->size) {
			error_set(err, "'%s' %s", file->path,
				  size < 0 ? "is missing" : "differs from its RECORD");
			return not_as_installed(info, err);
		}
		add_line(&lines, place, file->sha256);
	}
	hash_lines(&lines, sha256);
	return 0;
}

/*
 * Returns 1 if the file system could share the data. Never a hard link: editing one file would change the
 * other.
 */
static int reflink(int from, const struct writer *writer, struct listed *entry, struct error *err)
{
	auto_free char *path = path_join(writer->folder, entry->path);

	if (folder_make_parent(path, err) < 0)
		return -1;

	auto_fd int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, entry->executable ? 0555 : 0444);

	if (fd < 0)
		return error_from_errno(err, "cannot create '%s'", path);
	if (os_reflink(fd, from) < 0)
		return file_remove(path, err);
	entry->size = file_size(path);
	return fd_close(&fd, path, err) < 0 || digest_file(path, entry->sha256, err) < 0 ? -1 : 1;
}

static void place_member(const char *name, struct place *place)
{
	place->path = naming_wheel(name);
}

static int copy_file(struct unpack *unpack, const char *info, const struct listed *file, bool *reflinks,
		     struct error *err)
{
	auto_free char *site = path_parent(info);
	auto_free char *path = path_join(site, file->path);
	scoped(place) place = {0};
	scoped(file_stream) data = {0};
	struct writer *writer =
		members_writer(unpack, &(struct walk){.place = place_member}, file->path, &place);
	auto_fd int fd = -1;
	struct stat status;

	if (!writer)
		return 0;
	if (file_open(path, &fd, &(int64_t){0}, err) < 0)
		return not_as_installed(info, err);
	if (writer_reserve(writer, place.path, fstat(fd, &status) == 0 && status.st_mode & S_IXUSR, err) < 0)
		return -1;

	struct listed *entry = &writer->files.items[writer->files.len - 1];
	int shared = *reflinks ? reflink(fd, writer, entry, err) : 0;

	*reflinks = shared;
	file_stream_init(&data, fd);
	if (shared < 0 || (!shared && writer_fill(writer, writer->files.len - 1, &data.stream, err) < 0))
		return -1;
	if (text_is(entry->sha256, file->sha256))
		return 0;
	error_set(err, "'%s' differs from its RECORD", file->path);
	return not_as_installed(info, err);
}

static int copy_files(struct unpack *unpack, const char *info, struct error *err)
{
	scoped(listing) files = {0};
	bool reflinks = true;

	if (read_record(info, &files, err) < 0)
		return -1;
	vec_each (file, &files)
		if (copy_file(unpack, info, file, &reflinks, err) < 0)
			return -1;
	return 0;
}

static int unpack_file(struct unpack *unpack, const char *path, struct error *err)
{
	auto_fd int fd = -1;

	if (file_open(path, &fd, &(int64_t){0}, err) < 0)
		return -1;
	unpack->fd = fd;
	unpack->trusted = false;
	return unpack_archive(unpack, err);
}

int installed_unpack(struct unpack *unpack, const char *path, const char *sha256, struct error *err)
{
	scoped(strv) lines = {0};
	char found[SHA256_TEXT];

	if ((path_is_folder(path) ? copy_files : unpack_file)(unpack, path, err) < 0)
		return -1;
	vec_each (part, unpack)
		vec_each (file, &part->writer.files)
			add_line(&lines, file->path, file->sha256);
	hash_lines(&lines, found);
	if (text_is(found, sha256))
		return 0;
	return error_of(err, ERROR_CORRUPT, "its contents differ from what the lock or the receipt records");
}
