/* Facts about the operating system, read from its files. Tests move those files with CUDAENV_SYSROOT. */
#pragma once

#include "base/version.h"

char *system_path(const char *path);
bool system_has(const char *path);
/* The text of a system file, or NULL. */
char *system_text(const char *path);

bool system_is_jetson(void);
bool system_is_wsl(void);
bool system_is_container(void);
/* The command that installs the distribution's newest g++ up to this version, or NULL if it has none. */
char *system_gcc_install_command(int newest_major);
/* The newest major version of g++ whose programs run on this libstdc++.so.6; 0 for NULL or if unknown. */
int system_libstdcxx_gcc(const char *library);
/* The cores that affinity, cgroup quotas and a Slurm allocation leave this process. */
int system_usable_cores(void);
/* The bytes of memory that are free, within cgroup and Slurm limits. INT64_MAX if that is not known. */
int64_t system_usable_memory(void);
/* How many decoders to run: one for each usable core, as far as there is memory for them. */
int system_default_jobs(void);
/* Adds the folders that /etc/ld.so.conf and its includes name. */
void system_loader_folders(struct strv *folders);
