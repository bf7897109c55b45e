#!/usr/bin/env bats
# shellcheck disable=SC2016 # The quoted code is for other shells.
load ../support/common

# Types a script into an interactive shell on a terminal. What it notes is the output.
typed() {
	local init="eval \"\$(cudaenv init $1)\"" start
	case $1 in
	bash) start=(bash --norc --noediting -i) ;;
	zsh) start=(zsh -f +Z -i) ;;
	fish) start=(fish --no-config -i) init='cudaenv init fish | source' ;;
	esac
	printf '%s\n' "$init" "$2" exit | TERM=dumb python3 "$SUPPORT/terminal.py" "${start[@]}" >"$T/screen" 2>&1 || true
	output=$(paste -sd ' ' "$T/results")
	rm "$T/results"
}

# `note` records which toolkit is active; `note WORD` records a word.
prepare() {
	given 12.4 13.0
	write "$T/tools/note" <<-END
		#!/bin/sh
		home=\${CUDA_HOME:-none}
		echo "\${1:-\${home##*/}}" >>"$T/results"
	END
	write "$T/tools/snapshot" <<-END
		#!/bin/sh
		env | grep -E '^(CUD|PATH=|LD_|PKG_)' | sort >"$T/\$1"
	END
	PATH=$T/tools:$PATH
	echo 12.4 | write a/.cuda-version
	echo 13.0 | write b/.cuda-version
}

@test "the hook follows cd, edits of the pin, git and use, and leaving restores everything" {
	prepare
	export CUDA_PATH='the user'\''s own' PKG_CONFIG_PATH=''
	git init -q a
	git -C a add .
	git -C a -c user.name=test -c user.email=test@localhost commit -qm pin
	for shell in bash zsh fish; do
		typed $shell 'snapshot before
cd a
note
cd ../b
note
cd ../a
echo 13.0 >.cuda-version
note
git checkout -q .
note
cudaenv use 13.0; note
cudaenv use system; note
cudaenv use --unset; note
cd ..
snapshot after'
		assert_output '12.4.1 13.0.2 13.0.2 12.4.1 13.0.2 none 12.4.1'
		diff "$T/before" "$T/after"
		assert_equal "$(grep -c 'use 13.0. overrides' "$T/screen")" 1
	done
}

@test "the hook keeps the status, and reports a missing version once" {
	prepare
	echo 11.8 | write c/.cuda-version
	for shell in bash zsh fish; do
		typed $shell "cd c
true
sh -c 'exit 7'
note $([[ $shell == fish ]] && echo '$status' || echo '$?')
note"
		assert_output '7 none'
		assert_equal "$(grep -c "run 'cudaenv install 11.8'" "$T/screen")" 1
	done
	installed 12.4.1 13.0.2
}

@test "under a pin that is not installed, nvcc refuses until it is" {
	printf '#!/bin/sh\necho the system has it\n' | write "$T/cuda/bin/nvcc"
	export PATH=$T/cuda/bin:$PATH CUDA_HOME=$T/cuda
	echo 12.4 | write a/.cuda-version
	run -0 bash -c 'eval "$(cudaenv init bash)"; before=$(env | grep -v ^OLDPWD | sort)
		cd a 2>/dev/null
		for nvcc in nvcc "$CUDACXX" "$CUDA_HOME/bin/nvcc"; do "$nvcc" 2>&1 | grep -c "12.4 is not installed"; done
		cd ..; _cudaenv_hook; [ "$before" = "$(env | grep -v ^OLDPWD | sort)" ] && nvcc
		cd a 2>/dev/null; cudaenv install --no-verify &>/dev/null; echo "$CUDA_HOME"'
	assert_equal "${lines[*]}" "1 1 1 the system has it $VERSIONS/12.4.1"
	given 13.0 --profile runtime
	run -127 cudaenv exec 13.0 -- nvcc
	assert_output --partial "13.0.2 has no program 'nvcc'"
}

