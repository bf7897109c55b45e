#!/usr/bin/env bats
load windows

@test "an install over HTTP gives NVIDIA's layout with no symbolic links, under LOCALAPPDATA, and survives a stall" {
	unset CUDAENV_ROOT
	serve "$STAND_INS/mirror"
	CUDAENV_TIMEOUT=1 expect 0 'cudnn    skipped  this prefix'"'"'s 9.1.0 loads' install 12.4 --cudnn 9 --source "$URL/stalls"
	assert_output --partial 'compile  skipped  there is no MSVC here'
	cd "$C"/users/*/AppData/Local/cudaenv/versions/12.4.1-cudnn9.1.0
	has bin/nvcc.exe bin/cudnn64_9.dll lib/x64/cudnn.lib include/ünï.h
	assert_equal "$(stat -c %h include/ünï.h) $(find ../.. -type l | wc -l)" '1 0'
	expect_json info 12.4 '.platform, .checks[0].status' 'windows-x86_64 passed'
	cd "$T"
	cudaenv uninstall 12.4
	cudaenv gc
	assert_equal "$(find "$C"/users/*/AppData/Local/cudaenv/{versions,store} -mindepth 1)" ''
}

# Wine checks no certificate by its own store, and admits none by a file.
@test "HTTPS carries an install, and CURL_CA_BUNDLE is asked" {
	local name
	for name in other server; do
		openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -keyout - >"$T/$name.pem" 2>/dev/null
	done
	serve "$STAND_INS/mirror" "$T/server.pem"
	CURL_CA_BUNDLE=$(win "$T/other.pem") expect 1 'certificate is not trusted' install 12.4 --source "$URL/good"
	expect 0 'is installed' install 12.4 --source "$URL/good"
}

@test "an install that is killed leaves no prefix, and the next goes on from its bytes" {
	serve "$STAND_INS/mirror"
	"$WINE" "$PROGRAMS/cudaenv.exe" install 12.4 --source "$URL/stalls" 3>&- &
	wait_for compgen -G "$ROOT/store/.*cudaenv-new"
	wait_for test -s "$(compgen -G "$ROOT/downloads/????????????*" | head -n 1)"
	kill -KILL $!
	wait $! || true
	installed ''
	given 12.4 --source "$URL/good"
	grep -q '^/good/.*zip 200$' "$T/requests"
	expect 0 'match their checksums' verify 12.4 --files
}

@test "a root with spaces, other letters and more than 260 characters works" {
	use_root "$T/Jürgen & Łucja 日本/$(printf 'long name %0100d/' 1 2 3)root"
	cp "$STAND_INS/cudnn.zip" 'mein cüdnn.zip'
	given 12.4 --cudnn '.\mein cüdnn.zip'
	installed 12.4.1-cudnn9.2.0
	assert_equal "$(cudaenv prefix 12.4)" "$CUDAENV_ROOT\\versions\\12.4.1-cudnn9.2.0"
	# Wine turns a short name back into the long one.
	expect 126 'more than 260 characters' exec 12.4 -- nvcc --version
	expect 0 '9.2.0 loads' verify 12.4 --files
	cudaenv uninstall 12.4
	lacks "$VERSIONS/12.4.1-cudnn9.2.0"
}

@test "no archive escapes or collides" {
	given 12.4
	local before name
	before=$(find "$T" -type f | sort)
	for name in 'a\..\..\..\..\x' C:/x 'include/a.h:stream' include/aux.h 'include/a.' 'include/A.h'; do
		python3 - "$name" <<-END
			import sys, zipfile
			with zipfile.ZipFile("$BATS_FILE_TMPDIR/bad.zip", "w") as archive:
			    for name in "bin/cudnn64_9.dll", "include/a.h", sys.argv[1]:
			        archive.writestr(zipfile.ZipInfo("cudnn/" + name), "text")
		END
		expect 1 'cannot unpack bad.zip' install 12.4 --cudnn "$(win "$BATS_FILE_TMPDIR/bad.zip")"
		assert_output --regexp 'backslash|colon|device|dot or space|letter case'
	done
	assert_equal "$(find "$T" -type f | sort)" "$before"
}

