#!/usr/bin/env bats
# What is requested, shown and stored of a source's address, and the default source.
load ../support/common

STORED=.local/state/cudaenv/sources

# Removes a header from the prefix and the store, so that repair has to download it.
damage() {
	rm -rf "$VERSIONS"/*/include/cuda.h "$CUDAENV_ROOT/store"
}

@test "with no source named, install, lock, add, mirror and repair use CUDAENV_NVIDIA_URL" {
	name_no_source
	echo 13 >.cuda-version
	expect 0 'installing 13.0.2 from nvidia' install --no-verify
	expect_json info '[.source, .components[].source] | unique[]' nvidia
	cudaenv lock
	cudaenv add cudnn --no-verify
	cudaenv mirror "$T/copy"
	damage
	cudaenv repair
	has "$VERSIONS"/13.0.2*/include/cuda.h
	CUDAENV_ROOT=$T/second given --locked
	CUDAENV_ROOT=$T/third CUDAENV_NVIDIA_URL=$T/copy given --locked --offline
	lacks "$HOME/$STORED"
}

@test "with CUDAENV_NVIDIA_URL set, nothing is requested from NVIDIA's hosts" {
	name_no_source
	URL=${CUDAENV_NVIDIA_URL%/good}
	# A request for an https address would reach this proxy, and fail there.
	export https_proxy=$URL
	given 12.4 --profile compiler
	sed -i "s|$URL/\.\.\.|https://developer.download.nvidia.com/compute|" "$VERSIONS"/*/.cudaenv/receipt
	damage
	cudaenv repair
	expect 1 'answered 404' install 9.0 --cudnn 7.0 --platform linux-x86_64 --prefix old
	expect 1 "$URL/.../cuda/9.0/Prod/local_installers/cuda_9.0.176_384.81_linux-run" \
		install 9.0 --platform linux-x86_64 --prefix old --source https://developer.download.nvidia.com/compute/
	CUDAENV_NVIDIA_URL=ftp://host expect 1 'CUDAENV_NVIDIA_URL must be' install 13.0
}

@test "every address in NVIDIA's manifests is requested unchanged" {
	[[ -n ${NVIDIA_MANIFESTS-} ]] || skip 'NVIDIA_MANIFESTS does not name a folder of manifests'
	unset CUDAENV_SOURCE
	python3 "$SUPPORT/every_address.py" "$NVIDIA_MANIFESTS" "$TOP/share/components.tsv"
}

@test "only a source's host is shown; the rest is in one private file, where add and repair find it" {
	mkdir "$T/www"
	ln -s "$FIXTURES/mirror" "$T/www/winter"
	ln -s "$FIXTURES/mirror"/* "$T/www"
	serve "$T/www"
	local source
	for source in "$URL/good/winter" "$URL/signed/?key=s3cret" "${URL/\/\//\/\/user:s3cret@}/private"; do
		{
			export CUDAENV_SOURCE=$source
			cudaenv install 12.4 --dry-run --json
			cudaenv install 12.4 --profile compiler --no-verify
			cudaenv mirror copy 12.4
			cudaenv install 12.7 || true
			unset CUDAENV_SOURCE
			cudaenv install 12.4 --with cublas --no-verify
			damage
			cudaenv repair
			cudaenv info 12.4 --json
		} >output 2>&1
		assert_equal "$(grep -rlE 'winter|s3cret' . "$CUDAENV_ROOT" "$HOME")" "$HOME/$STORED"
		assert_equal "$(stat -c %a "$HOME/$STORED" "$HOME/${STORED%/*}" | xargs)" '600 700'
		expect_json info 12.4 '.source, (.components[] | select(.name == "libcublas").url | sub("/libcublas/.*"; ""))' \
			"$URL/... $URL/.../cuda/redist"
		rm -r "$CUDAENV_ROOT" "$HOME/.local"
	done
}

@test "of several stored addresses on one host, the one that works is used" {
	serve
	given 12.4 --profile compiler --source "$URL/good"
	sed -i "1i$URL/403" "$HOME/$STORED"
	unset CUDAENV_SOURCE
	given 12.4 --with cublas
	damage
	cudaenv repair
}

@test "a user who has no stored address is told so, and the default sources are used" {
	serve
	given 12.4 --profile compiler --source "$URL/good"
	rm "$HOME/$STORED"
	unset CUDAENV_SOURCE
	damage
	expect 1 "the full address of $URL/... is not stored" repair
	CUDAENV_NVIDIA_URL=$FIXTURES/mirror cudaenv repair
}

@test "an old receipt's path is never shown, and the next writer moves it to the private file" {
	local data=$TOP/tests/data/format-1 name=12.4.1-cudnn9.10.2
	sed 's|example/compute|example/winter|' "$data/receipt" | write "$VERSIONS/$name/.cudaenv/receipt"
	sed 's|example/compute|example/winter|' "$data/inventory.sql" | sqlite3 "$CUDAENV_ROOT/inventory.db"
	touch -d @1 "$VERSIONS/$name/.cudaenv/receipt"
	sqlite3 "$CUDAENV_ROOT/inventory.db" \
		"UPDATE prefixes SET stamp = installed || ' $(stat -c %s "$VERSIONS/$name/.cudaenv/receipt") 1.0 $name'"
	expect 0 'https://mirror.example/...' info $name
	run -0 cudaenv info $name --json
	refute_output --partial winter
	cudaenv gc
	run -1 grep -r winter "$CUDAENV_ROOT"
	assert_equal "$(cat "$HOME/$STORED")" https://mirror.example/winter
	expect_json info $name '.files, .checks[1].status' '191 passed'
}

@test "repair still finds the source of an old receipt, even where its path was damaged" {
	serve
	given 12.4 --profile compiler --source "$URL/good"
	rm "$HOME/$STORED"
	sed -i "s|$URL/\.\.\.|$URL/good|; s|good/cuda/redist/cuda_cudart|good/cuda/redist/***|" "$VERSIONS"/*/.cudaenv/receipt
	unset CUDAENV_SOURCE
	damage
	cudaenv repair
	has "$VERSIONS"/12.4.1/include/cuda.h
	run -1 grep -rF -e /good -e '/***' "$CUDAENV_ROOT"/{versions,inventory.db}
}
