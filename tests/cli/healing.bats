#!/usr/bin/env bats
load ../support/common

@test "verify --files finds a changed, a missing and an added file, and repair loses nothing" {
	given 12.4
	cd "$VERSIONS/12.4.1"
	rm bin/ptxas include/cupti.h
	echo CUPT >include/cupti.h
	echo mine >bin/mine
	expect 3 'include/cupti.h; missing: bin/ptxas; added: bin/mine' verify 12.4 --files
	expect 0 '12.4.1 is repaired' repair --offline --source "$T/nowhere"
	expect 0 'match their checksums' verify 12.4 --files
	assert_equal "$(cat "$CUDAENV_ROOT/lost+found/12.4.1/bin/mine")" mine
}

@test "an edit does not survive a reinstall" {
	given 12.4
	chmod u+w "$VERSIONS/12.4.1/include/cupti.h"
	printf CUPTI >"$VERSIONS/12.4.1/include/cupti.h"
	cudaenv uninstall 12.4
	given 12.4
	assert_equal "$(cat "$VERSIONS/12.4.1/include/cupti.h")" cupti
}

@test "install restores what is missing" {
	given 12.4
	rm -r "$VERSIONS/12.4.1/bin"
	expect 0 'compile  passed' install 12.4
}

@test "a root that has moved is noticed, and repair and install follow it" {
	given 12.4
	local command
	for command in repair 'install 12.4'; do
		mv "$CUDAENV_ROOT" "$T/after ${command% *}"
		export CUDAENV_ROOT="$T/after ${command% *}"
		expect 3 "it has been moved" verify 12.4
		# shellcheck disable=SC2086
		cudaenv $command
		expect 0 "-L$T/after\ ${command% *}/" exec 12.4 -- pkg-config --libs cudart
	done
	ln -s "$CUDAENV_ROOT" "$T/alias"
	CUDAENV_ROOT=$T/alias cudaenv verify 12.4
}

@test "install moves aside the added files that are in its way, and no others" {
	given 12.4 --profile compiler
	cd "$VERSIONS/12.4.1"
	echo file >include/npp.h
	echo kept >include/mine.h
	echo in-a-folder | write include/cupti.h/notes
	echo for-a-folder >extras
	echo earlier | write "$CUDAENV_ROOT/lost+found/12.4.1/extras/file"
	expect 0 'saved 3 added or changed files' install 12.4 --with npp,cupti --no-verify
	assert_equal "$(cat include/{npp,cupti,mine}.h)" nppcuptikept
	assert_equal "$(grep -rh '' "$CUDAENV_ROOT/lost+found" | sort | paste -sd ' ')" 'earlier file for-a-folder in-a-folder'
}

@test "repair fails for a receipt that is cut short, and still repairs the other prefixes" {
	given 12.4 13.0
	local size
	for size in -20 300 40 0; do
		truncate -s "$size" "$VERSIONS/12.4.1/.cudaenv/receipt"
		rm "$VERSIONS/13.0.2/bin/ptxas"
		expect 1 "cudaenv uninstall 12.4.1" repair
		has "$VERSIONS/13.0.2/bin/ptxas"
	done
	cudaenv uninstall 12.4.1
	cudaenv repair
}

@test "a prefix notices when the toolkit that it links to loses files" {
	CUDAENV_ROOT=$CUDAENV_SHARED given 12.4
	given 12.4 --cudnn 9
	CUDAENV_ROOT=$CUDAENV_SHARED given 12.4 --without cublas
	expect 3 'missing: ' verify 12.4-cudnn9 --files
	expect 0 'is repaired' repair
	assert_equal "$(find "$VERSIONS" -name .cudaenv -prune -o -xtype l -print)" ''
}

@test "an inventory that is deleted or corrupt is rebuilt from the receipts" {
	given 12.4 13.0
	local inventory=$CUDAENV_ROOT/inventory.db whole damage
	whole=$(sqlite3 "$inventory" 'SELECT count(*) FROM files')
	for damage in 'rm' 'truncate -s 5000' 'shred -n 1' 'shred -n 1 -s 20'; do
		$damage "$inventory"
		installed 12.4.1 13.0.2
		expect 0 12.4.1 info 12.4
		cudaenv repair
		assert_equal "$(sqlite3 "$inventory" 'SELECT count(*) FROM files')" "$whole"
	done
}

@test "an inventory or a receipt from a newer cudaenv is refused, and left as it is" {
	given 12.4
	sqlite3 "$CUDAENV_ROOT/inventory.db" 'PRAGMA user_version = 99'
	cp "$CUDAENV_ROOT/inventory.db" newer.db
	for command in 'install 13.0' list repair gc 'uninstall 12.4'; do
		# shellcheck disable=SC2086
		expect 1 'from a newer cudaenv' $command
	done
	cmp newer.db "$CUDAENV_ROOT/inventory.db"
	rm "$CUDAENV_ROOT/inventory.db"
	sed -i '1s/1/2/' "$VERSIONS/12.4.1/.cudaenv/receipt"
	expect 1 'newer cudaenv' gc
	expect 1 'newer cudaenv' prefix 12.4.1
}

@test "what else a root's folder holds is left alone" {
	for folder in tmp store downloads compilers versions/.git; do
		echo mine | write "$CUDAENV_ROOT/$folder/mine"
	done
	cudaenv install 12.4
	cudaenv uninstall 12.4
	cudaenv repair
	cudaenv gc
	assert_equal "$(find "$CUDAENV_ROOT" -name mine | wc -l)" 5
}

@test "gc frees what no prefix uses, and says how much" {
	given 12.4 13.0
	cudaenv uninstall 13.0
	local before bytes
	before=$(fingerprint "$CUDAENV_ROOT")
	bytes=$(cudaenv gc --dry-run --json | jq .bytes)
	((bytes > 20000))
	assert_equal "$(fingerprint "$CUDAENV_ROOT")" "$before"
	expect_json gc .bytes "$bytes"
	expect 0 'freed 0 B' gc
	cudaenv uninstall 12.4
	lacks "$VERSIONS/12.4.1"
	echo 'left by a killed install' | write "$CUDAENV_ROOT/downloads/clients/package"
	cudaenv gc
	assert_equal "$(find "$CUDAENV_ROOT"/{store,downloads} -mindepth 1)" ''
}
