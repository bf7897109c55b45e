#compdef cudaenv
_cudaenv_complete() {
	local -a candidates
	candidates=(${(f)"$(command @CUDAENV@ __complete -- "${(@)words[2,CURRENT]}" 2>/dev/null)"})
	compadd -a candidates || _files
}
if [[ ${funcstack[1]-} == _cudaenv ]]; then
	_cudaenv_complete
elif (( ${+functions[compdef]} )); then
	compdef _cudaenv_complete cudaenv
fi
