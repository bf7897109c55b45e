#include "resolve/base.h"
#include "base/path.h"
#include "select/forward_compat.h"

void base_borrow(struct plan *plan, const char *path)
{
	struct spec spec = plan_spec(plan);

	components_clear(&plan->components);
	request_clear(&plan->request);
	plan->request.spec = spec;
	text_replace(&plan->base, xstrdup(path));
}

static bool read_shared(const struct plan *plan, struct receipt *base)
{
	struct error ignored;

	return plan->base && receipt_read(plan->base, base, &ignored) == 0 && !base->plan.base;
}

bool base_absorb(const struct table *catalog, struct plan *plan)
{
	scoped(receipt) base = {0};

	if (!read_shared(plan, &base))
		return false;
	library_each (i)
		if (!plan->libraries[i].count ||
		    components_find(&plan->components, library_table[i].component))
			plan_drop_library(&base.plan, i);
	vec_each (archive, &plan->components)
		components_remove(&base.plan.components, archive->name);
	contents_unite(catalog, plan, &base.plan);
	free(take(plan->base));
	return true;
}

/* NVIDIA's installers always include every tool, but each math library is a package that may be missing. */
static void list_adopted(const struct table *catalog, const struct plan *plan, struct strv *borrowed)
{
	auto_free char *folder = prefix_library_folder(plan->base);

	vec_each (row, catalog) {
		const char *name = row->items[0];
		auto_free char *file = text_after(plan->platform, "windows")
					       ? xasprintf("x64/%s.lib", name + strlen("lib"))
					       : xasprintf("%s.so", name);

		if (text_after(name, "libcu") ? path_holds(folder, file)
					      : catalog_profile(catalog, name, plan->cuda))
			strv_add(borrowed, name);
	}
}

static int check_adopted(const struct request *asked, const struct plan *plan, struct error *err)
{
	bool hides = false;

	vec_each (name, &asked->without)
		hides |= !components_find(&plan->components, *name) &&
			 !text_is(*name, FORWARD_COMPAT_COMPONENT);
	if (!request_has_profile(asked) && !hides &&
	    (!asked->with_static || path_holds(plan->base, "lib64/libcublas_static.a")))
		return 0;
	error_set(err,
		  "%s is adopted and cudaenv does not change it, so --profile, --without and --static do not "
		  "apply to it",
		  plan->base);
	return error_hint(err,
			  "--upgrade installs a private copy of the toolkit, and --name gives it a name");
}

int base_check(const struct table *catalog, const struct request *asked, struct plan *plan,
	       struct strv *borrowed, struct error *err)
{
	struct request of_base = {.profile = asked->profile,
				  .runtime = asked->runtime,
				  .with_static = asked->with_static,
				  .without = asked->without};
	scoped(receipt) base = {0};

	if (!read_shared(plan, &base)) {
		list_adopted(catalog, plan, borrowed);
		return check_adopted(asked, plan, err);
	}
	if (!contents_meet(catalog, &base.plan, &of_base) && base_absorb(catalog, plan))
		return 0;
	vec_each (archive, &base.plan.components)
		strv_add(borrowed, archive->name);
	return 0;
}
