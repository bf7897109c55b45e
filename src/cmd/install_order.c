/* Builds an order from the options and from a spec, the selected version or "auto". */
#include "cmd/installer.h"
#include "host/compiler.h"
#include "ops/order.h"
#include "select/old_name.h"
#include "ui/print.h"

void installer_prefer_environment(struct installer *installer)
{
	installer->prefers_environment = !call_flag(installer->call, "source");
	if (installer->prefers_environment)
		sources_put_first(&installer->context.sources, "venv");
}

static int read_spec(struct installer *installer, const char *word, struct error *err)
{
	const struct call *call = installer->call;
	struct selection *selection = &installer->selection;
	struct order *order = &installer->order;

	if (word || order->runfile)
		return old_name_parse_spec(word ?: "latest", &order->request.spec, err);
	if ((call_flag(call, "locked") ? selection_choose_pin(selection, err)
				       : selection_choose(&call->roots, NULL, selection, err)) < 0)
		return -1;
	order->request.spec = selection->spec;
	if (selection->origin != ORIGIN_DEFAULT)
		return 0;
	error_of(err, ERROR_USAGE, "no version is given, and there is no .cuda-version here");
	return error_hint(err, "name a version, as in 'cudaenv install 12.4', or run 'cudaenv install auto'");
}

static int read_settings(const struct call *call, struct order *order, struct error *err)
{

	order->runfile = call_value(call, "from");
	order->name = call_value(call, "name");
	order->host_compiler = call_value(call, "host-compiler");
	order->upgrade = call_flag(call, "upgrade");
	order->no_fixups = call_flag(call, "no-fixups");
	if ((order->name && spec_check_name(order->name, err) < 0) ||
	    (call_flag(call, "platform") &&
	     platform_find(call_value(call, "platform"), &order->platform, err) < 0))
		return -1;
	if (order->platform && !platform_is_native(order->platform) && !call_flag(call, "prefix") &&
	    !call_flag(call, "dry-run"))
		return error_of(err, ERROR_USAGE,
				"this machine cannot run %s: add --prefix DIR for a stand-alone tree",
				order->platform->name);
	if (call_flag(call, "prefix") || (order->platform && !platform_is_native(order->platform)))
		order->target = INTO_TREE;
	if (OS_IS_WINDOWS &&
	    (order->runfile || (order->platform && order->platform->target && !call_flag(call, "dry-run"))))
		return error_of(err, ERROR_USAGE,
				"a toolkit for Linux needs symbolic links, so only Linux can unpack one; "
				"'cudaenv lock' and 'cudaenv mirror' still work for Linux from here");
	if (order->host_compiler && !text_is(order->host_compiler, "auto") &&
	    compiler_check_named(order->host_compiler, err) < 0)
		return error_wrap(err, "cannot use that host compiler");
	return 0;
}

static int complete_order(struct installer *installer, struct error *err)
{
	if (order_follow_lock(&installer->order, &installer->selection, call_flag(installer->call, "locked"),
			      err) < 0)
		return -1;
	if (installer->prefers_environment)
		order_take_environment_libraries(&installer->order, &installer->context);
	return 0;
}

int installer_read_choice(struct installer *installer, struct auto_choice *automatic, struct error *err)
{
	struct order *order = &installer->order;

	installer_prefer_environment(installer);
	vec_each (reason, &automatic->choice.reasons)
		print_note("%s", *reason);
	if (options_read_contents(installer->call, order, err) < 0 ||
	    auto_find_available(&installer->context, automatic, order, err) < 0)
		return -1;
	order_take_choice(order, &automatic->choice, installer->context.roots);
	return complete_order(installer, err);
}

int installer_read_order(struct installer *installer, const char *word, struct error *err)
{
	struct order *order = &installer->order;

	if (read_settings(installer->call, order, err) < 0)
		return -1;
	if (word && strcasecmp(word, "auto") == 0) {
		scoped(auto_choice)
			automatic = {.ignores_installed = order->upgrade || order->target != INTO_ROOT};

		return auto_choose(&installer->context, &automatic, err) < 0
			       ? -1
			       : installer_read_choice(installer, &automatic, err);
	}
	if (read_spec(installer, word, err) < 0 || options_read_contents(installer->call, order, err) < 0)
		return -1;
	return complete_order(installer, err);
}
