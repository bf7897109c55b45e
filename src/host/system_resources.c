/* The cores and memory that this process may really use. */
#include "host/system.h"

#include <sys/param.h>

/* The cores that a cgroup's quota is worth, rounded up; cgroup 2 first, then 1. */
static int cgroup_cores(const char *group, int cores)
{
	auto_free char *unified = xasprintf("/sys/fs/cgroup%s/cpu.max", group);
	auto_free char *quota_path = xasprintf("/sys/fs/cgroup/cpu%s/cpu.cfs_quota_us", group);
	auto_free char *period_path = xasprintf("/sys/fs/cgroup/cpu%s/cpu.cfs_period_us", group);
	auto_free char *quota_text = system_text(unified) ?: system_text(quota_path);
	auto_free char *period_text = system_text(period_path);
	char *rest;
	long quota = strtol(quota_text ?: "", &rest, 10);
	long period = strtol(rest, NULL, 10) ?: strtol(period_text ?: "", NULL, 10);

	return quota > 0 && period > 0 ? (int)MIN(cores, (quota + period - 1) / period) : cores;
}

/* Adds this process's cgroup for a controller, and those above it, whose limits hold as well. */
static void list_cgroups(const char *controller, struct strv *groups)
{
	auto_free char *memberships = system_text("/proc/self/cgroup");
	auto_free char *patterns = xasprintf("0::* *[:,]%s[:,]*", controller);
	scoped(strv) lines = {0};

	text_lines(&lines, memberships ?: "");
	vec_each (line, &lines) {
		char *group = strchr(*line, '/');

		if (!group || !text_matches(*line, patterns))
			continue;
		for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
			*end = '\0';
			strv_add(groups, group);
		}
	}
}

/* The value of one of Slurm's variables; 0 if it is unset or implausible. */
static int64_t slurm_count(const char *name)
{
	int64_t count;

	return text_to_count(setting(name) ?: "", &count) && count < INT32_MAX ? count : 0;
}

int system_usable_cores(void)
{
	scoped(strv) groups = {0};
	int64_t allocated = slurm_count("SLURM_CPUS_PER_TASK") ?: slurm_count("SLURM_CPUS_ON_NODE");
	int cores = os_cores();

	list_cgroups("cpu", &groups);
	vec_each (group, &groups)
		cores = cgroup_cores(*group, cores);
	return allocated ? (int)MIN(cores, allocated) : cores;
}

static int64_t cgroup_memory(void)
{
	static const char *const files[][2] = {
		{"", "memory.max"}, {"", "memory.high"}, {"/memory", "memory.limit_in_bytes"}};
	int64_t least = INT64_MAX, limit;
	scoped(strv) groups = {0};

	list_cgroups("memory", &groups);
	vec_each (group, &groups)
		for (size_t i = 0; i < COUNT(files); i++) {
			auto_free char *path =
				xasprintf("/sys/fs/cgroup%s%s/%s", files[i][0], *group, files[i][1]);
			auto_free char *text = system_text(path);

			if (text && text_to_count(text_trim(text), &limit))
				least = MIN(least, limit);
		}
	return least;
}

/* Many clusters enforce this limit by polling, so no cgroup shows it. */
static int64_t slurm_memory(void)
{
	int64_t cpus = slurm_count("SLURM_CPUS_ON_NODE") ?: system_usable_cores();
	int64_t mib = slurm_count("SLURM_MEM_PER_NODE") ?: slurm_count("SLURM_MEM_PER_CPU") * cpus;

	return mib && mib < INT64_MAX / MIB ? mib * MIB : INT64_MAX;
}

int64_t system_usable_memory(void)
{
	auto_free char *meminfo = system_text("/proc/meminfo");
	const char *line = strstr(meminfo ?: "", "MemAvailable:");
	int64_t available = line ? strtoll(line + strlen("MemAvailable:"), NULL, 10) * 1024 : INT64_MAX;
	int64_t cgroup = cgroup_memory(), slurm = slurm_memory();

	return MIN(available, MIN(cgroup, slurm));
}

int system_default_jobs(void)
{
	/* A decoder takes up to 64 MiB, and as much again is left for files and other programs. */
	int64_t fitting = system_usable_memory() / (128 * MIB), cores = system_usable_cores();

	return (int)MAX(MIN(cores, fitting), 1);
}
