#!/usr/bin/env bats
load ../support/common

# A folder in which an ordinary user can delete nothing, whatever they do.
plant_obstacle() {
	[[ $EUID == 0 ]] || skip 'needs root, to make files of another user'
	echo theirs | write "$1/theirs/file"
}

@test "uninstall takes several specs, and removes none unless it can remove all" {
	given 11.8 12.4-cudnn8 12.4-cudnn9 13.0
	cudaenv global 13.0
	expect 1 '10.1 is not installed' uninstall 11.8 10.1
	expect 1 'matches several' uninstall 11.8 12.4
	expect 1 'is the global version' uninstall 11.8 13.0
	expect 1 'is the global version' uninstall --all
	expect 2 'takes either' uninstall 11.8 --all
	expect 2 'takes either' uninstall
	installed 11.8.0 12.4.1-cudnn8.9.7 12.4.1-cudnn9.10.2 13.0.2
	expect 0 'removed 11.8.0, 12.4.1-cudnn8.9.7;' uninstall 11.8 12.4-cudnn8 11
	installed 12.4.1-cudnn9.10.2 13.0.2
}

@test "--all takes damaged prefixes too, and leaves shared ones and adopted files" {
	foreign_toolkit "$T/theirs" 11.8
	cudaenv adopt "$T/theirs"
	CUDAENV_ROOT=$CUDAENV_SHARED given 13.0
	given 12.4
	: >"$VERSIONS/12.4.1/.cudaenv/receipt"
	cudaenv uninstall --all
	installed 13.0.2
	has "$T/theirs/bin/nvcc"
	assert_equal "$(ls -A "$VERSIONS")" ''
	expect 0 'removed nothing' uninstall --all
}

@test "--dry-run changes nothing, and says what gc then frees" {
	given 12.4 12.4-cudnn9 13.0
	local before promised
	before=$(fingerprint "$CUDAENV_ROOT")
	expect 0 "would remove 12.4.1, 13.0.2; 'cudaenv gc' would then free " uninstall 12.4.1 13.0 --dry-run
	promised=${output##*free }
	assert_equal "$(fingerprint "$CUDAENV_ROOT")" "$before"
	expect 0 "would free $promised" uninstall 12.4.1 13.0
	expect 0 "freed $promised" gc
	[[ $promised != '0 B' ]]
}

@test "a toolkit that another prefix links to goes only with that one, or by force" {
	CUDAENV_ROOT=$CUDAENV_SHARED given 12.4
	given 12.4 --cudnn 9
	export CUDAENV_ROOT=$T/shared CUDAENV_SHARED=$T/root
	expect 1 "12.4.1-cudnn9.10.2, in $T/root, links to the files of 12.4.1" uninstall 12.4.1
	cudaenv uninstall 12.4.1 --force
	expect 1 'is missing from' prefix 12.4-cudnn9
}

@test "the exact name of a shared prefix never means one's own that matches it" {
	CUDAENV_ROOT=$CUDAENV_SHARED given 12.4
	given 12.4 --cudnn 9
	expect 1 "12.4.1 is in the shared data directory" uninstall 12.4.1
	installed 12.4.1-cudnn9.10.2 12.4.1
}

@test "read-only folders of one's own are deleted" {
	export CUDAENV_ROOT=$HOME/root
	unprivileged cudaenv install 12.4 --no-verify
	chmod -R a-w "$CUDAENV_ROOT"/{versions,store}/*
	unprivileged cudaenv uninstall 12.4
	unprivileged cudaenv gc
	assert_equal "$(find "$CUDAENV_ROOT"/{versions,store} -mindepth 1)" ''
}

@test "what cannot be deleted of a prefix is named, and blocks nothing" {
	export CUDAENV_ROOT=$HOME/root
	unprivileged cudaenv install 12.4 13.0 --no-verify
	plant_obstacle "$CUDAENV_ROOT/versions/12.4.1/bin"
	run -1 unprivileged cudaenv uninstall 12.4 13.0
	assert_output --partial "the remaining files are in '$CUDAENV_ROOT/versions/.12.4.1."
	assert_equal "$(find "$CUDAENV_ROOT/versions" -name nvcc)" ''
	unprivileged cudaenv gc
	run -0 unprivileged cudaenv install 12.4
	assert_output --partial 'as its owner, or as root'
}

@test "what cannot be deleted of a stored archive is named, and blocks nothing" {
	export CUDAENV_ROOT=$HOME/root
	unprivileged cudaenv install 12.4 --no-verify
	unprivileged cudaenv uninstall 12.4
	local entries=("$CUDAENV_ROOT"/store/*-base)
	plant_obstacle "${entries[0]}"
	run -1 unprivileged cudaenv gc
	assert_output --partial 'everything else was freed'
	assert_equal "$(ls "$CUDAENV_ROOT/store")" ''
	unprivileged cudaenv gc
	unprivileged cudaenv install 12.4
}

@test "a name that has since come to read as a spec still means its own prefix" {
	given 12.4 13.0
	mv "$VERSIONS/13.0.2" "$VERSIONS/12.4_nccl"
	expect 0 'removed 12.4_nccl;' uninstall 12.4_nccl
	installed 12.4.1
}

@test "a removal that is killed among cudaenv's own files is finished by the next run" {
	given 12.4
	cudaenv exec 12.4 -- true
	run -137 traced -P "$VERSIONS/12.4.1/.cudaenv/view" -e 'inject=?rmdir,unlinkat:signal=KILL' cudaenv uninstall 12.4
	cudaenv uninstall 12.4
	lacks "$VERSIONS/12.4.1"
}
