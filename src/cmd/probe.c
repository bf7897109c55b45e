/*
 * The hidden command by which verify loads a library in a process that started in the prefix's environment.
 */
#include "base/text.h"
#include "cmd/commands.h"
#include "host/driver.h"
#include "verify/library_probe.h"
#include "verify/nvrtc_probe.h"

#include <unistd.h>

static int run(struct call *call, struct error *err)
{
	char **words = call->words.items;
	bool computes = text_is(words[1], "compute");

	(void)err;
	if (text_is(words[0], "driver"))
		driver_answer(STDOUT_FILENO, computes);
	else if (text_is(words[0], "nvrtc") && call->words.len == 5)
		nvrtc_probe(words[1], words[2], words[3], words[4], STDOUT_FILENO);
	else
		library_probe(words[0], computes, words + 2, STDOUT_FILENO);
	/* Skip the libraries' destructors, which are not needed and may be slow. */
	_exit(0);
}

const struct command probe_command = {.name = "__probe",
				      .summary = "load a library",
				      .min_words = 2,
				      .max_words = ANY_NUMBER,
				      .needs_no_root = true,
				      .run = run};
