/* TOML 1.1. Numbers, dates and booleans stay text. The parsers that distributions carry are all C++. */
#include "base/text.h"
#include "project/document.h"

#define BARE "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-"

struct parser {
	const char *path, *at;
	int line;
	struct error *err;
	size_t cost;
};

static int fail(struct parser *parser, const char *cause)
{
	return document_error(parser->err, parser->path, parser->line, "%s", cause);
}

static int spend(struct parser *parser, size_t cost)
{
	parser->cost += cost;
	return parser->cost > DOCUMENT_BUDGET ? fail(parser, "the file has too many values") : 0;
}

static bool accept(struct parser *parser, const char *token)
{
	const char *rest = text_after(parser->at, token);

	parser->at = rest ?: parser->at;
	return rest;
}

static void skip(struct parser *parser, bool lines_too)
{
	for (;; parser->line++) {
		parser->at += strspn(parser->at, " \t");
		if (*parser->at == '#')
			parser->at += strcspn(parser->at, "\n");
		if (!lines_too || !accept(parser, "\n"))
			return;
	}
}

static int parse_escape(struct parser *parser, bool is_long, struct strbuf *text)
{
	static const char letters[] = "btnfre\"\\", meanings[] = "\b\t\n\f\r\033\"\\";
	char letter = *parser->at;
	size_t digits = letter == 'x' ? 2 : letter == 'u' ? 4 : letter == 'U' ? 8 : 0;

	if (is_long && parser->at[strspn(parser->at, " \t")] == '\n') {
		for (; *parser->at && strchr(" \t\n", *parser->at); parser->at++)
			parser->line += *parser->at == '\n';
	} else if (letter && strchr(letters, letter)) {
		strbuf_add(text, &meanings[strchr(letters, letter) - letters], 1);
		parser->at++;
	} else if (digits && strspn(parser->at + 1, "0123456789abcdefABCDEF") >= digits) {
		auto_free char *hex = xstrndup(parser->at + 1, digits);
		unsigned long code = strtoul(hex, NULL, 16);

		strbuf_printf(text, "%c", code && code < 0x80 ? (int)code : '?');
		parser->at += 1 + digits;
	} else {
		return fail(parser, "a string has an unknown escape");
	}
	return 0;
}

static int parse_string(struct parser *parser, char **out)
{
	bool is_literal = *parser->at == '\'';
	const char *three = is_literal ? "'''" : "\"\"\"", *one = three + 2;
	bool is_long = accept(parser, three);
	int first_line = parser->line;
	scoped(strbuf) text = {0};

	parser->at += !is_long;
	parser->line += is_long && accept(parser, "\n");
	/* Quotes just before the closing three belong to the text. */
	while ((is_long && *parser->at == *one && text_after(parser->at + 1, three)) ||
	       !accept(parser, is_long ? three : one)) {
		if (!*parser->at || (*parser->at == '\n' && !is_long))
			return document_error(parser->err, parser->path, first_line, "a string does not end");
		if (text.len > DOCUMENT_LONGEST_VALUE)
			return fail(parser, "a string is too long");
		parser->line += *parser->at == '\n';
		if (is_literal || !accept(parser, "\\"))
			strbuf_add(&text, parser->at++, 1);
		else if (parse_escape(parser, is_long, &text) < 0)
			return -1;
	}
	*out = strbuf_detach(&text);
	return 0;
}

/* Follows a dotted key from `*node`, creating tables on the way. A node that it creates has no line yet. */
static int parse_key(struct parser *parser, struct node **node, int *depth)
{
	do {
		auto_free char *key = NULL;
		struct node *map = *node;

		skip(parser, false);

		size_t len = strspn(parser->at, BARE);

		if (len)
			key = xstrndup(parser->at, len);
		else if (*parser->at != '"' && *parser->at != '\'')
			return fail(parser, "a key is expected");
		else if (parse_string(parser, &key) < 0)
			return -1;
		parser->at += len;
		if (map->kind == NODE_LIST && map->len)
			map = &map->items[map->len - 1];
		if (map->kind != NODE_MAP)
			return fail(parser, "a dotted key goes through a value that is not a table");
		if (++*depth > DOCUMENT_DEPTH)
			return fail(parser, "a table is nested too deeply");
		if (spend(parser,
			  map->len ? 1 + map->len / DOCUMENT_STEPS_PER_UNIT : DOCUMENT_CONTAINER_COST) < 0)
			return -1;
		map->line = map->line ?: parser->line;
		*node = (struct node *)node_member(map, key);
		if (!node_exists(*node))
			*(*node = vec_push(map)) = (struct node){NODE_MAP, .key = take(key)};
		skip(parser, false);
	} while (accept(parser, "."));
	return 0;
}

