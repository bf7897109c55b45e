# shellcheck shell=sh
_cudaenv_hook() {
	set -- "$?"
	# Most prompts change nothing, and a plain command costs the shell less than a command substitution.
	@SHIM@ idle sh "${_cudaenv_memo-}" || eval "$(exec @SHIM@ hook sh "${_cudaenv_memo-}")"
	return "$1"
}

cudaenv() {
	case ${1-} in
	use)
		CUDAENV_SHELL=hook @CUDAENV@ "$@" || return
		shift
		eval "$(exec @SHIM@ use sh "${_cudaenv_memo-}" "$@")"
		;;
	exec | env | explain | init) @CUDAENV@ "$@" ;;
	*)
		# The command may have changed the selected prefix, even if it has failed.
		if CUDAENV_SHELL=hook @CUDAENV@ "$@"; then set -- 0; else set -- "$?"; fi
		_cudaenv_hook
		return "$1"
		;;
	esac
}
