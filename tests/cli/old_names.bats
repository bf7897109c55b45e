#!/usr/bin/env bats
# Prefixes that an early release let the user name like a version with a library.
load ../support/common

given_old_name() {
	given 12.4-cudnn9 --name paper
	sed -i '/^request/d' "$VERSIONS/paper/.cudaenv/receipt"
	mv "$VERSIONS/paper" "$VERSIONS/$1"
	echo "$1 # for the paper" >.cuda-version
}

@test "the name keeps its prefix, and lock migrates the pin to the prefix's versions" {
	local name
	for name in 12.4-cutensor 12.4_nccl; do
		given_old_name "$name"
		expect 0 "$name is" install --no-verify
		expect_json prefix "$name" .name "$name"
		CUDAENV_VERSION=$name expect_json current .name "$name"
		expect 0 'is now its version' lock
		assert_equal "$(cat .cuda-version)" '12.4.1-cudnn9.10.2 # for the paper'
		cudaenv install --no-verify
		expect_json current .name "$name"
		installed "$name"
		rm .cuda-version*
		expect 0 "removed $name" uninstall "$name"
	done
}

@test "lock leaves the pin alone if the versions would select another prefix" {
	given_old_name 12.4-cutensor
	given 12.4-cudnn9 --name other
	mv "$VERSIONS"/{other,12.4.1-cudnn9.10.2}
	expect 1 'only a version can be locked' lock
	expect_json current .name 12.4-cutensor
}

@test "a pin that has a lock means the version, whatever a prefix here is named" {
	export CUDAENV_SOURCE="$FIXTURES/mirror $FIXTURES/stack"
	echo 12.4-cutensor >.cuda-version
	cudaenv lock
	mkdir "$T/elsewhere"
	(cd "$T/elsewhere" && given_old_name 12.4-cutensor)
	cudaenv install --no-verify
	has "$(cudaenv prefix)/lib64/libcutensor.so.2"
}

@test "uninstall refuses such a prefix if run chose it for a project" {
	given_old_name 12.4_nccl
	rm .cuda-version
	echo 'torch==2.6.0' >requirements.txt
	cudaenv run --no-verify -- true
	expect_json current .name 12.4_nccl
	expect 1 "used by the project $PWD" uninstall 12.4_nccl
}
