/* Text for people: wrapped on a terminal, and one line a message in a log. */
#pragma once

#include "base/strv.h"

/* 0 if the stream is no terminal. */
int print_width(FILE *out);
/* Prints `label` and then `text`, whose further lines are indented by `indent`. */
void print_wrapped(FILE *out, const char *label, int indent, const char *text);
/* A message on stderr. */
void print_note(const char *format, ...) printf_like(1);
/* Prints cells, row by row, in aligned columns. */
void print_table(const struct strv *cells, size_t columns);