@test "a DLL in use stops uninstall and changes with a clear error, and the prefix stays whole" {
	given 12.4
	wine "$STAND_INS/tool.exe" hold "$(win "$VERSIONS/12.4.1/bin/cublas64_12.dll")" "$(win "$T/held")" 3>&- &
	wait_for test -e "$T/held"
	expect 1 'a running program is using' uninstall 12.4
	assert_output --partial cublas64_12.dll
	expect 1 'so nothing was changed' install 12.4 --without cublas
	expect 0 'files    passed' verify 12.4 --files
	rm "$T/held"
	wait $!
	expect 0 'removed 12.4.1' uninstall 12.4
}

@test "add, repair and gc change a prefix in place, and two installs take turns" {
	cudaenv install 12.4 --profile compiler --no-verify 3>&- &
	given 12.4 --profile compiler
	wait $!
	cudaenv global 12.4
	cudaenv add cublas
	echo edited >>"$VERSIONS/12.4.1/include/cuda.h"
	rm "$VERSIONS/12.4.1/bin/cublas64_12.dll"
	expect 3 'changed: include/cuda.h; missing: bin/cublas64_12.dll' verify
	expect 0 'is repaired' repair
	expect 0 'match their checksums' verify --files
}

@test "wheels give bin\\x64, and import libraries that link" {
	given 13.0 --source "$(win "$STAND_INS/wheels")"
	echo 'int cublasGetProperty(int, int *); int main(void) { int n; cublasGetProperty(2, &n); return n; }' >a.c
	x86_64-w64-mingw32-gcc-posix a.c -L"$VERSIONS/13.0.2/lib/x64" -lcublas
	expect 5 '' exec 13.0 -- ./a
}

@test "a toolkit in Program Files is adopted, and gains a cuDNN without being changed" {
	local toolkit="$C/Program Files/NVIDIA GPU Computing Toolkit/CUDA/v12.4" before
	given 12.4 --prefix 'C:\Program Files\NVIDIA GPU Computing Toolkit\CUDA\v12.4'
	rm -rf "$toolkit/.cudaenv"
	before=$(fingerprint "$toolkit")
	expect 0 'CUDA/v12.4 as 12.4.1' adopt
	expect 0 '9.2.0 loads' install 12.4 --cudnn "$(win "$STAND_INS/cudnn.zip")"
	cmp "$toolkit/bin/nvcc.exe" "$VERSIONS/12.4.1-cudnn9.2.0/bin/nvcc.exe"
	cudaenv uninstall --all
	assert_equal "$(fingerprint "$toolkit")" "$before"
}

@test "one lock serves Linux and Windows, whichever writes it, and Windows mirrors both" {
	linux() {
		CUDAENV_ROOT=$T/linux CUDAENV_SOURCE=$STAND_INS/mirror "$BUILD/cudaenv" "$@"
	}
	printf '12.4-cudnn9\r\n' | iconv -t UTF-16 >.cuda-version
	linux lock
	expect 1 "cudaenv lock --platform windows-x86_64" install --locked
	cudaenv lock --platform windows-x86_64
	mv .cuda-version.lock by-both
	linux lock --platform linux-x86_64,windows-x86_64
	cmp by-both .cuda-version.lock
	cudaenv mirror 'the mirror'
	given --locked --source 'the mirror'
	linux install --locked --no-verify --source "$PWD/the mirror" --host-compiler auto || [[ $? == 3 ]]
	has "$VERSIONS/12.4.1-cudnn9.1.0/bin/nvcc.exe" "$T/linux/versions/12.4.1-cudnn9.1.0/bin/nvcc"
}

@test "what has no meaning on Windows says so" {
	expect 2 'no meaning on Windows' modulefiles out
	expect 2 'no meaning on Windows' libs a.exe
	expect 2 'only Linux can unpack' install 12.4 --platform linux-x86_64 --prefix out
	expect 2 'reserved for a device' install 12.4 --name aux
	expect 1 'conda has no compiler' install 12.4 --host-compiler conda
	expect 1 'windows-x86_64' install 12.4 --source conda
	lacks out
}
