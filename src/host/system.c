#include "host/system.h"
#include "base/file.h"
#include "base/path.h"

char *system_path(const char *path)
{
	return xasprintf("%s%s", setting("CUDAENV_SYSROOT") ?: OS_UNIX_TOP, path);
}

bool system_has(const char *path)
{
	auto_free char *moved = system_path(path);

	return path_exists(moved);
}

char *system_text(const char *path)
{
	auto_free char *moved = system_path(path);

	return file_text(NULL, moved);
}

bool system_is_jetson(void)
{
	auto_free char *family = system_text("/sys/devices/soc0/family");

	return system_has("/etc/nv_tegra_release") || (family && text_after_nocase(family, "tegra"));
}

bool system_is_wsl(void)
{
	return system_has("/dev/dxg") || system_has("/usr/lib/wsl/lib");
}

bool system_is_container(void)
{
	return system_has("/.dockerenv") || system_has("/run/.containerenv") || system_has("/.singularity.d");
}

/* The major versions of g++ that each distribution packages. A release of "*" is a guess for the others. */
static const struct {
	const char *id, *release, *command;
	int majors[6];
} packages[] = {
	{"debian", "11", "apt install g++-%", {10, 9}},
	{"debian", "12", "apt install g++-%", {12, 11}},
	{"debian", "13", "apt install g++-%", {14, 13, 12}},
	{"ubuntu", "20.04", "apt install g++-%", {10, 9, 8, 7}},
	{"ubuntu", "22.04", "apt install g++-%", {12, 11, 10, 9}},
	{"ubuntu", "24.04", "apt install g++-%", {14, 13, 12, 11, 10, 9}},
	{"debian ubuntu", "*", "apt install g++-%", {15, 14, 13, 12, 11}},
	{"rhel centos", "8*", "dnf install gcc-toolset-%-gcc-c++", {14, 13, 12, 11, 10, 9}},
	{"rhel centos", "*", "dnf install gcc-toolset-%-gcc-c++", {15, 14, 13, 12}},
	{"fedora", "*", "dnf install gcc%-c++", {15, 14}},
	{"*suse* sles", "*", "zypper install gcc%-c++", {14, 13, 12, 11, 10, 7}},
	{"arch", "*", "pacman -S gcc%", {15, 14}},
};

static void read_os_release(struct strv *ids, struct strv *release)
{
	auto_free char *text = system_text("/etc/os-release");
	scoped(strv) lines = {0};

	text_lines(&lines, text ?: "");
	vec_each (line, &lines) {
		strv_split(ids, text_after(*line, "ID=") ?: text_after(*line, "ID_LIKE="), "\"' ");
		strv_split(release, text_after(*line, "VERSION_ID="), "\"' ");
	}
	strv_add(release, "");
}

static char *install_command(size_t row, int newest_major)
{
	for (size_t i = 0; i < COUNT(packages[row].majors) && packages[row].majors[i]; i++)
		if (packages[row].majors[i] <= newest_major) {
			auto_free char *major = xasprintf("%d", packages[row].majors[i]);
			struct strbuf command = {0};

			strbuf_printf(&command, "sudo %s", packages[row].command);
			strbuf_replace(&command, "%", major);
			return strbuf_detach(&command);
		}
	return NULL;
}

char *system_gcc_install_command(int newest_major)
{
	scoped(strv) ids = {0};
	scoped(strv) release = {0};

	read_os_release(&ids, &release);
	for (size_t row = 0; row < COUNT(packages); row++)
		vec_each (id, &ids)
			if (text_matches(*id, packages[row].id) &&
			    text_matches(release.items[0], packages[row].release))
				return install_command(row, newest_major);
	return NULL;
}

int system_libstdcxx_gcc(const char *library)
{
	/* The N of libstdc++.so.6.0.N, from gcc 5 on. gcc 9.3 and 10 share 28. */
	static const int firsts[] = {21, 22, 23, 25, 26, 28, 29, 30, 31, 33, 34};
	auto_free char *real = library ? realpath(library, NULL) : NULL;
	int number = version_of(text_after(path_name(real ?: ""), "libstdc++.so.6.0.")).part[0], gcc = 0;

	for (size_t i = 0; i < COUNT(firsts) && number >= firsts[i]; i++)
		gcc = 5 + (int)i + (i + 1 == COUNT(firsts) ? number - firsts[i] : 0);
	return gcc;
}

static void read_loader_file(const char *path, int depth, struct strv *folders)
{
	auto_free char *text = file_text(NULL, path);
	scoped(strv) lines = {0};

	text_lines(&lines, text ?: "");
	vec_each (line, &lines) {
		(*line)[strcspn(*line, "#")] = '\0';
		if (!text_after(*line, "include ")) {
			strv_add_unique(folders, text_trim(*line));
			continue;
		}

		const char *pattern = text_trim(*line + strlen("include "));
		auto_free char *top = system_path(*pattern == '/' ? "/" : "/etc");
		scoped(strv) files = {0};

		path_glob(&files, top, pattern + (*pattern == '/'));
		vec_each (file, &files)
			if (depth < 4)
				read_loader_file(*file, depth + 1, folders);
	}
}

void system_loader_folders(struct strv *folders)
{
	auto_free char *path = system_path("/etc/ld.so.conf");

	read_loader_file(path, 0, folders);
}
