#include "project/project.h"
#include "base/path.h"
#include "project/installed.h"
#include "project/reader.h"
#include "select/pin.h"

#include <sys/stat.h>

enum rank {
	RANK_LOCKS,
	RANK_DECLARATIONS,
};

static const struct format {
	int (*read)(const struct reading *file);
	enum rank rank;
	enum role unless_said; /* of the others, where their names say nothing */
	const char *names;     /* patterns for a file that is given by name */
	const char *main;      /* a glob for the project's own */
	const char *others;
} formats[] = {
	{read_python_lock, RANK_LOCKS, ROLE_OPTIONAL, "uv.lock poetry.lock pdm.lock pylock*.toml",
	 "{uv.lock,poetry.lock,pdm.lock,pylock.toml}", "pylock.*.toml"},
	{read_pixi_lock, RANK_LOCKS, ROLE_OPTIONAL, "pixi.lock", "pixi.lock"},
	{read_pixi, RANK_DECLARATIONS, ROLE_OPTIONAL, "pixi.toml", "pixi.toml"},
	{read_pyproject, RANK_DECLARATIONS, ROLE_OPTIONAL, "*.toml", "pyproject.toml"},
	{read_cmake, RANK_DECLARATIONS, ROLE_OPTIONAL, "CMakeLists.txt *.cmake", "CMakeLists.txt"},
	{read_requirements, RANK_DECLARATIONS, ROLE_ALWAYS, "*.txt *.in", "[Rr]equirements.txt",
	 "requirements?*.txt"},
	{read_requirements, RANK_DECLARATIONS, ROLE_OPTIONAL, "", NULL,
	 "{?*requirements.txt,requirements.in,"
	 "requirements/{requirements,base,main,common,runtime,build,*torch*,*cuda*,*cu[0-9]*,*[cg]pu*}.txt}"},
	{read_environment, RANK_DECLARATIONS, ROLE_OPTIONAL, "*.yml *.yaml", "environment.{yml,yaml}",
	 "{env*,conda*}.{yml,yaml}"},
	{read_dockerfile, RANK_DECLARATIONS, ROLE_OPTIONAL, "*[Dd]ockerfile* Containerfile*",
	 "{Dockerfile,dockerfile,Containerfile}", "{,docker/,.devcontainer/}{Dockerfile*,*.[Dd]ockerfile}"},
	{read_devcontainer, RANK_DECLARATIONS, ROLE_OPTIONAL, "*devcontainer*.json",
	 "{.devcontainer/,.,}devcontainer.json", ".devcontainer/*/devcontainer.json"},
};

static int read_as(struct project *project, const struct format *format, const char *path, enum role role,
		   struct error *err)
{
	scoped(strbuf) text = {0};

	if (document_load(path, &text, err) < 0)
		return -1;
	return format->read(&(struct reading){project, path, text.data, role, err});
}

static const struct format *format_of(const char *path)
{
	for (const struct format *format = formats; format < formats + COUNT(formats); format++)
		if (text_matches(path_name(path), format->names))
			return format;
	return NULL;
}

bool project_knows_file(const char *path)
{
	return format_of(path);
}

int project_read_file(struct project *project, const char *path, struct error *err)
{
	return read_as(project, format_of(path), path, ROLE_ALWAYS, err);
}

static enum role role_of_file(const struct format *format, const char *name)
{
	enum role role = reader_role(name, format->unless_said);

	/* Documentation and CI are built with whatever is smallest. */
	if (role == ROLE_ALWAYS && text_matches(name, "*[-_.]doc* *[-_.]ci[-_.]* *lint*"))
		return ROLE_OPTIONAL;
	/* Such a file is for one deployment, and may be long out of date. */
	return role == ROLE_VARIANT && format->read == read_dockerfile ? ROLE_OPTIONAL : role;
}

/* A file that may not count at all stops nothing if it cannot be read, but it is named. */
static int read_format(struct project *project, const struct format *format, const char *folder,
		       struct error *err)
{
	scoped(strv) own = {0};
	scoped(strv) paths = {0};

	if (format->main) {
		path_glob(&own, folder, format->main);
		path_glob(&paths, folder, format->main);
	}
	if (format->others)
		path_glob(&paths, folder, format->others);
	for (size_t i = 0; i < paths.len; i++) {
		auto_free char *path = path_normalize(paths.items[i]);
		enum role role =
			i < own.len ? ROLE_ALWAYS : role_of_file(format, path_below(paths.items[i], folder));

		if ((i >= own.len && strv_has(&own, paths.items[i])) || path_is_folder(path) ||
		    read_as(project, format, path, role, err) == 0)
			continue;
		if (role < ROLE_OPTIONAL)
			return -1;
		strv_add(&project->notes, err->message);
	}
	return 0;
}

