#include "base/environ.h"
#include "explain/answer.h"
#include "host/system.h"
#include "select/python.h"
#include "shell/activation.h"

enum {
	EXPLAIN_TIMEOUT_MS = 5000
};

int situation_init(struct situation *situation, struct error *err)
{
	compat_init(&situation->compat);
	return log_rules_init(&situation->rules, err);
}

void situation_clear(struct situation *situation)
{
	log_rules_clear(&situation->rules);
	log_reading_clear(&situation->log);
	compat_clear(&situation->compat);
	prefixes_clear(&situation->installed);
	selection_clear(&situation->selection);
	installed_clear(&situation->python);
	project_clear(&situation->project);
}

static void supply(struct strv *facts, const char *key, const char *value)
{
	if (value && *value && !environ_get(facts, key))
		environ_set(facts, key, value);
}

static void supply_flag(struct strv *facts, const char *key, bool holds)
{
	supply(facts, key, holds ? "yes" : NULL);
}

static bool is_another_machine(const struct strv *facts, const struct driver *driver)
{
	struct version cuda = version_of(environ_get(facts, "driver")),
		       cc = version_of(environ_get(facts, "gpu"));
	bool has_gpu = !cc.count;

	for (size_t i = 0; i < driver->gpu_count; i++)
		has_gpu |= version_compare(driver->gpus[i].cc, cc) == 0;
	return !has_gpu || (cuda.count && version_compare(cuda, driver->cuda) != 0);
}

static void supply_machine(struct strv *facts, const struct driver *driver)
{
	if (driver->gpu_count && !environ_get(facts, "gpu")) {
		supply(facts, "gpu", version_text(driver->gpus[0].cc).text);
		supply(facts, "gpu_here", driver->gpus[0].name);
		supply_flag(facts, "geforce",
			    text_matches(driver->gpus[0].name, "*GeForce* *RTX?[2-5]0[5-9]0*"));
	}
	supply(facts, "driver", version_text(driver->cuda).text);
	supply_flag(facts, driver->cuda.count ? "driver_here" : "no_driver_here", true);
	supply_flag(facts, "wsl", system_is_wsl());
	supply_flag(facts, "jetson", system_is_jetson());
	supply_flag(facts, "container", system_is_container());
}

static void supply_selection(struct strv *facts, const struct prefix *prefix)
{
	auto_free char *wheels = python_nvidia_wheels();
	scoped(activation) activation = {0};
	struct error ignored;

	supply(facts, "selected", prefix->name);
	supply(facts, "selected_cuda", version_text(version_cut(prefix->receipt.plan.cuda, 2)).text);
	if (activation_init(&activation, prefix, &ignored) == 0)
		supply(facts, "kept_off", activation.library_note);
	supply_flag(facts, "patched", prefix->receipt.fixups.len);
	supply_flag(facts, "wheels_here", wheels && !text_is(setting("CUDAENV_LIBRARY_PATH"), "always"));
}

/* The log is assumed to come from this Python environment, unless it names another torch. */
static void supply_python(struct strv *facts, struct installed *python)
{
	installed_read(python);

	const struct installed_framework *torch = installed_find(python, "torch");
	struct version logged = version_of(environ_get(facts, "torch_cuda"));

	if (torch && version_compare_shared(logged, torch->build.cuda_from) == 0)
		supply(facts, "torch_cuda", version_text(torch->build.cuda_from).text);
	else
		installed_clear(python);
}

int situation_add_machine(struct situation *situation, const struct roots *roots, struct reporter *reporter,
			  struct error *err)
{
	struct strv *facts = &situation->log.facts;
	struct driver driver = {0};
	struct error ignored;

	supply_flag(facts, "windows", OS_IS_WINDOWS && !environ_get(facts, "linux"));
	/* A log from another operating system cannot come from this machine. */
	if ((environ_get(facts, "windows") != NULL) != OS_IS_WINDOWS)
		return 0;
	if (prefixes_list_all(roots, &situation->installed, reporter, err) < 0 ||
	    driver_probe(&driver, false, EXPLAIN_TIMEOUT_MS, err) < 0)
		return -1;
	if (selection_resolve(roots, NULL, &situation->selection, &ignored) < 0)
		selection_clear(&situation->selection);
	if (!is_another_machine(facts, &driver)) {
		supply_machine(facts, &driver);
		if (project_read(&situation->project, &ignored) < 0)
			project_clear(&situation->project);
		if (environ_get(facts, "python"))
			supply_python(facts, &situation->python);
	}
	supply_selection(facts, &situation->selection.prefix);
	return 0;
}
