#!/usr/bin/env bats
load ../support/common

@test "local, add and upgrade keep a pin's comments" {
	given 12.1
	printf '# 12.5 miscompiles\r\n\r\n12.4  # see the wiki\r\n# end' >.cuda-version
	cudaenv local 12.1
	cudaenv add cudnn9 --no-verify
	cudaenv upgrade 12.4 --no-verify
	cmp .cuda-version <(printf '# 12.5 miscompiles\r\n\r\n12.4-cudnn9  # see the wiki\r\n# end\n')
}

@test "two adds at once both reach the lock" {
	given 12.4
	cudaenv local 12.4
	cudaenv add npp --no-verify 3>&- &
	cudaenv add nsys --no-verify
	wait $!
	assert_equal "$(grep -c 'request with \(libnpp\|nsight_systems\)' .cuda-version.lock)" 2
}

@test "add reaches the pin when the shell uses the same CUDA, and says so when it does not" {
	given 12.4-cudnn9 12.1
	cudaenv local 12.4-cudnn9
	CUDAENV_VERSION=12.1 expect 0 '.cuda-version is left unchanged' add npp --no-verify
	lacks .cuda-version.lock
	CUDAENV_VERSION=12.4 cudaenv add npp --no-verify
	grep -q 'request with libnpp' .cuda-version.lock
}

@test "upgrade moves the pin, its libraries, its components and the lock together" {
	export CUDAENV_SOURCE="$FIXTURES/mirror $FIXTURES/stack"
	given 12.1-nccl
	cudaenv local 12.1-nccl
	cudaenv add npp --no-verify
	expect 0 'now holds 12.4-nccl, which selects 12.4.1-nccl' upgrade 12.4
	has "$(cudaenv prefix)"/{lib64/libnccl.so,licenses/libnpp}
	grep -qx 'cuda 12.4.1' .cuda-version.lock
	expect 0 'already the newest' upgrade
	expect 0 'had NCCL' local 12.1
}

@test "upgrade without a version takes the newest release of the pin, or of the global version" {
	given 12.4.0 --with npp
	expect 1 'no global version' upgrade
	cudaenv global 12.4
	expect 0 'which selects 12.4.1' upgrade
	has "$(cudaenv prefix)/licenses/libnpp"
	expect_json global .spec 12.4
	expect 0 'now holds 13.0' upgrade 13.0
	assert_equal "$(ls -A)" ''
}

@test "a failed upgrade changes nothing" {
	given 12.4.0
	cudaenv local 12.4
	machine 550.54.15 12040 8.0=A100
	expect 1 'has no CUDA 12.7' upgrade 12.7
	expect 3 'the upgrade was rolled back' upgrade 13.0
	FAKE_INIT=999 expect 3 'the upgrade was rolled back' upgrade
	installed 12.4.0
	assert_equal "$(ls -A) $(cat .cuda-version)" '.cuda-version 12.4'
}

@test "of several runs that start together, one checks the new prefix" {
	for i in 1 2 3 4; do
		cudaenv run 12.4 -- true 2>"$T/log.$i" 3>&- &
	done
	wait
	assert_equal "$(cat "$T"/log.* | grep -c ' compile ')" 1
}

@test "a pin or a lock that links to another file does not show that file's text" {
	echo 'machine host login me password s3cret' >"$HOME/.netrc"
	ln -s "$HOME/.netrc" .cuda-version
	expect 1 'is a link' current
	refute_output --partial s3cret
	rm .cuda-version
	echo 12.4 >.cuda-version
	ln -s "$HOME/.netrc" .cuda-version.lock
	expect 1 .cuda-version.lock current
	refute_output --partial s3cret
}

@test "upgrade takes a pin that is a prefix's name, and warns of a GPU that no longer fits" {
	given 12.1-cudnn9 --name mine
	given 13.0-cudnn9
	cudaenv local mine
	cudaenv upgrade 12.4 --no-verify
	assert_equal "$(cat .cuda-version)" 12.4-cudnn9
	CUDAENV_GPU=6.1 expect 0 'cannot compile for it' upgrade 13.0 --no-verify
}

@test "asking for a pin's prefix makes the project known" {
	given 12.4
	echo 12.4 | write app/.cuda-version
	(cd app && cudaenv prefix)
	expect 1 "$PWD/app" uninstall 12.4
}
