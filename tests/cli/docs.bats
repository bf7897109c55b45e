#!/usr/bin/env bats
# The links of the README and the guides lead somewhere, and their commands work in the order written.
# PAGE=python runs the commands of one page.
load ../support/common

# stand_in NAME... <SCRIPT
stand_in() {
	local name script
	script=$(cat)
	for name; do
		printf '#!/bin/sh\n%s\n' "$script" | write "$STAND_INS/bin/$name"
	done
}

setup_file() {
	export STAND_INS=$BATS_FILE_TMPDIR
	PYTHONPATH=$SUPPORT python3 -B "$SUPPORT/docs/mirror.py" "$STAND_INS/mirror" "$FIXTURES"
	python3 -B "$SUPPORT/wheels.py" "$STAND_INS/wheels" 13.0.2
	stand_in apt apt-get cmake conda curl docker git jupyter make meson module ninja pip pytest python sbatch uv <<<true
	stand_in sudo srun <<-'END'
		while [ "${1#-}" != "$1" ]; do shift; done
		exec env "$@"
	END
	stand_in bootstrap <<-'END'
		[ "${1:-check}" = check ] || exec cudaenv "$@"
	END
}

pages() {
	python3 -B "$SUPPORT/docs/pages.py" "$@"
}

# Prints each command of the page that fails.
follow() {
	local sandbox
	sandbox=$(mktemp -d "$T/page.XXXX")
	{ cat "$SUPPORT/docs/shell.bash" && pages script "$1" && echo finish; } >"$sandbox/script"
	export -f write
	SANDBOX=$sandbox bash "$sandbox/script"
}

@test "every link and anchor exists" {
	pages links "$TOP"/*.md "$TOP"/docs/*.md
}

@test "each page's commands succeed" {
	local page failed=0
	for page in "$TOP"/README.md "$TOP"/docs/*.md; do
		# tests/windows covers the commands of that page.
		if [[ $page == *"${PAGE-}"* && $page != */windows.md ]]; then
			follow "$page" || failed=1
		fi
	done
	assert_equal "$failed" 0
}

@test "a broken link, a failing command and a wrong order are caught" {
	write page.md <<-'END'
		# A `page`, again
		[good](#a-page-again) [file](gone.md) [anchor](page.md#gone) `[code](gone.md)`
		<!-- not run: it fails -->

		    cudaenv no-such-command

		<!-- status: 2 -->
		```sh
		cudaenv no-such-command
		```
		<!-- setup: given 11.8 -->

		    $ cudaenv exec 11.8 -- touch /opt/made
		    cudaenv is output here
		    $ cudaenv use 12.4
		    $ cudaenv install 12.4
	END
	run -1 pages links page.md
	assert_output "page.md:2: gone.md: there is no such file"$'\n'"page.md:2: page.md#gone: there is no such heading"
	run -1 follow page.md
	assert_line --index 0 'page.md:15: exit status 1 from: cudaenv use 12.4'
	has "$T"/page.*/opt/made
}
