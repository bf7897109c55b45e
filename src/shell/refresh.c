#include "shell/refresh.h"
#include "base/path.h"
#include "shell/shell.h"
#include "shell/view.h"

/*
 * `cmake --fresh` and a new -DCMAKE_CUDA_COMPILER both lose the user's -D options. Without the entry
 * CMAKE_PLATFORM_INFO_INITIALIZED, CMake identifies its compilers again and keeps the rest of the cache.
 */
const char refresh_cmake_script[] =
	"# Made by cudaenv. Removes from CMake's cache what it found in another CUDA toolkit.\n"
	"function(cudaenv_forget name)\n"
	"  get_property(value CACHE \"${name}\" PROPERTY VALUE)\n"
	"  get_property(help CACHE \"${name}\" PROPERTY HELPSTRING)\n"
	"  string(TOUPPER \"${name}\" upper)\n"
	"  if(name MATCHES \"^(CMAKE_PLATFORM_INFO_INITIALIZED|CMAKE_CUDA_COMPILER|.*CUDAToolkit_.*)$\"\n"
	"     OR name MATCHES \"^CUDA_(.*_LIBRARY|CUDART|TOOLKIT_.*|NVCC_EXECUTABLE|VERSION)$\"\n"
	"     # The old nvcc's default, which a newer one may not accept.\n"
	"     OR (name MATCHES \"^CMAKE_CUDA_ARCHITECTURES$\" AND help MATCHES \"^CUDA architectures$\"\n"
	"         AND value MATCHES \"^(30|52)$\")\n"
	"     OR (upper MATCHES \"CUDNN|CUBLAS|CUTENSOR|CUSPARSE|NCCL|NVINFER|TENSORRT\"\n"
	"         AND value MATCHES \"^/usr/(local/)?(include|lib)\"))\n"
	"    unset(\"${name}\" CACHE)\n"
	"  endif()\n"
	"  # Anything in another toolkit's folder, unless that folder holds other software too.\n"
	"  while(value MATCHES \"^/[^/;]+/[^;]+$\" AND NOT value MATCHES \"^/usr/local$\")\n"
	"    if(EXISTS \"${value}/bin/nvcc.profile\" AND NOT EXISTS \"${value}/conda-meta\"\n"
	"       AND NOT \"x${value}\" STREQUAL \"x$ENV{CUDA_HOME}\")\n"
	"      unset(\"${name}\" CACHE)\n"
	"    endif()\n"
	"    get_filename_component(value \"${value}\" DIRECTORY)\n"
	"  endwhile()\n"
	"endfunction()\n"
	"get_cmake_property(names CACHE_VARIABLES)\n"
	"foreach(name IN LISTS names)\n"
	"  cudaenv_forget(\"${name}\")\n"
	"endforeach()\n";

char *refresh_cmake_command(const char *view, const char *spec, const char *build)
{
	auto_free char *script = path_join(view, VIEW_REFRESH_SCRIPT);
	auto_free char *word = shell_word(script);

	return xasprintf("cudaenv exec %s -- cmake -C %s %s", spec, word, build);
}

static char *path_word(const char *path, const char *here)
{
	const char *below = here ? path_below(path, here) : NULL;

	return shell_word(!below || *below == '-' ? path : *below ? below : ".");
}

char *refresh_command(const struct build_folder *folder, const char *spec, const char *view, const char *here)
{
	auto_free char *build = path_word(folder->path, here);
	auto_free char *source = path_word(folder->source ?: ".", here);
	auto_free char *under = spec ? xasprintf("cudaenv exec %s -- ", spec) : xstrdup("");
	auto_free char *generator = build_folder_entry(folder, "CMAKE_GENERATOR");
	auto_free char *quoted =
		generator && !text_is(generator, "Unix Makefiles") ? shell_word(generator) : NULL;
	bool has_fresh = !folder->cmake.part[0] || version_compare(folder->cmake, version_of("3.24")) >= 0;
	struct strbuf command = {0};

	if (folder->tool == BUILD_MESON)
		return xasprintf("%smeson setup --wipe %s %s", under, build, source);
	if (view && spec && folder->source)
		return refresh_cmake_command(view, spec, build);
	if (!has_fresh || !folder->source)
		strbuf_printf(&command, "rm %s/CMakeCache.txt", build);
	if (folder->source) {
		strbuf_separate(&command, " && ");
		strbuf_printf(&command, "%scmake %s-S %s -B %s%s%s", under, has_fresh ? "--fresh " : "",
			      source, build, quoted ? " -G " : "", quoted ?: "");
	}
	return strbuf_detach(&command);
}
