#include "project/architectures.h"

#include <ctype.h>

static void add(struct architectures *architectures, const char *name)
{
	struct version cc = version_cut(version_of(name), 2);
	const struct table *gpus = &architectures->gpus;

	if (cc.count == 1)
		cc = (struct version){2, {cc.part[0] / 10, cc.part[0] % 10}};
	if (!gpus->len)
		table_load(&architectures->gpus, "gpus.tsv");

	const struct strv *row = table_find(gpus, version_text(cc).text);
	struct range cuda = {version_of(table_cell(gpus, row, "first")),
			     version_of(table_cell(gpus, row, "last"))};

	/* sm_90a came later than sm_90. */
	if (text_after(name, "90a"))
		cuda.from = version_of("12.0");
	architectures->cuda = range_intersect(architectures->cuda, cuda);
}

void architectures_add_list(struct architectures *architectures, const char *list)
{
	for (; *(list += strspn(list, ";, \t\"'")); list += strcspn(list, ";, \t\"'"))
		add(architectures, list);
}

void architectures_add_flags(struct architectures *architectures, const char *flags)
{
	for (const char *at = flags; *at; at++) {
		const char *name = text_after(at, "sm_") ?: text_after(at, "compute_");

		/* After '=' or a space it is a flag's value, and not part of a file's name. */
		if (name && isdigit((unsigned char)*name) && at > flags && strchr("= [,\"", at[-1]) &&
		    !strchr("./_", name[strspn(name, "0123456789af")] ?: ' '))
			add(architectures, name);
	}
}

void architectures_clear(struct architectures *architectures)
{
	table_clear(&architectures->gpus);
}
