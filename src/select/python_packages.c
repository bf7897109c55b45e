#include "base/path.h"
#include "base/strbuf.h"
#include "select/python.h"

#include <ctype.h>
#include <dirent.h>

char *python_name(const char *text, size_t len)
{
	struct strbuf name = {0};

	for (size_t i = 0; i < len; i++)
		if (!strchr("-_.", text[i]))
			strbuf_add(&name, &(char){(char)tolower((unsigned char)text[i])}, 1);
		else if (!text_ends(strbuf_text(&name), "-"))
			strbuf_puts(&name, "-");
	return strbuf_detach(&name);
}

static void add_package(struct python_packages *packages, const char *site, const char *entry,
			const char *patterns)
{
	const char *dash = strchr(entry, '-'), *end = strrchr(entry, '.');

	if (!text_ends(entry, ".dist-info") || dash > end)
		return;

	auto_free char *name = python_name(entry, (size_t)(dash - entry));

	if (text_matches(name, patterns) && !python_packages_find(packages, name))
		*vec_push(packages) = (struct python_package){
			take(name), xstrndup(dash + 1, (size_t)(end - dash - 1)), path_join(site, entry)};
}

static int compare_packages(const void *a, const void *b)
{
	return strcmp(((const struct python_package *)a)->name, ((const struct python_package *)b)->name);
}

void python_packages_list(const struct python *python, const char *patterns, struct python_packages *packages)
{
	vec_each (site, &python->sites) {
		DIR *stream = opendir(*site);

		for (const struct dirent *entry; stream && (entry = readdir(stream));)
			add_package(packages, *site, entry->d_name, patterns);
		if (stream)
			closedir(stream);
	}
	vec_sort(packages, compare_packages);
}

const struct python_package *python_packages_find(const struct python_packages *packages, const char *pattern)
{
	vec_each (package, packages)
		if (text_matches(package->name, pattern))
			return package;
	return NULL;
}

void python_packages_clear(struct python_packages *packages)
{
	vec_each (package, packages) {
		free(package->name);
		free(package->version);
		free(package->info);
	}
	free(take(*packages).items);
}
