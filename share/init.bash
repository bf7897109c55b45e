# shellcheck shell=bash
case ${PROMPT_COMMAND[*]-} in
*_cudaenv_hook*) ;;
*)
	# After the others, so that it sees what direnv has done. A newline suits any that ends in ';'.
	# shellcheck disable=SC2128,SC2178
	PROMPT_COMMAND="${PROMPT_COMMAND:+$PROMPT_COMMAND$'\n'}_cudaenv_hook"
	;;
esac
