# Runfiles as makeself makes them. Their script would leave a mark if it were ever run.

# pack FOLDER FILE LABEL [MAKESELF OPTION...]. With OLD_HEADER set, the header is as before makeself 2.4.2.
pack() {
	local lines
	makeself -q "${@:4}" "$1" "$2" "$3" touch "$T/was-run" >/dev/null
	[[ -n ${OLD_HEADER-} ]] || return 0
	lines=$(sed -n 's/^skip="\([0-9]*\)"$/\1/p;T;q' "$2")
	LC_ALL=C sed -i "1,$lines{s/^skip=.*/#/;s/head -n \"\$skip\"/head -n $lines/}" "$2"
}

# runfile RELEASE TOOLKIT FILE [MAKESELF OPTION...]: in the payload layout of that release's generation.
runfile() {
	local payload
	payload=$(mktemp -d -p "$T")
	case $1 in
	[89].* | 10.0*)
		echo driver | write "$payload/run_files/NVIDIA-Linux-x86_64-384.81.run"
		pack "$2" "$payload/run_files/cuda-linux.$1-22781540.run" 'NVIDIA CUDA Toolkit' "${@:4}"
		;;
	10.*)
		echo driver | write "$payload/builds/NVIDIA-Linux-x86_64-440.33.run"
		cp -a "$2" "$payload/builds/cuda-toolkit"
		;;
	*)
		cp -a "$2" "$payload/builds"
		echo driver | write "$payload/builds/NVIDIA-Linux-x86_64-460.32.run"
		echo driver | write "$payload/builds/nvidia_fs/usr/src/nvidia-fs.c"
		;;
	esac
	pack "$payload" "$3" 'NVIDIA CUDA PACKAGE' "${@:4}"
}
