#!/usr/bin/env bats
# Which of a project's files are read, and what is printed of them. tests/unit/project.c has their formats.
load ../support/common

@test "a project cannot name a file outside itself" {
	echo 'torch==2.0.1' | write "$T/outside/deps.txt"
	echo 'FROM nvidia/cuda:11.7.1-devel' >"$T/outside/Dockerfile"
	echo 'NVCCFLAGS = -arch=sm_35' >"$T/outside/flags.mk"
	echo "project.dependencies = ['torch==2.0.1']" >"$T/outside/pyproject.toml"
	echo 'torch==2.0.1' | write "$T/clone/.git/config"
	cd "$T/clone"
	ln -s ../outside link
	ln -s ../outside/deps.txt requirements-link.txt
	printf '%s\n' "-r $T/outside/deps.txt" '-c ../outside/deps.txt' '-r link/deps.txt' '-r .git/config' torch==2.6.0 >requirements.txt
	echo '{"build": {"dockerfile": "link/Dockerfile"}}' >.devcontainer.json
	echo 'include link/flags.mk' >Makefile
	echo "tool.uv.workspace.members = ['link', '../*']" >pyproject.toml
	expect 0 "'../outside/deps.txt' was not read: it is outside the project" suggest
	assert_line 12.4
	for name in requirements-link.txt link/{deps.txt,Dockerfile,flags.mk,pyproject.toml} .git/config; do
		assert_output --partial "'$name' was not read"
	done
}

@test "includes and links inside the repository are followed, and so is a link that the user names" {
	mkdir -p "$T/clone"/{.git,app}
	cd "$T/clone/app"
	echo 'torch==2.6.0' >../base.txt
	echo '-r ../base.txt' >../deps.txt
	ln -s ../deps.txt requirements.txt
	expect_json suggest .spec 12.4
	echo 'torch==2.3.0' >"$T/other.txt"
	ln -s "$T/other.txt" named.txt
	expect_json suggest named.txt .spec 12.1
}

@test "a FIFO is never waited for" {
	mkfifo README.md deps.txt
	echo 'torch==2.6.0' >requirements.txt
	expect 0 "'README.md' is a FIFO" suggest
	echo '-r deps.txt' >requirements.txt
	expect 1 "requirements.txt:1: 'deps.txt' is a FIFO" suggest
}

@test "a subfolder that names no version is read with the top of the repository" {
	mkdir .git
	echo 'torch==2.1.0+cu118' >requirements.txt
	echo 'import torch' | write extension/setup.py
	echo 'cupy-cuda12x' | write other/requirements.txt
	cd extension
	expect_json suggest .spec 11.8
	cd ../other
	expect 0 'cupy-cuda12x (requirements.txt:1)' suggest
}

@test "an instruction that does not fit the GPU is named, and the requirements decide" {
	machine 580.95.05 13000 9.0=H100
	echo 'torch>=1.12,<2.7' >requirements.txt
	echo '    pip install torch==1.12.1+cu113' >README.md
	expect 0 'torch 1.12.1+cu113 (README.md:1) needs CUDA 11.3' suggest
	assert_line 12.4
}

@test "passwords and the environment's secrets are never printed" {
	local line
	export TOKEN=s3cret
	# shellcheck disable=SC2016
	for line in 'torch @ https://me:s3cret@host.example/a.whl ; python_version >= 3.8' \
		'lib @ git+https://s3cret@host.example/a.git ; x' '-r https://host.example/s3cret/a.txt' \
		'torch=2 --index-url https://me:s3cret@host.example' 'PASSWORD=s3cret' \
		'torch==2.1+cu118${TOKEN}' '${TOKEN}-cu12' '-r ${TOKEN}'; do
		echo "$line" >requirements.txt
		run cudaenv suggest
		assert_output --partial requirements.txt:1
		refute_output --partial s3cret
	done
}

@test "control characters in a project's names and text do not reach the terminal" {
	echo 'torch==2.6.0' >$'requirements\e]0;x\a\xc2\x9b\x9b.txt'
	expect 0 '(requirements\x1b]0;x\x07\xc2\x9b\x9b.txt:1)' suggest
	run cudaenv suggest --json
	refute_output --partial $'\e'
	refute_output --partial $'\x9b'
	printf -- '-r \e[2J\n' >requirements.txt
	expect 1 "cannot read '\\x1b[2J'" suggest
}

@test "degenerate files are refused" {
	head -c 5M /dev/zero | tr '\0' a >requirements.txt
	expect 1 'is larger than 4.0 MiB' suggest
	yes '' | head -n 200000 >requirements.txt
	expect 1 'too many lines' suggest
	yes torch | head -n 5000 >requirements.txt
	expect 1 'too many files and packages' suggest
	rm requirements.txt
	echo 'a0: &a0 [x]' >environment.yml
	for i in {1..40}; do echo "a$i: &a$i [*a$((i - 1)), *a$((i - 1))]"; done >>environment.yml
	expect 1 'too many values' suggest
	python3 -c 'print("a = [" + "[1]," * 200000 + "]")' >uv.lock
	expect 1 'uv.lock:1: the file has too many values' suggest
}

@test "the last of thousands of packages still counts" {
	seq -f 'package%g-cu12==1.0' 5000 >requirements.txt
	echo 'torch==2.6.0' >>requirements.txt
	expect_json suggest .spec 12.4
}
