#include "host/loader_rules.h"
#include "base/environ.h"
#include "base/process.h"
#include "base/text.h"
#include "host/loader.h"

#include <ctype.h>

/* Folders that cannot exist. How the loader expands and searches them shows its rules. */
#define PLAIN "/dev/null/plain"
#define LIB "/dev/null/lib/"
#define PLATFORM "/dev/null/platform/"

/* The folders of the first line "search path=A:B\t\t(`origin`)" of the loader's trace. */
static void read_search_path(const struct strv *trace, const char *origin, struct strv *folders)
{
	vec_each (line, trace) {
		const char *at = strstr(*line, "search path=");

		if (!at || !text_ends(at, origin))
			continue;
		at += strlen("search path=");

		auto_free char *list = xstrndup(at, strcspn(at, "\t"));

		strv_split(folders, list, ":");
		return;
	}
}

/* Makes the loader search for a library that does not exist. It only traces, so the shell is not started. */
static int ask_loader(struct loader_rules *rules, struct error *err)
{
	scoped(strv) env = {0};
	scoped(process) loader = {.env = &env, .errors_apart = true};
	scoped(strv) trace = {0};
	scoped(strv) folders = {0};

	strv_add_all(&env, ARGV("LD_TRACE_LOADED_OBJECTS=1", "LD_DEBUG=libs", "LD_PRELOAD=libcudaenv-none.so",
				"LD_LIBRARY_PATH=" PLAIN ":" LIB "$LIB:" PLATFORM "$PLATFORM"));
	environ_set(&env, "GLIBC_TUNABLES", getenv("GLIBC_TUNABLES"));
	if (process_run(&loader, ARGV("/bin/sh"), err) < 0)
		return -1;
	text_lines(&trace, strbuf_text(&loader.errors));
	read_search_path(&trace, "(system search path)", &rules->defaults);
	read_search_path(&trace, "(LD_LIBRARY_PATH)", &folders);
	/* A folder itself comes after its subfolders. */
	vec_each (folder, &folders)
		if (text_after(*folder, PLAIN))
			strv_add_unique(&rules->subfolders, text_after(*folder, PLAIN));
		else if (text_after(*folder, LIB))
			text_replace(&rules->lib, xstrdup(text_after(*folder, LIB)));
		else
			text_replace(&rules->platform, xstrdup(text_after(*folder, PLATFORM)));
	strv_add_unique(&rules->subfolders, "");
	return 0;
}

int loader_rules_init(struct loader_rules *rules, struct error *err)
{
	auto_free char *ldconfig = loader_ldconfig();
	scoped(process) listing = {0};

	if (ask_loader(rules, err) < 0 || process_run(&listing, ARGV(ldconfig, "-p"), err) < 0)
		return -1;
	text_lines(&rules->cache, strbuf_text(&listing.output));
	return 0;
}

/* What follows $NAME or ${NAME} at the start of `text`, or NULL. */
static const char *after_token(const char *text, const char *name)
{
	bool braced = text_after(text, "${");
	const char *rest = *text == '$' ? text_after(text + 1 + braced, name) : NULL;

	if (!rest || braced)
		return rest ? text_after(rest, "}") : NULL;
	return isalnum((unsigned char)*rest) || *rest == '_' ? NULL : rest;
}

char *loader_rules_expand(const struct loader_rules *rules, const char *text, const char *origin)
{
	const char *const tokens[][2] = {
		{"ORIGIN", origin}, {"LIB", rules->lib}, {"PLATFORM", rules->platform}};
	struct strbuf out = {0};

	while (*text) {
		const char *rest = NULL;

		for (size_t i = 0; i < COUNT(tokens) && !rest; i++)
			if (tokens[i][1] && (rest = after_token(text, tokens[i][0])))
				strbuf_puts(&out, tokens[i][1]);
		if (!rest)
			strbuf_add(&out, text, 1);
		text = rest ?: text + 1;
	}
	return strbuf_detach(&out);
}

void loader_rules_clear(struct loader_rules *rules)
{
	strv_clear(&rules->subfolders);
	strv_clear(&rules->defaults);
	strv_clear(&rules->cache);
	free(take(rules->lib));
	free(take(rules->platform));
}
