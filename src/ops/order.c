#include "ops/order.h"
#include "base/path.h"
#include "source/kind.h"

static bool locks_a_file(const struct lockfile *lock)
{
	const struct component *cudnn =
		components_find(&lock->items->components, library_table[LIBRARY_CUDNN].component);

	return cudnn && text_after(cudnn->location, LOCKFILE_FILE);
}

int order_follow_lock(struct order *order, struct selection *selection, bool locked, struct error *err)
{
	bool has_pin = selection->origin == ORIGIN_PIN;

	if (!has_pin && selection_read_pin(selection, err) < 0)
		return locked ? -1 : 0;

	bool is_pinned = text_is(selection->spec.text, order->request.spec.text) && !order->runfile;

	if (!has_pin && (is_pinned || locked) && selection_choose_pin(selection, err) < 0)
		return -1;
	if (locked && !selection->lock.len) {
		error_set(err, "--locked was given, but there is no %s" LOCKFILE_SUFFIX, selection->file);
		return error_suggest(err, "cudaenv lock");
	}
	if (locked && !is_pinned)
		return error_set(err, "--locked was given, but %s is not the version (%s) in %s",
				 order->request.spec.text, selection->spec.text, selection->file);
	/* The user's own cuDNN makes a separate prefix, unless the lock names that same file. */
	if (!is_pinned || !selection->lock.len || (order->cudnn_files.len && !locks_a_file(&selection->lock)))
		return 0;
	if (order->upgrade || order->request.without.len) {
		error_set(err, "%s" LOCKFILE_SUFFIX " determines what is installed here", selection->file);
		return error_hint(err, "pass --upgrade or --without to 'cudaenv lock' instead");
	}
	order->lock = &selection->lock;
	return 0;
}

static void want_environment_libraries(struct source *first, struct request *request)
{
	static const char *const names[] = {"cudnn", "nccl"};
	struct spec *spec = &request->spec;
	struct error ignored;

	for (size_t i = 0; first->kind->is_incidental && i < COUNT(names); i++) {
		int library = library_find(names[i]);
		scoped(strv) labels = {0};
		scoped(components) offered = {0};

		if (spec->kind != SPEC_VERSION || spec->libraries[library].wanted ||
		    strv_has(&request->without, names[i]) ||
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

void order_take_environment_libraries(struct order *order, const struct context *context)
{
	scoped(prefix) match = {0};
	struct error ignored;
	bool is_installed = !order->upgrade && order->target == INTO_ROOT &&
			    prefix_match(context->roots, &order->request.spec, NULL, &match, &ignored) == 0 &&
			    match.name;

	if (!order->lock && !is_installed)
		want_environment_libraries(context->sources.items, &order->request);
}

void order_take_choice(struct order *order, const struct choice *choice, const struct roots *roots)
{
	struct spec *spec = &order->request.spec, asked = *spec;
	scoped(prefix) match = {0};
	struct error ignored;

	*spec = choice->items->spec;
	if (order->cudnn_files.len)
		spec_drop(spec, LIBRARY_CUDNN);
	*spec = spec_with_libraries(*spec, &asked);
	if (prefix_match(roots, spec, NULL, &match, &ignored) < 0 || !match.name)
		return;
	if (choice->installed.name && !text_is(match.folder, choice->installed.folder) &&
	    prefix_fits_spec(&choice->installed, spec))
		*spec = spec_of_name(choice->installed.name);
	/* Otherwise a prefix that has only libraries would count as the toolkit. */
	else if (choice->compiles && !request_has_profile(&order->request) && !match.receipt.adopted &&
		 !path_holds(match.path, PREFIX_NVCC))
		order->request.profile = PROFILE_DEFAULT;
}
