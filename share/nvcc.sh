#!/bin/sh
# Made by cudaenv. Runs NVIDIA's nvcc, which lies beside this file, with a host compiler that it accepts.
# nvcc.profile cannot choose one, since nvcc asks the gcc on PATH for its version before it reads the profile.
guard=${CUDAENV_VIEW-}/libexec/nvcc-guard
nvcc=$0.real
[ -e "$nvcc" ] || nvcc=$(readlink -f "$0").real
compiler=@COMPILER@
set -f
[ -z "$compiler" ] || for word in ${NVCC_PREPEND_FLAGS-} ${NVCC_APPEND_FLAGS-} @NVCC_CCBIN@ "$@"; do
	case $word in
	-ccbin | -ccbin=* | --compiler-bindir | --compiler-bindir=*) compiler= ;;
	esac
done
if [ -n "$compiler" ]; then
	# The compiler needs an assembler and a linker, even if PATH has none.
	export PATH="${PATH:+$PATH:}${compiler%/*}"
	set -- -ccbin "$compiler" "$@"
fi
# While cudaenv has a toolkit selected, its guard checks that this is the one.
if [ -n "${CUDAENV_VIEW-}" ] && [ -x "$guard" ]; then
	exec "$guard" "$nvcc" "$@"
fi
exec "$nvcc" "$@"
# @IDENTITY@
