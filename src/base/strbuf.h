/* A growable run of bytes. All zero is empty; once anything is added, `data` ends in a NUL. */
#pragma once

#include "base/memory.h"

struct strbuf {
	char *data;
	size_t len, cap;
};

void strbuf_add(struct strbuf *buf, const void *data, size_t len);
void strbuf_puts(struct strbuf *buf, const char *text);
void strbuf_printf(struct strbuf *buf, const char *format, ...) printf_like(2);
/* Adds `separator` unless the buffer is empty. */
void strbuf_separate(struct strbuf *buf, const char *separator);
/* Replaces every `from`, and says whether there was one. */
bool strbuf_replace(struct strbuf *buf, const char *from, const char *to);
/* Never NULL. */
const char *strbuf_text(const struct strbuf *buf);
char *strbuf_detach(struct strbuf *buf);
void strbuf_clear(struct strbuf *buf);
