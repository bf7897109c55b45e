#!/usr/bin/env bats
load ../support/common

on_a_terminal() {
	run -0 python3 "$SUPPORT/terminal.py" cudaenv "$@" </dev/null
}

@test "list and info show what a prefix alone costs, which is what its removal frees" {
	given 12.4 12.4-cudnn9 13.0
	expect_json list 'map(.bytes_alone > 0)[]' 'false true true'
	expect 0 '; 0 B on disk for this prefix alone' info 12.4.1
	run cudaenv list
	assert_line --regexp '12\.4\.1 +- +0 B '
	local alone
	alone=$(cudaenv info 13.0 --json | jq .bytes_alone)
	cudaenv uninstall 13.0
	assert_equal "$(cudaenv gc --dry-run --json | jq -r '.paths[] | select(contains("/store/"))' | xargs -I{} find {} -type f ! -name index -printf '%s\n' | jq -s add)" "$alone"
}

@test "info shows the request, and each part's source where they differ" {
	given 12.4 --profile compiler --with npp
	expect 0 'with libnpp' info 12.4
	expect_json info 12.4 '[.components[].source] | unique[]' "$CUDAENV_SOURCE"
	own_mirror
	given 12.4 --with cupti
	run cudaenv info 12.4
	assert_line --regexp "cuda_cupti .* $T/mirror"
	assert_line --regexp "libnpp .* $FIXTURES/mirror"
}

@test "on a terminal, list --remote marks what is installed and what fits" {
	given 12.4
	machine 550.54.15 12040 '6.1=GTX 1080'
	on_a_terminal list --remote
	assert_line --regexp '^11\.8\.0 +fits here$'
	assert_line --regexp '^12\.4\.1 +installed; fits here$'
	assert_line --regexp '^13\.0\.2 +too new for the GPU$'
	machine 550.54.15 12040 9.0=H100
	on_a_terminal list --remote
	assert_line --regexp '^13\.0\.2 +needs a newer driver$'
	run cudaenv list --remote
	assert_line 12.4.1
}

@test "on a terminal, list --remote marks what a source has no compiler for" {
	on_a_terminal list --remote --source conda
	assert_line --regexp '^11\.8 +no compiler$'
	assert_line 12.4
}

@test "list --remote covers every source, and names one that it could not ask" {
	cudaenv mirror first 12.4 --profile compiler
	expect_json list --remote --source first '.[].version' 12.4.1
	run -0 cudaenv list --remote --source "first $T/unplugged conda"
	assert_line 12.4.1
	assert_line 12.9
	refute_line 12.4
	assert_line --partial "note: $T/unplugged is not listed"
	expect 1 'no such folder' list --remote --source "$T/unplugged"
	refute_output --partial network
}

@test "list --remote shows an old release only where the source has its file" {
	local source here='--remote --platform linux-x86_64'
	own_mirror
	serve "$T/mirror"
	write "$T/mirror/cuda/10.2/Prod/local_installers/cuda_10.2.89_440.33.01_linux.run" <<<runfile
	# shellcheck disable=SC2086
	for source in "$T/mirror" "$URL/good"; do
		expect_json list $here --source "$source" '.[].version | select(test("^([89]|10|11.[0-3])"))' 10.2.89
		expect_json list $here --cudnn --source "$source" '.[].version | select(test("^(7|8.[0-4])"))' ''
	done
	expect 1 'the nearest are 10.2.89, 11.8.0' install 7.5 --platform linux-x86_64 --dry-run
	# shellcheck disable=SC2086
	CUDAENV_NVIDIA_URL=$URL/good expect_json list $here --source nvidia '.[0:2][].version' '10.2.89 11.8.0'
}

@test "an install first says how much it will download and store" {
	serve
	run -0 cudaenv install 12.4 --no-verify --source "$URL/good"
	assert_line --index 1 --regexp '^[0-9.]+ KiB to download, about [0-9.]+ KiB on disk$'
	expect 0 'KiB to download' install 12.9 --no-verify --source conda
	expect 0 'nothing to download, about' install 13.0 --no-verify
}
