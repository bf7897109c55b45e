#!/usr/bin/env bats
# shellcheck disable=SC2016 # The quoted code is for other shells.
load ../support/common

project() {
	given 12.4 13.0 --profile compiler
	echo 12.4 >.cuda-version
	printf 'all:\n\t@%s/bin/nvcc --version\n' "$CUDAENV_LINK" >Makefile
}

needs_namespaces() {
	unprivileged unshare --map-root-user --mount true 2>/dev/null || skip 'this system allows no namespaces'
}

@test "a Makefile that names the system link gets the pin, and nothing changes outside the command" {
	project
	needs_namespaces
	mkdir "$T/local/share"
	chmod 777 "$T/local/share"
	local kind before
	for kind in missing link folder; do
		case $kind in
		link) ln -s "$VERSIONS/13.0.2" "$CUDAENV_LINK" ;;
		folder) rm "$CUDAENV_LINK" && mkdir "$CUDAENV_LINK" ;;
		esac
		before=$(ls -ld "$CUDAENV_LINK" 2>&1 || true)
		run -0 unprivileged cudaenv run -- sh -c 'make -s; "$0/bin/nvcc" --version; id -u; touch "$1"' \
			"$VERSIONS/13.0.2" "$T/local/share/$kind"
		assert_line --index 0 "note: Makefile refers to $CUDAENV_LINK, so for this command that path points to 12.4.1"
		assert_line --index 1 --partial 'release 12.4'
		assert_line --index 2 --partial 'release 13.0'
		assert_line --index 3 "$(unprivileged id -u)"
		has "$T/local/share/$kind"
		assert_equal "$(ls -ld "$CUDAENV_LINK" 2>&1)" "$before"
	done
}

@test "the private link is used only where it is needed or asked for" {
	project
	needs_namespaces
	ln -s "$VERSIONS/13.0.2" "$CUDAENV_LINK"
	printf '#!/bin/sh\nexec "$@"\n' | write "$T/tools/srun"
	expect 0 'release 13.0' exec --no-private-link -- make
	expect 0 'release 13.0' exec -- "$T/tools/srun" make
	run -0 cudaenv exec 13.0 -- true
	assert_output ''
	printf '# %s\nA = %s-12.4\n' "$CUDAENV_LINK" "$CUDAENV_LINK" >Makefile
	expect 0 'release 13.0' exec -- "$CUDAENV_LINK/bin/nvcc" --version
	expect 0 'release 12.4' exec --private-link -- "$CUDAENV_LINK/bin/nvcc" --version
}

@test "where the kernel refuses, a build that could take the wrong toolkit does not start" {
	project
	ln -s "$VERSIONS/13.0.2" "$CUDAENV_LINK"
	run -1 traced -e inject=unshare:error=EPERM cudaenv run -- make
	assert_output --partial 'does not allow a user namespace'
	assert_output --partial --no-private-link
	refute_output --partial 'release'
	echo "CUDA_HOME ?= $CUDAENV_LINK" >Makefile
	run -0 traced -e inject=unshare:error=EPERM cudaenv run -- echo started
	assert_line started
}

@test "run --each gives each version a private link of its own" {
	project
	needs_namespaces
	foreign_toolkit "$CUDAENV_LINK" 12.1
	cudaenv adopt "$CUDAENV_LINK"
	run -0 --separate-stderr cudaenv run --each 12.4,12.1,system -- make -s
	assert_equal "$(grep -o 'release 12\..' <<<"$output" | paste -sd ' ')" 'release 12.4 release 12.1 release 12.1'
}
