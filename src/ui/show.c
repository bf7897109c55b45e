#include "ui/show.h"
#include "base/path.h"
#include "ui/print.h"

json_t *show_prefix_json(const struct prefix *prefix)
{
	const struct plan *plan = &prefix->receipt.plan;
	json_t *libraries = json_object();

	library_each (i)
		if (plan->libraries[i].count)
			json_object_set_new(libraries, library_table[i].name,
					    json_of_version(plan->libraries[i]));
	return json_pack("{s:o, s:o, s:o, s:o, s:o, s:o, s:o}", "name", json_of_text(prefix->name), "cuda",
			 json_of_version(plan->cuda), "cudnn",
			 json_of_version(plan->libraries[LIBRARY_CUDNN]), "libraries", libraries, "prefix",
			 json_of_text(prefix->path), "source", json_of_text(plan->source), "root",
			 json_of_text(prefix->root));
}

json_t *show_verdict_json(const char *name, const struct verdict *verdict)
{
	json_t *checks = json_array();

	vec_each (check, verdict)
		json_array_append_new(checks,
				      json_pack("{s:s, s:s, s:o}", "name", check->name, "status",
						check->status, "detail", json_of_text(check->detail)));
	return json_pack("{s:o, s:o, s:o, s:o, s:o}", "name", json_of_text(name), "host",
			 json_of_text(verdict->host), "driver", json_of_text(verdict->driver), "gpu",
			 json_of_text(verdict->gpu), "checks", checks);
}

void show_check(FILE *out, const char *name, const char *status, const char *detail)
{
	auto_free char *label = xasprintf("  %-8s %-8s ", name, status);

	print_wrapped(out, label, (int)strlen(label), detail);
}

void show_verdict(FILE *out, const struct verdict *verdict)
{
	vec_each (check, verdict)
		show_check(out, check->name, check->status, check->detail);
}

json_t *show_findings_json(const struct findings *findings)
{
	json_t *list = json_array();

	vec_each (finding, findings)
		json_array_append_new(list, json_pack("{s:s, s:s, s:o, s:o, s:o}", "id", finding->id,
						      "severity", severity_name(finding->severity), "message",
						      json_of_text(finding->message), "remedy",
						      json_of_text(remedy_text(&finding->remedy)), "command",
						      json_of_text(finding->remedy.command)));
	return list;
}

void show_findings(const struct findings *findings)
{
	vec_each (finding, findings) {
		auto_free char *label = xasprintf("%-8s ", severity_name(finding->severity));

		print_wrapped(stdout, label, (int)strlen(label), finding->message);
		/* Never wrapped, so that it can be pasted. */
		if (remedy_text(&finding->remedy))
			print_line(stdout, "  fix:   %s", remedy_text(&finding->remedy));
	}
}

const char *show_licence_name(const struct component *component)
{
	return text_after(component->license ?: "", "LicenseRef-") ?: component->license;
}

void show_licences(const struct prefix *prefix)
{
	scoped(strv) names = {0};

	vec_each (component, &prefix->receipt.plan.components) {
		const char *license = show_licence_name(component);

		if (license)
			strv_add_unique(&names, text_is(license, "CUDA Toolkit") ? "the CUDA Toolkit EULA"
						: text_is(license, "cudnn")      ? "the cuDNN licence"
										 : license);
	}

	auto_free char *list = strv_join(&names, ", ");

	if (path_holds(prefix->path, "licenses"))
		print_note("NVIDIA's terms apply%s%s; the texts are in %s/licenses", names.len ? ": " : "",
			   list, prefix->path);
	else if (names.len)
		print_note("NVIDIA's terms apply: %s", list);
}
