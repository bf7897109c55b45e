#!/usr/bin/env bats
load ../support/common

from() {
	CUDAENV_SOURCE=$URL/$1 expect "$2" "$3" install 12.4 --profile compiler --no-verify
}

# Leaves so many bytes of the compiler's archive as an unfinished download.
partial() {
	local file
	file=$(archive 'cuda_nvcc-linux*12.4.1-*')
	PARTIAL=$CUDAENV_ROOT/downloads/$(sha256sum <"$file" | cut -c-64)
	head -c "$1" "$file" | write "$PARTIAL"
}

certificate() {
	openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test \
		-addext subjectAltName=IP:127.0.0.1 -keyout "$T/key" -out "$T/ca.pem" 2>/dev/null
	cat "$T/key" "$T/ca.pem" >"$T/server.pem"
}

@test "servers that drop, stall, redirect or fail half their requests are outlasted" {
	serve
	for manner in drops stalls moved flaky; do
		CUDAENV_TIMEOUT=1 from $manner 0 'is installed'
		rm -r "$CUDAENV_ROOT"
	done
	grep -q '^/drops/.*tar.xz 600$' "$T/requests"
}

@test "a partial download survives every answer to Range" {
	serve
	for manner in good ignores_range wrong_range short_range refuses_range; do
		partial 400
		from $manner 0 'is installed'
		grep -q "^/$manner/.*cuda_nvcc.* 400$" "$T/requests"
		lacks "$PARTIAL"
		rm -r "$CUDAENV_ROOT"
	done
}

@test "a whole partial needs no request, and a wrong one is fetched anew" {
	serve
	partial 1M
	from good 0 'is installed'
	run ! grep cuda_nvcc "$T/requests"
	rm -r "$CUDAENV_ROOT"
	partial 400
	printf 'garbage' >>"$PARTIAL"
	from good 0 'is installed'
}

@test "what is not the archive is refused, and named" {
	serve
	from html 1 'is an HTML page, not the archive'
	from corrupt 1 'wrong SHA-256'
	from endless 1 'too long'
	assert_equal "$(find "$CUDAENV_ROOT" -type f -size +100k -o -name files)" ''
	from loop 1 'redirects'
	from portal 1 'an HTML page'
	installed
}

@test "a private certificate authority is honoured, and HTTPS never steps down" {
	certificate
	serve "$FIXTURES/mirror" "$T/server.pem"
	CUDAENV_SOURCE="$URL/good $FIXTURES/mirror" expect 1 'certificate is not trusted by /' install 12.4
	SSL_CERT_FILE=$T/ca.pem from moved 1 'from HTTPS to HTTP'
	CURL_CA_BUNDLE=$T/ca.pem from good 0 'is installed'
	SSL_CERT_FILE=$T/ca.pem expect 0 13.0.2 list --remote --source "$URL/good"
}

@test "a proxy is honoured" {
	serve
	http_proxy=$URL expect 0 'is installed' install 12.4 --source http://127.0.0.1:1/good
	grep -q '^http://127.0.0.1:1/good/.*tar.xz' "$T/requests"
}

