#!/usr/bin/env bats
# Build folders, as far as their files go. tests/real has the real tools.
load ../support/common

# cmake_folder FOLDER SOURCE PREFIX [ENTRY...]
cmake_folder() {
	printf '%s\n' '# This is the CMakeCache file.' "CMAKE_HOME_DIRECTORY:INTERNAL=$2" \
		CMAKE_CACHE_M{AJOR_VERSION:INTERNAL=3,INOR_VERSION:INTERNAL=25} "${@:4}" | write "$1/CMakeCache.txt"
	printf 'set(CMAKE_CUDA_COMPILER_%s "%s")\n' ID NVIDIA VERSION "$3" TOOLKIT_ROOT "$VERSIONS/$3" |
		write "$1/CMakeFiles/3.25.1/CMakeCUDACompiler.cmake"
}

# meson_folder FOLDER SOURCE VERSION
meson_folder() {
	jq -nac --arg source "$2" '{directories: {$source}}' | sed 's/":/": /g' | write "$1/meson-info/meson-info.json"
	echo "Cuda compiler for the host machine: nvcc (nvcc $3" | write "$1/meson-logs/meson-log.txt"
}

@test "local names the project's stale build folders, whatever they are called, and no others" {
	given 12.4 13.0
	cmake_folder 'out/a b/.rel' "$PWD" 12.4.1 CMAKE_GENERATOR:INTERNAL=Ninja
	cmake_folder ../beside "$PWD" 12.4.1
	meson_folder mb "$PWD" 12.4.131
	cmake_folder current "$PWD" 13.0.2
	cmake_folder ../unrelated "$HOME" 12.4.1
	echo 12.4 | write vendor/.cuda-version
	cmake_folder vendor-build "$PWD/vendor" 12.4.1
	run -0 cudaenv local 13.0
	local refresh="  cudaenv exec 13.0 -- cmake -C $VERSIONS/13.0.2/.cudaenv/view/refresh.cmake"
	assert_line "$refresh 'out/a b/.rel'"
	assert_line "$refresh $T/beside"
	assert_line '  cudaenv exec 13.0 -- meson setup --wipe mb .'
	assert_equal "${#lines[@]}" 6
	sed -i 's/=25$/=22/' ../beside/CMakeCache.txt
	mv ../beside/CMakeFiles/3.{25,22}.1
	expect 0 "rm $T/beside/CMakeCache.txt && cudaenv exec 11.8 -- cmake -S" local 11.8
	expect 0 'current still builds with CUDA 13.0' local 12.4
	expect 0 'mb is set up for CUDA 12.4' local 11.8
}

@test "a library that the cache took from another toolkit is named" {
	given 12.4 --profile compiler
	foreign_toolkit "$T/cuda" 13.0
	touch "$T/cuda/lib64/libnccl.so"
	ln -s "$T/cuda/lib64" "$T/lib"
	cmake_folder build "$PWD" 12.4.1 "NCCL_LIBRARY:FILEPATH=$T/lib/libnccl.so" \
		"CUDA_cublas_LIBRARY:FILEPATH=$T/lib/libcublas.so" "CUDA_CUDART:FILEPATH=$VERSIONS/12.4.1/lib64/libcudart.so"
	expect 0 "takes $T/lib/libnccl.so from CUDA 13.0:" local 12.4
	assert_line "  cudaenv add nccl && cudaenv exec -- cmake -U NCCL_LIBRARY $PWD/build"
	assert_equal "${#lines[@]}" 2
}

@test "in a build folder a shim takes the pin of the source folder, and refuses a stale one" {
	given 12.4 13.0
	cudaenv global 13.0
	local source="$T/projé €" folder
	echo 12.4 | write "$source/.cuda-version"
	cmake_folder "$T/cmake" "$source" 12.4.1
	mkdir -p "$T/cmake/sub/CMakeFiles"
	meson_folder "$T/meson" "$source" 12.4.131
	for folder in cmake cmake/sub meson; do
		cd "$T/$folder"
		echo 12.4 >"$source/.cuda-version"
		run -0 "$CUDAENV_ROOT/shims/nvcc" --list-gpu-arch
		assert_output "$("$VERSIONS/12.4.1/bin/nvcc" --list-gpu-arch)"
		expect 0 "$VERSIONS/12.4.1/bin/nvcc" which nvcc
		echo 13.0 >"$source/.cuda-version"
		run -1 "$CUDAENV_ROOT/shims/nvcc" -o kernel kernel.cu
		assert_output --regexp "was configured with CUDA 12.4.*, but 13.0.2 is selected"
		lacks kernel
	done
}

@test "a shim refuses a build that would link another toolkit's runtime" {
	given 12.4 13.0
	echo 12.4 >.cuda-version
	cmake_folder . "$PWD" 12.4.1 "CUDA_CUDART:FILEPATH=$VERSIONS/13.0.2/lib64/libcudart.so"
	run -1 "$CUDAENV_ROOT/shims/nvcc" -o kernel kernel.cu
	assert_output --partial "was configured with $VERSIONS/13.0.2/lib64/libcudart.so"
}
