/*
 * setup.py is a program, so only its string literals are read: lists of requirements, pip commands, nvcc's
 * flags and error messages. Lists that an `if` chooses between become alternatives.
 */
#include "project/architectures.h"
#include "project/statements.h"
#include "project/variables.h"

#include <ctype.h>

enum {
	DEEPEST = 32
};

/* An open bracket, and the requirements that are its items. */
struct list {
	enum role role;
	bool is_extra;    /* it is, or is inside, extras_require or a list for tests or docs */
	bool is_required; /* its name says so, as install_requires does */
	struct requirements requirements;
};

struct setup {
	const struct reading *file;
	const char *at;
	int line, depth;
	char punctuation;   /* the latest, which tells a list's item from the value in name="torch" */
	char *head, *label; /* the statement's first name, and the latest name or string */
	struct list lists[DEEPEST];
	struct needs required, optional;
	struct statements statements;
	struct architectures architectures;
	int architectures_line, import_line;
};

static void setup_clear(struct setup *setup)
{
	free(setup->head);
	free(setup->label);
	for (size_t i = 0; i < DEEPEST; i++)
		requirements_clear(&setup->lists[i].requirements);
	needs_clear(&setup->required);
	needs_clear(&setup->optional);
	architectures_clear(&setup->architectures);
}

static void open_list(struct setup *setup)
{
	const char *label = setup->label ?: "",
		   *extras = "*[Ee][Xx][Tt][Rr][Aa]* *[Oo][Pp][Tt]* dev* DEV* *test* *TEST* doc* DOC*";

	if (setup->depth++ >= DEEPEST)
		return;

	struct list *list = &setup->lists[setup->depth - 1], *outer = setup->depth > 1 ? list - 1 : NULL;

	list->is_extra = text_matches(label, extras) ||
			 (outer ? outer->is_extra : text_matches(setup->head ?: "", extras));
	list->is_required = !list->is_extra && (strcasestr(label, "requir") || (outer && outer->is_required));
	list->role = reader_role(label, ROLE_OPTIONAL);
	list->requirements.python = setup->file->project->python;
}

static int close_list(struct setup *setup)
{
	if (!setup->depth || setup->depth-- > DEEPEST)
		return 0;

	struct list *list = &setup->lists[setup->depth];
	scoped(requirements) requirements = take(list->requirements);
	scoped(needs) needs = {0};

	if (list->role == ROLE_FOREIGN || list->is_extra)
		return reader_settle(setup->file, &requirements, list->role);
	if (reader_needs(setup->file, &requirements, &needs) < 0)
		return -1;
	/*
	 * A list with another name may be a table of every optional package, but its torch is not optional.
	 */
	vec_each (need, &needs)
		needs_offer(list->is_required || text_is(need->name, "torch") ? &setup->required
									      : &setup->optional,
			    need);
	return 0;
}

/* Escapes are not decoded: no requirement or flag has any. */
static char *scan_string(struct setup *setup)
{
	char three[] = {*setup->at, *setup->at, *setup->at, '\0'};
	const char *quote = text_after(setup->at, three) ? three : three + 2;
	const char *start = setup->at += strlen(quote);

	for (; *setup->at && !text_after(setup->at, quote) && (quote == three || *setup->at != '\n');
	     setup->at++) {
		setup->at += *setup->at == '\\' && setup->at[1];
		setup->line += *setup->at == '\n';
	}

	char *text = xstrndup(start, (size_t)(setup->at - start));

	setup->at = text_after(setup->at, quote) ?: setup->at;
	return text;
}

static int read_string(struct setup *setup)
{
	int line = setup->line;
	char *text = scan_string(setup);
	char next = setup->at[strspn(setup->at, " \t\n")];
	auto_free char *where = reader_where(setup->file, line);
	struct requirements *list =
		setup->depth && setup->depth <= DEEPEST ? &setup->lists[setup->depth - 1].requirements : NULL;
	bool is_item = list && strchr(",[({", setup->punctuation) && next && strchr(",])}#", next);

	text_replace(&setup->label, text);
	if (strstr(text, "=compute_") || strstr(text, "=sm_")) {
		architectures_add_flags(&setup->architectures, text);
		setup->architectures_line = setup->architectures_line ?: line;
	} else if (text_matches(setup->head ?: "", "raise assert sys.exit")) {
		statements_scan_error(&setup->statements, text, line);
	} else if (strstr(text, " install ")) {
		return strchr(text, '\n') ? 0 : commands_read(setup->file, line, text, NULL);
	} else if (is_item && text_after(text, "http") && !strstr(text, ".whl")) {
		requirements_add_index(list, text, false, where);
	} else if (is_item) {
		requirements_add_pip(list, text, where);
	}
	return 0;
}

static void read_name(struct setup *setup)
{
	size_t len = strspn(setup->at, VARIABLE_CHARACTERS ".");

	text_replace(&setup->label, xstrndup(setup->at, len));
	setup->at += len;
	if (!setup->head)
		setup->head = xstrdup(setup->label);
	else if (text_matches(setup->head, "import from") && text_matches(setup->label, "torch torch.*"))
		setup->import_line = setup->import_line ?: setup->line;
}

static int read_token(struct setup *setup)
{
	char c = *setup->at;

	if (c == '"' || c == '\'')
		return read_string(setup);
	if (isascii(c) && (isalpha(c) || c == '_')) {
		read_name(setup);
		return 0;
	}
	setup->at += c == '#' ? strcspn(setup->at, "\n") : 1;
	setup->line += c == '\n';
	if (!strchr(" \t\n#", c))
		setup->punctuation = c;
	if (c == '\n' && !setup->depth)
		text_replace(&setup->head, NULL);
	if (strchr("([{", c))
		open_list(setup);
	return strchr(")]}", c) ? close_list(setup) : 0;
}

int read_setup_py(const struct reading *file)
{
	scoped(setup) setup = {file, file->text, 1};

	while (*setup.at)
		if (read_token(&setup) < 0)
			return -1;
	/* An extension that is built against torch needs its CUDA, though torch is in no list. */
	const struct need *torch = needs_find(&setup.required, "torch");

	if (setup.import_line && (!torch || torch->is_implied)) {
		scoped(requirements) requirements = {0};
		auto_free char *where = reader_where(file, setup.import_line);

		requirements_add(&requirements, "torch", where);
		if (reader_needs(file, &requirements, &setup.required) < 0)
			return -1;
	}
	reader_add(file, ROLE_ALWAYS, &setup.required);
	reader_add(file, ROLE_OPTIONAL, &setup.optional);
	if (!range_is_empty(setup.architectures.cuda))
		statements_add_cuda(&setup.statements, setup.architectures.cuda, setup.architectures_line, 0);
	return statements_settle(file, &setup.statements);
}
