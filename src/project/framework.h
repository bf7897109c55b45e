/* The frameworks' builds, from share/frameworks.tsv. */
#pragma once

#include "base/data.h"
#include "project/needs.h"

/* The packages whose release and build are tied to those of torch. */
#define TORCH_COMPANIONS "torchvision torchaudio"

enum framework_choice {
	CHOICE_PYPI,       /* what pip takes */
	CHOICE_PYPI_FIRST, /* and then the builds of other indexes */
	CHOICE_ANY,        /* conda's solver takes whichever suits */
};

struct framework_query {
	const char *name;
	struct range releases;
	struct version cuda; /* if the build is named */
	enum framework_choice choice;
	bool with_wheels; /* an extra asks for NVIDIA's wheels too */
};

/* The framework that a package of PyPI's or conda's is, or NULL. */
const char *framework_of_package(const char *package);
/* Adds the builds that the table knows, newest release first, and says whether there was one. */
bool framework_add_options(const struct table *table, const struct framework_query *query, struct need *need);
/* Why a query found nothing. */
char *framework_gap(const struct table *table, const struct framework_query *query);
