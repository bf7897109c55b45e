/* One reader for each file format. A reader gets the file's text, and adds what it needs to the project. */
#pragma once

#include "project/document.h"
#include "project/project.h"
#include "project/requirements.h"

struct reading {
	struct project *project;
	const char *path, *text;
	enum role role;
	struct error *err;
	const char *folder; /* where the project's commands would run */
	const char *top;    /* a real path; no file outside it is read */
};

typedef int reader(const struct reading *file);

must_check int read_requirements(const struct reading *file);
must_check int read_pyproject(const struct reading *file);
must_check int read_setup_py(const struct reading *file);
must_check int read_setup_cfg(const struct reading *file);
must_check int read_python_lock(const struct reading *file);
must_check int read_environment(const struct reading *file);
must_check int read_pixi(const struct reading *file);
must_check int read_pixi_lock(const struct reading *file);
must_check int read_dockerfile(const struct reading *file);
must_check int read_devcontainer(const struct reading *file);
must_check int read_cmake(const struct reading *file);
must_check int read_makefile(const struct reading *file);
must_check int read_script(const struct reading *file);
must_check int read_readme(const struct reading *file);

/* Opening files, and saying what was not read (reader_files.c). */

/* The real path of the repository that contains `folder`; with no repository, of its highest own parent. */
char *reader_top(const char *folder);
/* Whether the parent of `folder` can be part of the same project. The home folder and /tmp cannot. */
bool reader_may_ascend(const char *folder);
/* The path of a file that `file` names, relative to the folder that `file` is in. */
char *reader_path(const struct reading *file, const char *name);
/*
 * Every file of a project is opened here. One that lies outside the project or in .git, also by way of a
 * symbolic link, gets a note and is read as empty.
 */
must_check int reader_load(const struct reading *file, const char *path, int64_t limit, struct strbuf *text);
/* Loads another file and runs `read` on it. */
must_check int reader_include(const struct reading *file, const char *path, int64_t limit, reader *read);
/* Counts work, in units of at most a microsecond, and fails once the project has taken too much. */
must_check int reader_spend(const struct reading *file, int64_t effort);
/* Tells the user that something was skipped. */
void reader_note(struct project *project, const char *format, ...) printf_like(2);
/*
 * For `text`, the requirement that was added last and is not `what`, such as "a requirement". That is an
 * error if the package affects CUDA, and otherwise a note. Nothing after the name and version is ever quoted.
 */
must_check int reader_reject(const struct reading *file, int line, struct requirements *requirements,
			     const char *text, const char *what);

/* What the readers share (reader.c). */

/* "requirements.txt:3". */
char *reader_where(const struct reading *file, int line);
/* The role that a name such as "cu121", "gpu" or "macos" implies; `otherwise` if it names no hardware. */
enum role reader_role(const char *name, enum role otherwise);
/* Adds a part with this role, or with the file's if that is weaker. Takes ownership of `needs`. */
void reader_add(const struct reading *file, enum role role, struct needs *needs);
/* Turns the requirements into needs. */
must_check int reader_needs(const struct reading *file, struct requirements *requirements,
			    struct needs *needs);
/* reader_needs, and then reader_add. */
must_check int reader_settle(const struct reading *file, struct requirements *requirements, enum role role);
/* Splits as a shell does, with ";", "&&", "||" and "|" as words of their own. A comment is dropped. */
void reader_words(struct strv *words, const char *command);

/* The lines of a text, with those that end in a backslash joined to the next. Start with {text}. */
struct lines {
	const char *rest;
	int number; /* of the line on which `text` starts */
	int count;
	struct strbuf text;
};

/* False at the end. A comment line inside a continued line is left out. */
bool lines_next(struct lines *lines);
void lines_clear(struct lines *lines);

/* What one reader does for others. */

/* One line of a requirements file. */
must_check int pip_read_line(const struct reading *file, int line, const char *raw,
			     struct requirements *requirements);
/*
 * Reads the option at `words`, and returns how many words it takes up. An index is added to `requirements`.
 * For -r and -c, `*included` is set to the file's name.
 */
size_t pip_read_option(char *const *words, struct requirements *requirements, const char *where,
		       const char **included);
must_check int pip_read_file(const struct reading *file, const char *path, struct requirements *requirements);
/*
 * Reads the pip, uv, conda and apt commands in a line of shell code. Their needs are offered to `merged`. If
 * that is NULL, each command becomes an instruction, and the files that it names are read too.
 */
must_check int commands_read(const struct reading *file, int line, const char *text, struct needs *merged);
/* `manifest` is pixi.toml's top, or pyproject.toml's tool.pixi. */
must_check int pixi_read_manifest(const struct reading *file, const struct node *manifest);
/* Offers the needs of an image such as nvidia/cuda:12.4.1-devel-ubuntu22.04. */
void docker_read_image(const char *image, const char *where, struct needs *needs);
/* `arguments` are NAME=VALUE, and replace the defaults of ARG. */
must_check int docker_read(const struct reading *file, const struct strv *arguments);
