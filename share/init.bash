# shellcheck shell=bash
case ${PROMPT_COMMAND[*]-} in
*_cudaenv_hook*) ;;
*)
	# After the others, so that it sees what direnv has done. A newline suits any that ends in ';'.
	# shellcheck disable=SC2128,SC2178
	PROMPT_COMMAND="${PROMPT_COMMAND:+$PROMPT_COMMAND$'\n'}_cudaenv_hook"
	;;
esac

# bash has no hook for a change of folder, and `cd project && make` shows no prompt in between.
# A script keeps its toolkit when it enters a folder with no pin, such as a temporary build folder.
_cudaenv_after_cd() {
	case $- in
	*i*) _cudaenv_hook ;;
	*) eval "$(exec @SHIM@ enter sh "${_cudaenv_memo-}")" ;;
	esac
	return 0
}

for _cudaenv_name in cd pushd popd; do
	_cudaenv_old=$(declare -f "$_cudaenv_name") || _cudaenv_old="$_cudaenv_name() { builtin $_cudaenv_name \"\$@\"; }"
	# The user's own function of that name is kept, and runs first.
	if [[ $_cudaenv_old != *_cudaenv_after_cd* ]]; then
		eval "_cudaenv_plain_$_cudaenv_old
function $_cudaenv_name {
	_cudaenv_plain_$_cudaenv_name \"\$@\" || return
	if declare -F _cudaenv_after_cd >/dev/null; then _cudaenv_after_cd; fi
}"
		# If the user had exported theirs, child scripts get the new one, and need the old one with it.
		[[ $(declare -pF "$_cudaenv_name") != 'declare -fx '* ]] || export -f "_cudaenv_plain_${_cudaenv_name?}"
	fi
done
unset _cudaenv_name _cudaenv_old
