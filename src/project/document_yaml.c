/* YAML, through libyaml. JSON is read as YAML too, because libyaml gives the line of each value. */
#include "base/text.h"
#include "project/document.h"

#include <yaml.h>

struct parser {
	yaml_parser_t yaml;
	yaml_event_t event;
	const char *path;
	struct error *err;
	struct node anchors; /* a copy of each node that has an anchor, with the anchor as its key */
	size_t cost;
};

static void parser_clear(struct parser *parser)
{
	node_clear(&parser->anchors);
	yaml_event_delete(&parser->event);
	yaml_parser_delete(&parser->yaml);
}

static int advance(struct parser *parser)
{
	const yaml_parser_t *yaml = &parser->yaml;

	yaml_event_delete(&parser->event);
	if (yaml_parser_parse(&parser->yaml, &parser->event))
		return 0;

	int line = (int)yaml->problem_mark.line + 1;

	/* For invalid UTF-8, libyaml gives an offset and no line. */
	for (size_t i = 0; yaml->error == YAML_READER_ERROR && i < yaml->problem_offset; i++)
		line += yaml->input.string.start[i] == '\n';
	return document_error(parser->err, parser->path, line, "%s", yaml->problem ?: "it is too large");
}

/* Copies count too, so that aliases cannot expand a small file into a huge tree. */
static int charge(struct parser *parser, const struct node *node, size_t steps, int depth)
{
	int line = (int)parser->event.start_mark.line + 1;

	parser->cost +=
		(node->kind == NODE_TEXT ? 1 : DOCUMENT_CONTAINER_COST) + steps / DOCUMENT_STEPS_PER_UNIT;
	if (depth > DOCUMENT_DEPTH)
		return document_error(parser->err, parser->path, line, "a value is nested too deeply");
	if (parser->cost > DOCUMENT_BUDGET)
		return document_error(parser->err, parser->path, line, "the file has too many values");
	return 0;
}

/* Leaves the key of `copy` as it is. */
static int copy_node(struct parser *parser, struct node *copy, const struct node *node, int depth)
{
	if (charge(parser, node, strlen(node->text ?: "") + strlen(node->key ?: ""), depth) < 0)
		return -1;
	copy->kind = node->kind;
	copy->line = node->line;
	copy->text = xstrdup(node->text);
	node_each (item, node) {
		struct node *child = vec_push(copy);

		child->key = xstrdup(item->key);
		if (copy_node(parser, child, item, depth + 1) < 0)
			return -1;
	}
	return 0;
}

static int follow_alias(struct parser *parser, struct node *node, int depth)
{
	if (charge(parser, node, parser->anchors.len, depth) < 0)
		return -1;
	/* Backwards, because an anchor may be defined again. */
	for (size_t i = parser->anchors.len; i--;)
		if (text_is(parser->anchors.items[i].key, (const char *)parser->event.data.alias.anchor))
			return copy_node(parser, node, &parser->anchors.items[i], depth);
	return document_error(parser->err, parser->path, node->line, "an alias has no anchor before it");
}

static int parse_node(struct parser *parser, struct node *node, int depth)
{
	const yaml_event_t *event = &parser->event;
	auto_free char *anchor = NULL;

	node->line = (int)event->start_mark.line + 1;
	if (event->type == YAML_ALIAS_EVENT)
		return follow_alias(parser, node, depth);
	if (event->type == YAML_SEQUENCE_START_EVENT) {
		node->kind = NODE_LIST;
		anchor = xstrdup((const char *)event->data.sequence_start.anchor);
	} else if (event->type == YAML_MAPPING_START_EVENT) {
		node->kind = NODE_MAP;
		anchor = xstrdup((const char *)event->data.mapping_start.anchor);
	} else if (event->type == YAML_SCALAR_EVENT) {
		if (event->data.scalar.length > DOCUMENT_LONGEST_VALUE)
			return document_error(parser->err, parser->path, node->line, "a value is too long");
		node->text = xstrdup((const char *)event->data.scalar.value);
		anchor = xstrdup((const char *)event->data.scalar.anchor);
	}
	if (charge(parser, node, 0, depth) < 0)
		return -1;
	while (node->kind != NODE_TEXT) {
		scoped(node) key = {0};

		if (advance(parser) < 0)
			return -1;
		if (event->type == YAML_SEQUENCE_END_EVENT || event->type == YAML_MAPPING_END_EVENT)
			break;
		if (node->kind == NODE_MAP &&
		    (parse_node(parser, &key, depth + 1) < 0 || advance(parser) < 0))
			return -1;

		struct node *child = vec_push(node);

		child->key = node->kind == NODE_MAP ? take(key.text) ?: xstrdup("") : NULL;
		if (parse_node(parser, child, depth + 1) < 0)
			return -1;
	}
	if (!anchor)
		return 0;

	struct node *kept = vec_push(&parser->anchors);

	kept->key = take(anchor);
	return copy_node(parser, kept, node, depth);
}

int document_parse_yaml(const char *path, const char *text, struct node *top, struct error *err)
{
	scoped(parser) parser = {.path = path, .err = err};

	if (!yaml_parser_initialize(&parser.yaml))
		abort();
	yaml_parser_set_input_string(&parser.yaml, (const unsigned char *)text, strlen(text));
	do {
		if (advance(&parser) < 0)
			return -1;
	} while (parser.event.type == YAML_STREAM_START_EVENT ||
		 parser.event.type == YAML_DOCUMENT_START_EVENT);
	if (parser.event.type == YAML_STREAM_END_EVENT)
		return 0;
	if (parse_node(&parser, top, 0) < 0 || advance(&parser) < 0 || advance(&parser) < 0)
		return -1;
	return top->kind == NODE_MAP ? 0
				     : document_error(err, path, top->line, "keys and values are expected");
}

/* How many bytes of white space or comment start here. */
static size_t blank_length(const char *at)
{
	const char *end = text_after(at, "/*") ? strstr(at + 2, "*/") : NULL;

	return end ? (size_t)(end + 2 - at) : text_after(at, "//") ? strcspn(at, "\n") : *at == '\t';
}

int document_parse_json(const char *path, const char *text, struct node *top, struct error *err)
{
	auto_free char *plain = xstrdup(text);
	bool in_string = false;

	for (char *at = plain; *at; at++) {
		size_t blank = in_string ? 0 : blank_length(at);

		if (!in_string && !blank && *at == '/')
			break;
		for (size_t i = 0; i < blank; i++)
			at[i] = at[i] == '\n' ? '\n' : ' ';
		in_string ^= *at == '"';
		/* libyaml rejects JSON's surrogate pairs and escaped slashes. */
		if (in_string && *at == '\\' && at[1] && strchr("u/", *++at))
			at[-1] = '/';
	}
	return document_parse_yaml(path, plain, top, err);
}
