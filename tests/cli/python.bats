#!/usr/bin/env bats
# The toolkit that belongs to a Python environment, and what a cloned .venv must not reach.
# shellcheck disable=SC2016 # The quoted code is for other shells.
load ../support/common
load ../support/python

setup_file() {
	make_wheels
}

# A .venv that also has a compiler, which leaves a mark when it runs.
cloned_venv() {
	make_venv
	add_torch 2.9.0 13.0
	cp -r "$WHEELS" "$T/changed"
	PYTHONPATH=$SUPPORT python3 -B -c 'import pathlib, sys, wheels
wheels.write(pathlib.Path(sys.argv[1]), "nvidia-cuda-nvcc", "13.0.88", "nvidia/cu13", {"bin/nvcc": sys.argv[2]})' \
		"$T/changed" "#!/bin/sh
: >$T/mark"
	WHEELS=$T/changed add_wheels '*nvcc-13.0*' '*crt-13.0*' '*nvvm-13.0*' '*cccl-13.0*'
}

@test "run links the environment's libraries, takes the compiler from the store, and changes nothing there" {
	make_venv
	add_torch 2.9.0 13.0
	before=$(fingerprint .venv)
	home=$(toolkit_of_run)
	assert_equal "$(realpath "$home/lib64/libcublas.so")" "$SITE/nvidia/cu13/lib/libcublas.so.13"
	assert_equal "$(realpath "$home/lib64/libcudart.so")" "$SITE/nvidia/cu13/lib/libcudart.so.13"
	assert_equal "$(realpath "$home/include/nccl.h")" "$SITE/nvidia/nccl/include/nccl.h"
	assert_equal "$(find "$CUDAENV_ROOT/store" -name '*cublas*' -o -name '*cudnn*')" ''
	assert_equal "$(fingerprint .venv)" "$before"
	expect 0 passed verify --files "${home##*/}"
	CUDAENV_SOURCE=$T/nowhere run -0 cudaenv run -- nvcc --version
	assert_output 'Cuda compilation tools, release 13.0'
	assert_equal "$(cudaenv prefix)" "$home"
}

@test "the toolkit follows the environment's packages, and keeps its path" {
	make_venv
	add_torch 2.9.0 13.0
	home=$(toolkit_of_run)
	rm -r "$SITE"/nvidia_{cudnn,nccl}* "$SITE"/nvidia/{cudnn,nccl}
	add_wheels '*cudnn_cu13-9.10.*'
	assert_equal "$(CUDAENV_SOURCE=$T/nowhere toolkit_of_run)" "$home"
	expect_json info "${home##*/}" '.components[] | select(.name | test("cudnn|nccl")) | .version' 9.10.2.21
	lacks "$home/include/nccl.h"
	add_wheels '*nccl_cu13*'
	cudaenv repair
	has "$home/include/nccl.h"
	rm -r "$SITE"/nvidia_cublas* "$SITE"/nvidia/cu13/*/*cublas*
	assert_equal "$(toolkit_of_run)" "$home"
	[[ $(realpath "$home/lib64/libcublas.so") == "$home"/* ]]
	add_torch 2.6.0 12.4
	expect 0 'release 12.4' run -- nvcc --version
	has "$(cudaenv prefix)/lib64/libcudart_static.a"
	cudaenv gc
	lacks "$home"
}

@test "add extends the environment's toolkit in place, and the addition outlives an update" {
	make_venv
	add_torch 2.9.0 13.0
	home=$(toolkit_of_run)
	cudaenv add npp --no-verify
	rm -r "$SITE"/nvidia_nccl* "$SITE"/nvidia/nccl
	assert_equal "$(toolkit_of_run)" "$home"
	has "$home/include/npp.h"
	assert_equal "$(realpath "$home/lib64/libcublas.so")" "$SITE/nvidia/cu13/lib/libcublas.so.13"
}

@test "a library that the environment has is changed there; one that it lacks is added in place" {
	make_venv
	add_torch 2.9.0 13.0
	home=$(toolkit_of_run)
	expect 1 'cuDNN 9.1.0.70 comes from the packages of' add cudnn9.10
	expect 1 'no other prefix can be made from it' install "${home##*/}" --name copy
	rm -r "$SITE"/nvidia_cudnn* "$SITE"/nvidia/cudnn
	toolkit_of_run
	cudaenv add cudnn9.10 --no-verify
	assert_equal "$(toolkit_of_run)" "$home"
	expect_json list '.[] | .name, .cudnn' "${home##*/} 9.10.2"
}

