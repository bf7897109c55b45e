function _cudaenv_complete
    set -l words (commandline -opc)
    set -l word (commandline -ct)
    set -l candidates (command @CUDAENV@ __complete -- $words[2..-1] "$word" 2>/dev/null)
    if set -q candidates[1]
        printf '%s\n' $candidates
    else
        __fish_complete_path "$word"
    end
end
complete -c cudaenv -e
complete -c cudaenv -f -a '(_cudaenv_complete)'
