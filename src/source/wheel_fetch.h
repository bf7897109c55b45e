/* Getting the wheels of a plan: from the Python environment or a folder that has them, or else through pip or
 * uv. */
#pragma once

#include "source/source.h"

must_check int wheels_fetch(struct source *source, struct client_fetch *client_fetch, struct error *err);
