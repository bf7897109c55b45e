#!/usr/bin/env bats
# The sources of wheels: a folder, the real pip with an index of stand-ins, and a Python environment.
load ../support/common

setup_file() {
	export WHEELS=$BATS_FILE_TMPDIR/wheels
	python3 -B "$SUPPORT/wheels.py" "$WHEELS" 12.4.1 13.0.2 13.1.1
}

# A folder with some of the wheels, by patterns for their names.
folder_of() {
	local pattern
	mkdir -p "$T/some wheels"
	for pattern; do
		find "$WHEELS" -maxdepth 1 -name "$pattern" -exec cp -t "$T/some wheels" {} +
	done
	export CUDAENV_SOURCE="$T/some wheels"
}

# The project's .venv, with the wheels that match.
environment_of() {
	local pattern
	SITE=$T/project/.venv/lib/python3.11/site-packages
	mkdir -p "$SITE"
	echo 'version = 3.11.7' >.venv/pyvenv.cfg
	for pattern; do
		find "$WHEELS" -maxdepth 1 -name "$pattern" -exec unzip -qo {} -d "$SITE" \;
	done
}

torch_13() {
	environment_of '*runtime-13.0*' '*cublas-13.1*' '*cudnn_cu13-9.1.*' '*nccl_cu13*'
}

