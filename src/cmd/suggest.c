#include "choose/need_arguments.h"
#include "cmd/commands.h"
#include "cmd/options.h"
#include "ops/auto_choice.h"
#include "ui/json.h"
#include "ui/print.h"

static int choose_for_words(const struct call *call, struct context *context, struct auto_choice *automatic,
			    struct error *err)
{
	if (need_read(&call->words, &automatic->project, err) < 0 || machine_ask(&context->machine, err) < 0)
		return -1;
	return choose(&context->machine, &automatic->project, NULL, &automatic->choice, err);
}

static int run(struct call *call, struct error *err)
{
	scoped(context) context = {&call->roots, call->reporter, .machine.gpus = options_gpus(call)};
	scoped(auto_choice) automatic = {0};
	const struct choice *choice = &automatic.choice;

	if ((call_word(call) ? choose_for_words(call, &context, &automatic, err)
			     : auto_choose(&context, &automatic, err)) < 0)
		return -1;
	if (call_flag(call, "json")) {
		json_emit(json_pack("{s:s, s:o}", "spec", choice->items->spec.text, "reasons",
				    json_of_texts(&choice->reasons)));
		return 0;
	}
	vec_each (reason, &choice->reasons)
		print_note("%s", *reason);
	puts(choice->items->spec.text);
	return 0;
}

const struct command suggest_command = {
	.name = "suggest",
	.arguments = "[NEED...]",
	.summary = "suggest the best version for this machine and project",
	.examples = "suggest\nsuggest torch==2.4\nsuggest 'jax[cuda12]>=0.6' requirements.txt\nsuggest "
		    "./program\ncudaenv install \"$(cudaenv suggest "
		    "tensorflow==2.15)\"",
	.options = OPTIONS(OPTION_GPU, OPTION_JSON),
	.max_words = ANY_NUMBER,
	.run = run,
};
