/* The hidden command by which verify loads a library in a process that started in the prefix's environment.
 */
#include "base/text.h"
#include "check/library_probe.h"
#include "cmd/commands.h"

#include <unistd.h>

static int run(struct call *call, struct error *err)
{
	(void)err;
	library_probe(call->words.items[0], text_is(call->words.items[1], "compute"), call->words.items + 2,
		      STDOUT_FILENO);
	/* The libraries' destructors have nothing to add, and may take long. */
	_exit(0);
}

const struct command probe_command = {.name = "__probe",
				      .summary = "load a library",
				      .min_words = 3,
				      .max_words = ANY_NUMBER,
				      .needs_no_root = true,
				      .run = run};
