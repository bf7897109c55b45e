/*
 * The wheels that one source has: an index behind pip or uv, a folder, or a Python environment. Each of those
 * fills in a `wheel_index_kind`; wheels.c decides, for all of them, which wheels make up a release or a
 * library.
 */
#pragma once

#include "source/source.h"

/* The package that pins a release's wheels. */
#define TOOLKIT_BUNDLE "cuda-toolkit"

struct wheel {
	char *name;          /* as python_name gives it */
	char *version;       /* as the package spells it: 1.6.0.post1 */
	char *path;          /* of the file, or of an installed one's dist-info; NULL at an index */
	bool is_placeholder; /* a source package, whose build would download the wheel from elsewhere */

	/* These are set once the wheel has been picked. */
	char sha256[SHA256_TEXT];
	int64_t size;
	struct timespec hashed_at; /* as in struct component */
	struct strv requires;      /* of a bundle: its Requires-Dist lines */
	bool is_damaged;           /* if set, searches skip it */
};

struct picked_wheels {
	VEC(struct wheel *);
};

struct wheel_index;

struct wheel_index_kind {
	/*
	 * Adds the wheels of these names. A kind without `fetch_details` adds all its wheels, and is called
	 * only once.
	 */
	int (*list)(struct wheel_index *wheel_index, const struct strv *names, struct error *err);
	/*
	 * A kind defines one of these two. `fetch_details` adds the newest wheel for each "NAME=VERSION", in
	 * full.
	 */
	int (*read_details)(struct wheel_index *wheel_index, const struct picked_wheels *wheels,
			    struct error *err);
	int (*fetch_details)(struct wheel_index *wheel_index, const struct strv *picks, struct error *err);
	/* Its wheels were not collected for cudaenv, so they need not belong to one release. */
	bool is_environment;
};

struct wheel_index {
	VEC(struct wheel);
	const struct wheel_index_kind *kind;
	const struct sources *owner;
	const char *shown; /* the source's; a folder's path */
	const struct platform *platform;
	struct strv asked; /* the names and picks that are known */
	struct table releases;
	size_t python;   /* how many interpreters have turned out to lack pip */
	char *uv_python; /* the interpreter that uv uses, once it has been asked; "" if it found none */
};

extern const struct wheel_index_kind pip_index, folder_index, venv_index;

/* The processor's name in wheel tags, or NULL if cudaenv does not support wheels for this platform. */
const char *wheel_index_processor(const struct platform *platform);
/* Discards anything cached for another platform. */
must_check int wheel_index_set_platform(struct wheel_index *wheel_index, const struct platform *platform,
					struct error *err);
/*
 * These two may reallocate the list of wheels, which invalidates pointers into it. A pick is "NAME=VERSION",
 * where the version may be only the start of one.
 */
must_check int wheel_index_list(struct wheel_index *wheel_index, const struct strv *names, struct error *err);
must_check int wheel_index_pick(struct wheel_index *wheel_index, const struct strv *picks, struct error *err);
/* The newest real wheel whose version starts with `version`, or NULL. */
struct wheel *wheel_index_find(const struct wheel_index *wheel_index, const char *name,
			       struct version version);
/* The same for a pick; NULL for "". */
struct wheel *wheel_index_find_pick(const struct wheel_index *wheel_index, const char *pick);
void wheel_index_clear(struct wheel_index *wheel_index);

/* Returns NULL for a pre-release, or for a 0.0.* version, which only reserves the package name. */
struct wheel *wheel_index_add(struct wheel_index *wheel_index, const char *name, const char *version);
/* The same by a file's name; NULL also for another platform's. */
struct wheel *wheel_index_add_file(struct wheel_index *wheel_index, const char *file);
void wheel_read_metadata(struct wheel *wheel, const char *text);

struct pin_on_wheel {
	struct version version; /* empty if the bundle does not name it */
	bool or_later;
};

/* What a bundle that has been picked requires of a wheel. */
struct pin_on_wheel wheel_pin(const struct wheel *bundle, const char *name);
