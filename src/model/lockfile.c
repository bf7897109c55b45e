#include "model/lockfile.h"
#include "base/file.h"
#include "base/path.h"

#define HEADING "cudaenv-lock"
#define FORMAT_VERSION "2"

static bool format_suits_location(const struct component *component)
{
	const char *location = component->location;

	if (text_after(location, LOCKFILE_FILE))
		return component->format == FORMAT_REDIST || component->format == FORMAT_DEB;
	if (text_after(location, "conda:"))
		return component->format == FORMAT_CONDA;
	if (strchr(location, ':'))
		return component->format == FORMAT_WHEEL;
	if (text_matches(location, "*.run *-run"))
		return component->format == FORMAT_RUNFILE;
	return component->format == FORMAT_REDIST ||
	       (component->format == FORMAT_RUNFILE && !text_matches(location, "*.tar.* *.t[gx]z *.zip"));
}

static int read_archive(struct plan *plan, const struct strv *fields, struct error *err)
{
	struct component *component = vec_push(&plan->components);

	if (component_read(component, fields->items + 1, err) < 0)
		return -1;

	const char *colon = strchr(component->location, ':');

	/* A lock comes with a project: it must not point cudaenv at files of this machine, or at a server. */
	if (component_is_local(component) || (colon && !text_is_word(colon + 1, "._+-=")))
		return error_set(err, "the address of %s is not relative to a source", component->name);
	if (!format_suits_location(component))
		return error_set(err, "the format of %s, %s, does not match its address %s", component->name,
				 fields->items[3], component->location);
	return 0;
}

/* The lines before the first platform go into `shared`. */
static bool read_head(struct plan *shared, const struct strv *fields)
{
	const char *key = fields->items[0], *value = fields->len == 2 ? fields->items[1] : "";
	int library = library_find(key);
	struct version *version = strcasecmp(key, "cuda") == 0 ? &shared->cuda
				  : library >= 0               ? &shared->libraries[library]
							       : NULL;

	if (!version)
		return strcasecmp(key, "request") == 0 &&
		       request_read_line(&shared->request, fields->items + 1);
	if (version->count || !version_parse(value, version))
		return false;
	spec_set_cuda(&shared->request.spec, shared->cuda);
	if (library >= 0)
		spec_want(&shared->request.spec, library, *version);
	return true;
}

static int read_line(struct lockfile *lock, struct plan *shared, const struct strv *fields, struct error *err)
{
	const char *key = fields->items[0], *value = fields->len == 2 ? fields->items[1] : "";

	if (!lock->len && read_head(shared, fields))
		return 0;
	if (strcasecmp(key, "platform") == 0 && shared->cuda.count && text_is_word(value, "_-") &&
	    !lockfile_plan(lock, value)) {
		text_replace(&shared->platform, xstrdup(value));
		plan_copy(vec_push(lock), shared);
		return 0;
	}
	if (strcasecmp(key, "archive") == 0 && lock->len && fields->len == COMPONENT_FIELDS + 1)
		return read_archive(&lock->items[lock->len - 1], fields, err);

	auto_free char *line = strv_join(fields, " ");
	auto_free char *shown = text_escape(line, strlen(line));

	return error_set(err, "unexpected line: '%s'", shown);
}

static int check_archive(const struct plan *plan, const struct component *archive, struct error *err)
{
	struct version version = version_of(archive->version);
	int library = library_find(archive->name);
	auto_free char *folder = xasprintf("/%s/", plan->platform);

	if (strv_has(&plan->request.without, archive->name))
		return error_set(err, "it both includes and excludes %s", archive->name);
	if (library >= 0 && library_table[library].always_named && !plan->libraries[library].count)
		return error_set(err, "it has an archive of %s, but no version of it", archive->name);
	if (library >= 0 ? version_compare_shared(version, plan->libraries[library]) != 0
			 : text_is(archive->name, "cuda_nvcc") && version.part[0] >= 8 &&
				   version_compare_shared(version, version_cut(plan->cuda, 2)) != 0)
		return error_set(err, "it is for %s, but has %s %s", plan_spec(plan).text, archive->name,
				 archive->version);
	if (text_matches(archive->location, "*/linux-*/* */windows-*/*") &&
	    !strstr(archive->location, folder))
		return error_set(err, "its %s for %s is for another platform", archive->name, plan->platform);
	for (const struct component *other = plan->components.items; other < archive; other++) {
		bool same_bytes = text_is(other->sha256, archive->sha256);

		if (same_bytes ? other->format != archive->format || other->size != archive->size
			       : text_is(other->location, archive->location))
			return error_set(err, "it has conflicting entries for %s", archive->location);
		if (text_is(other->name, archive->name) && !strchr(archive->location, ':'))
			return error_set(err, "it has %s twice for %s", archive->name, plan->platform);
	}
	return 0;
}

static int check_plan(struct plan *plan, struct error *err)
{
	if (!plan->components.len)
		return error_set(err, "it lists no archive for %s", plan->platform);
	vec_each (archive, &plan->components)
		if (check_archive(plan, archive, err) < 0)
			return -1;
	library_each (i)
		if ((plan->libraries[i].count ||
		     components_find(&plan->request.with, library_table[i].component)) &&
		    !components_find(&plan->components, library_table[i].component))
			return error_set(err, "it names %s, but has no archive of it for %s",
					 library_table[i].title, plan->platform);
	plan_find_libraries(plan);
	return 0;
}

