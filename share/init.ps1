if ([version] "$($PSVersionTable.PSVersion.Major).$($PSVersionTable.PSVersion.Minor)" -lt '7.4') { throw 'cudaenv init needs PowerShell 7.4 or later: start pwsh' }
$global:_cudaenv_program = @CUDAENV@
$global:_cudaenv_shim = @SHIM@
if (-not (Test-Path variable:global:_cudaenv_memo)) { $global:_cudaenv_memo = '' }

function global:_cudaenv_hook([string] $step = 'hook', [object[]] $words) {
    $PSNativeCommandArgumentPassing = 'Standard'
    $last = Get-Variable LASTEXITCODE -Scope Global -ValueOnly -ErrorAction Ignore
    # What a program writes to stderr during a prompt would be dropped.
    $code = & $global:_cudaenv_shim $step powershell $global:_cudaenv_memo $words 2>&1 |
        ForEach-Object { if ($_ -is [string]) { $_ } else { [Console]::Error.WriteLine("$_") } }
    if ($code) { Invoke-Expression ($code -join "`n") }
    $global:LASTEXITCODE = $last
}

# A function gets other arguments than a program would: no --, a list for a,b, and no sign that '*' was
# quoted. This gives the code that passes $Words on as they were typed. It copies no user text but numbers.
function global:_cudaenv_arguments([string] $statement, [int] $count) {
    $call = [Management.Automation.Language.Parser]::ParseInput($statement, [ref] $null, [ref] $null).Find(
        { $args[0] -is [Management.Automation.Language.CommandAst] }, $false)
    $typed = [Collections.Generic.List[object]] @(if ($call) { $call.CommandElements | Select-Object -Skip 1 })
    $dashes = $typed.FindIndex({ $args[0].Extent.Text -eq '--' })
    if ($dashes -ge 0) { $typed.RemoveAt($dashes) }

    # A splat stands for any number of words, so those after it are counted from the end.
    $isSplat = { $args[0] -is [Management.Automation.Language.VariableExpressionAst] -and $args[0].Splatted }
    $first, $last = $typed.FindIndex($isSplat), $typed.FindLastIndex($isSplat)
    $code = [Collections.Generic.List[string]] @(for ($i = 0; $i -lt $count; $i++) { "`$Words[$i]" })
    for ($at = $typed.Count; $at -ge 0; $at--) {
        if ($at -gt $first -and $at -le $last) { continue }
        $i = if ($last -ge 0 -and $at -gt $last) { $at + $count - $typed.Count } else { $at }
        $word = if ($at -lt $typed.Count -and $i -lt $count) { $typed[$at] }
        if ($word -is [Management.Automation.Language.ArrayLiteralAst]) {
            # As a value, the number 8.0 would be 8.
            $parts = foreach ($n in 0..($word.Elements.Count - 1)) {
                if ($word.Elements[$n].Extent.Text -match '^[0-9.]+$') { $Matches[0] } else { "`$(`$Words[$i][$n])" }
            }
            $code[$i] = '"' + ($parts -join ',') + '"'
        } elseif ($word -and $word.Extent.Text -match '^[''"\u2018-\u201e]') {
            $code[$i] = "`"`$(`$Words[$i])`""
        }
        if ($at -eq $dashes) { $code.Insert([Math]::Min($i, $code.Count), "'--'") }
    }
    $code -join ' '
}

function global:cudaenv {
    [CmdletBinding(PositionalBinding = $false)]
    param([Parameter(ValueFromRemainingArguments)] $Words = @(), [Parameter(ValueFromPipeline)] $_cudaenv_line)

    $statement = $MyInvocation.Statement
    # PowerShell takes -V for its own -Verbose, and -d for -Debug. Pass them on to cudaenv.
    foreach ($taken in $PSBoundParameters.Keys.Where({ $_ -notin 'Words', '_cudaenv_line' })) {
        $Words, $statement = (@($Words | Select-Object -First 1) + "-$($taken[0])"), ''
    }
    $arguments = _cudaenv_arguments $statement $Words.Count
    $verb = if ($Words.Count) { $Words[0] }
    $outer = [Environment]::GetEnvironmentVariable('CUDAENV_SHELL')
    $runs = $verb -cin 'exec', 'run'
    # cudaenv prints UTF-8, which on Windows is seldom what PowerShell expects. Other programs keep their own.
    $encoding = [Console]::OutputEncoding
    $recodes = $IsWindows -and $encoding.CodePage -ne 65001 -and -not $runs
    try {
        if ($recodes) { [Console]::OutputEncoding = [Text.UTF8Encoding]::new() }
        if (-not $runs) { $env:CUDAENV_SHELL = 'hook' }
        if ($MyInvocation.ExpectingInput) {
            $input | & ([scriptblock]::Create("`$input | & `$global:_cudaenv_program $arguments"))
        } else {
            & ([scriptblock]::Create("& `$global:_cudaenv_program $arguments"))
        }
    } finally {
        $env:CUDAENV_SHELL = $outer
        if ($recodes) { [Console]::OutputEncoding = $encoding }
    }
    if ($global:LASTEXITCODE) {
        # Only an error makes $? false after a function, and && and || test $?. cudaenv has printed the reason.
        $ErrorActionPreference = 'Ignore'
        $PSCmdlet.WriteError([Management.Automation.ErrorRecord]::new([Exception]::new(), '', 0, $null))
    } elseif ($verb -ceq 'use') {
        _cudaenv_hook use @($Words | Select-Object -Skip 1)
    } else {
        _cudaenv_hook
    }
}

