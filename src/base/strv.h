/* A list of strings that it owns. Once anything is added, `items` ends in NULL, as argv does. */
#pragma once

#include "base/memory.h"

struct strv {
	VEC(char *);
};

void strv_add(struct strv *list, const char *text);
void strv_add_owned(struct strv *list, char *text);
void strv_add_unique(struct strv *list, const char *text);
/* Puts a copy of `text` before the string at `index`, which may be the length. */
void strv_insert(struct strv *list, size_t index, const char *text);
void strv_add_all(struct strv *list, const char *const *texts);
/* Adds the pieces between any of `separators`; strv_split drops the empty ones, strv_fields keeps them. */
void strv_split(struct strv *list, const char *text, const char *separators);
void strv_fields(struct strv *list, const char *text, const char *separators);
bool strv_has(const struct strv *list, const char *text);
void strv_remove_at(struct strv *list, size_t index);
/* Removes the first such string, and says whether there was one. */
bool strv_remove(struct strv *list, const char *text);
void strv_sort(struct strv *list);
bool strv_has_sorted(const struct strv *list, const char *text);
char *strv_join(const struct strv *list, const char *separator);
void strv_clear(struct strv *list);
