#include "doctor/libs.h"
#include "base/path.h"
#include "cmd/commands.h"
#include "ui/print.h"
#include "ui/show.h"

static int run(struct call *call, struct error *err)
{
	scoped(load_order) order = {0};
	scoped(findings) findings = {0};
	scoped(strv) cells = {0};
	json_auto_t *libraries = json_array();

	if (loader_trace(call_word(call), &order, err) < 0 ||
	    libs_judge(&order, &call->roots, call->reporter, &findings, err) < 0)
		return -1;
	vec_each (library, &order) {
		if (library == order.items || !soname_is_cuda(path_name(library->name)))
			continue;
		strv_add_all(&cells, (const char *const[]){library->name, library->rule ?: "not found",
							   library->path ?: "", NULL});
		json_array_append_new(libraries,
				      json_pack("{s:o, s:o, s:o, s:o}", "name", json_of_text(library->name),
						"path", json_of_text(library->path), "rule",
						json_of_text(library->rule), "needed_by",
						json_of_text(order.items[library->parent].name)));
	}
	if (call_flag(call, "json")) {
		json_emit(json_pack("{s:O, s:o}", "libraries", libraries, "findings",
				    show_findings_json(&findings)));
		return 0;
	}
	if (!cells.len)
		print_note("it needs no CUDA library at start-up; nvcc links the runtime statically, and "
			   "what it opens later does not show");
	print_table(&cells, 3);
	show_findings(&findings);
	return 0;
}

const struct command libs_command = {
	.name = "libs",
	.arguments = "FILE",
	.summary = "show which CUDA libraries a program will load, and why",
	.examples = "libs ./train\nexec 12.4 -- cudaenv libs build/libmodel.so",
	.options = OPTIONS(OPTION_JSON),
	.min_words = 1,
	.max_words = 1,
	.not_on_windows = "it follows Linux's loader; 'cudaenv doctor' checks the DLLs on PATH",
	.run = run,
};
