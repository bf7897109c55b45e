#!/usr/bin/env bats
load ../support/common

# values 'NAME...' ARGUMENT...: those variables, joined by '|', as the command of cudaenv ARGUMENT... sees them.
values() {
	# shellcheck disable=SC2016,SC2086
	cudaenv "${@:2}" -- bash -c 'for name; do echo "${!name-}"; done' - $1 2>/dev/null | paste -sd '|'
}

unset_build_variables() {
	unset TORCH_CUDA_ARCH_LIST FORCE_CUDA MAX_JOBS MAKEFLAGS CMAKE_BUILD_PARALLEL_LEVEL "${!SLURM_@}" "${!CCACHE_@}"
}

@test "--gpu sets each package's variable in its own spelling, and overrides a preset" {
	unset_build_variables
	given 13.0
	local names='CUDAARCHS TORCH_CUDA_ARCH_LIST FLASH_ATTN_CUDA_ARCHS FLASHINFER_CUDA_ARCH_LIST TCNN_CUDA_ARCHITECTURES FORCE_CUDA'
	assert_equal "$(TORCH_CUDA_ARCH_LIST=7.5 values "$names" exec --gpu 'sm_120,H100,8.6,a100' 13.0)" \
		'80;86;90;120|8.0;8.6;9.0;12.0|80;90;120|8.0 8.6 9.0a 12.0a|80,86,90,120|1'
	assert_equal "$(CUDAENV_GPU=l4 values CUDAARCHS run 13.0),$(CUDAENV_GPU=l4 values CUDAARCHS run --gpu t4 13.0)" 89,75
	assert_equal "$(CCACHE_NAMESPACE=mine values CCACHE_NAMESPACE exec --gpu h100,a100 13.0)" mine+cudaenv-gpu-8.0,9.0
	machine 580.95.05 13000 9.0=H100,8.0=A100,9.0=H100
	assert_equal "$(values CUDAARCHS exec --gpu native 13.0)" '80;90'
}

@test "a GPU newer than the toolkit gets PTX; one that is too old, unknown or absent is an error" {
	given 12.4 13.0
	assert_equal "$(values 'CUDAARCHS TORCH_CUDA_ARCH_LIST' exec --gpu rtx5090,a100 12.4)" '80;90|8.0;9.0+PTX'
	expect 1 'the v100 (compute capability 7.0) needs CUDA 9.0 to 12.9' exec --gpu v100 13.0 -- true
	expect 2 "unknown GPU 'h1000'" exec --gpu a100,h1000 13.0 -- true
	expect 1 'there is no GPU to build for' exec --gpu native 13.0 -- true
}

@test "without --gpu, run fills in only what is unset, and exec sets nothing" {
	unset_build_variables
	given 12.4 13.0
	local names='CUDAARCHS TORCH_CUDA_ARCH_LIST FLASH_ATTN_CUDA_ARCHS FORCE_CUDA CUDAENV_GPU_TARGETS'
	assert_equal "$(values "$names" run 12.4)" '70;75;80;86;90|7.0;7.5;8.0;8.6;9.0+PTX||1|'
	assert_equal "$(values TORCH_CUDA_ARCH_LIST run 13.0)" '7.5;8.0;8.6;9.0;10.0;12.0+PTX'
	assert_equal "$(CUDAARCHS=all TORCH_CUDA_ARCH_LIST=8.9 FORCE_CUDA=0 values "$names" run 12.4)" 'all|8.9||0|'
	assert_equal "$(values "$names MAX_JOBS" exec 12.4)" '|||||'
	machine 580.95.05 13000 9.0=H100
	assert_equal "$(values "$names" run 13.0)" '90||||'
	assert_equal "$(CUDA_VISIBLE_DEVICES='' values 'TORCH_CUDA_ARCH_LIST FORCE_CUDA' run 13.0)" '7.5;8.0;8.6;9.0;10.0;12.0+PTX|1'
}

@test "run sets the job counts from the memory and cores that are really available" {
	unset_build_variables
	(($(nproc) >= 2)) || skip 'this needs two cores'
	given 13.0
	local names='MAX_JOBS NVCC_THREADS CMAKE_BUILD_PARALLEL_LEVEL' group=$CUDAENV_SYSROOT/sys/fs/cgroup/job
	echo '0::/job/step' | write "$CUDAENV_SYSROOT/proc/self/cgroup"
	echo '200000 100000' | write "$group/cpu.max"
	echo 'MemAvailable:   67108864 kB' | write "$CUDAENV_SYSROOT/proc/meminfo"
	assert_equal "$(values "$names" run 13.0)" '2|1|2'
	assert_equal "$(MAX_JOBS=1 MAKEFLAGS='-s -j1' values "$names" run 13.0)" '1|2|'
	assert_equal "$(NVCC_THREADS=8 CMAKE_BUILD_PARALLEL_LEVEL=9 values "$names" run 13.0)" '1|8|9'
	assert_equal "$(SLURM_CPUS_PER_TASK=1 values "$names" run 13.0)" '1|1|1'
	assert_equal "$(SLURM_MEM_PER_NODE=6000 values "$names" run 13.0)" '1|1|2'
	assert_equal "$(SLURM_CPUS_ON_NODE=2 SLURM_MEM_PER_CPU=1000 values "$names" run 13.0)" '1|1|1'
	echo $((6 << 30)) >"$group/memory.max"
	assert_equal "$(values "$names" run 13.0)" '1|1|2'
	echo 'MemAvailable:   1048576 kB' >"$CUDAENV_SYSROOT/proc/meminfo"
	assert_equal "$(values "$names" run 13.0)" '1|1|1'
}
