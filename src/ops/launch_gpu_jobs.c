#include "base/environ.h"
#include "host/system.h"
#include "ops/launch_gpu.h"

#include <sys/param.h>

enum {
	/* The memory to allow for one compiler process. The heaviest files of torch extensions take 4 to 5
	 * GB. */
	EXTENSION_JOB_MIB = 4608,
	CMAKE_JOB_MIB = 2048,
	MOST_NVCC_THREADS = 4,
};

static int64_t preset_count(const struct strv *env, const char *name)
{
	int64_t count;

	return text_to_count(environ_get(env, name) ?: "", &count) ? count : 0;
}

static void set_count(struct strv *env, const char *name, int64_t count)
{
	auto_free char *text = xasprintf("%d", (int)MAX(count, 1));

	if (!*(environ_get(env, name) ?: ""))
		environ_set(env, name, text);
}

static bool makeflags_set_jobs(const struct strv *env)
{
	scoped(strv) words = {0};

	strv_split(&words, environ_get(env, "MAKEFLAGS"), " ");
	vec_each (word, &words)
		if (text_matches(*word, "-j* j* --jobs*"))
			return true;
	return false;
}

void launch_gpu_set_jobs(struct strv *env)
{
	int64_t cores = system_usable_cores(), memory = system_usable_memory() / MIB;
	int64_t processes = MIN(cores, memory / EXTENSION_JOB_MIB);
	int64_t jobs = preset_count(env, "MAX_JOBS"), threads = preset_count(env, "NVCC_THREADS");

	/* Each of nvcc's threads runs a compiler of its own, so jobs and threads share one budget. Jobs use
	 * it better, since threads help only with files that have several targets. */
	if (!threads)
		threads = jobs ? MAX(MIN(processes / jobs, MOST_NVCC_THREADS), 1) : 1;
	set_count(env, "MAX_JOBS", processes / threads);
	set_count(env, "NVCC_THREADS", threads);
	set_count(env, "DS_NVCC_THREADS", threads);
	/* CMake passes this to make as -j, which would override the user's. */
	if (!makeflags_set_jobs(env))
		set_count(env, "CMAKE_BUILD_PARALLEL_LEVEL", MIN(cores, memory / CMAKE_JOB_MIB));
}
