/*
 * The one place that decides which CUDA fits. It ranks the toolkits for a project and a machine.
 * suggest, install auto, local auto, run, doctor and explain all use this ranking, so they agree.
 * It asks no source, and writes nothing.
 */
#pragma once

#include "choose/machine.h"
#include "host/soname.h"
#include "project/project.h"
#include "select/prefix.h"

struct candidate {
	struct spec spec;
	int cost;          /* candidates of equal cost meet the needs equally well */
	bool in_full;      /* the driver and every GPU support it without limits */
	bool needs_compat; /* the driver runs it only with forward compatibility */
};

struct choice {
	VEC(struct candidate); /* the best first */
	struct needs
		needs; /* that they meet; empty if nothing asks for CUDA, so that the choice is a default */
	bool compiles; /* false if the needs are only those of built programs, which do without nvcc */
	struct strv reasons;     /* for the first candidate */
	struct prefix installed; /* serves the first candidate; see choice_prefer_installed */
};

/*
 * `within`, which may be NULL, is one more need. If nothing fits, the error names the two needs that
 * conflict. ERROR_MISSING means that the project is for other hardware.
 */
must_check int choose(const struct machine *machine, const struct project *project,
		      const struct toolkit_range *within, struct choice *choice, struct error *err);
/* For remedies: if nothing fits, ignores the project, and then the machine too. Returns false if that fails.
 */
bool choose_nearest(const struct machine *machine, const struct project *project, struct toolkit_range within,
		    struct choice *choice);

/* Puts a candidate first. */
void choice_promote(struct choice *choice, struct candidate *candidate);
/* Finds the prefix that a candidate's spec selects, if that prefix serves the needs on this machine. */
bool choice_find_prefix(const struct choice *choice, const struct candidate *candidate,
			const struct machine *machine, const struct roots *roots, struct prefix *prefix);
/*
 * Puts first the best candidate that is installed, if it meets the needs as well as any other.
 * Among those, the prefix `favorite`, which may be NULL, wins.
 */
void choice_prefer_installed(struct choice *choice, const struct machine *machine, const struct roots *roots,
			     const struct prefix *favorite);
/* The command that selects the first candidate, after installing what it lacks. */
char *choice_command(const struct choice *choice);
void choice_clear(struct choice *choice);
