/* The input stands for the command of `run`, and for the RECORD of a wheel that is linked. */
#include "ops/python_command.h"
#include "fuzz.h"
#include "unpack/record.h"

FUZZ
{
	scoped(strv) argv = {0};
	scoped(strv) paths = {0};

	record_list_paths(text, &paths);
	strv_split(&argv, text, " ");
	if (!argv.len)
		return;

	struct python_command command = python_command_parse(argv.items);

	assert(command.options <= command.end && command.end <= argv.len);
	python_command_value(&command, "--python -p");
	python_command_insert(&command, &argv, "--name", "value");
	assert(python_command_has(&command, "--name"));
}
