#!/usr/bin/env bats
# The source pypi through the real uv, and through pip with other settings or other internals.
load ../support/common

setup_file() {
	export WHEELS=$BATS_FILE_TMPDIR/wheels UV
	UV=$(command -v uv || true)
	python3 -B "$SUPPORT/wheels.py" "$WHEELS" 12.4.1 13.0.2 13.1.1
}

# Leaves uv and a Python that has no pip.
only_uv() {
	[[ -n $UV ]] || skip 'there is no uv here'
	unset "${!UV_@}"
	mkdir -p "$T/bin"
	ln -s "$UV" "$T/bin/uv"
	export UV_PYTHON_DOWNLOADS=never UV_HTTP_RETRIES=0 CUDAENV_SOURCE=pypi
	export PYTHONPATH=$T/no-pip PATH=$T/bin:$PATH
	write "$T/no-pip/pip.py" <<<'raise ImportError'
	printf '[[index]]\nurl = "%s"\ndefault = true\n' "${1:-file://$WHEELS/simple}" | write "$HOME/.config/uv/uv.toml"
}

need_pip() {
	python3 -m pip --version >/dev/null 2>&1 || skip 'there is no pip here'
	unset PIP_NO_INDEX
	export PIP_CONFIG_FILE=$T/pip.conf PIP_RETRIES=0 CUDAENV_SOURCE=pypi
}

@test "uv alone lists, locks and installs the same wheels as a folder has" {
	only_uv
	expect_json list --remote '.[].version' '12.4.1 13.0.2 13.1.1'
	echo 13.0-cudnn9.1 >.cuda-version
	cudaenv lock --source "$WHEELS"
	mv .cuda-version.lock from-folder
	cudaenv lock
	diff <(cut -d ' ' -f 1-4,6- from-folder) <(cut -d ' ' -f 1-4,6- .cuda-version.lock)
	expect 0 'compile  passed' install --locked
	expect 0 passed verify --files
	expect 1 'pip can download but uv cannot' mirror copy
}

@test "uv refuses a wheel whose hash is not the lock's" {
	only_uv
	echo 13.0 >.cuda-version
	cudaenv lock --profile compiler
	sed -Ei "/nvidia-nvvm/s/[0-9a-f]{64}/$(printf '%064d' 0)/" .cuda-version.lock
	expect 1 'Hash mismatch' install --locked
	installed
}

@test "uv uses the user's index with its password, and nothing from the project" {
	serve "$WHEELS"
	only_uv "${URL/\/\////user:s3cret@}/private/simple"
	printf '[[index]]\nurl = "%s"\n' "$URL/418" >uv.toml
	write .venv/bin/python3 <<<"#!/bin/sh
touch $T/was-run"
	ln -s python3 .venv/bin/python
	touch .venv/pyvenv.cfg
	given 13.0 --profile compiler
	lacks "$T/was-run"
	sed -i s/s3cret/wr0ng/ "$HOME/.config/uv/uv.toml"
	UV_NO_CACHE=1 expect 1 '401 Unauthorized' install 13.1
	refute_output --partial wr0ng
}

@test "with neither pip nor uv, the error says so, also after another source has failed" {
	run -1 env -u CUDAENV_CONDA -u MAMBA_EXE -u CONDA_EXE PATH="$BUILD" cudaenv install 13.0 --source 'conda pypi'
	assert_output --partial 'there is no pip or uv'
}

@test "pip's [install] section is used, or else its [download] section" {
	local section
	need_pip
	for section in install download; do
		printf '[global]\nindex-url = file:///nowhere\n[%s]\nindex-url = file://%s/simple\n' $section "$WHEELS" >"$T/pip.conf"
		expect 0 13.0.2 list --remote
	done
}

@test "when pip's internals have changed, its public commands are used" {
	need_pip
	serve "$WHEELS"
	printf '[global]\nindex-url = %s/404\n[install]\nindex-url = %s/good/simple\n' "$URL" "$URL" >"$T/pip.conf"
	# Only ask_pip.py's own import fails: it sets PIP_NO_INPUT for the commands that it runs.
	write "$T/changed/sitecustomize.py" <<-'END'
		import os, sys
		if "PIP_NO_INPUT" not in os.environ:
		    sys.modules["pip._internal.commands"] = None
	END
	export PYTHONPATH=$T/changed
	expect_json list --remote '.[].version' '12.4.1 13.0.2 13.1.1'
	# A whole install would start pip some twenty times.
	local wheel=("$WHEELS"/cuda_toolkit-13.0.2-*.whl)
	run -0 python3 "$TOP/share/ask_pip.py" describe "$(uname -m)" cuda-toolkit=13.0
	assert_output --regexp "^${wheel[0]##*/}.$(sha256sum "${wheel[0]}" | cut -c-64).*nvidia-cuda-nvcc"
	python3 "$TOP/share/ask_pip.py" fetch "$(uname -m)" . cuda-toolkit=13.0.2=
	cmp "${wheel[0]}" cuda-toolkit=13.0.2.whl
	PIP_INDEX_URL=$URL/503 expect 1 'pip could not query its index' list --remote
}

@test "a lock cannot name a package that is not the component's" {
	echo 13.0 >.cuda-version
	cudaenv lock --source "$WHEELS" --profile compiler
	sed -i s/pypi:nvidia-nvvm/pypi:another/ .cuda-version.lock
	expect 1 "pypi:another=13.0.88 is not one of NVIDIA's wheels" install --locked --source pypi
	echo 12.4 >.cuda-version
	rm .cuda-version.lock
	cudaenv lock --source conda --profile compiler
	sed -i s/conda:cuda-nvcc-impl/conda:another/ .cuda-version.lock
	expect 1 'names no conda package of cuda_nvcc' install --locked --source conda
}
