#include "ops/attach.h"
#include "base/data.h"
#include "base/environ.h"
#include "base/file.h"
#include "base/path.h"
#include "ops/workspace.h"
#include "select/python_state.h"
#include "shell/host_compiler_env.h"

#define PTH_NAME "cudaenv.pth"
/*
 * The file up to the path of the script. Python runs a line that starts with "import", in a virtual
 * environment even twice. Errors in that line must never be shown to the user.
 */
#define PTH_START                                                                                            \
	"# Added by 'cudaenv attach'. 'cudaenv attach --undo' removes it.\n"                                 \
	"import sys; hasattr(sys, '_cudaenv') or exec(\"sys._cudaenv = True\\n"                              \
	"try:\\n with open(path, 'rb') as file: exec(file.read(), {})\\nexcept Exception: pass\", "          \
	"{'sys': sys, 'path': "
#define PTH_END "})\n"
#define SCRIPT "attach.py"

/* For a bytes literal in ASCII, since Python reads a .pth file in the locale's encoding. */
static void put_escaped(struct strbuf *out, const char *text)
{
	for (const unsigned char *c = (const unsigned char *)text; *c; c++)
		strbuf_printf(out, *c < ' ' || *c > '~' || strchr("'\\", *c) ? "\\x%02x" : "%c", *c);
}

static void put_bytes(struct strbuf *out, const char *text)
{
	strbuf_puts(out, "b'");
	put_escaped(out, text);
	strbuf_puts(out, "', ");
}

static void put_variable(struct strbuf *out, const char *name, const char *value, bool is_list)
{
	strbuf_printf(out, "%s%s=", name, is_list ? "+" : "");
	put_escaped(out, value);
	strbuf_puts(out, "\\x00\\\n");
}

/*
 * Probing a compiler is too slow for Python's start-up, so this decides in advance: first for a service that
 * has only PATH, and then for the compilers that this shell names, as conda's do.
 */
static void put_host_compiler(struct strbuf *out, const struct prefix *prefix)
{
	scoped(strv) bare = {0};
	scoped(strv) own = {0};
	scoped(activation) compilers = {0};

	activation_undone_environment(&own);
	environ_set(&bare, "PATH", environ_get(&own, "PATH"));
	host_compiler_env_add(&compilers, prefix, &bare);
	host_compiler_env_add(&compilers, prefix, &own);
	vec_each (compiler, &compilers)
		put_variable(out, compiler->name, compiler->value, false);
}

static int write_script(const char *root, const struct python *python, const char *pth,
			const struct prefix *prefix, struct error *err)
{
	auto_free char *template = data_text(SCRIPT);
	auto_free char *site = path_parent(pth);
	auto_free char *nvcc = path_join(prefix->path, PREFIX_NVCC);
	auto_free char *bin = path_join(python->folder, OS_IS_WINDOWS ? "Scripts" : "bin");
	auto_free char *scripts = path_absolute(bin);
	auto_free char *libraries = prefix_library_folder(prefix->path);
	scoped(activation) activation = {0};
	scoped(strbuf) script = {0};

	if (workspace_check_owner(root, err) < 0 || activation_init(&activation, prefix, err) < 0)
		return -1;
	strbuf_printf(&script, "%s\n\nattach(", template);
	put_bytes(&script, site);
	/*
	 * A prefix that links to the wheels must have their CUDA minor version. An ordinary prefix may be
	 * pinned to another one on purpose.
	 */
	strbuf_printf(
		&script, "'%s', ",
		version_text(version_cut(prefix->receipt.plan.cuda, prefix->receipt.environment ? 2 : 1))
			.text);
	put_bytes(&script, nvcc);
	put_bytes(&script, scripts);
	strbuf_puts(&script, "b'\\\n");
	/*
	 * LD_LIBRARY_PATH would come too late for this process, and would be inherited by Pythons from other
	 * environments.
	 */
	vec_each (assignment, &activation)
		if (!text_is(assignment->name, "LD_LIBRARY_PATH"))
			put_variable(&script, assignment->name, assignment->value, assignment->is_list);
	/* Without this, flashinfer loads the runtime of /usr/local/cuda. */
	if (!OS_IS_WINDOWS)
		put_variable(&script, "CUDA_LIB_PATH", libraries, false);
	put_host_compiler(&script, prefix);
	strbuf_puts(&script, "')\n");
	if (python_state_write(root, python->folder, SCRIPT, script.data, err) < 0)
		return -1;
	return python_state_write(root, python->folder, PYTHON_STATE_ATTACHED, prefix->name, err);
}

