/* Makes the system link and CUDA_HOME, by which a build may find nvcc, point to the selected toolkit. */
#include "base/environ.h"
#include "base/file.h"
#include "base/path.h"
#include "ops/launch.h"
#include "ops/private_link.h"
#include "select/gencode.h"
#include "select/pin.h"
#include "shell/view.h"

#include <ctype.h>

#define BUILD_FILES "Makefile makefile GNUmakefile CMakeLists.txt setup.py"
/* These need setuid programs or the real owners of files, or start the build on another machine. */
#define LAUNCHERS                                                                                            \
	"sudo su doas pkexec ssh srun sbatch salloc qsub qrsh bsub jsrun aprun flux condor_submit mpirun "   \
	"mpiexec mpiexec.* docker podman singularity apptainer enroot"

struct mention {
	char *file;        /* the build file that names the link; NULL if none does */
	bool only_default; /* every mention is a default that one of our variables overrides */
};

static void mention_clear(struct mention *mention)
{
	free(take(mention->file));
}

/* /usr/local/cuda-12.4 and /opt/usr/local/cuda are different paths, and do not count. */
static bool names_path(const char *line, const char *path)
{
	for (const char *at = line; (at = strstr(at, path)); at++) {
		char next = at[strlen(path)];
		bool starts =
			at == line || !isalnum((unsigned char)at[-1]) || (at - line > 1 && at[-2] == '-');

		if (starts && !isalnum((unsigned char)next) && next != '-' && next != '_')
			return true;
	}
	return false;
}

static void search_folder(const char *folder, const char *link, struct mention *mention)
{
	scoped(strv) names = {0};

	strv_split(&names, BUILD_FILES, " ");
	vec_each (name, &names) {
		auto_free char *text = path_holds(folder, *name) ? file_text(folder, *name) : NULL;
		scoped(strv) lines = {0};

		text_lines(&lines, text && strstr(text, link) ? text : "");
		vec_each (line, &lines) {
			bool is_default =
				text_matches(*line, "CUDA_HOME*[?]=* CUDA_PATH*[?]=* *env*CUDA_HOME* "
						    "*env*CUDA_PATH*");

			if (!names_path(*line, link) ||
			    (mention->file && (is_default || !mention->only_default)))
				continue;
			text_replace(&mention->file, xstrdup(*name));
			mention->only_default = is_default;
		}
	}
}

/* Searches the working directory, the folder of a -C or -S option, and the top of the project. */
static void find_mention(const struct strv *argv, const char *link, struct mention *mention)
{
	search_folder(".", link, mention);
	for (size_t i = 1; i + 1 < argv->len; i++)
		if (text_is(argv->items[i], "-C") || text_is(argv->items[i], "-S"))
			search_folder(argv->items[i + 1], link, mention);
	if (mention->file || path_exists(PIN_NAME))
		return;

	auto_free char *pin = pin_find();
	auto_free char *top = pin ? path_parent(pin) : NULL;

	if (top)
		search_folder(top, link, mention);
}

static bool starts_launcher(const struct strv *argv)
{
	vec_each (word, argv)
		if (!text_matches(path_name(*word), "env nice nohup time -* *=*"))
			return text_matches(path_name(*word), LAUNCHERS);
	return false;
}

/* If the system link is really a folder, a prefix made of links into it would be hidden along with it. */
static bool leads_to_prefix(const char *link, const struct prefix *prefix)
{
	const char *base = prefix->receipt.plan.base;

	return path_same(link, prefix->path) || (base && path_below(base, link));
}

/* Containers may load their driver from the link's compat folder, which is about to be hidden. */
static void keep_driver(const char *link, struct strv *env)
{
	auto_free char *compat = path_join(link, "compat");
	auto_free char *real = realpath(compat, NULL);
	const char *search = environ_get(env, "LD_LIBRARY_PATH");
	scoped(strbuf) changed = {0};

	strbuf_puts(&changed, search ?: "");
	if (real && strbuf_replace(&changed, compat, real))
		environ_set(env, "LD_LIBRARY_PATH", changed.data);
}

static int make_private(struct launch *launch, const char *link, const struct mention *mention,
			struct error *err)
{
	const struct prefix *prefix = launch->prefix;
	const char *view = environ_get(&launch->env, VIEW_VARIABLE);
	auto_free char *toolkit_link = view ? path_join(view, "toolkit") : NULL;
	bool could_be_wrong = !mention->file || (path_exists(link) && !mention->only_default);

	keep_driver(link, &launch->env);
	if (private_link_enter(link, prefix->path, toolkit_link, err) == 0) {
		if (mention->file)
			report(launch->reporter,
			       "note: %s refers to %s, so for this command that path points to %s",
			       mention->file, link, prefix->name);
		return 0;
	}
	error_wrap(err, "%s%scannot make %s point to %s", mention->file ?: "",
		   mention->file ? " refers to the system link, but cudaenv " : "", link, prefix->name);
	if (!could_be_wrong) {
		report(launch->reporter, "note: %s", err->message);
		return 0;
	}
	return error_hint(err,
			  "make the build use %s instead (for make, as VARIABLE=PATH) and add "
			  "--no-private-link; or have an administrator run 'cudaenv switch %s'",
			  prefix->path, prefix->name);
}

/* --gpu filters nvcc's targets in the launcher, which an adopted toolkit does not have. */
static void use_twin(struct launch *launch)
{
	auto_free char *twin = view_prepare_twin(launch->prefix);
	static const char *const homes[] = {"CUDA_HOME", "CUDA_PATH"};

	if (!twin)
		return;

	auto_free char *nvcc = path_join(twin, PREFIX_NVCC);
	auto_free char *search = xasprintf("%s/bin:%s", twin, environ_get(&launch->env, "PATH"));

	for (size_t i = 0; i < COUNT(homes); i++)
		environ_set(&launch->env, homes[i], twin);
	environ_set(&launch->env, "CUDACXX", nvcc);
	environ_set(&launch->env, "PATH", search);
}

int launch_link(struct launch *launch, struct error *err)
{
	auto_free char *link = roots_system_link();
	scoped(mention) mention = {0};

	if (!launch->prefix->name)
		return launch->private_link == PRIVATE_LINK_ALWAYS
			       ? error_of(err, ERROR_USAGE,
					  "--private-link needs a version other than 'system'")
			       : 0;
	if (environ_get(&launch->env, GENCODE_GPUS))
		use_twin(launch);
	if (launch->private_link == PRIVATE_LINK_NEVER)
		return 0;
	if (launch->private_link == PRIVATE_LINK_AUTO) {
		find_mention(&launch->argv, link, &mention);
		if (!mention.file || starts_launcher(&launch->argv))
			return 0;
	}
	return leads_to_prefix(link, launch->prefix) ? 0 : make_private(launch, link, &mention, err);
}
