#include "ops/lock.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/lock.h"
#include "base/path.h"
#include "ops/install.h"
#include "resolve/base.h"
#include "select/old_name.h"
#include "select/pin.h"

#include <unistd.h>

static char *read_pin_and_lock(const char *path)
{
	auto_free char *lock_path = xasprintf("%s" LOCKFILE_SUFFIX, path);
	auto_free char *pin = file_text(NULL, path);
	auto_free char *lock = file_text(NULL, lock_path);

	return xasprintf("%s\n%s", pin ?: "", lock ?: "");
}

/* The file lock is in the data directory, because cudaenv leaves no other files in a project. */
static int take_guard(struct locking *locking, struct error *err)
{
	const char *root = locking->context->roots->own;
	auto_free char *path = path_join(root, "projects/.pins.lock");

	if (access(root, W_OK) < 0 || workspace_check_owner(root, err) < 0)
		return 0;
	if (folder_make_parent(path, err) < 0)
		return -1;
	return lock_acquire(path, "add, lock or upgrade", locking->context->reporter, &locking->guard, err);
}

/* Another user, or a command that started before the data directory existed, does not hold this file lock. */
static int check_unchanged(const struct locking *locking, struct error *err)
{
	auto_free char *now = read_pin_and_lock(locking->pinned.file);

	if (!locking->text || text_is(now, locking->text))
		return 0;
	error_set(err, "%s or its lock was changed while this command ran", locking->pinned.file);
	return error_hint(err, "run the command again");
}

/* See select/old_name.h. The versions must select the same prefix as the name did. */
static bool migrate_old_name(const struct roots *roots, struct spec *spec)
{
	scoped(prefix) named = {0};
	scoped(prefix) matched = {0};
	struct error ignored;

	if (!old_name_is(spec) || prefix_match(roots, spec, NULL, &named, &ignored) < 0 || !named.name)
		return false;

	struct spec versions = plan_spec(&named.receipt.plan);

	if (prefix_match(roots, &versions, NULL, &matched, &ignored) < 0 ||
	    !text_is(matched.path, named.path))
		return false;
	*spec = versions;
	return true;
}

int locking_open(struct locking *locking, bool discards_broken, struct error *err)
{
	struct selection *pinned = &locking->pinned;

	if (take_guard(locking, err) < 0 || selection_read_pin(pinned, err) < 0)
		return -1;
	locking->text = read_pin_and_lock(pinned->file);
	locking->migrates_pin = migrate_old_name(locking->context->roots, &pinned->spec);
	if (pinned->spec.kind == SPEC_NAME && locking->allows_name)
		return 0;
	if (pinned->spec.kind != SPEC_VERSION)
		return error_set(err, "%s holds '%s', and only a version can be locked", pinned->file,
				 pinned->spec.text);
	if (lockfile_read(pinned->file, &pinned->spec, &pinned->lock, err) == 0)
		return 0;
	return discards_broken && err->kind != ERROR_TOO_NEW ? 0 : -1;
}

int locking_plan(struct locking *locking, const struct order *order, const struct strv *platforms,
		 const struct prefix *installed, struct error *err)
{
	struct sources *sources = &locking->context->sources;
	scoped(prefix) match = {0};
	scoped(plan) plan = {0};
	scoped(strv) notes = {0};
	struct relock task = {&order->request,
			      &locking->pinned.lock,
			      NULL,
			      platforms,
			      sources,
			      locking->fits_machine ? &locking->context->machine : NULL,
			      order->upgrade,
			      order_has_files(order)};
	struct error ignored;

	if (!installed &&
	    prefix_match(locking->context->roots, &order->request.spec, NULL, &match, &ignored) == 0)
		installed = &match;
	if (installed && installed->name) {
		plan_copy(&plan, &installed->receipt.plan);
		base_absorb(&sources->catalog, &plan);
		task.installed = &plan;
	}

	auto_free char *source = task.old->len ? source_name_of(task.old->items->components.items) : NULL;

	if (!sources->named && (source && *source ? source : plan.source))
		sources_put_first(sources, source && *source ? source : plan.source);
	if (relock(&task, &locking->lock, &notes, err) < 0)
		return -1;
	vec_each (note, &notes)
		report(sources->reporter, "note: %s", *note);
	vec_each (locked, &locking->lock)
		if (!locking->fits_machine && install_warn_of_misfit(locking->context, locked, err) < 0)
			return -1;
	return 0;
}

static int write_lock(struct locking *locking, struct error *err)
{
	struct lockfile *old = &locking->pinned.lock;
	auto_free char *next = xasprintf("%s" LOCKFILE_NEXT_SUFFIX, locking->pinned.file);
	bool same = old->len == locking->lock.len && !path_exists(next);

	/* Format 1 records no request, and none is inferred from the archives that it already has. */
	vec_each (plan, &locking->lock) {
		const struct plan *before = lockfile_plan(old, plan->platform);

		same = same && before && !request_has_contents(&before->request) &&
		       !request_has_profile(&plan->request) && !plan->request.without.len &&
		       plan_holds(before, plan) && plan_holds(plan, before) &&
		       text_is(plan_spec(before).text, plan_spec(plan).text);
	}
	if (same)
		return 0;
	return lockfile_write(locking->pinned.file, &locking->lock, err) < 0 ? -1 : file_remove(next, err);
}

int locking_write(struct locking *locking, struct error *err)
{
	if (locking->migrates_pin)
		return locking_write_with_pin(locking, &locking->pinned.spec, err);
	return check_unchanged(locking, err) < 0 ? -1 : write_lock(locking, err);
}

int locking_write_with_pin(struct locking *locking, const struct spec *pin, struct error *err)
{
	auto_free char *next = xasprintf("%s" LOCKFILE_NEXT_SUFFIX, locking->pinned.file);
	auto_free char *text = locking->lock.len ? lockfile_format(&locking->lock) : NULL;

	if (check_unchanged(locking, err) < 0)
		return -1;
	if (locking->migrates_pin)
		report(locking->context->reporter,
		       "note: the pin was the name of a prefix, and is now its version, %s", pin->text);
	if ((locking->migrates_pin || !text_is(pin->text, locking->pinned.spec.text)) &&
	    ((text && file_replace(next, text, strlen(text), 0666, err) < 0) ||
	     pin_write(locking->pinned.file, pin, err) < 0))
		return -1;
	return text ? write_lock(locking, err) : 0;
}

void locking_clear(struct locking *locking)
{
	selection_clear(&locking->pinned);
	lockfile_clear(&locking->lock);
	free(take(locking->text));
	if (locking->guard > 0)
		cleanup_fd(&locking->guard);
}
