/* doctor's finding about installed prefixes whose programs were copied from a Python environment. */
#include "base/path.h"
#include "doctor/doctor.h"
#include "source/source.h"

/* The wheels that hold programs. */
#define PROGRAMS "cuda_nvcc libnvvm cuda_cuobjdump cuda_nvdisasm cuda_tileiras"

static const struct component *find_copied_program(const struct receipt *receipt)
{
	vec_each (component, &receipt->plan.components)
		if (text_matches(component->name, PROGRAMS) && !source_has_file(component) &&
		    !receipt_links(receipt, component))
			return component;
	return NULL;
}

/* Earlier releases copied from any .venv, also from one that came with a cloned repository. */
void doctor_check_environment_programs(struct examination *examination)
{
	vec_each (prefix, &examination->installed) {
		const struct component *program = find_copied_program(&prefix->receipt);

		if (!program)
			continue;

		auto_free char *site =
			path_is_absolute(program->url ?: "") ? path_parent(program->url) : NULL;
		char *command = xasprintf("cudaenv uninstall %s && cudaenv install %s", prefix->name,
					  plan_spec(&prefix->receipt.plan).text);

		findings_add_remedy(
			&examination->findings, "programs-from-environment", SEVERITY_WARNING,
			xasprintf("%s has programs (%s) that were copied from a Python environment%s%s, and "
				  "that were not verified against any source",
				  prefix->name, program->name, site ? ", " : "", site ?: ""),
			(struct remedy){command, xasprintf("unless you installed those wheels yourself: %s",
							   command)});
	}
}
