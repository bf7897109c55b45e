#!/usr/bin/env bats
# The environment and the guard, with stand-in toolkits and the real gcc. tests/real/routes.bats has real ones.
# shellcheck disable=SC2016 # The quoted code is for other shells.
load ../support/common

# library FOLDER NAME TEXT: a library whose function `which_one` returns TEXT.
library() {
	mkdir -p "$1"
	echo "const char *which_one(void) { return \"$3\"; }" |
		gcc -shared -fPIC -xc - -o "$1/lib$2.so" -Wl,-soname,"lib$2.so"
}

# toolkit VERSION: adopts one that has a runtime library and a header.
toolkit() {
	local folder=$T/cuda-$1
	library "$folder/lib64" cudart "$1"
	echo "#define CUDA_VERSION ${1/./0}0" | write "$folder/include/cuda.h"
	echo "#define HEADER \"$1\"" >"$folder/include/cuda_runtime_api.h"
	printf '#!/bin/sh\necho "$0" "$@"\n' | write "$folder/bin/nvcc"
	cudaenv adopt "$folder" --name "cuda$1x" >/dev/null
}

two_toolkits() {
	PATH=$BUILD:/usr/bin:/bin
	toolkit 12.4
	toolkit 13.0
	echo 12.4 >.cuda-version
	write main.c <<-'END'
		#include <cuda_runtime_api.h>
		#include <stdio.h>
		const char *which_one(void);
		int main(void) { printf("%s %s\n", HEADER, which_one()); }
	END
}

@test "gcc finds the pin's header and library before inherited ones, and the program starts anywhere" {
	two_toolkits
	export CPATH=$T/cuda-13.0/include LIBRARY_PATH=$T/cuda-13.0/lib64 LD_RUN_PATH=/mine
	cudaenv exec -- gcc main.c -lcudart -o first
	cudaenv exec -- gcc main.c -lcudart -Wl,-rpath,"$T/cuda-13.0/lib64" -o second
	assert_equal "$(env -i ./first), $(env -i ./second)" '12.4 12.4, 12.4 12.4'
	run readelf -d first
	assert_output --partial "[$T/cuda-12.4/lib64:/mine]"
	run -0 cudaenv exec -- gcc main.c -lcudart -Wl,-v
	assert_line --regexp '^/[^ ]*/[^ ]*ld -rpath='
	echo 'int main(void) {}' | LD_RUN_PATH='' cudaenv exec -- gcc -xc - -o other
	run readelf -d other
	refute_output --partial "$T"
}

@test "variables that name another toolkit are overridden, and restored on leaving" {
	two_toolkits
	export CUDA_ROOT=/gone CUDNN_INCLUDE_DIR=$T/cuda-13.0/include NCCL_ROOT=/opt CPATH=$T/cuda-13.0/include
	export NVCC_APPEND_FLAGS='-O2  -g'
	run -0 bash -c 'show() { env | grep -v "^OLDPWD\|^_=" | sort; }
		cd /; eval "$(cudaenv init bash)"; before=$(show)
		cd "$0"; echo "$CUDA_ROOT $CUDNN_INCLUDE_DIR $NCCL_ROOT"
		cd /; _cudaenv_hook; diff <(echo "$before") <(show)' "$PWD"
	assert_output "$T/cuda-12.4 $T/cuda-12.4/include /opt"
}

@test "a link with another toolkit's library stops under a pin, but not under a global version" {
	two_toolkits
	local other=$T/cuda-13.0/lib64 options
	echo "'$other'/libcudart.so" >response
	for options in "-L$other -lcudart" "$other/libcudart.so" -Wl,@response; do
		# shellcheck disable=SC2086
		expect 1 "links another toolkit's $other/libcudart.so" exec -- gcc main.c $options
	done
	CUDAENV_GUARD=never cudaenv exec -- gcc main.c -L"$other" -lcudart
	CUDAENV_GUARD=maybe expect 1 "not 'auto' or 'never'" exec -- true
	rm .cuda-version
	cudaenv global 12.4
	(eval "$(cudaenv env)" && gcc main.c -L"$other" -lcudart)
}

@test "a library that the prefix lacks may come from elsewhere only if it is for the same CUDA major" {
	two_toolkits
	library "$T/same" nccl 'NCCL version 2.21.5+cuda12.2'
	library "$T/other" cudnn ''
	library "$T/other" cudnn_cnn 'Cuda compilation tools, release 13.0'
	cudaenv exec -- gcc main.c -L"$T/same" -lnccl
	LIBRARY_PATH=$T/other expect 1 'which is for CUDA 13' exec -- gcc main.c -lcudnn
	assert_output --partial 'cudaenv add cudnn'
}