# Only a program that PowerShell starts itself reads and writes bytes; through a function they become text. So in
# a pipe or a redirection, `cudaenv exec` and `cudaenv run` are the program. So is a subcommand in a variable.
function global:_cudaenv_needs_bytes([string] $typed, [string] $statement) {
    [Management.Automation.Language.Parser]::ParseInput($statement, [ref] $null, [ref] $null).FindAll(
        { $args[0] -is [Management.Automation.Language.CommandAst] }, $false).Where({
            $name, $verb = $_.GetCommandName(), @($_.CommandElements)[1..1]
            ($_.Redirections.Count -or $_.Parent.PipelineElements.Count -gt 1) -and $verb -and
            (-not $name -or $name -eq $typed) -and
            ($verb[0] -isnot [Management.Automation.Language.StringConstantExpressionAst] -or
                $verb[0].Value -cin 'exec', 'run')
        }).Count
}

& {
    if (-not (Test-Path variable:global:_cudaenv_on_lookup)) {
        $global:_cudaenv_on_lookup = [EventHandler[Management.Automation.CommandLookupEventArgs]] {
            $succeeded, $found = $global:?, $args[1].Command
            if ($found -is [Management.Automation.AliasInfo]) { $found = $found.ResolvedCommand }
            if ($found -is [Management.Automation.FunctionInfo] -and $found.Name -eq 'cudaenv' -and
                (_cudaenv_needs_bytes $args[1].CommandName @(Get-PSCallStack)[1].Position.Text)) {
                $args[1].Command = $ExecutionContext.InvokeCommand.GetCommand($global:_cudaenv_program, 'Application')
            }
            # This runs before every command, and must leave $? as it was.
            if (-not $succeeded) { Write-Error '' -ErrorAction Ignore }
        }
    }
    $others = [Delegate]::Remove($ExecutionContext.InvokeCommand.PostCommandLookupAction, $global:_cudaenv_on_lookup)
    $ExecutionContext.InvokeCommand.PostCommandLookupAction = [Delegate]::Combine($others, $global:_cudaenv_on_lookup)
}

& {
    $inner = $function:prompt
    if ("$inner" -notmatch '_cudaenv_hook') {
        $function:global:prompt = {
            $succeeded = $global:?
            _cudaenv_hook
            # The user's prompt may show $?.
            if (-not $succeeded) { Write-Error '' -ErrorAction Ignore }
            if ($inner) { & $inner }
        }.GetNewClosure()
    }
    if (-not (Test-Path variable:global:_cudaenv_on_cd)) {
        $global:_cudaenv_on_cd = [EventHandler[Management.Automation.LocationChangedEventArgs]] { _cudaenv_hook }
    }
    $others = [Delegate]::Remove($ExecutionContext.InvokeCommand.LocationChangedAction, $global:_cudaenv_on_cd)
    $ExecutionContext.InvokeCommand.LocationChangedAction = [Delegate]::Combine($others, $global:_cudaenv_on_cd)
}
