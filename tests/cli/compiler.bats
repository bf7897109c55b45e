#!/usr/bin/env bats
load ../support/common

# compilers NAME=MAJOR...: the only compilers that `only` lets cudaenv see.
compilers() {
	local each macro
	rm -rf "$T/compilers"
	for each; do
		macro=$([[ $each == clang* ]] && echo __clang_major__ || echo __GNUC__)
		printf '#!/bin/sh\necho "#define %s %s"\n' "$macro" "${each#*=}" | write "$T/compilers/${each%=*}"
	done
	ln -s /usr/bin/{python3,as,ld} "$T/compilers"
}

with_apt() {
	local name
	for name in apt-get apt-cache dpkg-deb; do
		ln -s "$SUPPORT/apt.py" "$T/compilers/$name"
	done
}

# variables SPEC [NAME=VALUE...]: CC, CXX, CUDAHOSTCXX and NVCC_CCBIN under exec, without their folders.
variables() {
	# shellcheck disable=SC2016
	env PATH="$BUILD:$T/compilers" "${@:2}" cudaenv exec "$1" -- \
		/bin/sh -c 'echo "$CC,$CXX,$CUDAHOSTCXX,$NVCC_CCBIN"' 2>"$T/note" | sed "s|$T/compilers/||g"
}

only() {
	run "-$1" env PATH="$BUILD:$T/compilers" cudaenv "${@:3}"
	assert_output --partial "$2"
}

wired() {
	expect_json info "$1" .host_compiler "$2"
}

@test "the newest g++ that fits is wired into the prefix" {
	compilers gcc=14 g++=14 g++-12=12 g++-11=11 g++-10=10 clang++=14
	only 0 "is gcc 14, and this toolkit accepts up to 11; nvcc will use $T/compilers/g++-11" install 11.8
	run -0 "$VERSIONS/11.8.0/bin/nvcc" --host
	assert_output "$T/compilers/g++-11"
	run ! grep -r -e compiler-bindir -e allow-unsupported "$CUDAENV_ROOT/store"
}

@test "the launcher yields to the user's own choice, and moves with its tree" {
	compilers gcc=14 g++=14 g++-11=11
	only 0 'with g++-11' install 12.4 --prefix "$T/a tree"
	only 0 'with g++-11' install 13.0 --host-compiler g++-11
	mv "$T/a tree" "$T/moved"
	ln -s "$T/moved/bin/nvcc" linked
	local wired=$T/compilers/g++-11 nvcc=$T/moved/bin/nvcc
	assert_equal "$(env -i "$nvcc" --host) $(./linked --host)" "$wired $wired"
	assert_equal "$("$nvcc" --host -ccbin gcc) $("$nvcc" --host --compiler-bindir=cc)" 'gcc cc'
	assert_equal "$(NVCC_PREPEND_FLAGS='-O3 -ccbin=gcc' "$nvcc" --host)" ''
	# nvcc reads this variable from 12.6.
	export NVCC_CCBIN=gcc
	assert_equal "$("$nvcc" --host),$("$VERSIONS/13.0.2/bin/nvcc" --host)" "$wired,"
	[[ $(stat -c %s "$nvcc") != "$(stat -c %s "$VERSIONS/13.0.2/bin/nvcc")" ]]
	assert_equal "$(cd "$CUDAENV_ROOT/shims" && echo *)" 'nvcc ptxas'
}

@test "the limit on clang is the header's test, not its message" {
	foreign_toolkit "$T/cuda" 12.4
	rm "$T/cuda/include/crt/host_config.h"
	printf '#if (__clang_major__ >= %s)\n#error clang version must be less than 16\n' 12 17 >"$T/cuda/include/crt/host_config.h"
	cudaenv adopt "$T/cuda" --name site
	compilers clang++-16=16 clang++-17=17
	only 1 'accepts clang up to 16' install site --name mine --host-compiler clang++-17
	only 0 'with clang++-16' install site --name mine --host-compiler clang++-16
}

@test "a prefix that names its compiler in nvcc.profile is reported, and fixed by install and by repair" {
	compilers gcc=14 g++=14 g++-11=11
	only 0 'with g++-11' install 11.8
	local command prefix=$VERSIONS/11.8.0
	for command in install repair; do
		write "$prefix/host/.forward" </dev/null
		sed -i "/^link\tinclude\t/i file\thost/.forward\t-\t0\t$(sha256sum </dev/null | cut -c -64)" "$prefix/.cudaenv/receipt"
		CUDAENV_VERSION=11.8 only 3 'cudaenv repair 11.8.0' doctor
		only 0 11.8.0 $command 11.8
		lacks "$prefix/host"
	done
}

