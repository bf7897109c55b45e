#!/usr/bin/env bats
# shellcheck disable=SC2016 # The quoted code is for other shells.
load ../support/common

stack() {
	export CUDAENV_SOURCE="$FIXTURES/mirror $FIXTURES/stack"
}

@test "a library in the spec is part of the name, and one added in place matches too" {
	stack
	given 12.4-nccl2.21-cudnn8
	given 12.4 --with nccl=2.27
	given 12.1 --with libnccl2
	installed 12.1.1 12.4.1-nccl2.27.3 12.4.1-cudnn8.9.7-nccl2.21.5
	expect_json prefix 12.1-nccl2 '.name, .libraries.nccl' '12.1.1 2.27.3'
	expect_json prefix 12.4-nccl .name 12.4.1-nccl2.27.3
	expect_json prefix 12.4 .name 12.4.1-cudnn8.9.7-nccl2.21.5
	lacks "$VERSIONS"/12.4.1-nccl2.27.3/include/cudnn.h
}

@test "each manifest's label is kept as it is spelled, and the build is for the toolkit's CUDA" {
	stack
	expect_json install 13.0-nccl --dry-run '.[0].archives[].url | select(test("nccl")) | test("cuda13")' true
	expect_json install 12.4-cuquantum25.03 --dry-run '.[0].name' 12.4.1-cuquantum25.3.0
	expect 1 'for that CUDA it has 2.27.3' install 13.0-nccl2.21 --source "$FIXTURES/stack" --source "$FIXTURES/mirror"
}

@test "NCCL comes from another source before it comes from a manifest" {
	CUDAENV_SOURCE="$FIXTURES/mirror $FIXTURES/stack conda" expect_json install 12.4-nccl --dry-run '.[0].name' \
		12.4.1-nccl2.26.2
}