@test "an nvcc that conda puts in front is overtaken, and its variables are told of once" {
	prepare
	printf '#!/bin/sh\necho release 10.1\n' | write "$T/conda/bin/nvcc"
	for shell in bash zsh; do
		typed $shell 'snapshot before
cd a
PATH=$HOME/../conda/bin:$PATH
note "$(nvcc --version | grep -o "[0-9.]*$")"
saved=$CUDA_HOME CUDA_HOME=/elsewhere
true
CUDA_HOME=$saved
export CONDA_PREFIX=/env CXXFLAGS=-I/env/targets/x86_64-linux/include
cd ..
PATH=${PATH#*:}
snapshot after'
		assert_output 12.4
		diff "$T/before" "$T/after"
		assert_equal "$(grep -c 'conda/bin/nvcc came before' "$T/screen") $(grep -c 'set to /elsewhere' "$T/screen")" '1 1'
		assert_equal "$(grep -c 'its own CUDA in CXXFLAGS' "$T/screen")" 1
	done
}

@test "pinning over a use says so once" {
	prepare
	typed bash 'cudaenv use 13.0
cudaenv local 12.4
note'
	assert_output 13.0.2
	assert_equal "$(grep -c overrides "$T/screen")" 1
}

@test "strict scripts, repeated init, and the user's own changes" {
	prepare
	for shell in bash dash zsh; do
		run -0 env -u LD_LIBRARY_PATH $shell -euc '
			start=$PATH
			for round in 1 2 3 4 5; do eval "$(cudaenv init $0)"; done
			cudaenv use 12.4; cudaenv use 13.0; cudaenv use CUDA 12.4
			echo "$PATH" | tr : "\n" | grep -c versions
			PATH=/mine:$PATH CUDA_HOME=/my/own
			cudaenv use 11.8 2>/dev/null || echo "$? $CUDAENV_VERSION"
			cudaenv use --unset
			[ "$PATH" = "/mine:$start" ] && echo "$CUDA_HOME ${LD_LIBRARY_PATH-unset} ${CUDA_PATH-unset}"' $shell
		assert_equal "${lines[*]}" '1 1 12.4 /my/own unset unset'
	done
}

@test "tcsh gets the function" {
	prepare
	run tcsh -f <<-'END'
		eval "`cudaenv init tcsh`"
		cudaenv use CUDA 12.4 >& /dev/null
		nvcc --version
		cudaenv use 11.8
		echo "status $status"
		cudaenv current
		cudaenv use --unset
		echo "home $?CUDA_HOME"
	END
	assert_line --index 0 --partial 'release 12.4'
	assert_line 'status 1'
	assert_line 12.4.1
	assert_line 'home 0'
}

@test "a nested shell or tmux puts the toolkit first again, once" {
	prepare
	printf '#!/bin/sh\necho release 10.1\n' | write "$T/old/nvcc"
	write "$T/inner" <<-'END'
		#!/bin/bash
		PATH=$CUDAENV_ROOT/../old:$PATH
		eval "$(cudaenv init bash)"
		note "$(nvcc --version | grep -o '[0-9.]*$'):$(tr : '\n' <<<"$PATH" | grep -c versions)"
		cd / && _cudaenv_hook && note
	END
	typed bash "cd a
$T/inner
tmux -S $T/tmux -f /dev/null new-session -d '$T/inner; tmux wait-for -S ended' \; wait-for ended"
	assert_output '12.4:1 none 12.4:1 none'
}

@test "the hook lives beside a virtual environment and direnv" {
	prepare
	echo 'PATH_add tools' >a/.envrc
	direnv allow a
	typed bash 'eval "$(direnv hook bash)"
snapshot before
cd a
note
cd ../b
saved=$PATH; PATH=/venv/bin:$PATH
cd ..
note "${PATH%%:*}"
PATH=$saved
snapshot after'
	assert_output '12.4.1 /venv/bin'
	diff "$T/before" "$T/after"
}

@test "any root is text to every shell" {
	for name in 'a b' "o'x" '$x' 'é' 'q"!\z' '`touch pwned`;*' 'a;touch pwned;'; do
		export CUDAENV_ROOT=$T/$name
		given 12.4 --profile compiler
		for shell in dash bash zsh; do
			run $shell -c 'eval "$(cudaenv init $0)"; cudaenv use 12.4; printenv CUDA_HOME' $shell
			assert_output "$CUDAENV_ROOT/versions/12.4.1"
		done
		run fish --no-config -c 'cudaenv init fish | source; cudaenv use 12.4; printenv CUDA_HOME'
		assert_output "$CUDAENV_ROOT/versions/12.4.1"
		run tcsh -f <<<$'eval "`cudaenv init tcsh`"\ncudaenv use 12.4\ncudaenv use system\ncudaenv use 12.4\nprintenv CUDA_HOME'
		assert_output "$CUDAENV_ROOT/versions/12.4.1"
	done
	lacks pwned
	CUDAENV_ROOT=$T/a:b expect 1 'has a colon' install 12.4
}

@test "any path of cudaenv's own is text to every shell" {
	given 12.4 --profile compiler
	local folder="$T/a=b c;touch pwned;'"
	install -D -t "$folder" "$BUILD"/cudaenv{,-shim}
	PATH=$folder:$PATH
	run bash -c 'eval "$(cudaenv init bash)"; cudaenv global system; cudaenv use 12.4; printenv CUDA_HOME'
	assert_output "$VERSIONS/12.4.1"
	run fish --no-config -c 'cudaenv init fish | source; cudaenv global system; cudaenv use 12.4; printenv CUDA_HOME'
	assert_output "$VERSIONS/12.4.1"
	run tcsh -f <<<$'eval "`cudaenv init tcsh`"\ncudaenv global system\ncudaenv use 12.4\nprintenv CUDA_HOME'
	assert_output "$VERSIONS/12.4.1"
	lacks pwned
}

@test "completion offers commands, options and installed versions" {
	given 12.4 13.0
	run bash -c 'eval "$(cudaenv init bash)"
		offer() { COMP_WORDS=(cudaenv "$@") COMP_CWORD=$#; _cudaenv_complete; echo "${COMPREPLY[*]}"; }
		offer uni; offer use 1; offer install --pro; offer install --profile r'
	assert_equal "${lines[*]}" 'uninstall 12.4.1 13.0.2 --profile runtime'
	run fish --no-config -c 'cudaenv init fish | source; complete -C "cudaenv use 13"'
	assert_output 13.0.2
	echo 'autoload -U compinit; compinit -u; eval "$(cudaenv init zsh)"' >"$HOME/.zshrc"
	run python3 "$SUPPORT/terminal.py" zsh -d -i <<<$'cudaenv prefix 13\t\nexit'
	assert_output --partial "$VERSIONS/13.0.2"
	assert_output --regexp 'prefix 13.*\.0\.2.*versions/'
}

@test "a cd function that the user has exported still works in child scripts" {
	run -0 bash -c 'cd() { builtin cd "$@"; }; export -f cd; eval "$(cudaenv init bash)"; bash -c "cd /usr; pwd"'
	assert_output /usr
}
