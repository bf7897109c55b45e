#include "explain/log_text.h"

#include <ctype.h>

#define DIGITS "0123456789"

enum {
	ESCAPE = 0x1b
};

/* The length of the terminal's code at `at`, or 0. Pasting often loses the escape and leaves "[31m". */
static size_t colour_length(const char *at)
{
	size_t start = at[0] == ESCAPE;

	if (at[start] != '[')
		return 0;

	size_t end = start + 1 + strspn(at + start + 1, DIGITS ";?");

	if (start)
		return end + (at[end] != '\0');
	if (end == 1 || at[end] != 'm')
		return 0;
	return end + 1 + (strncmp(at + end + 1, "[K", 2) == 0 ? 2 : 0);
}

/* A newline as JSON and repr() write it. "\nvcc.exe" is a path. */
static bool is_written_newline(const char *at)
{
	return at[0] == '\\' && at[1] == 'n' && !islower((unsigned char)at[2]);
}

static size_t tidy(char *line)
{
	size_t len = 0;

	for (const char *at = line; *at;) {
		size_t colour = *at == ESCAPE || *at == '[' ? colour_length(at) : 0;

		if (colour) {
			at += colour;
		} else if (*at > ' ' && *at < 0x7f && !is_written_newline(at)) {
			line[len++] = *at++;
		} else {
			at += is_written_newline(at) ? 2 : 1;
			if (len && line[len - 1] != ' ')
				line[len++] = ' ';
		}
	}
	line[len] = '\0';
	return len;
}

/* Two plain words in a row, as in "CUDA error": there the message has begun. */
static bool is_prose(const char *at)
{
	while (isalpha((unsigned char)*at))
		at++;
	if (*at++ != ' ' || !islower((unsigned char)*at))
		return false;
	while (isalpha((unsigned char)*at))
		at++;
	return *at == ' ' || *at == ':';
}

/*
 * The length of the prefix, such as a timestamp, that a line shares with the previous one, ignoring numbers.
 */
static size_t prefix_length(const char *line, const char *previous)
{
	size_t prefix = 0;

	for (const char *at = line; *at && *previous;) {
		if ((at == line || at[-1] == ' ') && is_prose(at))
			break;
		if (isdigit((unsigned char)*at) && isdigit((unsigned char)*previous)) {
			at += strspn(at, DIGITS);
			previous += strspn(previous, DIGITS);
			continue;
		}
		if (*at != *previous)
			break;
		if (at > line &&
		    (*at == ' ' ? strchr(DIGITS "])|:>Z", at[-1]) != NULL : *at == ':' && at[-1] == ']'))
			prefix = (size_t)(at - line) + 1;
		at++;
		previous++;
	}
	return prefix;
}

static void flush(struct log_text *text, bool at_line_end)
{
	text->line[text->len] = '\0';
	text->len = 0;

	size_t len = tidy(text->line), prefix = 0;

	if (len && !text->in_long_line) {
		prefix = prefix_length(text->line, text->previous);
		*(char *)mempcpy(text->previous, text->line, len < LOG_PREFIX ? len : LOG_PREFIX) = '\0';
	}
	if (at_line_end && len > prefix && text->line[len - 1] == ' ')
		len--;
	strbuf_add(&text->clean, text->line + prefix, len - prefix);
	if (at_line_end && (len > prefix || text->in_long_line))
		strbuf_add(&text->clean, "\n", 1);
	text->in_long_line = !at_line_end;
}

void log_text_add(struct log_text *text, const char *bytes, size_t len)
{
	for (size_t i = 0; i < len; i++) {
		char byte = bytes[i];

		if (byte == '\n' || byte == '\r') {
			flush(text, true);
		} else if (byte) {
			/* A piece ends before a space or a colour where it can, so that neither is cut. */
			if (text->len == LOG_LINE || (text->len > LOG_LINE / 2 && byte == ESCAPE))
				flush(text, false);
			text->line[text->len++] = byte;
			if (text->len > LOG_LINE / 2 && byte == ' ')
				flush(text, false);
		}
	}
}
