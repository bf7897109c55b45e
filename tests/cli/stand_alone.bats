#!/usr/bin/env bats
load ../support/common

@test "a tree owes nothing to cudaenv or its root, and can be moved" {
	expect 0 ". '$T/my tree/activate'" install 12.4-cudnn9 --prefix "$T/my tree"
	lacks "$CUDAENV_ROOT"
	run sh -euc ". '$T/my tree/activate'; ptxas"
	assert_output "ptxas 12.4 $T/my tree/bin/ptxas $T/my tree"
	mv "$T/my tree" "$T/moved"
	for shell in bash zsh; do
		run $shell -euc ". $T/moved/activate; echo \$CUDNN_HOME; pkg-config --libs cudart"
		assert_line --index 0 "$T/moved"
		assert_line --index 1 --partial "-L$T/moved/"
	done
}

@test "a folder that is not empty is refused, and a failure leaves nothing" {
	echo mine | write tree/file
	expect 1 'is not empty' install 12.4 --prefix tree
	expect 1 'has no CUDA 12.7' install 12.7 --prefix other
	assert_equal "$(find . -mindepth 1 | paste -sd ' ')" './tree ./tree/file'
}

@test "a tree for Windows" {
	expect 2 'add --prefix' install 12.4 --platform windows-x86_64
	expect 0 'the check is skipped' install 12.4-cudnn9 --platform windows-x86_64 --prefix one
	given 12.4 --cudnn "$(archive 'cudnn-windows*')" --platform windows-x86_64 --prefix two
	has {one,two}/{bin/nvcc.exe,bin/cudnn64_9.dll,include/cudnn_version.h,lib/x64/cud{nn,art}.lib}
	grep -q 'env:CUDA_PATH' one/activate.ps1
	assert_equal "$(find one -type l)" ''
}

@test "only releases that a platform has are listed or offered for it" {
	own_mirror
	sed -i 's/"windows-x86_64":/"dropped":/' "$T"/mirror/cuda/redist/redistrib_1{2.10.0,3.0.2}.json
	expect_json list --remote --platform windows-x86_64 '.[-1].version' 12.4.1
	expect 1 'the nearest are 12.4.0, 12.4.1' install 13 --platform windows-x86_64 --dry-run
}

@test "a tree for a Jetson" {
	given 12.4 --platform linux-aarch64 --prefix tree
	assert_equal "$(readlink tree/lib64)" targets/aarch64-linux/lib
}
