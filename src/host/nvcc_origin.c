#include "host/nvcc_origin.h"
#include "base/environ.h"
#include "base/path.h"
#include "base/process.h"
#include "host/elf.h"
#include "host/toolkit.h"

enum {
	TIMEOUT_MS = 5000
};

static bool has_profile(const char *nvcc)
{
	auto_free char *bin = path_parent(nvcc);

	return path_holds(bin, "nvcc.profile");
}

/* The rest of the line that follows `marker` in what nvcc prints, or NULL. */
static char *ask(const char *const *argv, const char *marker)
{
	scoped(strv) env = {0};
	scoped(process) nvcc = {.env = &env, .timeout_ms = TIMEOUT_MS};
	struct error ignored;

	/* A stale host compiler would stop it before it says anything. */
	environ_init(&env);
	environ_set(&env, "NVCC_CCBIN", NULL);
	environ_set(&env, "NVCC_PREPEND_FLAGS", NULL);
	environ_set(&env, "NVCC_APPEND_FLAGS", NULL);
	if (process_run(&nvcc, argv, &ignored) < 0)
		return NULL;

	const char *at = strstr(strbuf_text(&nvcc.output), marker);

	return at ? xstrndup(at + strlen(marker), strcspn(at + strlen(marker), "\r\n")) : NULL;
}

static char *find_toolkit(const char *nvcc)
{
	auto_free char *real = realpath(nvcc, NULL);
	/* A dry run prints nvcc's variables before it complains about the input file. */
	auto_free char *bin = !real || has_profile(real)
				      ? path_parent(real ?: nvcc)
				      : ask(ARGV(nvcc, "--dryrun", "/dev/null/none"), "#$ _HERE_=");
	auto_free char *real_bin = bin ? realpath(bin, NULL) : NULL;

	return bin ? path_parent(real_bin ?: bin) : NULL;
}

void nvcc_origin_init(struct nvcc_origin *origin, const char *nvcc)
{
	origin->toolkit = find_toolkit(nvcc);
	if (origin->toolkit)
		origin->cuda = toolkit_version(origin->toolkit);
	if (!origin->cuda.count) {
		auto_free char *release = ask(ARGV(nvcc, "--version"), ", release ");

		origin->cuda = version_of(release);
	}
}

bool nvcc_is_stray_link(const char *nvcc)
{
	auto_free char *real = realpath(nvcc, NULL);
	scoped(elf) elf = {0};
	struct error ignored;

	return real && has_profile(real) && !has_profile(nvcc) && elf_read(real, &elf, &ignored) == 0;
}

void nvcc_origin_clear(struct nvcc_origin *origin)
{
	free(take(*origin).toolkit);
}
