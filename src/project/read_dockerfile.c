/* Dockerfiles: the images that stages start from, and what RUN installs with pip, conda or apt. */
#include "base/environ.h"
#include "project/reader.h"
#include "project/variables.h"

enum {
	EFFORT_OF_IMAGE = 2000
};

struct dockerfile {
	const struct reading *file;
	const struct strv *arguments;
	struct variables variables;
	struct needs compilers; /* from the images that have nvcc, which outrank the others */
	struct needs images, installs;
};

static void dockerfile_clear(struct dockerfile *docker)
{
	variables_clear(&docker->variables);
	needs_clear(&docker->compilers);
	needs_clear(&docker->images);
	needs_clear(&docker->installs);
}

/* ARG and ENV. An ARG with no value keeps the one that it had before the stage began. */
static void assign(struct dockerfile *docker, const struct strv *words)
{
	bool is_argument = strcasecmp(words->items[0], "ARG") == 0;

	for (size_t i = 1; i < words->len; i++) {
		auto_free char *name = xstrndup(words->items[i], strcspn(words->items[i], "="));
		const char *value = text_after(words->items[i] + strlen(name), "="),
			   *given = is_argument ? environ_get(docker->arguments, name) : NULL;

		if (!value && !is_argument && i == 1)
			value = words->items[++i];
		if (given || value)
			variables_set(&docker->variables, name, given ?: value);
	}
}

static void read_from(struct dockerfile *docker, const struct strv *words, const char *where)
{
	for (size_t i = 1; i < words->len; i++)
		if (!text_after(words->items[i], "--")) {
			docker_read_image(words->items[i], where,
					  strstr(words->items[i], "devel") ? &docker->compilers
									   : &docker->images);
			return;
		}
}

static int read_instruction(struct dockerfile *docker, const char *text, int line)
{
	auto_free char *expanded = variables_expand(&docker->variables, text);
	auto_free char *where = reader_where(docker->file, line);
	scoped(strv) words = {0};

	reader_words(&words, expanded);
	if (!words.len)
		return 0;
	if (strcasecmp(words.items[0], "ARG") == 0 || strcasecmp(words.items[0], "ENV") == 0) {
		assign(docker, &words);
		return 0;
	}
	if (strcasecmp(words.items[0], "FROM") == 0) {
		read_from(docker, &words, where);
		return reader_spend(docker->file, EFFORT_OF_IMAGE);
	}
	/* RUN ["pip", "install", "torch"] */
	for (char *at = expanded; words.len > 1 && *words.items[1] == '[' && (at = strstr(at, "\",")); at++)
		at[1] = ' ';
	if (words.len > 1 && *words.items[1] == '[' && text_ends(expanded, "\"]"))
		expanded[strlen(expanded) - 1] = '\0';
	/* Stages and the branches of an `if` install different builds, so those are alternatives. */
	return commands_read(docker->file, line, expanded, &docker->installs);
}

int docker_read(const struct reading *file, const struct strv *arguments)
{
	scoped(dockerfile) docker = {file, arguments};
	scoped(lines) lines = {file->text};

	while (lines_next(&lines))
		if (read_instruction(&docker, lines.text.data, lines.number) < 0)
			return -1;

	struct needs *images = needs_want_cuda(&docker.compilers) ? &docker.compilers : &docker.images;

	/* A package that RUN installs replaces the image's, unless it is unpinned: then pip keeps the
	 * image's. */
	vec_each (need, images) {
		struct need *installed = needs_find(&docker.installs, need->name);

		if (!installed || (installed->by_default && !installed->is_pinned))
			needs_add(&docker.installs, need);
	}
	project_add(file->project, file->role, &docker.installs);
	return 0;
}

int read_dockerfile(const struct reading *file)
{
	return docker_read(file, &(struct strv){0});
}
