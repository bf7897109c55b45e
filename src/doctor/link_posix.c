/* doctor's finding about the system link, /usr/local/cuda. */
#include "base/path.h"
#include "doctor/doctor.h"
#include "shell/shell.h"

/* The whole machine uses the link, so doctor never advises pointing it at a conda environment. */
void doctor_check_link(struct examination *examination)
{
	auto_free char *link = roots_system_link();
	auto_free char *real = realpath(link, NULL);
	auto_free char *dangling = real ? NULL : path_link_target(link);
	auto_free char *quoted = shell_word(examination->toolkit);

	if (path_holds(examination->toolkit, "conda-meta"))
		return;
	if (dangling || (real && !path_same(real, examination->toolkit)))
		findings_add(&examination->findings, "system-link-differs", SEVERITY_WARNING,
			     xasprintf("%s points to %s%s, so tools that look only there do not use %s", link,
				       real ?: dangling, real ? "" : ", which does not exist",
				       examination->toolkit),
			     xasprintf("cudaenv switch %s", examination->selection.prefix.name ?: quoted));
}