/* Whether a part from `first` on does. */
static bool says_anything(const struct project *project, size_t first)
{
	for (size_t i = first; i < project->len; i++)
		vec_each (need, &project->items[i].needs)
			if (need_is_for_cuda(need) || !need->by_default)
				return true;
	return false;
}

static int read_ranks(struct project *project, const char *folder, enum rank last, struct error *err)
{
	size_t first = project->len;

	for (enum rank rank = RANK_LOCKS; rank <= last && !says_anything(project, first); rank++)
		for (const struct format *format = formats; format < formats + COUNT(formats); format++)
			if (format->rank == rank && read_format(project, format, folder, err) < 0)
				return -1;
	return 0;
}

int project_read_folder(struct project *project, const char *folder, struct error *err)
{
	return read_ranks(project, folder, RANK_DECLARATIONS, err);
}

/* "." and its parents, up to the top of the repository. The home folder and /tmp belong to no project. */
static void list_folders(struct strv *folders)
{
	const char *home = setting(OS_HOME) ?: "/";

	for (strv_add(folders, ".");;) {
		const char *folder = folders->items[folders->len - 1];
		auto_free char *above = path_join(folder, "..");
		auto_free char *absolute = path_absolute(above);
		struct stat info;

		if (path_holds(folder, ".git") || path_holds(folder, PIN_NAME) || path_is_top(absolute) ||
		    path_same(folder, home) || path_same(above, home) || stat(above, &info) < 0 ||
		    info.st_mode & S_ISVTX)
			return;
		strv_add_owned(folders, take(above));
	}
}

/* Reads the nearest folder that says anything. */
static int read_files(struct project *project, const struct strv *folders, enum rank last, struct error *err)
{
	for (size_t i = 0; i < folders->len && !says_anything(project, 0); i++) {
		if (read_ranks(project, folders->items[i], last, err) < 0)
			return -1;
		if (says_anything(project, 0))
			project->folder = path_absolute(folders->items[i]);
	}
	return 0;
}

static char *nearest_project(const struct strv *folders)
{
	vec_each (folder, folders) {
		scoped(strv) files = {0};

		path_glob(&files, *folder,
			  "{.git," PIN_NAME
			  ",pyproject.toml,setup.py,requirements.txt,environment.yml,pixi.toml}");
		if (files.len)
			return path_absolute(*folder);
	}
	return path_absolute(".");
}

static int read_project(struct project *project, bool locks_first, struct error *err)
{
	scoped(installed) installed = {0};
	scoped(needs) needs = {0};
	scoped(strv) folders = {0};

	list_folders(&folders);
	installed_read(&installed);
	installed_needs(&installed, &needs);
	if (installed.python.origin != PYTHON_ON_PATH)
		project->python = installed.python.version;
	if (locks_first && read_files(project, &folders, RANK_LOCKS, err) < 0)
		return -1;
	if (says_anything(project, 0))
		return 0;
	/* A CPU build in a Python that merely is on PATH must not silence the project. */
	if (needs_want_cuda(&needs) || installed.python.origin != PYTHON_ON_PATH)
		project_add(project, ROLE_ALWAYS, &needs);
	if (says_anything(project, 0) && installed.python.origin == PYTHON_PROJECT) {
		auto_free char *parent = path_parent(installed.python.folder);

		project->folder = path_absolute(parent);
	}
	if (read_files(project, &folders, RANK_DECLARATIONS, err) < 0)
		return -1;
	if (!says_anything(project, 0))
		project_add(project, ROLE_ALWAYS, &needs);
	if (!project->folder)
		project->folder = nearest_project(&folders);
	return 0;
}

int project_read(struct project *project, struct error *err)
{
	return read_project(project, false, err);
}

int project_read_locked(struct project *project, struct error *err)
{
	return read_project(project, true, err);
}

void project_add(struct project *project, enum role role, struct needs *needs)
{
	if (needs->len)
		*vec_push(project) = (struct project_part){role, take(*needs)};
	needs_clear(needs);
}

void project_clear(struct project *project)
{
	vec_each (part, project)
		needs_clear(&part->needs);
	strv_clear(&project->notes);
	free(project->folder);
	free(take(*project).items);
}
