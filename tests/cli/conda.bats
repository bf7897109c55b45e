#!/usr/bin/env bats
load ../support/common

calls() {
	grep -c -e "$1" "$HOME/conda.log" || true
}

condarc() {
	echo "$1" >"$HOME/.condarc"
	: >"$HOME/conda.log"
}

# Lists a package that can be planned with but not fetched: also_listed NAME VERSION DEPENDENCY...
also_listed() {
	jq -nc --arg sha256 "$(echo "$*" | sha256sum | cut -c -64)" '$ARGS.positional as [$name, $version] |
		{$name, $version, $sha256, build: "h0_0", depends: $ARGS.positional[2:]}' --args "$@" >>"$HOME/records"
}

is_gone() {
	[[ ! -e /proc/$1 || $(cut -d ' ' -f 3 "/proc/$1/stat") == Z ]]
}

is_stored() {
	[[ -n $(find "$CUDAENV_ROOT/store" -path '*-base/files/*' -name "$1" -not -path '*/.*' 2>/dev/null) ]]
}

@test "conda gives a standard toolkit, each package held to the minor" {
	for manner in plain mamba conda; do
		FAKE_CONDA=$manner expect 0 'cudaenv use 12.4-cudnn9.10.2' install 12.4 --cudnn 9 --source conda
		expect_json info 12.4 '.components[].version' '12.4.7 12.4.7 12.4.7 9.10.2.1 12.4.7'
		has "$VERSIONS"/12.4-cudnn9.10.2/{lib64/libcudnn.so,include/cuda.h,licenses/cuda_nvcc/LICENSE}
		assert_equal "$(find "$CUDAENV_ROOT" -name '*.conda' -o -name '*post-link*')" ''
		rm -r "$CUDAENV_ROOT"
	done
	expect_json list --remote --source conda '.[].version' '11.8 12.4 12.9'
}

@test "a prefix from conda grows from conda" {
	given 12.9 --source conda --profile compiler
	given 12.9 --with cublas,nccl --source conda
	has "$VERSIONS"/12.9/lib64/lib{cublas,nccl}.so
	expect 1 'which came from conda' install 12.9 --with npp
}

@test "before 12 conda has libraries but no nvcc" {
	expect 1 '--profile runtime' install 11.8 --source conda
	given 11.8 --source conda --profile runtime
	has "$VERSIONS"/11.8/lib64/libcudart.so.11
}

@test "a package is checked against its SHA-256" {
	FAKE_CONDA=corrupt expect 1 'wrong SHA-256' install 12.4 --source conda
	installed
}

@test "conda stands in for a source that is out of reach, but not for an exact release or a lock" {
	echo 12.4 >.cuda-version
	cudaenv lock
	export CUDAENV_SOURCE='http://127.0.0.1:1 conda'
	expect 1 'cannot reach' install --locked
	expect 1 'cannot reach' install 12.4.1
	expect 1 'cannot provide the exact release' install 12.4.1 --source conda
	expect 0 'trying conda' install 12.9
}

@test "NCCL comes from conda, whatever the toolkit's source" {
	expect 1 'add another source' install 12.4 --with nccl
	given 12.4 --with nccl --source "$FIXTURES/mirror" --source conda
	has "$VERSIONS"/12.4.1/lib64/libnccl.so.2
}

@test "a client that fails, or none, is said, without its secrets" {
	for manner in plain mamba conda; do
		FAKE_CONDA="$manner unreachable" expect 1 'could not search conda-forge' install 12.4 --source conda
		assert_output --partial 'cannot reach https://channel.invalid'
		refute_output --partial s3cr3t
	done
	run -1 env -u CUDAENV_CONDA -u MAMBA_EXE -u CONDA_EXE PATH="$BUILD" cudaenv install 12.4 --source conda
	assert_output --partial 'no conda client'
}

@test "a failed download names the package that the client names, and no other" {
	for manner in plain mamba; do
		FAKE_CONDA="$manner no-cccl" expect 1 'could not download cuda-cccl_linux' install 12.4 --source conda
		assert_output --partial 'HTTP 404 for url <https://channel.invalid/.../cuda-cccl'
	done
	FAKE_CONDA=picky expect 1 'could not download 4 packages (status 1): nothing provides' install 12.4 --source conda
	installed
}

