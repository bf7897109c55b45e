#!/usr/bin/env bats
load ../support/common

@test "bootstrap gets ISA-L when it alone is missing, and builds without it if it cannot" {
	local name
	cp "$TOP/bootstrap" .
	for name in configure build-aux/list-sources bin/{g++,make,autoreconf,automake}; do
		write "$name" <<<'#!/bin/sh'
	done
	write bin/pkg-config <<<$'#!/bin/sh\n[ "$2" != libisal ]'
	write bin/id <<<$'#!/bin/sh\necho 0'
	write bin/apt-get <<<$'#!/bin/sh\necho "$*" >>apt.log\nexit $APT_STATUS'
	if command -v dnf pacman; then skip 'bootstrap uses apt only where there is no dnf or pacman'; fi
	PATH=$PWD/bin:$PATH APT_STATUS=0 run -0 ./bootstrap
	grep -q '^install .* libisal-dev$' apt.log
	refute_output --partial 'without ISA-L'
	PATH=$PWD/bin:$PATH APT_STATUS=100 run -0 ./bootstrap
	assert_output --partial 'without ISA-L'
}
