#!/usr/bin/env bats
# What users of other version managers type.
load ../support/common

# Prints each of its arguments in brackets.
show_arguments() {
	write "$T/bin/show" <<-'END'
		#!/bin/sh
		printf '%s ' "${CUDA_HOME##*/}"
		printf '[%s]' "$@"
	END
	PATH=$T/bin:$PATH
}

completes() {
	assert_equal "$(cudaenv __complete -- "${@:1:$#-1}" | paste -sd ' ')" "${*:$#}"
}

@test "versions, ls-remote, install --list and remove" {
	given 12.4 13.0
	assert_equal "$(cudaenv versions)" "$(cudaenv list)"
	assert_equal "$(cudaenv ls-remote)" "$(cudaenv list --remote)"
	assert_equal "$(cudaenv install --list)" "$(cudaenv list --remote)"
	expect 0 9.10.2 ls-remote --cudnn
	cudaenv remove 13.0
	expect_json versions '.[].name' 12.4.1
	expect 0 "'cudaenv ls-remote' is the same as 'cudaenv list --remote'" help ls-remote
	completes remove 12 12.4.1
	completes versions --js --json
}

@test "run and exec need no -- before a command, whose options stay its own" {
	given 12.4
	cudaenv local 12.4
	show_arguments
	local verb
	for verb in run exec; do
		expect 0 '12.4.1 [-V][--help][--offline][][--][x]' "$verb" show -V --help --offline '' -- x
		expect 0 '12.4.1 [--build][.][--][-j8]' "$verb" "$T/bin/show" --build . -- -j8
		run -127 cudaenv "$verb" no-such-program
		expect 2 'needs a command to run' "$verb"
	done
	expect 0 'release 12.4' exec nvcc --version
	expect 0 '12.4.1 [--jobs][4]' run --jobs 2 --offline show --jobs 4
	expect 0 '12.4.1 [x]' run --each 12.4 show x
	expect 2 "unknown option '--ofline'" run --ofline show
	completes run --offline 13.0 13.0
	completes run show -- ''
	completes exec show '' ''
}

@test "a version or the name of a prefix is never taken for the command" {
	given 12.4 --name mine
	given 13.0 --name show
	show_arguments
	local word
	for word in 12.4 cu124 12.4-cudnn9 12.4.1.5 latest AUTO system mine; do
		expect 2 "needs '--' between the version $word and the command" run "$word" show
	done
	expect 0 'mine [x]' run mine --jobs 2 --source="$CUDAENV_SOURCE" -- show x
	expect 0 'show [x]' exec show -- show x
	CUDAENV_VERSION=mine expect 0 'mine [x]' exec show x
	expect 1 'mnie is not installed' exec mnie -- show
}

@test "cudaenv alone shows the everyday commands, and --help all of them" {
	run -2 cudaenv
	assert_equal "$(grep -c '^  [a-z]*   *[a-z]' <<<"$output")" 8
	refute_line --regexp '^.{81}'
	refute_output --partial modulefiles
	assert_output --partial "'cudaenv --help' lists all commands"
	local command
	run -0 cudaenv --help
	for command in $(cudaenv __complete -- ''); do
		assert_line --regexp "^  $command +[a-z]"
	done
}
