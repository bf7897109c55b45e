/* The Python environment, known from its files alone. */
#pragma once

#include "base/strv.h"

/* Adds the site-packages of the active environment, or else of the .venv here or beside the pin. */
void python_site_packages(struct strv *folders);
/* The folder of that environment's nvidia-* wheels, if it has any with CUDA libraries; else NULL. */
char *python_nvidia_wheels(void);
