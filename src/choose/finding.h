/* What doctor, explain and libs have to say, and the remedies that they share. */
#pragma once

#include "select/prefix.h"

enum severity {
	SEVERITY_OK,
	SEVERITY_WARNING,
	SEVERITY_ERROR,
};

struct finding {
	char *id;
	enum severity severity;
	char *message;
	char *remedy; /* a command to paste where there is one; may be NULL */
};

struct findings {
	VEC(struct finding);
};

/* Takes `message` and `remedy`. A finding that is there already is dropped. */
void findings_add(struct findings *findings, const char *id, enum severity severity, char *message,
		  char *remedy);
/* The same for an error, with the command in its hint as the remedy. */
void findings_add_error(struct findings *findings, const char *id, const struct error *problem);
bool findings_have(const struct findings *findings, enum severity severity);
const char *severity_name(enum severity severity);
void findings_clear(struct findings *findings);

/* Toolkits from `from` to `to`, both included; an empty bound is open. With `cudnn`, only those that have it.
 */
struct range {
	struct version from, to, cudnn;
};

bool range_holds(const struct range *range, struct version cuda);
/* Narrows it to those bounds too, unless nothing would be left. Returns whether it did. */
bool range_narrow(struct range *range, struct version from, struct version to);
/* "CUDA 11.0 to 11.8". */
char *range_text(const struct range *range);
/* The toolkits that have a library of this soname; false if it is none of a toolkit's or cuDNN's. */
bool range_of_soname(const char *soname, struct range *range);
/* Whether it is a library of CUDA's, the driver's included. */
bool soname_is_cuda(const char *soname);
bool soname_is_driver(const char *soname);
/* Whether `longer` is `name`, or `name` with more numbers. */
bool soname_extends(const char *longer, const char *name);
/* The command that selects an installed prefix in the range, or else the one that installs one. */
char *range_remedy(const struct range *range, const struct prefixes *installed);
