#!/usr/bin/env bats
# shellcheck disable=SC2016 # The quoted code is for other shells.
load ../support/common

administrator_installs() {
	CUDAENV_ROOT=$CUDAENV_SHARED given "$@"
	chmod -R a-w "$CUDAENV_SHARED"
	export CUDAENV_ROOT=$HOME/root
}

@test "users list, select, verify and shim a shared prefix, and write nothing" {
	administrator_installs 12.4
	local before
	before=$(fingerprint "$CUDAENV_SHARED")
	run -0 unprivileged bash -euc 'eval "$(cudaenv init bash)"; cudaenv use 12.4; cudaenv list; cudaenv info
		cudaenv verify --json; "$CUDAENV_SHARED/shims/nvcc" --version'
	assert_output --partial '(shared)'
	assert_output --partial "\"host\": \"$(uname -n)\""
	assert_output --partial 'release 12.4'
	lacks "$CUDAENV_ROOT"
	unprivileged cudaenv global 12.4
	unprivileged "$CUDAENV_ROOT/shims/nvcc" --version
	run -1 unprivileged cudaenv uninstall 12.4
	assert_output --partial 'shared data directory'
	assert_equal "$(fingerprint "$CUDAENV_SHARED")" "$before"
}

@test "a user pairs the shared toolkit with a cuDNN of their own" {
	administrator_installs 12.4
	run -0 unprivileged cudaenv install 12.4 --cudnn 9
	assert_output --partial "this prefix's 9.10.2 loads"
	refute_output --partial cuda_nvcc
	installed 12.4.1-cudnn9.10.2 12.4.1
}

@test "a cuDNN of a user's own moves none of their other projects off the shared toolkit" {
	administrator_installs 12.4
	given 12.4-cudnn9
	expect 0 "$CUDAENV_SHARED/versions/12.4.1" prefix 12.4
}
