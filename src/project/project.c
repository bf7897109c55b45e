#include "project/project.h"
#include "base/path.h"
#include "project/installed.h"
#include "project/reader.h"
#include "select/pin.h"

#define GUIDE                                                                                                \
	"{[Ii]nstall,INSTALL,[Ii]nstallation,INSTALLATION,[Ss]etup,SETUP,get_started,getting_started}.{md,"  \
	"rst}"

struct format { /* NOLINT(clang-analyzer-optin.performance.Padding): the tables read best in this order */
	reader *read;
	int64_t limit;
	const char *names; /* patterns for a file that is given by name */
	const char *main;  /* a glob for the project's own files */
	enum role main_role;
	const char *others;
	enum role other_role; /* unless the file's name says which hardware it is for */
};

static const struct format locks[] = {
	{read_python_lock, LOCK_LIMIT, "uv.lock poetry.lock pdm.lock pylock*.toml",
	 "{uv.lock,poetry.lock,pdm.lock,pylock.toml}", ROLE_ALWAYS, "pylock.*.toml", ROLE_OPTIONAL},
	{read_pixi_lock, LOCK_LIMIT, "pixi.lock", "pixi.lock", ROLE_ALWAYS},
	{0},
};

/* In the order of reading. A file that is given by name is read as the first format that matches. */
static const struct format formats[] = {
	{read_pixi, LIST_LIMIT, "pixi.toml", "pixi.toml", ROLE_ALWAYS},
	{read_pyproject, LIST_LIMIT, "*.toml", "pyproject.toml", ROLE_ALWAYS},
	{read_setup_py, SCRIPT_LIMIT, "setup*.py", "setup.py", ROLE_ALWAYS},
	{read_setup_cfg, SCRIPT_LIMIT, "setup.cfg", "setup.cfg", ROLE_ALWAYS},
	{read_cmake, SCRIPT_LIMIT, "CMakeLists.txt *.cmake", "CMakeLists.txt", ROLE_ALWAYS},
	{read_makefile, SCRIPT_LIMIT, "*[Mm]akefile* *.mk", "{GNUm,M,m}akefile", ROLE_ALWAYS,
	 "{Makefile.am,src/Makefile,cuda/Makefile}", ROLE_OPTIONAL},
	{read_requirements, LIST_LIMIT, "*.txt *.in", "[Rr]equirements.txt", ROLE_ALWAYS,
	 "requirements?*.txt", ROLE_ALWAYS},
	{read_requirements, LIST_LIMIT, "",
	 .others = "{?*requirements.txt,requirements.in,"
		   "requirements/"
		   "{requirements,base,main,common,runtime,build,*torch*,*cuda*,*cu[0-9]*,*[cg]pu*}.txt}",
	 ROLE_OPTIONAL},
	{read_environment, LIST_LIMIT, "*.yml *.yaml", "environment.{yml,yaml}", ROLE_ALWAYS,
	 "{env*,conda*}.{yml,yaml}", ROLE_OPTIONAL},
	{read_dockerfile, SCRIPT_LIMIT, "*[Dd]ockerfile* Containerfile*",
	 "{Dockerfile,dockerfile,Containerfile}", ROLE_CONTAINER,
	 "{,[Dd]ocker/,dockerfile/,dockerfiles/,.devcontainer/}{[Dd]ockerfile*,*.[Dd]ockerfile}",
	 ROLE_OPTIONAL},
	{read_devcontainer, SCRIPT_LIMIT, "*devcontainer*.json", "{.devcontainer/,.,}devcontainer.json",
	 ROLE_CONTAINER, ".devcontainer/*/devcontainer.json", ROLE_OPTIONAL},
	{read_readme, SCRIPT_LIMIT, "*.md *.rst README",
	 .others = "{[Rr][Ee][Aa][Dd][Mm][Ee]{.md,.MD,.rst,.txt,},{,doc/,docs/,docs/en/,docs/source/}" GUIDE
		   "}",
	 ROLE_INSTRUCTION},
	{read_script, SCRIPT_LIMIT, "*.sh",
	 .others = "{,scripts/,tools/}{install*,setup*,env*,*[-_]{install,setup,env}}.sh", ROLE_INSTRUCTION},
	{0},
};

static const struct format *format_of(const char *path)
{
	const struct format *const lists[] = {locks, formats};

	for (size_t i = 0; i < COUNT(lists); i++)
		for (const struct format *format = lists[i]; format->read; format++)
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
	const struct format *format = format_of(path);
	auto_free char *folder = path_parent(path);
	auto_free char *top = reader_top(folder);
	scoped(strbuf) text = {0};

	/* The user named this file, so it may be a link to anywhere. */
	if (document_load_within(path, format->limit, &text, err) < 0)
		return -1;
	project->section++;
	return format->read(&(struct reading){project, path, text.data, ROLE_ALWAYS, err, folder, top});
}

static enum role role_of_other(const struct format *format, const char *name)
{
	enum role role = reader_role(name, format->other_role);

	/* Documentation and CI are built with whichever build is smallest. */
	if (role == ROLE_ALWAYS && text_matches(name, "*[-_.]doc* *[-_.]ci[-_.]* *lint*"))
		return ROLE_OPTIONAL;
	/* Dockerfile.cuda is for one deployment, and may be long out of date. */
	if (role == ROLE_VARIANT && format->read != read_requirements && format->read != read_environment &&
	    format->read != read_python_lock)
		return format->other_role;
	return role;
}

