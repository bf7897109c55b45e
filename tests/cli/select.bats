#!/usr/bin/env bats
load ../support/common

current() {
	expect_json current .name "$1"
}

@test "argument, variable, pin, global, system: the first decides" {
	given 11.8 12.1 12.4 13.0
	expect_json current '.name, .prefix, .origin' 'system null default'
	cudaenv global 11.8
	current 11.8.0
	cudaenv local 12.1
	assert_equal "$(cat .cuda-version)" 12.1
	mkdir -p deep/er
	cd deep/er
	expect_json current '.name, .origin' "12.1.1 $T/project/.cuda-version"
	export CUDAENV_VERSION=12.4
	current 12.4.1
	expect 0 13.0.2 prefix 13
	expect 0 "$VERSIONS/12.4.1/bin/nvcc" which nvcc
	expect 0 "'cudaenv use 12.4' overrides the 13 of" pin 13
	unset CUDAENV_VERSION
	cudaenv local --unset
	expect 0 12.1 local
	cudaenv default --unset
	expect 0 system global
}

@test "a version that is not installed never falls through" {
	given 12.4
	cudaenv global 12.4
	expect 0 "run 'cudaenv install 12.1'" local 12.1
	expect 1 "12.1 is not installed (set by $PWD/.cuda-version)" exec -- true
	expect 0 'cudaenv use 12.1.1' install
	current 12.1.1
}

@test "installing a cuDNN moves no other project" {
	given 12.4.0-cudnn8
	echo 12.4 >.cuda-version
	given 12.4-cudnn9
	current 12.4.0-cudnn8.9.7
	echo 12.4-cudnn >.cuda-version
	current 12.4.0-cudnn9.10.2
}

@test "a pin reads alike however it was saved" {
	given 12.4-cudnn9
	for text in '12.4' '12.4\r\n' '\xef\xbb\xbf12.4\r\n' '\n# why\n  12.4\t # so\n\n' 'v12.4' 'cuda-12.4' 'CUDA 12.4' \
		cu124 12-4 '12.4+CUDNN9' '12.4\r'; do
		printf '%b' "$text" >.cuda-version
		current 12.4.1-cudnn9.10.2
	done
	echo CPU >.cuda-version
	current system
}

@test "a pin and a lock in UTF-16 read like clean ones, also in the hook and a shim" {
	given 12.4.0 12.4.1
	echo 12.4.0 >.cuda-version
	cudaenv lock
	sed 's/$/\r/' .cuda-version.lock >"$T/lock"
	for encoding in UTF-16LE UTF-16BE; do
		printf '\ufeff# café\r\n12.4\r\n' | iconv -f UTF-8 -t $encoding >.cuda-version
		printf '\ufeff' | cat - "$T/lock" | iconv -f UTF-8 -t $encoding >.cuda-version.lock
		current 12.4.0
		run -0 cudaenv-shim hook sh ''
		assert_output --partial "CUDA_HOME='$VERSIONS/12.4.0'"
		run -0 "$CUDAENV_ROOT/shims/ptxas"
		assert_output --partial "$VERSIONS/12.4.0/bin/ptxas"
	done
	cudaenv install --locked --no-verify
}

@test "any other pin is an error that names the file and the cause" {
	given 12.4
	cudaenv global 12.4
	refused() {
		expect 1 "$1" current
		assert_output --partial "$PWD/.cuda-version"
		rm -r .cuda-version
	}
	printf '1\x002\x00' >.cuda-version
	refused 'lacks its BOM'
	printf '\xff\xfe1\x002\x00.' >.cuda-version
	refused 'or is truncated'
	printf '\xff\xfe1\x002\x01' >.cuda-version
	refused "'1?'"
	echo ../x >.cuda-version
	refused 'is a path'
	echo "\$(touch pwned)" >.cuda-version
	refused 'not a version'
	printf '12.4\n11.8\n' >.cuda-version
	refused 'more than one version'
	echo 12.4 11.8 >.cuda-version
	refused 'more than one version'
	printf '12.4%5000s' '' >.cuda-version
	refused 'larger than 4.0 KiB'
	: >.cuda-version
	refused 'holds no version'
	mkfifo .cuda-version
	refused FIFO
	mkdir .cuda-version
	refused folder
	ln -s nowhere .cuda-version
	refused 'No such file'
}

@test "exec sets the documented variables, and passes on the status" {
	given 12.4-cudnn9
	local prefix=$VERSIONS/12.4.1-cudnn9.10.2 name
	LD_LIBRARY_PATH='' CC=mine run cudaenv exec 12.4 -- env
	for name in CUDA_HOME CUDA_PATH CUDAToolkit_ROOT CUDNN_HOME CUDNN_PATH; do
		assert_line "$name=$prefix"
	done
	assert_line "PATH=$prefix/bin:$PATH"
	assert_line "LD_LIBRARY_PATH=$prefix/lib64"
	assert_line "CUDACXX=$prefix/bin/nvcc"
	assert_line CUDAENV_VERSION=12.4.1-cudnn9.10.2
	assert_line CC=mine
	FAKE_STATUS=42 expect 42 '--help' exec 12.4 -- ptxas --help
	run -127 cudaenv exec 12.4 -- no-such-program
	expect 126 'cannot run' exec 12.4 -- /etc/passwd
	expect 2 "needs '--'" exec 12.4 nvcc -V
}

@test "LD_LIBRARY_PATH is left out where it would shadow wheels" {
	given 12.4
	cudaenv local 12.4
	mkdir -p .venv/lib/python3.12/site-packages/nvidia/cublas sub
	cd sub
	expect_json env .LD_LIBRARY_PATH null
	expect 0 'would shadow the wheels' current
	CUDAENV_LIBRARY_PATH=always expect_json env .LD_LIBRARY_PATH "$VERSIONS/12.4.1/lib64:$LD_LIBRARY_PATH"
	VIRTUAL_ENV=$T/other expect_json env '.LD_LIBRARY_PATH | type' string
	VIRTUAL_ENV=$T/other CUDAENV_LIBRARY_PATH=never expect_json env .LD_LIBRARY_PATH null
	CUDAENV_LIBRARY_PATH=maybe expect 1 "not 'auto', 'always' or 'never'" env
}

@test "env --shell github appends to GitHub's files" {
	given 12.4
	expect 1 'GITHUB_ENV and GITHUB_PATH' env 12.4 --shell github
	echo EARLIER=1 >variables
	GITHUB_ENV=variables GITHUB_PATH=folders cudaenv env 12.4 --shell github
	assert_equal "$(cat folders)" "$VERSIONS/12.4.1/bin"
	run cat variables
	assert_line EARLIER=1
	assert_line "CUDA_HOME=$VERSIONS/12.4.1"
	refute_line --regexp '^PATH='
}

@test "use without the shell function says how to get it" {
	SHELL=/bin/zsh expect 1 'cudaenv init zsh' use 12.4
}
