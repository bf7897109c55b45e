/*
 * The .rules files of share/errors, read into a table with one row for each stanza and one column for each
 * field. A row's first cell is the stanza's name. The values of a repeated field are the lines of its cell.
 * docs/error-rules.md describes the format.
 */
#pragma once

#include "base/data.h"
#include "base/error.h"

/* Adds the stanzas of one file. */
must_check int rules_parse(struct table *stanzas, const char *text, struct error *err);
/* Reads the built-in files and those in CUDAENV_DATA, in the order of their names. */
must_check int rules_load(struct table *stanzas, struct error *err);
/* The first rule of that name, or NULL. */
const struct strv *rules_find(const struct table *stanzas, const char *name);
/* `kinds` is one or more of "rule case phrase fact term". */
bool stanza_is(const struct strv *stanza, const char *kinds);