/* A file that cannot be read is an error if it declares the project's dependencies, and otherwise a note. */
static int read_format(struct reading *file, const struct format *format)
{
	scoped(strv) own = {0};
	scoped(strv) paths = {0};

	if (format->main) {
		path_glob(&own, file->folder, format->main);
		path_glob(&paths, file->folder, format->main);
	}
	if (format->others)
		path_glob(&paths, file->folder, format->others);
	for (size_t i = 0; i < paths.len; i++) {
		auto_free char *path = path_normalize(paths.items[i]);
		bool is_main = i < own.len;

		file->path = path;
		file->role = is_main ? format->main_role
				     : role_of_other(format, path_below(paths.items[i], file->folder));
		file->project->section++;
		if ((!is_main && strv_has(&own, paths.items[i])) || path_is_folder(path) ||
		    (file->role == ROLE_FOREIGN && format->other_role == ROLE_INSTRUCTION) ||
		    reader_include(file, path, format->limit, format->read) == 0)
			continue;
		if (is_main || file->role <= ROLE_VARIANT)
			return -1;
		reader_note(file->project, "%s", file->err->message);
	}
	return 0;
}

static int read_formats(struct project *project, const struct format *list, const char *folder,
			struct error *err)
{
	auto_free char *top = reader_top(folder);
	struct reading file = {project, .err = err, .folder = folder, .top = top};

	for (const struct format *format = list; format->read; format++)
		if (read_format(&file, format) < 0)
			return -1;
	return 0;
}

/* Whether a part from `first` on needs CUDA, or asks for other hardware. */
static bool says_anything(const struct project *project, size_t first)
{
	for (size_t i = first; i < project->len; i++)
		vec_each (need, &project->items[i].needs)
			if (need_is_for_cuda(need) || !need->by_default)
				return true;
	return false;
}

int project_read_folder(struct project *project, const char *folder, struct error *err)
{
	size_t first = project->len;

	if (read_formats(project, locks, folder, err) < 0)
		return -1;
	return says_anything(project, first) ? 0 : read_formats(project, formats, folder, err);
}

/* "." and its parents, up to the top of the repository or a pin. Returns whether it ended at one of those. */
static bool list_folders(struct strv *folders)
{
	for (strv_add(folders, ".");;) {
		const char *folder = folders->items[folders->len - 1];

		if (path_holds(folder, PIN_NAME) || path_holds(folder, ".git"))
			return true;
		if (!reader_may_ascend(folder))
			return false;
		strv_add_owned(folders, path_join(folder, ".."));
	}
}

static int read_locks(struct project *project, struct error *err)
{
	scoped(strv) folders = {0};

	list_folders(&folders);
	for (size_t i = 0; i < folders.len && !project->folder; i++) {
		if (read_formats(project, locks, folders.items[i], err) < 0)
			return -1;
		if (says_anything(project, 0))
			project->folder = path_absolute(folders.items[i]);
	}
	return 0;
}

/*
 * Reads the nearest folder that says anything. Inside a repository, a subfolder that names no version, such
 * as an extension whose setup.py only imports torch, is read together with the folders above it.
 */
static int read_files(struct project *project, struct error *err)
{
	scoped(strv) folders = {0};
	bool is_repository = list_folders(&folders);

	vec_each (folder, &folders) {
		size_t first = project->len;

		if (project_read_folder(project, *folder, err) < 0)
			return -1;
		if (!says_anything(project, first))
			continue;
		text_replace(&project->folder, path_absolute(*folder));

		bool wants_cuda = false;

		for (size_t i = first; i < project->len; i++)
			wants_cuda |= needs_want_cuda(&project->items[i].needs);
		if (!is_repository || !wants_cuda || project_specificity(project) >= SPECIFIC_RANGE)
			break;
	}
	return 0;
}

static char *nearest_project(void)
{
	scoped(strv) folders = {0};

	list_folders(&folders);
	vec_each (folder, &folders) {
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
	installed_read(&installed);
	installed_needs(&installed, &needs);
	if (installed.python.origin != PYTHON_ON_PATH)
		project->python = installed.python.version;
	if (locks_first && read_locks(project, err) < 0)
		return -1;
	if (says_anything(project, 0))
		return 0;
	/* A CPU build in a Python that just happens to be on PATH must not hide the project's files. */
	if (needs_want_cuda(&needs) || installed.python.origin != PYTHON_ON_PATH)
		project_add(project, ROLE_ALWAYS, &needs);
	if (says_anything(project, 0) && installed.python.origin == PYTHON_PROJECT) {
		auto_free char *parent = path_parent(installed.python.folder);

		project->folder = path_absolute(parent);
	}
	if (!says_anything(project, 0) && read_files(project, err) < 0)
		return -1;
	if (!says_anything(project, 0))
		project_add(project, ROLE_ALWAYS, &needs);
	if (!project->folder)
		project->folder = nearest_project();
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
	vec_each (need, needs)
		if (need->unclear && role == ROLE_CONTAINER) {
			auto_free char *subject = need_subject(need);

			reader_note(project, "%s is ignored: %s", subject, need->unclear);
		}
	if (needs->len)
		*vec_push(project) = (struct project_part){role, take(*needs), project->section};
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
