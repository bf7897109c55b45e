typeset -ga precmd_functions chpwd_functions
precmd_functions=(${precmd_functions:#_cudaenv_hook} _cudaenv_hook)
chpwd_functions=(${chpwd_functions:#_cudaenv_hook} _cudaenv_hook)
