/*
 * Files that hold one spec: .cuda-version and DATA/version. The parser is lenient, and treats them as
 * untrusted.
 */
#pragma once

#include "model/spec.h"

#define PIN_NAME ".cuda-version"

must_check int pin_parse(const char *data, size_t len, struct spec *spec, struct error *err);
/* ERROR_MISSING if there is no such file. */
must_check int pin_read(const char *path, struct spec *spec, struct error *err);
/* Keeps the file's comments, and adds none, because Makefiles read it whole. A link is followed, but only to
 * another pin. */
must_check int pin_write(const char *path, const struct spec *spec, struct error *err);
/*
 * Returns the nearest .cuda-version at or above the working directory. If there is none and that is a build
 * folder, returns the pin of its source folder. Otherwise returns NULL.
 */
char *pin_find(void);
