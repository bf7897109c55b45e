#!/usr/bin/env bats
load ../support/common

healthy() {
	given "$1"
	machine 580.95.05 13000 9.0=H100
	cudaenv local "$1"
	eval "$(cudaenv env)"
}

finds() {
	expect_json doctor '[.findings[].id] | unique[]' "$*"
}

# Pastes the first finding's remedy.
remedy_works() {
	eval "$(cudaenv doctor --json | jq -r '.findings[0].remedy')"
	finds healthy
}

@test "one screen keeps driver, toolkit, cuDNN and GPUs apart" {
	healthy 12.4-cudnn9
	expect 0 'driver   580.95.05, serves CUDA up to 13.0 (what nvidia-smi shows)' doctor
	assert_line --partial 'toolkit  CUDA 12.4.1 (what nvcc shows)'
	assert_line 'cuDNN    9.10.2, in the toolkit'
	assert_line 'GPUs     1 x H100, compute capability 9.0'
	finds healthy
}

@test "a table of machines" {
	healthy 13.0-cudnn9
	local id status description
	while read -r id status description; do
		machine "$description"
		finds "$id"
		run "-$status" cudaenv doctor
	done <<-'END'
		driver-too-old 3 550.54.15 12040 8.0=A100
		gpu-out-of-range 3 580.95.05 13000 9.0=H100,6.1=GTX 1080
		no-gpu 0 580.95.05 13000
		healthy 0 595.10 13020 12.0=RTX 5090
	END
	FAKE_INIT=803 finds driver-mismatch
	FAKE_INIT=999 finds driver-error
	FAKE_INIT=hang finds driver-hung
}

@test "a kernel module that does not match libcuda" {
	healthy 12.4
	install -D "$FIXTURES/driver/libcuda.so.1" "$T/lib/libcuda.so.580.95.05"
	ln -s libcuda.so.580.95.05 "$T/lib/libcuda.so.1"
	echo 'NVRM version: NVIDIA UNIX Open Kernel Module for x86_64  570.86.10  Release Build' |
		write "$CUDAENV_SYSROOT/proc/driver/nvidia/version"
	LD_LIBRARY_PATH=$T/lib expect 3 'the kernel module (570.86.10)' doctor
}

@test "no driver, containers, WSL2 and Jetson" {
	finds no-driver
	touch "$CUDAENV_SYSROOT/.dockerenv"
	finds container-without-gpus
	healthy 12.4
	mkdir -p "$CUDAENV_SYSROOT/usr/lib/wsl/lib"
	finds wsl2-linux-driver
	rm -r "${CUDAENV_SYSROOT:?}/usr"
	echo R36 | write "$CUDAENV_SYSROOT/etc/nv_tegra_release"
	finds healthy jetson
}

@test "C1: another nvcc, a stale CMake cache, and variables and the link at odds" {
	given 13.0
	healthy 12.4
	PATH=$VERSIONS/13.0.2/bin:$PATH
	finds other-nvcc-first && remedy_works
	export CUDA_HOME=/somewhere
	finds cuda-home-differs && remedy_works
	cudaenv switch 13.0
	finds system-link-differs && remedy_works
	printf 'CMAKE_CUDA_COMPILER:FILEPATH=%s\r\n' "$VERSIONS/13.0.2/bin/nvcc" | write build/CMakeCache.txt
	finds stale-cmake-cache && remedy_works
}

@test "C5: stubs, compat and empty elements on the loader's path" {
	healthy 12.4
	LD_LIBRARY_PATH+=:$CUDA_HOME/lib64/stubs
	finds stubs-on-path && remedy_works
	LD_LIBRARY_PATH+=:/usr/local/cuda/compat/
	finds compat-on-path && remedy_works
	LD_LIBRARY_PATH+=:
	finds empty-path-entry && remedy_works
}

@test "C4: shadowed wheels, and a PyTorch for another CUDA" {
	healthy 12.4
	mkdir -p .venv/lib/python3.12/site-packages/nvidia/cublas
	finds wheels-shadowed && remedy_works
	echo "cuda = '11.8'" | write .venv/lib/python3.12/site-packages/torch/version.py
	expect 3 'cudaenv install 11.8 && cudaenv use 11.8' doctor
}

@test "a soname that is a hand-made link" {
	healthy 12.4
	ln -s libcublas.so.12 "$CUDA_HOME/lib64/libcublas.so.11"
	finds fake-soname && remedy_works
}
