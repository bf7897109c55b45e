/*
 * The source `venv`: the wheels that are installed in the Python environment, which is only read. What it
 * offers is copied to the store and may be used by every project, so the user must have activated or named
 * the environment.
 */
#include "base/file.h"
#include "select/python.h"
#include "source/wheel_index.h"
#include "unpack/installed.h"

static int list(struct wheel_index *wheel_index, const struct strv *names, struct error *err)
{
	scoped(python) python = {0};
	scoped(python_packages) packages = {0};

	(void)names;
	python_find(&python);
	if (python.folder && !python_is_trusted(&python) && !wheel_index->owner->names_environment) {
		error_of(err, ERROR_MISSING, "the Python environment %s is not active", python.folder);
		return error_hint(err, "activate it or pass --source venv, if you trust its files");
	}
	python_packages_list(&python, "nvidia-* cu* tensorrt-*", &packages);
	vec_each (package, &packages) {
		struct wheel *wheel = wheel_index_add(wheel_index, package->name, package->version);

		if (wheel)
			wheel->path = xstrdup(package->info);
	}
	if (wheel_index->len)
		return 0;
	if (python.folder)
		error_of(err, ERROR_MISSING, "the Python environment %s has none of NVIDIA's wheels",
			 python.folder);
	else
		error_of(err, ERROR_MISSING, "there is no Python environment for the source 'venv'");
	return error_hint(err, "activate the one that has them, or name the source 'pypi'");
}

static int read_wheel(const struct wheel_index *wheel_index, struct wheel *wheel, struct error *err)
{
	auto_free char *metadata = file_text(wheel->path, "METADATA");

	wheel_read_metadata(wheel, metadata ?: "");
	if (installed_identify(wheel->path, wheel->sha256, err) == 0)
		return 0;
	if (wheel_index->owner->len == 1 || err->kind == ERROR_INTERRUPTED)
		return -1;
	report(wheel_index->owner->reporter, "note: %s; it is not used", err->message);
	wheel->is_damaged = true;
	return 0;
}

static int read_details(struct wheel_index *wheel_index, const struct picked_wheels *wheels,
			struct error *err)
{
	vec_each (wheel, wheels)
		if (read_wheel(wheel_index, *wheel, err) < 0)
			return -1;
	return 0;
}

const struct wheel_index_kind venv_index = {
	.list = list, .read_details = read_details, .is_environment = true};
