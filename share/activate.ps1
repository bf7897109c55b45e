# Selects this CUDA toolkit, wherever the tree has been moved: . .\activate.ps1
& {
    param($root)
    $cuda = (Get-Content -Raw -LiteralPath (Join-Path $root version.json) | ConvertFrom-Json).cuda.version
    $major, $minor = $cuda.Split('.')[0, 1]
    # Visual Studio's CUDA projects use the variable with the version in its name.
    foreach ($name in 'CUDA_PATH', "CUDA_PATH_V${major}_$minor", 'CUDA_HOME') {
        Set-Item "env:$name" $root
    }
    if (Get-ChildItem -LiteralPath (Join-Path $root bin) -Filter cudnn*.dll -ErrorAction Ignore) {
        $env:CUDNN_PATH = $root
    }
    # From CUDA 13 most DLLs are in a folder named for the processor.
    $folders = @('bin', 'bin\x64', 'bin\arm64' | ForEach-Object { Join-Path $root $_ } |
            Where-Object { Test-Path -LiteralPath $_ })
    $separator = [IO.Path]::PathSeparator
    $others = @(if ($env:PATH) { $env:PATH.Split($separator) | Where-Object { $folders -notcontains $_ } })
    $env:PATH = ($folders + $others) -join $separator
} $PSScriptRoot
