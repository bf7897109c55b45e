# shellcheck shell=sh
_cudaenv_hook() {
	set -- "$?"
	eval "$(exec @SHIM@ hook sh "${_cudaenv_memo-}")"
	return "$1"
}

cudaenv() {
	case ${1-} in
	use)
		CUDAENV_SHELL=hook @CUDAENV@ "$@" || return
		shift
		eval "$(exec @SHIM@ use sh "${_cudaenv_memo-}" "$@")"
		;;
	local | pin | global | default | install | uninstall | adopt | lock)
		CUDAENV_SHELL=hook @CUDAENV@ "$@" && _cudaenv_hook
		;;
	*) @CUDAENV@ "$@" ;;
	esac
}
