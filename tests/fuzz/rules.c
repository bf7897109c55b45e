#include "explain/rules.h"
#include "fuzz.h"

FUZZ
{
	scoped(table) stanzas = {0};

	if (rules_parse(&stanzas, text, err) < 0)
		return;
	vec_each (stanza, &stanzas)
		assert(stanza->len == stanzas.columns.len);
	assert(!stanzas.len || !stanza_is(stanzas.items, "case"));
}
