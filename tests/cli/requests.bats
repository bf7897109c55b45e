#!/usr/bin/env bats
# What is asked for is what is installed. tests/model has the same over random sequences.
load ../support/common

shared() {
	CUDAENV_ROOT=$CUDAENV_SHARED given "$@"
}

@test "a copy with a smaller profile holds the cuDNN that it is listed with" {
	given 12.4-cudnn9
	given 12.4-cudnn9 --name slim --profile compiler
	has "$VERSIONS"/slim/lib64/libcudnn.so.9
	lacks "$VERSIONS"/slim/lib64/libcublas.so
}

@test "an upgrade carries the request over, and changes nothing when there is nothing newer" {
	given 12.4.0-cudnn8 --with "npp,$FIXTURES/files/nccl.txz" --without cupti --static
	expect 0 'now select 12.4.1-cudnn8.9.7 instead of 12.4.0-cudnn8.9.7' install 12.4 --upgrade --no-verify
	refute_output --partial lacks
	has "$(cudaenv prefix 12.4)"/{lib64/lib{cudnn.so.8,nccl.so.2,cublas_static.a},include/npp.h}
	lacks "$(cudaenv prefix 12.4)"/include/cupti.h
	local before
	before=$(fingerprint "$VERSIONS")
	expect 0 '12.4.1-cudnn8.9.7 is already installed' install 12.4 --upgrade --no-verify
	assert_equal "$(fingerprint "$VERSIONS")" "$before"
	expect 1 'no cuDNN 8 for CUDA 13.0.2' install latest --upgrade
	expect 0 'it lacks cuDNN, NCCL' install latest --upgrade --without cudnn,nccl --no-verify
}

@test "an install that moves a spec says so, and what the new prefix lacks" {
	given 12.4.0-cudnn9 --with npp
	expect 0 '12, 12.4, latest now select 12.4.1 instead of 12.4.0-cudnn9.10.2; it lacks cuDNN, npp' \
		install 12.4.1 --no-verify
	expect 0 installed install 12.4.0-cudnn8 --no-verify
	refute_output --partial 'in place of'
}

@test "a profile that the source cannot add is an error" {
	given 12.4 --profile compiler
	expect 1 'has no CUDA 12.4.1' install 12.4 --profile full --source "$FIXTURES/stack"
	given 12.4 --profile full --without npp
	given 12.4 --profile full
	has "$VERSIONS"/12.4.1/include/npp.h
}

@test "what a shared toolkit lacks is installed in the user's root" {
	shared 12.4
	expect_json install 12.4 --profile default --with cublas '.[0].prefix' "$CUDAENV_SHARED/versions/12.4.1"
	given 12.4-cudnn9
	given 12.4-cudnn9 --static
	has "$(cudaenv prefix 12.4-cudnn9)"/lib64/lib{cublas,cudnn}_static.a
	given 12.4 --static
	has "$(cudaenv prefix 12.4)/lib64/libcublas_static.a"
}

@test "what an adopted toolkit cannot give is an error" {
	foreign_toolkit "$T/cuda" 12.4
	cudaenv adopt "$T/cuda"
	expect 1 "cudaenv does not change it" install 12.4-cudnn9 --static
	expect 1 "cudaenv does not change it" install 12.4-cudnn9 --without cublas
	expect 0 'cudaenv use 12.4.1' install 12.4 --upgrade --no-verify
}

@test "options are honoured under a lock, also where a shared prefix satisfies it" {
	shared 12.4
	echo 12.4 >.cuda-version
	cudaenv lock
	given --with npp
	has "$(cudaenv prefix)/include/npp.h"
	given --name mine
	has "$VERSIONS"/mine/bin/nvcc
}