static int parse_pair(struct parser *parser, struct node *map, int depth);

static int parse_scalar(struct parser *parser, struct node *node)
{
	size_t len = strspn(parser->at, BARE "+.:");

	if (len > DOCUMENT_LONGEST_VALUE)
		return fail(parser, "a value is too long");

	/* A space may stand between a date and its time. */
	if (len == strlen("1979-05-27") && parser->at[len] == ' ' && strspn(parser->at + len + 1, "012"))
		len += 1 + strspn(parser->at + len + 1, BARE "+.:");
	node->text = xstrndup(parser->at, len);
	parser->at += len;
	return text_matches(node->text, "[0-9+-]* true false inf nan") ? 0
								       : fail(parser, "a value is expected");
}

static int parse_value(struct parser *parser, struct node *node, int depth)
{
	node->line = parser->line;
	node->kind = accept(parser, "[") ? NODE_LIST : accept(parser, "{") ? NODE_MAP : NODE_TEXT;
	if (node->kind == NODE_TEXT)
		return *parser->at == '"' || *parser->at == '\'' ? parse_string(parser, &node->text)
								 : parse_scalar(parser, node);
	if (depth > DOCUMENT_DEPTH)
		return fail(parser, "a value is nested too deeply");

	const char *end = node->kind == NODE_LIST ? "]" : "}";

	for (skip(parser, true); !accept(parser, end); skip(parser, true)) {
		if (!*parser->at)
			return document_error(parser->err, parser->path, node->line, "its '%s' is missing",
					      end);
		if (node->kind == NODE_LIST && spend(parser, node->len ? 1 : DOCUMENT_CONTAINER_COST) < 0)
			return -1;
		if ((node->kind == NODE_LIST ? parse_value(parser, vec_push(node), depth + 1)
					     : parse_pair(parser, node, depth)) < 0)
			return -1;
		skip(parser, true);
		if (!accept(parser, ",") && *parser->at && *parser->at != *end)
			return document_error(parser->err, parser->path, parser->line,
					      "',' or '%s' is expected", end);
	}
	return 0;
}

static int parse_pair(struct parser *parser, struct node *map, int depth)
{
	if (parse_key(parser, &map, &depth) < 0)
		return -1;
	if (node_exists(map))
		return fail(parser, "a key is given twice");
	if (!accept(parser, "="))
		return fail(parser, "'=' is expected");
	skip(parser, false);
	return parse_value(parser, map, depth);
}

static int parse_header(struct parser *parser, struct node **table, int *depth)
{
	bool is_list = accept(parser, "[");

	if (parse_key(parser, table, depth) < 0)
		return -1;
	if (!accept(parser, is_list ? "]]" : "]"))
		return fail(parser, "']' is expected");
	if (!node_exists(*table)) {
		(*table)->kind = is_list ? NODE_LIST : NODE_MAP;
		(*table)->line = parser->line;
	}
	if ((*table)->kind != (is_list ? NODE_LIST : NODE_MAP))
		return fail(parser, "a key is given twice");
	if (is_list) {
		struct node *element = vec_push(*table);

		*element = (struct node){NODE_MAP, parser->line};
		*table = element;
	}
	return 0;
}

int document_parse_toml(const char *path, const char *text, struct node *top, struct error *err)
{
	struct parser parser = {path, text, 1, err};
	struct node *table = top;
	int depth = 0;

	*top = (struct node){NODE_MAP, 1};
	for (skip(&parser, true); *parser.at; skip(&parser, true)) {
		bool is_header = accept(&parser, "[");

		if (is_header) {
			table = top;
			depth = 0;
		}
		if ((is_header ? parse_header(&parser, &table, &depth) : parse_pair(&parser, table, depth)) <
		    0)
			return -1;
		skip(&parser, false);
		if (*parser.at && *parser.at != '\n')
			return fail(&parser, "the line should end here");
	}
	return 0;
}
