#!/usr/bin/env bats
# shellcheck disable=SC2016 # The quoted code is for other shells.
load ../support/common

selected() {
	expect_json current .name "$1"
}

@test "run asks the project before the global version, and the other commands follow its choice" {
	given 12.1 13.0
	cudaenv global 13.0
	local top=$PWD
	mkdir -p .git src clone/.git
	echo 'torch==2.4.1' >requirements.txt
	selected 13.0.2
	expect 0 'release 12.1' run -- nvcc --version
	cd src
	expect 0 'release 12.1' exec -- nvcc --version
	expect 0 "$VERSIONS/12.1.1/bin/nvcc" which nvcc
	expect 0 12.1.1-cudnn9 add cudnn9 --no-verify
	expect 0 12.1.1-cudnn9 run -- printenv CUDA_HOME
	cd ../clone
	selected 13.0.2
	cd "$top"
	echo numpy >requirements.txt
	expect 0 'release 13.0' run -- nvcc --version
	selected 13.0.2
}

@test "a default that run chose yields to a global version, and local --unset forgets a choice" {
	given 12.1 13.0
	mkdir .git
	expect 0 'only a default' suggest
	cudaenv run -- true
	selected 13.0.2
	cudaenv global 12.1
	selected 12.1.1
	echo 'torch==2.9.0+cu130' >requirements.txt
	cudaenv run -- true
	selected 13.0.2
	cudaenv local --unset
	selected 12.1.1
}

@test "run records nothing for the home folder, and uses the global version for a CPU project" {
	given 12.1
	cd "$HOME"
	cudaenv run -- true
	selected system
	cd "$T/project"
	echo 'torch==2.4.1+cpu' >requirements.txt
	expect 1 'CPU build' run -- true
	cudaenv global 12.1
	expect 0 'release 12.1' run -- nvcc --version
}

@test "a pin that conflicts with the project's torch wins, with a warning" {
	given 13.0
	echo 13.0 >.cuda-version
	echo 'torch==2.4.1' >requirements.txt
	expect 0 'release 13.0' run -- nvcc --version
	assert_output --partial 'needs CUDA 12.1, but CUDA 13.0 is selected'
}

@test "run says each time when the torch that pip would install cannot run, and runs the command" {
	given 12.4 13.0
	machine 550.54.15 12040 '8.9=RTX 4090'
	echo torch >requirements.txt
	for _ in 1 2; do
		expect 0 "pip install --force-reinstall 'torch==2.6.*'" run -- true
	done
	echo 'torch==2.9.0+cu130' >requirements.txt
	expect 0 "--torch-backend cu126 'torch==2.9.*'" run -- echo ran
	assert_line ran
}

@test "run adds compat to a prefix that a login node installed, and then takes no lock" {
	given 13.0
	kernel_driver 535.230.02
	expect 0 /compat run 13.0 -- printenv LD_LIBRARY_PATH
	run -0 flock "$CUDAENV_ROOT/lock" timeout 20 cudaenv run 13.0 -- true
	assert_output ''
}

@test "a hidden GPU plays no part, and --gpu stands in for the machine's" {
	machine 580.95.05 13000 '12.0=RTX 5090,6.1=GT 1030'
	expect_json suggest .spec 12.9-cudnn9.10
	CUDA_VISIBLE_DEVICES=0 expect_json suggest .spec 13.0-cudnn9.25
	LD_LIBRARY_PATH=$FIXTURES/no-driver expect_json suggest --gpu v100 .spec 12.9-cudnn9.10
	expect 2 h1000 suggest --gpu h1000
}

@test "a cuDNN that the driver cannot run is named as the cause" {
	machine 595.91.07 13020 8.0=A100
	expect 0 'for CUDA 13 needs driver' suggest torch==2.16.0
	assert_line 13.2
}

@test "doctor names a list of architectures that the toolkit cannot compile for" {
	given 13.0
	machine 580.95.05 13000 9.0=H100
	CUDAARCHS='61-real;90' expect 0 'CUDAARCHS asks for compute capability 6.1' exec 13.0 -- cudaenv doctor
	TORCH_CUDA_ARCH_LIST='8.6 9.0a+PTX' expect 0 'nothing wrong' exec 13.0 -- cudaenv doctor
}

@test "install checks every argument before it installs anything" {
	expect 1 'cudaenv install 12.4-cudnn' install 12.4 cudnn
	expect 1 'has no CUDA 12.7' install 12.4 12.7
	installed
}

@test "a default choice keeps what was added to it" {
	given 13.0
	cudaenv run -- true
	cudaenv add cudnn --no-verify
	expect 0 13.0.2-cudnn run -- printenv CUDA_HOME
}

@test "a choice applies in the project's build folders, and not to projects below a plain folder" {
	given 12.1 13.0
	cudaenv run -- true
	echo 'torch==2.4.1' | write app/requirements.txt
	cd app
	selected system
	cudaenv global 13.0
	cudaenv run -- true
	mkdir -p ../build/CMakeFiles
	echo "CMAKE_HOME_DIRECTORY:INTERNAL=$PWD" >../build/CMakeCache.txt
	cd ../build
	selected 12.1.1
	expect 0 'release 12.1' run -- nvcc --version
}

@test "a fallback is to something that the mirror really has" {
	expect 0 'release 11.8' run --gpu k80 --no-verify -- nvcc --version
}
