#!/usr/bin/env bats
load ../support/common

# Says that the environment $T/venv has that wheel: wheel NAME VERSION
wheel() {
	SITE=$T/venv/lib/python3.11/site-packages
	rm -rf "$SITE/$1"-*
	mkdir -p "$SITE/nvidia" "$SITE/$1-$2.dist-info"
	printf '#!/bin/sh\nexit 99\n' | write "$T/venv/bin/python3"
}

version_of() {
	awk -v name="$1" '$1 == "archive" && $2 == name { print $3; exit }' "$(cudaenv prefix)/.cudaenv/receipt"
}

given_wheels_of_the_prefix() {
	given 12.4-cudnn9.10
	cudaenv local 12.4
	LIBRARIES=$(cudaenv prefix)/lib64
	wheel nvidia_cuda_runtime_cu12 "$(version_of cuda_cudart)"
	wheel nvidia_cublas_cu12 "$(version_of libcublas)"
	export PATH=$T/venv/bin:$PATH
}

@test "beside wheels of its very versions, the prefix is on LD_LIBRARY_PATH" {
	given_wheels_of_the_prefix
	wheel nvidia_nccl_cu12 2.21.5
	expect_json env .LD_LIBRARY_PATH "$LIBRARIES:$LD_LIBRARY_PATH"
}

@test "a wheel that differs within the minor stands before the prefix, if its environment is in use" {
	given_wheels_of_the_prefix
	wheel nvidia_cublas_cu12 12.4.0.1
	expect_json env .LD_LIBRARY_PATH "$SITE/nvidia/cublas/lib:$LIBRARIES:$LD_LIBRARY_PATH"
	mv "$T/venv" .venv
	expect_json env .LD_LIBRARY_PATH null
}

@test "beside another cuDNN or CUDA, what is linked finds the prefix by itself" {
	given_wheels_of_the_prefix
	wheel nvidia_cudnn_cu12 9.1.0.70
	expect 0 'such as nvidia-cudnn-cu12 9.1.0.70; CUDAENV_LIBRARY_PATH=always' current
	rm -r "$SITE"/nvidia_cudnn*
	wheel nvidia_cuda_runtime_cu12 12.8.90
	expect_json env .LD_LIBRARY_PATH null
	echo 'int main(void) { return 0; }' | cudaenv exec -- cc -x c - -o program -Wl,--no-as-needed -L"$LIBRARIES" -lcublas
	run cudaenv exec -- ldd program
	assert_output --partial "=> $LIBRARIES/libcublas.so.12"
	CUDAENV_LIBRARY_PATH=never expect_json env .LD_RUN_PATH "$LIBRARIES"
}
