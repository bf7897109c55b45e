/* YAML through libyaml, and JSON too: it is YAML, and libyaml tells the line of each value. */
#include "base/text.h"
#include "project/document.h"

#include <yaml.h>

struct parser {
	yaml_parser_t yaml;
	yaml_event_t event;
	const char *path;
	struct error *err;
};

static void parser_clear(struct parser *parser)
{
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

	/* Of bytes that are not UTF-8, only the offset is told. */
	for (size_t i = 0; yaml->error == YAML_READER_ERROR && i < yaml->problem_offset; i++)
		line += yaml->input.string.start[i] == '\n';
	return document_error(parser->err, parser->path, line, "%s", yaml->problem ?: "it is too large");
}

/* An alias stays empty, so that a small file cannot grow into a huge tree. */
static int parse_node(struct parser *parser, struct node *node, int depth)
{
	const yaml_event_t *event = &parser->event;

	node->line = (int)event->start_mark.line + 1;
	node->kind = event->type == YAML_SEQUENCE_START_EVENT  ? NODE_LIST
		     : event->type == YAML_MAPPING_START_EVENT ? NODE_MAP
							       : NODE_TEXT;
	if (event->type == YAML_SCALAR_EVENT)
		node->text = xstrdup((const char *)event->data.scalar.value);
	if (depth > DOCUMENT_DEPTH)
		return document_error(parser->err, parser->path, node->line, "a value is too deep");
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
	return 0;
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
		/* YAML knows neither surrogates nor, before 1.2, an escaped slash. */
		if (in_string && *at == '\\' && at[1] && strchr("u/", *++at))
			at[-1] = '/';
	}
	return document_parse_yaml(path, plain, top, err);
}
