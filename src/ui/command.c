#include "ui/command.h"
#include "base/path.h"
#include "base/text.h"
#include "select/prefix.h"

#include <getopt.h>

enum {
	MAX_OPTIONS = 32,
	FIRST_OPTION = 256,
	WORD = 1
};

static int unknown_option(const struct command *command, const char *argument, struct error *err)
{
	auto_free char *name = xstrndup(argument, strcspn(argument, "="));
	scoped(strv) known = {0};

	for (const struct option_spec *option = command->options; option && option->name; option++)
		strv_add_owned(&known, xasprintf("--%s", option->name));
	if (strv_has(&known, name))
		return error_of(err, ERROR_USAGE, "%s takes no value", name);
	error_of(err, ERROR_USAGE, "unknown option '%s' for %s", name, command->name);
	if (text_nearest(name, &known))
		return error_hint(err, "did you mean '%s'?", text_nearest(name, &known));
	return error_hint(err, "see 'cudaenv %s --help'", command->name);
}

/* "CUDA 12.4" without quotes is a single spec. */
static void add_word(struct call *call, const char *word)
{
	char **last = call->words.len ? &call->words.items[call->words.len - 1] : NULL;

	if (last && strcasecmp(*last, "cuda") == 0 && *word >= '0' && *word <= '9')
		text_replace(last, xasprintf("%s %s", *last, word));
	else
		strv_add(&call->words, word);
}

static int check_count(const struct call *call, struct error *err)
{
	const struct command *command = call->command;
	bool lacks_command = command->runs_another && !(call->rest && *call->rest);

	if (lacks_command && call->words.len)
		error_of(err, ERROR_USAGE, "%s needs '--' between the version %s and the command to run",
			 command->name, call->words.items[0]);
	else if (lacks_command)
		error_of(err, ERROR_USAGE, "%s needs a command to run", command->name);
	else if (call->words.len < command->min_words)
		error_of(err, ERROR_USAGE, "%s needs an argument", command->name);
	else if (call->words.len > command->max_words)
		error_of(err, ERROR_USAGE, "%s does not take the argument '%s'", command->name,
			 call->words.items[command->max_words]);
	else
		return 0;
	return error_hint(err, "usage: cudaenv %s %s", command->name, command->arguments ?: "");
}

/* A program on PATH goes before a prefix of the same name, so that a new prefix breaks no script. */
static bool is_version_or_prefix(const char *word)
{
	scoped(roots) roots = {0};
	scoped(prefix) prefix = {0};
	struct error ignored;
	struct spec spec;

	if (strcasecmp(word, "auto") == 0 || strcasecmp(word, "cuda") == 0 ||
	    !word[strspn(word, "0123456789.")])
		return true;
	if (spec_parse(word, &spec, &ignored) < 0)
		return false;
	if (spec.kind != SPEC_NAME)
		return true;

	auto_free char *program = path_find(word);

	return !program && roots_init(&roots, NULL, &ignored) == 0 &&
	       prefix_match(&roots, &spec, NULL, &prefix, &ignored) == 0 && prefix.name;
}

/* Whether `arguments` are options of this command, if any, and then "--". */
static bool leads_to_separator(const struct command *command, char **arguments)
{
	while (*arguments && !text_is(*arguments, "--")) {
		const char *name = text_after(*arguments++, "--");
		const struct option_spec *option = command->options;

		if (!name || !option)
			return false;
		while (option->name && strncmp(option->name, name, strcspn(name, "=")) != 0)
			option++;
		if (!option->name)
			return false;
		if (option->value && !strchr(name, '=') && *arguments)
			arguments++;
	}
	return *arguments;
}

/* `cudaenv run make` needs no "--". `word` points into argv. */
static bool starts_command(const struct call *call, char **word)
{
	return call->command->runs_another && !call->words.len &&
	       !leads_to_separator(call->command, word + 1) && !is_version_or_prefix(*word);
}

int call_parse(struct call *call, int argc, char **argv, struct error *err)
{
	const struct option_spec *specs = call->command->options;
	struct option table[MAX_OPTIONS + 2] = {{"help", no_argument, NULL, 'h'}};

	for (int i = 0; specs && specs[i].name && i < MAX_OPTIONS; i++)
		table[i + 1] =
			(struct option){specs[i].name, specs[i].value ? required_argument : no_argument, NULL,
					FIRST_OPTION + i};
	/* 0 makes getopt start afresh. */
	optind = 0;
	for (int found, at = 1; (found = getopt_long(argc, argv, "-:h", table, NULL)) != -1; at = optind) {
		if (found == WORD && starts_command(call, argv + at)) {
			call->rest = argv + at;
			return 0;
		}
		if (found == WORD && optarg)
			add_word(call, optarg);
		else if (found == 'h')
			call->wants_help = true;
		else if (found == ':' || (found >= FIRST_OPTION && optarg && !*optarg))
			return error_of(err, ERROR_USAGE, "%s needs a value", argv[at]);
		else if (found < FIRST_OPTION && call->command->runs_another && call->words.len)
			return check_count(call, err);
		else if (found < FIRST_OPTION || !specs)
			return unknown_option(call->command, argv[at], err);
		else
			*vec_push(call) = (struct given_option){specs[found - FIRST_OPTION].name, optarg};
	}
	if (call->command->runs_another)
		call->rest = argv + optind;
	else
		while (optind < argc)
			add_word(call, argv[optind++]);
	return call->wants_help ? 0 : check_count(call, err);
}

bool call_flag(const struct call *call, const char *name)
{
	vec_each (option, call)
		if (text_is(option->name, name))
			return true;
	return false;
}

const char *call_value(const struct call *call, const char *name)
{
	const char *value = NULL;

	vec_each (option, call)
		if (text_is(option->name, name))
			value = option->value;
	return value;
}

void call_values(const struct call *call, const char *name, const char *separators, struct strv *values)
{
	vec_each (option, call)
		if (text_is(option->name, name))
			strv_split(values, option->value, separators);
}

const char *call_word(const struct call *call)
{
	return call->words.len ? call->words.items[0] : NULL;
}

int call_exclude(const struct call *call, const char *name, const char *others, struct error *err)
{
	vec_each (option, call)
		if (call_flag(call, name) && text_matches(option->name, others))
			return error_of(err, ERROR_USAGE, "--%s and --%s cannot be used together", name,
					option->name);
	return 0;
}

void call_clear(struct call *call)
{
	strv_clear(&call->words);
	roots_clear(&call->roots);
	free(take(*call).items);
}
