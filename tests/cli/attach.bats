#!/usr/bin/env bats
load ../support/common
load ../support/python

setup_file() {
	make_wheels
}

# Runs a shell command from the environment's Python, which starts with no variables but those given.
bare() {
	env -i "${@:2}" "${PYTHON:-.venv/bin/python}" -X dev -c 'import os, sys; sys.exit(os.system(sys.argv[1]) > 0)' "$1"
}

@test "after attach, a bare Python has the toolkit; --undo leaves the environment as it was" {
	make_venv
	add_torch 2.9.0 13.0
	before=$(find .venv | sort)
	expect 0 'attached 13.0-env-project-' attach
	assert_equal "$(comm -13 <(echo "$before") <(find .venv | sort))" "${SITE#"$PWD/"}/cudaenv.pth"
	run -0 bare 'nvcc --version; printenv CUDA_HOME' CUDA_HOME=/usr/local/cuda
	assert_output "Cuda compilation tools, release 13.0
$(cudaenv prefix)"
	assert_equal "$(bare '.venv/bin/python -c "import os; print(os.getenv(\"PATH\"))"')" "$(bare 'printenv PATH')"
	run -1 bare 'printenv LD_LIBRARY_PATH'
	expect 0 detached attach --undo
	assert_equal "$(find .venv | sort)" "$before"
	run -1 bare 'printenv CUDA_HOME'
	expect 0 'is not attached' attach --undo
}

@test "it yields to use and exec" {
	given 12.4
	make_venv
	add_torch 2.9.0 13.0
	cudaenv attach
	expect 0 'release 12.4' exec 12.4 -- .venv/bin/python -c 'import os; os.system("nvcc --version")'
}

@test "Python starts quietly when the toolkit or the data directory is gone or damaged" {
	make_venv
	add_torch 2.9.0 13.0
	cudaenv attach
	rm -r "$VERSIONS"
	run -1 bare 'printenv CUDA_HOME'
	assert_output ''
	echo '(' >>"$(echo "$CUDAENV_ROOT"/environments/*/attach.py)"
	run -0 bare true
	assert_output ''
	rm -r "$CUDAENV_ROOT"
	run -0 bare true
	assert_output ''
}

@test "after torch moves to another CUDA, the old toolkit is withheld until run or attach follows" {
	make_venv
	add_torch 2.6.0 12.4
	cudaenv attach
	add_torch 2.9.0 13.0
	run -1 bare 'printenv CUDA_HOME'
	assert_output --partial "no longer uses CUDA 12.4; run 'cudaenv attach'"
	before=$(fingerprint .venv)
	cudaenv run -- true
	assert_equal "$(fingerprint .venv)" "$before"
	run -0 bare 'nvcc --version'
	assert_output 'Cuda compilation tools, release 13.0'
}

@test "a named environment gets its own toolkit, whatever is pinned here, at any path" {
	export CUDAENV_ROOT="$T/it's \\ \"dätä\""
	PYTHON="$T/my envs/it's/bin/python"
	make_venv "$T/my envs/it's"
	add_torch 2.9.0 13.0
	echo 12.4 >.cuda-version
	cudaenv attach "$T/my envs/it's"
	run -0 bare 'nvcc --version'
	assert_output 'Cuda compilation tools, release 13.0'
	run -0 cudaenv attach --undo "$PYTHON"
}

@test "a pinned project's environment gets the pinned toolkit, which uninstall then keeps" {
	make_venv
	echo 12.4 >.cuda-version
	cudaenv attach --no-verify
	rm .cuda-version*
	assert_equal "$(bare 'printenv CUDA_HOME')" "$VERSIONS/12.4.1"
	expect 1 "$T/project/.venv" uninstall 12.4.1
}

@test "attach refuses what is no environment, and a cudaenv.pth that it did not write" {
	expect 1 'no Python environment' attach
	expect 1 'is not a Python environment' attach "$T"
	make_venv
	echo mine >"$SITE/cudaenv.pth"
	expect 1 'was not written by cudaenv' attach --undo
	expect 1 'was not written by cudaenv' attach
	installed ''
}

@test "a cudaenv.pth that was edited is neither removed nor replaced" {
	given 12.4
	make_venv
	add_torch 2.6.0 12.4
	cudaenv attach
	echo /my/modules >>"$SITE/cudaenv.pth"
	expect 1 'was changed since' attach --undo
	expect 1 'was changed since' attach
	assert_equal "$(tail -1 "$SITE/cudaenv.pth")" /my/modules
}

@test "a bare Python also gets the host compiler that fits the toolkit" {
	for name in gcc-11 g++-11; do
		printf '#!/bin/sh\necho "#define __GNUC__ 11"\n' | write "$T/bin/$name"
	done
	given 12.4 --host-compiler "$T/bin/g++-11"
	make_venv
	add_torch 2.6.0 12.4
	cudaenv attach
	assert_equal "$(bare 'printenv CC CXX')" "$T/bin/gcc-11
$T/bin/g++-11"
}

@test "an attached environment follows its project's pin, and compiles in any folder" {
	make_venv
	given 12.4 13.0
	cudaenv local 12.4
	cudaenv attach
	expect 0 'is now attached to 13.0.2' upgrade 13.0 --no-verify
	assert_equal "$(bare 'printenv CUDA_HOME')" "$VERSIONS/13.0.2"
	echo 12.4 >.cuda-version
	cudaenv run -- true
	assert_equal "$(bare 'printenv CUDA_HOME')" "$VERSIONS/12.4.1"
	echo 13.0 | write other/.cuda-version
	bare 'cd other && touch k.cu && nvcc -o k k.cu' PATH=/usr/bin:/bin CUDAENV_ROOT="$CUDAENV_ROOT"
}

@test "an environment's toolkit stays the project's choice, serves nothing else, and outlives gc while in use" {
	make_venv
	add_torch 2.9.0 13.0
	given 12.4
	cudaenv run -- true
	name=$(cudaenv current)
	cudaenv run -- /usr/bin/python3 -c pass
	expect_json current .name "$name"
	expect 1 'cannot serve other projects' global "$name"
	expect 1 'cannot serve other projects' switch "$name"
	expect 1 'cannot serve other projects' switch "$VERSIONS/$name"
	expect 1 'is not installed' uninstall --force 13.0
	cudaenv run -- sh -c 'rm -r .venv; cudaenv gc; true'
	has "$VERSIONS/$name"
	expect 0 "removing $name" gc
}