@test "an installed or adopted toolkit supplies the compiler without any source" {
	foreign_toolkit "$T/opt/cuda" 12.4-cudnn8
	cudaenv adopt "$T/opt/cuda"
	given 13.0
	export CUDAENV_SOURCE=$T/nowhere
	make_venv
	add_torch 2.9.0 13.0
	[[ $(toolkit_of_run) == */13.0-env-project-* ]]
	add_torch 2.6.0 12.4
	home=$(toolkit_of_run)
	assert_equal "$(realpath "$home/lib64/libcublas.so")" "$SITE/nvidia/cublas/lib/libcublas.so.12"
	assert_equal "$(realpath "$home/lib64/libcudnn.so")" "$SITE/nvidia/cudnn/lib/libcudnn.so.9"
	lacks "$home/lib64/libcudnn.so.8"
	expect 0 'release 12.4' run -- nvcc --version
}

@test "a conda environment's packages serve in the same way" {
	export CONDA_PREFIX=$T/envs/ml
	SITE=$CONDA_PREFIX/lib/python3.11/site-packages
	printf "__version__ = '2.5.1'\ncuda = '12.4'\n" | write "$SITE/torch/version.py"
	echo '{}' | write "$CONDA_PREFIX/conda-meta/cuda-version-12.4-h0_3.json"
	echo '{"files": ["lib/libcublas.so.12", "../outside"]}' >"$CONDA_PREFIX/conda-meta/libcublas-12.4.5.8-h0_2.json"
	echo '{"files": ["targets/x/include/cublas.h"]}' >"$CONDA_PREFIX/conda-meta/libcublas-dev-12.4.5.8-h0_2.json"
	write "$CONDA_PREFIX/targets/x/include/cublas.h" <<<header
	write "$CONDA_PREFIX/lib/libcublas.so.12" <<<library
	home=$(toolkit_of_run)
	assert_equal "$(cat "$home/include/cublas.h" "$home/lib64/libcublas.so")" $'header\nlibrary'
	assert_equal "$(find "$CUDAENV_ROOT/store" -name '*cublas*')" ''
}

@test "no version matches the environment's toolkit, and gc removes it with the environment" {
	cloned_venv
	home=$(toolkit_of_run)
	cudaenv run -- nvcc --version
	lacks "$T/mark"
	cd "$T"
	expect 1 '13.0 is not installed' exec 13.0 -- true
	cudaenv gc
	has "$home/bin/nvcc"
	rm -r project/.venv
	cudaenv gc
	lacks "$home" "$CUDAENV_ROOT"/{store,environments}/project-*
}

