#!/usr/bin/env bats
load ../support/common

@test "a shim runs the real path in the selected environment" {
	given 12.4 13.0
	echo 12.4 >.cuda-version
	FAKE_STATUS=9 run -9 "$CUDAENV_ROOT/shims/ptxas" 'a b'
	assert_output "ptxas 12.4 $VERSIONS/12.4.1/bin/ptxas $VERSIONS/12.4.1 a b"
	run cudaenv exec 13.0 -- "$CUDAENV_ROOT/shims/nvcc" --version
	assert_output --partial 'release 13.0'
}

@test "a shim needs no variable, as under cron" {
	given 12.4
	cudaenv global 12.4
	run -0 env -i CUDAENV_SHARED= "$CUDAENV_ROOT/shims/nvcc" --version
	assert_output --partial 'release 12.4'
}

@test "install and uninstall keep the shims current" {
	given 12.4
	given 13.0 --with nsys
	assert_equal "$(cd "$CUDAENV_ROOT/shims" && echo *)" 'nsys nvcc ptxas'
	CUDAENV_VERSION=12.4 run -127 "$CUDAENV_ROOT/shims/nsys"
	assert_output --partial "12.4.1 has no program 'nsys'"
	cudaenv uninstall 13.0
	assert_equal "$(cd "$CUDAENV_ROOT/shims" && echo *)" 'nvcc ptxas'
}

@test "with system a shim runs the next program on PATH, and never loops" {
	given 12.4
	CUDAENV_ROOT=$T/second given 12.4
	local shims=$CUDAENV_ROOT/shims:$T/second/shims:$CUDAENV_ROOT/shims
	run -127 env PATH="$shims" nvcc
	printf '#!/bin/sh\necho the system has it\n' | write "$T/usr/nvcc"
	run -0 env PATH="$shims:$T/usr" nvcc
	assert_output 'the system has it'
	printf '#!/bin/sh\nexec nvcc\n' | write "$T/usr/nvcc"
	run -126 env PATH="$shims:$T/usr" nvcc
}

@test "cudaenv-shim links libc alone" {
	run -0 readelf --dynamic "$BUILD/cudaenv-shim"
	[[ $output != *san.so* ]] || skip 'this build links a sanitizer'
	assert_equal "$(grep NEEDED <<<"$output" | grep -v 'ld-linux\|\[libc.so.6\]')" ''
}

@test "neither a shim nor the hook opens the inventory" {
	given 12.4
	export CUDAENV_VERSION=12.4
	traced -e trace=%file sh -c "'$CUDAENV_ROOT/shims/ptxas' && cudaenv-shim hook sh ''"
	grep -q receipt "$T/trace"
	run ! grep inventory "$T/trace"
}

# Installs cudaenv in $T/app, and with it a toolkit. The shims are made later than the program was installed.
given_own_installation() {
	install -D -t "$T/app" "$BUILD"/cudaenv{,-shim}
	"$T/app/cudaenv" install 12.4 --profile compiler --no-verify 2>/dev/null
	"$T/app/cudaenv" global 12.4
}

@test "a shim runs the upgraded cudaenv-shim at once, and still works when cudaenv is removed" {
	given_own_installation
	printf '#!/bin/sh\necho "the next version, for $*"\n' | write "$T/next"
	chmod +x "$T/next"
	touch -d 2001-01-01 "$T/next"
	mv "$T/next" "$T/app/cudaenv-shim"
	run -0 "$CUDAENV_ROOT/shims/nvcc" a.cu
	assert_output 'the next version, for a.cu'

	install "$BUILD/cudaenv-shim" "$T/app"
	run -0 env -i CUDAENV_SHARED= "$CUDAENV_ROOT/shims/nvcc" --version
	assert_output --partial 'release 12.4'
	rm -r "$T/app"
	run -0 "$CUDAENV_ROOT/shims/nvcc" --version
	assert_output --partial 'release 12.4'
}

@test "a shim does not run an upgrade that another user controls" {
	[[ $(id -u) == 0 ]] || skip 'only root can give a folder to another user'
	given_own_installation
	printf '#!/bin/sh\necho planted\n' >"$T/app/cudaenv-shim"
	chown 12345 "$T/app"
	run -0 "$CUDAENV_ROOT/shims/nvcc" --version
	assert_output --partial 'release 12.4'
}

@test "any command replaces the shims of an earlier release, and saves a file that is not a shim" {
	local copy=$CUDAENV_ROOT/shims/.cudaenv-shim command
	given 12.4
	for command in 'init bash' list; do
		# Earlier releases left no link to the installed program.
		rm "$CUDAENV_ROOT/shims/.installed-cudaenv-shim"
		printf 'an old .cudaenv-shim\0' >"$copy"
		cudaenv uninstall 12.4 --dry-run
		run ! cmp -s "$copy" "$BUILD/cudaenv-shim"
		# shellcheck disable=SC2086
		cudaenv $command >/dev/null
		cmp "$copy" "$BUILD/cudaenv-shim"
	done
	lacks "$CUDAENV_ROOT/lost+found"
	echo mine >"$copy"
	cudaenv repair
	assert_equal "$(cat "$CUDAENV_ROOT/lost+found/shims/.cudaenv-shim")" mine
}
