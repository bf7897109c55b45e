#!/usr/bin/env bats
load ../support/common

@test "list --outdated shows newer patch releases and libraries, within the minor and the majors" {
	export CUDAENV_SOURCE="$FIXTURES/mirror $FIXTURES/stack"
	given 12.4.1-cudnn8 13.0
	expect 0 'no installed prefix has a newer' list --outdated
	given 12.4.0-cudnn9.1 --with "$FIXTURES/files/nccl.txz"
	given 12.4.1 --name mine --with nccl=2.21
	local before
	before=$(fingerprint "$CUDAENV_ROOT")
	expect 0 'CUDA 12.4.0 -> 12.4.1, cuDNN 9.1.0 -> 9.10.2' list --outdated
	assert_output --regexp 'mine +NCCL 2.21.5 -> 2.27.3'
	expect_json list --outdated 'length' 2
	assert_equal "$(fingerprint "$CUDAENV_ROOT")" "$before"
}

@test "list --outdated checks libraries that were added to an adopted or a shared toolkit" {
	foreign_toolkit "$T/theirs" 12.4.0
	cudaenv adopt "$T/theirs"
	given 12.4-cudnn9.1
	expect_json list --outdated '.[].changes[]' 'cuDNN 9.1.0 -> 9.10.2'
	cudaenv uninstall --all
	CUDAENV_ROOT=$CUDAENV_SHARED given 12.4.0
	given 12.4.0-cudnn9.1
	expect_json list --outdated '.[].newer' '12.4.1-cudnn9.10.2 12.4.1'
}

@test "list --outdated fails when no source answers, and does not call the prefix current" {
	given 12.4.0
	expect 1 'cannot check 12.4.0' list --outdated --source "$T/nowhere"
	refute_output --partial 'no installed prefix'
	expect 2 remote list --outdated --remote
}
