#include "select/prefix.h"
#include "base/folder.h"
#include "base/path.h"
#include "select/python_state.h"

int prefix_open(const char *root, const char *name, struct prefix *prefix, struct error *err)
{
	scoped(prefix) opened = {
		.name = xstrdup(name), .root = xstrdup(root), .folder = roots_prefix_folder(root, name)};

	if (receipt_read(opened.folder, &opened.receipt, err) < 0)
		return -1;
	opened.path = xstrdup(opened.receipt.adopted ?: opened.folder);
	prefix_clear(prefix);
	*prefix = take(opened);
	return 0;
}

int prefix_check_present(const struct prefix *prefix, struct error *err)
{
	const char *foreign = prefix->receipt.adopted ?: prefix->receipt.plan.base;

	if (!foreign || path_is_folder(foreign))
		return 0;
	error_set(err, "the adopted toolkit of %s is missing from %s", prefix->name, foreign);
	return error_hint(err, "put it back, or forget it with 'cudaenv uninstall %s'", prefix->name);
}

/* `record` is SITE/nvidia_cuda_runtime-VERSION.dist-info/RECORD. */
static bool has_runtime_of_minor(const char *record, struct version cuda)
{
	auto_free char *info = path_parent(record);
	auto_free char *site = path_parent(info);
	auto_free char *pattern =
		xasprintf("nvidia_cuda_runtime*-%s.*", version_text(version_cut(cuda, 2)).text);
	scoped(strv) found = {0};

	path_glob(&found, site, pattern);
	return found.len;
}

bool prefix_is_orphaned(const struct prefix *prefix)
{
	bool has_any = false;

	vec_each (record, &prefix->receipt.linked) {
		if (!python_state_is_gone(*record))
			has_any = true;
		else if (text_matches(*record, "*/nvidia_cuda_runtime*.dist-info/RECORD"))
			return !has_runtime_of_minor(*record, prefix->receipt.plan.cuda);
	}
	return prefix->receipt.environment && !has_any;
}

int prefix_check_general(const struct prefix *prefix, struct error *err)
{
	if (!prefix->receipt.environment)
		return 0;
	error_set(err, "%s belongs to the Python environment %s, and cannot serve other projects",
		  prefix->name, prefix->receipt.environment);
	return error_suggest(err, "cudaenv install %s",
			     version_text(version_cut(prefix->receipt.plan.cuda, 2)).text);
}

bool prefix_fits_spec(const struct prefix *prefix, const struct spec *spec)
{
	return plan_fits_spec(&prefix->receipt.plan, spec);
}

char *prefix_library_folder(const char *path)
{
	return path_join(path, !path_holds(path, "lib64") && path_holds(path, "lib") ? "lib" : "lib64");
}

void prefix_clear(struct prefix *prefix)
{
	receipt_clear(&prefix->receipt);
	free(prefix->name);
	free(prefix->root);
	free(prefix->folder);
	free(prefix->path);
	*prefix = (struct prefix){0};
}

static int list_names(const char *root, struct strv *names, struct error *err)
{
	auto_free char *versions = path_join(root, "versions");

	if (folder_list(versions, names, err) < 0)
		return -1;
	/* Staging folders are hidden. */
	for (size_t i = names->len; i--;)
		if (names->items[i][0] == '.')
			strv_remove_at(names, i);
	return 0;
}

static int compare_releases(const void *one, const void *other)
{
	const struct prefix *a = one, *b = other;
	int order = version_compare(a->receipt.plan.cuda, b->receipt.plan.cuda);

	library_each (i)
		order = order ?: version_compare(a->receipt.plan.libraries[i], b->receipt.plan.libraries[i]);
	return order ?: strcmp(a->name, b->name);
}

int prefixes_list(const char *root, struct prefixes *list, struct reporter *reporter, struct error *err)
{
	scoped(strv) names = {0};
	size_t first = list->len;

	if (list_names(root, &names, err) < 0)
		return -1;
	vec_each (name, &names) {
		struct prefix prefix = {0};

		if (prefix_open(root, *name, &prefix, err) == 0)
			*vec_push(list) = prefix;
		else if (err->kind != ERROR_MISSING && !reporter)
			return error_hint(err, "'cudaenv uninstall %s' removes that prefix", *name);
		else if (err->kind != ERROR_MISSING)
			report(reporter, "warning: %s", err->message);
	}
	if (list->len > first)
		qsort(list->items + first, list->len - first, sizeof(struct prefix), compare_releases);
	return 0;
}

