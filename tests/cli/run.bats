#!/usr/bin/env bats
# shellcheck disable=SC2016 # The quoted code is for other shells.
load ../support/common

@test "run installs what is missing, keeps standard output for the command, and writes nothing in the project" {
	echo 12.4-cudnn9 >.cuda-version
	run -0 --separate-stderr cudaenv run -- sh -c 'echo "$CUDNN_HOME"'
	assert_output "$VERSIONS/12.4.1-cudnn9.10.2"
	assert_equal "$(ls -A)" .cuda-version
	CUDAENV_SOURCE=$T/nowhere run -7 cudaenv run -- sh -c 'exit 7'
	assert_output ''
	expect 127 nothing run -- nothing
	expect 1 'has no CUDA 12.7' run 12.7 -- true
}

@test "run follows the lock" {
	given 12.4.0
	echo 12.4 >.cuda-version
	cudaenv lock
	CUDAENV_ROOT=$T/colleague expect 0 /colleague/versions/12.4.0 run --no-verify -- printenv CUDA_HOME
}

@test "with nothing selected, run takes what the project needs, or the nearest that the source has" {
	echo 'torch==2.4.1' >requirements.txt
	expect 0 'release 12.1' run --no-verify -- nvcc --version
	CUDAENV_SOURCE=$T/nowhere run -0 cudaenv run -- nvcc --version
	assert_output 'Cuda compilation tools, release 12.1'
	echo 'torch==2.7.0+cu126' >requirements.txt
	cudaenv uninstall --force 12.1
	expect 0 'the next best is 12.' run --no-verify -- nvcc --version
}

@test "run --each goes on after a failure, and ends with a table" {
	expect 1 '2 of 4 failed' run --each 12.1,12.4,12.7,13.0 --no-verify -- sh -c 'nvcc --version | grep -v 12.4'
	assert_line --regexp '^12.4 +12.4.1 +failed with status 1'
	assert_line --regexp '^12.7 +- +not installed'
	assert_line --regexp '^13.0 +13.0.2 +passed'
	run -0 --separate-stderr cudaenv run --each 12.1,13.0 --json -- nvcc --version
	assert_equal "$(jq -r '.[] | .name, .status' <<<"$output" | paste -sd ' ')" '12.1.1 0 13.0.2 0'
	expect 2 'in place of SPEC' run 12.4 --each 12.1 -- true
}
