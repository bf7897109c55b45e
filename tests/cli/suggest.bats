#!/usr/bin/env bats
load ../support/common

# An environment with a torch and its cuDNN wheel: torch_in FOLDER VERSION CUDA
torch_in() {
	local site=$1/lib/python3.11/site-packages
	printf "__version__ = '%s'\ncuda: Optional[str] = %s\n" "$2" "$3" | write "$site/torch/version.py"
	printf '#!/bin/sh\nexit 99\n' | write "$1/bin/python3"
	mkdir -p "$site"/{nvidia/cudnn,nvidia_cudnn_cu12-9.1.0.70.dist-info,"torch-$2.dist-info"}
}

@test "the bare spec goes to stdout, and the reasons to stderr" {
	machine 580.95.05 13000 '6.1=GTX 1080'
	assert_equal "$(cudaenv suggest 2>reasons)" 12.9-cudnn9.10
	grep -q 'GTX 1080 (compute capability 6.1) needs CUDA 8.0 to 12.9' reasons
}

@test "when nothing fits, the two needs that collide are named" {
	machine 580.95.05 13000 9.0=H100
	expect 1 'tensorflow 1.5 needs CUDA 9.0, but the H100' suggest tensorflow==1.5
	expect 2 'neither a framework' suggest torhc
}

@test "a torch is given a cuDNN only if no wheel brings one" {
	machine 580.95.05 13000 9.0=H100
	export VIRTUAL_ENV=$T/venv
	echo "cuda: Optional[str] = '12.1'" | write "$T/venv/lib/python3.11/site-packages/torch/version.py"
	mkdir "$T/venv/lib/python3.11/site-packages/torch-2.4.0+cu121.dist-info"
	expect_json suggest .spec 12.1-cudnn9.1
	expect 0 'cudaenv use 12.1.1-cudnn9.1.0' install auto
	torch_in "$T/venv" 2.4.0+cu121 "'12.1'"
	expect_json suggest .spec 12.1
}

@test "install auto takes the best that the source has" {
	machine 550.54.15 12040 8.0=A100
	expect 0 'cudaenv use 12.4.1-cudnn9.10.2' install auto
}

@test "a program's needs are read from it" {
	given 12.4-cudnn8
	machine 580.95.05 13000 9.0=H100
	echo 'int main(void) { return 0; }' | cc -x c - -o program -Wl,--no-as-needed -L"$(cudaenv prefix 12)/lib64" -lcudart -lcudnn
	expect_json suggest ./program .spec 12.9-cudnn8
}

@test "the environment comes before the lock, and that before the other files, from any subfolder" {
	mkdir -p .git src/deep
	echo 'FROM nvidia/cuda:11.8.0-devel' >Dockerfile
	cd src/deep
	expect 0 '(../../Dockerfile:1) needs CUDA 11.8' suggest
	printf '[[package]]\nname = "torch"\nversion = "2.3.0"\n' >../../uv.lock
	expect_json suggest .spec 12.1
	torch_in ../../.venv 2.6.0 "'12.4'"
	expect_json suggest .spec 12.4
	torch_in "$T/active" 2.8.0 "'12.8'"
	VIRTUAL_ENV=$T/active expect_json suggest .spec 12.8
	CONDA_PREFIX=$T/active CONDA_DEFAULT_ENV=base expect_json suggest .spec 12.4
}

@test "the python3 on PATH counts, be it an environment's, pyenv's or the system's" {
	torch_in "$T/image" 2.8.0 "'12.8'"
	PATH=$T/image/bin:$PATH expect_json suggest .spec 12.8
	torch_in "$T/.pyenv/versions/3.11.9" 2.7.0 "'12.6'"
	echo 3.11 >.python-version
	PYENV_VERSION='' PATH=$T/.pyenv/shims:$PATH expect_json suggest .spec 12.6
	echo "cuda = '12.1'" | write "$CUDAENV_SYSROOT/usr/local/lib/$(readlink /usr/bin/python3)/dist-packages/torch/version.py"
	expect_json suggest .spec 12.1
}

@test "a CPU build is named as such, unless it merely is on PATH" {
	torch_in "$T/cpu" 2.6.0+cpu None
	VIRTUAL_ENV=$T/cpu expect 1 'torch 2.6.0+cpu' suggest
	assert_output --partial 'is a CPU build'
	echo 'torch==2.6.0' >requirements.txt
	PATH=$T/cpu/bin:$PATH expect_json suggest .spec 12.4
}

@test "a release newer than the tables is read from its own metadata" {
	write .venv/lib/python3.12/site-packages/tensorflow-9.0.0.dist-info/METADATA <<-'END'
		Name: tensorflow
		Requires-Dist: nvidia-cuda-runtime<14.0,>=13.1.80; extra == "and-cuda"
		Requires-Dist: nvidia-cudnn-cu13<10.0,>=9.20.0.1; extra == "and-cuda"
	END
	machine 595.45.04 13020 9.0=H100
	expect_json suggest .spec 13.2-cudnn9.25
	mkdir .venv/lib/python3.12/site-packages/nvidia_{cudnn_cu13-9.20.0.48,cuda_runtime-13.1.80}.dist-info
	expect_json suggest .spec 13.1
}

@test "several needs and files are intersected" {
	printf '\xff\xfe' >frozen.txt
	printf 'numpy\r\ncupy-cuda12x\r\n' | iconv -t UTF-16LE >>frozen.txt
	expect_json suggest frozen.txt 'torch>=2.5,<2.8' .spec 12.6-cudnn9.5
	expect 1 'cupy-cuda12x (frozen.txt:2) needs CUDA 12, but' suggest frozen.txt torch==2.0.1+cu118
	expect 1 "cannot read 'absent.txt'" suggest absent.txt
}

@test "an installed prefix is preferred where it fits as well, and local auto pins it" {
	given 12.4
	echo 'torch==2.4.1' >requirements.txt
	expect_json suggest .spec 12.1
	echo 'jax[cuda12]' >requirements.txt
	expect 0 '12.4.1 is installed' local auto
	assert_equal "$(cat .cuda-version)" 12.4
	echo 'torch==2.4.1+cpu' >requirements.txt
	expect 1 'CPU build' local auto
	assert_equal "$(cat .cuda-version)" 12.4
}

@test "a driver that is too old for the project will do where forward compatibility is admitted" {
	machine 535.230.02 12020 9.0=H100
	echo 'torch==2.11.0' >requirements.txt
	expect 1 'but the driver 535.230.02 supports CUDA up to 12.2' suggest
	echo 535.230.02 | write "$CUDAENV_SYSROOT/sys/module/nvidia/version"
	expect 0 'compat will be added' suggest
	assert_line 13.0
	CUDAENV_COMPAT=never expect 1 'nothing fits' suggest
	rm requirements.txt
	expect_json suggest .spec 12.2-cudnn9
}
