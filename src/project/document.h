/* TOML, YAML and JSON as one kind of tree, whose nodes know their line. Every scalar is kept as text. */
#pragma once

#include "base/error.h"
#include "base/strbuf.h"

/* The largest files that are read. */
#define LOCK_LIMIT (32 * MIB)
#define LIST_LIMIT (4 * MIB)
#define SCRIPT_LIMIT (1 * MIB)

enum node_kind {
	NODE_TEXT,
	NODE_LIST,
	NODE_MAP,
};

enum {
	DOCUMENT_DEPTH = 64,
	DOCUMENT_LONGEST_VALUE = 1 << 20,
	/* The most that a tree may cost, in units of about 100 bytes of memory. */
	DOCUMENT_BUDGET = 1000000,
	/* A node costs one unit. A list or a map costs this much more, for the room that it reserves. */
	DOCUMENT_CONTAINER_COST = 8,
	/* Searching this many keys, or copying this many bytes, also costs one unit. */
	DOCUMENT_STEPS_PER_UNIT = 64,
};

struct node {
	enum node_kind kind;
	int line;
	char *key; /* NULL in a list */
	char *text;
	VEC(struct node);
};

/*
 * Loads a file as UTF-8 with LF line ends, also if it was saved with a BOM, CRs or as UTF-16. It may have
 * `limit` bytes, and one line for every 32 of them.
 */
must_check int document_load_within(const char *path, int64_t limit, struct strbuf *text, struct error *err);
/* Fills `err` with the message for a file that cannot be read. */
int document_error(struct error *err, const char *path, int line, const char *format, ...) printf_like(4);

must_check int document_parse_toml(const char *path, const char *text, struct node *top, struct error *err);
must_check int document_parse_yaml(const char *path, const char *text, struct node *top, struct error *err);
/* With comments and trailing commas. */
must_check int document_parse_json(const char *path, const char *text, struct node *top, struct error *err);

/* These return an empty node or "" for a missing key. They look into YAML's merge key, `<<`, too. */
const struct node *node_member(const struct node *map, const char *key);
/* Follows keys that are joined by dots. */
const struct node *node_at(const struct node *map, const char *path);
const char *node_text(const struct node *map, const char *path);
/* Only the empty node that stands for a missing key has no line. */
#define node_exists(node) ((node)->line > 0)
#define node_each(it, parent)                                                                                \
	for (const struct node *it##_of = (parent), *it = it##_of->items;                                    \
	     it && it < it##_of->items + it##_of->len; it++)
void node_clear(struct node *node);
