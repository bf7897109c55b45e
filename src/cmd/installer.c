#include "cmd/installer.h"
#include "base/path.h"
#include "host/compiler.h"
#include "ui/print.h"
#include "ui/show.h"
#include "verify/verify.h"

int installer_init(struct installer *installer, const struct call *call, struct error *err)
{
	installer->call = call;
	return options_open_context(call, &installer->context, err);
}

static int check(const struct call *call, const struct installation *installation, json_t *item,
		 struct error *err)
{
	const struct prefix *prefix = &installation->prefix;
	const struct platform *platform;
	scoped(verdict) verdict = {0};
	struct driver driver;

	if (platform_find(prefix->receipt.plan.platform, &platform, err) < 0)
		return -1;
	if (!platform_is_native(platform)) {
		print_note("the check is skipped: this machine cannot run %s", platform->name);
		return 0;
	}
	if (!call_flag(call, "no-verify") && (installation->changed || !verify_has_passed(prefix))) {
		if (driver_probe(&driver, true, DRIVER_TIMEOUT_MS, err) < 0 ||
		    verify_prefix(&call->roots, prefix, &driver, false, &verdict, err) < 0)
			return -1;
		show_verdict(stderr, &verdict);
		json_extend(item, show_verdict_json(prefix->name, &verdict));
	}
	if (compiler_check_prefix(prefix, err) < 0)
		return error_wrap(err, "%s is installed, but cannot compile", prefix->name);
	if (!verdict_has_failure(&verdict))
		return 0;
	error_of(err, ERROR_CHECK, "%s is installed, but failed its check", prefix->name);
	return error_hint(err, "'cudaenv doctor' and 'cudaenv suggest' say what fits this machine");
}

int installer_install(struct installer *installer, struct error *err)
{
	const char *folder = call_value(installer->call, "prefix");
	auto_free char *tree = folder ? path_absolute(folder) : NULL;

	return tree ? install_stand_alone(&installer->context, &installer->order, tree,
					  &installer->installation, err)
		    : install_into_root(&installer->context, &installer->order, &installer->installation,
					err);
}

int installer_check(const struct call *call, const struct installation *installation, json_t *json,
		    struct error *err)
{
	const struct prefix *prefix = &installation->prefix;

	if (installation->changed)
		show_licences(prefix);

	json_auto_t *item = show_prefix_json(prefix);
	int result = check(call, installation, item, err);

	if (json)
		json_array_append(json, item);
	return result;
}

void installer_clear(struct installer *installer)
{
	order_clear(&installer->order);
	selection_clear(&installer->selection);
	installation_clear(&installer->installation);
	context_clear(&installer->context);
}
