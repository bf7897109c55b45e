#!/usr/bin/env bats
load ../support/common

@test "adopt finds each toolkit once, with its versions, and never writes there" {
	local home=$CUDAENV_SYSROOT/usr/local before
	foreign_toolkit "$home/cuda-12.4" 12.4-cudnn8
	foreign_toolkit "$CUDAENV_SYSROOT/opt/cuda" 11.8
	ln -s cuda-12.4 "$home/cuda-12"
	ln -s cuda-12 "$home/cuda"
	before=$(fingerprint "$CUDAENV_SYSROOT")
	cudaenv adopt
	installed 11.8 12.4-cudnn8.9.7
	expect 0 'is already known as 12.4-cudnn8.9.7' adopt "$home/cuda"
	expect 0 "$home/cuda-12.4/bin/nvcc" exec 12.4 -- which nvcc
	expect 0 'compile  passed' verify 12.4
	expect 0 "$home/cuda-12.4" switch 12.4
	expect 0 'already installed' install 11.8
	cudaenv repair
	cudaenv uninstall 11.8
	cudaenv gc
	assert_equal "$(fingerprint "$CUDAENV_SYSROOT")" "$before"
}

@test "what is no toolkit is refused, and one that has vanished is reported" {
	expect 1 'is not a CUDA toolkit' adopt "$HOME"
	foreign_toolkit "$T/cuda" 12.4
	cudaenv adopt "$T/cuda" --name site
	rm -rf "$T/cuda"
	expect 0 '(vanished)' list
	expect 1 "is missing from $T/cuda" exec site -- true
	expect 3 'is missing from' verify site
	expect 0 'removed site' uninstall site
}

@test "a cuDNN for an adopted toolkit is a new prefix, and the original is untouched" {
	foreign_toolkit "$T/cuda" 12.4-cudnn8
	cudaenv adopt "$T/cuda"
	local before
	before=$(fingerprint "$T/cuda")
	expect 0 "this prefix's 9.10.2 loads" install 12.4 --cudnn 9
	cd "$VERSIONS/12.4-cudnn9.10.2"
	has include/cuda.h lib64/libcublas.so.12 lib64/libcudnn.so.9
	lacks lib64/libcudnn.so.8 lib64/libcudnn_ops_infer.so
	[[ ! -L bin/nvcc && ! -L bin/nvcc.profile ]]
	expect 0 'files    passed' verify 12.4-cudnn9 --files
	cd /
	cudaenv uninstall 12.4-cudnn9
	assert_equal "$(fingerprint "$T/cuda")" "$before"
}

@test "a site's nvcc wrapper that finds its program by its own name works in such a prefix" {
	foreign_toolkit "$T/cuda" 12.4
	mv "$T/cuda/bin/nvcc" "$T/cuda/bin/nvcc.site"
	# shellcheck disable=SC2016 # The wrapper expands these.
	printf '#!/bin/sh\nexec "$0.site" "$@"\n' | write "$T/cuda/bin/nvcc"
	cudaenv adopt "$T/cuda"
	given 12.4 --cudnn 9
	expect 0 'release 12.4' exec 12.4-cudnn9 -- nvcc --version
}

@test "of a conda environment only CUDA's programs and libraries are offered" {
	foreign_toolkit "$T/env" 12.4
	given 13.0
	mkdir "$T/env/conda-meta"
	touch "$T/env/lib/libssl.so.3"
	printf '#!/bin/sh\necho conda\n' | write "$T/env/bin/python3"
	cudaenv adopt "$T/env"
	assert_equal "$(cd "$CUDAENV_ROOT/shims" && echo *)" 'nvcc ptxas'
	expect 0 "ptxas 12.4 $T/env/bin/ptxas $T/env" exec 12.4 -- ptxas
	assert_equal "$(cudaenv exec 12.4 -- which python3)" "$(which python3)"
	local libraries
	libraries=$(cudaenv exec 12.4 -- printenv LD_LIBRARY_PATH)
	has "${libraries%%:*}/libcudart.so.12"
	lacks "${libraries%%:*}/libssl.so.3"
	cudaenv uninstall 12.4
	lacks "$VERSIONS/12.4" "$CUDAENV_ROOT/lost+found"
}

@test "an HPC SDK's toolkit reaches its math_libs" {
	local sdk=$T/sdk/Linux_x86_64/24.5
	foreign_toolkit "$sdk/cuda/12.4" 12.4
	echo '#define FROM math_libs' | write "$sdk/math_libs/12.4/include/sdk_math.h"
	expect 1 "such as $sdk/cuda/12.4" adopt "$T/sdk"
	cudaenv adopt "$sdk/cuda/12.4"
	run -0 cudaenv exec 12.4 -- cc -E -P -include sdk_math.h - <<<FROM
	assert_output math_libs
	expect 0 "$sdk/math_libs/12.4/lib64" exec 12.4 -- printenv LIBRARY_PATH
	expect 0 ":$sdk/math_libs/12.4/lib64" exec 12.4 -- printenv LD_LIBRARY_PATH
}

@test "a folder with no compiler is adopted as libraries, and takes no pin from a toolkit" {
	foreign_toolkit "$T/cuda" 12.4
	rm -r "${T:?}/cuda/bin"
	given 12.4
	expect 0 '12.4-libraries has no nvcc' adopt "$T/cuda"
	expect 0 "$VERSIONS/12.4.1" prefix 12.4
}
