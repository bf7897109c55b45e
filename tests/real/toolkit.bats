#!/usr/bin/env bats
# With NVIDIA's real nvcc. REAL_SOURCE is a mirror, or conda, which is the default.
load ../support/common
load ../support/runfile

setup_file() {
	local client=${CUDAENV_CONDA:-$(command -v micromamba || command -v mamba || command -v conda)} home=$HOME
	[[ -n ${REAL_SOURCE-}$client ]] || return 0
	isolate
	export PATH=$BUILD:$PATH CUDAENV_SOURCE=${REAL_SOURCE:-conda} CUDAENV_CONDA=$client REAL=$T
	# The client finds its mirrors and tokens in the real home.
	HOME=$home given 12.4 --profile compiler
	TOOLKIT=$(cudaenv prefix 12.4)
	export TOOLKIT
}

setup() {
	[[ -n ${TOOLKIT-} ]] || skip 'there is no conda client, and REAL_SOURCE names no mirror'
	isolate
	export CUDAENV_SHARED=$REAL/root CUDAENV_SOURCE=$T/no-source
	cp "$TOP"/tests/real/{CMakeLists.txt,version.cpp} "$TOP/share/kernel.cu" .
	echo 12.4 >.cuda-version
}

cmake_builds() {
	command -v cmake >/dev/null || skip 'there is no cmake here'
	run -0 "$@" sh -c 'cmake -B build . && cmake --build build'
	assert_line "-- toolkit: $TOOLKIT/bin"
	assert_equal "$(build/version)" 12040
}

@test "verify compiles a kernel, and every file has its hash" {
	expect_json verify --files '.[0].checks[0, 1].status' 'passed passed'
}

@test "C9: CMake builds with the CUDA language and finds the toolkit" {
	cmake_builds cudaenv exec --
}

@test "C13: so it does with only the shims on PATH" {
	cmake_builds env PATH="$REAL/root/shims:$PATH"
}

@test "pkg-config finds cudart" {
	cudaenv exec -- sh -c "c++ version.cpp \$(pkg-config --cflags --libs cudart) -o version"
	assert_equal "$(cudaenv exec -- ./version)" 12040
	expect 0 "LD_LIBRARY_PATH  $TOOLKIT/lib64/libcudart.so.12" exec -- cudaenv libs version
}

@test "nvcc works through the system link" {
	cudaenv switch 12.4
	"$CUDAENV_LINK/bin/nvcc" kernel.cu -o kernel
	has kernel
}

@test "a wired compiler serves nvcc and CMake, and the user's own -ccbin wins" {
	local real name
	real=$(cudaenv info --json | jq -r '.host_compiler // "g++"')
	for name in wired/g++ own/g++-12; do
		printf '#!/bin/sh\ntouch %s.ran\nexec %s "$@"\n' "$T/${name%/*}" "$(command -v "$real")" | write "$T/$name"
	done
	given 12.4 --name wired --host-compiler "$T/wired/g++"
	export CUDAENV_VERSION=wired
	for name in g++-12 "$T/own/g++-12"; do
		rm -f "$T"/*.ran
		PATH=$T/own:$PATH cudaenv exec -- nvcc -ccbin "$name" kernel.cu
		has "$T/own.ran" && lacks "$T/wired.ran"
	done
	TOOLKIT=$VERSIONS/wired cmake_builds cudaenv exec --
	has "$T/wired.ran"
}

@test "a runfile that holds a real nvcc, into a root with a space in its name" {
	command -v makeself >/dev/null || skip 'there is no makeself here'
	mkdir payload && cp -a "$TOOLKIT"/{bin,nvvm,targets,version.json} payload
	mv payload cuda_nvcc && mkdir payload && mv cuda_nvcc/version.json cuda_nvcc payload
	runfile 12.4 payload toolkit.run --nocomp
	CUDAENV_ROOT="$T/a root" expect 0 'compile  passed' install --from toolkit.run
	lacks "$T/was-run"
}
