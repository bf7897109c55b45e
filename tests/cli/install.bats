#!/usr/bin/env bats
load ../support/common

@test "the first story: install, list, exec, verify, uninstall" {
	expect 0 'cudaenv use 12.4.1-cudnn9.10.2' install 12.4 --cudnn 9
	assert_output --partial 'the CUDA Toolkit EULA, the cuDNN licence'
	expect 0 'cudaenv use 13.0.2' install 12.4-cudnn8 13.0
	installed 12.4.1-cudnn8.9.7 12.4.1-cudnn9.10.2 13.0.2
	expect_json list '.[2] | .cuda, .cudnn, .prefix, .source' "13.0.2 null $VERSIONS/13.0.2 nvidia"
	expect 0 'release 12.4' exec 12.4 -- nvcc --version
	expect 0 'compile  passed' verify --all
	expect 0 'removed 13.0.2' uninstall 13.0
	installed 12.4.1-cudnn8.9.7 12.4.1-cudnn9.10.2
}

@test "a prefix has the shape of NVIDIA's own install" {
	given 12.4-cudnn9
	cd "$(cudaenv prefix 12.4)"
	has bin/nvcc targets/*/include/cuda.h include/cudnn.h lib64/libcublas.so.12 lib64/stubs/libcuda.so \
		extras/CUPTI/include/cupti.h licenses/{cudnn,libcublas}/LICENSE nvvm/libdevice
	lacks lib64/libcuda.so LICENSE
	assert_equal "$(jq -r .cuda.version version.json)" 12.4.1
	run cudaenv exec 12.4 -- pkg-config --libs cudart
	assert_output --partial "-L$PWD/targets/"
}

@test "versions match by whole numbers, and the newest wins" {
	expect_json install --dry-run 12.1 12.4 12 latest 12.4.0 cu118 '.[].name' '12.1.1 12.4.1 12.10.0 13.0.2 12.4.0 11.8.0'
	expect 1 'the nearest are 12.4.0, 12.4.1, 12.10.0, 13.0.2' install 12.7
	expect_json list --remote '.[0, -1].version' '11.8.0 13.0.2'
	expect_json list --remote --cudnn '.[-3:][].version' '9.1.0 9.10.2 9.11.0'
}

@test "a dry run shows the archives and writes nothing" {
	expect_json install 12.4 --dry-run '.[0] | .download_bytes == ([.archives[].size] | add), .archives[0].component' \
		'true cuda_cccl'
	expect_json install 10.2 --dry-run '.[0] | .download_bytes, .archives[0].size' 'null null'
	lacks "$CUDAENV_ROOT"
}

@test "profiles follow each release's manifest, and never hold a driver" {
	expect_json install 13.0 --profile compiler --dry-run '.[0].archives[].component' 'cuda_cccl cuda_crt cuda_cudart cuda_nvcc'
	expect 0 'compile  passed' install 13.0 --profile full
	has "$VERSIONS"/13.0.2/include/npp.h
	lacks "$VERSIONS"/13.0.2/{lib64/libcuda.so.580.95.05,lib64/libcuda.so.1,bin/unheard-of}
	expect 0 "nsys 13.0" exec 13.0 -- nsys
	expect 2 'driver or system software' install 13.0 --with nvidia_driver
	expect 2 "did you mean 'cublas'" install 13.0 --with cublass
	expect 1 'no component libcufft' install 13.0 --with cufft
}

@test "the runtime profile has shared libraries alone, and can grow a compiler" {
	expect 0 'this prefix has no nvcc' install 12.4 --profile runtime
	has "$VERSIONS"/12.4.1/lib64/libcublas.so.12
	lacks "$VERSIONS"/12.4.1/{bin,include,lib64/stubs}
	expect 0 '--profile default adds it' install 12.4
	expect 0 'compile  passed' install 12.4 --profile default
}

@test "an installed prefix gains and loses components" {
	given 12.4 --profile compiler
	lacks "$VERSIONS"/12.4.1/lib64/libcublas.so
	given 12.4 --with cublas,npp,compat
	has "$VERSIONS"/12.4.1/{lib64/libcublas.so,include/npp.h,lib64/libcudart_static.a,compat/libcuda.so.1}
	lacks "$VERSIONS"/12.4.1/lib64/{libcublas_static.a,libcuda.so.1}
	given 12.4 --static --without npp
	has "$VERSIONS"/12.4.1/lib64/libcublas_static.a
	lacks "$VERSIONS"/12.4.1/{include/npp.h,licenses/libnpp}
	given 12.4 --profile compiler
	has "$VERSIONS"/12.4.1/lib64/libcublas_static.a
	expect 0 'files    passed' verify 12.4 --files
}

@test "cuDNN is paired by the toolkit's major, and a pair that does not exist is refused" {
	expect_json install 12.4-cudnn9.10 --dry-run '.[0].archives[].url | select(test("cudnn")) | test("cuda12")' true
	expect_json install 11.8 --cudnn latest --dry-run '.[0].name' 11.8.0-cudnn9.1.0
	expect 1 'for that CUDA it has 9.10.2' install 13.0 --cudnn 8
	installed
}

@test "another cuDNN is another prefix, with nothing of the first" {
	given 12.4-cudnn8 12.4-cudnn9
	has "$VERSIONS"/12.4.1-cudnn8.9.7/lib64/libcudnn_ops_infer.so
	lacks "$VERSIONS"/12.4.1-cudnn9.10.2/lib64/libcudnn_ops_infer.so
}

@test "prefixes share an archive, and only what is new is downloaded" {
	serve
	export CUDAENV_SOURCE=$URL/good
	given 12.4-cudnn8
	assert_equal "$(archives_fetched)" 6
	given 12.4-cudnn9
	given 12.4-cudnn9 --with npp
	cudaenv uninstall 12.4-cudnn8
	given 12.4-cudnn8
	assert_equal "$(archives_fetched)" 8
	assert_equal "$(grep -c libcublas "$T/requests")" 1
}

@test "an installed match is a quick success, unless --upgrade asks for the newest" {
	given 12.4.0
	CUDAENV_SOURCE=$T/nowhere expect 0 '12.4.0 is already installed' install 12.4
	given 12.4 --upgrade
	installed 12.4.0 12.4.1
}

@test "a name of one's own" {
	given 12.4 --name paper
	expect 0 'release 12.4' exec paper -- nvcc --version
	expect 2 'looks like a version' install 12.4 --name cu118
	expect 2 'is a path' install 12.4 --name ../x
	expect 1 'the name paper is taken' install 13.0 --name paper
}

@test "further libraries come through the same manifests" {
	given 12.4 --with cutensor
	assert_equal "$(cat "$VERSIONS"/12.4.1/lib64/libcutensor.so.2)" 'for 12'
}

@test "uninstall never picks among matches, nor takes what is in use" {
	given 12.4-cudnn8 12.4-cudnn9 13.0
	expect 1 '12.4.1-cudnn8.9.7, 12.4.1-cudnn9.10.2' uninstall 12.4
	cudaenv global 13
	expect 1 'is the global version' uninstall 13.0
	cudaenv switch 12.4-cudnn8
	expect 1 'the system link' uninstall 12.4-cudnn8
	expect 0 removed uninstall 13.0 --force
	expect 1 'not installed' uninstall 13.0
}

@test "the inventory holds components, files and checks" {
	cudaenv install 12.4
	run sqlite3 "$CUDAENV_ROOT/inventory.db" 'PRAGMA user_version; PRAGMA journal_mode;
		SELECT count(*) FROM components; SELECT size FROM files WHERE path LIKE "%/cupti.h"; SELECT count(*) FROM checks'
	assert_equal "${lines[*]}" '2 delete 5 5 6'
	expect_json info 12.4 '.components[0].name, .checks[1].status' 'cuda_cccl passed'
}

@test "nothing is staged in TMPDIR, and free space is checked first" {
	TMPDIR=$T/missing expect 0 'compile  passed' install 12.4
	own_mirror
	sed -i 's/"size": "[0-9]*"/"size": "60000000000"/' "$T"/mirror/cuda/redist/redistrib_13.0.2.json
	(($(df --output=avail -BG "$T" | tr -dc 0-9) < 700)) || skip 'this disk is too large'
	expect 1 "not enough space in '$CUDAENV_ROOT'" install 13.0 --profile full
}

@test "progress is bars on a terminal, and plain lines in a log" {
	serve
	export CUDAENV_SOURCE=$URL/stalls CUDAENV_TIMEOUT=1
	TERM=xterm run python3 "$SUPPORT/terminal.py" cudaenv install 12.4 --profile compiler </dev/null
	assert_output --regexp 'cuda_nvcc +\[=* *\] 200 B/'
	CUDAENV_SOURCE=$URL/good expect 0 cuda_nvcc install 13.0
	refute_output --partial $'\033'
}

@test "the default root follows HOME and XDG_DATA_HOME" {
	unset CUDAENV_ROOT
	unprivileged cudaenv install 12.4 --no-verify
	has "$HOME/.local/share/cudaenv/versions/12.4.1"
	XDG_DATA_HOME=$HOME/data unprivileged cudaenv install 12.4 --no-verify
	has "$HOME/data/cudaenv/versions/12.4.1"
}
