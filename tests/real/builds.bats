#!/usr/bin/env bats
# Build tools through the shims, and beside conda. The global version is the other one. See also routes.bats.
# shellcheck disable=SC2016 # The quoted code is for other shells.
load real

shims_alone() {
	cudaenv global 13.0
	PATH=$SHIMS:$PATH
}

# Pins a version, and runs the command that `local` gives for the stale folder.
repin() {
	run -0 cudaenv local "$1"
	assert_equal "${#lines[@]}" 2
	eval "${lines[1]}"
}

caches_apart() {
	local version
	PATH=$SHIMS:$PATH
	touch -d '1 hour ago' src/versions.cu
	for version in 12.4 13.0 12.4; do
		cudaenv local $version
		"$1" nvcc -c src/versions.cu -o versions.o
		nvcc versions.o -o versions
		built_by ./versions $version
	done
}

@test "ccache through a shim keeps the versions apart, and still hits" {
	needs ccache
	caches_apart ccache
	run -0 ccache --print-stats
	assert_line $'preprocessed_cache_hit\t1'
}

@test "so does the newest ccache" {
	from_conda ccache
	caches_apart "$TOOL/bin/ccache"
}

@test "so does sccache" {
	from_conda sccache
	export SCCACHE_DIR=$T/sccache SCCACHE_SERVER_UDS=$T/socket SCCACHE_IDLE_TIMEOUT=20
	"$TOOL/bin/sccache" --start-server 3>&-
	caches_apart "$TOOL/bin/sccache"
	"$TOOL/bin/sccache" --stop-server
}

@test "CMake finds the toolkit, and local gives the command that takes it to the next" {
	slow
	needs cmake
	run -0 cudaenv exec -- cmake -B 'any name'
	assert_line "-- toolkit: $OLD/bin"
	cmake --build 'any name'
	built_by 'any name/src/versions' 12.4
	repin 13.0
	cmake --build 'any name'
	built_by 'any name/src/versions' 13.0
	assert_equal "$('any name/version')" 13000
}

@test "CMake through a shim uses the project's toolkit in a folder outside it, and stops after a change of pin" {
	slow
	needs cmake
	shims_alone
	mkdir "$T/outside"
	(cd "$T/outside" && cmake ../project)
	cmake --build "$T/outside"
	built_by "$T/outside/src/versions" 12.4
	assert_equal "$("$T/outside/version")" 12040
	echo 13.0 >.cuda-version
	touch src/versions.cu
	run ! cmake --build "$T/outside"
	assert_output --partial 'was configured with CUDA 12.4'
}

@test "so does the newest CMake with Ninja, unless it took another runtime, which stops the build" {
	from_conda cmake ninja
	shims_alone
	PATH=$PATH:$TOOL/bin
	cd /
	"$TOOL/bin/cmake" -G Ninja -S "$T/project" -B "$T/outside" -DCUDAToolkit_ROOT="$OLD"
	ninja -C "$T/outside"
	built_by "$T/outside/src/versions" 12.4
	"$TOOL/bin/cmake" -G Ninja -S "$T/project" -B "$T/mixed" -DCMAKE_LIBRARY_PATH="$NEW/lib64"
	run ! ninja -C "$T/mixed"
	assert_output --partial "was configured with $NEW/lib64/libcudart.so"
}

meson_follows() {
	shims_alone
	cudaenv exec -- meson setup "$T/outside"
	ninja -C "$T/outside"
	built_by "$T/outside/versions" 12.4
	run -0 ninja -C "$T/outside"
	assert_output --partial 'no work to do'
	echo 13.0 >.cuda-version
	echo >>src/versions.cu
	run ! ninja -C "$T/outside"
	assert_output --partial 'was configured with CUDA 12.4'
	repin 13.0
	ninja -C "$T/outside"
	built_by "$T/outside/versions" 13.0
}

@test "Meson never mixes two toolkits through a shim, and local gives the command that refreshes it" {
	slow
	needs meson
	meson_follows
}

@test "so with the newest Meson" {
	from_conda meson ninja
	PATH=$TOOL/bin:$PATH
	meson_follows
}

@test "under a pin that is not installed, nvcc refuses, also for CMake" {
	needs cmake
	echo 11.8 >.cuda-version
	PATH=$NEW/bin:$PATH run -0 bash -c 'eval "$(cudaenv init bash)" 2>/dev/null; ! nvcc --version && ! cmake -B build'
	assert_line --index 0 --partial '11.8 is not installed'
	lacks build/Makefile
}

@test "activating a conda environment that has an nvcc leaves the pin's in force" {
	from_conda conda
	local conda=$TOOL
	from_conda cuda-nvcc-impl=13.0 cuda-version=13.0 bzip2
	run -0 bash -c '. "$0/etc/profile.d/conda.sh"; eval "$(cudaenv init bash)"; before=$PATH
		conda activate "$1"; _cudaenv_hook; _cudaenv_hook
		nvcc src/versions.cu -o versions
		conda deactivate; _cudaenv_hook; [ "$PATH" = "$before" ]' "$conda" "$TOOL"
	assert_equal "$(grep -c "$TOOL/bin/nvcc came before" <<<"$output")" 1
	built_by ./versions 12.4
}

@test "an adopted conda environment compiles, and brings only CUDA's programs" {
	from_conda cuda-nvcc-impl=13.0 cuda-version=13.0 bzip2
	cudaenv adopt "$TOOL" --name conda
	lacks "$CUDAENV_ROOT/shims/bzip2"
	cudaenv exec conda -- nvcc src/versions.cu -o versions
	built_by ./versions 13.0
	run cudaenv exec conda -- which bzip2
	refute_output --partial "$TOOL"
}

@test "the manual's clangd reads the pinned toolkit's headers" {
	needs clangd
	sed -n '/^#!.bin.bash$/,/^exec clangd/p' "$TOP/docs/ci.md" | write "$T/cuda-clangd"
	local version
	for version in 12.4 13.0; do
		echo "static_assert(CUDART_VERSION == ${version/./0}0, \"\");" | cat <(echo '#include <cuda_runtime.h>') - >check.cpp
		cudaenv local $version
		"$T/cuda-clangd" --check=check.cpp
	done
}
