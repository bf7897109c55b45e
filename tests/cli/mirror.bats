#!/usr/bin/env bats
load ../support/common

@test "a mirror keeps manifests verbatim, and a second run fetches only what is new" {
	serve
	export CUDAENV_SOURCE=$URL/good
	expect 0 '4 archives fetched' mirror usb 12.4-cudnn9 --profile compiler
	cmp {usb,"$FIXTURES/mirror"}/cuda/redist/redistrib_12.4.1.json
	expect 0 '2 archives fetched, 3 already there' mirror usb 12.4
	assert_equal "$(archives_fetched)" 6
	lacks "$CUDAENV_ROOT"
	expect 1 'the source lacks' install 12.4 --with npp --source usb
	assert_output --partial libnpp-
}

@test "a mirror serves from any static web server" {
	cudaenv mirror www 12.4 13.0
	serve "$PWD/www"
	export CUDAENV_SOURCE=$URL/unlisted
	expect 0 'cudaenv use 13.0.2' install latest
	expect 1 'libnpp-' install 12.4 --with npp
}

@test "a mirror serves with no network at all" {
	cudaenv mirror usb 12.4-cudnn9
	unshared --net 'cudaenv install 12.4 --cudnn 9 --source usb'
	assert_success
	installed 12.4.1-cudnn9.10.2
}

@test "--offline never opens a socket, and still reinstalls from the store" {
	serve
	export CUDAENV_SOURCE="$URL/good conda"
	given 12.4
	cudaenv uninstall 12.4
	traced -A -e trace=%network cudaenv install 12.4 --offline
	run -1 traced -A -e trace=%network cudaenv install 13.0 --offline
	assert_output --partial offline
	run -1 traced -A -e trace=%network cudaenv install 12.4 --with npp --offline
	run ! grep socket "$T/trace"
}
