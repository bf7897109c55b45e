#!/usr/bin/env bats
# What libs and doctor read of a binary's GPU code, and what they conclude from it.
load ../support/common
load ../support/doctor

fatbin() {
	python3 -S "$SUPPORT/fatbin.py" "$@"
}

# library FILE [C-CODE [LINKER-ARGUMENT...]]
library() {
	mkdir -p "$(dirname "$1")"
	cc -shared -fPIC -o "$1" -Wl,-soname,"${1##*/}" -x c - -x none -Wl,--no-as-needed,-z,nodefaultlib "${@:3}" <<<"${2-}"
}

# with_code FILE FATBIN-ARGUMENT...: gives a library, which is made if need be, that GPU code.
with_code() {
	[[ -e $1 ]] || library "$1"
	fatbin "${@:2}" >"$T/code"
	objcopy --remove-section .nv_fatbin --add-section .nv_fatbin="$T/code" "$1"
}

# package NAME-VERSION FILE...
package() {
	printf '%s,,\r\n' "${@:2}" | write "$SITE/$1.dist-info/RECORD"
}

# An active environment on an H100, with torch for CUDA 13.0 and its runtime.
torch_environment() {
	export VIRTUAL_ENV=$T/env
	SITE=$VIRTUAL_ENV/lib/python3.12/site-packages TORCH=$SITE/torch/lib/libc10.so
	machine 580.95.05 13000 9.0=H100
	package torch-2.9.1+cu130 torch/version.py
	printf "__version__ = '2.9.1+cu130'\ncuda = '13.0'\n" | write "$SITE/torch/version.py"
	library "$TORCH" 'int _ZN3c103newEv;' -Wl,--hash-style=gnu
	library "$SITE/nvidia/cu13/lib/libcudart.so.13"
	library old/libcudart.so.12
}

@test "the toolkit and the targets, however they are compressed" {
	local cuda compression
	for cuda in 11.8 13.0; do
		for compression in plain lz4 zstd; do
			with_code libk.so "$cuda" "$compression" sm_100f lto_80 sm_90a sm_75
			expect_json libs libk.so '.binaries[] | .cuda, .gpu_code[], .compatible' \
				"$cuda sm_75 sm_90a sm_100f lto_80 null"
		done
	done
	with_code libk.so 12.8 compute_120
	expect 0 'libk.so  12.8  unknown     compute_120' libs libk.so
}

@test "which GPUs and drivers can run which code" {
	local code description wanted
	while IFS='|' read -r code description wanted; do
		# shellcheck disable=SC2086
		fatbin $code >k.fatbin
		machine "$description"
		expect_json libs k.fatbin '.binaries[].compatible, (.findings[] | .id, .severity)' "$wanted"
	done <<-'END'
		12.4 sm_80|550.54.15 12040 8.9=L4|true
		12.4 sm_86|550.54.15 12040 8.0=A100|false binary-no-gpu-code error
		12.4 sm_80 lto_90|550.54.15 12040 9.0=H100|false binary-no-gpu-code error
		12.4 lto_90|550.54.15 12040 9.0=H100|true
		12.4 sm_80 compute_80|550.54.15 12040 9.0=H100|true binary-only-ptx ok
		12.8 sm_80 compute_80|550.54.15 12040 9.0=H100|false binary-ptx-too-new error
		12.8 sm_90 compute_90|550.54.15 12040 9.0=H100|true
		13.0 sm_90|550.54.15 12040 9.0=H100|false binary-driver-too-old error
		13.0 sm_90a compute_90a|580.95.05 13000 10.0=B200|false binary-no-gpu-code error
		13.0 sm_100a|580.95.05 13000 10.3=B300|false binary-no-gpu-code error
		13.0 sm_100f|580.95.05 13000 10.3=B300|true
		13.0 compute_100f|580.95.05 13000 12.0=RTX 5090|false binary-no-gpu-code error
		12.4 sm_90|580.95.05 13000 9.0=H100,6.1=P400|true binary-no-gpu-code warning
	END
}

@test "the empty cubin that nvcc adds when it links proves nothing" {
	machine 580.95.05 13000 7.5=T4
	fatbin 13.0 zstd empty sm_75 >k.fatbin
	fatbin 13.0 sm_90 >>k.fatbin
	expect 0 'no code for the T4 (compute capability 7.5), only sm_90' libs k.fatbin
	machine 580.95.05 13000 9.0=H100
	fatbin 13.0 lz4 empty sm_75 >k.fatbin
	expect_json libs k.fatbin '.binaries[].compatible' true
}

