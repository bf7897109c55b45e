/*
 * Makefiles: the GPU architectures that a plain `make` compiles for, and the CUDA versions that it names or
 * refuses. A variable that depends on a condition that cannot be decided from the text has no value.
 */
#include "base/path.h"
#include "project/architectures.h"
#include "project/statements.h"
#include "project/variables.h"

enum {
	DEEPEST = 64,
	MOST_INCLUDES = 32,
	EXPANSIONS = 4, /* of a variable that refers to one defined later */
};

enum branch {
	BRANCH_TAKEN,
	BRANCH_UNKNOWN,
	BRANCH_SKIPPED,
};

struct makefile {
	struct variables variables;
	enum branch branches[DEEPEST];
	int depth, includes;
	struct strv uses;  /* the recipes, and the variables that a sub-make passes to nvcc */
	struct strv lists; /* variables that list architectures, such as SMS */
	char *where;       /* the first line that names an architecture */
	char *nvcc_where;
};

static void makefile_clear(struct makefile *make)
{
	variables_clear(&make->variables);
	strv_clear(&make->uses);
	strv_clear(&make->lists);
	free(make->where);
	free(make->nvcc_where);
}

static enum branch current_branch(const struct makefile *make)
{
	enum branch branch = make->depth > DEEPEST ? BRANCH_UNKNOWN : BRANCH_TAKEN;

	for (int i = 0; i < make->depth && i < DEEPEST; i++)
		branch = make->branches[i] > branch ? make->branches[i] : branch;
	return branch;
}

/*
 * `ifndef A` gives A its default. Any other test of a variable that has no value is for the user to decide.
 */
static enum branch decide(struct makefile *make, char *line)
{
	char *test = text_trim(line + strcspn(line, " \t("));
	auto_free char *expanded = variables_expand(&make->variables, test);
	char *comma = strchr(expanded, ','), *end = strrchr(expanded, ')');

	if (text_after(line, "ifndef"))
		return variables_get(&make->variables, test) ? BRANCH_SKIPPED : BRANCH_TAKEN;
	if (*expanded != '(' || strchr(expanded, '$') || !comma || end < comma)
		return BRANCH_UNKNOWN;
	*comma = *end = '\0';

	bool is_equal = text_is(text_trim(expanded + 1), text_trim(comma + 1));

	return is_equal == !!text_after(line, "ifeq") ? BRANCH_TAKEN : BRANCH_SKIPPED;
}

static bool read_conditional(struct makefile *make, char *line)
{
	enum branch *last = make->depth && make->depth <= DEEPEST ? &make->branches[make->depth - 1] : NULL;

	/* automake has `if CONDITION` too. */
	if (text_matches(line, "ifeq[!a-z_]* ifneq[!a-z_]* ifdef[!a-z_]* ifndef[!a-z_]*") ||
	    (text_after(line, "if ") && text_is_word(line + strlen("if "), "_!"))) {
		if (make->depth++ < DEEPEST)
			make->branches[make->depth - 1] = decide(make, line);
	} else if (text_matches(line, "else else[!a-z_]*")) {
		if (last)
			*last = *last == BRANCH_UNKNOWN || strstr(line, "if") ? BRANCH_UNKNOWN
				: *last == BRANCH_TAKEN                       ? BRANCH_SKIPPED
									      : BRANCH_TAKEN;
	} else if (text_is(line, "endif")) {
		make->depth -= make->depth > 0;
	} else {
		return false;
	}
	return true;
}

/* `sign` is the first character of =, :=, ?= or +=. */
static void assign(struct makefile *make, const char *name, char sign, const char *text)
{
	const char *old = variables_get(&make->variables, name);
	enum branch branch = current_branch(make);
	auto_free char *value = variables_expand(&make->variables, text);

	if (branch == BRANCH_SKIPPED || (sign == '?' && old) || (sign == '+' && branch == BRANCH_UNKNOWN))
		return;
	if (sign == '+' && old)
		text_replace(&value, xasprintf("%s %s", old, value));
	variables_set(&make->variables, name, branch == BRANCH_TAKEN ? value : NULL);
	if (text_matches(name, "NVCC*FLAGS CUFLAGS CUDAFLAGS CUDA_FLAGS") && make->uses.len < 1000)
		strv_add_owned(&make->uses, xasprintf(" $(%s)", name));
	if (text_matches(name, "SMS CUDA_ARCH CUDA_ARCHS CUDA_ARCHITECTURES TORCH_CUDA_ARCH_LIST"))
		strv_add_unique(&make->lists, name);
}

static bool read_assignment(const struct reading *file, struct makefile *make, const char *line, int number,
			    struct statements *statements)
{
	line = text_after(line, "export ") ?: text_after(line, "override ") ?: line;