@test "gcc-toolset and clang are found too" {
	compilers gcc=14 g++=14 clang++=14
	only 0 "nvcc will use $T/compilers/clang++" install 11.8
	install -D "$FIXTURES/bin/g++" "$CUDAENV_SYSROOT/opt/rh/gcc-toolset-11/root/usr/bin/g++"
	only 0 'gcc-toolset-11/root/usr/bin/g++' install 12.1
}

@test "if none fits and none can be downloaded, the install is kept, and the package is named" {
	export FAKE_CONDA=unreachable FAKE_APT=unreachable
	printf 'ID=ubuntu\nVERSION_ID="24.04"\n' | write "$CUDAENV_SYSROOT/etc/os-release"
	compilers gcc=13 g++=13
	with_apt
	only 3 'sudo apt install g++-11 && cudaenv repair 11.8.0' install 11.8
	assert_output --partial 'could not download a host compiler: apt-get download failed'
	refute_output --partial s3cr3t
	assert_equal "$(ls -A "$CUDAENV_ROOT/compilers")" ''
	installed 11.8.0
	compilers gcc=11
	printf 'ID=rocky\nID_LIKE="rhel centos"\nVERSION_ID="9.4"\n' | write "$CUDAENV_SYSROOT/etc/os-release"
	only 3 'dnf install gcc-toolset-13-gcc-c++' install 12.4
}

@test "if none fits, the distribution's is downloaded once, and gc frees it with its last prefix" {
	local folder=$CUDAENV_ROOT/compilers/gxx-11-apt
	compilers gcc=14 g++=14
	with_apt
	only 0 'downloading g++-11 with apt-get' install 11.8
	wired 11.8 "$folder/bin/g++-11"
	assert_equal "$(grep -c '^update' "$HOME/apt.log"),$(grep '^download' "$HOME/apt.log")" \
		'0,download g++-11 gcc-11 cpp-11 libgcc-11-dev libstdc++-11-dev'
	# With a dangling link, the linker would silently take the static library.
	assert_equal "$(realpath "$folder/lib/gcc/triplet/11/libstdc++.so")" \
		"$(realpath "$(cc -print-file-name=libstdc++.so.6)")"
	rm "$HOME/apt.log"
	only 0 "nvcc will use $folder/bin/g++-11" install 12.1 --offline
	only 0 'needed no repair' repair
	lacks "$HOME/apt.log" "$HOME/conda.log"
	cudaenv uninstall 11.8
	cudaenv gc
	has "$folder"
	cudaenv uninstall 12.1
	cudaenv gc
	lacks "$folder"
}

@test "apt's lists may be missing or old, and its packages split" {
	compilers gcc=14 g++=14
	with_apt
	for FAKE_APT in no-lists 'old-lists split'; do
		export FAKE_APT
		rm -rf "$CUDAENV_ROOT/compilers"
		only 0 "reading apt's package lists into a temporary folder" install 11.8
		assert_equal "$(ls -A "$CUDAENV_ROOT/compilers")" gxx-11-apt
	done
}

@test "conda-forge's is taken if the distribution's does not work" {
	compilers gcc=14 g++=14
	with_apt
	FAKE_APT=broken only 0 'downloading g++ 11 from conda-forge' install 11.8
	wired 11.8 "$CUDAENV_ROOT/compilers/gxx-11-conda/bin/g++-11"
	assert_equal "$(ls -A "$CUDAENV_ROOT/compilers")" gxx-11-conda
}

@test "--offline and --host-compiler system download nothing, and the prefix remembers the second" {
	compilers gcc=14 g++=14
	with_apt
	only 3 'the host compiler is unsuitable' install 11.8 --offline
	only 3 'the host compiler is unsuitable' install 12.1 --host-compiler system
	only 0 '' repair 12.1
	only 3 unsuitable install 12.1 --with npp
	lacks "$HOME/apt.log" "$HOME/conda.log"
	only 0 'with g++-12' install 12.1 --host-compiler auto
}

@test "a stand-alone tree keeps a downloaded compiler in itself" {
	compilers gcc=14 g++=14
	with_apt
	only 0 'with g++-11' install 11.8 --prefix "$T/tree"
	assert_equal "$("$T/tree/bin/nvcc" --host)" "$T/tree/.cudaenv/compilers/gxx-11-apt/bin/g++-11"
}