int prefixes_list_all(const struct roots *roots, struct prefixes *list, struct reporter *reporter,
		      struct error *err)
{
	vec_each (root, &roots->all)
		if (prefixes_list(*root, list, reporter, err) < 0 && *root == roots->own)
			return -1;
	return 0;
}

void prefixes_clear(struct prefixes *list)
{
	vec_each (prefix, list)
		prefix_clear(prefix);
	free(take(*list).items);
}

/* Whether its name has a library that the spec does not ask for. */
static bool has_extra_library(const struct plan *plan, const struct spec *spec)
{
	library_each (i)
		if (plan_names_library(plan, i) && !spec->libraries[i].wanted)
			return true;
	return false;
}

static bool is_adopted_without_compiler(const struct receipt *receipt)
{
	return receipt->adopted && !path_holds(receipt->adopted, PREFIX_NVCC);
}

static bool is_better(const struct spec *spec, const struct receipt *a, const struct receipt *b)
{
	int order = version_compare(a->plan.cuda, b->plan.cuda);

	library_each (i)
		if (!order && spec->libraries[i].wanted)
			order = version_compare(a->plan.libraries[i], b->plan.libraries[i]);
	order = order ?: is_adopted_without_compiler(b) - is_adopted_without_compiler(a);
	order = order ?: has_extra_library(&b->plan, spec) - has_extra_library(&a->plan, spec);
	return order ? order > 0 : a->installed < b->installed;
}

static int match_exact_name(const char *root, const struct spec *spec, const struct lockfile *lock,
			    struct prefix *found, struct error *err)
{
	if (prefix_open(root, spec->text, found, err) < 0)
		return err->kind == ERROR_MISSING ? 0 : -1;
	if (lock && !lockfile_satisfied(lock, &found->receipt.plan))
		prefix_clear(found);
	return 0;
}

/* The best match in one data directory. `found` must be empty. */
static int match_in(const char *root, const struct spec *spec, const struct lockfile *lock,
		    struct prefix *found, struct error *err)
{
	scoped(strv) names = {0};

	if (spec->kind == SPEC_SYSTEM)
		return 0;
	if (match_exact_name(root, spec, lock, found, err) < 0)
		return -1;
	if (found->name || spec->kind == SPEC_NAME)
		return 0;
	if (list_names(root, &names, err) < 0)
		return -1;
	vec_each (name, &names) {
		scoped(prefix) candidate = {0};
		const struct plan *plan = &candidate.receipt.plan;

		/* A name that cudaenv chose contains the versions, which saves reading most receipts. */
		if (spec_excludes_name(spec, *name) || prefix_open(root, *name, &candidate, err) < 0 ||
		    candidate.receipt.environment || !plan_fits_spec(plan, spec) ||
		    (lock && !lockfile_satisfied(lock, plan)))
			continue;
		if (!found->name || is_better(spec, &candidate.receipt, &found->receipt)) {
			prefix_clear(found);
			*found = take(candidate);
		}
	}
	return 0;
}

/* Pairing a shared toolkit with a library must not change the prefix of projects that ask for no library. */
static bool only_adds_library(const struct prefix *prefix, const struct spec *spec)
{
	return spec->kind == SPEC_VERSION && prefix->receipt.plan.base &&
	       has_extra_library(&prefix->receipt.plan, spec);
}

int prefix_match(const struct roots *roots, const struct spec *spec, const struct lockfile *lock,
		 struct prefix *found, struct error *err)
{
	prefix_clear(found);
	vec_each (root, &roots->all) {
		scoped(prefix) match = {0};

		/* A shared data directory that this user cannot read is treated as empty. */
		if (match_in(*root, spec, lock, &match, err) < 0 && (*root == roots->own || !err->errnum))
			return -1;
		if (match.name) {
			prefix_clear(found);
			*found = take(match);
		}
		if (found->name && !only_adds_library(found, spec))
			break;
	}
	return 0;
}
