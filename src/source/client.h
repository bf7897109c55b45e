/* Code shared by the sources that download through a client program, such as conda or pip. */
#pragma once

/*
 * A client's message as one short line that is safe to show: without colours, and with every address cut down
 * to its scheme and host. `base` is the address that the client was given, or NULL.
 */
char *client_words(const char *text, const char *base);