	auto_free char *name = xstrndup(line, strspn(line, VARIABLE_CHARACTERS));
	const char *sign = line + strlen(name) + strspn(line + strlen(name), " \t");
	const char *value = text_after(sign + strspn(sign, ":?+"), "=");

	if (!*name || !value)
		return false;
	value += strspn(value, " \t");
	assign(make, name, *sign, value);
	if (!make->where &&
	    (strstr(value, "sm_") || strstr(value, "compute_") || strv_has(&make->lists, name)))
		make->where = reader_where(file, number);

	/* CUDA_HOME = /usr/local/cuda-11.8 */
	struct version cuda =
		text_is(name, "CUDA_VERSION") ? version_of(value) : version_after(value, "/cuda-");

	cuda = version_cut(cuda, 2);
	if (current_branch(make) == BRANCH_TAKEN)
		statements_add_cuda(statements, (struct range){cuda, cuda}, number, 0);
	return true;
}

static int read_lines(const struct reading *file, struct makefile *make);

/* A missing file may be one that make generates, or one that the user is to copy from NAME.example. */
static int include(const struct reading *file, struct makefile *make, const char *names)
{
	auto_free char *expanded = variables_expand(&make->variables, names);
	scoped(strv) list = {0};

	strv_split(&list, expanded, " \t");
	vec_each (name, &list) {
		auto_free char *path = reader_path(file, *name);
		scoped(strbuf) text = {0};
		struct reading included = *file;

		if (strchr(*name, '$') || strspn(*name, OS_SLASHES) || make->includes++ >= MOST_INCLUDES)
			continue;
		if (!path_exists(path))
			text_replace(&path, xasprintf("%s.example", path));
		if (!path_exists(path))
			continue;
		if (reader_load(file, path, SCRIPT_LIMIT, &text) < 0 ||
		    reader_spend(file, (int64_t)text.len) < 0)
			return -1;
		included.path = path;
		included.text = text.data;
		if (read_lines(&included, make) < 0)
			return -1;
	}
	return 0;
}

static int read_recipe(const struct reading *file, struct makefile *make, const char *line, int number)
{
	if (current_branch(make) == BRANCH_TAKEN)
		strv_add(&make->uses, line);
	if (!make->where && (strstr(line, "=sm_") || strstr(line, " sm_") || strstr(line, "=compute_")))
		make->where = reader_where(file, number);

	auto_free char *expanded = strstr(line, "install") ? variables_expand(&make->variables, line) : NULL;

	return expanded ? commands_read(file, number, expanded, NULL) : 0;
}

static int read_lines(const struct reading *file, struct makefile *make)
{
	scoped(lines) lines = {file->text};
	struct statements statements = {0};

	while (lines_next(&lines)) {
		bool has_tab = *lines.text.data == '\t';

		lines.text.data[strcspn(lines.text.data, "#")] = '\0';

		char *line = text_trim(lines.text.data);
		const char *error = strstr(line, "$(error"),
			   *names = text_after(line + (*line == '-'), "include ");

		if (!make->nvcc_where && strstr(line, "nvcc"))
			make->nvcc_where = reader_where(file, lines.number);
		if (error)
			statements_scan_error(&statements, error, lines.number);
		if (error || read_conditional(make, line) ||
		    read_assignment(file, make, line, lines.number, &statements))
			continue;
		if (names && current_branch(make) == BRANCH_TAKEN && include(file, make, names) < 0)
			return -1;
		if (has_tab && read_recipe(file, make, line, lines.number) < 0)
			return -1;
	}
	return statements_settle(file, &statements);
}

static struct range toolkits_of(struct makefile *make)
{
	scoped(architectures) architectures = {0};

	vec_each (use, &make->uses) {
		for (int i = 0; i < EXPANSIONS; i++)
			text_replace(use, variables_expand(&make->variables, *use));
		architectures_add_flags(&architectures, *use);
	}
	vec_each (name, &make->lists)
		architectures_add_list(&architectures, variables_get(&make->variables, *name) ?: "");
	/* If no toolkit has them all, they belong to different targets. */
	return range_is_empty(architectures.cuda) ? (struct range){0} : architectures.cuda;
}

int read_makefile(const struct reading *file)
{
	scoped(makefile) make = {0};
	scoped(needs) needs = {0};

	if (read_lines(file, &make) < 0)
		return -1;

	struct range cuda = toolkits_of(&make);

	if (!cuda.from.count && !make.nvcc_where)
		return 0;

	const char *title = cuda.from.count ? "the list of GPU architectures" : "nvcc";
	struct need need = need_of(NEED_TOOLKIT, "the Makefile", title,
				   cuda.from.count ? make.where ?: file->path : make.nvcc_where);

	need_add_option(&need, cuda);
	needs_add(&needs, &need);
	reader_add(file, ROLE_ALWAYS, &needs);
	return 0;
}
