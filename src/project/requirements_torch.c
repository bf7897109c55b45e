/* The torch that other packages bring, from share/torch-packages.tsv. */
#include "project/framework.h"
#include "project/requirements.h"

static struct range read_range(const struct table *table, const struct strv *row, const char *from,
			       const char *to)
{
	return (struct range){version_of(table_cell(table, row, from)),
			      version_of(table_cell(table, row, to))};
}

/* The releases of torch that the allowed versions of a package accept. A package's rows are oldest first. */
static struct range torch_of(const struct table *table, const struct requirement *package)
{
	struct range torch = {0};
	bool is_first = true;

	if (package->is_overridden || (!package->versions.from.count && !package->versions.to.count))
		return torch;
	vec_each (row, table) {
		if (!text_is(row->items[0], package->name) ||
		    range_is_empty(range_intersect(read_range(table, row, "from", "to"), package->versions)))
			continue;

		struct range accepted = read_range(table, row, "torch_from", "torch_to");

		if (take(is_first) && package->versions.from.count)
			torch.from = accepted.from;
		torch.to = accepted.to;
	}
	return torch;
}

static bool is_torch(const struct requirement *requirement)
{
	return text_is(framework_of_package(requirement->name), "torch");
}

/* The first listed package that brings torch, or better the first that limits its release. */
static const struct requirement *find_dependent(const struct requirements *requirements, struct range *torch)
{
	const struct table *table = &requirements->torch_packages;
	const struct requirement *found = NULL;
	bool has_framework = false;

	vec_each (requirement, requirements)
		has_framework |= text_matches(framework_of_package(requirement->name) ?: "",
					      "tensorflow jax onnxruntime ctranslate2");
	vec_each (package, requirements) {
		const struct strv *row = table_find(table, package->name);

		if (!row || (has_framework && text_is(table_cell(table, row, "torch"), "usually")))
			continue;

		struct range own = torch_of(table, package);
		bool was_open = !torch->to.count;

		range_narrow(torch, own.from, own.to);
		if (!found || (was_open && torch->to.count))
			found = package;
	}
	return found;
}

static const struct index *find_torch_index(const struct requirements *requirements)
{
	vec_each (index, &requirements->indexes)
		if (flavour_of_index(index->url, "torch").is_named)
			return index;
	return NULL;
}

void requirements_imply_torch(struct requirements *requirements)
{
	struct range versions = {0};
	bool is_listed = false, has_vllm = false;

	if (!requirements->torch_packages.len)
		table_load(&requirements->torch_packages, "torch-packages.tsv");
	/* torchvision 0.15.2+cu118 is as good as torch 2.0+cu118. */
	vec_each (package, requirements)
		if (text_matches(package->name, TORCH_COMPANIONS)) {
			package->versions = torch_of(&requirements->torch_packages, package);
			text_replace(&package->name, xstrdup("torch"));
		}

	const struct requirement *dependent = find_dependent(requirements, &versions);
	const struct index *index = find_torch_index(requirements);

	vec_each (requirement, requirements) {
		if (is_torch(requirement))
			range_narrow(&requirement->versions, versions.from, versions.to);
		is_listed |= is_torch(requirement);
		has_vllm |= text_is(requirement->name, "vllm");
	}
	/* An index of PyTorch's is evidence too: some package that cudaenv does not know must bring torch. */
	if (is_listed || (!index && (!dependent || has_vllm)))
		return;

	struct flavour flavour =
		dependent && dependent->flavour.cuda.count > 1 ? dependent->flavour : (struct flavour){0};
	char *brought_by = xstrdup(dependent ? dependent->name : "");
	auto_free char *where = xstrdup(index ? index->where : dependent->where);
	struct requirement *torch = requirements_add(requirements, "torch", where);

	torch->versions = versions;
	torch->flavour = flavour;
	torch->brought_by = brought_by;
}
