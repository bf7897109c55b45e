#!/usr/bin/env bats
# shellcheck disable=SC2016 # The quoted code is for PowerShell.
load ../support/common

# Found before setup narrows PATH.
PWSH=${PWSH:-$(command -v pwsh || true)}
INIT='cudaenv init powershell | Out-String | Invoke-Expression'
export POWERSHELL_TELEMETRY_OPTOUT=1 POWERSHELL_UPDATECHECK=Off DOTNET_EnableDiagnostics=0

# Runs its input as a strict script, and joins the lines that it prints.
powershell() {
	[[ -n $PWSH ]] || skip 'there is no pwsh on PATH or in PWSH'
	{
		echo 'Set-StrictMode -Version Latest; $ErrorActionPreference = "Stop"'
		cat
	} >"$T/script.ps1"
	"$PWSH" -NoProfile -NonInteractive -File "$T/script.ps1" </dev/null >"$T/out" 2>"$T/err" ||
		fail "$(cat "$T/out" "$T/err")"
	output=$(paste -sd ' ' "$T/out")
}

@test "use, cd and env select, leaving restores everything, and completion knows the versions" {
	given 12.4 12.10 13.0
	echo 13.0 | write b/.cuda-version
	export CUDA_PATH=$'the user\'s\r\n‘own’' PKG_CONFIG_PATH=''
	powershell <<-END
		function active { (\$env:CUDA_HOME ?? 'none') -replace '.*/' }
		function offer(\$line) { (TabExpansion2 \$line \$line.Length).CompletionMatches.CompletionText -join ',' }
		cudaenv use 12.4
		cudaenv completions powershell | Out-String | Invoke-Expression
		offer 'cudaenv use 13'
		env -0 | sort -z >$T/before
		$INIT
		$INIT
		cudaenv use 12.10; active
		cudaenv use 11.8 || "failed \$LASTEXITCODE"; active
		cudaenv use --unset; cd b; active
		cudaenv local 12.4; active
		cd ..; active
		env -0 | sort -z >$T/after
		cudaenv env 13.0 --shell powershell | Out-String | Invoke-Expression; active
		'uni', 'use 12.', 'install --pro', 'install --profile r', 'use --', 'init p', 'libs ./b' | % { offer "cudaenv \$_" }
		(offer 'cudaenv use ') -match 'system'
	END
	assert_output "13.0.2 12.10.0 failed 1 12.10.0 13.0.2 12.4.1 none 13.0.2 uninstall 12.4.1,12.10.0 --profile runtime \
--unset,--help powershell ./b True"
	cmp "$T/before" "$T/after"
	grep -qF "add it to \$PROFILE: $INIT" "$T/err"
}

@test "the function passes on arguments, input and failure as the program alone would" {
	given 12.4
	touch a.cu
	write "$T/calls.ps1" <<-'END'
		$cc, $list, $none = 80, ('-v', 'two words'), @()
		cudaenv exec 12.4 -- printf '[%s]' -o x -v -- '' *.cu '*.cu' "*.$('cu')" 12.10 8.0,9.0 $list $null -Words
		cudaenv exec -- printf '[%s]' arch=compute_80,code=sm_80 -DCC=$cc @list a,b
		cudaenv exec @none -- printf '[%s]' '$(touch pwned)' a,b
		function wrapper { cudaenv exec -- printf '[%s]' $args }
		wrapper -o x -Verbose
		'one', 'two' | cudaenv exec -- tac
		cudaenv exec @none '--' @('echo', 'after')
		cudaenv exec -- sh -c 'exit 7' && 'went on'
		"$? $LASTEXITCODE $($Error.Count)"
		cudaenv exec -- true && "$LASTEXITCODE"
		(cudaenv -h).Count; cudaenv -V
		cudaenv uninstall -d 12.4 || "refused $LASTEXITCODE"
	END
	powershell <<-END
		$T/calls.ps1 >$T/direct
		$INIT
		$T/calls.ps1 >$T/function
		\$cc = 90; cudaenv exec -- echo arch=compute_\$cc,code=sm_\$cc
	END
	assert_output arch=compute_90,code=sm_90
	diff "$T/direct" "$T/function"
	grep -qF '[--][][a.cu][*.cu][*.cu][12.10][8.0,9.0][-v][two words]' "$T/function"
	grep -qx 'False 7 0' "$T/function"
}

