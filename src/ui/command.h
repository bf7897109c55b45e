/* The description of a command, which the option parser, --help and completion all read. */
#pragma once

#include "base/report.h"
#include "base/strv.h"
#include "select/roots.h"

struct option_spec {
	const char *name;  /* without the dashes; NULL ends a list */
	const char *value; /* the name of its value in the help; NULL for a flag */
	const char *help;
	const char *choices; /* for completion, separated by spaces */
};

#define OPTIONS(...) ((const struct option_spec[]){__VA_ARGS__, {0}})
#define OPTION_JSON                                                                                          \
	{                                                                                                    \
		.name = "json", .help = "print the result as JSON"                                           \
	}

struct given_option {
	const char *name, *value;
};

/* One run of a command. */
struct call {
	const struct command *command;
	struct strv words; /* the arguments that are not options */
	VEC(struct given_option);
	char **rest; /* for a command that runs another: that command and its arguments */
	bool wants_help;
	struct roots roots;
	struct reporter *reporter;
};

enum completion {
	COMPLETE_NOTHING,
	COMPLETE_PREFIXES,
	COMPLETE_RELEASES,
	COMPLETE_SHELLS,
	COMPLETE_COMMANDS,
};

enum {
	ANY_NUMBER = 1000
};

struct command {
	const char *name, *alias;
	const char *arguments, *summary;
	const char *examples; /* one per line, without "cudaenv " */
	const struct option_spec *options;
	size_t min_words, max_words;
	enum completion completion;
	bool runs_another;
	bool needs_no_root;         /* `roots` is left empty */
	bool cleans_up;             /* Ctrl-C unwinds instead of killing at once */
	const char *not_on_windows; /* the reason; NULL if the command works there */
	int (*run)(struct call *call, struct error *err);
};

/*
 * `argv[0]` is the command's name, and `argv` ends in NULL. For a command that runs another, the first word
 * is a spec if "--" follows it, or if it is a version or the name of an installed prefix. Otherwise that word
 * starts the other command.
 */
must_check int call_parse(struct call *call, int argc, char **argv, struct error *err);
bool call_flag(const struct call *call, const char *name);
/* The last value given, or NULL. */
const char *call_value(const struct call *call, const char *name);
/* Adds every value given, split at any of `separators`. */
void call_values(const struct call *call, const char *name, const char *separators, struct strv *values);
/* The first word, or NULL. */
const char *call_word(const struct call *call);
/* Refuses `name` together with any of `others`, which are separated by spaces. */
must_check int call_exclude(const struct call *call, const char *name, const char *others, struct error *err);
void call_clear(struct call *call);