use_index() {
	python3 -m pip --version >/dev/null 2>&1 || skip 'there is no pip here'
	unset PIP_NO_INDEX
	export PIP_INDEX_URL=${1:-file://$WHEELS/simple} PIP_RETRIES=0 CUDAENV_SOURCE=pypi
}

# An index whose files come from the loopback server, in one of its manners.
serve_index() {
	serve "$WHEELS"
	cp -r "$WHEELS/simple" "$T/simple"
	sed -i "s|\.\./\.\.|$URL/$1|" "$T"/simple/*/index.html
	use_index "file://$T/simple"
}

parts() {
	expect_json info "$1" ".components[] | select(.name | test(\"$2\")) | .version, .source" "${*:3}"
}

@test "a folder of wheels gives a standard prefix, offline" {
	expect 0 'compile  passed' install 13.0-cudnn9.1-nccl --source "$WHEELS" --offline
	installed 13.0.2-cudnn9.1.0-nccl2.21.5
	cd "$VERSIONS"/13.0.2-*
	has bin/nvcc include/cublas_api.h "targets/$(uname -m | sed s/aarch64/sbsa/)-linux/lib/libcudart.so.13" \
		lib64/lib{cudart,cublas,cudnn,nccl,nvJitLink}.so nvvm/lib64/libnvvm.so{,.4} licenses/libcublas/LICENSE
	lacks lib64/libcuda.so
	run env PKG_CONFIG_PATH=pkgconfig pkg-config --libs cublas nvjitlink cuda
	assert_output --regexp "^-L$PWD/targets/.*/lib -lcublas -lnvJitLink -L.*/lib/stubs -lcuda"
	parts 13.0 'cublas|nvcc' 13.0.88 "$WHEELS" 13.1.0.3 "$WHEELS"
	expect 0 passed verify --files 13.0
}

@test "the stub has what cuda.h declares, under the driver's name, and says that it is a stub" {
	given 13.0 --source "$WHEELS" --profile compiler
	echo 'int cuInit(int), cuMemAlloc_v2(void), cuLaunchKernel_ptsz(void), cuGraphInstantiateWithFlags(void);
	int main(void) { return cuInit(0) + cuMemAlloc_v2() + cuLaunchKernel_ptsz() + cuGraphInstantiateWithFlags(); }' >a.c
	cc a.c -L"$VERSIONS/13.0.2/lib64/stubs" -lcuda
	ln -s "$VERSIONS/13.0.2/lib64/stubs/libcuda.so" libcuda.so.1
	LD_LIBRARY_PATH=. run -136 ./a.out
}

@test "without cuda-toolkit, the wheels' versions tell the releases apart" {
	folder_of 'nvidia_*'
	expect_json list --remote '.[].version' '12.4.1 13.0.2 13.1.1'
	given 13.0
	parts 13.0 cublas 13.1.0.3 "$CUDAENV_SOURCE"
}

@test "an nvcc with another minor's parts is refused, and they are named" {
	folder_of '*nvcc-13.0*' '*runtime-13.1*' '*crt-13.1*' '*nvvm-13.1*' '*cccl-13.0*'
	expect 1 'not the nvidia-cuda-runtime, nvidia-cuda-crt, nvidia-nvvm of CUDA 13.0' install 13.0
	installed ''
}

@test "a math library of another minor is left out, but a later nvJitLink that NVIDIA allows is not" {
	folder_of '*-13.1.115-*' '*runtime-13.1*' '*cublas-13.1*' 'cuda_toolkit-13.1*'
	mv "$CUDAENV_SOURCE"/nvidia_nvjitlink-13.{1.115,2.51}"-py3-none-manylinux_2_17_$(uname -m).whl"
	expect 0 'cublas' install 13.1 --no-verify
	parts 13.1 'cublas|jitlink' 13.2.51 "$CUDAENV_SOURCE"
	expect 1 'cublas for CUDA 13.1.1 on' install 13.1 --with cublas
}

@test "CUDA 12 has libraries in wheels, and its compiler elsewhere" {
	expect 1 "wheels have no nvcc before CUDA 13" install 12.4 --source "$WHEELS"
	given 12.4 --source "$WHEELS $CUDAENV_SOURCE"
	parts 12.4 'cublas|cudart' 12.4.99 "$CUDAENV_SOURCE" 12.4.5.8 "$WHEELS"
	given 12.4 --source "$WHEELS" --profile runtime --prefix "$T/runtime"
	has "$T"/runtime/lib64/libcudart.so.12
}

@test "a bundle brings what it pins, a placeholder is named, and static libraries are refused" {
	given 13.0-cuquantum --source "$WHEELS" --without cusolver,cutensor
	assert_equal "$(cat "$VERSIONS"/13.0.2-cuquantum25.9.1/include/custatevec.h)" 1.10.1
	expect 1 'only placeholders for TensorRT' install 13.0-tensorrt --source "$WHEELS"
	expect 1 'has no static libraries' install 13.1 --source "$WHEELS" --static
	expect 1 'for that CUDA it has 9.1.0, 9.10.2' install 13.0-cudnn8 --source "$WHEELS"
}

@test "a truncated wheel is named" {
	folder_of '*-13.0.*'
	truncate -s 100 "$CUDAENV_SOURCE"/nvidia_nvvm-*
	expect 1 "cannot use '$CUDAENV_SOURCE/nvidia_nvvm-13.0.88" install 13.0
}

@test "pip gives the release's own set; locking downloads no part, and a broken download goes on" {
	serve_index drops
	echo 13.0 >.cuda-version
	echo 'raise SystemExit("the project was run")' | tee json.py zipfile.py >pip.py
	cudaenv lock --profile compiler
	assert_equal "$(grep -c nvidia_ "$T/requests")" 0
	grep -q "$(sha256sum <"$WHEELS"/nvidia_nvvm-13.0* | cut -c-64) pypi:nvidia-nvvm=13.0.88" .cuda-version.lock
	given
	parts 13.0 'nvvm|cudart' 13.0.96 pypi 13.0.88 pypi
	grep -q 'nvidia_cuda_runtime.* 300$' "$T/requests"
}

@test "a lock of wheels installs from any folder that has those bytes, and from no other" {
	echo 13.0 >.cuda-version
	cudaenv lock --source "$WHEELS" --profile compiler
	folder_of '*-13.0.*'
	echo >>"$CUDAENV_SOURCE"/nvidia_nvvm-*
	expect 1 'nvidia_nvvm-13.0.88' install --locked
	rm "$CUDAENV_SOURCE"/nvidia_nvvm-*
	expect 1 'lacks the wheel nvidia-nvvm=13.0.88' install --locked
	folder_of '*nvvm-13.0*'
	given --locked --offline
}

@test "a release whose nvcc has been yanked is passed over" {
	cp -r "$WHEELS" "$T/wheels"
	sed -i '/13.1.115/s/<a /<a data-yanked="" /' "$T/wheels/simple/nvidia-cuda-nvcc/index.html"
	use_index "file://$T/wheels/simple"
	expect 0 '13.0.2 for linux' install 13 --dry-run
}

@test "an index that refuses is no index that lacks, and its password is not shown" {
	serve "$WHEELS"
	use_index "${URL/\/\////user:wr0ng@}/private/simple"
	expect 1 'HTTP 401' install 13.0
	refute_output --partial wr0ng
}

@test "a second index that answers 403 for what it lacks is no obstacle" {
	serve "$WHEELS"
	use_index "$URL/good/none"
	PIP_EXTRA_INDEX_URL=$URL/403/simple expect 1 'pypi has no CUDA 13.0' install 13.0
}

@test "with no pip, pypi says so" {
	write "$T/bin/python3" <<<"#!/bin/sh
exec $(command -v python3) -S \"\$@\""
	PATH=$T/bin run "$BUILD/cudaenv" install 13.0 --source pypi
	assert_failure
	assert_output --partial 'there is no pip'
}

@test "run with a spec copies an active environment's libraries, takes the compiler elsewhere, and changes nothing there" {
	torch_13
	export VIRTUAL_ENV=$PWD/.venv
	before=$(fingerprint .venv)
	CUDAENV_SOURCE=$WHEELS expect 0 'release 13.0' run 13-cudnn-nccl -- nvcc --version
	parts 13.0 'cublas|cudnn|nvcc|nccl' 13.0.88 "$WHEELS" 9.1.0.70 venv 13.1.0.3 venv 2.21.5 venv
	assert_equal "$(fingerprint .venv)" "$before"
	assert_equal "$(find .venv -type f -links +1)" ''
	rm -r .venv
	expect 0 passed verify --files 13.0
}

@test "a dry run counts nothing of the environment as a download" {
	torch_13
	expect_json install 13.0 --dry-run --source venv --profile runtime '.[0].download_bytes' 0
}

@test "of an environment for CUDA 12, neither the runtime nor another minor's part is taken" {
	environment_of '*_cu12-12.4*'
	mv "$SITE"/nvidia_nvjitlink_cu12-12.{4.127,9.86}.dist-info
	given 12 --source "venv $CUDAENV_SOURCE"
	installed 12.4.1
	parts 12.4 'cublas|cudart|jitlink' 12.4.99 "$CUDAENV_SOURCE" 12.4.5.8 venv
}

@test "another kind of source may add to an environment from another release of the minor" {
	torch_13
	mv "$SITE"/nvidia_cublas-13.1.{0,1}.3.dist-info
	given 13 --source "venv $CUDAENV_SOURCE"
	installed 13.0.3
	has "$VERSIONS/13.0.3/bin/nvcc"
}

@test "a file that differs from its RECORD never enters the store" {
	torch_13
	sed -i s/MAJOR/MAJ0R/ "$SITE/nvidia/cu13/include/cublas_api.h"
	expect 1 "'nvidia/cu13/include/cublas_api.h' differs from its RECORD" install 13.0 --source "venv $WHEELS"
	installed ''
	rm "$SITE/nvidia/cu13/include/cublas_api.h"
	expect 1 "cublas_api.h' is missing" install 13.0 --source venv --profile runtime
	expect 0 "is missing; it is not used" install 13.0 --source "venv $WHEELS"
	parts 13.0 cublas 13.1.0.3 "$WHEELS"
}

@test "a lock that was made from an environment serves one who has none" {
	torch_13
	echo 13.0-cudnn >.cuda-version
	cudaenv lock --source "venv $WHEELS"
	grep -q ' venv:nvidia-cublas=13.1.0.3$' .cuda-version.lock
	rm -r .venv
	folder_of '*-13.0.*' '*cudnn_cu13*'
	cp "$WHEELS"/nvidia_cublas_cu12* "$CUDAENV_SOURCE/nvidia_cublas-13.1.0.3-py3-none-any.whl"
	expect 1 'there is no file to copy' mirror "$T/copy"
	expect 1 'differ from what the lock' install --locked
	use_index
	expect 0 'is downloading it' install --locked
	has "$VERSIONS"/13.0.2-cudnn9.1.0/lib64/libcublas.so
}

@test "with pypi named, a lock keeps what run has taken from the environment" {
	torch_13
	export VIRTUAL_ENV=$PWD/.venv
	echo 13.0 >.cuda-version
	CUDAENV_SOURCE=$WHEELS cudaenv run --no-verify -- true
	cudaenv lock --source pypi --offline
	expect 0 'already installed' install --locked --no-verify
}

@test "once the environment is gone, repair says what it lacks, and takes the wheel" {
	torch_13
	given 13.0 --source venv --profile runtime
	rm -rf .venv "$CUDAENV_ROOT/store" "$VERSIONS/13.0.2/lib64/libcublas.so.13"
	expect 1 'came from a Python environment, and no active environment has it: offline' repair --offline
	CUDAENV_SOURCE=$WHEELS cudaenv repair
	expect 0 passed verify --files 13.0
}

@test "venv says when there is nothing in it" {
	environment_of
	expect 1 "$T/project/.venv has none of NVIDIA's wheels" install 13.0 --source venv
}

@test "a wheel whose directory and header disagree on a name is refused" {
	cp -r "$WHEELS" "$T/wheels"
	python3 - "$T"/wheels/nvidia_cuda_runtime-13.0*.whl <<-'END'
		import sys
		for path in sys.argv[1:]:
		    data = bytearray(open(path, "rb").read())
		    data[data.rindex(b"libcudart")] ^= 1
		    open(path, "wb").write(data)
	END
	expect 1 "disagree on a member's name" install 13.0 --source "$T/wheels"
	installed
}
