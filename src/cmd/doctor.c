#include "doctor/doctor.h"
#include "cmd/commands.h"
#include "ui/print.h"
#include "ui/show.h"

static void print_row(const char *title, char *text)
{
	auto_free char *label = xasprintf("%-8s ", title);

	print_wrapped(stdout, label, (int)strlen(label), text);
	free(text);
}

static void print_gpus(const struct driver *driver)
{
	if (!driver->gpu_count)
		print_row("GPUs", xstrdup("none found"));
	for (size_t i = 0, alike; i < driver->gpu_count; i += alike) {
		for (alike = 1; i + alike < driver->gpu_count &&
				text_is(driver->gpus[i].name, driver->gpus[i + alike].name);)
			alike++;
		print_row(i ? "" : "GPUs",
			  xasprintf("%zu x %s, compute capability %s", alike, driver->gpus[i].name,
				    version_text(driver->gpus[i].cc).text));
	}
}

static char *describe_toolkit(const struct examination *seen)
{
	struct short_text cuda = version_text(seen->cuda);

	if (seen->tools_only)
		return xasprintf("none that can compile: the nvcc %s in %s has no headers", cuda.text,
				 seen->toolkit);
	if (seen->toolkit)
		return xasprintf("CUDA %s (what nvcc shows), in %s",
				 seen->cuda.count ? cuda.text : "of unknown version", seen->toolkit);
	if (seen->cuda.count)
		return xasprintf("CUDA %s (what nvcc shows), behind a wrapper", cuda.text);
	return xstrdup(seen->nvccs.len || seen->selection.origin != ORIGIN_DEFAULT
			       ? "none in use"
			       : "none: no version is selected, and PATH has no nvcc");
}

static void print_summary(const struct examination *seen)
{
	const struct driver *driver = &seen->machine.driver;
	const struct selection *selection = &seen->selection;

	print_row("driver",
		  driver->cuda.count
			  ? xasprintf("%s%ssupports CUDA up to %s (what nvidia-smi shows)", driver->release,
				      *driver->release ? ", " : "", version_text(driver->cuda).text)
			  : xstrdup("none, or it cannot be loaded"));
	print_row("toolkit", describe_toolkit(seen));
	if (selection->prefix.name)
		print_row("",
			  xasprintf("%s, set by %s", selection->prefix.name, selection_origin(selection)));
	print_row("cuDNN", seen->cudnn.count ? xasprintf("%s, in the toolkit", version_text(seen->cudnn).text)
			   : seen->system_cudnn
				   ? xasprintf("none in the toolkit; the system has %s", seen->system_cudnn)
				   : xstrdup("none"));
	print_gpus(driver);
	vec_each (nvcc, &seen->nvccs)
		print_row(nvcc == seen->nvccs.items ? "on PATH" : "", xstrdup(*nvcc));
	if (seen->environment.len)
		print_row("Python", xstrdup(seen->environment.python.folder));
	vec_each (framework, &seen->environment)
		print_row("", doctor_framework_title(framework));
	putchar('\n');
}

static json_t *frameworks_json(const struct installed *environment)
{
	json_t *list = json_array();

	vec_each (framework, environment)
		json_array_append_new(list,
				      json_pack("{s:o, s:o, s:o}", "name", json_of_text(framework->name),
						"version", json_of_text(framework->version), "cuda",
						json_of_version(framework->build.cuda_to)));
	return list;
}

static void print_json(const struct examination *seen)
{
	const struct driver *driver = &seen->machine.driver;
	json_t *gpus = json_array();

	for (size_t i = 0; i < driver->gpu_count; i++)
		json_array_append_new(gpus,
				      json_pack("{s:o, s:o}", "name", json_of_text(driver->gpus[i].name),
						"cc", json_of_version(driver->gpus[i].cc)));
	json_emit(json_pack("{s:{s:o, s:o}, s:{s:o, s:o, s:o}, s:o, s:o, s:o, s:o, s:o}", "driver", "version",
			    json_of_text(*driver->release ? driver->release : NULL), "cuda",
			    json_of_version(driver->cuda), "toolkit", "prefix", json_of_text(seen->toolkit),
			    "cuda", json_of_version(seen->cuda), "cudnn", json_of_version(seen->cudnn),
			    "gpus", gpus, "nvcc", json_of_texts(&seen->nvccs), "python",
			    json_of_text(seen->environment.python.folder), "frameworks",
			    frameworks_json(&seen->environment), "findings",
			    show_findings_json(&seen->findings)));
}

static int run(struct call *call, struct error *err)
{
	scoped(examination) examination = {0};

	if (doctor_examine(&call->roots, call->reporter, &examination, err) < 0)
		return -1;
	if (call_flag(call, "json")) {
		print_json(&examination);
	} else {
		print_summary(&examination);
		show_findings(&examination.findings);
	}
	return findings_have(&examination.findings, SEVERITY_ERROR)
		       ? error_of(err, ERROR_CHECK, "doctor found errors")
		       : 0;
}

const struct command doctor_command = {
	.name = "doctor",
	.summary = "check the driver, toolkit, GPUs and Python packages",
	.examples = "doctor",
	.options = OPTIONS(OPTION_JSON),
	.run = run,
};
