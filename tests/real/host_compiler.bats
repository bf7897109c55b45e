#!/usr/bin/env bats
load real

# Makes STEM-gcc and STEM-g++, or gcc-N and g++-N, the first gcc and g++ on PATH.
default_is() {
	mkdir -p "$T/default"
	ln -sf "$(command -v "${1/@/gcc}")" "$T/default/gcc"
	ln -sf "$(command -v "${1/@/g++}")" "$T/default/g++"
	PATH=$T/default:$PATH
}

compiles() {
	rm -f versions
	"$@" src/versions.cu -o versions
	built_by ./versions 12.4
}

# The prefix `wired` with g++-12, whatever the default is.
works_every_way() {
	echo wired >.cuda-version
	compiles env -i PATH="$PATH" "$VERSIONS/wired/bin/nvcc"
	compiles "$CUDAENV_ROOT/shims/nvcc"
	cudaenv switch wired
	compiles "$CUDAENV_LINK/bin/nvcc"
	needs cmake
	CXX=g++-12 cudaenv exec -- cmake -B build
	cmake --build build --target versions
	built_by build/src/versions 12.4
}

too_new() {
	needs g++-12
	from_conda "gxx_linux-64=$1"
	default_is "$TOOL/bin/x86_64-conda-linux-gnu-@"
	expect 0 'compiled and linked a kernel with g++-1' install 12.4 --name wired
	works_every_way
	HOME=$REAL_HOME CUDAENV_SOURCE=${REAL_SOURCE:-conda} given 12.4 --profile compiler --prefix "$T/tree"
	mv "$T/tree" "$T/moved tree"
	compiles env -i PATH="$PATH" "$T/moved tree/bin/nvcc"
}

@test "under gcc 14, CUDA 12.4 compiles every way" {
	too_new 14
}

@test "under gcc 15 too" {
	too_new 15
}

@test "under an older default than the wired one, and with no gcc on PATH" {
	needs g++-11
	needs g++-12
	default_is @-11
	given 12.4 --name wired --host-compiler g++-12
	compiles env -i PATH=/nonexistent "$VERSIONS/wired/bin/nvcc"
	works_every_way
}

@test "the user's own -ccbin wins, as a name or a path, and with no warning" {
	local name
	for name in wired own; do
		printf '#!/bin/sh\ntouch %s.ran\nexec %s "$@"\n' "$T/$name" "$(command -v g++)" | write "$T/$name/g++"
	done
	given 12.4 --name wired --host-compiler "$T/wired/g++"
	for name in g++ "$T/own/g++"; do
		rm -f "$T"/*.ran
		PATH=$T/own:$PATH run -0 cudaenv exec wired -- nvcc -ccbin "$name" -c kernel.cu
		assert_output ''
		has "$T/own.ran"
		lacks "$T/wired.ran"
	done
}

@test "a prefix that borrows a wired one has a compiler of its own" {
	needs g++-11
	needs g++-12
	given 12.4 --name wired --host-compiler g++-11
	export CUDAENV_SHARED=$CUDAENV_ROOT CUDAENV_ROOT=$T/second
	given wired --name mine --host-compiler g++-12
	run -0 cudaenv exec mine -- nvcc --dryrun kernel.cu
	assert_output --partial --gnu_version=12
	refute_output --partial g++-11
	compiles cudaenv exec mine -- nvcc
}

# Leaves g++ 12 as the only compiler on PATH. Sets up a project that pins 11.8, in an image that presets its compilers.
only_a_new_compiler() {
	[[ -e ${REAL_SOURCE-}/cuda/redist/redistrib_11.8.0.json ]] || skip 'REAL_SOURCE is no folder with CUDA 11.8'
	needs g++-12
	needs cmake
	[[ -e /usr/include/zlib.h ]] || skip "zlib's headers are missing"
	mkdir "$T/bin"
	ln -s /usr/bin/* "$T/bin"
	rm -f "$T"/bin/{g++,gcc,clang}-* "$T"/bin/clang++* "$T"/bin/{g++,gcc,c++,cc}
	ln -s "$(command -v g++-12)" "$T/bin/g++"
	ln -s "$(command -v gcc-12)" "$T/bin/gcc"
	export PATH=$BUILD:$T/bin CUDAENV_SOURCE=$REAL_SOURCE CUDAENV_SHARED='' CUDAENV_SYSROOT=$T/system
	export CUDAHOSTCXX=$T/bin/g++ CXX=g++ CUDAENV_CONDA=$REAL_CLIENT
	echo 11.8 >.cuda-version
}

builds_with_downloaded() {
	local folder=$CUDAENV_ROOT/compilers/$1
	(($(du -sm "$folder" | cut -f 1) < 400)) || fail "$(du -sh "$folder")"
	cudaenv run --gpu h100 -- cmake -S "$TOP/tests/real/thrust" -B build
	cudaenv run --gpu h100 -- cmake --build build
	run -0 readelf -d build/sorted
	assert_output --partial libstdc++.so.6
	refute_output --partial "$folder"
	rm -rf "$folder"
	run -0 env -i build/sorted
	assert_output --partial 'nvcc 11.8, gcc 11, zlib 1.'
}

@test "with only a newer g++, 11.8 installs at once and builds Thrust and zlib with the distribution's g++" {
	only_a_new_compiler
	[[ -n $(apt-cache pkgnames g++-11) ]] || skip 'apt has no g++-11'
	# As in a container image, apt has no package lists.
	mkdir -p "$T/lists/partial"
	printf 'Dir::%s "%s";\n' State::Lists "$T/lists" Cache "$T/lists" State::status /dev/null >"$T/apt.conf"
	APT_CONFIG=$T/apt.conf expect 0 'compiled and linked a kernel with g++-11' install 11.8
	builds_with_downloaded gxx-11-apt
}

@test "the same with conda-forge's g++, on a machine without apt" {
	slow
	[[ -n $REAL_CLIENT ]] || skip 'there is no conda client'
	only_a_new_compiler
	rm -f "$T"/bin/apt-get
	HOME=$REAL_HOME expect 0 'compiled and linked a kernel with g++-11' install 11.8
	builds_with_downloaded gxx-11-conda
}

@test "under --gpu, nvcc compiles only the targets that are needed, and ccache keeps them apart" {
	needs ccache
	local compile=(ccache nvcc -c kernel.cu -gencode 'arch=compute_80,code=[sm_80,compute_80]' -gencode 'arch=compute_90,code=sm_90')
	cudaenv exec --gpu h100 -- "${compile[@]}" -o narrow.o
	cudaenv exec -- "${compile[@]}" -o whole.o
	run -0 cudaenv libs narrow.o
	assert_output --partial sm_90
	refute_output --partial _80
	run -0 cudaenv libs whole.o
	assert_output --regexp 'sm_80.*sm_90'
}