@test "of packages whose newest builds disagree, a set that agrees is taken" {
	local minor='cuda-version >=12.4,<12.5.0a0' filter='.[].archives[].url | select(test("nvcc|shmem|cudnn"))'
	also_listed cuda-nvcc-impl 12.4.9 "$minor" 'cuda-nvcc-tools 12.4.9'
	also_listed cuda-nvcc-impl 12.4.8 "$minor" 'cuda-nvcc-tools 12.4.8'
	also_listed cuda-nvcc-tools 12.4.8 "$minor"
	also_listed cuda-nvcc-tools 12.4.10 "$minor"
	# Parts that only other releases of a library have.
	also_listed libnvshmem3 3.5.19
	also_listed libnvshmem-dev 3.5.19 'libnvshmem3 3.5.19'
	also_listed libnvshmem-static 3.4.5 'libnvshmem-dev 3.4.5'
	also_listed libcudnn 9.20.0.1
	expect_json install 12.4-cudnn9.10-nvshmem --source conda --dry-run "$filter | .[6:-5]" \
		'cuda-nvcc-impl=12.4.8 cuda-nvcc-tools=12.4.8 cudnn=9.10.2.1 libnvshmem-dev=3.5.19 libnvshmem3=3.5.19'
}

@test "a library's release that lacks its headers is passed over" {
	also_listed cusparselt 0.7.0.0
	also_listed cusparselt 0.8.1.1
	also_listed libcusparse 12.3.1 'cuda-version >=12.4,<12.5.0a0'
	also_listed libnvjitlink 12.4.1 'cuda-version >=12.4,<12.5.0a0'
	also_listed cuda-nvrtc 12.4.1 'cuda-version >=12.4,<12.5.0a0'
	expect 0 conda:cusparselt=0.7.0.0 install 12.4-cusparselt --source conda --dry-run
	also_listed cusparselt-dev 0.8.1.1 'cusparselt 0.8.1.1'
	expect 0 conda:cusparselt-dev=0.8.1.1 install 12.4-cusparselt --source conda --dry-run
}

@test "--static says which libraries conda-forge has none for" {
	expect 0 "conda-forge's nccl comes without static libraries" \
		install 12.4-nccl --static --profile compiler --source conda --dry-run
}

@test "a lock installs in an empty root, whatever the client's solver and the user's pins say" {
	echo 12.4 >.cuda-version
	cudaenv lock --source conda
	condarc '{"pinned_packages": ["cuda-version 11.*"]}'
	FAKE_CONDA='mamba picky' given --locked
	assert_equal "$(calls ^search) $(calls ^create)" '1 1'
	has "$VERSIONS"/12.4/lib64/libcublas.so
}

@test "a wrapper that tells its settings may still take one pattern alone, and no explicit file" {
	condarc '{"pinned_packages": ["cuda-version 11.*"]}'
	FAKE_CONDA='conda one-pattern no-files' given 12.4 --source conda
	FAKE_CONDA='mamba one-pattern no-files' given 12.9 --source conda
	has "$VERSIONS"/12.{4,9}/lib64/libcublas.so
}

@test "a minor whose compiler is only partly there is not listed" {
	also_listed cuda-nvcc-impl 13.3.1 'cuda-version >=13.3,<13.4.0a0' 'cuda-nvcc-tools 13.3.1'
	expect_json list --remote --source conda '.[].version' '11.8 12.4 12.9'
}

@test "a lock's package cannot be an option of the client" {
	echo 12.4 >.cuda-version
	cudaenv lock --source conda
	sed -i 's/conda:libcublas/conda:--libcublas/' .cuda-version.lock
	expect 1 'names no conda package' install --locked
}

@test "right files in the user's cache are used, and the cache stays as it was" {
	local nested=$HOME/pkgs/https/channel.invalid/conda-forge/noarch before
	mkdir -p "$nested"
	cp "$FIXTURES"/conda/libcublas-12.4* "$HOME/pkgs"
	cp "$FIXTURES"/conda/cuda-cccl*-12.4* "$nested"
	echo damaged >"$HOME/pkgs/cuda-cudart-12.4.7-h0_0.conda"
	before=$(fingerprint "$HOME/pkgs")
	FAKE_CONDA=conda given 12.4 --source conda
	assert_equal "$(calls ^search)" 1
	assert_equal "$(calls ^fetch) $(calls '^fetch.*cudart') $(calls '^fetch.*nvcc')" '2 1 1'
	assert_equal "$(fingerprint "$HOME/pkgs")" "$before"
}

@test "a package that the user's cache has only unpacked is fetched again" {
	mkdir -p "$HOME/pkgs/libcublas-12.4.7-h0_0"
	FAKE_CONDA=conda given 12.4 --source conda
	has "$VERSIONS"/12.4/lib64/libcublas.so
}

