/* The input stands for every file of a build folder at once: CMake's, and then Meson's. */
#include "base/file.h"
#include "base/folder.h"
#include "fuzz.h"
#include "shell/refresh.h"

static void put(const char *path, const char *text, size_t len, struct error *err)
{
	assert(folder_make_parent(path, err) == 0 && file_remove(path, err) == 0 &&
	       file_create(path, text, len, 0666, err) == 0);
}

static void read_back(const char *path)
{
	scoped(build_folder) folder = {0};

	build_folder_open(&folder, path);
	build_folder_is_stale(&folder, "/", version_of("12.4"));
	free(refresh_command(&folder, "12.4", NULL, "/src"));
	free(build_folder_describe(&folder));
}

FUZZ
{
	put("cmake-folder/CMakeCache.txt", text, len, err);
	put("cmake-folder/CMakeFiles/3.25.1/CMakeCUDACompiler.cmake", text, len, err);
	read_back("cmake-folder");
	put("meson-folder/meson-info/meson-info.json", text, len, err);
	put("meson-folder/meson-info/intro-dependencies.json", text, len, err);
	put("meson-folder/meson-logs/meson-log.txt", text, len, err);
	read_back("meson-folder");
}
