#!/usr/bin/env bats
# The tarball and the wheel, as `make check-portable` has just made them.
load ../support/common

unpack() {
	tar -C "$T" -xf "$BUILD"/cudaenv-*-linux-*.tar.gz
	mv "$T"/cudaenv-*-linux-* "$T/portable"
	PATH=$T/portable/bin:$PATH
}

@test "the tarball is at most 6 MB, and carries its libraries' licences" {
	(($(stat -c %s "$BUILD"/cudaenv-*-linux-*.tar.gz) <= 6000000))
	unpack
	for library in archive bzip2 curl isa-l jansson keyutils krb5 lzma nghttp2 openssl sqlite yaml zlib zstd; do
		[[ $(find "$T"/portable/share/doc/libraries/*"$library"* -type f -size +0) ]]
	done
}

@test "it needs glibc 2.17 and no other library of the machine, and names no path of its toolchain" {
	unpack
	local files=("$T"/portable/bin/* "$T"/portable/lib/cudaenv/*) soname
	assert_equal "$(readelf --version-info "${files[@]}" | grep -o 'GLIBC_[^ )]*' | sort -V | tail -n 1)" GLIBC_2.17
	for soname in $(readelf --dynamic "${files[@]}" | sed -n 's/.*NEEDED.*\[\(.*\)\]/\1/p'); do
		[[ $soname =~ ^(ld-linux|lib(c|m|dl|rt|pthread|resolv)\.so) ]] || has "$T/portable/lib/cudaenv/$soname"
	done
	run -1 grep -rlF "$TOOLCHAIN" "$T/portable"
}

@test "under glibc 2.17 itself it installs over HTTPS, and runs a kernel through the driver" {
	unpack
	local glibc=("$TOOLCHAIN"/*-conda-linux-gnu/sysroot/lib64) cc=("$TOOLCHAIN"/bin/*-conda-linux-gnu-gcc)
	# shellcheck disable=SC2016
	"$TOOLCHAIN/bin/patchelf" --set-interpreter "$(echo "${glibc[0]}"/ld-linux*)" \
		--force-rpath --set-rpath "${glibc[0]}"':$ORIGIN/../lib/cudaenv' "$T"/portable/bin/cudaenv
	LD_DEBUG=libs cudaenv --version 2>&1 | grep -q "calling init: ${glibc[0]}/libc.so.6"
	mkdir "$T/driver"
	"${cc[0]}" -shared -fPIC "$SUPPORT/driver.c" -o "$T/driver/libcuda.so.1"
	machine 580.95.05 13000 9.0=H100
	export LD_LIBRARY_PATH=$T/driver
	openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1 \
		-keyout "$T/key" -out "$T/certificate" 2>/dev/null
	cat "$T/key" "$T/certificate" >"$T/server.pem"
	serve "$FIXTURES/mirror" "$T/server.pem"
	expect 1 'is not trusted by /etc/' install 12.4 --source "$URL/good"
	CURL_CA_BUNDLE=$T/certificate expect 0 'run      passed' install 12.4 --profile compiler --source "$URL/good"
	expect 0 'match their checksums' verify 12.4 --files
}

@test "pip installs the wheel, and shims and a shell's hook survive a reinstall" {
	python3 -m venv "$T/venv"
	local pip=("$T/venv/bin/pip" install --quiet --no-index --disable-pip-version-check "$BUILD"/cudaenv-*.whl)
	"${pip[@]}"
	PATH=$T/venv/bin:$PATH
	given 12.4 13.0
	# shellcheck disable=SC2016 # For the inner shell.
	run -0 bash -c 'eval "$(cudaenv init bash)" && "$@" --force-reinstall && cudaenv use 13.0 && nvcc --version' - "${pip[@]}"
	assert_output --partial 'release 13.0'
	rm -r "$T/venv"
	CUDAENV_VERSION=12.4 run -0 "$CUDAENV_ROOT/shims/nvcc" --version
	assert_output --partial 'release 12.4'
}
