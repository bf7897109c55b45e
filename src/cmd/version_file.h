/* What `local` and `global` share: showing, writing and removing a file that holds a spec. */
#pragma once

#include "model/spec.h"
#include "ui/command.h"

#define VERSION_FILE_OPTIONS(unset_help) OPTIONS({.name = "unset", .help = unset_help}, OPTION_JSON)

/* After a pin has changed: says what still stands in its way, such as `use` or a stale build folder. */
void version_file_note_pin(const struct call *call);
must_check int version_file_show(const struct call *call, const char *path, struct error *err);
/* Writes the call's word, or with --unset removes the file. */
must_check int version_file_change(const struct call *call, const char *path, struct error *err);
