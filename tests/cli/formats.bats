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

# Takes from receipts and from the lock what format 1 did not have.
as_format_1() {
	sed -i '/^request/d; /^nccl/d; /^cutensor/d; s/^cudaenv-lock 2/cudaenv-lock 1/' "$VERSIONS"/*/.cudaenv/receipt "$@"
}

@test "format 1: the same prefixes are selected, and nothing is downloaded or rewritten" {
	given 12.4.0-cudnn8 --with "npp,cutensor,$FIXTURES/files/nccl.txz" --without cupti
	given 12.4.1
	echo 12.4.0-cudnn8 >.cuda-version
	cudaenv lock
	sed -i '/^archive nccl/d' .cuda-version.lock
	as_format_1 .cuda-version.lock
	local before
	before=$(fingerprint "$VERSIONS"; fingerprint .)
	export CUDAENV_SOURCE=$T/nowhere
	expect 0 '12.4.0-cudnn8.9.7 is already installed' install --locked --no-verify
	expect 0 '12.4.1 is already installed' install 12.4 --no-verify
	expect_json prefix 12-nccl2.21 .name 12.4.0-cudnn8.9.7
	cudaenv lock
	cudaenv repair
	assert_equal "$(fingerprint "$VERSIONS"; fingerprint .)" "$before"
	cudaenv uninstall 12.4.1
	given 12.4 --upgrade --source "$FIXTURES/mirror"
	has "$VERSIONS"/12.4.1-cudnn8.9.7/{include/npp.h,lib64/lib{nccl,cutensor}.so.2}
	lacks "$VERSIONS"/12.4.1-cudnn8.9.7/include/cupti.h
}

@test "format 1: a name that now reads as a spec still means its prefix" {
	given 12.4 --name paper
	as_format_1
	mv "$VERSIONS"/{paper,12.4_nccl}
	echo 12.4_nccl >.cuda-version
	expect_json current .name 12.4_nccl
	expect 0 '12.4_nccl' install 12.4_nccl --no-verify
	installed 12.4_nccl
	expect 0 'removed 12.4_nccl' uninstall 12.4_nccl --force
}

@test "format 2: the lock, and a receipt with a request" {
	local data=$TOP/tests/data/format-2
	write "$VERSIONS/12.4.1-nccl2.26.2/.cudaenv/receipt" <"$data/receipt"
	cd "$data/project"
	expect_json current .name 12.4.1-nccl2.26.2
	expect_json info '.libraries.nccl, (.components | length)' '2.26.2 5'
	cp -r . "$T/copy"
	cd "$T/copy"
	CUDAENV_SOURCE=$T/nowhere cudaenv lock
	cmp {.,"$data/project"}/.cuda-version.lock
}
