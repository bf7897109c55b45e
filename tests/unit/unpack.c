/* Wheels, the oddities of other formats, and archives that are not of the format named. */
#include "unpack/unpack.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/process.h"
#include "unit.h"
#include "unpack/naming.h"

/* Runs Python in a folder, where it can import the tests' packers. */
static void python(const char *folder, const char *script)
{
	auto_free char *whole =
		xasprintf("import os, sys; sys.path.append(os.environ['TOP'] + '/tests/support')\n"
			  "from packing import *\n%s",
			  script);
	scoped(process) process = {.folder = folder};

	assert_done(process_check(&process, ARGV("python3", "-c", whole), &err));
}

/* Unpacks folder/name into folder/ours. */
static int unpack_as(const char *folder, const char *name, enum format format, int threads, struct error *err)
{
	auto_free char *path = path_join(folder, name);
	auto_free char *ours = path_join(folder, "ours");
	scoped(unpack) unpack = {.format = format, .trusted = true};
	auto_fd int fd = -1;
	int64_t size;

	if (folder_remove(ours, err) < 0 || file_open(path, &fd, &size, err) < 0)
		return -1;
	unpack.fd = fd;
	unpack.pool = xz_pool_new(threads);
	*vec_push(&unpack) = (struct part){.component = format == FORMAT_RUNFILE ? "toolkit" : NULL,
					   .writer.folder = take(ours)};

	int result = unpack_archive(&unpack, err);

	xz_pool_free(unpack.pool);
	return result;
}

TEST(paths_in_wheels_map_to_the_component_layout)
{
	static const char *const cases[][2] = {
		{"nvidia/cu13/bin/nvcc", "bin/nvcc"},
		{"nvidia/cu13/nvvm/libdevice/libdevice.10.bc", "nvvm/libdevice/libdevice.10.bc"},
		{"nvidia/cuda_runtime/include/cuda.h", "include/cuda.h"},
		{"nvidia/libnvcomp/lib64/libnvcomp.so.5", "lib/libnvcomp.so.5"},
		{"cusparselt/lib/libcusparseLt.so.0", "lib/libcusparseLt.so.0"},
		{"tensorrt_libs/libnvinfer.so.10", "lib/libnvinfer.so.10"},
		{"nvidia_cublas-13.1.0.3.dist-info/licenses/License.txt", "LICENSE"},
		{"nvidia_cublas_cu12-12.4.5.8.dist-info/License.txt", "LICENSE"},
		{"nvidia/cusparselt/LICENSE.txt", "LICENSE"},
		{"nvidia/cu13/include/cccl/LICENSE", "include/cccl/LICENSE"},
		{"nvidia_cublas-13.1.0.3.dist-info/RECORD"},
		{"nvidia/__init__.py"},
		{"nvidia/cublas/lib/__init__.py"},
		{"nvidia/cublas/lib/__pycache__/__init__.cpython-311.pyc"},
		{"nvidia/cu13/.metadata/provenance.txt"},
		{"thing-1.data/scripts/thing"},
		{"../../../bin/thing"},
		{"thing.pth"},
	};

	each_of(row, cases)
	{
		auto_free char *path = naming_wheel((*row)[0]);

		assert_string_equal(path ?: "left out", (*row)[1] ?: "left out");
	}
}

TEST(a_wheel_yields_what_was_packed_on_any_number_of_threads)
{
	scoped(staging) work = {mkdtemp(xstrdup("unpack-XXXXXX"))};

	python(work.path,
	       "files = {f'lib/lib{n}.so': (os.urandom(999) * n)[:n] if n < 9999 else os.urandom(999) * (n "
	       "// 999)\n"
	       "         for n in (0, 1, 5000, 400000, 5000000, 6000000)}\n"
	       "files |= {'bin/tool': '#!/bin/sh', 'lib/noise.so': os.urandom(300000)}\n"
	       "write_tree('theirs', files | {'LICENSE': 'terms'})\n"
	       "for name, method, limit in ('deflated', 8, 1 << 31), ('stored', 0, 1 << 31), ('zip64', 8, "
	       "9):\n"
	       "    zipfile.ZIP64_LIMIT = limit\n"
	       "    with zipfile.ZipFile(name, 'w', method, compresslevel=1) as wheel:\n"
	       "        wheel.comment = b'a comment'\n"
	       "        for path in ['lib', *files]: wheel.write('theirs/' + path, 'nvidia/cu13/' + path)\n"
	       "        for path in 'License.txt', 'licenses/LICENSE': wheel.writestr('a.dist-info/' + path, "
	       "'terms')\n"
	       "        wheel.writestr('nvidia/cu13/lib/libbig_static.a', 'not wanted')\n");
	for (int i = 0; i < 5; i++) {
		scoped(process) same = {.folder = work.path};

		assert_done(unpack_as(work.path,
				      i == 0   ? "stored"
				      : i == 1 ? "zip64"
					       : "deflated",
				      FORMAT_WHEEL, i, &err));
		assert_done(process_check(
			&same,
			ARGV("sh", "-ec",
			     "diff -r ours theirs; test -x ours/bin/tool; test ! -x ours/LICENSE"),
			&err));
	}
}

