#include "explain/status.h"
#include "explain/rules.h"

static char *status_field(int code, const char *field)
{
	auto_free char *name = xasprintf("cuda-error-%d", code);
	scoped(table) stanzas = {0};
	scoped(strv) clauses = {0};
	struct error ignored;

	if (rules_load(&stanzas, &ignored) == 0)
		strv_split(&clauses, table_cell(&stanzas, rules_find(&stanzas, name), field), "\n");
	return clauses.len ? strv_join(&clauses, "; ") : NULL;
}

char *status_cause(int code)
{
	auto_free char *cause = status_field(code, "cause");

	return xasprintf("CUDA error %d%s%s", code, cause ? ": " : "", cause ?: "");
}

char *status_remedy(int code)
{
	return status_field(code, "remedy") ?: xstrdup("nvidia-smi");
}

char *status_of_driver(const struct driver *driver)
{
	if (driver->hung || driver_is_absent(driver))
		return driver_trouble(driver);

	auto_free char *cause = status_cause(driver->init_error);

	return xasprintf("%s; the libcuda is %s", cause, driver->library);
}
