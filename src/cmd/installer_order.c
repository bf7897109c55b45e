/* From the options and a spec, the selected version or "auto" to an order. */
#include "choose/choose.h"
#include "cmd/installer.h"
#include "host/compiler.h"
#include "ui/print.h"

void installer_prefer_environment(struct installer *installer)
{
	installer->prefers_environment = !call_flag(installer->call, "source");
	if (installer->prefers_environment)
		sources_put_first(&installer->context.sources, "venv");
}

/* An extension must be built against the very cuDNN and NCCL that its framework loads, and they cost no
 * download. */
static void want_environment_libraries(struct installer *installer, struct spec *spec)
{
	static const char *const names[] = {"cudnn", "nccl"};
	struct source *first = installer->context.sources.items;
	struct error ignored;

	for (size_t i = 0; first->kind->is_incidental && i < COUNT(names); i++) {
		int library = library_find(names[i]);
		scoped(strv) labels = {0};
		scoped(components) offered = {0};

		if (spec->kind != SPEC_VERSION || spec->libraries[library].wanted ||
		    strv_has(&installer->order.request.without, names[i]) ||
		    source_releases(first, names[i], platform_of_machine(0), &labels, &ignored) < 0 ||
		    !labels.len)
			continue;

		struct component wish = {.name = (char *)library_table[library].component};
		struct query query = {
			names[i],   labels.items[0],        version_cut(version_of(labels.items[0]), 3),
			spec->cuda, platform_of_machine(0), &(struct components){.items = &wish, .len = 1}};

		if (first->kind->offer(first, &query, &offered, &ignored) == 0 && offered.len)
			spec_want(spec, library, query.release);
	}
}

static bool is_installed(const struct installer *installer, const struct spec *spec)
{
	scoped(prefix) match = {0};
	struct error ignored;

	return !installer->order.upgrade && !call_flag(installer->call, "prefix") &&
	       prefix_match(&installer->call->roots, spec, NULL, &match, &ignored) == 0 && match.name;
}

/* Returns 1 if the spec is installed, or a source has it. */
static int can_be_had(struct installer *installer, const struct spec *spec, struct error *err)
{
	const struct call *call = installer->call;
	scoped(request) request = {*spec, call_flag(call, "profile") ? PROFILE_NONE : PROFILE_DEFAULT};
	scoped(plan) trial = {0};
	scoped(strv) notes = {0};

	if (is_installed(installer, spec))
		return 1;
	if (call_flag(call, "profile") && request_set_profile(&request, call_value(call, "profile"), err) < 0)
		return -1;

	int result = resolve(&(struct problem){&request, .sources = &installer->context.sources}, &trial,
			     &notes, err);

	return result == 0 ? 1 : err->kind == ERROR_MISSING ? 0 : -1;
}

static int choose_automatically(struct installer *installer, struct error *err)
{
	struct spec *spec = &installer->order.request.spec;
	scoped(suggestion) suggestion = {0};

	if (suggest_for_machine(NULL, &suggestion, err) < 0)
		return -1;
	if (!installer->order.upgrade && !call_flag(installer->call, "prefix"))
		suggest_prefer_installed(&suggestion, &installer->call->roots);
	if (installer->is_quiet_if_installed && suggestion.installed && !suggestion.needs_compat)
		return spec_parse(suggestion.specs.items[0], spec, err) < 0
			       ? -1
			       : prefix_match(&installer->call->roots, spec, NULL,
					      &installer->installation.prefix, err);
	installer_prefer_environment(installer);
	vec_each (reason, &suggestion.reasons)
		print_note("%s", *reason);
	vec_each (text, &suggestion.specs) {
		if (spec_parse(*text, spec, err) < 0)
			return -1;
		if (call_flag(installer->call, "cudnn"))
			spec_drop(spec, LIBRARY_CUDNN);

		int had = can_be_had(installer, spec, err);

		if (had > 0 && text != suggestion.specs.items)
			print_note("the source lacks %s; the next best is %s", suggestion.specs.items[0],
				   spec->text);
		if (had)
			return had < 0 ? -1 : 0;
	}
	return error_set(err, "the source has neither %s nor anything else that fits",
			 suggestion.specs.items[0]);
}

