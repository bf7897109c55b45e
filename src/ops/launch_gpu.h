/* The part of launch_gpu that is about job counts. */
#pragma once

#include "base/strv.h"

/* Sets MAX_JOBS and the like where `env` has no value, from the usable cores and memory. */
void launch_gpu_set_jobs(struct strv *env);
