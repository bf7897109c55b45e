#!/usr/bin/env bats
load ../support/common
load ../support/doctor

# An active environment on an H100, in a shell with the hook.
environment() {
	export VIRTUAL_ENV=$T/env
	SITE=$VIRTUAL_ENV/lib/python3.12/site-packages
	mkdir -p "$SITE"
	machine 580.95.05 13000 9.0=H100
	eval "$(cudaenv init bash)"
}

# Each argument is NAME-VERSION, as a dist-info folder spells it.
packages() {
	local package
	for package; do
		mkdir -p "$SITE/$package.dist-info"
	done
}

# torch VERSION CUDA [ARCHITECTURE...]
torch() {
	rm -rf "$SITE"/torch{,-*}
	packages "torch-$1"
	printf "__version__ = '%s'\ncuda: Optional[str] = %s\n" "$1" "$2" | write "$SITE/torch/version.py"
	[[ $# == 2 ]] || printf 'arch=compute_%s,code=sm_;' "${@:3}" | write "$SITE/torch/include/ATen/cuda/CUDAConfig.h"
}

@test "torch is held against the driver and the GPU, and the build that runs is named" {
	environment
	local version cuda architectures id wanted description
	while IFS='|' read -r version cuda architectures description id wanted; do
		# shellcheck disable=SC2086
		torch "$version" "$cuda" $architectures
		machine "$description"
		# shellcheck disable=SC2086
		advises $id "$wanted"
	done <<-'END'
		2.9.0+cu130|'13.0'||550.54.15 12040 8.9=RTX 4090|framework-driver-too-old error|cu126 'torch==2.9.*'
		2.9.0+cu130|'13.0'||570.86.10 12080 8.9=RTX 4090|framework-driver-too-old error|-m pip install --force-reinstall 'torch==2.9.*'
		2.9.0+cu130|'13.0'||470.82.01 11040 7.0=V100|framework-driver-too-old error|cu118 'torch==2.7.*'
		2.6.0+cu124|'12.4'||580.95.05 13000 12.0=RTX 5090|framework-gpu-out-of-range error|cu128 'torch==2.7.*'
		2.8.0+cu128|'12.8'|70 120|580.95.05 13000 6.1=GTX 1080|framework-gpu-out-of-range error|cu126 'torch==2.8.*'
		2.8.0+cu128|'12.8'|70 120|580.95.05 13000 9.0=H100,6.1=P400|framework-gpu-out-of-range warning|cu126
		2.9.0+cpu|None||580.95.05 13000 9.0=H100|framework-without-cuda warning|cu130 'torch==2.9.*'
	END
	machine 580.95.05 13000
	finds no-gpu
}

@test "torch needs no toolkit, and is sent for its own only where it runs" {
	environment
	torch 2.7.1+cu118 "'11.8'"
	finds healthy
	expect_json doctor '.python, (.frameworks[] | .name, .version, .cuda)' "$VIRTUAL_ENV torch 2.7.1+cu118 11.8"
	foreign_toolkit "$T/cuda" 12.4
	PATH=$T/cuda/bin:$PATH advises torch-other-cuda warning 'cudaenv install 11.8'
	healthy 13.0
	export FAKE_MACHINE='550.54.15 12040 8.9=RTX 4090'
	expect_json doctor '[.findings[].remedy] | unique[]' 'cudaenv install 11.8 && cudaenv use 11.8'
	export FAKE_MACHINE='580.95.05 13000 8.9=RTX 4090'
	cures torch-other-cuda error 'cudaenv install 11.8 && cudaenv use 11.8'
	torch 2.9.0+cu130 "'13.0'"
	FAKE_MACHINE='550.54.15 12040 8.9=RTX 4090' advises framework-driver-too-old error cu126
}

@test "conda's torch is fixed with conda, and the nvcc that it installs is not a toolkit" {
	environment
	torch 2.10.0 "'12.9'"
	echo conda >"$SITE/torch-2.10.0.dist-info/INSTALLER"
	mkdir "$VIRTUAL_ENV/conda-meta"
	printf '#!/bin/sh\necho "tools, release 12.9"\n' | write "$VIRTUAL_ENV/bin/nvcc"
	touch "$VIRTUAL_ENV/bin/nvcc.profile"
	PATH=$VIRTUAL_ENV/bin:$PATH
	CUDA_HOME=/usr/local/cuda finds healthy
	machine 470.82.01 11040 7.0=V100
	advises framework-driver-too-old error "conda install -c conda-forge pytorch-gpu 'cuda-version>=11.8,<12'"
}

@test "wheels of two majors are an error once one has overwritten a library in use" {
	environment
	torch 2.9.0+cu130 "'13.0'"
	packages nvidia_cudnn_cu13-9.13.0.50 nvidia_nccl_cu13-2.27.7 nvidia_nccl_cu12-2.21.5
	echo 'nvidia/nccl/lib/libnccl.so.2,sha256=x,7' >"$SITE/nvidia_nccl_cu13-2.27.7.dist-info/RECORD"
	echo 'for 13' | write "$SITE/nvidia/nccl/lib/libnccl.so.2"
	advises wheels-mixed warning recreate
	echo 'for CUDA 12' >"$SITE/nvidia/nccl/lib/libnccl.so.2"
	advises wheels-mixed error 'install --force-reinstall --no-deps nvidia-nccl-cu13==2.27.7'
	rm -r "$SITE"/nvidia_nccl_cu12*
	packages torchvision-0.24.0+cu128
	advises wheels-mixed error 'cu130 torchvision==0.24.0'
}

@test "a toolkit on the loader's path hides the wheels that have its sonames in other versions" {
	healthy 12.4
	SITE=.venv/lib/python3.12/site-packages
	write "$SITE/nvidia/cu13/lib/libcublas.so.13" </dev/null
	finds healthy
	write "$SITE/nvidia/cublas/lib/libcublas.so.12" </dev/null
	packages nvidia_cublas_cu12-12.4.99
	finds healthy
	mv "$SITE"/nvidia_cublas_cu12-12.{4.99,8.4.1}.dist-info
	cures wheels-shadowed warning CUDAENV_LIBRARY_PATH=never
}

@test "the other frameworks are held against the driver and the GPU" {
	environment
	local wheels description id wanted
	while IFS='|' read -r wheels description id wanted; do
		rm -rf "${SITE:?}"/*
		# shellcheck disable=SC2086
		packages $wheels
		machine "$description"
		# shellcheck disable=SC2086
		advises $id "$wanted"
	done <<-'END'
		jaxlib-0.8.0 jax_cuda13_plugin-0.8.0|550.54.15 12040 8.9=RTX 4090|framework-driver-too-old error|uninstall jax-cuda13-plugin && python3 -m pip install 'jax[cuda12]==0.8.0.*'
		cupy_cuda13x-13.6.0|580.95.05 13000 7.0=V100|framework-gpu-out-of-range error|uninstall cupy-cuda13x && python3 -m pip install 'cupy-cuda12x==13.6.0.*'
		onnxruntime_gpu-1.28.0|550.54.15 12040 8.9=RTX 4090|framework-driver-too-old error|'onnxruntime-gpu==1.26.*'
		tensorflow-2.18.0|470.82.01 11040 7.0=V100|framework-driver-too-old error|'tensorflow[and-cuda]==2.14.*'
		jaxlib-0.8.0|580.95.05 13000 9.0=H100|framework-without-cuda warning|'jax[cuda13]==0.8.0.*'
	END
	torch 2.9.0+cu130 "'13.0'"
	finds framework-without-cuda healthy
}

@test "a framework that brings no libraries is sent for a prefix that has them, beside wheels too" {
	environment
	machine 550.54.15 12040 8.9=RTX
	packages onnxruntime_gpu-1.20.1
	cures framework-library-missing error 'cudaenv install 12.4-cudnn9 && cudaenv use 12.4-cudnn9'
	write "$SITE/nvidia/cublas/lib/libcublas.so.12" </dev/null
	eval "$(cudaenv env)"
	cures framework-library-missing error 'CUDAENV_LIBRARY_PATH=always'
	packages onnxruntime-1.20.1
	advises wheels-overlap warning 'uninstall onnxruntime onnxruntime-gpu'
}

@test "a prefix with the runtime alone is sent for the libraries" {
	environment
	given 12.4 --profile compiler
	cudaenv use 12.4
	packages cupy_cuda12x-13.6.0
	cures framework-library-missing error 'cudaenv install 12.4.1 --profile default'
}

@test "the cuDNN that a framework finds must be new enough for it, and suit the GPU" {
	environment
	packages jaxlib-0.6.2 jax_cuda12_plugin-0.6.2 nvidia_cuda_runtime_cu12-12.4.127 nvidia_cudnn_cu12-9.1.0.70
	advises framework-cudnn error "install 'nvidia-cudnn-cu12==9.8.*'"
	mv "$SITE"/nvidia_cudnn_cu12-{9.1.0.70,9.13.0.50}.dist-info
	finds healthy
	machine 580.95.05 13000 7.0=V100
	advises framework-cudnn error "install 'nvidia-cudnn-cu12==9.10.*'"
}

@test "torch's own file tells which of its wheels are missing" {
	environment
	torch 2.6.0+cu124 "'12.4'"
	mkdir -p "$SITE"/{torch,nvidia/nccl}/lib
	cc -shared -x c /dev/null -o "$SITE/nvidia/nccl/lib/libnccl.so.99" -Wl,-soname,libnccl.so.99
	cc -shared -Wl,--no-as-needed "$SITE/nvidia/nccl/lib/libnccl.so.99" -o "$SITE/torch/lib/libtorch_cuda.so" \
		-Wl,-rpath,"\$ORIGIN/../../nvidia/nccl/lib"
	finds healthy
	rm -r "$SITE/nvidia"
	advises framework-library-missing error 'pip install torch==2.6.0'
}
