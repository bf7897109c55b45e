#!/usr/bin/env bats
load ../support/common

@test "a lock is stable, and has each platform asked for" {
	echo 12.4-cudnn9 >.cuda-version
	cudaenv lock --platform windows-x86_64,linux-aarch64
	cp .cuda-version.lock first
	assert_equal "$(grep -v '^archive\|^#\|^$' first | paste -sd ' ')" \
		'cudaenv-lock 2 cuda 12.4.1 cudnn 9.10.2 request profile default platform linux-aarch64 platform windows-x86_64'
	cudaenv lock
	cmp first .cuda-version.lock
	run ! grep "$FIXTURES" first
}

@test "install and selection follow the lock, not the newest" {
	given 12.4.0 --profile compiler
	echo 12.4 >.cuda-version
	cudaenv lock
	export CUDAENV_ROOT=$T/colleague
	given 12.4.1
	expect 1 '12.4.0 is not installed as locked' current
	expect 0 'cudaenv use 12.4.0' install
	lacks "$CUDAENV_ROOT/versions/12.4.0/lib64/libcublas.so"
	expect_json current .name 12.4.0
	cudaenv lock --with cublas
	expect 1 'not installed as locked' current
	given --locked
	has "$CUDAENV_ROOT/versions/12.4.0/lib64/libcublas.so"
	cudaenv lock --upgrade
	expect_json current .name 12.4.1
}

@test "--locked fails if the lock is missing, at odds with the pin, or the source has other bytes" {
	echo 12.4 >.cuda-version
	expect 1 "run 'cudaenv lock'" install --locked
	cudaenv lock
	own_mirror
	cp "$(archive 'cuda_nvcc-linux*13.0.2*')" "$T"/mirror/"$(awk '/cuda_nvcc/ { print $7 }' .cuda-version.lock)"
	run -1 cudaenv install --locked
	echo 13.0 >.cuda-version
	expect 1 "run 'cudaenv lock'" install --locked
	expect 1 'is for 12.4.1, but the pin asks for 13.0' current
	installed
	cudaenv lock
	expect 0 'cudaenv use 13.0.2' install --locked
}

@test "a prefix of the same release with other bytes stays, beside the locked one" {
	own_mirror
	python3 "$SUPPORT/bad_archive.py" "$T/mirror" set-id none
	given 12.4
	export CUDAENV_SOURCE=$FIXTURES/mirror
	echo 12.4 >.cuda-version
	cudaenv lock
	expect 0 'cudaenv use 12.4.1-lock' install
	expect 0 12.4.1-lock current
}

@test "a lock reads alike with CRLF and a BOM, and is never trusted" {
	echo 12.4 >.cuda-version
	cudaenv lock
	mv .cuda-version.lock clean
	sed '1s/^/\xef\xbb\xbf/; s/$/\r/' clean >.cuda-version.lock
	given --locked
	refused() {
		sed "$1" clean >.cuda-version.lock
		expect 1 "$2" install
	}
	refused 's| cuda/redist| /etc|' 'not relative to a source'
	refused 's| cuda/redist| http://127.0.0.1:1|' 'not relative to a source'
	refused 's|archive cuda_cupti|archive nvidia_driver|' 'does not install'
	refused '1s/2/3/' 'newer cudaenv'
	refused '3i<<<<<<< HEAD' 'unexpected line'
}
