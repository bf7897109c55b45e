#include "source/uv.h"
#include "base/environ.h"
#include "base/path.h"
#include "select/python.h"
#include "source/client.h"

enum {
	NO_SOLUTION = 1 /* uv's exit status */
};

/*
 * Otherwise each run searches for an interpreter again. With pyenv's shims, that takes ten times as long as
 * the rest.
 */
static const char *interpreter(struct wheel_index *wheel_index, const char *uv)
{
	scoped(process) run = {.errors_apart = true};
	struct error ignored;

	if (!wheel_index->uv_python) {
		bool found =
			process_run(&run, ARGV(uv, "python", "find", "--directory", "/"), &ignored) == 0 &&
			!run.status && run.output.len;

		wheel_index->uv_python = xstrdup(found ? text_trim(run.output.data) : "");
	}
	return wheel_index->uv_python;
}

void uv_command(struct wheel_index *wheel_index, const struct platform *platform, const char *verb,
		struct strv *argv, struct strv *env)
{
	/* These are about the user's environments, and would replace or refuse the wheels that we name. */
	static const char *const unset[] = {"UV_CONSTRAINT", "UV_OVERRIDE", "UV_EXCLUDE",
					    "UV_REQUIRE_HASHES"};
	auto_free char *found = path_find("uv");
	auto_free char *uv = found ? path_absolute(found) : xstrdup("uv");
	const char *python = interpreter(wheel_index, uv), *processor = wheel_index_processor(platform);

	strv_add_all(argv, ARGV(uv, "pip", verb, "--directory", "/", "--color", "never", "--no-deps",
				"--only-binary", ":all:", "--python-platform"));
	strv_add_owned(argv, text_is(processor, "win_amd64") ? xstrdup("x86_64-pc-windows-msvc")
							     : xasprintf("%s-manylinux_2_39", processor));
	if (*python)
		strv_add_all(argv, ARGV("--python", python));
	environ_init(env);
	for (size_t i = 0; i < COUNT(unset); i++)
		environ_set(env, unset[i], NULL);
	/* Its messages are searched for phrases. */
	environ_set(env, "UV_NO_WRAP", "1");
}

void uv_install_command(struct wheel_index *wheel_index, const struct platform *platform,
			const char *requirements, const char *target, struct strv *argv, struct strv *env)
{
	uv_command(wheel_index, platform, "install", argv, env);
	strv_add_all(argv, ARGV("--quiet", "--target", target, "--requirement", requirements));
}

char *uv_installed(const char *target, const char *name)
{
	scoped(strv) folders = {0};

	path_glob(&folders, target, "*.dist-info");
	vec_each (folder, &folders) {
		auto_free char *its = python_name(path_name(*folder), strcspn(path_name(*folder), "-"));

		if (text_is(its, name))
			return xstrdup(*folder);
	}
	return NULL;
}

/* uv treats an index that refuses access as one that lacks the package, and only adds a hint. */
static bool was_refused(const struct process *run)
{
	return strstr(strbuf_text(&run->errors), "401 Unauthorized") ||
	       strstr(strbuf_text(&run->errors), "403 Forbidden");
}

bool uv_found_nothing(const struct process *run)
{
	return run->status == NO_SOLUTION && !was_refused(run);
}

int uv_failure(const struct process *run, const char *task, struct error *err)
{
	const char *said = strbuf_text(&run->errors);
	auto_free char *words = client_words(said, NULL);
	enum error_kind kind = was_refused(run) ? ERROR_REFUSED : ERROR_FAILED;

	if (text_after(said, "error: unexpected argument") || text_after(said, "error: invalid value")) {
		error_of(err, ERROR_UNREACHABLE, "there is no pip, and this uv is older than 0.6.15");
		return error_hint(err, "upgrade uv, or install pip");
	}
	if (kind == ERROR_FAILED && run->status != NO_SOLUTION && !strstr(said, "certificate"))
		kind = ERROR_UNREACHABLE;
	error_of(err, kind, "uv could not %s: %s", task, words);
	return error_hint(err,
			  "it uses the indexes in your own uv.toml and in UV_DEFAULT_INDEX, not a project's");
}
