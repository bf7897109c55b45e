#!/usr/bin/env bats
load ../support/common

points_to() {
	assert_equal "$(realpath "$CUDAENV_LINK")" "$1"
}

# The real program, with folders of the test's own, and the link given to it for $T/packaged.
own_alternatives() {
	local real
	real=$(command -v update-alternatives) || skip 'no update-alternatives here'
	mkdir "$T"/{alternatives,admin,packaged,newer}
	write "$T/tools/update-alternatives" <<-END
		#!/bin/sh
		exec $real --altdir $T/alternatives --admindir $T/admin --log /dev/null "\$@"
	END
	PATH=$T/tools:$PATH
	update-alternatives --install "$CUDAENV_LINK" cuda "$T/packaged" 120
}

@test "the link changes by one rename, and --restore puts back what was there" {
	given 12.4 13.0
	cudaenv switch 12.4
	cudaenv switch --restore
	assert_equal "$(ls -A "$T/local")" ''
	mkdir "$T/local/cuda-old"
	ln -s cuda-old "$CUDAENV_LINK"
	cudaenv switch 12.4
	traced -e trace=%file cudaenv switch 13.0
	run ! grep "unlink.*\"$CUDAENV_LINK\"" "$T/trace"
	points_to "$VERSIONS/13.0.2"
	expect 0 "$CUDAENV_LINK -> $VERSIONS/13.0.2" list
	cudaenv switch --restore
	assert_equal "$(readlink "$CUDAENV_LINK")" cuda-old
	expect 0 'nothing to restore' switch --restore
}

@test "a real directory is never replaced" {
	given 12.4
	echo mine | write "$CUDAENV_LINK/file"
	expect 1 "sudo mv $CUDAENV_LINK" switch 12.4
	has "$CUDAENV_LINK/file"
}

@test "the link never comes to lead to itself" {
	given 12.4
	cudaenv switch 12.4
	cudaenv switch "$CUDAENV_LINK"
	points_to "$VERSIONS/12.4.1"
	expect 1 'not a CUDA toolkit' switch "$HOME"
}

@test "a link of update-alternatives is changed through it" {
	own_alternatives
	given 12.4
	cudaenv switch 12.4
	update-alternatives --install "$CUDAENV_LINK" cuda "$T/newer" 130
	points_to "$VERSIONS/12.4.1"
	cudaenv switch --restore
	points_to "$T/newer"
	run update-alternatives --list cuda
	refute_output --partial versions
}

@test "--restore leaves the choice to update-alternatives once the earlier one is uninstalled" {
	own_alternatives
	update-alternatives --install "$CUDAENV_LINK" cuda "$T/newer" 130
	given 12.4
	for earlier in packaged newer; do
		update-alternatives --set cuda "$T/$earlier"
		cudaenv switch 12.4
		update-alternatives --remove cuda "$T/$earlier"
		rmdir "$T/$earlier"
		expect 0 "$T/$earlier, which $CUDAENV_LINK pointed to before, no longer exists" switch --restore
		[[ $earlier == newer ]] || points_to "$T/newer"
	done
	assert_equal "$(ls -A "$T/local")" ''
}

@test "--restore works after the prefix that the link led to is gone" {
	own_alternatives
	given 12.4
	cudaenv switch 12.4
	cudaenv uninstall 12.4 --force
	cudaenv switch --restore
	points_to "$T/packaged"
}

@test "ldconfig runs when the loader's configuration names the link" {
	given 12.4
	printf '#!/bin/sh\ntouch %s\n' "$T/ran" | write "$T/tools/ldconfig"
	PATH=$T/tools:$PATH
	cudaenv switch 12.4
	lacks "$T/ran"
	echo 'include ld.so.conf.d/*.conf' | write "$CUDAENV_SYSROOT/etc/ld.so.conf"
	echo "$CUDAENV_LINK/lib64" | write "$CUDAENV_SYSROOT/etc/ld.so.conf.d/cuda.conf"
	cudaenv switch 12.4
	has "$T/ran"
}

@test "without the right to write, the sudo command that is printed works, and opens no root" {
	export CUDAENV_ROOT="$HOME/my root"
	unprivileged cudaenv install 12.4 --no-verify
	chmod a-w "$T/local"
	run -1 unprivileged cudaenv switch 12.4
	local command=${output#*run: sudo } before
	before=$(fingerprint "$HOME")
	chmod u+w "$T/local"
	chmod o-x "$HOME"
	run -0 env -i HOME="$HOME" SUDO_UID=65534 CUDAENV_SYSROOT="$CUDAENV_SYSROOT" sh -c "$command"
	assert_output --partial 'other users cannot reach'
	points_to "$CUDAENV_ROOT/versions/12.4.1"
	assert_equal "$(fingerprint "$HOME")" "$before"
}

@test "under sudo nothing is left in a user's root" {
	[[ $EUID == 0 ]] || skip 'needs root'
	export CUDAENV_ROOT=$HOME/root
	unprivileged cudaenv install 12.4 --no-verify
	export SUDO_UID=65534
	expect 1 'without sudo' install 13.0
	expect 1 'without sudo' global 12.4
	cudaenv verify 12.4
	cudaenv switch 12.4
	assert_equal "$(find "$CUDAENV_ROOT" -user 0)" ''
}
