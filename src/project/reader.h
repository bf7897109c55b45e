/* One reader a file format. Each is given the file's text, and adds what it says to the project. */
#pragma once

#include "project/document.h"
#include "project/project.h"
#include "project/requirements.h"

struct reading {
	struct project *project;
	const char *path, *text;
	enum role role;
	struct error *err;
};

must_check int read_requirements(const struct reading *file);
must_check int read_pyproject(const struct reading *file);
must_check int read_python_lock(const struct reading *file);
must_check int read_environment(const struct reading *file);
must_check int read_pixi(const struct reading *file);
must_check int read_pixi_lock(const struct reading *file);
must_check int read_dockerfile(const struct reading *file);
must_check int read_devcontainer(const struct reading *file);
must_check int read_cmake(const struct reading *file);

/* What the readers share. */

/* "requirements.txt:3". */
char *reader_where(const struct reading *file, int line);
/* Says that `text` is not `what`, such as "a requirement". */
int reader_refuse(const struct reading *file, int line, const char *text, const char *what);
/* By the words in a name such as "cu121", "gpu" or "macos"; `otherwise` if none is of hardware. */
enum role reader_role(const char *name, enum role otherwise);
/* Adds the basket's needs to the project. */
void reader_settle(const struct reading *file, struct requirements *requirements, enum role role);
/* Splits as a shell does, with ";", "&&", "||" and "|" as words of their own. */
void reader_words(struct strv *words, const char *command);

/* One line of a requirements file. */
must_check int pip_read_line(const struct reading *file, int line, const char *text,
			     struct requirements *requirements);
/* How many words an option of pip's takes up, from `words` on; one that names an index is added. */
size_t pip_read_option(char *const *words, struct requirements *requirements, const char *where);
/* `manifest` is pixi.toml's top, or pyproject.toml's tool.pixi. */
must_check int pixi_read_manifest(const struct reading *file, const struct node *manifest);
/* Offers the needs of an image such as nvidia/cuda:12.4.1-devel-ubuntu22.04. */
void docker_read_image(const char *image, const char *where, struct needs *needs);
/* `arguments` are NAME=VALUE, and take the place of the defaults of ARG. */
must_check int docker_read(const struct reading *file, const struct strv *arguments);
