#!/usr/bin/env bats
load ../support/common
load ../support/runfile

@test "each generation, header form and compression is unpacked, and never run" {
	local form release
	for form in :--gzip 1:--nocomp :--xz; do
		for release in 9.0.176 10.2.89 11.2.2; do
			OLD_HEADER=${form%:*} runfile $release "$FIXTURES/payloads/$release" download "${form#*:}"
			expect 0 "cudaenv use $release" install --from download
			assert_output --partial 'compile  passed'
			has "$VERSIONS/$release"/{lib64/libcublas.so,targets/*/include/cuda.h}
			lacks "$VERSIONS/$release/lib64/libcublas_static.a"
		done
		assert_equal "$(find "$CUDAENV_ROOT" -iname '*nvidia*')" ''
		rm -r "$CUDAENV_ROOT"
	done
	lacks "$T/was-run"
}

@test "profiles are honoured as far as the payload has components" {
	runfile 11.2.2 "$FIXTURES/payloads/11.2.2" download
	given --from download --profile compiler
	lacks "$VERSIONS"/11.2.2/include/{npp.h,cublas_api.h}
	given 11.2 --with npp
	has "$VERSIONS"/11.2.2/include/npp.h
}

@test "an old release and an old cuDNN come by version, from the tables" {
	local cuda=cuda/10.2/Prod/local_installers/cuda_10.2.89_linux.run cudnn=redist/cudnn/v7.6.5/cudnn.tgz platform
	platform=$(cudaenv install 12.4 --dry-run --json | jq -r '.[0].platform')
	own_mirror
	mkdir -p "$T/mirror/${cuda%/*}" "$T/mirror/${cudnn%/*}" "$T/data"
	runfile 10.2.89 "$FIXTURES/payloads/10.2.89" "$T/mirror/$cuda"
	cp "$FIXTURES"/files/*.tgz "$T/mirror/$cudnn"
	serve "$T/mirror"
	export CUDAENV_SOURCE=$URL/good
	row() { printf '%s\t%s\t%.64s\t%s\n' "$1" "$platform" "$(sha256sum "$T/mirror/$2")" "$URL/compute/$2"; }
	{ printf 'version\tplatform\tsha256\turl\n'; row 10.2.89 $cuda; } >"$T/data/runfiles.tsv"
	{ printf 'version\tcuda\tplatform\tsha256\turl\n'; row $'7.6.5.32\t10.2' $cudnn; } >"$T/data/cudnn-archives.tsv"
	CUDAENV_DATA=$T/data expect 0 'cudaenv use 10.2.89-cudnn7.6.5' install 10.2 --cudnn 7
	echo 10.2-cudnn7 >.cuda-version
	export CUDAENV_DATA=$T/data CUDAENV_ROOT=$T/second
	cudaenv lock
	cudaenv mirror "$T/copy"
	expect 0 'cudaenv use 10.2.89-cudnn7.6.5' install --locked --offline --source "$T/copy"
}

@test "the built-in tables pair TensorFlow 1.5's CUDA and cuDNN" {
	expect_json install 9.0 --cudnn 7.0 --platform linux-x86_64 --dry-run '.[0].archives[].url | sub(".*/"; "")' \
		'cudnn-9.0-linux-x64-v7.tgz cuda_9.0.176_384.81_linux-run'
}

@test "a wrong file gets an error that says what it is" {
	runfile 10.2.89 "$FIXTURES/payloads/10.2.89" whole
	head -c -100 whole >short
	expect 1 'truncated' install --from short
	{ head -c -100 whole; printf '%100s' ''; } >damaged
	expect 1 'MD5 checksum is wrong' install --from damaged
	echo '<html>403</html>' >page
	expect 1 'an HTML page' install --from page
	pack "$FIXTURES/bin" driver 'NVIDIA Accelerated Graphics Driver for Linux-x86_64 550.54'
	expect 1 "runfile of NVIDIA's driver" install --from driver
	pack "$FIXTURES/bin" game 'A game'
	expect 1 'holds no CUDA toolkit' install --from game
	expect 1 'holds CUDA 10.2.89, not 11.2' install 11.2 --from whole
	expect 2 'use --from' install ./whole
	installed
}
