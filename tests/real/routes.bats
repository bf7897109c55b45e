#!/usr/bin/env bats
# Under a pin, each route of routes.txt builds with that toolkit, or stops with cudaenv's message.
# shellcheck disable=SC2016 # The quoted code is for other shells.
load real

# A toolkit with NVIDIA's own bin/nvcc, as its installer or an earlier cudaenv leaves it: plain_copy PREFIX FOLDER
plain_copy() {
	cp -al "$1" "$2"
	rm -r "$2/.cudaenv"
	mv "$2/bin/nvcc.real" "$2/bin/nvcc"
	# The guard accepts the very files of the selected prefix under any path.
	cp -a --remove-destination "$1"/lib64/libcudart* "$2/lib64"
}

prepare_machine() {
	export SYSTEM=$T/cuda-13.0 PLAIN=$T/cuda-12.4
	plain_copy "$NEW" "$SYSTEM"
	plain_copy "$OLD" "$PLAIN"
	ln -s "$SYSTEM" "$CUDAENV_LINK"
	CUDAENV_ROOT=$T/site cudaenv adopt "$PLAIN" --name plain-12.4 >/dev/null
	export CUDAENV_SHARED=$CUDAENV_SHARED:$T/site PATH=$SYSTEM/bin:$PATH CUDA_HOME=$SYSTEM CUDA_ROOT=$SYSTEM
	export CPATH=$SYSTEM/include LIBRARY_PATH=$SYSTEM/lib64 LD_LIBRARY_PATH=$SYSTEM/lib64
	write "$T/start" <<-'END'
		eval "$(cudaenv init bash)"
		prompt() { _cudaenv_hook; }
		plain() { (eval "$(cudaenv env system)"; unset CUDAENV_VERSION; "$@"); }
		fix() { "$@" >"$HOME/failure" 2>&1 && return 1; eval "$(grep -om1 'cudaenv exec [0-9][^"]*' "$HOME/failure")"; }
		set -e
	END
}

# Says what is wrong with a route, if anything: try_route OUTCOME COMMANDS
try_route() {
	local printed
	rm -rf "$T/route" "$CUDAENV_ROOT"
	cp -r "$TOP/tests/real/routes" "$T/route"
	chmod -R u+w "$T/route"
	cd "$T/route" || return
	echo 12.4 >.cuda-version
	if bash -c ". '$T/start'; $2" >"$T/log" 2>&1 </dev/null; then
		printed=$(env -i ./versions 2>&1)
		[[ $printed == "$1 $1 $1" || $printed == "- $1 $1" ]] || echo "printed: $printed"
	elif [[ $1 != stops ]] || ! grep -q 'cudaenv: .*\(is selected\|selects\|not installed\|did not build\|cannot make\)' "$T/log"; then
		tail -n 15 "$T/log"
	fi
}

try_routes() {
	local speed outcome commands tool problem problems='' tried=0
	prepare_machine
	while IFS='|' read -r speed outcome commands; do
		[[ $speed == "$1"* ]] || continue
		for tool in cmake meson ninja ccache clang pkg-config gold; do
			if [[ $commands == *$tool* ]] && ! command -v $tool >/dev/null; then
				echo "# skipped, since there is no $tool:$commands" >&3
				continue 2
			fi
		done
		if [[ $commands == *@(private-link|'run -- make')* ]] && ! unshare --map-root-user --mount true; then
			outcome=stops
		fi
		problem=$(try_route "${outcome// /}" "$commands")
		problems+=${problem:+$'\n'"$outcome|$commands"$'\n'"$problem"$'\n'}
		tried=$((tried + 1))
	done <"$TOP/tests/real/routes.txt"
	[[ $tried -gt 0 && -z $problems ]] || fail "$problems"
}

@test "the quick routes" {
	try_routes quick
}

@test "the slow routes" {
	slow
	try_routes slow
}