@test "the prompt follows an edit of the pin, and keeps the status for the user and their prompt" {
	[[ -n $PWSH ]] || skip 'there is no pwsh on PATH or in PWSH'
	given 12.4 13.0
	# Without a terminal there is no line editor, but there are prompts.
	run "$PWSH" -NoProfile -NoLogo <<-END
		function prompt { "<\$? \$LASTEXITCODE \$(\$env:CUDA_HOME -replace '.*/')>" }
		$INIT
		$INIT
		sh -c 'echo 12.4 >.cuda-version; exit 7'
		"seen \$? \$LASTEXITCODE"
		sh -c 'echo 11.8 >.cuda-version'
		sh -c 'echo 13.0 >.cuda-version'
		exit
	END
	assert_output --regexp '<False 7 12.4.1>.*seen False 7.*<True 7 12.4.1>.*<True 0 13.0.2>'
	assert_equal "$(grep -c "run 'cudaenv install 11.8'" <<<"$output")" 1
}

@test "any root, and any path of cudaenv's own, is text to PowerShell" {
	# shellcheck disable=SC1112
	local name='a b'\''’;touch pwned;‘”$(touch pwned)“"`n[x]é😀'
	export CUDAENV_ROOT=$T/$name/root
	given 12.4 --profile compiler
	install -t "$T/$name" "$BUILD"/cudaenv{,-shim}
	PATH=$T/$name:$PATH powershell <<-END
		[Console]::OutputEncoding = [Text.Encoding]::Latin1
		$INIT
		cudaenv use 12.4; printenv CUDA_HOME
		(TabExpansion2 'cudaenv use 1' 13).CompletionMatches.CompletionText
	END
	assert_output "$CUDAENV_ROOT/versions/12.4.1 12.4.1"
	lacks pwned
}

@test "activate.ps1 selects a tree for Windows wherever it is, once" {
	given 12.4-cudnn9 --platform windows-x86_64 --prefix old
	given 13.0 --platform windows-x86_64 --prefix new
	mkdir new/bin/x64
	mv new 'a $b [moved]'
	powershell <<-'END'
		$env:PATH = '/mine'
		function show { $args -replace [regex]::Escape("$PWD/") }
		. ./old/activate.ps1
		show $env:PATH $env:CUDA_PATH_V12_4 $env:CUDNN_PATH
		1, 2 | ForEach-Object { . (Resolve-Path a*/activate.ps1).Path }
		show $env:PATH $env:CUDA_PATH $env:CUDA_HOME $env:CUDA_PATH_V13_0
	END
	local new='a $b [moved]'
	assert_output "old/bin:/mine old old $new/bin:$new/bin/x64:old/bin:/mine $new $new $new"
}

@test "exec and run carry bytes through a redirection and a pipe" {
	given 12.4
	head -c 4096 /dev/urandom >in
	install -D -t "$T/a [b]" "$BUILD"/cudaenv{,-shim}
	PATH="$T/a [b]:$PATH" powershell <<-END
		$INIT
		Set-Alias ce cudaenv
		\$words = 'exec', '12.4', '--', 'cat', 'in'
		function wrapper { cudaenv @args > wrapped }
		cudaenv exec 12.4 -- cat in > redirected
		cat in | cudaenv run 12.4 -- cat | dd of=piped status=none
		ce exec 12.4 -- cat in > aliased
		wrapper @words
		cudaenv use 12.4 > \$null
		\$env:CUDA_HOME -replace '.*/'
		function status { \$global:? }
		sh -c 'exit 1'; status
		sh -c 'exit 0'; status
		\$Error.Count
	END
	assert_output '12.4.1 False True 0'
	for copy in redirected piped aliased wrapped; do cmp in "$copy"; done
}