int lockfile_parse(const char *text, struct lockfile *lock, struct error *err)
{
	scoped(strv) lines = {0};
	scoped(plan) shared = {0};

	text_lines(&lines, text);
	for (size_t i = 0; i < lines.len; i++) {
		scoped(strv) fields = {0};

		strv_split(&fields, lines.items[i], " \t");
		if (i == 0 && (fields.len != 2 || strcasecmp(fields.items[0], HEADING) != 0))
			return error_set(err,
					 "it does not start with '" HEADING " " FORMAT_VERSION "' in UTF-8");
		if (i == 0 && !text_matches(fields.items[1], "1 " FORMAT_VERSION))
			return error_of(err, ERROR_TOO_NEW, "it was written by a newer cudaenv");
		if (i > 0 && read_line(lock, &shared, &fields, err) < 0)
			return -1;
	}
	vec_each (plan, lock)
		if (check_plan(plan, err) < 0)
			return -1;
	return lock->len ? 0 : error_set(err, "it lists no archive");
}

static int read_beside(const char *pin_path, const char *suffix, struct lockfile *lock, struct error *err)
{
	auto_free char *path = xasprintf("%s%s", pin_path, suffix);
	scoped(strbuf) text = {0};

	if (file_read(path, MIB, &text, err) < 0)
		return err->kind == ERROR_MISSING ? 0 : -1;
	text_narrow(&text);
	if (lockfile_parse(text.data, lock, err) == 0)
		return 0;
	lockfile_clear(lock);
	error_wrap(err, "cannot use %s", path);
	return error_hint(err, err->kind == ERROR_TOO_NEW ? "upgrade cudaenv"
							  : "'cudaenv lock --upgrade' writes a new one");
}

int lockfile_read(const char *pin_path, const struct spec *pin, struct lockfile *lock, struct error *err)
{
	scoped(lockfile) next = {0};
	struct error ignored;

	if (read_beside(pin_path, LOCKFILE_SUFFIX, lock, err) < 0)
		return -1;
	if (lock->len && !lockfile_fits(lock, pin) &&
	    read_beside(pin_path, LOCKFILE_NEXT_SUFFIX, &next, &ignored) == 0 && next.len &&
	    lockfile_fits(&next, pin)) {
		lockfile_clear(lock);
		*lock = take(next);
	}
	return 0;
}

static int compare_platforms(const void *a, const void *b)
{
	return strcmp(((const struct plan *)a)->platform, ((const struct plan *)b)->platform);
}

char *lockfile_format(struct lockfile *lock)
{
	struct strbuf text = {0};

	vec_sort(lock, compare_platforms);
	strbuf_printf(&text, HEADING " " FORMAT_VERSION "\n# Written by 'cudaenv lock'.\ncuda %s\n",
		      version_text(lock->items->cuda).text);
	library_each (i)
		if (plan_names_library(lock->items, i))
			strbuf_printf(&text, "%s %s\n", library_table[i].name,
				      version_text(lock->items->libraries[i]).text);
	request_write(&text, &lock->items->request, false, ' ');
	vec_each (plan, lock) {
		strbuf_printf(&text, "\nplatform %s\n", plan->platform);
		components_sort(&plan->components);
		vec_each (component, &plan->components) {
			strbuf_puts(&text, "archive");
			component_write(&text, component, ' ');
			strbuf_puts(&text, "\n");
		}
	}
	return strbuf_detach(&text);
}

int lockfile_write(const char *pin_path, struct lockfile *lock, struct error *err)
{
	auto_free char *path = xasprintf("%s" LOCKFILE_SUFFIX, pin_path);
	auto_free char *text = lockfile_format(lock);
	auto_free char *target = path_link_target(path);
	auto_free char *old = target ? file_text(NULL, path) : NULL;
	scoped(lockfile) read_back = {0};

	if (lockfile_parse(text, &read_back, err) < 0)
		return error_wrap(err, "what the source offers cannot be locked");
	/* A link that came with a project must not make us write over some other file. */
	if (target && (!old || !strcasestr(old, HEADING)))
		return error_set(err, "%s is a link to '%s', which is not a lock", path, target);
	return file_rewrite(path, text, strlen(text), err);
}

bool lockfile_fits(const struct lockfile *lock, const struct spec *pin)
{
	library_each (i)
		if (plan_names_library(lock->items, i) && !pin->libraries[i].wanted)
			return false;
	return plan_fits_spec(lock->items, pin);
}

const struct plan *lockfile_plan(const struct lockfile *lock, const char *platform)
{
	vec_each (plan, lock)
		if (text_is(plan->platform, platform))
			return plan;
	return NULL;
}

bool lockfile_satisfied(const struct lockfile *lock, const struct plan *installed)
{
	const struct plan *locked = lockfile_plan(lock, installed->platform);

	return locked && plan_holds(installed, locked);
}

void lockfile_clear(struct lockfile *lock)
{
	vec_each (plan, lock)
		plan_clear(plan);
	free(take(*lock).items);
}
