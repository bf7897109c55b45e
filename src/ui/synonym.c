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
	for (const struct synonym *synonym = synonyms; words->len && synonym->name; synonym++)
		if (text_is(words->items[0], synonym->name)) {
			text_replace(&words->items[0], xstrdup(synonym->command));
			if (synonym->option)
				strv_insert(words, 1, synonym->option);
		}
}
