/* What `local` and `global` share: showing, writing and removing a file that holds a spec. */
#pragma once

#include "model/spec.h"
#include "ui/command.h"

#define VERSION_FILE_OPTIONS(unset_help) OPTIONS({.name = "unset", .help = unset_help}, OPTION_JSON)

/*
 * After a pin has changed, reports anything that still keeps it from taking effect, such as `use` or a stale
 * build folder.
 */
void version_file_note_pin(const struct call *call);
must_check int version_file_show(const struct call *call, const char *path, struct error *err);
/* Writes the command's argument to the file, or removes the file with --unset. */
must_check int version_file_change(const struct call *call, const char *path, struct error *err);
