#!/usr/bin/env bats
load ../support/common

lifecycle() {
	local command
	for command in 'install 12.4' 'install 12.4 --with npp' repair 'verify 12.4 --files' 'uninstall 12.4' gc; do
		# shellcheck disable=SC2086
		"$@" cudaenv $command
	done
	assert_equal "$(find "$VERSIONS" "$CUDAENV_ROOT/store" -mindepth 1)" ''
}

@test "no hard links, no reflinks, no renameat2" {
	lifecycle traced -e 'inject=?link,linkat:error=EPERM' -e inject=ioctl:error=EOPNOTSUPP -e inject=renameat2:error=ENOSYS
}

@test "a store on another device" {
	lifecycle traced -e 'inject=?link,linkat:error=EXDEV'
}

@test "a prefix in a lower layer of overlayfs" {
	given 12.4 13.0
	mkdir "$T"/{upper,work}
	unshared --mount "mount -t overlay -o userxattr,lowerdir=$CUDAENV_ROOT,upperdir=$T/upper,workdir=$T/work none $CUDAENV_ROOT || exit 77
		cudaenv install 12.4 --with npp; cudaenv uninstall 13.0; cudaenv gc; cudaenv install 13.0; cudaenv verify --all --files"
	[[ $status != 77 ]] || skip 'this system allows no overlayfs here'
	assert_success
}

@test "no locks is a clear error, and locks are taken on writable descriptors" {
	for error in ENOSYS ENOLCK; do
		run -1 traced -e inject=flock:error=$error cudaenv install 12.4
		assert_output --partial 'does not support locks'
	done
	grep -q '/lock", O_RDWR' "$T/trace"
	installed
}

@test "a symlinked home with a space in its name" {
	mkdir "$T/real home"
	ln -s 'real home' "$T/my home"
	export CUDAENV_ROOT="$T/my home/cudaenv"
	VERSIONS=$CUDAENV_ROOT/versions lifecycle command
}

@test "a read-only root serves what it has, and refuses the rest" {
	given 12.4
	chmod -R a-w "$CUDAENV_ROOT"
	unprivileged cudaenv verify 12.4
	unprivileged cudaenv install 12.4
	run -1 unprivileged cudaenv install 13.0
	assert_output --partial 'set CUDAENV_ROOT to a folder that you can write'
}

@test "on a full disk the pin keeps its value, and uninstall and gc work" {
	mkdir "$CUDAENV_ROOT"
	unshared --mount "mount -t tmpfs -o size=4m none $CUDAENV_ROOT; cd $CUDAENV_ROOT
		cudaenv install 12.4 13.0; cudaenv local 12.4
		cat /dev/zero >filler || true
		cudaenv local 13.0 || cat .cuda-version
		cudaenv install 11.8 || echo refused
		cudaenv uninstall 13.0
		cat /dev/zero >>filler || true
		cudaenv gc; cudaenv list --json | jq -c '[.[].name]'"
	assert_success
	assert_line 12.4
	assert_line refused
	assert_line '["12.4.1"]'
}