@test "the header stops an nvcc of another version" {
	two_toolkits
	local preprocess=(exec -- gcc -E -include cudaenv-guard.h -D__CUDACC_VER_MAJOR__=12 -xc /dev/null)
	cudaenv "${preprocess[@]}" -D__CUDACC_VER_MINOR__=4 >/dev/null
	expect 1 'cuda12.4x is selected' "${preprocess[@]}" -D__CUDACC_VER_MINOR__=6
}

@test "gcc stops at another toolkit's header, so that no object of it is left for the next build" {
	two_toolkits
	echo '#define __cuda_cuda_h__' | tee -a "$T"/cuda-*/include/cuda.h >/dev/null
	printf '#include <cuda.h>\n#include <stdio.h>\n' >driver.c
	cudaenv exec -- gcc -Wall -pedantic -Werror -c driver.c
	expect 1 "another toolkit's headers" exec -- gcc -I"$T/cuda-13.0/include" -c driver.c
}

@test "an installed prefix's nvcc compiles only where it is selected, and always answers questions" {
	given 12.4 13.0 --profile compiler
	local old=$VERSIONS/12.4.1/bin/nvcc
	printf 'CMAKE_HOME_DIRECTORY:INTERNAL=%s\n' "$PWD" | write build/CMakeCache.txt
	cd build
	expect 1 "cmake -C $VERSIONS/13.0.2/.cudaenv/view/refresh.cmake $PWD" exec 13.0 -- "$old" -o a k.cu
	expect 0 'release 12.4' exec 13.0 -- "$old" --version
	cudaenv exec 12.4 -- "$old" -o a k.cu
	cd "$T/project"
	echo 12.4 >.cuda-version
	eval "$(cudaenv env)"
	echo 13.0 >.cuda-version
	cd "$HOME"
	run -1 nvcc -o a k.cu
	assert_output --partial 'selects 13.0.2, but this build has the environment of 12.4.1'
}

@test "a view follows its toolkit, and lies in the cache if the prefix is another user's" {
	two_toolkits
	cudaenv exec -- true
	echo 'int added;' >"$T/cuda-12.4/include/cudnn.h"
	chmod -R a-w "$CUDAENV_ROOT"
	run -0 unprivileged cudaenv exec -- sh -c 'echo "#include <cudnn.h>" | /usr/bin/gcc -E -P - && echo "$CUDAENV_VIEW"'
	assert_output --regexp "^int added;.$HOME/.cache/cudaenv/views/"
}

@test "under a pin that is not installed, scripts stop and no nvcc runs from a temporary folder" {
	toolkit 13.0
	echo 12.4 >.cuda-version
	PATH=$T/cuda-13.0/bin:$PATH
	run -1 bash -ec 'eval "$(cudaenv env)"; echo went on'
	refute_output --partial 'went on'
	run -1 bash -c 'eval "$(cudaenv env 2>/dev/null)"; cd /; nvcc k.cu'
	assert_output --partial '12.4 is not installed'
}

@test "in bash the toolkit follows cd and add within one line, and the user's own cd still runs" {
	given 12.4 13.0 --profile compiler
	echo 12.4 | write a/.cuda-version
	echo 13.0 | write b/.cuda-version
	run -0 bash -c 'cd() { echo mine; builtin cd "$@"; }
		eval "$(cudaenv init bash)"; eval "$(cudaenv init bash)"
		cd a && echo "${CUDA_HOME##*/}"
		cudaenv add cudnn --no-verify &>/dev/null && echo "${CUDA_HOME##*/}"
		pushd ../b >/dev/null && echo "${CUDA_HOME##*/}"
		pushd nowhere 2>/dev/null || echo "$?"'
	assert_equal "${lines[*]}" 'mine 12.4.1 12.4.1-cudnn9.10.2 13.0.2 1'
}

@test "--gpu also narrows an adopted toolkit's nvcc that is called by its path" {
	two_toolkits
	run -0 cudaenv exec --gpu 9.0 -- sh -c '"$CUDA_HOME/bin/nvcc" "$@"' - \
		-gencode=arch=compute_80,code=sm_80 -gencode=arch=compute_90,code=sm_90 k.cu
	assert_line "$T/cuda-12.4/bin/nvcc -gencode=arch=compute_90,code=sm_90 k.cu"
}
