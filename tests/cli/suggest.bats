#!/usr/bin/env bats
load ../support/common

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

@test "the Python environment has a say, and is never started" {
	machine 580.95.05 13000 9.0=H100
	export VIRTUAL_ENV=$T/venv
	echo "cuda: Optional[str] = '12.1'" | write "$T/venv/lib/python3.11/site-packages/torch/version.py"
	mkdir "$T/venv/lib/python3.11/site-packages/torch-2.4.0+cu121.dist-info"
	expect_json suggest .spec 12.1-cudnn9.1
	expect 0 'cudaenv use 12.1.1-cudnn9.1.0' install auto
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
