#!/usr/bin/env bats
load windows

@test "the driver is asked through nvcuda.dll and nvml.dll, in a child that may crash" {
	machine 551.61 12040 8.9=GeForce RTX 4090
	given 13.0
	cudaenv global 13.0
	expect_json suggest .spec 12.4-cudnn9
	expect 3 'the driver 551.61 supports CUDA up to 12.4' doctor
	assert_output --partial '1 x GeForce RTX 4090'
	FAKE_INIT=crash expect 3 'the driver does not answer' verify
}

@test "vswhere's MSVC is held against the toolkit's own limit" {
	machine 580.88 13000 8.9=GeForce RTX 4090
	studio 14.44.35207
	expect 0 'with cl.exe' install 12.4 --cudnn 9
	assert_output --regexp 'run +passed.*ptx +passed.*cublas +passed.*cudnn +passed'
	expect 0 'MSVC\14.44.35207\bin\Hostx64\x64;' exec 12.4 -- nvcc env PATH
	given 13.0
	expect 0 '14.44.35207\bin\Hostx64\x64\cl.exe' exec 13.0 -- nvcc env NVCC_CCBIN
	expect 3 'is MSVC 19.44, and this toolkit accepts 19.10 to 19.39' install 12.1
	assert_output --partial 'add an MSVC toolset from v14.10 to v14.39'
	studio 14.29.30133
	CUDAENV_VERSION=12.1 expect 3 'fix:   cudaenv repair 12.1.1' doctor
	cudaenv repair
	expect_json info 12.1 '.host_compiler | contains("14.29")' true
	expect_json info 12.4 '.host_compiler | contains("14.44")' true
}

@test "a developer prompt's cl.exe is left in force, and an updated Visual Studio is picked up by repair" {
	studio 14.40.33807
	given 13.0
	cudaenv global 13.0
	rm -r "$T/VS 14.40.33807"
	studio 14.41.34120
	WINEPATH=$(win "$T/VS 14.41.34120/VC/Tools/MSVC/14.41.34120/bin/Hostx64/x64") run cudaenv exec -- nvcc env NVCC_CCBIN
	assert_output ''
	expect 3 'fix:   cudaenv repair 13.0.2' doctor
	cudaenv repair
	expect 0 'compile  passed' verify
}

@test "doctor finds another toolkit's DLL first on PATH, and nothing wrong under exec" {
	machine 580.88 13000 8.9=GeForce RTX 4090
	studio 14.44.35207
	given 12.1 12.4 || true
	cudaenv global 12.4
	WINEPATH=$(win "$VERSIONS/12.1.1/bin") expect 3 '12.1.1/bin/cublas64_12.dll first' doctor
	expect 0 'nothing wrong' exec -- "$(win "$PROGRAMS/cudaenv.exe")" doctor
}

@test "a project is read as pip would on Windows" {
	printf 'torch==2.4.1\r\n' >requirements.txt
	expect 1 'is a CPU build' suggest
	printf '%s\r\n' 'cupy-cuda11x; sys_platform == "win32"' 'cupy-cuda12x; sys_platform == "linux"' >requirements.txt
	expect_json suggest '.spec[:2]' 11
	printf 'torch @ https://example.org/torch-2.4.1%%2B%s.whl\n' cu118-cp311-cp311-win_amd64 \
		cu124-cp311-cp311-linux_x86_64 >requirements.txt
	expect_json suggest '.spec[:4]' 11.8
	rm requirements.txt
	printf '%s\n' '[tool.poetry.dependencies]' 'cupy-cuda11x = {version = "*", platform = "win32"}' \
		'cupy-cuda12x = {version = "*", platform = "linux"}' >pyproject.toml
	expect_json suggest '.spec[:2]' 11
	echo 'version = 3.12.1' | write .venv/pyvenv.cfg
	printf "__version__ = '2.6.0+cu126'\r\ncuda = '12.6'\r\n" | write .venv/Lib/site-packages/torch/version.py
	expect_json suggest .spec 12.6
}

@test "explain takes a log to be from here, unless it is from Linux" {
	given 12.4 --cudnn 9
	printf 'Could not locate cudnn_ops64_9.dll\r\n' | iconv -t UTF-16 >log
	expect 0 'cudaenv use 12.4.1-cudnn9.1.0' explain log
	echo 'a.so: undefined symbol: _ZN3c105ErrorC2E in /home/x/site-packages/a' >log
	expect_json explain log '.findings[0].id' torch-abi
	echo 'libcudnn.so.9: cannot open shared object file' >log
	expect 0 'cudaenv install' explain log
}
