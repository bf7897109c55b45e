#!/usr/bin/env bats
load ../support/common
load ../support/doctor

@test "one screen keeps driver, toolkit, cuDNN and GPUs apart" {
	healthy 12.4-cudnn9
	expect 0 'driver   580.95.05, supports CUDA up to 13.0 (what nvidia-smi shows)' doctor
	assert_line --partial 'toolkit  CUDA 12.4.1 (what nvcc shows)'
	assert_line 'cuDNN    9.10.2, in the toolkit'
	assert_line 'GPUs     1 x H100, compute capability 9.0'
	finds healthy
}

@test "a table of machines" {
	healthy 13.0-cudnn9
	local id exit description
	while read -r id exit description; do
		machine "$description"
		finds "$id"
		run "-$exit" cudaenv doctor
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

@test "WSL2 is never sent for a Linux driver, and Docker on it is not taken for one" {
	mkdir -p "$CUDAENV_SYSROOT/usr/lib/wsl/lib"
	advises no-driver warning 'in Windows'
	touch "$CUDAENV_SYSROOT/usr/lib/wsl/lib/libcuda.so.1"
	advises no-driver warning LD_LIBRARY_PATH=/usr/lib/wsl/lib
	machine 581.29 13000 8.9=RTX
	cp -r "$FIXTURES/driver" mounted
	touch mounted/libdxcore.so
	LD_LIBRARY_PATH=$PWD/mounted finds healthy wsl2
}

# Puts a libcuda of that release first on the library path: newer_libcuda FOLDER RELEASE
newer_libcuda() {
	install -D "$FIXTURES/driver/libcuda.so.1" "$1/libcuda.so.$2"
	ln -s "libcuda.so.$2" "$1/libcuda.so.1"
	LD_LIBRARY_PATH=$1:$LD_LIBRARY_PATH
}

@test "forward compatibility that works is no mismatch, whatever its folder is called" {
	healthy 13.0
	kernel_driver 550.54.15 'NVIDIA H100'
	export FAKE_MACHINE='550.54.15 13000 9.0=H100'
	local folder
	for folder in cuda/compat env/cuda-compat unpacked; do
		LD_LIBRARY_PATH=$CUDA_HOME/lib64:$FIXTURES/driver
		newer_libcuda "$T/$folder" 580.95.05
		finds forward-compatibility healthy
	done
	FAKE_INIT=hang finds driver-hung
	FAKE_INIT=804 advises driver-mismatch error "export LD_LIBRARY_PATH=$CUDA_HOME/lib64:$FIXTURES/driver"
}

@test "a driver that is too old gets compat where NVIDIA admits it, and else an older toolkit" {
	healthy 13.0
	export FAKE_MACHINE='550.54.15 12040 9.0=H100'
	kernel_driver 550.54.15
	advises driver-too-old error 'cudaenv add compat'
	eval "$REMEDY"
	advises driver-too-old error 'cudaenv env'
	_cudaenv_hook
	# The stand-in says what FAKE_MACHINE does, whichever copy is loaded.
	FAKE_MACHINE='550.54.15 13000 9.0=H100' finds forward-compatibility healthy
	kernel_driver 550.54.15 'NVIDIA GeForce RTX 4090'
	eval "$(cudaenv env)"
	cures driver-too-old error 'cudaenv install 12.4 && cudaenv use 12.4'
}

@test "a GPU that the toolkit or its cuDNN has dropped" {
	healthy 13.0
	export FAKE_MACHINE='550.54.15 13000 7.0=V100'
	given 12.4
	cures gpu-out-of-range error 'cudaenv use 12.4.1'
	foreign_toolkit "$T/site" 12.4-cudnn9
	rm -f "$T/site/include/cudnn_version.h"
	printf '#define CUDNN_%s\n' 'MAJOR 9' 'MINOR 11' 'PATCHLEVEL 0' >"$T/site/include/cudnn_version.h"
	cudaenv adopt "$T/site" --name site
	cudaenv use site
	cures cudnn-out-of-range error 'cudaenv install 12.4-cudnn9.10 '
	cudaenv use 13.0
	FAKE_MACHINE='580.95.05 13000 3.7=K80,12.0=RTX 5090'
	advises gpu-out-of-range error 'cudaenv suggest'
	expect 1 K80 suggest
}

@test "a pin that is not installed, a toolkit that is gone, and a shell without the hook" {
	machine 580.95.05 13000 9.0=H100
	echo 12.4 >.cuda-version
	advises selection error 'cudaenv install'
	eval "$REMEDY"
	cures not-on-path warning 'cudaenv init bash'
	cudaenv lock
	echo 13.0 >.cuda-version
	advises selection error 'cudaenv lock'
	eval "$REMEDY"
	cures selection error 'cudaenv install --locked'
	foreign_toolkit "$T/site" 13.0
	cudaenv adopt "$T/site" --name site
	rm -rf "$T/site"
	cures toolkit-vanished warning 'cudaenv uninstall site'
}

@test "another nvcc, a stale CMake cache, and variables and the link at odds" {
	given 13.0
	healthy 12.4
	PATH=$VERSIONS/13.0.2/bin:$PATH
	cures other-nvcc-first error 'cudaenv env'
	export CUDA_HOME=/somewhere
	cures cuda-home-differs warning 'cudaenv env'
	export CUDACXX=$VERSIONS/13.0.2/bin/nvcc
	cures cuda-home-differs warning 'cudaenv env'
	cudaenv switch 13.0
	cures system-link-differs warning 'cudaenv switch 12.4.1'
	printf '# cache\r\nCMAKE_CUDA_COMPILER:FILEPATH=%s\r\n' "$VERSIONS/13.0.2/bin/nvcc" | write build/CMakeCache.txt
	cures stale-cmake-cache warning 'rm build/CMakeCache.txt'
}

@test "a wrapper is asked for its toolkit, and a link to nvcc is known not to work" {
	machine 580.95.05 13000 9.0=H100
	foreign_toolkit "$T/cuda" 12.4
	write "$T/usr/bin/nvcc" <<-END
		#!/bin/sh
		[ "\$1" != --dryrun ] || [ -n "\$MUTE\$NVCC_CCBIN" ] || echo '#\$ _HERE_=$T/cuda/bin' >&2
		exec $T/cuda/bin/nvcc "\$@"
	END
	PATH=$T/usr/bin:$PATH
	NVCC_CCBIN=/gone expect_json doctor '.toolkit | .prefix, .cuda' "$T/cuda 12.4"
	MUTE=1 expect 0 'CUDA 12.4 (what nvcc shows), behind a wrapper' doctor
	CUDA_HOME=$T/cuda CUDACXX=$T/usr/bin/nvcc finds healthy
	cp --remove-destination /bin/true "$T/cuda/bin/nvcc"
	ln -sf "$T/cuda/bin/nvcc" "$T/usr/bin/nvcc"
	advises nvcc-link error "export PATH=$T/cuda/bin:"
}

@test "a variable that names a host compiler which is gone or too new" {
	healthy 13.0
	printf '#!/bin/sh\necho "#define __GNUC__ 16"\n' | write new/gcc
	export NVCC_CCBIN=/gone/g++
	cures compiler-variable error 'unset NVCC_CCBIN'
	export NVCC_PREPEND_FLAGS=' -ccbin=/gone/g++'
	cures compiler-variable error 'unset NVCC_PREPEND_FLAGS'
	export NVCC_APPEND_FLAGS="-O2 --compiler-bindir $PWD/new -lineinfo"
	NVCC_PREPEND_FLAGS=-allow-unsupported-compiler finds healthy
	cures compiler-variable error "export NVCC_APPEND_FLAGS='-O2 -lineinfo'"
	export CUDAHOSTCXX=$PWD/new/gcc
	cures compiler-variable warning 'unset CUDAHOSTCXX'
	NVCC_PREPEND_FLAGS='-ccbin g++' NVCC_CCBIN=/gone/g++ advises compiler-variable warning 'unset NVCC_CCBIN'
}

@test "a host compiler that an upgrade has made too new" {
	healthy 12.4
	printf '#!/bin/sh\necho "#define __GNUC__ 16"\n' | write new/gcc
	cp new/gcc new/g++
	PATH=$PWD/new:$PATH
	cures host-compiler error 'cudaenv repair 12.4.1'
}

@test "a prefix that has lost a file, or whose root was moved" {
	healthy 12.4
	rm -f "$CUDA_HOME/include/cuda_runtime.h"
	cures prefix-damaged error 'cudaenv repair 12.4.1'
	mv "$CUDAENV_ROOT" "$T/moved"
	CUDAENV_ROOT=$T/moved
	eval "$(cudaenv env)"
	cures prefix-damaged warning 'cudaenv repair 12.4.1'
}

@test "a root that is mounted noexec" {
	given 12.4
	# shellcheck disable=SC2016
	unshared --mount 'mount --bind "$CUDAENV_ROOT" "$CUDAENV_ROOT"; mount -o remount,bind,noexec "$CUDAENV_ROOT"
		CUDAENV_VERSION=12.4 cudaenv doctor'
	assert_failure 3
	assert_output --partial 'mounted noexec'
}

@test "stubs, compat and empty elements on the loader's path" {
	healthy 12.4
	LD_LIBRARY_PATH+=:$CUDA_HOME/lib64/stubs
	cures stubs-on-path error 'export LD_LIBRARY_PATH='
	LD_LIBRARY_PATH+=:/usr/local/cuda/compat/
	cures compat-on-path warning 'export LD_LIBRARY_PATH='
	LD_LIBRARY_PATH+=:
	cures empty-path-entry warning 'export LD_LIBRARY_PATH='
}

@test "a soname that is a hand-made link is to be removed, but never what a package owns" {
	healthy 12.4
	ln -s libcublas.so.12 "$CUDA_HOME/lib64/libcublas.so.11"
	cures fake-soname error "rm $CUDA_HOME/lib64/libcublas.so.11"
	install -D "$CUDA_HOME/lib64/libcublas.so.12" env/targets/libcublas.so.2025.2.1
	mkdir env/lib
	ln -s ../targets/libcublas.so.2025.2.1 env/lib
	LD_LIBRARY_PATH+=:$PWD/env/lib
	finds healthy
	ln -s libcublas.so.2025.2.1 env/lib/libcublas.so.11
	echo '{"files": ["lib/libcublas.so.11"]}' | write env/conda-meta/libcublas-11.11.3-0.json
	advises fake-soname warning 'reinstall libcublas-11.11.3-0'
	rm -r env/conda-meta
	printf '#!/bin/sh\necho "libcublas11:amd64: %s"\n' "\$2" | write tools/dpkg-query
	PATH=$PWD/tools:$PATH advises fake-soname warning 'reinstall libcublas11'
}
