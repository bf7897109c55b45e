#!/usr/bin/env bats
load ../support/common

# With little memory and time. AddressSanitizer reserves more address space than any cap allows.
# shellcheck disable=SC2120
capped() (
	ldd "$BUILD/cudaenv" | grep -q 'lib[at]san' || ulimit -v 600000
	ulimit -t 60
	exec cudaenv install 12.4 --profile compiler --no-verify --jobs 2 "$@"
)

hostile() {
	[[ -d $T/mirror ]] || own_mirror
	echo kept | write "$T/victim/kept"
	python3 "$SUPPORT/bad_archive.py" "$T/mirror" "$1" "$T/victim"
}

refused() {
	hostile "$1"
	run -1 capped
	assert_output --partial "$2"
	assert_equal "$(find "$T/victim" -type f -printf '%f %n')" 'kept 1'
	installed
}

manifest_refused() {
	jq "$1" "$FIXTURES/mirror/cuda/redist/redistrib_12.4.1.json" >"$T/mirror/cuda/redist/redistrib_12.4.1.json"
	run -1 capped
	assert_output --partial "$2"
}

@test "nothing is written outside the prefix" {
	refused dots 'lies outside the archive'
	refused absolute 'lies outside the archive'
	refused zip-dots 'lies outside the archive'
	refused relative-link 'leads outside the archive'
	refused through-link 'behind the file or link'
	refused hard-link 'is a hard link that leads outside'
	refused receipt 'reserved for cudaenv'
}

@test "a link to an absolute path is dropped, and nothing is written through it" {
	hostile absolute-link
	capped
	assert_equal "$(stat -c %F "$VERSIONS/12.4.1/door")" directory
	lacks "$T/victim/file"
}

@test "a chain of links stays inside the prefix" {
	hostile link-chain
	capped
	assert_equal "$(realpath -m "$VERSIONS/12.4.1/a/out")" "$VERSIONS/12.4.1/a/x"
}

@test "no devices, FIFOs, second copies or set-id bits" {
	refused fifo 'is a device or a FIFO'
	refused device 'is a device or a FIFO'
	refused twice "holds 'bin/x' twice"
	refused newline 'control character'
	hostile set-id
	capped
	assert_equal "$(stat -c %a "$VERSIONS/12.4.1/bin/su")" "$(stat -c %a "$VERSIONS/12.4.1/bin/nvcc")"
}

@test "the limits hold" {
	refused long-name 'longer than the limit'
	refused many-entries 'limit of 200000 entries'
	refused huge-member 'limit of 32 GiB'
	refused sparse 'limit of 32 GiB'
	refused dictionary 'limit of 128 MiB of memory'
	refused layers 'compressed more than once'
	refused cut 'truncated or damaged'
	hostile nested
	run -1 capped --source "$FIXTURES/mirror" --cudnn "$T/mirror/cuda/redist/bad"
	assert_output --partial 'nests archives deeper'
}

@test "a manifest is not trusted" {
	own_mirror
	manifest_refused '.cuda_nvcc.version = "../../x"' 'are not allowed in a path'
	manifest_refused '.cuda_nvcc[] |= (objects.sha256 = "../x")' 'no valid SHA-256'
	manifest_refused '.cuda_nvcc[] |= (objects.size = "-1")' 'not a number'
	manifest_refused '.cuda_nvcc[] |= (objects.relative_path = "a\nb")' 'are not allowed'
	manifest_refused '.cuda_nvcc[] |= (objects.relative_path = 7)' 'Expected string'
	manifest_refused '.padding = "x" * 9000000' 'larger than 8.0 MiB'
	manifest_refused '.padding = [range(30000) | {}]' 'limit of 50000 values'
	manifest_refused '[.]' 'not a manifest'
}
