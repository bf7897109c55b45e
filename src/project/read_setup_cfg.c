/* setup.cfg: install_requires, setup_requires and the extras. */
#include "project/reader.h"

int read_setup_cfg(const struct reading *file)
{
	scoped(lines) lines = {file->text};
	scoped(requirements) requirements = {file->project->python};
	enum role role = ROLE_ALWAYS;
	bool in_options = false, in_extras = false, in_list = false;

	while (lines_next(&lines)) {
		bool goes_on = strchr(" \t#;", *lines.text.data);
		char *line = text_trim(lines.text.data), *value = goes_on ? line : strpbrk(line, "=:");

		if (!goes_on) {
			if (reader_settle(file, &requirements, role) < 0)
				return -1;
			requirements_clear(&requirements);
			requirements.python = file->project->python;
			if (value)
				*value++ = '\0';
			if (*line == '[') {
				in_options = text_is(line, "[options]");
				in_extras = text_is(line, "[options.extras_require]");
			}
			in_list =
				in_extras ||
				(in_options && text_matches(line, "install[-_]requires* setup[-_]requires*"));
			role = in_extras ? reader_role(text_trim(line), ROLE_OPTIONAL) : ROLE_ALWAYS;
		}
		if (in_list && value && *value != ';' &&
		    pip_read_line(file, lines.number, value, &requirements) < 0)
			return -1;
	}
	return reader_settle(file, &requirements, role);
}
