# Selects this CUDA toolkit, wherever the tree has been moved: . .\activate.ps1
$env:CUDA_PATH = $PSScriptRoot
$env:CUDA_HOME = $PSScriptRoot
# From CUDA 13 most DLLs are in bin\x64.
$env:PATH = "$PSScriptRoot\bin;$PSScriptRoot\bin\x64;$env:PATH"
if (Test-Path -LiteralPath "$PSScriptRoot\include\cudnn.h") {
    $env:CUDNN_PATH = $PSScriptRoot
}
