#include "model/finding.h"
#include "base/text.h"

static void finding_clear(struct finding *finding)
{
	free(finding->id);
	free(finding->message);
	free(finding->remedy.command);
	free(finding->remedy.advice);
}

void findings_add_remedy(struct findings *findings, const char *id, enum severity severity, char *message,
			 struct remedy remedy)
{
	scoped(finding) added = {xstrdup(id), severity, message, remedy};

	vec_each (finding, findings)
		if (text_is(finding->id, id) && text_is(finding->message, message))
			return;
	*vec_push(findings) = take(added);
}

void findings_add(struct findings *findings, const char *id, enum severity severity, char *message,
		  char *command)
{
	findings_add_remedy(findings, id, severity, message, (struct remedy){.command = command});
}

void findings_advise(struct findings *findings, const char *id, enum severity severity, char *message,
		     char *advice)
{
	findings_add_remedy(findings, id, severity, message, (struct remedy){.advice = advice});
}

void findings_add_error(struct findings *findings, const char *id, const struct error *problem)
{
	if (*problem->command)
		findings_add(findings, id, SEVERITY_ERROR, xstrdup(problem->message),
			     xstrdup(problem->command));
	else
		findings_advise(findings, id, SEVERITY_ERROR, xstrdup(problem->message),
				xstrdup(*problem->hint ? problem->hint : NULL));
}

const char *remedy_text(const struct remedy *remedy)
{
	return remedy->advice ?: remedy->command;
}

bool findings_have(const struct findings *findings, enum severity severity)
{
	vec_each (finding, findings)
		if (finding->severity == severity)
			return true;
	return false;
}

const char *severity_name(enum severity severity)
{
	return severity == SEVERITY_OK ? "ok" : severity == SEVERITY_WARNING ? "warning" : "error";
}

void findings_clear(struct findings *findings)
{
	vec_each (finding, findings)
		finding_clear(finding);
	free(take(*findings).items);
}