@test "objects, static archives, wheels and folders" {
	machine 580.95.05 13000 9.0=H100
	cc -c -x c /dev/null -o k.o
	with_code k.o 11.8 sm_70
	with_code tree/pkg/_C.so 12.4 sm_90
	library tree/pkg/plain.so
	echo text >tree/pkg/__init__.py
	ar rc tree/libk.a k.o
	ln -s libk.a tree/again.a
	ln -s ../k.o tree/outside.o
	expect_json libs k.o '.binaries[] | .name, .cuda, .compatible' 'k.o 11.8 false'
	(cd tree && python3 -m zipfile -c pkg-1-py3-none-any.whl pkg)
	expect_json libs tree/pkg-1-py3-none-any.whl '.binaries[] | .name, .gpu_code[]' 'pkg/_C.so sm_90'
	head -c 100 tree/pkg/_C.so >tree/short.so
	expect_json libs tree '.binaries[].name' 'libk.a outside.o pkg/_C.so pkg-1-py3-none-any.whl/pkg/_C.so'
	expect 0 'skipped short.so: it is truncated' libs tree
	expect 0 "no binary in '$HOME' uses CUDA" libs "$HOME"
	printf '\267\0' | dd of=k.o bs=1 seek=18 conv=notrunc status=none
	[[ $(uname -m) == aarch64 ]] || expect 0 'k.o is built for aarch64' libs k.o
}

@test "damaged and oversized input is an error that names the file" {
	fatbin 12.4 sm_80 sm_90 | head -c 600 >short.fatbin
	expect 1 "cannot read 'short.fatbin': its GPU code is truncated" libs short.fatbin
	fatbin 12.4 sm_{1..129} >many.fatbin
	expect 1 'more than 128 targets' libs many.fatbin
	python3 -m zipfile -c whole.whl many.fatbin
	head -c 200 whole.whl >short.whl
	expect 1 "cannot read 'short.whl': it is a zip file that is truncated" libs short.whl
	expect 1 missing.so libs missing.so
}

@test "a wheel's names cannot steer the terminal" {
	with_code $'\e[2Jk.so' 12.4 sm_90
	python3 -m zipfile -c k.whl $'\e[2Jk.so'
	expect 0 2Jk.so libs k.whl
	refute_output --partial $'\e'
}

@test "an extension for another CUDA major than torch's" {
	torch_environment
	library "$SITE/flash_attn_2_cuda.so" '' old/libcudart.so.12
	package flash_attn-2.8.3+cu12 flash_attn_2_cuda.so
	advises extension-other-cuda error '--no-build-isolation --no-binary flash-attn flash-attn==2.8.3'
	expect 3 'flash-attn 2.8.3+cu12: flash_attn_2_cuda.so is built for CUDA 12, and torch 2.9.1+cu130' doctor
	VIRTUAL_ENV='' expect 0 'importing it fails' libs "$SITE/flash_attn_2_cuda.so"
	LD_LIBRARY_PATH+=:$PWD/old expect 0 'it loads libcudart.so.12 from outside the environment' doctor
	install -D old/libcudart.so.12 "$SITE/nvidia/cuda_runtime/lib/libcudart.so.12"
	finds healthy
	library "$SITE/flash_attn_2_cuda.so" '' old/libcudart.so.12 "$TORCH"
	advises extension-other-cuda warning flash-attn
	library "$SITE/flash_attn_2_cuda.so" '' "$SITE/nvidia/cu13/lib/libcudart.so.13" "$TORCH"
	finds healthy
	expect_json libs "$SITE/flash_attn_2_cuda.so" '.libraries[].rule, .findings[]' 'loaded by torch'
}

@test "an extension for another release of torch, or for a torch with CUDA" {
	torch_environment
	package ops-1.0 ops/_C.so
	library "$SITE/ops/_C.so" 'extern int _ZN3c103newEv; int *p = &_ZN3c103newEv;' "$TORCH"
	finds healthy
	library "$SITE/ops/_C.so" 'extern int _ZN3c103oldEv; int *p = &_ZN3c103oldEv;' "$TORCH"
	expect 3 'lacks 1 of the symbols that it needs, such as _ZN3c103oldEv' doctor
	library libhelper.so 'int _ZN3c103oldEv;'
	library "$SITE/ops/_C.so" 'extern int _ZN3c103oldEv; int *p = &_ZN3c103oldEv;' "$TORCH" libhelper.so
	finds healthy
	library libtorch_cuda.so
	library "$SITE/ops/_C.so" '' libtorch_cuda.so
	echo "__version__ = '2.9.1+cpu'" >"$SITE/torch/version.py"
	finds extension-needs-cuda-torch framework-without-cuda
}

@test "doctor accepts a package that has another build or module that fits" {
	torch_environment
	package bits-1.0 bits/libbits_cuda{124,130}.so bits/blackwell.so bits/gone.so
	library "$SITE/bits/libbits_cuda124.so" '' old/libcudart.so.12
	with_code "$SITE/bits/libbits_cuda130.so" 13.0 sm_90
	with_code "$SITE/bits/blackwell.so" 13.0 sm_100a
	finds healthy
	machine 580.95.05 13000 8.0=A100
	advises binary-no-gpu-code error 'cudaenv run --gpu native -- '
	rm "$SITE"/bits/{libbits_cuda130,blackwell}.so
	finds extension-other-cuda
}
