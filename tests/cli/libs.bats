#!/usr/bin/env bats
load ../support/common

# A program that would leave a mark if it were run.
program() {
	given 12.4-cudnn9 13.0
	OLD=$VERSIONS/12.4.1-cudnn9.10.2/lib64
	echo 'int creat(const char *, int); int main(void) { return creat("was-run", 0600); }' |
		cc -x c - -o program -Wl,--no-as-needed -L"$OLD" -lcudart -lcudnn "$@"
}

@test "each library, its file and the rule, as the loader itself has them" {
	ln -s "$VERSIONS/12.4.1-cudnn9.10.2/lib64" beside
	program -Wl,--enable-new-dtags,-rpath,"\$ORIGIN/beside"
	expect_json libs program '.libraries[] | .name, .rule' 'libcudart.so.12 RUNPATH libcudnn.so.9 RUNPATH'
	export LD_LIBRARY_PATH=$OLD
	expect_json libs program '.libraries[0] | .rule, .path' "LD_LIBRARY_PATH $(ldd program | awk '/cudart/ { print $3 }')"
	program -Wl,--disable-new-dtags,-rpath,"$PWD/beside"
	expect_json libs program '.libraries[0] | .rule, .path' "RPATH $(ldd program | awk '/cudart/ { print $3 }')"
	lacks was-run
}

@test "what is missing, mixed or faked" {
	! ldconfig -p | grep -q libcudart.so.12 || skip 'this machine has a CUDA 12 of its own'
	program -x none "$VERSIONS/13.0.2/lib64/libcublas.so"
	expect 0 'libcudart.so.12 is not found' libs program
	assert_output --partial 'cudaenv use 12.4.1-cudnn9.10.2'
	assert_output --partial 'libcudart.so.12 and libcublas.so.13 are of different releases'
	ln -s "$VERSIONS/13.0.2/lib64/libcudart.so.13" libcudart.so.12
	LD_LIBRARY_PATH=$PWD expect 0 'is a hand-made link to libcudart.so.13' libs program
}

@test "a file that is no program is named for what it is" {
	expect 1 'it is a script' libs "$SUPPORT/nvcc"
	head -c 100 /bin/sh >short && expect 1 truncated libs short
}
