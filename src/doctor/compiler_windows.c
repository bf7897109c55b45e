/* doctor's findings about MSVC. */
#include "host/compiler_windows.h"
#include "base/path.h"
#include "doctor/doctor.h"

void doctor_check_compiler(struct examination *examination)
{
	const struct prefix *prefix = &examination->selection.prefix;
	struct error problem;

	if (!prefix->name || !path_holds(prefix->path, PREFIX_NVCC))
		return;

	auto_free char *used = msvc_of_prefix(prefix);
	auto_free char *remedy = NULL;
	const char *absence = used ? NULL : msvc_absence(prefix, &remedy);

	if (absence)
		findings_add(&examination->findings, "host-compiler", SEVERITY_WARNING, xstrdup(absence),
			     take(remedy));
	else if (compiler_check_prefix(prefix, &problem) < 0)
		findings_add_error(&examination->findings, "host-compiler", &problem);
}