@test "what a library needs comes with it, with its variables and a .pc file" {
	stack
	expect 0 "cudss    passed   this prefix's 0.7.1 loads" install 12.4-cudnn9-cudss --profile compiler
	has "$VERSIONS"/*/lib64/libcublas.so
	run -0 cudaenv exec 12.4 -- sh -c 'echo "$CUDSS_ROOT"; pkg-config --modversion cudnn cudss; pkg-config --libs cudnn'
	assert_equal "${lines[*]:0:3}" "$(cudaenv prefix 12.4) 9.10.2 0.7.1"
	assert_output --partial "-L$(cudaenv prefix 12.4)/lib64 -lcudnn"
}

@test "verify compares each library's version, and has NCCL reduce" {
	stack
	machine 580.95.05 13000 9.0=H100
	expect 0 "this prefix's 2.27.3 computed a one-rank all-reduce" install 12.4-nccl
	FAKE_WRONG=1 expect 3 'all-reduce came out wrong' verify 12.4
	FAKE_OTHER_VERSION=1 expect 3 'the library is version 2.27.4' verify 12.4
}

@test "an install takes the newest that this GPU can run, and a lock the newest of all" {
	export CUDAENV_SOURCE="$FIXTURES/stack $FIXTURES/mirror"
	machine 550.54.15 12040 7.0=V100
	expect 0 'cuDNN 9.11.0 needs compute capability 7.5, and the V100 has 7.0; using 9.10.2' \
		install 12.4-cudnn9 --no-verify
	expect 0 'warning: cuDNN 9.11.0 needs' install 12.4-cudnn9.11 --no-verify
	echo 12.1-cudnn9 >.cuda-version
	expect 0 'warning: cuDNN 9.11.0 needs' lock
	grep -q '^cudnn 9.11.0' .cuda-version.lock
}

@test "a user's archive is known by its version header, not by its paths" {
	expect 1 'download its tarball from' install 12.4-tensorrt
	expect 0 "tensorrt passed   this prefix's 10.14.1 loads" install 12.4-tensorrt10 --with "$FIXTURES/files/tensorrt.tar.zst"
	installed 12.4.1-tensorrt10.14.1
	expect 1 'is TensorRT 10.14.1, not 11' install 12.4-tensorrt11 --with "$FIXTURES/files/tensorrt.tar.zst"
	expect 1 'holds no library that cudaenv knows' install 12.4 --with "$FIXTURES/files/no-library.txz"
}

@test "a mirror holds the libraries of a spec" {
	stack
	cudaenv mirror usb 12.4-nccl-cudss
	expect 0 'cudaenv use 12.4.1-cudss0.7.1-nccl2.27.3' install 12.4-nccl-cudss --source usb --offline --no-verify
}

@test "add under a pin records libraries in the pin and the rest in the lock" {
	stack
	given 12.4.0 --profile compiler
	echo 12.4 >.cuda-version
	cudaenv add nccl --no-verify
	lacks .cuda-version.lock
	cudaenv add libnpp-dev static cudnn8 --no-verify
	cudaenv add nccl=2.21 --no-verify
	assert_equal "$(cat .cuda-version)" 12.4-cudnn8-nccl2.21
	expect_json current .name 12.4.0-cudnn8.9.7-nccl2.21.5
	export CUDAENV_ROOT=$T/colleague
	given
	has "$(cudaenv prefix)"/{include/npp.h,lib64/lib{nccl.so.2.21.5,cudnn_static.a}}
	lacks "$(cudaenv prefix)/lib64/libcublas.so"
}

@test "an add that fails leaves the pin and the lock as they were" {
	echo 12.4 >.cuda-version
	cudaenv lock
	local before
	before=$(fingerprint .)
	expect 1 'has no NCCL' add npp nccl
	expect 2 "did you mean 'npp'" add nppp
	assert_equal "$(fingerprint .)" "$before"
}

@test "a file that no source has is locked by its hash, and a colleague gives their copy" {
	echo 12.4 >.cuda-version
	cudaenv add "$FIXTURES/files/tensorrt.tar.zst" --no-verify
	assert_equal "$(cat .cuda-version)" 12.4-tensorrt10.14.1
	run ! grep "$FIXTURES" .cuda-version.lock
	export CUDAENV_ROOT=$T/colleague
	expect 1 'cudaenv install --with PATH/tensorrt.tar.zst' install
	given --with "$FIXTURES/files/tensorrt.tar.zst"
	has "$(cudaenv prefix)/lib64/libnvinfer.so"
}

@test "add without a pin changes the selected prefix, and the global version follows a library" {
	stack
	expect 1 'no toolkit' add npp
	given 12.4
	cudaenv global 12.4
	cudaenv add npp nccl --no-verify
	installed 12.4.1
	cudaenv add cudnn --no-verify
	expect_json current .name 12.4.1-cudnn9.10.2
	has "$(cudaenv prefix)"/include/{npp,nccl}.h
	CUDAENV_VERSION=12.4.1 expect 0 'cudaenv use 12.4.1-cudnn8.9.7' add cudnn8 --no-verify
}

@test "list --components shows what is installed, and which sources have the rest" {
	export CUDAENV_SOURCE="$FIXTURES/mirror conda"
	given 12.4 --profile compiler
	expect_json list --components 12.4 '.[] | select(.name | test("^(nvcc|nsys|nccl)$")) | .installed, .version, .sources[]' \
		"true 12.4.1 $FIXTURES/mirror conda false 12.4.99 $FIXTURES/mirror false 2.26.2.1 conda"
	expect 0 compute-sanitizer list --components 13.0
}

@test "a profile that a source cannot fill says what is left out" {
	expect 0 'which are left out' install 12.4 --source conda --profile full --no-verify
	assert_output --regexp 'left out:.* nsys'
	refute_output --regexp 'left out:.* (cublas|memcheck|tileiras)'
	given 12.4 --profile full
	has "$VERSIONS"/12.4/bin/nsys
}
