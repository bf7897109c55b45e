#!/usr/bin/env bats
# shellcheck disable=SC2016 # The quoted code is for other shells.
load ../support/common

# Moves every recorded time back by that many days.
days_pass() {
	local seconds=$(($1 * 86400))
	sed -i "s/^installed\t.*/installed\t$(((EPOCHSECONDS - seconds) * 1000000))/" "$VERSIONS"/*/.cudaenv/receipt
	cudaenv gc
	sqlite3 "$CUDAENV_ROOT/inventory.db" "UPDATE uses SET time = time - $seconds; UPDATE recording SET since = since - $seconds"
}

# project NAME SPEC: a pinned folder in which the user has run something.
project() {
	echo "$2" | write "$T/$1/.cuda-version"
	(cd "$T/$1" && cudaenv exec -- true)
}

@test "uninstall refuses what a known project selects now, even if another prefix would match" {
	given 12.4-cudnn9.1 12.4-cudnn9.10 13.0
	project one 12.4-cudnn9
	project two 12.4-cudnn9
	expect 1 "12.4.1-cudnn9.10.2 is used by the projects $T/one, $T/two" uninstall 12.4-cudnn9.10
	expect 1 "$T/one" uninstall --all --dry-run
	cudaenv gc
	rm "$CUDAENV_ROOT/inventory.db"
	echo 13.0 >"$T/one/.cuda-version"
	expect 1 "used by the project $T/one" uninstall 13.0
	rm -r "$T/two"
	cudaenv uninstall 12.4-cudnn9.10
	cudaenv uninstall 13.0 --force
}

@test "the working directory's pin, a lock, and the choice that run recorded all count" {
	given 12.4.0 13.0
	echo 12.4.0 >.cuda-version
	cudaenv lock
	echo 12.4 >.cuda-version
	given 12.4.1
	expect 1 "used by the project $PWD" uninstall 12.4.0
	printf 'cudaenv-project 1\nfolder %s\nprefix 13.0.2\n' "$HOME" |
		write "$CUDAENV_ROOT/projects/$(python3 -c 'import functools, sys
print("%016x" % functools.reduce(lambda h, c: (h ^ c) * 0x100000001b3 % 2**64, sys.argv[1].encode(), 0xcbf29ce484222325))' "$HOME")"
	expect 1 "used by the project $HOME" uninstall 13.0
	cudaenv uninstall 12.4.1
}

@test "list and info show the last use and the projects, before and after a writer has taken the notes" {
	given 12.4 13.0
	project one 12.4
	for _ in notes inventory; do
		expect_json list '.[] | (.last_used | type), .projects[]' "string $T/one null"
		expect 0 'today, 1 project' list
		expect 0 "projects       $T/one" info 12.4
		cudaenv gc
	done
	assert_equal "$(ls "$CUDAENV_ROOT/used")" ''
	assert_equal "$(sqlite3 "$CUDAENV_ROOT/inventory.db" 'SELECT prefix, project FROM uses')" "12.4.1|$T/one"
	days_pass 3
	expect 0 '3 days ago, 1 project' list
}

@test "a recent use is not noted again" {
	given 12.4
	cudaenv exec 12.4 -- true
	local before
	before=$(fingerprint "$CUDAENV_ROOT/used")
	cudaenv exec 12.4 -- true
	assert_equal "$(fingerprint "$CUDAENV_ROOT/used")" "$before"
	touch -d '2 days ago' "$CUDAENV_ROOT"/used/*
	expect 0 '2 days ago' list
	cudaenv exec 12.4 -- true
	expect 0 today list
}

@test "uninstall refuses a prefix that a build runs under, or that a program has loaded" {
	given 12.4
	mkfifo started go
	local command
	for command in 'cudaenv exec 12.4 --' "env LD_PRELOAD=$VERSIONS/12.4.1/lib64/libcudart.so"; do
		ASAN_OPTIONS=verify_asan_link_order=0 $command sh -c 'echo >started; read -r _ <go' 3>&- &
		read -r _ <started
		run cudaenv uninstall 12.4
		echo >go
		wait $!
		assert_failure 1
		assert_output --partial "running process $! (sh)"
	done
	run -1 cudaenv exec 12.4 -- sh -c 'cudaenv uninstall 12.4; exit $?'
	run -0 bash -c 'eval "$(cudaenv env 12.4)"; cudaenv uninstall 12.4 2>&1 | cat'
	installed
}

@test "--unused removes what nothing uses and nobody has selected lately, and frees its space" {
	given 11.8 12.1 12.4.0 12.4.1 13.0
	cudaenv global 13.0
	project one 12.4.0
	cudaenv exec 11.8 -- true
	expect 0 'removed nothing' uninstall --unused
	days_pass 40
	cudaenv exec 12.1 -- true
	local before promised
	before=$(fingerprint "$CUDAENV_ROOT")
	expect 0 'would remove nothing' uninstall --unused --days 41 --dry-run
	expect 0 'would remove 11.8.0, 12.4.1, and free ' uninstall --unused --dry-run
	assert_line 'kept: 13.0.2 is the global version'
	promised=${output##*free }
	assert_equal "$(fingerprint "$CUDAENV_ROOT")" "$before"
	expect 0 "removed 11.8.0, 12.4.1, and freed $promised" uninstall --unused
	expect 0 'freed 0 B' gc
	cudaenv uninstall --unused --days 0
	installed 12.4.0 13.0.2
}

@test "--unused keeps a toolkit that a kept prefix links to, or that an environment is attached to" {
	given 12.4 13.0
	CUDAENV_ROOT=$CUDAENV_SHARED cudaenv adopt "$VERSIONS/12.4.1"
	printf %s "$HOME" | write "$CUDAENV_ROOT/environments/one/path"
	printf 13.0.2 >"$CUDAENV_ROOT/environments/one/attached"
	expect 0 'links to the files of 12.4.1' uninstall --unused --days 0
	assert_output --partial "13.0.2 is used by the Python environment $HOME"
	assert_output --partial 'removed nothing'
}

@test "--unused asks for names on a shared install, and checks its options" {
	given 12.4
	CUDAENV_SHARED=$CUDAENV_ROOT expect 1 "cannot see other users' projects" uninstall --unused --days 0
	assert_output --partial 'you yourself do not use 12.4.1'
	chmod 2775 "$CUDAENV_ROOT"
	expect 1 "cannot see other users' projects" uninstall --unused --days 0
	expect 2 'whole number' uninstall --unused --days -1
	expect 2 'requires --unused' uninstall 12.4 --days 1
	expect 2 'takes either' uninstall 12.4 --unused
	expect 2 'force' uninstall --unused --force
	installed 12.4.1
}

@test "an inventory of schema 1 keeps its rows, and its prefixes are not pruned for lack of a history" {
	local data=$TOP/tests/data/format-1 inventory=$CUDAENV_ROOT/inventory.db before
	local rows='SELECT name, installed FROM prefixes; SELECT name, sha256 FROM components; SELECT * FROM files; SELECT * FROM checks'
	local receipt=$VERSIONS/12.4.1-cudnn9.10.2/.cudaenv/receipt
	write "$receipt" <"$data/receipt"
	sqlite3 "$inventory" <"$data/inventory.sql"
	touch -d @1 "$receipt"
	sqlite3 "$inventory" "UPDATE prefixes SET stamp = installed || ' $(stat -c %s "$receipt") 1.0 ' || name"
	before=$(sqlite3 "$inventory" "$rows")
	expect 0 'would remove nothing' uninstall --unused --dry-run
	assert_equal "$(sqlite3 "$inventory" 'PRAGMA user_version')" 1
	expect 0 'removed nothing' uninstall --unused
	assert_equal "$(sqlite3 "$inventory" 'PRAGMA user_version')" 2
	assert_equal "$(sqlite3 "$inventory" "$rows")" "$before"
}

@test "the hook and the shims note a use, and an idle prompt does not" {
	given 12.4 13.0
	echo 12.4 | write "$T/one/.cuda-version"
	echo 13.0 | write "$T/two/.cuda-version"
	(cd "$T/two" && "$CUDAENV_ROOT/shims/nvcc" --version)
	printf '%s\n' 'eval "$(cudaenv init bash)"' "cd '$T/one'" >typed
	bash --norc --noediting -i <typed
	expect_json list '.[].projects[]' "$T/one $T/two"
	printf '%s\n' 'rm -r "$CUDAENV_ROOT/used"' true true >>typed
	bash --norc --noediting -i <typed
	lacks "$CUDAENV_ROOT/used"
}
