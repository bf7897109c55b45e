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
		else if (!name.len || name.data[name.len - 1] != '-')
			strbuf_puts(&name, "-");
	return strbuf_detach(&name);
}

static int compare_packages(const void *a, const void *b)
{
	return strcmp(((const struct python_package *)a)->name, ((const struct python_package *)b)->name);
}

static void package_clear(struct python_package *package)
{
	free(package->name);
	free(package->version);
	free(package->info);
}

/* `known` is the number of packages from earlier sites, which are sorted and take precedence. */
static void add_package(struct python_packages *packages, const char *site, const char *entry,
			const char *patterns, size_t known)
{
	const char *dash = strchr(entry, '-'), *end = strrchr(entry, '.');

	if (!text_ends(entry, ".dist-info") || dash > end)
		return;

	auto_free char *name = python_name(entry, (size_t)(dash - entry));

	if (text_matches(name, patterns) &&
	    !(known && bsearch(&(struct python_package){name}, packages->items, known,
			       sizeof(*packages->items), compare_packages)))
		*vec_push(packages) = (struct python_package){
			take(name), xstrndup(dash + 1, (size_t)(end - dash - 1)), path_join(site, entry)};
}

/* An interrupted upgrade can leave two dist-info folders for one package. */
static void sort_unique(struct python_packages *packages)
{
	size_t kept = 0;

	vec_sort(packages, compare_packages);
	vec_each (package, packages)
		if (kept && text_is(packages->items[kept - 1].name, package->name))
			package_clear(package);
		else
			packages->items[kept++] = *package;
	packages->len = kept;
}

void python_packages_list(const struct python *python, const char *patterns, struct python_packages *packages)
{
	sort_unique(packages);
	vec_each (site, &python->sites) {
		DIR *stream = opendir(*site);
		size_t known = packages->len;

		if (!stream)
			continue;
		for (const struct dirent *entry; (entry = readdir(stream));)
			add_package(packages, *site, entry->d_name, patterns, known);
		closedir(stream);
		sort_unique(packages);
	}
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
	vec_each (package, packages)
		package_clear(package);
	free(take(*packages).items);
}
