#include "ui/console.h"
#include "base/interrupt.h"
#include "base/strbuf.h"
#include "base/text.h"
#include "ui/print.h"

#include <sys/param.h>

enum {
	BAR_WIDTH = 16,
	MOST_BARS = 8,
	LOG_EVERY_MS = 15000
};

struct console_row {
	enum stage stage;
	int64_t since, first_received; /* when its download was first seen, and how much it had then */
};

static bool has_bars(void)
{
	return print_width(stderr) && !text_is(getenv("TERM"), "dumb");
}

static void erase_bars(struct console *console, struct strbuf *out)
{
	if (console->lines_drawn)
		strbuf_printf(out, "\033[%dA\033[J", take(console->lines_drawn));
}

static void note(struct reporter *self, const char *text)
{
	scoped(strbuf) out = {0};

	erase_bars((struct console *)self, &out);
	fputs(strbuf_text(&out), stderr);
	print_note("%s", text);
}

static void describe_download(struct strbuf *line, const struct progress *row, const struct console_row *seen,
			      bool with_bar)
{
	int64_t elapsed = clock_ms() - seen->since;
	int64_t rate = elapsed > 0 ? MAX(row->received - seen->first_received, 0) * 1000 / elapsed : 0;
	int filled = row->size > 0 ? (int)(MIN(row->received, row->size) * BAR_WIDTH / row->size) : 0;

	if (with_bar)
		strbuf_printf(line, "[%-*.*s] ", BAR_WIDTH, filled, "================");
	strbuf_puts(line, text_size(row->received).text);
	if (row->size > 0)
		strbuf_printf(line, "/%s", text_size(row->size).text);
	if (rate)
		strbuf_printf(line, " %s/s", text_size(rate).text);
	if (rate && row->size > row->received) {
		int seconds = (int)MIN((row->size - row->received) / rate, 359999);

		strbuf_printf(line, " %d:%02d left", seconds / 60, seconds % 60);
	}
}

static void add_line(struct strbuf *out, const struct progress *row, const struct console_row *seen,
		     int width)
{
	int64_t size = row->size < 0 ? row->received : row->size;
	auto_free char *name = text_printable(row->name);
	scoped(strbuf) line = {0};

	strbuf_printf(&line, "  %-18s ", name);
	if (row->stage == STAGE_DOWNLOADING)
		describe_download(&line, row, seen, width);
	else if (row->stage != STAGE_DONE)
		strbuf_puts(&line, "unpacking");
	else
		strbuf_puts(&line, size < 0 ? "done" : text_size(size).text);
	strbuf_printf(out, "%.*s\n", width ? width - 1 : (int)line.len, line.data);
}

static void progress(struct reporter *self, const struct progress *rows, size_t count)
{
	struct console *console = (struct console *)self;
	int width = has_bars() ? print_width(stderr) : 0;
	bool logs_now = !width && console->len && clock_ms() - console->logged >= LOG_EVERY_MS;
	scoped(strbuf) out = {0};

	if (logs_now || !console->len)
		console->logged = clock_ms();
	while (console->len < count)
		vec_push(console)->stage = STAGE_WAITING;
	console->len = count;
	erase_bars(console, &out);
	for (size_t i = 0; i < count; i++) {
		if (rows[i].stage == console->items[i].stage)
			continue;
		console->items[i] = (struct console_row){rows[i].stage, clock_ms(), rows[i].received};
		if (rows[i].stage == STAGE_DONE)
			add_line(&out, &rows[i], &console->items[i], width);
	}
	for (size_t i = 0; i < count && console->lines_drawn < MOST_BARS; i++) {
		if (width ? rows[i].stage == STAGE_WAITING || rows[i].stage == STAGE_DONE
			  : !logs_now || rows[i].stage != STAGE_DOWNLOADING)
			continue;
		add_line(&out, &rows[i], &console->items[i], width);
		console->lines_drawn += width > 0;
	}
	fputs(strbuf_text(&out), stderr);
}

void console_init(struct console *console)
{
	*console = (struct console){.reporter = {note, progress}};
}

void console_clear(struct console *console)
{
	free(take(*console).items);
}
