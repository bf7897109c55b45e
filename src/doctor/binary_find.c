/* Finds the binaries in a wheel or a folder. */
#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "doctor/binary.h"
#include "unpack/limits.h"
#include "unpack/zip_member.h"

/* A member is unpacked into memory. The largest in use, libtorch_cuda.so, has under 2 GiB. */
#define LIMIT_MEMBER_BYTES (MIB * 1024 * 4)

enum {
	MAGIC_BYTES = 8
};

struct search {
	struct binaries *binaries;
	struct reporter *reporter;
	const char *top;
	char *real_top;
	struct strv followed; /* the targets of links that lead out of the folder */
};

static void add_if_relevant(const struct search *search, const struct mapping *file, const char *name,
			    const char *path)
{
	scoped(binary) binary = {xstrdup(name), xstrdup(path)};
	struct error problem;

	if (binary_parse(file, &binary, &problem) < 0)
		report(search->reporter, "warning: skipped %s: %s", name, problem.message);
	else if (binary_uses_cuda(&binary) || binary.links_torch)
		*vec_push(search->binaries) = take(binary);
}

/* Leaves `contents` empty unless the member is a binary. */
static int unpack_binary(struct zip_member *member, struct strbuf *contents, struct error *err)
{
	struct bytes bytes;

	if (stream_peek(&member->stream, MAGIC_BYTES, &bytes, err) < 0)
		return -1;
	if (!binary_has_magic(&(struct mapping){(const unsigned char *)bytes.data, bytes.len}))
		return 0;
	if (member->entry->size > LIMIT_MEMBER_BYTES)
		return error_set(err, "it is larger than the limit of %s",
				 text_size(LIMIT_MEMBER_BYTES).text);
	do {
		if (stream_next(&member->stream, &bytes, err) < 0)
			return -1;
		strbuf_add(contents, bytes.data, bytes.len);
	} while (bytes.len);
	return 0;
}

/* `label` goes before the names of its members. */
static int read_wheel(const struct search *search, const char *path, const char *label, struct error *err)
{
	scoped(zip_index) index = {0};
	scoped(zip_member) member = {0};
	auto_fd int fd = -1;
	int64_t size, unpacked = 0;

	if (file_open(path, &fd, &size, err) < 0)
		return -1;
	if (zip_index_read(fd, size, &index, err) < 0)
		return error_wrap(err, "cannot read '%s'", path);
	vec_each (entry, &index) {
		scoped(strbuf) contents = {0};
		auto_free char *name = xasprintf("%s%s", label, entry->name);

		if (entry->size < MAGIC_BYTES)
			continue;
		if (zip_member_open(&member, fd, entry, err) < 0 ||
		    unpack_binary(&member, &contents, err) < 0)
			return error_wrap(err, "cannot read %s in '%s'", entry->name, path);
		unpacked += member.produced;
		if (unpacked > LIMIT_UNPACKED_BYTES)
			return error_set(err, "'%s' unpacks to more than the limit of %s", path,
					 text_size(LIMIT_UNPACKED_BYTES).text);
		if (contents.len)
			add_if_relevant(search,
					&(struct mapping){(const unsigned char *)contents.data, contents.len},
					name, NULL);
	}
	return 0;
}

/* A link to a file inside the folder would list that file twice. */
static bool should_follow(struct search *search, const char *link)
{
	auto_free char *real = realpath(link, NULL);

	if (!real || path_is_folder(real) || path_below(real, search->real_top) ||
	    strv_has(&search->followed, real))
		return false;
	strv_add(&search->followed, real);
	return true;
}

static int read_file_in_folder(const struct search *search, const char *name, const char *path,
			       struct error *err)
{
	scoped(mapping) file = {0};
	auto_free char *label = xasprintf("%s/", name);

	if (text_ends(name, ".whl"))
		return read_wheel(search, path, label, err);
	if (mapping_init(&file, path, err) < 0)
		return -1;
	if (binary_has_magic(&file))
		add_if_relevant(search, &file, name, path);
	return 0;
}

static void visit(void *context, const char *name, const struct stat *info)
{
	struct search *search = context;
	auto_free char *path = path_join(search->top, name);
	struct error problem;

	if ((S_ISREG(info->st_mode) || (S_ISLNK(info->st_mode) && should_follow(search, path))) &&
	    read_file_in_folder(search, name, path, &problem) < 0)
		report(search->reporter, "warning: %s", problem.message);
}

static int read_folder(const char *top, struct binaries *binaries, struct reporter *reporter,
		       struct error *err)
{
	auto_free char *real_top = realpath(top, NULL);
	struct search search = {binaries, reporter, top, real_top};

	if (!real_top)
		return error_from_errno(err, "cannot read '%s'", top);

	int result = folder_walk(top, visit, &search, err);

	strv_clear(&search.followed);
	return result;
}

int binaries_read(const char *path, struct binaries *binaries, struct reporter *reporter, struct error *err)
{
	scoped(mapping) file = {0};

	if (path_is_folder(path))
		return read_folder(path, binaries, reporter, err);
	if (mapping_init(&file, path, err) < 0)
		return -1;
	if (file.size >= 2 && memcmp(file.data, "PK", 2) == 0)
		return read_wheel(&(struct search){binaries, reporter}, path, "", err);

	struct binary *binary = vec_push(binaries);

	binaries->is_one_file = true;
	binary->name = xstrdup(path_name(path));
	binary->path = xstrdup(path);
	return binary_parse(&file, binary, err) < 0 ? error_wrap(err, "cannot read '%s'", path) : 0;
}
