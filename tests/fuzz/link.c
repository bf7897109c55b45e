/* The input is a response file of the linker, which may name itself, and also a library. */
#include "base/file.h"
#include "fuzz.h"
#include "shell/cuda_library.h"
#include "shell/guard.h"

FUZZ
{
	scoped(strv) argv = {0};
	scoped(strv) env = {0};

	assert(file_remove("libcudnn.so", err) == 0 && file_create("libcudnn.so", text, len, 0666, err) == 0);
	assert(cuda_library_major("libcudnn.so") < 100);
	strv_split(&argv, GUARD_LINKER_NAME " @libcudnn.so", " ");
	assert(guard_linker(&argv, &env, err) < 0 || argv.len == 2);
}