@test "another build of a library goes beside the first" {
	given 12.4 --cudnn "$FIXTURES/files/first-build.txz"
	expect 0 'cudaenv use 12.4.1-cudnn9.1.0-build' install 12.4 --cudnn "$FIXTURES/files/second-build.txz" --no-verify
	assert_equal "$(cat "$(cudaenv prefix 12.4-cudnn9)/include/cudnn.h")" first
	assert_equal "$(cat "$VERSIONS"/*-build*/include/cudnn.h)" second
	expect 0 'already installed' install 12.4 --cudnn "$FIXTURES/files/second-build.txz" --no-verify
	given 12.4 --cudnn "$FIXTURES/files/first-build.txz" --name mine
	expect 1 'another build of cudnn' install 12.4 --cudnn "$FIXTURES/files/second-build.txz" --name mine
}

@test "a library of the name cannot be taken from a prefix" {
	given 12.4-cudnn9
	expect 2 'part of the name' install 12.4 --without cudnn
	given 12.4 --without cudnn --name bare
	lacks "$VERSIONS"/bare/include/cudnn.h
}

@test "locking again changes no archive, whatever the source has become" {
	own_mirror
	echo 12.4 >.cuda-version
	cudaenv lock --profile runtime --with npp,nvcc,cutensor
	cp .cuda-version.lock before
	sed -i "s/\"sha256\": \"./\"sha256\": \"0/" "$T"/mirror/cuda/redist/redistrib_12.4.1.json
	sed 's/2\.0\.2\.1"/2.1.0.1"/' "$T"/mirror/cutensor/redist/redistrib_2.0.2.json >"$T"/mirror/cutensor/redist/redistrib_2.1.0.json
	cudaenv lock
	cmp before .cuda-version.lock
	cudaenv lock --with nsys
	assert_equal "$(diff before .cuda-version.lock | grep -c '^<')" 0
	expect 0 'now has a different checksum' lock --upgrade
	grep -q '^archive libcutensor 2.1.0.1' .cuda-version.lock
}

@test "a lock for another release has what that release's profile has" {
	echo 12.4 >.cuda-version
	cudaenv lock --profile compiler --with npp
	echo 13.0 >.cuda-version
	cudaenv lock
	assert_equal "$(awk '$1 == "archive" { print $2 }' .cuda-version.lock | paste -sd ' ')" \
		'cuda_cccl cuda_crt cuda_cudart cuda_nvcc libnpp'
}

@test "a lock that contradicts itself is an error wherever it applies" {
	given 12.4-cudnn9
	echo 12.4-cudnn9 >.cuda-version
	cudaenv lock
	mv .cuda-version.lock clean
	refused() {
		sed "$1" clean >.cuda-version.lock
		expect 1 "$2" install 12.4-cudnn9
		expect 1 "$2" exec -- true
	}
	refused '/cuda_nvcc/s/ redist / conda /' 'the format of cuda_nvcc'
	refused '/cuda_nvcc/s/ redist / runfile /' 'the format of cuda_nvcc'
	refused '/^archive cudnn/d' 'names cuDNN, but has no archive'
	refused '/^cudnn/d' 'no version of it'
	refused 's/^cudnn 9.10.2/cudnn 9.1.0/' 'but has cudnn 9.10.2.1'
	refused '/^archive cuda_cupti/p' twice
	refused '/^request/a request without cuda_cupti' 'both includes and excludes'
	refused 's/^platform .*/platform windows-x86_64/' 'for another platform'
	expect 1 'for another platform' lock
	cudaenv lock --upgrade
	expect 0 'already installed' install --no-verify
}

@test "a lock from conda installs the same packages in an empty root" {
	echo 12.4-nccl2.21 >.cuda-version
	cudaenv lock --source conda
	given --locked
	expect_json current .name 12.4-nccl2.21.5
	assert_equal "$(cudaenv info --json | jq -r '.components[].sha256' | sort)" \
		"$(awk '$1 == "archive" { print $6 }' .cuda-version.lock | sort)"
}

@test "a host compiler for a prefix with no nvcc is an error" {
	expect 1 'does not apply' install 12.4 --profile runtime --host-compiler g++
	given 12.4 --profile runtime
	expect 1 'does not apply' install 12.4 --host-compiler g++
}

@test "taking a library away says which specs move" {
	given 12.4.0 12.4.1 --with "$FIXTURES/files/nccl.txz"
	expect 0 'now select 12.4.0 instead of 12.4.1' install 12.4.1 --without nccl --no-verify
}
