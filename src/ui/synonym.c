#include "ui/synonym.h"
#include "base/text.h"

const struct synonym synonyms[] = {
	{"versions", "list"},
	{"ls-remote", "list", "--remote"},
	{"remove", "uninstall"},
	{0},
};

void synonym_expand(struct strv *words)
{
	const struct synonym *synonym = synonyms;
	struct strv expanded = {0};

	while (synonym->name && !(words->len && text_is(words->items[0], synonym->name)))
		synonym++;
	if (!synonym->name)
		return;
	strv_add_all(&expanded, (const char *const[]){synonym->command, synonym->option, NULL});
	strv_add_all(&expanded, (const char *const *)words->items + 1);
	strv_clear(words);
	*words = expanded;
}
