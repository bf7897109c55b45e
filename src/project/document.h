/* TOML, YAML and JSON as one kind of tree, whose nodes know their line. Every scalar is kept as text. */
#pragma once

#include "base/error.h"
#include "base/strbuf.h"

enum node_kind {
	NODE_TEXT,
	NODE_LIST,
	NODE_MAP,
};

enum {
	DOCUMENT_DEPTH = 64
};

struct node {
	enum node_kind kind;
	int line;
	char *key; /* NULL in a list */
	char *text;
	VEC(struct node);
};

/* A project's file as UTF-8 with plain line ends, also if it was saved with a BOM, CRs or as UTF-16. */
must_check int document_load(const char *path, struct strbuf *text, struct error *err);
/* The one way to say that a file cannot be read. */
int document_error(struct error *err, const char *path, int line, const char *format, ...) printf_like(4);

must_check int document_parse_toml(const char *path, const char *text, struct node *top, struct error *err);
must_check int document_parse_yaml(const char *path, const char *text, struct node *top, struct error *err);
/* With comments and trailing commas. */
must_check int document_parse_json(const char *path, const char *text, struct node *top, struct error *err);

/* Each gives an empty node or "" for what is not there. */
const struct node *node_member(const struct node *map, const char *key);
/* Follows keys that are joined by dots. */
const struct node *node_at(const struct node *map, const char *path);
const char *node_text(const struct node *map, const char *path);
/* Whether a list holds this text. */
bool node_holds(const struct node *list, const char *text);
/* A node that is there has a line. */
#define node_exists(node) ((node)->line > 0)
#define node_each(it, parent)                                                                                \
	for (const struct node *it##_of = (parent), *it = it##_of->items;                                    \
	     it && it < it##_of->items + it##_of->len; it++)
void node_clear(struct node *node);