TEST(a_damaged_or_hostile_wheel_is_refused)
{
	static const char *const cases[][2] = {
		{"cut", "truncated or damaged"},    {"flipped", "truncated or damaged"},
		{"longer", "truncated or damaged"}, {"dots", "lies outside the archive"},
		{"twice", "holds 'lib/x' twice"},   {"bzip2", "other than deflate"},
	};
	scoped(staging) work = {mkdtemp(xstrdup("unpack-XXXXXX"))};

	python(work.path,
	       "def wheel(*names, method=8):\n"
	       "    out = io.BytesIO()\n"
	       "    with zipfile.ZipFile(out, 'w', method) as archive:\n"
	       "        for name in *names, 'a.dist-info/WHEEL': archive.writestr(name, 'text' * 64)\n"
	       "    return out.getvalue()\n"
	       "write_tree('.', {'cut': wheel('a/lib/x')[:-30], 'dots': wheel('a/../../x'),\n"
	       "    'flipped': wheel('a/lib/x', method=0).replace(b'text', b'test', 1),\n"
	       "    'longer': wheel('a/lib/x').replace(b'\\0\\1\\0\\0\\7\\0', b'\\1\\0\\0\\0\\7\\0'),\n"
	       "    'twice': wheel('a/lib/x', 'b/lib/x'), 'bzip2': wheel('a/lib/x', method=12)})\n");
	each_of(row, cases) assert_refused(unpack_as(work.path, (*row)[0], FORMAT_WHEEL, 2, &err), (*row)[1]);
}

TEST(an_archive_unpacks_only_as_the_format_that_it_is)
{
	static const struct {
		const char *name;
		enum format format;
	} archives[] = {{"a.tar.xz", FORMAT_REDIST}, {"a.zip", FORMAT_REDIST}, {"a.conda", FORMAT_CONDA},
			{"a.tar.bz2", FORMAT_CONDA}, {"a.deb", FORMAT_DEB},    {"a.whl", FORMAT_WHEEL}};
	scoped(staging) work = {mkdtemp(xstrdup("unpack-XXXXXX"))};

	python(work.path,
	       "import bz2; files = {'lib/x.so': 'x'}\n"
	       "write_tree('.', {'a.tar.xz': txz(under('top', files)), 'a.zip': zipped(under('top', "
	       "files)),\n"
	       "    'a.conda': zipped({'metadata.json': '{}', 'pkg-a.tar.zst': zstd(tar(files))}),\n"
	       "    'a.tar.bz2': bz2.compress(tar(files | {'info/index.json': '{}'})),\n"
	       "    'a.deb': deb('a', '1', under('usr', files)),\n"
	       "    'a.whl': zipped(under('nvidia/a', files) | {'a.dist-info/WHEEL': ''})})\n");
	each_of(archive, archives)
	{
		assert_done(unpack_as(work.path, archive->name, archive->format, 1, &err));
		for (enum format format = FORMAT_REDIST; format <= FORMAT_WHEEL; format++)
			if (format != archive->format)
				assert_refused(unpack_as(work.path, archive->name, format, 1, &err), "it is");
	}
}

TEST(links_between_two_layouts_vanish_from_a_tarball_like_tensorrts)
{
	scoped(staging) work = {mkdtemp(xstrdup("unpack-XXXXXX"))};

	python(work.path,
	       "import gzip; target = 'targets/x86_64-linux-gnu'\n"
	       "data = tar(under('TensorRT-10', {'lib': Link(target + '/lib'), 'bin': Link(target + "
	       "'/bin'),\n"
	       "    'include/NvInfer.h': 'h', target + '/include': Link('../../include'), target + "
	       "'/bin/trtexec': 'x',\n"
	       "    target + '/lib/libnvinfer_static.a': 's', target + '/lib/libnvshmem_device.a': 'd'}))\n"
	       "write_tree('.', {'gzip': gzip.compress(data), 'zstd': zstd(data)})\n");
	for (int i = 0; i < 2; i++) {
		scoped(process) found = {.folder = work.path};

		assert_done(unpack_as(work.path, i ? "gzip" : "zstd", FORMAT_REDIST, 1, &err));
		assert_done(process_check(&found, ARGV("sh", "-c", "cd ours; echo */*"), &err));
		assert_string_equal(found.output.data,
				    "bin/trtexec include/NvInfer.h lib/libnvshmem_device.a\n");
	}
}

TEST(of_two_builds_in_one_file_the_full_or_the_first_is_taken)
{
	scoped(staging) work = {mkdtemp(xstrdup("unpack-XXXXXX"))};

	python(work.path, "names = 'libcudnn9-jit-cuda-0', 'libcudnn9-cuda-0'\n"
			  "write_tree('.', {'deb': deb('cudnn-local-repo-x', '1', {f'var/x/{name}_9.deb':\n"
			  "    deb(name, '9', {'usr/lib/x': 'wrong' if 'jit' in name else 'right'}) for name "
			  "in names}),\n"
			  "    'run': b'#!/bin/sh\\n# using Makeself 2.1.4\\nlabel=\"a\"\\noffset=`head -n 4 "
			  "\"$0\" | wc -c`\\n' +\n"
			  "    tar({'builds/cublas/lib64/x': 'right', "
			  "'builds/cuda-toolkit/targets/x86_64-linux/lib/x': 'wrong'})})\n");
	for (int i = 0; i < 2; i++) {
		assert_done(
			unpack_as(work.path, i ? "run" : "deb", i ? FORMAT_RUNFILE : FORMAT_DEB, 1, &err));

		auto_free char *text = file_text(work.path, "ours/lib/x");

		assert_string_equal(text, "right");
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(paths_in_wheels_map_to_the_component_layout),
		cmocka_unit_test(a_wheel_yields_what_was_packed_on_any_number_of_threads),
		cmocka_unit_test(a_damaged_or_hostile_wheel_is_refused),
		cmocka_unit_test(an_archive_unpacks_only_as_the_format_that_it_is),
		cmocka_unit_test(links_between_two_layouts_vanish_from_a_tarball_like_tensorrts),
		cmocka_unit_test(of_two_builds_in_one_file_the_full_or_the_first_is_taken),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
