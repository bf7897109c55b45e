#!/usr/bin/env bats
load ../support/common

H100='580.95.05 13000 9.0=H100'

statuses() {
	expect_json verify "$1" '.[0].checks[].status' "${*:2}"
}

@test "with no GPU the runs are skipped, with the reason, and that is success" {
	expect 0 'run      skipped  no NVIDIA driver' install 12.4-cudnn9
	expect_json verify 12.4 '.[0].checks[].name' 'files compile run ptx cublas cudnn'
	statuses 12.4 passed passed skipped skipped skipped skipped
	machine "$H100"
	CUDA_VISIBLE_DEVICES='' expect 0 "no GPU is visible with CUDA_VISIBLE_DEVICES=''" verify 12.4
}

@test "with a GPU everything runs, and is recorded with the driver and the GPU" {
	machine "$H100"
	expect 0 'for sm_90' install 12.4-cudnn9
	statuses 12.4 passed passed passed passed passed passed
	expect_json info 12.4 '.checks[2] | .driver, .gpu' '580.95.05 H100'
	expect_json verify 12.4 '.[0].host' "$(uname -n)"
}

@test "a wrong result fails, and the install keeps the prefix" {
	machine "$H100"
	FAKE_RUN='result 7' expect 3 'computed 7, not 5559680' install 12.4-cudnn9
	installed 12.4.1-cudnn9.10.2
	FAKE_RUN='result 7' expect 3 'failed its check' install 12.4-cudnn9
	FAKE_WRONG=1 statuses 12.4 passed passed passed passed failed failed
}

@test "PTX that is too new for the driver is a limit, and a new major is a failure" {
	machine 535.104.05 12020 8.0=A100
	FAKE_PTX='error 222' expect 0 'ptx      skipped  this driver only compiles PTX' install 12.4
	expect 3 'CUDA 13.0.2 needs driver 580' install 13.0
	assert_line --index 1 --partial 'warning: the driver 535.104.05 supports CUDA up to 12.2'
}

@test "a GPU outside the toolkit's range is named" {
	machine 580.95.05 13000 '6.1=GTX 1080'
	expect 3 'GTX 1080 (compute capability 6.1) needs CUDA 8.0 to 12.9' install 13.0
	machine 580.95.05 13000 '12.0=RTX 5090'
	given 12.4
	statuses 12.4 passed passed skipped passed passed skipped
}

@test "the stub, loaded as the driver, is named" {
	given 12.4
	machine "$H100"
	FAKE_INIT=34 expect 3 "stub, which is for linking only, was loaded as the driver; the libcuda is $FIXTURES/driver" verify 12.4
	FAKE_INIT=crash expect 3 'the driver does not answer' verify 12.4
}

@test "a failed compile gives its true cause" {
	given 12.4 --no-fixups
	FAKE_NVCC_ERROR='error: exception specification is incompatible with that of previous function "cospi"' \
		expect 3 'glibc 2.41' verify 12.4
	assert_output --partial 'run      skipped  the kernel did not compile'
}

@test "a library must be of the version that its header says, and for this CUDA" {
	given 12.4-cudnn9.10 12.4-cudnn9.1 13.0-cudnn9
	local library=$VERSIONS/12.4.1-cudnn9.10.2/lib64/libcudnn.so.9.10.2
	cp --remove-destination "$VERSIONS"/12.4.1-cudnn9.1.0/lib64/libcudnn.so.9.1.0 "$library"
	expect 3 'the library is version 9.1.0, and its header says 9.10.2' verify 12.4-cudnn9.10
	cp --remove-destination "$VERSIONS"/13.0.2-cudnn9.10.2/lib64/libcudnn.so.9.10.2 "$library"
	expect 3 'built for CUDA 13.0, and the toolkit is CUDA 12.4.1' verify 12.4-cudnn9.10
}

@test "a library must be the prefix's own copy" {
	given 12.4-cudnn9.10 12.4-cudnn9.1
	rm "$VERSIONS"/12.4.1-cudnn9.10.2/lib64/libcudnn.so.9
	LD_LIBRARY_PATH+=:$VERSIONS/12.4.1-cudnn9.1.0/lib64 expect 3 "which is not in this prefix" verify 12.4-cudnn9.10
}
