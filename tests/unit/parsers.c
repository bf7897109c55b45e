#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "host/elf.h"
#include "host/system.h"
#include "net/http.h"
#include "source/index.h"
#include "unit.h"
#include "unpack/makeself.h"

TEST(the_index_gives_each_quoted_manifest_once)
{
	scoped(strv) labels = {0};

	index_parse(
		"<a href='redistrib_12.4.1.json'>redistrib_12.4.1.json</a> <a href=\"redistrib_9.10.json\">"
		"'redistrib_12.4.1.json' 'redistrib_v2.json' 'redistrib_1.json.sig' "
		"'redistrib_99999999999.json'",
		&labels);
	auto_free char *found = strv_join(&labels, " ");

	assert_string_equal(found, "12.4.1 9.10");
}

static int parse_header(const char *lines, struct makeself *header, struct error *err)
{
	auto_free char *text = xasprintf("#!/bin/sh\n# generated using Makeself 2\n%s", lines);

	return makeself_parse((struct bytes){text, strlen(text)}, header, err);
}

TEST(a_makeself_header_says_where_it_ends)
{
	struct makeself header;

	assert_done(parse_header("filesizes=\"5000000000\"\ndd skip=1\nskip=\"5\"\nDATA", &header, &err));
	assert_int_equal(header.payload_offset, 81);
	assert_int_equal(header.payload_size, 5000000000);
	assert_done(parse_header("\toffset=`head -n 3 \"$1\"`\nDATA", &header, &err));
	assert_int_equal(header.payload_offset, 64);
	assert_refused(parse_header("skip=\"99999999999999\"\n", &header, &err),
		       "truncated inside its header");
	assert_refused(parse_header("offset=`head -n -1\n", &header, &err), "does not say where it ends");
	assert_refused(parse_header("skip=\"3\"\nfilesizes=\"1 2\"\n", &header, &err), "several payloads");
}

TEST(an_elf_file_is_read_whole_or_refused)
{
	scoped(strbuf) self = {0};
	scoped(elf) whole = {0};

	assert_done(file_read("/bin/sh", 16 * MIB, &self, &err));
	assert_done(elf_parse((unsigned char *)self.data, self.len, &whole, &err));
	assert_true(strv_has(&whole.needed, "libc.so.6"));
	for (size_t len = 0; len < 4096; len += 7) {
		scoped(elf) cut = {0};

		assert_refused(elf_parse((unsigned char *)self.data, len, &cut, &err), "it is");
	}
}

static void put(const char *name, const char *text)
{
	auto_free char *path = system_path(name);

	assert_done(folder_make_parent(path, &err));
	assert_done(file_replace(path, text, strlen(text), 0644, &err));
}

TEST(a_cgroup_quota_anywhere_above_limits_the_cores)
{
	scoped(staging) system = {mkdtemp(xstrdup("system-XXXXXX"))};

	setenv("CUDAENV_SYSROOT", system.path, 1);
	int cores = system_usable_cores();

	put("/proc/self/cgroup", "0::/job/step\n");
	put("/sys/fs/cgroup/job/step/cpu.max", "max 100000\n");
	assert_int_equal(system_usable_cores(), cores);
	put("/sys/fs/cgroup/job/cpu.max", "50000 100000\n");
	assert_int_equal(system_usable_cores(), 1);
	put("/proc/self/cgroup", "3:cpu,cpuacct:/old\n");
	assert_int_equal(system_usable_cores(), cores);
	put("/sys/fs/cgroup/cpu/old/cpu.cfs_quota_us", "100000\n");
	put("/sys/fs/cgroup/cpu/old/cpu.cfs_period_us", "100000\n");
	assert_int_equal(system_usable_cores(), 1);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_index_gives_each_quoted_manifest_once),
		cmocka_unit_test(a_makeself_header_says_where_it_ends),
		cmocka_unit_test(an_elf_file_is_read_whole_or_refused),
		cmocka_unit_test(a_cgroup_quota_anywhere_above_limits_the_cores),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
