#include "explain/provider.h"
#include "base/path.h"
#include "model/library.h"

#include <fnmatch.h>

void providers_init(struct providers *providers)
{
	table_load(&providers->table, "providers.tsv");
	table_load(&providers->components, "components.tsv");
	vec_each (row, &providers->table) {
		scoped(strv) globs = {0};

		strv_split(&globs, table_cell(&providers->table, row, "names"), " ");
		vec_each (glob, &globs)
			*vec_push(providers) =
				(struct provider_glob){xstrdup(*glob), strcspn(*glob, "*?["), row};
	}
}

void providers_clear(struct providers *providers)
{
	vec_each (glob, providers)
		free(glob->text);
	table_clear(&providers->table);
	table_clear(&providers->components);
	free(take(*providers).items);
}

static const struct strv *row_of(const struct providers *providers, const char *key)
{
	vec_each (glob, providers)
		if (*key == *glob->text && strncmp(key, glob->text, glob->plain) == 0 &&
		    fnmatch(glob->text, key, 0) == 0)
			return glob->row;
	return NULL;
}

/* A library's name in any of its spellings, taken apart. */
struct spelling {
	const char *kind;
	struct short_text stem; /* "cublasLt", or "cublas_static" */
	const char *number;     /* what follows ".so." or "64_" */
};

static struct spelling spell(const char *kind, const char *stem, const char *end, const char *number)
{
	struct spelling spelling = {kind, .number = number};

	snprintf(spelling.stem.text, sizeof(spelling.stem.text), "%.*s", end > stem ? (int)(end - stem) : 0,
		 stem);
	return spelling;
}

static struct spelling spelling_of(const char *name)
{
	const char *end = name + strlen(name), *stem = text_after(name, "lib") ?: name;
	const char *shared = strstr(name, ".so"), *bits = strstr(name, "64_");

	if (text_after(name, "-l"))
		return spell("link", name + 2, end, "");
	if (text_after(name, "CUDA::"))
		return spell("cmake", name + strlen("CUDA::"), end, "");
	if (text_after(name, "CUDA_") && text_ends(name, "_LIBRARY"))
		return spell("cmake", name + strlen("CUDA_"), end - strlen("_LIBRARY"), "");
	if (shared && stem != name)
		return spell("library", stem, shared, text_after(shared, ".so.") ?: "");
	if (text_ends(name, ".dll"))
		return spell("library", name, bits ?: strchr(name, '.'), bits ? bits + strlen("64_") : "");
	if (text_ends(name, ".a") || text_ends(name, ".lib"))
		return spell("link", stem, strrchr(name, '.'), "");
	return spell("package", stem, end, "");
}

static const struct strv *row_of_library(const struct providers *providers, const char *stem)
{
	char key[100];

	snprintf(key, sizeof(key), "lib%s", stem);
	return strchr(key, '.') ? NULL : row_of(providers, text_lower(key));
}

/* A header counts by any tail of its path, so that "../include/cub/cub.cuh" is CUB's. */
static const struct strv *row_of_header(const struct providers *providers, const char *path)
{
	const struct strv *row = NULL;

	for (const char *tail = path; tail && !row; tail = strchr(tail, '/')) {
		tail += *tail == '/';
		if (strpbrk(tail, "./") && !text_after(tail, "lib") && !text_after(tail, "bin/"))
			row = row_of(providers, tail);
	}
	return row;
}

static const struct strv *identify(const struct providers *providers, const char *path,
				   struct spelling *spelling)
{
	const char *name = path_name(path);
	const struct strv *row = NULL;
	char program[100];

	*spelling = spelling_of(name);
	/* Two lines of ldd's output, mistaken for one wrapped name. */
	if (strstr(spelling->number, ".so"))
		return NULL;
	if (!text_is(spelling->kind, "package"))
		return row_of_library(providers, spelling->stem.text);
	snprintf(program, sizeof(program), "bin/%.*s", (int)strlen(name) - (text_ends(name, ".exe") ? 4 : 0),
		 name);
	if ((row = row_of(providers, program)))
		spelling->kind = "program";
	else if ((row = row_of_header(providers, path)))
		spelling->kind = "header";
	else if (name != path || strchr(name, '.'))
		return NULL;
	else if (!text_after(name, "lib") && (row = row_of(providers, name)))
		spelling->kind = "symbol";
	return row ?: row_of_library(providers, spelling->stem.text);
}

bool providers_know(const struct providers *providers, const char *name)
{
	struct spelling spelling;

	return identify(providers, name, &spelling);
}

/* Windows writes 11.0 as "110" in the names that carry a minor. */
static struct version number_of(const struct spelling *spelling, const char *name)
{
	struct version number = version_cut(version_of(spelling->number), 2);

	if (text_ends(name, ".dll") && number.part[0] >= 65)
		return (struct version){2, {number.part[0] / 10, number.part[0] % 10}};
	return number;
}

static void read_soname(const struct spelling *spelling, struct version number, struct provided *found)
{
	bool by_minor = text_is(spelling->stem.text, "nvrtc-builtins");
	/* From CUDA 12 on, "12.0" in a name is all of 12. */
	bool is_major = found->is_library || (number.part[0] >= 12 && !number.part[1] && !by_minor);
	struct version named = is_major ? version_cut(number, 1) : number;
	auto_free char *soname = xasprintf("lib%s.so.%s", spelling->stem.text, version_text(named).text);
	struct toolkit_range toolkits;

	snprintf(found->file.text, sizeof(found->file.text), "lib64/%.70s", soname);
	if (found->is_library)
		found->version = named;
	else if (soname_toolkits(soname, &toolkits))
		found->range = toolkits.cuda;
}

static bool is_optional(const struct providers *providers, const char *part)
{
	vec_each (row, &providers->components)
		if (text_is(table_cell(&providers->components, row, "alias"), part))
			return text_is(table_cell(&providers->components, row, "profile"), "full");
	return false;
}

bool providers_find(const struct providers *providers, const char *name, struct provided *found)
{
	const struct table *table = &providers->table;
	struct spelling spelling;
	const struct strv *row = identify(providers, name, &spelling), *described = row;

	if (!row)
		return false;
	vec_each (other, table)
		if (!*table_cell(table, described, "title") && text_is(other->items[0], row->items[0]))
			described = other;
	*found = (struct provided){
		.kind = spelling.kind,
		.part = row->items[0],
		.title = table_cell(table, described, "title"),
		.witness = table_cell(table, described, "witness"),
		.link = table_cell(table, described, "link"),
		.range = {.from = version_of(table_cell(table, row, "from")),
			  .to = version_of(table_cell(table, row, "to"))},
		.is_static = strstr(spelling.stem.text, "_static") && !text_is(row->items[0], "cudart"),
		.is_optional = is_optional(providers, row->items[0]),
		.is_library = library_find(row->items[0]) >= 0,
	};
	if (found->is_static)
		snprintf(found->file.text, sizeof(found->file.text), "lib64/lib%.60s.a", spelling.stem.text);
	else if (*spelling.number)
		read_soname(&spelling, number_of(&spelling, name), found);
	return true;
}
