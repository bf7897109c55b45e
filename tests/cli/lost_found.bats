#!/usr/bin/env bats
# cudaenv deletes or overwrites only what it wrote and nobody has changed.
load ../support/common

saved() {
	assert_equal "$(cat "$CUDAENV_ROOT/lost+found/$1")" "$2"
}

# Changes the first bytes of a file in place, and keeps its size and its modification time.
edit_quietly() {
	touch -r "$1" "$T/stamp"
	chmod u+w "$1"
	printf %s "$2" | dd of="$1" conv=notrunc status=none
	touch -r "$T/stamp" "$1"
}

# Makes NPP of 12.4.1 a library and a header that are both large.
add_large_files() {
	own_mirror
	PYTHONPATH=$SUPPORT python3 - "$T/mirror/cuda/redist" <<-'END'
		import json, pathlib, sys, packing
		folder = pathlib.Path(sys.argv[1])
		data = packing.txz(packing.under("top", {name: "x" * 2**20 for name in ("lib/libbig.so.1", "include/big.h")}))
		(folder / "big.tar.xz").write_bytes(data)
		manifest = json.loads((folder / "redistrib_12.4.1.json").read_text())
		manifest["libnpp"]["linux-x86_64"] = {"relative_path": "big.tar.xz", "sha256": packing.sha256(data), "size": len(data)}
		(folder / "redistrib_12.4.1.json").write_text(json.dumps(manifest))
	END
}

@test "each command that replaces or removes an edited file saves it, and --dry-run names it" {
	local command before
	for command in repair 'install 12.4 --no-verify --with npp' 'install 12.4 --no-verify --without cupti' 'uninstall 12.4'; do
		rm -rf "$CUDAENV_ROOT"
		given 12.4
		edit_quietly "$VERSIONS/12.4.1/include/cupti.h" CUPTI
		before=$(fingerprint "$CUDAENV_ROOT")
		# shellcheck disable=SC2086
		[[ $command == repair ]] || expect 0 'would save 1 added or changed file' $command --dry-run
		assert_equal "$(fingerprint "$CUDAENV_ROOT")" "$before"
		# shellcheck disable=SC2086
		expect 0 "file in $CUDAENV_ROOT/lost+found/12.4.1: targets/x86_64-linux/include/cupti.h" $command
		saved 12.4.1/targets/x86_64-linux/include/cupti.h CUPTI
	done
}

@test "uninstall saves added files and links, also on another device, and keeps earlier ones" {
	local text
	for text in first second; do
		given 12.4
		echo $text | write "$VERSIONS/12.4.1/samples/mine.cu"
		ln -s /nowhere "$VERSIONS/12.4.1/bin/"$'odd\e[2J'
		run -0 traced -e 'inject=?link,linkat:error=EXDEV' cudaenv uninstall 12.4
		assert_output --partial 'bin/odd\x1b[2J, samples/mine.cu'
	done
	saved 12.4.1/samples/mine.cu first
	saved 12.4.1/samples/mine.cu~ second
	assert_equal "$(readlink "$CUDAENV_ROOT"/lost+found/12.4.1/bin/*)" /nowhere
}

@test "uninstall removes nothing if it cannot save a file" {
	given 12.4
	echo mine >"$VERSIONS/12.4.1/mine"
	touch "$CUDAENV_ROOT/lost+found"
	expect 1 'move or delete them yourself: mine' uninstall 12.4
	installed 12.4.1
}

@test "nothing is deleted through a link that replaced a folder" {
	given 12.4
	mv "$VERSIONS/12.4.1/licenses" "$T/moved"
	ln -s "$T/moved" "$VERSIONS/12.4.1/licenses"
	given 12.4 --without cupti
	has "$T/moved/cuda_cupti/LICENSE"
	expect 0 'match their checksums' verify 12.4 --files
}

@test "a file that is edited during an interrupted change is saved, and cudaenv's own are not" {
	given 12.4 --profile compiler
	run traced -P "$VERSIONS/12.4.1/.cudaenv/receipt.cudaenv-new" -e inject=fsync:signal=KILL cudaenv install 12.4 --with npp,cupti
	has "$VERSIONS/12.4.1/.cudaenv/pending"
	edit_quietly "$VERSIONS/12.4.1/include/npp.h" NPP
	expect 0 'saved 1 added or changed file' uninstall 12.4
	saved 12.4.1/targets/x86_64-linux/include/npp.h NPP
}

@test "only large libraries and programs are hard links, and an edited one is saved and restored everywhere" {
	add_large_files
	given 12.4-cudnn8 12.4-cudnn9 --with npp
	cd "$VERSIONS/12.4.1-cudnn8.9.7"
	[[ $(stat -c %h lib64/libbig.so.1) == 3 ]] || skip 'this file system shares by reflink'
	assert_equal "$(find . -type f -links +1)" ./targets/x86_64-linux/lib/libbig.so.1
	edit_quietly lib64/libbig.so.1 patch
	expect 0 'lib/libbig.so.1' uninstall 12.4-cudnn8 --dry-run
	expect 0 '12.4.1-cudnn9.10.2 is repaired' repair 12.4-cudnn8
	expect 0 'match their checksums' verify --all --files
	assert_equal "$(grep -rl ^patch "$CUDAENV_ROOT/lost+found" | wc -l)" 2
}

@test "headers that an earlier cudaenv hard-linked become copies at the next change or repair" {
	given 12.4
	local command header=$VERSIONS/12.4.1/include/cupti.h
	for command in repair 'install 12.4 --no-verify --with npp'; do
		ln -f "$(find "$CUDAENV_ROOT/store" -name cupti.h)" "$header"
		# shellcheck disable=SC2086
		cudaenv $command
		assert_equal "$(stat -c %h "$header")" 1
	done
	lacks "$CUDAENV_ROOT/lost+found"
}

@test "gc saves what was changed in the store or added to a downloaded compiler" {
	given 12.4
	cudaenv uninstall 12.4
	local header compiler=$CUDAENV_ROOT/compilers/gxx-9
	header=$(find "$CUDAENV_ROOT/store" -name cupti.h)
	chmod u+w "$header"
	echo patched >"$header"
	echo theirs | write "$compiler/bin/g++"
	touch -d '1 hour ago' "$compiler"/{bin/g++,.cudaenv-whole}
	echo mine >"$compiler/bin/mine"
	expect 0 'would save 1' gc --dry-run
	lacks "$CUDAENV_ROOT/lost+found"
	expect 0 ': bin/mine' gc
	assert_equal "$(grep -rh '' "$CUDAENV_ROOT/lost+found" | sort | paste -sd ' ')" 'mine patched'
}

@test "mirror saves an index, a manifest or an archive that it replaces, unless it wrote them" {
	cudaenv mirror copy 12.4 --profile compiler
	cudaenv mirror copy 12.4 13.0 --profile compiler
	lacks "$CUDAENV_ROOT/lost+found"
	local file
	for file in copy/cuda/redist/{index.html,redistrib_12.4.1.json} $(find copy -name 'cuda_nvcc*12.4*'); do
		echo mine >>"$file"
	done
	cudaenv mirror copy 12.4 --profile compiler
	assert_equal "$(grep -rl 'mine$' "$CUDAENV_ROOT/lost+found/mirror" | wc -l)" 3
}

@test "resuming a stand-alone tree saves a file that was put in its way" {
	mkdir -p tree/.cudaenv/work
	echo mine | write tree/bin/nvcc
	expect 0 ': bin/nvcc' install 12.4 --prefix tree --no-verify
	assert_equal "$(cat tree/.cudaenv/lost+found/tree/bin/nvcc)" mine
}