/* NULL if the environment has no site-packages of its own. */
static char *find_pth(const struct python *python)
{
	vec_each (site, &python->sites)
		if (path_below(*site, python->folder) && path_is_folder(*site)) {
			auto_free char *path = path_join(*site, PTH_NAME);

			return path_absolute(path);
		}
	return NULL;
}

/* The path may differ, since the file may belong to another data directory. */
static bool is_unchanged(const char *text)
{
	const char *path = text_after(text, PTH_START "b'");

	return path && text_is(path + strcspn(path, "'\n"), "', " PTH_END);
}

int attach_check(const struct python *python, struct error *err)
{
	auto_free char *pth = find_pth(python);
	auto_free char *text = pth ? file_text(NULL, pth) : NULL;

	if (!pth)
		return error_of(err, ERROR_MISSING,
				"'%s' is not a Python environment: it has no site-packages", python->folder);
	if (!path_exists(pth) || is_unchanged(text ?: ""))
		return 0;
	error_set(err, "'%s' was not written by cudaenv, or was changed since", pth);
	return error_hint(err, "rename it or remove it");
}

int attach_add(const char *root, const struct python *python, const struct prefix *prefix, struct error *err)
{
	auto_free char *script = python_state_path(root, python->folder, SCRIPT);
	auto_free char *pth = find_pth(python);
	scoped(strbuf) text = {0};

	strbuf_puts(&text, PTH_START);
	put_bytes(&text, script);
	strbuf_puts(&text, PTH_END);
	if (file_replace(pth, text.data, text.len, 0666, err) < 0)
		return -1;
	return write_script(root, python, pth, prefix, err);
}

int attach_remove(const char *root, const struct python *python, struct error *err)
{
	auto_free char *script = python_state_path(root, python->folder, SCRIPT);
	auto_free char *mark = python_state_path(root, python->folder, PYTHON_STATE_ATTACHED);
	auto_free char *pth = find_pth(python);
	bool was_attached = path_exists(pth);

	if (file_remove(pth, err) < 0 || file_remove(script, err) < 0 || file_remove(mark, err) < 0)
		return -1;
	return was_attached;
}

/* Returns the path of cudaenv.pth and sets `name` to the attached prefix, or returns NULL. */
static char *find_attached(const char *root, const struct python *python, char **name)
{
	*name = python->folder ? python_state_read(root, python->folder, PYTHON_STATE_ATTACHED) : NULL;

	auto_free char *pth = *name ? find_pth(python) : NULL;

	return pth && path_exists(pth) ? take(pth) : NULL;
}

void attach_follow_pin(const struct roots *roots, const struct selection *selection,
		       struct reporter *reporter)
{
	const struct prefix *prefix = &selection->prefix;
	scoped(python) python = {0};
	struct error err;

	if (selection->origin != ORIGIN_PIN || !prefix->name)
		return;
	python_find(&python);

	auto_free char *project = path_parent(selection->file);
	auto_free char *name = NULL;
	auto_free char *pth = find_attached(roots->own, &python, &name);

	if (!pth || text_is(name, prefix->name))
		return;
	/* An environment elsewhere may serve other projects too. */
	if (!path_below(python.folder, project) || !path_holds(prefix->path, PREFIX_NVCC))
		report(reporter,
		       "note: %s is attached to %s; 'cudaenv attach' moves it to the pinned version",
		       python.folder, name);
	else if (write_script(roots->own, &python, pth, prefix, &err) < 0)
		report(reporter, "warning: %s; run 'cudaenv attach' again", err.message);
	else
		report(reporter, "%s is now attached to %s", python.folder, prefix->name);
}

int attach_follow(const struct roots *roots, const struct python *python, const struct prefix *prefix,
		  bool is_syncing, struct error *err)
{
	auto_free char *name = NULL;
	auto_free char *pth = find_attached(roots->own, python, &name);
	scoped(prefix) old = {0};
	struct error ignored;

	if (!pth)
		return 0;

	struct spec spec = spec_of_name(name);
	bool is_own = prefix->receipt.environment && path_same(prefix->receipt.environment, python->folder);
	bool keeps_major = prefix_match(roots, &spec, NULL, &old, &ignored) == 0 && old.name &&
			   old.receipt.plan.cuda.part[0] == prefix->receipt.plan.cuda.part[0];

	if (!is_own && (!is_syncing || keeps_major))
		return 0;
	return write_script(roots->own, python, pth, prefix, err);
}