@test "a mirror among the user's channels is used" {
	export FAKE_CONDA=mamba
	condarc '{"channels": ["bioconda", "https://mirror.invalid/cloud/conda-forge/", "conda-forge"]}'
	given 12.4 --source conda
	assert_equal "$(calls '^search.* -c https://mirror.invalid/cloud/conda-forge/$')" 1
	assert_equal "$(calls '^fetch https://mirror.invalid/cloud/conda-forge/linux-64/')" 4
	# The client tells no token, so it is left to its own list.
	condarc '{"channels": ["https://mirror.invalid/t/s3cr3t/conda-forge"]}'
	given 12.9 --source conda
	assert_equal "$(calls ^search) $(calls override-channels)" '1 0'
}

@test "a named channel serves the toolkit and g++, and its secrets are neither shown nor stored" {
	local channel=https://me:s3cr3t@mirror.invalid/t/s3cr3t/cuda
	FAKE_CONDA=mamba expect 0 'from conda:https://mirror.invalid/...' \
		install 12.4 --source "conda:$channel" --host-compiler conda --no-verify
	refute_output --partial s3cr3t
	assert_equal "$(calls "^fetch $channel/linux-64/") $(calls "^create.*gxx.* -c $channel")" '4 1'
	run -1 grep -r s3cr3t "$CUDAENV_ROOT"
	expect 2 "a channel's URL, folder or name" install 12.9 --source conda:
}

@test "a channel that is a folder is read in place, offline too" {
	mkdir channel
	cp -r "$FIXTURES/conda" channel/noarch
	given 12.4 --source conda:channel --offline
	assert_equal "$(calls "^search cuda.* -c $PWD/channel") $(calls ^create)" '1 0'
	expect 1 'there is no folder' install 12.9 --source conda:./elsewhere
}

@test "g++ outlives the client's cache, whatever links and pins the user prefers" {
	condarc '{"always_softlink": true, "pinned_packages": ["gcc 4.*"]}'
	FAKE_CONDA=conda given 12.4 --host-compiler conda
	has "$CUDAENV_ROOT"/compilers/gxx-11-conda/bin/*g++
}

@test "a library that the channel lacks is missing, in newer conda's words too" {
	FAKE_CONDA=conda expect 1 'conda has no NVSHMEM' install 12.4 --with nvshmem --source conda
	refute_output --partial 'could not search'
}

@test "packages are unpacked as they arrive, shown by component, and the client is not waited for" {
	FAKE_CONDA='mamba stalls unpacks' python3 "$SUPPORT/terminal.py" \
		cudaenv install 12.4 --source conda --no-verify >"$T/screen" 3>&- &
	wait_for is_stored nvcc
	sleep 0.3
	touch "$HOME/go-on"
	wait $!
	run cat "$T/screen"
	assert_output --regexp 'libcublas +\[ *=* *\] 100 B/'
	refute_output --partial cuda-nvcc-impl
	is_gone "$(cat "$HOME/conda.pid")"
	lacks "$CUDAENV_ROOT/downloads/clients"
}

@test "the client dies with cudaenv, and the next run fetches only the rest" {
	FAKE_CONDA='mamba stalls' cudaenv install 12.4 --source conda --no-verify 3>&- &
	wait_for is_stored nvcc
	kill -KILL $!
	wait_for is_gone "$(cat "$HOME/conda.pid")"
	installed
	condarc '{}'
	FAKE_CONDA=mamba given 12.4 --source conda
	assert_equal "$(calls '^fetch.*nvcc') $(calls '^fetch.*cublas')" '0 1'
}

@test "the space check counts what the client needs, before it starts" {
	echo 12.4 >.cuda-version
	cudaenv lock --source conda
	sed -i -E '/conda:libcublas/s/([[:space:]])[0-9]+([[:space:]][0-9a-f]{64})/\11073741824\2/' .cuda-version.lock
	mkdir -p "$CUDAENV_ROOT"
	# shellcheck disable=SC2016
	unshared --mount 'mount -t tmpfs -o size=3g none "$CUDAENV_ROOT"; cudaenv install --locked'
	assert_failure
	assert_output --partial '4.5 GiB'
	assert_equal "$(calls ^create)" 0
}

@test "a component that conda and pypi never have is not blamed on the CUDA version" {
	export CUDAENV_SOURCE='conda pypi'
	given 12.4 --profile compiler
	expect 1 'nsys is not available from conda or pypi, for any CUDA version' install 12.4 --with nsys
	assert_output --partial 'add --source nvidia'
	refute_output --partial 'has no CUDA'
	CUDAENV_SOURCE='' expect 1 'cannot reach http://127.0.0.1:1' install 12.4 --with nsys
}
