#include "doctor/libs.h"
#include "base/path.h"
#include "explain/explain.h"
#include "host/owner.h"
#include "shell/shell.h"

void libs_check_soname(const char *path, const char *soname, struct findings *findings)
{
	const char *name = path_name(path);

	/* libcudart.so.12.4.127 has the soname libcudart.so.12, and libcublas.so.9 may be a link to
	 * libcublas.so.9.1. */
	if (!soname || !strstr(name, ".so.") || soname_extends(soname, name) || soname_extends(name, soname))
		return;

	auto_free char *owner = owner_of(path);
	auto_free char *quoted = shell_word(path);

	if (owner)
		findings_advise(findings, "fake-soname", SEVERITY_WARNING,
				xasprintf("%s, from the package %s, is really %s", path, owner, soname),
				xasprintf("if it was changed by hand, reinstall %s", owner));
	else
		findings_add(
			findings, "fake-soname", SEVERITY_ERROR,
			xasprintf("%s is a hand-made link to %s, another version; programs that load it may "
				  "crash or give wrong results",
				  path, soname),
			xasprintf("rm %s", quoted));
}

bool libs_is_stubs_folder(const char *folder)
{
	auto_free char *absolute = path_absolute(folder);
	auto_free char *real = realpath(folder, NULL);

	return text_is(path_name(absolute), "stubs") || (real && text_is(path_name(real), "stubs"));
}

/* Returns whether the library is a stub, or a symbolic link to one. */
static bool judge_stub(const struct loaded *library, struct findings *findings)
{
	auto_free char *real = realpath(library->path, NULL);
	auto_free char *behind = path_parent(real ?: library->path);
	auto_free char *folder = path_parent(library->path);
	bool in_stubs = libs_is_stubs_folder(folder);

	if (!in_stubs && !libs_is_stubs_folder(behind))
		return false;
	findings_advise(findings, "stubs-on-path", SEVERITY_ERROR,
			xasprintf("%s is a stub, for linking only", library->path),
			in_stubs ? xasprintf("remove that folder from %s", library->rule)
				 : xasprintf("replace this link to %s with the real library", real));
	return true;
}

static bool is_missing(const struct loaded *library, bool of_driver)
{
	const char *name = path_name(library->name);

	return !library->path && soname_is_cuda(name) && soname_is_driver(name) == of_driver;
}

/* One remedy covers all the missing libraries. */
static int judge_missing(const struct load_order *order, bool of_driver, const struct roots *roots,
			 struct reporter *reporter, struct findings *findings, struct error *err)
{
	scoped(strv) sonames = {0};
	struct remedy remedy = {0};

	vec_each (library, order)
		if (is_missing(library, of_driver))
			strv_add(&sonames, path_name(library->name));
	if (sonames.len && explain_missing_libraries(&sonames, roots, reporter, &remedy, err) < 0)
		return -1;
	vec_each (library, order)
		if (is_missing(library, of_driver))
			findings_add_remedy(findings, "library-missing", SEVERITY_ERROR,
					    xasprintf("%s is not found", library->name),
					    (struct remedy){xstrdup(remedy.command), xstrdup(remedy.advice)});
	free(remedy.command);
	free(remedy.advice);
	return 0;
}

static char *real_folder(const char *path)
{
	auto_free char *real = realpath(path, NULL);

	return path_parent(real ?: path);
}

/*
 * Two libraries belong to one install if they share a folder, before or after following links. pip gives each
 * library its own folder.
 */
static bool are_of_one_install(const char *one, const char *other)
{
	auto_free char *first = path_parent(one);
	auto_free char *second = path_parent(other);
	auto_free char *real_first = real_folder(one);
	auto_free char *real_second = real_folder(other);

	return path_same(first, second) || text_is(real_first, real_second) || strstr(one, "/CUPTI/") ||
	       strstr(other, "/CUPTI/") || (strstr(one, "/nvidia/") && strstr(other, "/nvidia/"));
}

static void judge_pair(const struct loaded *one, const struct loaded *other, struct findings *findings)
{
	struct toolkit_range a, b;

	if (!soname_toolkits(one->name, &a) || !soname_toolkits(other->name, &b))
		return;
	if (range_is_empty(range_intersect(a.cuda, b.cuda)) ||
	    version_compare_shared(a.cudnn, b.cudnn) != 0) {
		findings_advise(findings, "libraries-mixed", SEVERITY_ERROR,
				xasprintf("%s and %s are from different releases", one->name, other->name),
				xstrdup("rebuild everything with one toolkit: cudaenv exec -- make"));
		return;
	}
	/* A system's cuDNN is usually installed apart from its toolkit. */
	if (!one->path || !other->path || !a.cudnn.count != !b.cudnn.count ||
	    are_of_one_install(one->path, other->path))
		return;

	auto_free char *first = path_parent(one->path);
	auto_free char *second = path_parent(other->path);
	bool in_order = strcmp(first, second) < 0;

	findings_advise(findings, "libraries-mixed", SEVERITY_WARNING,
			xasprintf("its libraries come from both %s and %s", in_order ? first : second,
				  in_order ? second : first),
			xstrdup("run it with one toolkit: cudaenv exec -- PROGRAM"));
}

int libs_judge(const struct load_order *order, const struct roots *roots, struct reporter *reporter,
	       struct findings *findings, struct error *err)
{
	if (judge_missing(order, false, roots, reporter, findings, err) < 0 ||
	    judge_missing(order, true, roots, reporter, findings, err) < 0)
		return -1;
	for (size_t i = 1; i < order->len; i++) {
		const struct loaded *library = &order->items[i];

		if (!soname_is_cuda(path_name(library->name)))
			continue;
		if (library->damaged)
			findings_advise(
				findings, "library-damaged", SEVERITY_ERROR,
				xasprintf(
					"%s is empty, truncated or not a library, and the loader stops at it",
					library->path),
				xstrdup("reinstall its package; if cudaenv installed it, run: cudaenv "
					"repair"));
		else if (library->path && !judge_stub(library, findings) &&
			 text_is(library->name, path_name(library->path)))
			libs_check_soname(library->path, library->elf.soname, findings);
		for (size_t j = 1; j < i; j++)
			judge_pair(&order->items[j], library, findings);
	}
	return 0;
}
