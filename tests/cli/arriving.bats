#!/usr/bin/env bats
# Archives are decoded while they arrive, and nothing of them counts until the hash is right.
load ../support/common

# begin KIND MANNER: starts an install whose largest archive stops before its last byte.
begin() {
	rm -rf "$CUDAENV_ROOT" "$T/go"
	[[ -d $T/mirror ]] || own_mirror
	[[ -n ${SERVER-} ]] || serve "$T/mirror"
	python3 "$SUPPORT/bad_archive.py" "$T/mirror" "$1" "$T"
	HASH=$(sha256sum <"$T/mirror/cuda/redist/bad" | cut -c-64)
	cudaenv install 12.4 --profile compiler --no-verify --source "$URL/$2" >output 2>&1 3>&- &
	INSTALL=$!
}

staged() {
	find "$CUDAENV_ROOT/store" -path "*/.$HASH*" "$@" 2>/dev/null | grep -q .
}

half_decoded() {
	wait_for staged -name noise -size +1000k
}

finish() {
	local status=0
	touch "$T/go"
	wait "$INSTALL" || status=$?
	assert_equal "$status" "$1"
}

@test "an archive is decoded as it arrives, in blocks or as one, and is published only when whole" {
	for kind in blocks one-block; do
		begin $kind hold
		half_decoded
		lacks "$CUDAENV_ROOT/store/$HASH-base" "$VERSIONS/12.4.1"
		finish 0
		cmp "$T/noise" "$VERSIONS/12.4.1/include/noise"
	done
}

@test "a wrong last byte leaves nothing of the archive" {
	for kind in blocks one-block; do
		begin $kind wrong_end
		half_decoded
		finish 1
		grep -q 'wrong SHA-256' output
		assert_equal "$(find "$CUDAENV_ROOT" -name "*$HASH*")" ''
		installed
	done
}

@test "what was decoded of a wrong answer is not mixed with the right one" {
	begin blocks wrong_once
	half_decoded
	finish 0
	cmp "$T/noise" "$VERSIONS/12.4.1/include/noise"
}

@test "an install that is killed while it decodes resumes its download" {
	begin blocks hold
	half_decoded
	kill -KILL "$INSTALL"
	finish 137
	given 12.4 --profile compiler --source "$URL/good"
	grep -Eq '^/good/cuda/redist/bad [0-9]{7}$' "$T/requests"
	cmp "$T/noise" "$VERSIONS/12.4.1/include/noise"
	run ! staged
}

@test "an archive cannot fill the disk before its hash is known" {
	begin bomb wrong_end
	wait_for staged -name first
	sleep 0.1
	run ! staged -name x
	finish 1
	grep -q 'wrong SHA-256' output
}

@test "a large local file is hashed while it is unpacked, and a wrong hash is what is reported" {
	own_mirror
	python3 "$SUPPORT/bad_archive.py" "$T/mirror" blocks "$T"
	local file=$T/mirror/cuda/redist/bad
	HASH=$(sha256sum <"$file" | cut -c-64)
	# xz allows padding, so this one unpacks; the next does not.
	head -c 4 /dev/zero >>"$file"
	expect 1 'too long' install 12.4 --profile compiler --no-verify
	truncate -s -4 "$file"
	echo damage | dd of="$file" bs=1 seek=30000 conv=notrunc status=none
	expect 1 'wrong SHA-256' install 12.4 --profile compiler --no-verify
	assert_equal "$(find "$CUDAENV_ROOT/store" -name "*$HASH*")" ''
}
