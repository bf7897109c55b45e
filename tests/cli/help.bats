#!/usr/bin/env bats
load ../support/common

MANUAL=$TOP/man/cudaenv.1

commands() {
	cudaenv __complete -- ''
}

@test "every command has help with examples, within 80 columns" {
	local command
	for command in $(commands); do
		expect 0 'Examples:' "$command" --help
		refute_line --regexp '^.{81}'
	done
	expect 0 'To begin:' --help
	refute_line --regexp '^.{81}'
	expect 0 'cudaenv 0.' --version
}

@test "wrong usage exits with 2, and suggests what was meant" {
	expect 2 "did you mean 'cudaenv install'" isntall
	expect 2 "did you mean 'cudaenv uninstall'" delete
	expect 2 "did you mean '--profile'" install 12.4 --porfile full
	expect 2 '--jobs needs a value' install 12.4 --jobs
	expect 2 'must be 1 or more' install 12.4 --jobs 0
	expect 2 'takes either' uninstall
	expect 2 'no version is given' install
}

@test "the manual and the tables have the same commands and options" {
	local command
	diff <(for command in $(commands); do
		echo "$command"
		cudaenv __complete -- "$command" - | grep -vx -e --help | sed "s/^/$command /"
	done | sort) <(awk '$1 == ".Sh" { command = "" } $1 == ".Ss" && $2 == "cudaenv" { print command = $3 }
		command && $1 == ".It" && $2 == "Fl" { print command, "-" $3 }' "$MANUAL" | sort)
}

@test "the manual has every variable, and is clean mdoc" {
	local variable
	for variable in $(grep -rhoE '"CUDAENV_[A-Z_]*[A-Z]"' "$TOP/src" "$TOP/shims" | tr -d '"' | sort -u); do
		grep -q "Ev $variable" "$MANUAL" || fail "$variable is not in the manual"
	done
	mandoc -Tlint -Wwarning "$MANUAL"
}
