/* A problem that was found, and how to fix it. doctor, explain, libs and run report these. */
#pragma once

#include "base/error.h"

enum severity {
	SEVERITY_OK,
	SEVERITY_WARNING,
	SEVERITY_ERROR,
};

/* Either may be NULL. Code that needs the command reads `command`, and never looks inside `advice`. */
struct remedy {
	char *command; /* can be pasted into a shell as it is */
	char *advice;  /* prose, which includes the command if there is one */
};

struct finding {
	char *id;
	enum severity severity;
	char *message;
	struct remedy remedy;
};

struct findings {
	VEC(struct finding);
};

/* These three take ownership of the message and the remedy. A duplicate finding is dropped. */
void findings_add(struct findings *findings, const char *id, enum severity severity, char *message,
		  char *command);
void findings_advise(struct findings *findings, const char *id, enum severity severity, char *message,
		     char *advice);
void findings_add_remedy(struct findings *findings, const char *id, enum severity severity, char *message,
			 struct remedy remedy);
/* Adds an error, with its command or else its hint as the remedy. */
void findings_add_error(struct findings *findings, const char *id, const struct error *problem);
bool findings_have(const struct findings *findings, enum severity severity);
void findings_clear(struct findings *findings);

/* What the user is shown; may be NULL. */
const char *remedy_text(const struct remedy *remedy);
const char *severity_name(enum severity severity);
