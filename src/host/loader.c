#include "host/loader.h"
#include "base/path.h"
#include "base/process.h"
#include "base/text.h"

enum {
	MAX_LIBRARIES = 4096
};

char *loader_ldconfig(void)
{
	return path_find("ldconfig") ?: xstrdup("/sbin/ldconfig");
}

/* The loader passes over files for another processor. */
static bool try_file(struct loaded *library, const char *path, const char *rule, int machine)
{
	scoped(elf) elf = {0};
	struct error ignored;

	if (elf_read(path, &elf, &ignored) < 0 || elf.machine != machine)
		return false;
	library->path = xstrdup(path);
	library->rule = rule;
	library->elf = take(elf);
	return true;
}

static bool try_folders(struct loaded *library, const char *list, const struct loaded *owner,
			const char *rule)
{
	auto_free char *origin = path_parent(owner->path);
	scoped(strv) folders = {0};

	strv_fields(&folders, list && *list ? list : NULL, ":;");
	vec_each (folder, &folders) {
		scoped(strbuf) path = {0};

		strbuf_printf(&path, "%s/%s", **folder ? *folder : ".", library->name);
		strbuf_replace(&path, "${ORIGIN}", origin);
		strbuf_replace(&path, "$ORIGIN", origin);
		if (try_file(library, path.data, rule, owner->elf.machine))
			return true;
	}
	return false;
}

/* `cache` holds the lines of ldconfig -p: "libz.so.1 (libc6,x86-64) => /lib/libz.so.1". */
static bool try_cache(struct loaded *library, const struct strv *cache, int machine)
{
	vec_each (line, cache) {
		const char *rest = text_after(*line, library->name);
		const char *arrow = rest && *rest == ' ' ? strstr(rest, "=> ") : NULL;

		if (arrow && try_file(library, arrow + 3, "ld.so.cache", machine))
			return true;
	}
	return false;
}

static void search(struct loaded *library, const struct load_order *order, const struct strv *cache)
{
	const struct loaded *parent = &order->items[library->parent], *program = &order->items[0];

	if (strchr(library->name, '/')) {
		try_file(library, library->name, "path", program->elf.machine);
		return;
	}
	/* An RPATH serves all that is loaded below its file, unless the one that asks has a RUNPATH. */
	for (const struct loaded *owner = parent; !parent->elf.runpath;
	     owner = &order->items[owner->parent]) {
		if (!owner->elf.runpath && try_folders(library, owner->elf.rpath, owner, "RPATH"))
			return;
		if (owner == program)
			break;
	}
	if (!try_folders(library, getenv("LD_LIBRARY_PATH"), program, "LD_LIBRARY_PATH") &&
	    !try_folders(library, parent->elf.runpath, parent, "RUNPATH") &&
	    !try_cache(library, cache, program->elf.machine))
		try_folders(library,
			    "/lib/x86_64-linux-gnu:/usr/lib/x86_64-linux-gnu:/lib/aarch64-linux-gnu:"
			    "/usr/lib/aarch64-linux-gnu:/lib64:/usr/lib64:/lib:/usr/lib",
			    program, "default path");
}

static bool is_loaded(const struct load_order *order, const char *name)
{
	vec_each (library, order)
		if (text_is(library->name, name) || text_is(library->elf.soname, name))
			return true;
	return false;
}

int loader_trace(const char *program, struct load_order *order, struct error *err)
{
	auto_free char *ldconfig = loader_ldconfig();
	scoped(process) listing = {0};
	scoped(strv) cache = {0};
	struct loaded *first = vec_push(order);

	first->name = xstrdup(program);
	first->path = realpath(program, NULL);
	if (elf_read(program, &first->elf, err) < 0 || process_run(&listing, ARGV(ldconfig, "-p"), err) < 0)
		return -1;
	text_lines(&cache, strbuf_text(&listing.output));
	for (size_t i = 0; i < order->len; i++)
		for (size_t j = 0; j < order->items[i].elf.needed.len && order->len < MAX_LIBRARIES; j++) {
			const char *name = order->items[i].elf.needed.items[j];

			if (is_loaded(order, name))
				continue;

			struct loaded library = {.name = xstrdup(name), .parent = i};

			search(&library, order, &cache);
			*vec_push(order) = library;
		}
	return 0;
}

void load_order_release(struct load_order *order)
{
	vec_each (library, order) {
		free(library->name);
		free(library->path);
		elf_release(&library->elf);
	}
	free(take(*order).items);
}
