#!/usr/bin/env bats
load ../support/common

# A program that would leave a mark if it were run.
program() {
	[[ -d $VERSIONS ]] || given 12.4-cudnn9 13.0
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
	program -Wl,-z,nodefaultlib
	expect 0 'libcudart.so.12 is not found' libs program
	expect_json libs program '[.findings[].remedy] | unique[]' 'cudaenv use 12.4.1-cudnn9.10.2'
	linked libnppc.so.12
	program -Wl,-z,nodefaultlib -x none libnppc.so.12
	LD_LIBRARY_PATH=$OLD CUDAENV_VERSION=12.4 expect_json libs program '.findings[].remedy' 'cudaenv add npp'
	program -x none "$VERSIONS/13.0.2/lib64/libcublas.so"
	expect 0 'libcudart.so.12 and libcublas.so.13 are from different releases' libs program
	ln -s "$VERSIONS/13.0.2/lib64/libcudart.so.13" libcudart.so.12
	LD_LIBRARY_PATH=$PWD expect 0 'is a hand-made link to libcudart.so.13' libs program
}

@test "a file that is no program is named for what it is" {
	expect 1 'it is a script' libs "$SUPPORT/nvcc"
	head -c 100 /bin/sh >short
	expect 1 truncated libs short
}

# Makes FILE, a program or a library of that soname, from nothing but the linker's arguments.
linked() {
	local kind=()
	[[ $1 != *.so* ]] || kind=(-shared "-Wl,-soname,${1##*/}")
	mkdir -p "$(dirname "$1")"
	[[ -e $T/main.o ]] || cc -fPIC -c -x c - -o "$T/main.o" <<<'int main(void) { return 0; }'
	cc "${kind[@]}" "$T/main.o" -o "$1" -Wl,--no-as-needed "${@:2}"
}

# Copies the stand-in runtime into each folder.
runtimes() {
	[[ -e $T/libcudart.so.12 ]] || linked "$T/libcudart.so.12"
	local folder
	for folder; do
		install -D "$T/libcudart.so.12" "$folder/libcudart.so.12"
	done
}

# Checks that libs names the runtime in FOLDER for FILE, and that the real loader takes the same.
loads() {
	local real
	if [[ $1 == *.so* ]]; then
		real=$(ldd "./$1")
	else
		real=$(LD_TRACE_LOADED_OBJECTS=1 "./$1")
	fi
	real=$(grep -o '[^[:space:]]*libcudart.so.12 (' <<<"$real")
	assert_equal "$(realpath "${real% (}")" "$(realpath "$2/libcudart.so.12")"
	assert_equal "$(realpath "$(cudaenv libs "$1" | awk '$1 == "libcudart.so.12" { print $NF }')")" \
		"$(realpath "$2/libcudart.so.12")"
}

# The folders in which the loader looks for PROGRAM's runtime, by its RUNPATH.
searched() {
	LD_DEBUG=libs LD_TRACE_LOADED_OBJECTS=1 "./$1" 2>&1 | sed -n 's/.*search path=\(.*\)\t\t(RUNPATH.*/\1/p' |
		head -n 1 | tr : '\n' | awk '!seen[$0]++'
}

@test "a preloaded library stands in for its soname, and brings its own needs" {
	runtimes own first second
	linked program own/libcudart.so.12 -Wl,-rpath,"$PWD/own"
	linked libhook.so own/libcudart.so.12 -Wl,-rpath,"$PWD/second"
	linked plain
	export ASAN_OPTIONS=${ASAN_OPTIONS-}:verify_asan_link_order=0
	loads program own
	LD_PRELOAD=$PWD/first/libcudart.so.12 loads program first
	LD_PRELOAD="$PWD/libhook.so" loads program own
	LD_PRELOAD="$PWD/gone.so $PWD/libhook.so" loads plain second
	LD_PRELOAD=$PWD/first/libcudart.so.12 expect_json libs program '.libraries[].rule' LD_PRELOAD
	echo "$PWD/second/libcudart.so.12" | write "$CUDAENV_SYSROOT/etc/ld.so.preload"
	expect_json libs program '.libraries[] | .rule, .path' "ld.so.preload $PWD/second/libcudart.so.12"
}

@test "tokens and the processor's subfolders are those of this machine's loader" {
	runtimes
	# shellcheck disable=SC2016
	linked program "$T/libcudart.so.12" -Wl,--enable-new-dtags,-rpath,'$ORIGIN/$LIB:${ORIGIN}/${PLATFORM}/:$ORIGIN/$LIBS'
	local folder folders
	mapfile -t folders < <(searched program | grep -Ev '/tls/|v[34]$' | tac)
	assert [ "${#folders[@]}" -ge 3 ]
	runtimes "\$LIBS/glibc-hwcaps/unheard-of"
	for folder in "${folders[@]}"; do
		runtimes "$folder"
		loads program "$folder"
	done
}

@test "a link moves the origin of a library, but not that of a program" {
	runtimes real/deps view/deps
	linked real/libmodel.so real/deps/libcudart.so.12 -Wl,-rpath,"\$ORIGIN/deps"
	linked real/program real/deps/libcudart.so.12 -Wl,-rpath,"\$ORIGIN/deps"
	linked user real/libmodel.so -Wl,-rpath,"$PWD/view"
	ln -s ../real/{libmodel.so,program} view
	loads view/libmodel.so view/deps
	loads user view/deps
	loads view/program real/deps
}

@test "an RPATH serves what is loaded below it, unless that has a RUNPATH" {
	runtimes top own
	linked top/libmodel.so own/libcudart.so.12
	linked program top/libmodel.so -Wl,--disable-new-dtags,-rpath,"$PWD/top"
	loads program top
	linked top/libmodel.so own/libcudart.so.12 -Wl,--enable-new-dtags,-rpath,"$PWD/own"
	loads program own
}

@test "the cache gives the build for this processor" {
	runtimes cached{,/glibc-hwcaps/{x86-64-v2,x86-64-v4,unheard-of}}
	linked program cached/libcudart.so.12
	echo "$PWD/cached" >conf
	ldconfig -X -f conf -C cache
	# shellcheck disable=SC2016
	unshared --mount 'mount --bind cache /etc/ld.so.cache
		cudaenv libs program --json | jq -r ".libraries[].path"; ldd program | awk "/cudart/ { print \$3 }"'
	assert_line --index 0 --partial "$PWD/cached/"
	assert_line --index 1 "${lines[0]}"
}

@test "the loader passes over another processor's file, and stops at a broken one" {
	runtimes foreign good
	linked program good/libcudart.so.12
	printf '\026\0' | dd of=foreign/libcudart.so.12 bs=1 seek=18 conv=notrunc status=none
	LD_LIBRARY_PATH=foreign:good loads program good
	: >foreign/libcudart.so.12
	LD_LIBRARY_PATH=foreign:good run -127 ./program
	LD_LIBRARY_PATH=foreign:good expect_json libs program '.findings[].id' library-damaged
}

@test "a stub is known in a relative folder and behind a link, and not by a folder further up" {
	runtimes stubs stubs/lib
	linked program stubs/libcudart.so.12
	mkdir elsewhere
	ln -s ../stubs/libcudart.so.12 elsewhere
	local folder
	for folder in stubs ./stubs/ elsewhere; do
		LD_LIBRARY_PATH=$folder expect_json libs program '.findings[].id' stubs-on-path
	done
	LD_LIBRARY_PATH=$PWD/stubs/lib expect_json libs program '.findings | length' 0
}
