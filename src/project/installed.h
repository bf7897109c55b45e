/* The frameworks of a Python environment, as their files describe them. Nothing is executed. */
#pragma once

#include "project/needs.h"
#include "select/python.h"

struct installed_framework {
	char *name;    /* torch, tensorflow, jax, onnxruntime, cupy, vllm or ctranslate2 */
	char *version; /* "2.6.0+cu124" */
	char *file;    /* where this was read */
	struct framework_build build;
};

struct installed {
	struct python python;
	struct python_packages packages; /* all of them, NVIDIA's wheels included */
	VEC(struct installed_framework);
};

/* Reads the environment that python_find names. With none, everything stays empty. */
void installed_read(struct installed *installed);
/* Adds the PyTorch in one site-packages folder, if there is one. */
void installed_read_torch(struct installed *installed, const char *site);
const struct installed_framework *installed_find(const struct installed *installed, const char *name);
/* Adds what the frameworks, NVIDIA's wheels and conda's packages ask of a toolkit. */
void installed_needs(const struct installed *installed, struct needs *needs);
void installed_clear(struct installed *installed);
