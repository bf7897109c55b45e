# shellcheck shell=sh
_cudaenv_hook() {
	set -- "$?"
	eval "$(exec @SHIM@ hook sh "${_cudaenv_memo-}")"
	return "$1"
}

cudaenv() {
	if [ "${1-}" = use ]; then
		CUDAENV_SHELL=1 @CUDAENV@ "$@" || return
		shift
		eval "$(exec @SHIM@ use sh "${_cudaenv_memo-}" "$@")"
		return
	fi
	@CUDAENV@ "$@" || return
	case ${1-} in
	local | pin | global | default | install | uninstall | adopt | lock) _cudaenv_hook >&2 ;;
	esac
}