static int choose_spec(struct installer *installer, const char *word, struct error *err)
{
	const struct call *call = installer->call;
	struct selection *selection = &installer->selection;
	struct order *order = &installer->order;

	if (word && strcasecmp(word, "auto") == 0)
		return choose_automatically(installer, err);
	if (word || order->runfile)
		return spec_parse(word ?: "latest", &order->request.spec, err);
	if ((call_flag(call, "locked") ? selection_choose_pin(selection, err)
				       : selection_choose(&call->roots, NULL, selection, err)) < 0)
		return -1;
	order->request.spec = selection->spec;
	if (selection->origin != ORIGIN_DEFAULT)
		return 0;
	error_of(err, ERROR_USAGE, "no version is given, and there is no .cuda-version here");
	return error_hint(err, "run 'cudaenv install 12.4', say, or 'cudaenv install auto'");
}

static bool locks_a_file(const struct lockfile *lock)
{
	const struct component *cudnn =
		components_find(&lock->items->components, library_table[LIBRARY_CUDNN].component);

	return cudnn && text_after(cudnn->location, LOCKFILE_FILE);
}

/* A lock is followed whenever the install is of the pin beside it. */
static int find_lock(const struct call *call, struct selection *selection, struct order *order,
		     struct error *err)
{
	bool locked = call_flag(call, "locked");
	bool has_pin = selection->origin == ORIGIN_PIN;

	if (!has_pin && selection_read_pin(selection, err) < 0)
		return locked ? -1 : 0;

	bool is_pinned = text_is(selection->spec.text, order->request.spec.text) && !order->runfile;

	if (!has_pin && (is_pinned || locked) && selection_choose_pin(selection, err) < 0)
		return -1;
	if (locked && !selection->lock.len) {
		error_set(err, "--locked, but there is no %s" LOCKFILE_SUFFIX, selection->file);
		return error_hint(err, "run 'cudaenv lock'");
	}
	if (locked && !is_pinned)
		return error_set(err, "--locked, but %s is not the %s of %s", order->request.spec.text,
				 selection->spec.text, selection->file);
	/* A cuDNN of the user's is a prefix of its own, unless the lock is of that very file. */
	if (!is_pinned || !selection->lock.len || (order->cudnn_files.len && !locks_a_file(&selection->lock)))
		return 0;
	if (order->upgrade || order->request.without.len) {
		error_set(err, "%s" LOCKFILE_SUFFIX " fixes what is installed here", selection->file);
		return error_hint(err, "give --upgrade or --without to 'cudaenv lock' instead");
	}
	order->lock = &selection->lock;
	return 0;
}

/* A name that a user gave under format 1, such as 12.4-nccl, asks for no library. */
static void recognise_old_name(const struct roots *roots, struct spec *spec)
{
	scoped(prefix) named = {0};
	struct error ignored;

	if (spec->kind == SPEC_VERSION &&
	    prefix_open(roots->own, *spec->old_name ? spec->old_name : spec->text, &named, &ignored) == 0 &&
	    !prefix_fits_spec(&named, spec))
		*spec = spec_of_name(named.name);
}

int installer_read_order(struct installer *installer, const char *word, struct error *err)
{
	const struct call *call = installer->call;
	struct order *order = &installer->order;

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
				"'cudaenv lock' and 'cudaenv mirror' serve it from here");
	if (order->host_compiler && !text_is(order->host_compiler, "auto") &&
	    compiler_check_named(order->host_compiler, err) < 0)
		return error_wrap(err, "cannot use that host compiler");
	if (choose_spec(installer, word, err) < 0)
		return -1;
	recognise_old_name(&call->roots, &order->request.spec);
	if (options_read_contents(call, order, err) < 0)
		return -1;
	if (find_lock(call, &installer->selection, order, err) < 0)
		return -1;
	if (installer->prefers_environment && !order->lock && !is_installed(installer, &order->request.spec))
		want_environment_libraries(installer, &order->request.spec);
	return 0;
}
