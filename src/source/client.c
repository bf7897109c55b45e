#include "source/client.h"
#include "base/path.h"
#include "base/strbuf.h"
#include "base/text.h"
#include "base/url.h"

#include <ctype.h>

enum {
	/* How much of a long message is kept. An explanation starts with the cause, and a traceback ends with
	 * it. */
	HEAD = 500,
	TAIL = 300
};

#define MASK "***"

/* A path that exists on this machine is not part of a URL, so the part that exists is safe to show. */
static char *shown_path(const char *path)
{
	auto_free char *existing = path_is_absolute(path) ? path_existing_ancestor(path) : NULL;

	if (existing && path_exists(path))
		return xstrdup(path);
	return existing ? path_join(existing, URL_HIDDEN) : xstrdup(URL_HIDDEN);
}

/*
 * A client quotes addresses in any form: whole, or without the scheme or the host, as in Python's "Max
 * retries exceeded with url: /t/TOKEN/main". We cannot tell where the user's base ends, so all of a path is
 * hidden but the name of a package's file.
 */
static char *shown_address(const char *word)
{
	auto_free char *bare = xstrndup(word, strcspn(word, "?#"));
	bool is_url = text_after(word + strcspn(word, "/@?"), "//") && strstr(word, "://");
	auto_free char *shown = NULL;

	if (is_url)
		shown = url_redact(word);
	else if (strchr(bare, '/'))
		shown = shown_path(bare);
	else
		shown = xstrdup(text_after(strrchr(bare, '@') ?: "", "@") ?: bare);
	if (text_ends(shown, URL_HIDDEN) && text_matches(bare, "*.conda *.tar.bz2 *.whl */repodata.json*"))
		return path_join(shown, path_name(bare));
	return take(shown);
}

/* Whether the client labels the next word, or the rest of this one, as a credential. */
static bool announces_secret(const char *word)
{
	auto_free char *small = text_lower(xstrdup(word));

	return text_matches(small,
			    "*token[:=] *password[:=] *secret[:=] *key[:=] *token[\"']: *password[\"']: "
			    "*bearer *basic *authorization:");
}

static void add_word(struct strbuf *out, const char *word, const char *before, const struct strv *secrets)
{
	size_t opening = strspn(word, "<([\"'"), len = strlen(word);

	while (len > opening && strchr(">)]\"',.:;", word[len - 1]))
		len--;

	auto_free char *core = xstrndup(word + opening, len - opening);
	auto_free char *key = xstrndup(core, strcspn(core, "=") + !!strchr(core, '='));
	bool may_be_address =
		text_matches(core, "*?/* /?* *?@* *[?]?*") && !text_matches(core, "I/O Input/output and/or");
	auto_free char *address = may_be_address ? shown_address(core) : NULL;

	strbuf_add(out, word, opening);
	if (announces_secret(before) || strv_has(secrets, core))
		strbuf_puts(out, MASK);
	else if (announces_secret(key) && text_ends(key, "=") && !strchr(key, '/'))
		strbuf_printf(out, "%s" MASK, key);
	else
		strbuf_puts(out, address ?: core);
	strbuf_puts(out, word + len);
}

static char *without_colours(const char *text)
{
	char *plain = xcalloc(strlen(text) + 1, 1), *end = plain;

	for (const char *c = text; *c; c++)
		if (text_after(c, "\033[") && c[2 + strspn(c + 2, "0123456789;?")])
			c += 2 + strspn(c + 2, "0123456789;?");
		else
			*end++ = (char)(iscntrl((unsigned char)*c) ? ' ' : *c);
	return plain;
}

/* Clients may also refer to a channel by a single component of its path. */
static void list_secrets(const char *base, struct strv *secrets)
{
	auto_free char *shown = url_redact(base);
	scoped(strv) public = {0};

	strv_split(secrets, base, "/?#&=:@");
	strv_split(&public, shown, "/:");
	strv_add(&public, "conda-forge");
	vec_each (part, &public)
		while (strv_remove(secrets, *part))
			;
}

char *client_words(const char *text, const char *base)
{
	auto_free char *plain = without_colours(text);
	scoped(strbuf) line = {0};
	scoped(strv) words = {0};
	scoped(strv) secrets = {0};
	const char *before = "";

	list_secrets(base ?: "", &secrets);
	strv_split(&words, plain, " ");
	vec_each (word, &words) {
		strbuf_separate(&line, " ");
		add_word(&line, *word, before, &secrets);
		before = *word;
	}
	if (line.len <= HEAD + TAIL)
		return xstrdup(strbuf_text(&line));

	const char *cut = memrchr(line.data, ' ', HEAD) ?: line.data;

	return xasprintf("%.*s ...%s", (int)(cut - line.data), line.data,
			 strchr(line.data + line.len - TAIL, ' ') ?: "");
}
