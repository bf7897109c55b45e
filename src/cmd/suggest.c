#include "choose/choose.h"
#include "cmd/commands.h"
#include "ui/json.h"
#include "ui/print.h"

static int run(struct call *call, struct error *err)
{
	scoped(suggestion) suggestion = {0};

	if (suggest_for_machine(&call->words, &suggestion, err) < 0)
		return -1;
	if (suggestion.asked && !call_word(call))
		suggest_prefer_installed(&suggestion, &call->roots);
	if (call_flag(call, "json")) {
		json_emit(json_pack("{s:s, s:o}", "spec", suggestion.specs.items[0], "reasons",
				    json_of_texts(&suggestion.reasons)));
		return 0;
	}
	vec_each (reason, &suggestion.reasons)
		print_note("%s", *reason);
	puts(suggestion.specs.items[0]);
	return 0;
}

const struct command suggest_command = {
	.name = "suggest",
	.arguments = "[NEED...]",
	.summary = "name the best version for this machine and project",
	.examples = "suggest\nsuggest torch==2.4\nsuggest 'jax[cuda12]>=0.6' requirements.txt\nsuggest "
		    "./program\ncudaenv install \"$(cudaenv suggest "
		    "tensorflow==2.15)\"",
	.options = OPTIONS(OPTION_JSON),
	.max_words = ANY_NUMBER,
	.run = run,
};
