#!/usr/bin/env bats
load ../support/common

@test "a tree owes nothing to cudaenv or its root, and can be moved" {
	expect 0 ". '$T/my tree/activate'" install 12.4-cudnn9 --prefix "$T/my tree"
	lacks "$CUDAENV_ROOT"
	run sh -euc ". '$T/my tree/activate'; ptxas"
	assert_output "ptxas 12.4 $T/my tree/bin/ptxas $T/my tree"
	mv "$T/my tree" "$T/moved"
	for shell in bash zsh; do
		run $shell -euc ". $T/moved/activate; echo \$CUDNN_HOME; pkg-config --libs cudart"
		assert_line --index 0 "$T/moved"
		assert_line --index 1 --partial "-L$T/moved/"
	done
}

@test "a folder that is not empty is refused, and a failure leaves nothing" {
	echo mine | write tree/file
	expect 1 'is not empty' install 12.4 --prefix tree
	expect 1 'has no CUDA 12.7' install 12.7 --prefix other
	assert_equal "$(find . -mindepth 1 | paste -sd ' ')" './tree ./tree/file'
}

@test "a tree for Windows" {
	expect 2 'add --prefix' install 12.4 --platform windows-x86_64
	expect 0 'the check is skipped' install 12.4-cudnn9 --platform windows-x86_64 --prefix one
	given 12.4 --cudnn "$(archive 'cudnn-windows*')" --platform windows-x86_64 --prefix two
	has {one,two}/{bin/nvcc.exe,bin/cudnn64_9.dll,include/cudnn_version.h,lib/x64/cud{nn,art}.lib}
	has one/activate.ps1
	assert_equal "$(find one -type l)" ''
}

# Gives cuda_cudart for Windows more members, each NAME or LINK=TARGET.
windows_members() {
	[[ -d $T/mirror ]] || own_mirror
	PYTHONPATH=$SUPPORT python3 - "$T/mirror/cuda/redist" "$@" <<-'END'
		import json, pathlib, sys, packing, toolkit
		folder, members = pathlib.Path(sys.argv[1]), toolkit.windows("cuda_cudart")
		for name, _, target in (word.partition("=") for word in sys.argv[2:]): members[name] = packing.Link(target) if target else name
		data = packing.txz(packing.under("top", members))
		(folder / "odd").write_bytes(data)
		manifest = json.loads((folder / "redistrib_12.4.1.json").read_text())
		manifest["cuda_cudart"]["windows-x86_64"] = {"relative_path": "odd", "sha256": packing.sha256(data), "size": len(data)}
		(folder / "redistrib_12.4.1.json").write_text(json.dumps(manifest))
	END
}

@test "a tree for Windows has files for links, and keeps names that only look odd" {
	windows_members bin/a.dll bin/b.dll=a.dll bin/c.dll=b.dll include/{console.h,com10.h,.hidden,é.h,è.h} Include/other.h
	given 12.4 --platform windows-x86_64 --prefix tree
	assert_equal "$(find tree -type l)$(cat tree/bin/c.dll)" bin/a.dll
	has tree/include/{console.h,com10.h,.hidden,é.h,è.h}
}

@test "a member that would escape or misbehave on Windows is refused" {
	refused() {
		windows_members "${@:2}"
		expect 1 "$1" install 12.4 --platform windows-x86_64 --prefix tree
		assert_equal "$(ls tree)" ''
	}
	refused backslash 'bin/..\..\x'
	refused 'a drive' C:/x
	refused 'a stream' bin/nvcc.exe:x
	refused 'a name cannot contain' 'bin/x?'
	refused device 'include/Aux .tar.h'
	refused device com¹/x
	refused 'at the end' bin./x
	refused 'at the end' 'bin/x '
	refused 'reserved for cudaenv' .CUDAENV/receipt
	refused "'bin/NVCC.exe' and 'bin/nvcc.exe'" bin/NVCC.exe
	refused "'BIN/Nvcc.exe/x' and 'bin/nvcc.exe'" BIN/Nvcc.exe/x
	refused collide bin/{é,É}
	refused 'has no links' bin/headers=../include
}

@test "only releases that a platform has are listed or offered for it" {
	own_mirror
	sed -i 's/"windows-x86_64":/"dropped":/' "$T"/mirror/cuda/redist/redistrib_1{2.10.0,3.0.2}.json
	expect_json list --remote --platform windows-x86_64 '.[-1].version' 12.4.1
	expect 1 'the nearest are 12.4.0, 12.4.1' install 13 --platform windows-x86_64 --dry-run
}

@test "a tree for a Jetson" {
	given 12.4 --platform linux-aarch64 --prefix tree
	assert_equal "$(readlink tree/lib64)" targets/aarch64-linux/lib
}

@test "a tree is made offline from the store, and shares no file with it" {
	serve
	given 12.4-cudnn9 --source "$URL/good"
	export CUDAENV_SOURCE=$T/nowhere
	local before
	before=$(fingerprint "$CUDAENV_ROOT")
	expect 0 'compile  passed' install 12.4-cudnn9 --prefix whole --offline
	given 12.4 --profile compiler --prefix small --offline
	has whole/lib64/libcu{blas,dnn}.so small/bin/nvcc
	lacks small/lib64/libcu{blas,dnn}.so
	assert_equal "$(find whole -type f -links +1)" ''
	assert_equal "$(fingerprint "$CUDAENV_ROOT")" "$before"
	cudaenv uninstall 12.4
	given 12.4 --prefix cached --offline --source "$URL/good"
}

@test "a tree takes no changed file from the store" {
	given 12.4
	local header
	header=$(find "$CUDAENV_ROOT/store" -name cupti.h)
	chmod u+w "$header"
	printf CUPTI >"$header"
	given 12.4 --prefix tree
	assert_equal "$(cat tree/include/cupti.h)" cupti
}
