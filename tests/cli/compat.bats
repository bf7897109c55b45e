#!/usr/bin/env bats
load ../support/common

compat_entries() {
	cudaenv exec "$1" -- printenv LD_LIBRARY_PATH | tr : '\n' | grep -c '/compat$' || true
}

@test "an old driver that admits compat gets it, and the same prefix serves a new driver without" {
	machine 535.104.05 12020 9.0=H100
	kernel_driver 535.104.05
	expect 0 "compat libraries are added" install 13.0
	assert_output --partial "through $VERSIONS/13.0.2/compat/libcuda.so.580"
	refute_output --partial warning
	assert_equal "$(compat_entries 13.0)" 1
	assert_equal "$(CUDAENV_LIBRARY_PATH=never compat_entries 13.0)" 1
	assert_equal "$(CUDAENV_COMPAT=never compat_entries 13.0)" 0
	kernel_driver 580.65.06
	assert_equal "$(compat_entries 13.0)" 0
	assert_equal "$(CUDAENV_COMPAT=always compat_entries 13.0)" 1
	CUDAENV_COMPAT=yes expect 1 "CUDAENV_COMPAT is 'yes'" exec 13.0 -- true
}

@test "a GeForce, a branch that is not admitted and a newer driver never get it, and are told why" {
	kernel_driver 535.104.05 'NVIDIA GeForce RTX 4090'
	given 13.0
	lacks "$VERSIONS/13.0.2/compat"
	expect 0 'this is a NVIDIA GeForce RTX 4090' install 13.0 --with compat --no-verify
	assert_equal "$(compat_entries 13.0)" 0
	kernel_driver 545.23.08
	expect 0 'with the driver 545.23.08' install 13.0 --with compat --no-verify
	assert_equal "$(compat_entries 13.0)" 0
	kernel_driver 595.45.04
	expect 0 'is already as new as' install 13.0 --with compat --no-verify
}

@test "--without compat declines for good, and verify then names the remedy" {
	machine 535.104.05 12020 9.0=H100
	kernel_driver 535.104.05
	given 13.0 --without compat
	given 13.0
	lacks "$VERSIONS/13.0.2/compat"
	expect 3 "'cudaenv add compat' fixes that" verify 13.0
}

@test "compat that an install added is for that machine, and stays out of the lock" {
	kernel_driver 535.104.05
	given 13.0
	echo 13.0 >.cuda-version
	cudaenv lock
	run ! grep compat .cuda-version.lock
}

@test "of a driver's archive only the compat libraries are taken, and they get their sonames" {
	own_mirror
	jq 'del(.cuda_compat)' "$FIXTURES/mirror/cuda/redist/redistrib_12.4.1.json" >"$T/mirror/cuda/redist/redistrib_12.4.1.json"
	given 12.4 --with compat
	assert_equal "$(cd "$VERSIONS/12.4.1" && find . -name 'libcuda.so.*' -o -name 'libnvidia*' | sort | paste -sd ' ')" \
		'./compat/libcuda.so.1 ./compat/libcuda.so.550.54.15'
}