@test "credentials reach the server, and nothing that is shown or stored" {
	serve
	local source=${URL/\/\//\/\/user:s3cret@}
	export CUDAENV_SOURCE=$source/private
	from private 1 401
	echo 12.4 >.cuda-version
	{
		cudaenv install --dry-run --json
		cudaenv install
		cudaenv info --json
		cudaenv lock
		cudaenv mirror copy
		cudaenv list
		cudaenv install 13.0 --source "$source/corrupt" || cudaenv install 12.7 || true
	} >output 2>&1
	grep -q 'has no CUDA 12.7' output
	run ! grep -r s3cret . "$CUDAENV_ROOT"
}

@test "a refused or walled manifest never means an older release" {
	own_mirror
	serve "$T/mirror"
	touch "$T/mirror/cuda/redist/redistrib_12.4.1.json.refused"
	from good 1 'redistrib_12.4.1.json: the server answered 403'
	expect 1 'answered 403' install 12.4.1 --source "$URL/good"
	rm "$T"/mirror/cuda/redist/*.refused
	echo '<html>Log in</html>' >"$T/mirror/cuda/redist/redistrib_12.4.1.json"
	from good 1 'login page'
	installed
}

@test "a bucket, which answers 403 for what it lacks, serves as a mirror" {
	cudaenv mirror www 12.4
	serve "$PWD/www"
	from bucket 0 'is installed'
	expect 1 'has no CUDA 12.7.1' install 12.7.1 --source "$URL/bucket"
	expect 1 'answered 403' install 12.4-cudnn9 --source "$URL/bucket"
	expect 0 'as if it had no cudnn' install 12.4-cudnn9.10.2 --no-verify --source "$URL/bucket $FIXTURES/mirror"
}

@test "a manifest that is published anew is read anew, and the cached one serves when nobody answers" {
	own_mirror
	serve "$T/mirror"
	from good 0 'is installed'
	cudaenv uninstall 12.4
	python3 "$SUPPORT/bad_archive.py" "$T/mirror" blocks "$T"
	from good 0 'is installed'
	has "$VERSIONS/12.4.1/include/noise"
	cudaenv uninstall 12.4
	http_proxy=http://127.0.0.1:1 expect 0 'is installed' install 12.4.1 --profile compiler --no-verify --source "$URL/good"
}

@test "a refusal is named, with what to do about it" {
	serve
	from 401 1 .netrc
	from 403 1 'answered 403'
	assert_output --partial 'password or token'
	http_proxy=$URL expect 1 'proxy requires a login' install 12.4 --source http://127.0.0.1:1/407
}

@test "a source that only answers 503, or nothing, counts as unreachable" {
	serve
	CUDAENV_TIMEOUT=1 expect 0 "answered 503; trying $FIXTURES/mirror" \
		install 12.4 --dry-run --source "$URL/503" --source "$FIXTURES/mirror" &
	local other=$!
	CUDAENV_TIMEOUT=1 expect 0 "trying $FIXTURES/mirror" \
		install 12.4 --dry-run --source "$URL/mute" --source "$FIXTURES/mirror"
	wait $other
}

@test "an outage in mid-archive is announced and waited out, but not for ever" {
	serve
	cudaenv install 12.4 --profile compiler --no-verify --source "$URL/outage" >output 2>&1 3>&- &
	local install=$!
	wait_for grep -q 'trying again for up to 60 seconds' output
	touch "$T/go"
	wait $install
	assert_equal "$(grep -c 'trying again' output)" 1
	rm "$T/go"
	CUDAENV_TIMEOUT=1 expect 1 'cannot reach' install 13.0 --profile compiler --source "$URL/outage"
}

@test "the next source is tried when one cannot be reached, and not when it has wrong bytes" {
	serve
	expect 0 "trying $FIXTURES/mirror" install 12.4 --source http://127.0.0.1:1 --source "$FIXTURES/mirror"
	expect 1 'wrong SHA-256' install 13.0 --source "$URL/corrupt" --source "$FIXTURES/mirror"
	expect 1 'cannot reach' install 13.0 --source http://127.0.0.1:1
}

@test "the index is live: a new release needs no new cudaenv" {
	own_mirror
	serve "$T/mirror"
	export CUDAENV_SOURCE=$URL/good
	given latest
	cp "$T"/mirror/cuda/redist/redistrib_{13.0.2,14.1.0}.json
	expect 0 'cudaenv use 14.1.0' install latest --upgrade --no-verify
}

@test "Ctrl-C ends a stalled download, and keeps its bytes for the next run" {
	serve
	export CUDAENV_SOURCE=$URL/stalls CUDAENV_TIMEOUT=600
	env --default-signal=INT cudaenv install 12.4 --profile compiler 3>&- &
	local install=$! status=0
	partials() { [[ $(find "$CUDAENV_ROOT/downloads" -maxdepth 1 -size 200c | wc -l) == 3 ]]; }
	wait_for partials
	kill -INT $install
	wait $install || status=$?
	assert_equal $status 130
	from stalls 0 'is installed'
	assert_equal "$(grep -c 'tar.xz 200$' "$T/requests")" 3
}
