#include "cmd/choice.h"
#include "base/file.h"
#include "base/folder.h"
#include "select/pin.h"
#include "ui/json.h"

int choice_show(const struct call *call, const char *path, struct error *err)
{
	struct spec spec = {.text = "system"};

	if (path && pin_read(path, &spec, err) < 0)
		return -1;
	if (call_flag(call, "json"))
		json_emit(json_pack("{s:s, s:o}", "spec", spec.text, "file", json_of_text(path)));
	else
		puts(spec.text);
	return 0;
}

int choice_change(const struct call *call, const char *path, struct error *err)
{
	auto_free char *temporary = file_temporary_name(path);
	struct spec spec;

	if (call_flag(call, "unset") && call_word(call))
		return error_of(err, ERROR_USAGE, "%s takes either a version or --unset",
				call->command->name);
	if (call_flag(call, "unset"))
		return file_remove(temporary, err) < 0 ? -1 : file_remove(path, err);
	if (spec_parse(call_word(call), &spec, err) < 0 || folder_make_parent(path, err) < 0)
		return -1;
	return pin_write(path, &spec, err);
}