@test "an ordinary prefix takes nothing from a .venv that is neither active nor named" {
	cloned_venv
	for command in 'install auto' 'run 13.0 -- true' 'run 13.0 -- .venv/bin/python -V'; do
		read -ra words <<<"$command"
		CUDAENV_ROOT=$T/root-${#words[@]} cudaenv "${words[@]}"
		run -1 grep -r 'venv:' "$T/root-${#words[@]}"/versions/*/.cudaenv/receipt
	done
	echo 13.0 >.cuda-version
	CUDAENV_ROOT=$T/author cudaenv lock --source "venv $CUDAENV_SOURCE"
	expect 1 'came from a Python environment' install --offline
	lacks "$T/mark"
	VIRTUAL_ENV=$PWD/.venv given --offline
	run cudaenv doctor
	assert_output --partial "has programs (cuda_nvcc) that were copied from a Python environment"
}

@test "entering a project puts none of its folders on LD_LIBRARY_PATH" {
	make_venv
	add_torch 2.9.0 13.0
	home=$(toolkit_of_run)
	expect_json env .LD_LIBRARY_PATH null
	expect 0 "$home/lib64" run -- printenv LD_LIBRARY_PATH
	given 13.0
	mv .venv env
	mkdir -p "$HOME"/.pyenv/{shims,versions}
	echo ../../../project/env >.python-version
	run -0 env PATH="$HOME/.pyenv/shims:$PATH" cudaenv exec 13.0 -- printenv LD_LIBRARY_PATH
	refute_output --partial /project/
}

@test "run enters the environment that it read, behind the toolkit" {
	make_venv
	add_torch 2.9.0 13.0
	printf '#!/bin/sh\necho wrong\n' | write .venv/bin/nvcc
	mkdir below
	cd below
	cudaenv run -- true
	run -0 cudaenv run -- sh -c 'python3 -c "import sys; print(sys.prefix)"; echo "$VIRTUAL_ENV"; nvcc --version'
	assert_output "$T/project/.venv
$T/project/.venv
Cuda compilation tools, release 13.0"
	run -1 cudaenv run -- printenv CUDAENV_PYTHON_
	run -1 cudaenv exec -- printenv VIRTUAL_ENV
}

@test "another Python's pip never runs in place of the environment's" {
	make_venv
	add_torch 2.9.0 13.0
	printf '#!/bin/sh\necho another pip\n' | write "$T/bin/pip"
	PATH=$T/bin:$PATH
	expect 1 "$T/project/.venv has no pip" run -- pip install .
	expect 1 "use 'uv pip'" run -- sh -c 'pip install .'
	printf '#!/bin/sh\necho its own pip\n' | write .venv/bin/pip
	expect 0 'its own pip' run -- sh -c 'pip install .'
}

@test "the command's interpreter, --python and UV_PROJECT_ENVIRONMENT name the environment" {
	make_venv "$T/other"
	add_torch 2.6.0 12.4
	make_venv
	add_torch 2.9.0 13.0
	touch pyproject.toml
	printf '#!/bin/sh\nnvcc --version\n' | write "$T/bin/uv"
	PATH=$T/bin:$PATH
	expect 0 'release 12.4' run -- "$T/other/bin/python" -c 'import os; os.system("nvcc --version")'
	expect 0 'release 12.4' run -- uv pip install --python "$T/other/bin/python" .
	UV_PROJECT_ENVIRONMENT=$T/other expect 0 'release 12.4' run -- uv sync
	VIRTUAL_ENV=$T/other expect 0 'release 13.0' run -- uv sync
	VIRTUAL_ENV=$T/other expect 0 'release 12.4' run -- uv sync --active
}

@test "for uv sync, the lock outranks the .venv" {
	make_venv
	add_torch 2.6.0 12.4
	printf 'version = 1\n[[package]]\nname = "torch"\nversion = "2.11.0"\n' >uv.lock
	printf '#!/bin/sh\nnvcc --version\n' | write "$T/bin/uv"
	PATH=$T/bin:$PATH
	expect 0 'release 13.0' run --no-verify -- uv --quiet sync
	expect 0 'release 12.4' run -- uv run --no-sync python
	expect 0 'release 12.4' run -- uv pip install .
}

@test "the project that uv's --project or --directory names decides, and the command starts where it was typed" {
	printf 'version = 1\n[[package]]\nname = "torch"\nversion = "2.6.0"\n' | write apps/old/uv.lock
	write apps/old/member/pyproject.toml </dev/null
	write pinned/.cuda-version <<<12.1
	printf 'version = 1\n[[package]]\nname = "torch"\nversion = "2.11.0"\n' >uv.lock
	printf '#!/bin/sh\nnvcc --version; echo "in $PWD."\n' | write "$T/bin/uv"
	PATH=$T/bin:$PATH
	ln -s "$FIXTURES/mirror" mirror
	expect 0 'release 12.4' run --no-verify --source ./mirror -- uv sync --project apps/old
	assert_line "in $PWD."
	expect 0 'release 12.4' run -- uv --directory apps sync --project=old/member
	UV_PROJECT=apps/old expect 0 'release 12.4' run -- uv sync
	expect 0 'release 12.1' run --no-verify -- uv run --directory pinned python
	expect 0 'release 13.0' run --no-verify -- uv run python --project apps/old
	expect 1 "cannot enter the project 'typo'" run -- uv sync --project typo
}

@test "uv pip install --system does not take the CUDA of a .venv" {
	make_venv "$T/system"
	add_torch 2.6.0 12.4
	rm "$T/system/pyvenv.cfg" "$T/system/bin/python3"
	touch "$T/system/bin/python3"
	make_venv
	add_torch 2.9.0 13.0
	printf '#!/bin/sh\nnvcc --version\n' | write "$T/system/bin/uv"
	PATH=$PWD/.venv/bin:$T/system/bin:$PATH
	expect 0 'release 12.4' run -- uv pip install --system .
	expect 0 'release 13.0' run -- uv pip install .
}

@test "doctor names a Triton whose ptxas does not know the GPU" {
	make_venv
	add_torch 2.9.0 13.0
	mkdir "$SITE/triton-3.5.0.dist-info"
	write "$SITE/triton/backends/nvidia/bin/ptxas" <<<'Cuda compilation tools, release 12.8'
	cudaenv run -- true
	machine 580.95.05 13000 12.1=GB10
	expect_json doctor '.findings[] | select(.id == "triton-ptxas") | .remedy' \
		'export TRITON_PTXAS_PATH="$(cudaenv which ptxas)"'
	TRITON_PTXAS_PATH=$(cudaenv which ptxas) expect_json doctor '.findings[] | select(.id == "triton-ptxas")' ''
	machine 580.95.05 13000 9.0=H100
	expect_json doctor '.findings[] | select(.id == "triton-ptxas")' ''
}
