function _cudaenv_hook --on-event fish_prompt --on-variable PWD
    set -l last $status
    @SHIM@ hook fish "$_cudaenv_memo" | source
    return $last
end

function cudaenv
    if test "$argv[1]" = use
        env CUDAENV_SHELL=1 @CUDAENV@ $argv; or return
        @SHIM@ use fish "$_cudaenv_memo" $argv[2..-1] | source
        return 0
    end
    command @CUDAENV@ $argv; or return
    if contains -- "$argv[1]" local pin global default install uninstall adopt lock
        _cudaenv_hook
    end
    return 0
end
