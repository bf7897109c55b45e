/*
 * Text for people: wrapped on a terminal, and one line per message in a log. Messages quote projects,
 * archives, logs and servers, so every function here passes its text through text_printable. Use printf
 * only for constant text and for values that a script reads.
 */
#pragma once

#include "base/strv.h"

/* 0 if the stream is not a terminal. */
int print_width(FILE *out);
/* Prints `label` and then `text`, whose further lines are indented by `indent`. */
void print_wrapped(FILE *out, const char *label, int indent, const char *text);
/* One line that is never wrapped, such as a command to paste. It adds the newline. */
void print_line(FILE *out, const char *format, ...) printf_like(2);
/* A message on stderr. */
void print_note(const char *format, ...) printf_like(1);
/* Prints cells, row by row, in aligned columns. */
void print_table(const struct strv *cells, size_t columns);
