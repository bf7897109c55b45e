#include "ops/progress.h"
#include "base/text.h"

#include <sys/param.h>

static void note(struct reporter *self, const char *text)
{
	struct reporter *next = ((struct progress_totals *)self)->next;

	next->note(next, text);
}

static void add_row(struct progress *sum, const struct progress *row)
{
	sum->stage = sum->stage == STAGE_DOWNLOADING || row->stage == STAGE_DOWNLOADING
			     ? STAGE_DOWNLOADING
			     : MIN(sum->stage, row->stage);
	sum->received += row->received;
	sum->size = sum->size < 0 || row->size < 0 ? -1 : sum->size + row->size;
}

static void progress(struct reporter *self, const struct progress *rows, size_t count)
{
	struct reporter *next = ((struct progress_totals *)self)->next;
	auto_free struct progress *sums = xcalloc(count + 1, sizeof(*sums));
	size_t names = 0;

	for (size_t i = 0; i < count; i++) {
		size_t same = 0;

		while (same < names && !text_is(sums[same].name, rows[i].name))
			same++;
		if (same < names)
			add_row(&sums[same], &rows[i]);
		else
			sums[names++] = rows[i];
	}
	next->progress(next, sums, names);
}

struct progress_totals progress_totals_of(struct reporter *next)
{
	return (struct progress_totals){{note, progress}, next};
}
