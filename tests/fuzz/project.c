#include "choose/choose.h"
#include "fuzz.h"
#include "project/reader.h"

/* The first byte chooses the reader. */
FUZZ
{
	static int (*const readers[])(const struct reading *) = {
		read_requirements, read_pyproject,  read_python_lock,  read_environment, read_pixi,
		read_pixi_lock,    read_dockerfile, read_devcontainer, read_cmake,
	};
	scoped(project) project = {0};
	scoped(machine) machine = {0};
	scoped(choice) choice = {0};
	/* What a file includes is looked for below a path that cannot exist. */
	struct reading file = {&project, "/dev/null/a/b/c/file", text + !!len, ROLE_ALWAYS, err};

	compat_init(&machine.compat);
	if (readers[(unsigned char)(*text - '0') % COUNT(readers)](&file) == 0 && project.len &&
	    choose(&machine, &project, NULL, &choice, err) == 0)
		assert(choice.len);
}
