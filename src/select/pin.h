/* Files that hold one spec: .cuda-version and ROOT/version. Read generously, never trusted. */
#pragma once

#include "model/spec.h"

#define PIN_NAME ".cuda-version"

must_check int pin_parse(const char *data, size_t len, struct spec *spec, struct error *err);
/* ERROR_MISSING if there is no such file. */
must_check int pin_read(const char *path, struct spec *spec, struct error *err);
/* Keeps the file's comments, and adds none, because Makefiles read it whole. A link is followed, but only to
 * another pin. */
must_check int pin_write(const char *path, const struct spec *spec, struct error *err);
/* The nearest .cuda-version upward from the working directory; with none, in a build folder, its source
 * folder's; or NULL. */
char *pin_find(void);
