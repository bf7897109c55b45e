/* The text of one prefix's modulefile, in Tcl, which Environment Modules and Lmod both read. */
#pragma once

#include "select/prefix.h"

/*
 * One module is used on all nodes, so the administrator chooses these settings. They are not detected from
 * this machine.
 */
struct module_options {
	bool no_library_path, with_compat;
};

enum module_author {
	MODULE_FOREIGN, /* missing, or someone else's; also a copy of ours under another name */
	MODULE_EDITED,  /* ours, changed since */
	MODULE_OLD,     /* an earlier cudaenv's, which has no checksum to show an edit */
	MODULE_OURS,
};

#define MODULE_MAGIC "#%Module1.0\n"
#define MODULE_OLD_HEADING MODULE_MAGIC "# Written by 'cudaenv modulefiles'.\n"

must_check int module_text(struct strbuf *out, const struct prefix *prefix, struct module_options options,
			   struct error *err);
/* `text` may be NULL. */
enum module_author module_author(const char *name, const char *text);
/* Eight hex digits, which show whether a text has been edited. */
struct short_text module_checksum(const char *text);