@test "the prefix's compiler reaches the whole build: a refused preset is replaced, and one that fits stays" {
	compilers gcc=14 g++=14 gcc-11=11 g++-11=11 gcc-10=10 g++-10=10 mpicxx=14
	only 0 'with g++-11' install 11.8
	assert_equal "$(variables 11.8)$(cat "$T/note")" gcc-11,g++-11,,
	assert_equal "$(variables 11.8 CC=gcc CXX='ccache g++ -m64' CUDAHOSTCXX="$T/compilers/g++" NVCC_CCBIN="$T/compilers")" \
		'gcc-11,ccache g++-11 -m64,g++-11,g++-11'
	assert_regex "$(cat "$T/note")" 'is gcc 14, and this toolkit accepts up to 11; 11.8.0 uses CC=.*CUDAHOSTCXX='
	assert_equal "$(variables 11.8 CC=gcc-10 CXX=mpicxx CUDAHOSTCXX=g++-10)$(cat "$T/note")" gcc-10,mpicxx,g++-10,
	assert_equal "$(variables 11.8 CXX=g++ NVCC_APPEND_FLAGS=-allow-unsupported-compiler)" gcc-11,g++,,
	assert_equal "$(variables system CXX=g++)" ,g++,,
}

@test "where the default compiler fits, only a refused preset is changed, and a project's file is never run" {
	compilers gcc=11 g++=11 g++-14=14
	only 0 installed install 11.8
	printf '#!/bin/sh\n: >ran\n' | write own-g++
	printf '#!/bin/sh\nprintf "#define %%s\\n" "__GNUC__ 14" "__CHAR_BIT__ 8" "__AVR__ 1"\n' | write "$T/compilers/avr-gcc"
	assert_equal "$(variables 11.8)" ,,,
	assert_equal "$(variables 11.8 CC=avr-gcc CXX=./own-g++ CUDAHOSTCXX=g++-14)" avr-gcc,./own-g++,g++,
	lacks ran
}

@test "the hook asks a preset compiler once, not at every prompt, and restores it on leaving" {
	compilers gcc=14 g++=14 gcc-11=11 g++-11=11
	only 0 'with g++-11' install 11.8
	echo 11.8 >.cuda-version
	echo "echo >>$T/asked" >>"$T/compilers/g++"
	PATH=$BUILD:$T/compilers:/usr/bin:/bin CXX=g++ run -0 bash --norc -i <<-'END'
		eval "$(cudaenv init bash)"
		:
		echo "inside ${CXX##*/}"
		cd ..
		echo "outside $CXX ${CC-unset}"
	END
	assert_output --partial 'inside g++-11'
	assert_output --partial 'outside g++ unset'
	assert_equal "$(wc -l <"$T/asked")" 1
}

@test "repair chooses again after an upgrade of the system" {
	compilers gcc=11 g++=11
	only 0 installed install 11.8
	wired 11.8 null
	compilers gcc=14 g++=14 g++-11=11
	CUDAENV_VERSION=11.8 only 3 'cudaenv repair 11.8.0' doctor
	only 0 '11.8.0 is repaired' repair
	wired 11.8 "$T/compilers/g++-11"
	compilers gcc=10 g++=10
	only 0 '11.8.0 is repaired' repair
	assert_equal "$("$VERSIONS/11.8.0/bin/nvcc" --host)" ''
}

@test "--host-compiler names one, or fetches one from conda" {
	compilers gcc=11 g++=11 g++-10=10 g++-14=14
	only 1 'is gcc 14, and this toolkit accepts up to 11' install 11.8 --host-compiler g++-14
	only 1 "no program '/missing'" install 11.8 --host-compiler /missing
	only 0 'with g++-10' install 11.8 --host-compiler "$T/compilers/g++-10"
	only 0 'needed no repair' repair
	only 0 'downloading g++ 11 from conda-forge' install 11.8 --host-compiler conda
	cudaenv gc
	wired 11.8 "$CUDAENV_ROOT/compilers/gxx-11-conda/bin/g++-11"
	has "$CUDAENV_ROOT/compilers/gxx-11-conda"
	only 0 installed install 11.8 --host-compiler auto
	cudaenv gc
	lacks "$CUDAENV_ROOT/compilers/gxx-11-conda"
}

@test "the header is patched only for new glibcs, in the prefix's own copy" {
	given 12.4 13.0
	given 12.1 --no-fixups
	patched() {
		cc -E -P -D__cplusplus -D__GLIBC__=2 -D__GLIBC_MINOR__="$2" -x c "$VERSIONS/$1/include/crt/math_functions.h" |
			sed -n 's/.* \(\w*\)(.*__THROW.*/\1/p' | paste -sd ' '
	}
	assert_equal "$(patched 12.4.1 40)" ''
	assert_equal "$(patched 12.4.1 41)" 'sinpi cospif'
	assert_equal "$(patched 12.4.1 42)" 'sinpi cospif rsqrt'
	assert_equal "$(patched 13.0.2 42)" rsqrt
	assert_equal "$(patched 12.1.1 42)" ''
	expect 0 'glibc-sinpi' info 12.4
	expect 0 'match their checksums' verify --all --files
	run ! grep -r CUDAENV "$CUDAENV_ROOT/store"
}
