/* Debian packages of a library, and local repositories, which hold such packages for several CUDA majors. */
#include "base/path.h"
#include "unpack/members.h"

enum {
	LONGEST_CONTROL = 65536
};

static void place_member(const char *name, struct place *place)
{
	static const char *const folders[] = {"include", "lib"};

	if (text_matches(name, "usr/share/doc/*/copyright"))
		place->path = xstrdup("LICENSE");
	for (size_t i = 0; i < COUNT(folders); i++) {
		const char *rest = path_below(text_after(name, "usr/") ?: "", folders[i]);

		if (rest && text_matches(rest, "*-linux-gnu/*"))
			rest = strchr(rest, '/') + 1;
		if (rest && *rest)
			place->path = path_join(folders[i], rest);
	}
}

static int open_package(struct unpack *unpack, struct stream *file, int depth, struct error *err);

static int open_inner_package(struct unpack *unpack, const struct walk *walk, const char *name,
			      struct stream *data, struct error *err)
{
	/* The JIT packages are a smaller cuDNN under the same file names. */
	if (!text_matches(name, "var/*/lib*.deb") || text_matches(path_name(name), "*samples* *-jit-*"))
		return 0;
	return open_package(unpack, data, walk->depth + 1, err) < 0 ? -1 : 1;
}

/* Adds the label "NAME VERSION". */
static int read_control(struct unpack *unpack, const struct walk *walk, const char *name, struct stream *data,
			struct error *err)
{
	scoped(strv) lines = {0};
	const char *package = "", *version = "";
	struct bytes text;

	(void)walk;
	if (!text_is(name, "control"))
		return 0;
	if (stream_peek(data, LONGEST_CONTROL, &text, err) < 0)
		return -1;
	text_lines(&lines, text.data);
	vec_each (line, &lines) {
		package = text_after(*line, "Package: ") ?: package;
		version = text_after(*line, "Version: ") ?: version;
	}

	auto_free char *label = xasprintf("%s %s", package, version);

	strv_add_owned(&unpack->labels, text_escape(label, strlen(label)));
	return 1;
}

/*
 * The CUDA version is in the name of libcudnn9-cuda-12, but in the version of libcudnn8: 8.9.7.29-1+cuda12.2.
 */
static bool is_for_another_cuda(const struct unpack *unpack)
{
	const char *label = unpack->labels.len ? unpack->labels.items[unpack->labels.len - 1] : "";
	const char *mark = strstr(label, "-cuda-") ?: strstr(label, "+cuda");

	return mark && !strstr(label, "-repo-") &&
	       version_of(mark + strcspn(mark, "0123456789")).part[0] != unpack->cuda_major;
}

static int open_tar(struct unpack *unpack, const struct walk *walk, const char *name, struct stream *data,
		    struct error *err)
{
	struct walk inner = {.depth = walk->depth, .drops_outer_links = true};

	if (text_after(name, "control.tar")) {
		inner.open_nested = read_control;
	} else if (text_after(name, "data.tar") && !is_for_another_cuda(unpack)) {
		inner.open_nested = open_inner_package;
		inner.place = place_member;
	} else {
		return 0;
	}
	return members_unpack_stream(unpack, data, &inner, err) < 0 ? -1 : 1;
}

static int open_package(struct unpack *unpack, struct stream *file, int depth, struct error *err)
{
	return members_unpack_stream(unpack, file, &(struct walk){.open_nested = open_tar, .depth = depth},
				     err);
}

int unpack_deb(struct unpack *unpack, struct stream *file, struct error *err)
{
	return open_package(unpack, file, 0, err);
}
