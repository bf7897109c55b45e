#include "unpack/members.h"
#include "base/path.h"
#include "unpack/limits.h"
#include "unpack/naming.h"

enum {
	TAR_RECORD = 512
};

void place_clear(struct place *place)
{
	free(take(place->component));
	free(take(place->path));
}

static int refuse(const char *name, const char *why, struct error *err)
{
	auto_free char *shown = text_escape(name, strlen(name));

	error_set(err, "its member '%s' %s", shown, why);
	return -1;
}

static int check_name(const char *name, char **normal, struct error *err)
{
	scoped(strv) parts = {0};

	if (strlen(name) > LIMIT_PATH_BYTES)
		return refuse(name, "has a name longer than the limit", err);
	strv_split(&parts, name, "/");
	if (*name == '/' || strv_has(&parts, ".."))
		return refuse(name, "lies outside the archive", err);
	if (text_has_control(name))
		return refuse(name, "has a control character in its name", err);
	if (os_name_fault(name)) {
		auto_free char *why = xasprintf("cannot be a file here: %s", os_name_fault(name));

		return refuse(name, why, err);
	}
	*normal = path_normalize(name);
	return 0;
}

static int count(struct unpack *unpack, const struct member *member, struct error *err)
{
	if (++unpack->entries > LIMIT_ENTRIES)
		return error_set(err, "it has more than the limit of %d entries", LIMIT_ENTRIES);
	if (member->size > LIMIT_UNPACKED_BYTES - unpack->bytes)
		return error_set(err, "it unpacks to more than the limit of %d GiB",
				 (int)(LIMIT_UNPACKED_BYTES >> 30));
	unpack->bytes += member->size;
	return watch_wait(unpack->watch, (unpack->bytes - LIMIT_UNPROVEN_HEAD_START) / LIMIT_UNPROVEN_GROWTH,
			  NULL, err);
}

/* The archive format that a member's name reveals. No name identifies FORMAT_REDIST. */
static enum format format_shown_by(const char *name)
{
	auto_free char *top = xstrndup(name, strcspn(name, "/"));

	return text_matches(top, "info pkg-*.tar.* info-*.tar.*") ? FORMAT_CONDA
	       : text_ends(top, ".dist-info")                     ? FORMAT_WHEEL
	       : text_is(top, "debian-binary")                    ? FORMAT_DEB
								  : FORMAT_REDIST;
}

int members_admit(struct unpack *unpack, const struct member *member, char **name, struct error *err)
{
	if (count(unpack, member, err) < 0 || check_name(member->name, name, err) < 0)
		return -1;
	if (unpack->found == FORMAT_REDIST)
		unpack->found = format_shown_by(*name);
	return member->type == MEMBER_SPECIAL ? refuse(*name, "is a device or a FIFO", err) : 0;
}

/* NULL if the member is left out. */
static struct writer *find_writer(struct unpack *unpack, const struct walk *walk, const char *name,
				  struct place *place)
{
	if (walk->place)
		walk->place(name, place);
	if (!place->path || !listed_path_is_valid(place->path))
		return NULL;
	unpack->has_static |= naming_is_static(place->path);
	vec_each (part, unpack)
		if (text_is(part->component, place->component) &&
		    part->is_static == naming_is_static(place->path))
			return &part->writer;
	return NULL;
}

struct writer *members_writer(struct unpack *unpack, const struct walk *walk, const char *name,
			      struct place *place)
{
	struct writer *writer = find_writer(unpack, walk, name, place);

	/* Every package in a bundle has its own copy of the licence. */
	if (writer && (walk->keeps_first || text_is(place->path, "LICENSE")) &&
	    writer_find(writer, place->path))
		return NULL;
	return writer;
}

static int add_symlink(struct writer *writer, const struct walk *walk, const struct member *member,
		       const char *name, const char *path, struct error *err)
{
	auto_free char *joined = xasprintf("%s/../%s", name, member->target);
	auto_free char *resolved = path_normalize(joined);
	scoped(place) target = {0};

	if (*member->target && *member->target != '/' && strlen(resolved) <= LIMIT_PATH_BYTES &&
	    listed_path_is_valid(resolved))
		walk->place(resolved, &target);
	if (!target.path)
		return walk->drops_outer_links || *member->target == '/'
			       ? 0
			       : refuse(name, "is a link that leads outside the archive", err);
	/*
	 * A link between two layouts, such as lib64 -> targets/x86_64-linux/lib, points to itself after
	 * renaming.
	 */
	if (listed_path_is_valid(target.path) && !text_is(target.path, path))
		writer_add_link(writer, path, target.path);
	return 0;
}

static int add_hard_link(struct unpack *unpack, struct writer *writer, const struct walk *walk,
			 const struct member *member, const char *path, struct error *err)
{
	auto_free char *name = NULL;
	scoped(place) place = {0};

	if (check_name(member->target, &name, err) < 0)
		return refuse(member->name, "is a hard link that leads outside the archive", err);

	const struct writer *holder = find_writer(unpack, walk, name, &place);
	const struct listed *original = holder ? writer_find(holder, place.path) : NULL;

	if (!original)
		return refuse(member->name, "is a hard link to something that is not unpacked", err);
	if (!original->target)
		return writer_add_copy(writer, path, holder, original, err);
	writer_add_link(writer, path, original->target);
	return 0;
}

static int add_member(struct unpack *unpack, const struct walk *walk, const struct member *member,
		      const char *name, struct error *err)
{
	scoped(place) place = {0};
	struct writer *writer = members_writer(unpack, walk, name, &place);

	if (!writer)
		return 0;
	if (member->type == MEMBER_SYMLINK)
		return add_symlink(writer, walk, member, name, place.path, err);
	if (member->type == MEMBER_HARD_LINK)
		return add_hard_link(unpack, writer, walk, member, place.path, err);
	/* The member's data and the next header will be read. */
	if (walk->xz)
		xz_file_expect(walk->xz, member->offset + member->size + TAR_RECORD);
	return writer_add_file(writer, place.path, member->executable, member->data, err);
}

int members_unpack(struct unpack *unpack, struct reader *reader, const struct walk *walk, struct error *err)
{
	if (walk->depth > LIMIT_NESTING)
		return error_set(err, "it nests archives deeper than the limit");
	for (struct member member;;) {
		auto_free char *name = NULL;

		if (reader_next(reader, &member, err) < 0)
			return -1;
		if (member.type == MEMBER_END)
			return 0;
		if (members_admit(unpack, &member, &name, err) < 0)
			return -1;
		if (unpack->format == FORMAT_REDIST && !unpack->labels.len && *name)
			strv_add_owned(&unpack->labels, xstrndup(name, strcspn(name, "/")));

		int nested = member.type == MEMBER_FILE && walk->open_nested
				     ? walk->open_nested(unpack, walk, name, member.data, err)
				     : 0;

		if (nested < 0 || (!nested && member.type != MEMBER_FOLDER &&
				   add_member(unpack, walk, &member, name, err) < 0))
			return -1;
	}
}

int members_unpack_stream(struct unpack *unpack, struct stream *stream, const struct walk *walk,
			  struct error *err)
{
	scoped(reader) reader = {0};

	return reader_open(&reader, stream, err) < 0 ? -1 : members_unpack(unpack, &reader, walk, err);
}
