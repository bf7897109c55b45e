#include "choose/choose.h"
#include "fuzz.h"
#include "project/reader.h"

/* The first byte chooses the reader. */
FUZZ
{
	static reader *const readers[] = {
		read_requirements, read_pyproject,  read_python_lock,  read_environment, read_pixi,
		read_pixi_lock,    read_dockerfile, read_devcontainer, read_cmake,       read_makefile,
		read_setup_py,     read_setup_cfg,  read_script,       read_readme,
	};
	scoped(project) project = {0};
	scoped(machine) machine = {0};
	scoped(choice) choice = {0};
	/* With no `top`, every file that this one names counts as outside the project. */
	struct reading file = {&project, "/dev/null/a/b/c/file", text + !!len, ROLE_ALWAYS, err};

	compat_init(&machine.compat);
	if (readers[(unsigned char)(*text - '0') % COUNT(readers)](&file) == 0 && project.len &&
	    choose(&machine, &project, NULL, &choice, err) == 0)
		assert(choice.len);
}
