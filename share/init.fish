function _cudaenv_hook --on-event fish_prompt --on-variable PWD
    set -l last $status
    @SHIM@ hook fish "$_cudaenv_memo" | source
    return $last
end

function cudaenv
    switch "$argv[1]"
        case use
            CUDAENV_SHELL=hook @CUDAENV@ $argv; or return
            @SHIM@ use fish "$_cudaenv_memo" $argv[2..-1] | source
            return 0
        case exec env explain init
            command @CUDAENV@ $argv
        case '*'
            # The command may have changed the selected prefix, even if it has failed.
            CUDAENV_SHELL=hook @CUDAENV@ $argv
            _cudaenv_hook
    end
end
