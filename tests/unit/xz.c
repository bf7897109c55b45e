/* Skipping xz blocks, and decoding them as they arrive, against what tar itself unpacks. */
#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/process.h"
#include "unit.h"
#include "unpack/unpack.h"
#include "unpack/xz_index.h"
#include "unpack/xz_pool.h"

#include <fcntl.h>
#include <sys/param.h>
#include <unistd.h>

static void shell(const char *folder, const char *script)
{
	scoped(process) process = {.folder = folder};

	assert_done(process_check(&process, ARGV("sh", "-ec", script), &err));
}

static void add_member(const char *folder, size_t number, bool is_static, size_t size)
{
	/* Some names are too long for one header. */
	auto_free char *path = xasprintf("%s/top/lib/lib%0*zu%s", folder, draw(4) ? 2 : 120, number,
					 is_static ? "_static.a" : ".so");
	auto_free char *data = xmalloc(size + 1);

	for (size_t i = 0; i < size; i++)
		data[i] = (char)(i % 7 ? number : draw(256));
	assert_done(folder_make_parent(path, &err));
	assert_done(file_create(path, data, size, 0644, &err));
}

/* Copies an archive to a file that is being read, a little at a time. */
struct feeder {
	struct growing_file growing_file;
	struct strbuf bytes;
	size_t step;
	int fd;
};

static void *feed(void *context)
{
	struct feeder *feeder = context;

	for (size_t at = 0, len; (len = MIN(feeder->step, feeder->bytes.len - at)); at += len) {
		usleep(100);
		if (write(feeder->fd, feeder->bytes.data + at, len) != (ssize_t)len)
			abort();
		growing_file_set_size(&feeder->growing_file, (int64_t)(at + len));
	}
	growing_file_set_size(&feeder->growing_file, GROWING_FILE_COMPLETE);
	return NULL;
}

/* Unpacks folder/archive into folder/ours while it arrives in so many steps, and returns how many blocks were
 * decoded. */
static size_t unpack_parts(const char *folder, bool base, bool statics, int threads, size_t steps)
{
	auto_free char *path = path_join(folder, "archive");
	auto_free char *copy = path_join(folder, "arriving");
	auto_fd int fd = open(copy, O_RDWR | O_CREAT | O_TRUNC | O_APPEND, 0600);
	scoped(unpack) unpack = {.fd = fd, .trusted = true, .pool = xz_pool_new(threads)};
	struct feeder feeder = {.fd = fd};
	pthread_t thread;

	assert_done(file_read(path, 64 * MIB, &feeder.bytes, &err));
	feeder.step = feeder.bytes.len / steps + 1;
	growing_file_init(&feeder.growing_file);
	unpack.watch = watch_begin(&feeder.growing_file);
	assert_int_equal(pthread_create(&thread, NULL, feed, &feeder), 0);
	for (int is_static = !base; is_static <= statics; is_static++)
		*vec_push(&unpack) =
			(struct part){.is_static = is_static, .writer.folder = path_join(folder, "ours")};
	assert_done(unpack_archive(&unpack, &err));
	pthread_join(thread, NULL);
	strbuf_clear(&feeder.bytes);

	size_t decoded = unpack.pool ? xz_pool_blocks_decoded(unpack.pool) : 0;

	xz_pool_free(unpack.pool);
	return decoded;
}

TEST(any_archive_yields_exactly_what_tar_yields)
{
	static const char *const filters[] = {"-0", "--x86 --lzma2=preset=0", "--delta --lzma2=preset=0",
					      "-0 --check=sha256", "-0 --check=none"};
	static const char *const formats[] = {"gnu", "pax"};

	for (int round = 0; round < 60; round++) {
		scoped(staging) work = {mkdtemp(xstrdup("xz-XXXXXX"))};
		size_t wanted = 1 + draw(3), block = draw(2) ? 512 * (1 + draw(64)) : 500 + draw(300000);

		for (size_t i = 1 + draw(12); i; i--)
			add_member(work.path, i, draw(2), draw(2) ? 512 * draw(5) : draw(120000));
		/* Each piece of the tar is an xz stream of its own. */
		auto_free char *pack = xasprintf("tar --format=%s -cf - top | split -b %zu --filter='xz "
						 "-T%zu --block-size=%zu %s' >archive; mkdir -p ours/lib",
						 formats[draw(2)], draw(3) ? 10000000 : 50000 + draw(100000),
						 1 + draw(2), block, filters[draw(COUNT(filters))]);
		auto_free char *compare = xasprintf("mkdir -p theirs/lib; tar -C theirs --strip-components=1 "
						    "-xJf archive %s; diff -r ours theirs",
						    wanted == 3   ? ""
						    : wanted == 1 ? "--exclude='*.a'"
								  : "--exclude='*.so'");

		shell(work.path, pack);
		unpack_parts(work.path, wanted & 1, wanted & 2, (int)draw(4), draw(3) ? 1 + draw(100) : 1);
		shell(work.path, compare);
	}
}

TEST(blocks_of_unwanted_files_are_not_decoded)
{
	scoped(staging) work = {mkdtemp(xstrdup("xz-XXXXXX"))};

	add_member(work.path, 1, false, 100000);
	add_member(work.path, 2, true, 5000000);
	add_member(work.path, 3, false, 100000);
	shell(work.path,
	      "tar -cf - top/lib/*1.so top/lib/*.a top/lib/*3.so | xz -0 -T2 --block-size=65536 >archive");
	for (size_t steps = 1; steps <= 100; steps *= 100) {
		assert_in_range(unpack_parts(work.path, true, false, 2, steps), 4, 6);
		shell(work.path, "rm -rf ours");
		assert_in_range(unpack_parts(work.path, true, true, 2, steps), 80, 81);
		shell(work.path, "rm -rf ours");
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {cmocka_unit_test(any_archive_yields_exactly_what_tar_yields),
					   cmocka_unit_test(blocks_of_unwanted_files_are_not_decoded)};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
