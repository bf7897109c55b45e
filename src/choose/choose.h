/*
 * The one place that decides which CUDA fits. It ranks the toolkits for a project and a machine. suggest,
 * install auto, local auto, run, doctor and explain all use this ranking, so they agree. It does not contact
 * any source or write any file.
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
	VEC(struct candidate);   /* best first */
	struct needs needs;      /* what they meet; empty if nothing asks for CUDA, so this is a default */
	bool compiles;           /* false if only built programs have needs, so nvcc is not required */
	struct strv reasons;     /* for the first candidate */
	struct prefix installed; /* matches the first candidate; see choice_prefer_installed */
};

/*
 * `within`, which may be NULL, is an additional need. If nothing fits, the error names the two needs that
 * conflict. ERROR_MISSING means that the project is for other hardware.
 */
must_check int choose(const struct machine *machine, const struct project *project,
		      const struct toolkit_range *within, struct choice *choice, struct error *err);
/*
 * For suggesting remedies. If nothing fits, retries without the project's needs, and then without the
 * machine's. Returns false if that fails too.
 */
bool choose_nearest(const struct machine *machine, const struct project *project, struct toolkit_range within,
		    struct choice *choice);

/* Moves a candidate to the front. */
void choice_promote(struct choice *choice, struct candidate *candidate);
/* Finds the prefix that a candidate's spec selects, if that prefix meets the needs on this machine. */
bool choice_find_prefix(const struct choice *choice, const struct candidate *candidate,
			const struct machine *machine, const struct roots *roots, struct prefix *prefix);
/*
 * Moves the best installed candidate to the front, if it meets the needs as well as any other. The prefix
 * `favorite`, which may be NULL, wins a tie.
 */
void choice_prefer_installed(struct choice *choice, const struct machine *machine, const struct roots *roots,
			     const struct prefix *favorite);
/* Returns the shell command that installs whatever the first candidate lacks, and selects it. */
char *choice_command(const struct choice *choice);
void choice_clear(struct choice *choice);
