#!/usr/bin/env bats
# What an earlier release stored must open whole. The files in tests/data are never rewritten: add a folder.
load ../support/common

@test "format 1: the receipt, the inventory, the pin and the lock" {
	local data=$TOP/tests/data/format-1
	write "$VERSIONS/12.4.1-cudnn9.10.2/.cudaenv/receipt" <"$data/receipt"
	sqlite3 "$CUDAENV_ROOT/inventory.db" <"$data/inventory.sql"
	cd "$data/project"
	expect_json current .name 12.4.1-cudnn9.10.2
	expect_json info '.cuda, .cudnn, .host_compiler, .fixups[0], .files, (.components | length)' \
		'12.4.1 9.10.2 /usr/bin/g++-12 glibc-sinpi 191 4'
	expect_json info '.checks[1] | .name, .status, .host' 'compile passed node1'
	given 13.0
	assert_equal "$(sqlite3 "$CUDAENV_ROOT/inventory.db" 'SELECT count(*) FROM prefixes')" 2
}
