#include "host/loader.h"
#include "base/path.h"
#include "base/text.h"
#include "host/loader_rules.h"
#include "host/system.h"

enum {
	MAX_LIBRARIES = 4096
};

struct search {
	const struct loader_rules *rules;
	const struct load_order *order;
	struct loaded *library;
};

char *loader_ldconfig(void)
{
	return path_find("ldconfig") ?: xstrdup("/sbin/ldconfig");
}

/* Whether the search ends here. The loader skips a file for another processor, but not a broken one. */
static bool try_file(const struct search *search, const char *path, const char *rule)
{
	struct loaded *library = search->library;
	scoped(elf) elf = {0};
	struct error why;
	bool is_read = elf_read(path, &elf, &why) == 0;

	if (is_read ? elf.machine != search->order->items[0].elf.machine : why.kind != ERROR_CORRUPT)
		return false;
	library->damaged = !is_read;
	library->path = xstrdup(path);
	library->rule = rule;
	library->elf = take(elf);
	return true;
}

/* $ORIGIN is the folder in which `owner` was found, even if the file there is a link. */
static char *expand(const struct search *search, const char *text, const struct loaded *owner)
{
	auto_free char *origin = path_parent(owner->path);

	return loader_rules_expand(search->rules, text, origin);
}

static bool try_folders(const struct search *search, const char *list, const char *separators,
			const struct loaded *owner, const char *rule)
{
	scoped(strv) folders = {0};

	strv_fields(&folders, list && *list ? list : NULL, separators);
	vec_each (entry, &folders) {
		auto_free char *folder = expand(search, **entry ? *entry : ".", owner);

		for (size_t len = strlen(folder); len && folder[len - 1] == '/';)
			folder[--len] = '\0';
		vec_each (subfolder, &search->rules->subfolders) {
			auto_free char *path =
				xasprintf("%s%s/%s", folder, *subfolder, search->library->name);

			if (try_file(search, path, rule))
				return true;
		}
	}
	return false;
}

/* The cache also lists builds for other processors. */
static bool try_cache(const struct search *search)
{
	const char *name = search->library->name;

	vec_each (subfolder, &search->rules->subfolders) {
		auto_free char *ending = xasprintf("%s/%s", *subfolder, name);

		vec_each (line, &search->rules->cache) {
			const char *rest = text_after(*line, name);
			const char *arrow = rest && *rest == ' ' ? strstr(rest, "=> ") : NULL;

			if (arrow && text_ends(arrow, ending) && !**subfolder == !strstr(rest, "hwcap: ") &&
			    try_file(search, arrow + 3, "ld.so.cache"))
				return true;
		}
	}
	return false;
}

static bool try_defaults(const struct search *search)
{
	vec_each (folder, &search->rules->defaults) {
		auto_free char *path = path_join(*folder, search->library->name);

		if (try_file(search, path, "default path"))
			return true;
	}
	return false;
}

static bool find(const struct search *search)
{
	const struct loaded *program = search->order->items, *parent = &program[search->library->parent];

	if (strchr(search->library->name, '/')) {
		auto_free char *path = expand(search, search->library->name, parent);

		return try_file(search, path, "path");
	}
	/* An RPATH also applies to indirect dependencies, unless the file that needs them has a RUNPATH. */
	for (const struct loaded *owner = parent; !parent->elf.runpath; owner = &program[owner->parent]) {
		if (!owner->elf.runpath && try_folders(search, owner->elf.rpath, ":", owner, "RPATH"))
			return true;
		if (owner == program)
			break;
	}
	return try_folders(search, getenv("LD_LIBRARY_PATH"), ":;", program, "LD_LIBRARY_PATH") ||
	       try_folders(search, parent->elf.runpath, ":", parent, "RUNPATH") ||
	       (!parent->elf.no_default_folders && (try_cache(search) || try_defaults(search)));
}

static bool is_loaded(const struct load_order *order, const char *name)
{
	vec_each (library, order)
		if (text_is(library->name, name) || text_is(library->elf.soname, name))
			return true;
	return false;
}

/* A preloaded file replaces any library with its soname. A file that does not load is ignored. */
static void preload(const struct loader_rules *rules, struct load_order *order, const char *list,
		    const char *rule)
{
	scoped(strv) names = {0};

	strv_split(&names, list, " \t:");
	vec_each (name, &names) {
		scoped(loaded) library = {.name = xstrdup(*name)};

		if (is_loaded(order, *name) || !find(&(struct search){rules, order, &library}) ||
		    library.damaged)
			continue;
		if (library.elf.soname)
			text_replace(&library.name, xstrdup(library.elf.soname));
		library.rule = rule;
		*vec_push(order) = take(library);
	}
}

static void preload_all(const struct loader_rules *rules, struct load_order *order)
{
	auto_free char *file = system_text("/etc/ld.so.preload");
	scoped(strv) lines = {0};

	preload(rules, order, getenv("LD_PRELOAD"), "LD_PRELOAD");
	text_lines(&lines, file ?: "");
	vec_each (line, &lines)
		preload(rules, order, *line, "ld.so.preload");
}

int loader_trace(const char *program, struct load_order *order, struct error *err)
{
	scoped(loader_rules) rules = {0};
	struct loaded *first = vec_push(order);

	first->name = xstrdup(program);
	if (elf_read(program, &first->elf, err) < 0 || loader_rules_init(&rules, err) < 0)
		return -1;

	/* The kernel follows a link to a program; dlopen() keeps the path by which it was given a library. */
	auto_free char *parent = path_parent(program);
	auto_free char *folder = realpath(parent, NULL);

	first->path = (first->elf.is_program ? realpath(program, NULL) : NULL)
			      ?: path_join(folder ?: parent, path_name(program));
	if (first->elf.needed.len)
		preload_all(&rules, order);
	for (size_t i = 0; i < order->len; i++)
		for (size_t j = 0; j < order->items[i].elf.needed.len && order->len < MAX_LIBRARIES; j++) {
			const char *name = order->items[i].elf.needed.items[j];

			if (is_loaded(order, name))
				continue;

			struct loaded library = {.name = xstrdup(name), .parent = i};

			find(&(struct search){&rules, order, &library});
			*vec_push(order) = library;
		}
	return 0;
}

void loaded_clear(struct loaded *library)
{
	free(take(library->name));
	free(take(library->path));
	elf_clear(&library->elf);
}

void load_order_clear(struct load_order *order)
{
	vec_each (library, order)
		loaded_clear(library);
	free(take(*order).items);
}
