/* Dockerfiles: the images that stages start from, and what RUN installs with pip, conda or apt. */
#include "base/environ.h"
#include "base/path.h"
#include "project/reader.h"

#define VARIABLE "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"

enum {
	LONGEST_LINE = 1 << 16,
	MOST_VARIABLES = 1000,
};

struct dockerfile {
	const struct reading *file;
	const struct strv *arguments;
	struct strv variables;
	struct needs compilers; /* of the images that hold nvcc, which come before the others */
	struct needs images, installs;
};

static void dockerfile_clear(struct dockerfile *docker)
{
	strv_clear(&docker->variables);
	needs_clear(&docker->compilers);
	needs_clear(&docker->images);
	needs_clear(&docker->installs);
}

/* $NAME, ${NAME} and ${NAME:-DEFAULT}. What has no value stays as it is. */
static char *expand(const struct strv *variables, const char *at)
{
	struct strbuf out = {0};

	while (*at && out.len < LONGEST_LINE) {
		bool braced = text_after(at, "${");
		size_t len = *at == '$' ? strspn(at + 1 + braced, VARIABLE) : 0;
		auto_free char *name = xstrndup(at + 1 + braced, len);
		const char *value = len ? environ_get(variables, name) : NULL, *rest = at + 1 + braced + len;
		const char *fallback = braced ? text_after(rest, ":-") ?: text_after(rest, "-") : NULL;
		size_t tail = braced ? strcspn(rest, "}$") : 0;

		if ((braced && rest[tail] != '}') || (!fallback && (!value || tail))) {
			strbuf_add(&out, at++, 1);
			continue;
		}
		if (value && (*value || !fallback))
			strbuf_puts(&out, value);
		else
			strbuf_add(&out, fallback, (size_t)(rest + tail - fallback));
		at = rest + tail + braced;
	}
	return strbuf_detach(&out);
}

/* Before the first stage every ARG sets; in a stage, a bare ARG only takes over. */
static void assign(struct dockerfile *docker, const struct strv *words)
{
	bool is_argument = strcasecmp(words->items[0], "ARG") == 0;

	for (size_t i = 1; i < words->len && docker->variables.len < MOST_VARIABLES; i++) {
		auto_free char *name = xstrndup(words->items[i], strcspn(words->items[i], "="));
		const char *value = text_after(words->items[i] + strlen(name), "="),
			   *given = is_argument ? environ_get(docker->arguments, name) : NULL;

		if (!value && !is_argument && i == 1)
			value = words->items[++i];
		if (*name && (given || value))
			environ_set(&docker->variables, name, given ?: value);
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

/* apt's and dnf's cuda-toolkit-12-4. */
static void add_system_package(struct requirements *requirements, const char *name, const char *where)
{
	auto_free char *spec = xasprintf("cuda-toolkit=%s", name + strcspn(name, "0123456789"));

	if (text_matches(name, "cuda-[0-9]*-[0-9]* cuda-toolkit-[0-9]*-[0-9]* cuda-nvcc-[0-9]*-[0-9]* "
			       "cuda-compiler-[0-9]*-[0-9]*")) {
		*strchr(strchr(spec, '='), '-') = '.';
		requirements_add_conda(requirements, spec, where);
	}
}

/* One command, up to the next separator. A variable with no value could name any build, so its command is
 * left. */
static size_t read_command(struct dockerfile *docker, char *const *words, const char *where)
{
	scoped(requirements) requirements = {docker->file->project->python};
	scoped(needs) needs = {0};
	const char *installer = "";
	bool installs = false, is_clear = true;
	size_t i = 0;

	while (words[i] && !text_matches(words[i], ";* &* |*")) {
		const char *word = words[i];
		bool is_pip = text_after(installer, "pip"),
		     is_conda = text_matches(installer, "conda *mamba");

		is_clear &= !installs || !text_matches(word, "*torch*$* */cu*$* */whl/$* $*") || !is_pip;
		if (!installs && text_matches(path_name(word), "pip pip3* conda *mamba apt apt-get dnf yum"))
			installer = path_name(word);
		else if (!installs)
			installs = *installer && text_matches(word, "install create");
		else if (is_pip && *word == '-')
			i += pip_read_option(&words[i], &requirements, where) - 1;
		else if (is_pip && !requirements_add_pip(&requirements, word, where))
			requirements.items[requirements.len - 1].verdict = MARKER_NEVER;
		else if (is_conda && strstr(word, "label/") && !strstr(word, "::"))
			requirements_add_channel(&requirements, word, where);
		else if (is_conda && i && !text_matches(words[i - 1], "-c --channel -n --name") &&
			 !strchr(word, '$'))
			requirements_add_conda(&requirements, word, where);
		else if (!is_pip && !is_conda)
			add_system_package(&requirements, word, where);
		i++;
	}
	if (is_clear)
		requirements_settle(&requirements, &needs);
	/* Stages and the branches of an `if` install different builds, of which an image gets one. */
	vec_each (need, &needs)
		needs_offer(&docker->installs, need);
	return i;
}

static void read_instruction(struct dockerfile *docker, const char *text, int line)
{
	auto_free char *expanded = expand(&docker->variables, text);
	auto_free char *where = reader_where(docker->file, line);
	scoped(strv) words = {0};

	reader_words(&words, expanded);
	if (!words.len)
		return;
	if (strcasecmp(words.items[0], "ARG") == 0 || strcasecmp(words.items[0], "ENV") == 0)
		assign(docker, &words);
	else if (strcasecmp(words.items[0], "FROM") == 0)
		read_from(docker, &words, where);
	else /* RUN, or a line of its here-document */
		for (size_t i = 0; i < words.len; i++)
			i += read_command(docker, &words.items[i], where);
}

int docker_read(const struct reading *file, const struct strv *arguments)
{
	scoped(dockerfile) docker = {file, arguments};
	scoped(strv) lines = {0};
	scoped(strbuf) joined = {0};
	int first = 0;

	strv_fields(&lines, file->text, "\n");
	for (size_t i = 0; i < lines.len; i++) {
		const char *line = text_trim(lines.items[i]);

		if (*line == '#' || (!*line && i + 1 < lines.len))
			continue;
		first = joined.len ? first : (int)i + 1;
		strbuf_add(&joined, lines.items[i], strlen(lines.items[i]) - text_ends(line, "\\"));
		if (text_ends(line, "\\"))
			continue;
		read_instruction(&docker, strbuf_text(&joined), first);
		strbuf_clear(&joined);
	}

	struct needs *images = needs_want_cuda(&docker.compilers) ? &docker.compilers : &docker.images;

	/* What RUN installs takes the place of what the image held, unless pip finds it there already. */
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
