set _cudaenv_program = @CUDAENV@;
set _cudaenv_shim = @SHIM@;
set _cudaenv_memo = 0;
alias _cudaenv_hook 'eval "`$_cudaenv_shim:q hook tcsh $_cudaenv_memo:q`"';
alias _cudaenv_use 'eval "`$_cudaenv_shim:q use tcsh $_cudaenv_memo:q $_cudaenv_words[2]:q`"';
alias cudaenv 'set _cudaenv_words = (\!* - -); test $_cudaenv_words[1]:q = use && _cudaenv_use; env CUDAENV_SHELL=1 $_cudaenv_program:q \!*';
