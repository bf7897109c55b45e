#!/usr/bin/env bats
load ../support/common

# Runs each argument as a cudaenv command, all at once, and fails unless all succeed.
together() {
	local command job jobs=()
	for command; do
		# shellcheck disable=SC2086
		cudaenv $command 3>&- &
		jobs+=($!)
	done
	for job in "${jobs[@]}"; do
		wait "$job"
	done
}

@test "eight installs of one version download it once" {
	serve
	export CUDAENV_SOURCE=$URL/good
	together 'install 12.4'{,,,,,,,}
	assert_equal "$(archives_fetched)" 5
	expect 0 'match their checksums' verify 12.4 --files
}

@test "installs that share archives, against uninstall and gc, lose nothing" {
	for _ in 1 2 3; do
		given 12.4.0
		together 'install 12.4.1-cudnn8' gc 'uninstall 12.4.0' 'install 12.4.1-cudnn9' gc repair
		installed 12.4.1-cudnn8.9.7 12.4.1-cudnn9.10.2
		expect 0 'match their checksums' verify --all --files
		together 'uninstall 12.4-cudnn8' 'uninstall 12.4-cudnn9'
	done
}

@test "a waiter says what it waits for, and a killed holder blocks nobody" {
	serve
	CUDAENV_TIMEOUT=600 cudaenv install 12.4 --source "$URL/stalls" 3>&- &
	local holder=$! waiter
	wait_for grep -qs tar.xz "$T/requests"
	cudaenv install 12.4 2>log 3>&- &
	waiter=$!
	wait_for grep -q "waiting for 'cudaenv install 12.4' (process $holder" log
	installed
	kill -KILL $holder
	wait $waiter
	installed 12.4.1
}

@test "compiles go on while their prefix gains and loses components" {
	given 12.4 --profile compiler
	(until [[ -e stop ]]; do CUDAENV_VERSION=12.4 "$CUDAENV_ROOT/shims/nvcc" -o kernel || exit; done) 3>&- &
	local compiles=$!
	for _ in 1 2 3 4; do
		given 12.4 --with cublas,npp --static
		given 12.4 --without cublas,npp
	done
	touch stop
	wait $compiles
	has kernel
}

@test "writers of one pin, and of the link, leave one whole value" {
	given 12.4 13.0
	together local\ {12.4,13.0}{,,,} switch\ {12.4,13.0}{,,,}
	[[ $(cat .cuda-version) =~ ^1[23]\.[04]$ ]]
	assert_equal "$(ls -A)" .cuda-version
	has "$CUDAENV_LINK/bin/nvcc"
	cudaenv switch --restore
	assert_equal "$(ls -A "$T/local")" ''
}
