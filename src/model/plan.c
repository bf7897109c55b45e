#include "model/plan.h"

void plan_find_libraries(struct plan *plan)
{
	library_each (i) {
		const struct component *archive =
			components_find(&plan->components, library_table[i].component);

		if (archive && !plan->libraries[i].count)
			plan->libraries[i] = version_cut(version_of(archive->version), 3);
	}
}

void plan_drop_library(struct plan *plan, int library)
{
	components_remove(&plan->components, library_table[library].component);
	plan->libraries[library] = (struct version){0};
	if (plan->request.spec.libraries[library].wanted)
		spec_drop(&plan->request.spec, library);
}

bool plan_names_library(const struct plan *plan, int library)
{
	return plan->libraries[library].count &&
	       (library_table[library].always_named || plan->request.spec.libraries[library].wanted);
}

bool plan_reads_ccbin(const struct plan *plan)
{
	return version_compare_shared(plan->cuda, version_of("12.6")) >= 0;
}

struct spec plan_spec(const struct plan *plan)
{
	struct spec spec = spec_of(plan->cuda, (struct version){0});

	library_each (i)
		if (plan_names_library(plan, i))
			spec_want(&spec, i, plan->libraries[i]);
	return spec;
}

bool plan_fits_spec(const struct plan *plan, const struct spec *spec)
{
	return spec->kind == SPEC_VERSION && version_matches(plan->cuda, spec->cuda) &&
	       spec_admits_libraries(spec, plan->libraries);
}

/* A lock lists every component that a runfile might have, while a receipt lists only those that it had. */
static bool runfile_lacked(const struct plan *plan, const struct plan *other, const struct component *part)
{
	return part->format == FORMAT_RUNFILE && components_have_hash(&plan->components, part->sha256) &&
	       !strv_has(&plan->request.without, part->name) &&
	       !components_find(&other->request.with, part->name) &&
	       (!*plan->request.spec.text || plan->request.profile >= other->request.profile);
}

bool plan_holds(const struct plan *plan, const struct plan *other)
{
	vec_each (wanted, &other->components) {
		const struct component *held = components_find_same(&plan->components, wanted);

		if (!held && runfile_lacked(plan, other, wanted))
			continue;
		if (!held || (wanted->with_static && !held->with_static) ||
		    (held->libraries_only && !wanted->libraries_only))
			return false;
	}
	return true;
}

void plan_copy(struct plan *to, const struct plan *from)
{
	struct plan copy = {.cuda = from->cuda,
			    .platform = xstrdup(from->platform),
			    .source = xstrdup(from->source),
			    .base = xstrdup(from->base)};

	memcpy(copy.libraries, from->libraries, sizeof(copy.libraries));
	components_add_named(&copy.components, &from->components, NULL);
	request_copy(&copy.request, &from->request);
	plan_clear(to);
	*to = copy;
}

void plan_clear(struct plan *plan)
{
	components_clear(&plan->components);
	request_clear(&plan->request);
	free(plan->platform);
	free(plan->source);
	free(plan->base);
	*plan = (struct plan){0};
}
