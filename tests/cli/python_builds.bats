#!/usr/bin/env bats
# Wheels that pip and uv build under `run`: none is stale, and an isolated build gets the environment's torch.
# The real pip and uv build a package that only records its nvcc and its torch.
load ../support/common
load ../support/python

# Writes the package `kern` in that folder, with these build requirements.
kern() {
	write "$1/pyproject.toml" <<END
[project]
name = "kern"
version = "1"
[build-system]
requires = [${2-}]
build-backend = "backend"
backend-path = ["."]
END
	write "$1/backend.py" <<END
import importlib.util, subprocess, zipfile
def build_wheel(folder, config_settings=None, metadata_directory=None):
    torch = __import__("torch").VERSION if importlib.util.find_spec("torch") else "none"
    with open("$T/builds", "a") as log:
        print("built", file=log)
    with zipfile.ZipFile(folder + "/kern-1-py3-none-any.whl", "w") as wheel:
        wheel.writestr("kern.txt", subprocess.getoutput("nvcc --version")[-4:] + " " + torch)
        wheel.writestr("kern-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: kern\nVersion: 1\n")
        wheel.writestr("kern-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr("kern-1.dist-info/RECORD", "kern.txt,,\n")
    return "kern-1-py3-none-any.whl"
END
}

# Makes the index $T/simple, with torch 2.6.0 (CUDA 12.4), torch 2.11.0 (CUDA 13.0) and a source archive of kern.
make_index() {
	mkdir -p "$T"/simple/{torch,kern}
	python3 - "$T/simple/torch" <<'END'
import sys, zipfile
for version, cuda in ("2.6.0", "12.4"), ("2.11.0", "13.0"):
    name, info = f"torch-{version}-py3-none-any.whl", f"torch-{version}.dist-info"
    files = {"torch/__init__.py": f"VERSION = '{version}'", "torch/version.py": f"cuda = '{cuda}'",
             f"{info}/METADATA": f"Metadata-Version: 2.1\nName: torch\nVersion: {version}\n",
             f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"}
    files[f"{info}/RECORD"] = "".join(f"{path},,\n" for path in [*files, f"{info}/RECORD"])
    with zipfile.ZipFile(f"{sys.argv[1]}/{name}", "w") as wheel, open(f"{sys.argv[1]}/index.html", "a") as page:
        for path, text in files.items():
            wheel.writestr(path, text)
        print(f'<a href="{name}">{name}</a>', file=page)
END
	kern "$T/kern-1"
	tar -C "$T" -czf "$T/simple/kern/kern-1.tar.gz" kern-1
	echo '<a href="kern-1.tar.gz">kern-1.tar.gz</a>' >"$T/simple/kern/index.html"
	given 12.4-cudnn9
	given 13.0-cudnn9
}

use_pip() {
	python3 -m pip --version >/dev/null 2>&1 || skip 'there is no pip here'
	make_index
	unset PIP_NO_INDEX
	export PIP_INDEX_URL=file://$T/simple PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_NO_COMPILE=0
	python3 -m venv --without-pip --system-site-packages .venv
	SITE=$(realpath .venv/lib/python3*/site-packages)
}

use_uv() {
	[[ -n $UV_PROGRAM ]] || skip 'there is no uv here'
	make_index
	mkdir "$T/bin"
	ln -s "$UV_PROGRAM" "$T/bin/uv"
	unset "${!UV_@}"
	export PATH=$T/bin:$PATH UV_DEFAULT_INDEX=file://$T/simple UV_PYTHON_DOWNLOADS=never
}

setup_file() {
	UV_PROGRAM=$(command -v uv) || true
	export UV_PROGRAM
}

built_with() {
	assert_equal "$(cat .venv/lib/python3*/site-packages/kern.txt)" "$*"
}

builds() {
	assert_equal "$(wc -l <"$T/builds")" "$1"
}

@test "pip's built wheels are kept apart by toolkit, and its downloads are shared" {
	use_pip
	for version in 12.4 13.0 12.4; do
		cudaenv run "$version" -- python3 -m pip install --force-reinstall --no-build-isolation kern
		built_with "$version" none
	done
	builds 2
	assert_equal "$(realpath "$HOME"/.cache/pip/cudaenv/*/http-v2 | sort -u)" "$HOME/.cache/pip/http-v2"
}

@test "pip's isolated build gets the environment's torch" {
	use_pip
	unzip -q "$T"/simple/torch/torch-2.6.0* -d "$SITE"
	kern kern '"torch"'
	cudaenv run -- python3 -m pip install ./kern
	built_with 12.4 2.6.0
}

@test "the cache's key has the toolkit, torch and the GPUs, and its place is the user's" {
	given 12.4
	make_venv
	cache() {
		cudaenv run 12.4 "$@" -- printenv PIP_CACHE_DIR
	}
	first=$(cache)
	assert_equal "$(PIP_CACHE_DIR=$first cache)" "$first"
	[[ $(cache --gpu 8.6) != "$first" ]]
	mkdir "$SITE/torch-2.6.0.dist-info"
	[[ $(cache) != "$first" ]]
	unset PIP_CONFIG_FILE
	printf '[global]\ncache-dir = %s\n' "$T/scratch" | write "$HOME/.config/pip/pip.conf"
	[[ $(cache) == "$T"/scratch/cudaenv/* ]]
	PIP_NO_CACHE_DIR=1 run -1 cache
}

@test "the arguments of a program under uv run are not taken for uv's" {
	given 12.4
	# shellcheck disable=SC2016 # For the script.
	printf '#!/bin/sh\necho "$@" "$UV_CACHE_DIR"\n' | write "$T/bin/uv"
	run -0 env PATH="$T/bin:$PATH" cudaenv run 12.4 -- uv run --extra gpu train.py --cache-dir models
	assert_output --regexp "^run --extra gpu train.py --cache-dir models $HOME/.cache/uv/cudaenv/for-"
}

@test "setuptools is told not to reuse an old build folder" {
	python3 -c 'import setuptools' || skip 'there is no setuptools here'
	given 12.4
	cat >setup.py <<'END'
from setuptools import Distribution
distribution = Distribution()
distribution.parse_config_files()
print(distribution.get_option_dict("build_ext")["force"][1])
END
	run -0 cudaenv run 12.4 -- python3 setup.py
	assert_line 1
}

@test "the constraint is the torch that the command will leave installed" {
	given 12.4
	make_venv
	mkdir "$SITE/torch-2.6.0+cu124.dist-info"
	# shellcheck disable=SC2016 # For the script.
	printf '#!/bin/sh\ncat "${UV_BUILD_CONSTRAINT:-/dev/null}"\n' | write "$T/bin/uv"
	printf 'torchvision\ntorch==2.5.1  # old\n' >requirements.txt
	while IFS='|' read -r arguments wanted; do
		read -ra words <<<"$arguments"
		assert_equal "$(PATH=$T/bin:$PATH cudaenv run 12.4 -- uv pip install "${words[@]}")" "$wanted"
	done <<'END'
.|torch==2.6.0+cu124
torch>=2 .|torch==2.6.0+cu124
-r requirements.txt|torch==2.5.1
torch>=2.7 .|
-U torch .|
--no-build-isolation .|
END
}

@test "uv's built wheels are kept apart by toolkit, and a new cache shares its downloads" {
	use_uv
	make_venv
	for version in 12.4 13.0 12.4; do
		uv pip uninstall kern
		cudaenv run "$version" -- uv pip install --cache-dir "$T/cache" kern
		built_with "$version" none
	done
	builds 2
	assert_equal "$(find "$T"/cache/cudaenv/* -maxdepth 1 -type d \( -name 'wheels-*' -o -name 'archive-*' \))" ''
}

@test "uv sync builds with the locked torch, and again when the lock moves" {
	use_uv
	kern kern '"torch"'
	write pyproject.toml <<'END'
[project]
name = "app"
version = "1"
dependencies = ["kern", "torch==2.6.0"]
[tool.uv.sources]
kern = { path = "kern" }
END
	uv lock
	expect 0 'match-runtime = true' run -- uv sync --locked
	built_with 12.4 2.6.0
	cudaenv run -- uv sync
	builds 1
	printf '[tool.uv]\nno-build-isolation-package = ["kern"]\n' >>pyproject.toml
	cudaenv run -- uv sync
	sed -i s/2.6.0/2.11.0/ pyproject.toml
	uv lock
	expect 0 'rebuilding for CUDA 13.0, torch 2.11.0: kern' run -- uv sync
	built_with 13.0 2.11.0
	: >"$T/builds"
	cudaenv run -- uv sync
	uv sync
	builds 0
}
