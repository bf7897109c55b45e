/* The install commands in a line of a Dockerfile, a script, a Makefile or a README. */
#include "base/path.h"
#include "project/reader.h"

enum installer {
	INSTALLER_NONE,
	INSTALLER_PIP,
	INSTALLER_CONDA,
	INSTALLER_SYSTEM,
};

struct command {
	const struct reading *file;
	const char *where;
	bool reads_files;
	struct requirements *requirements;
};

static enum installer installer_of(const char *word)
{
	const char *name = path_name(word + strspn(word, "!%@(["));

	if (text_matches(name, "pip pip, pip[23]* pip.exe uv poetry pdm mim $*PIP* $*pip*"))
		return INSTALLER_PIP;
	if (text_matches(name, "conda *mamba pixi $*CONDA*"))
		return INSTALLER_CONDA;
	return text_matches(name, "apt apt-get dnf yum") ? INSTALLER_SYSTEM : INSTALLER_NONE;
}

/* apt's and dnf's cuda-toolkit-12-4. */
static void read_system_package(const struct command *command, const char *name)
{
	auto_free char *spec = xasprintf("cuda-toolkit=%s", name + strcspn(name, "0123456789"));

	if (text_matches(name, "cuda-[0-9]*-[0-9]* cuda-toolkit-[0-9]*-[0-9]* cuda-nvcc-[0-9]*-[0-9]* "
			       "cuda-compiler-[0-9]*-[0-9]*")) {
		*strchr(strchr(spec, '='), '-') = '.';
		requirements_add_conda(command->requirements, spec, command->where);
	}
}

/* NULL if there is no such file: the command may be meant for another folder or repository. */
static char *find_file(const struct command *command, const char *name)
{
	if (!name || !command->reads_files || !command->file->folder || strspn(name, OS_SLASHES))
		return NULL;

	auto_free char *joined = path_join(command->file->folder, name);

	return path_exists(joined) && reader_role(name, ROLE_ALWAYS) != ROLE_FOREIGN ? path_normalize(joined)
										     : NULL;
}

static int read_pip(const struct command *command, char *const *words, size_t count)
{
	/* A variable with no value could name any build, so nothing can be concluded from the command. */
	for (size_t i = 0; i < count; i++)
		if (text_matches(words[i],
				 "*torch*[\\${\\<][A-Za-z{]* *torch*$* */cu*[\\${\\<]* */whl/[\\${\\<]*") ||
		    (*words[i] == '$' && i && text_matches(words[i - 1], "-i -f --*index* --find-links")) ||
		    text_matches(words[i], "$*TORCH* $*INDEX* $*CUDA*"))
			return 0;
	for (size_t i = 0; i < count;) {
		const char *included = NULL;

		if (*words[i] == '-')
			i += pip_read_option(&words[i], command->requirements, command->where, &included);
		else
			requirements_add_pip(command->requirements, words[i++], command->where);

		auto_free char *path = find_file(command, included);

		if (path && pip_read_file(command->file, path, command->requirements) < 0)
			return -1;
	}
	return 0;
}

static int read_conda(const struct command *command, char *const *words, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		const char *word = words[i], *option = i ? words[i - 1] : "";
		bool is_file = text_matches(option, "-f --file") || text_after(word, "--file=");
		const char *name = text_after(word, "--file=") ?: word;
		auto_free char *path =
			is_file && text_matches(name, "*.yml *.yaml") ? find_file(command, name) : NULL;
		struct reading instruction = *command->file;

		instruction.role = instruction.role > ROLE_INSTRUCTION ? instruction.role : ROLE_INSTRUCTION;
		if (path && reader_include(&instruction, path, LIST_LIMIT, read_environment) < 0)
			return -1;
		if (strstr(word, "label/") && !strstr(word, "::"))
			requirements_add_channel(command->requirements, word, command->where);
		else if (!is_file && !text_matches(option, "-c --channel -n --name -p --prefix") &&
			 !strchr(word, '$'))
			requirements_add_conda(command->requirements, word, command->where);
	}
	return 0;
}

/* One simple command, with no separator in it. */
static int read_command(const struct reading *file, const char *where, char *const *words, size_t count,
			struct needs *merged)
{
	scoped(requirements) requirements = {file->project->python};
	scoped(needs) needs = {0};
	struct command command = {file, where, !merged, &requirements};
	enum installer installer = INSTALLER_NONE;
	size_t at = 0;

	for (; at < count && !(installer && text_matches(words[at], "install create add update")); at++)
		installer = installer_of(words[at]) ?: installer;
	if (at++ == count)
		return 0;
	if ((installer == INSTALLER_PIP && read_pip(&command, words + at, count - at) < 0) ||
	    (installer == INSTALLER_CONDA && read_conda(&command, words + at, count - at) < 0))
		return -1;
	for (; installer == INSTALLER_SYSTEM && at < count; at++)
		read_system_package(&command, words[at]);
	if (reader_needs(file, &requirements, &needs) < 0)
		return -1;
	/* The instructions for a CPU stand beside those for CUDA, and do not rule it out. */
	if (!merged && needs_want_cuda(&needs))
		reader_add(file, ROLE_INSTRUCTION, &needs);
	for (size_t i = 0; merged && i < needs.len; i++)
		needs_offer(merged, &needs.items[i]);
	return 0;
}

int commands_read(const struct reading *file, int line, const char *text, struct needs *merged)
{
	if (!strstr(text, "install") && !strstr(text, "create") && !strstr(text, " add ") &&
	    !strstr(text, "update"))
		return 0;

	auto_free char *where = reader_where(file, line);
	scoped(strv) words = {0};

	reader_words(&words, text);
	for (size_t start = 0, end = 0; start < words.len; start = ++end) {
		while (end < words.len && !text_matches(words.items[end], ";* &* |*"))
			end++;
		if (read_command(file, where, words.items + start, end - start, merged) < 0)
			return -1;
	}
	return 0;
}
