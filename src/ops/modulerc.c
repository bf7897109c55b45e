#include "ops/modulerc.h"
#include "base/file.h"
#include "base/path.h"
#include "ops/module_text.h"
#include "select/selection.h"

#include <ctype.h>

#define HEADING                                                                                              \
	MODULE_MAGIC                                                                                         \
	"# cudaenv updates the lines that end in its checksum. Yours stay, and take precedence.\n"
#define MARK " ;# cudaenv "

static bool is_own_line(const char *line)
{
	const char *mark = strstr(line, MARK);
	auto_free char *command = mark ? xstrndup(line, (size_t)(mark - line)) : NULL;

	return mark && text_is(mark + strlen(MARK), module_checksum(command).text);
}

/* An earlier cudaenv wrote only "module-version cuda/NAME 12.4" and the like, with no checksum. */
static bool is_old_line(const char *line)
{
	return text_after(line, "module-version cuda/") && isdigit((unsigned char)strrchr(line, ' ')[1]);
}

/* Adds the names that a file's lines define, in Tcl or in Lua: "module-version cuda/12.4.1 default". */
static void add_defined_names(const char *text, bool only_cuda, struct strv *names)
{
	scoped(strv) lines = {0};

	text_lines(&lines, text ?: "");
	vec_each (line, &lines) {
		scoped(strv) words = {0};

		strv_split(&words, *line, " \t(),;\"'");
		if (words.len < 3 || !text_matches(words.items[0], "module[-_]version") ||
		    (only_cuda && !text_after(words.items[1], "cuda/")))
			continue;
		for (size_t i = 2; i < words.len && *words.items[i] != '#'; i++)
			strv_add(names, words.items[i]);
	}
}

/* The module systems have several other places for a default, and rank them differently. */
static void add_names_defined_elsewhere(const char *family, struct strv *names)
{
	static const char *const files[] = {".modulerc.lua", "../.modulerc", "../.modulerc.lua"};

	for (size_t i = 0; i < COUNT(files); i++) {
		auto_free char *text = file_text(family, files[i]);

		add_defined_names(text, *files[i] == '.' && files[i][1] == '.', names);
	}
	if (path_holds(family, ".version"))
		strv_add(names, "default");
}

/* 12, 12.4 and 12.4.1, each also with -cudnn9 and the like for the libraries that the prefix has. */
static void list_short_specs(const struct plan *plan, struct strv *specs)
{
	for (int parts = 1; parts <= plan->cuda.count; parts++) {
		struct short_text cuda = version_text(version_cut(plan->cuda, parts));

		strv_add_unique(specs, cuda.text);
		library_each (i) {
			auto_free char *spec = xasprintf("%s-%s%d", cuda.text, library_table[i].name,
							 plan->libraries[i].part[0]);

			if (plan->libraries[i].count)
				strv_add_unique(specs, spec);
		}
	}
}

/*
 * The two module systems complete a short version differently, so each is defined as `use` would resolve it.
 */
static void add_own_line(struct strbuf *out, const char *family, const struct roots *roots, const char *name)
{
	scoped(selection) meant = {0};
	scoped(prefix) prefix = {0};
	struct error none;
	int status = text_is(name, "default") ? selection_choose_unpinned(roots, NULL, &meant, &none)
					      : spec_parse(name, &meant.spec, &none);

	if (status < 0 || path_holds(family, name) ||
	    prefix_match(roots, &meant.spec, NULL, &prefix, &none) < 0 || !prefix.name ||
	    !path_holds(family, prefix.name))
		return;

	auto_free char *command = xasprintf("module-version cuda/%s %s", prefix.name, name);

	strbuf_printf(out, "%s" MARK "%s\n", command, module_checksum(command).text);
}

char *modulerc_text(const char *family, const char *old, const struct roots *roots,
		    const struct prefixes *prefixes)
{
	const char *unmarked = old ? text_after(old, MODULE_OLD_HEADING) : NULL;
	const char *body = old ? unmarked ?: text_after(old, HEADING) : "";
	scoped(strv) lines = {0};
	scoped(strv) taken = {0};
	scoped(strv) names = {0};
	scoped(strbuf) theirs = {0};
	struct strbuf text = {0};

	if (!body)
		return NULL;
	strv_fields(&lines, body, "\n");
	if (text_is(lines.items[lines.len - 1], ""))
		strv_remove_at(&lines, lines.len - 1);
	vec_each (line, &lines)
		if (!(unmarked ? is_old_line(*line) : is_own_line(*line)))
			strbuf_printf(&theirs, "%s\n", *line);
	add_defined_names(theirs.data, false, &taken);
	add_names_defined_elsewhere(family, &taken);
	strv_add(&names, "default");
	vec_each (prefix, prefixes)
		list_short_specs(&prefix->receipt.plan, &names);
	strbuf_puts(&text, HEADING);
	vec_each (name, &names)
		if (!strv_has(&taken, *name))
			add_own_line(&text, family, roots, *name);
	strbuf_puts(&text, strbuf_text(&theirs));
	return strbuf_detach(&text);
}
