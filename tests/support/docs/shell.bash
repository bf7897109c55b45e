# The shell in which one page's commands run. It starts from the environment of common.bash, in the folder
# $SANDBOX/project; $STAND_INS has what docs.bats made for all pages.

export T=$SANDBOX HOME=$SANDBOX/home CUDAENV_ROOT=$SANDBOX/home/.local/share/cudaenv CUDAENV_SHARED=$SANDBOX/shared
export CUDAENV_LINK=$SANDBOX/usr/local/cuda CUDAENV_SOURCE=$STAND_INS/mirror PATH=$STAND_INS/bin:$PATH
export LD_LIBRARY_PATH=$FIXTURES/driver FAKE_MACHINE='580.95.05 13000 9.0=NVIDIA H100'
export PIP_INDEX_URL=file://$STAND_INS/wheels/simple
unset PIP_NO_INDEX
mkdir -p "$HOME" "$SANDBOX"/{project,usr/local,opt}
cd "$SANDBOX/project" || exit
ln -s "$STAND_INS/bin/bootstrap" bootstrap
# shellcheck source=/dev/null
. "$SUPPORT/runfile.bash"
eval "$(cudaenv init bash)"

# For "setup:" comments.
given() {
	cudaenv install --no-verify "$@"
}

# For "setup:" comments: a .venv with torch for CUDA 13.0 and NVIDIA's wheels.
torch_venv() {
	local site=.venv/lib/python3.12/site-packages wheel
	mkdir -p "$site"/{torch,torch-2.9.1+cu130.dist-info} .venv/bin
	echo 'version = 3.12.3' >.venv/pyvenv.cfg
	ln -s "$STAND_INS/bin/python" .venv/bin/python
	ln -s python .venv/bin/python3
	printf "__version__ = '2.9.1+cu130'\ncuda = '13.0'\n" >"$site/torch/version.py"
	for wheel in "$STAND_INS"/wheels/*{runtime-13.0,cublas-13,cudnn_cu13-9.10,nccl_cu13}*.whl; do
		unzip -qo "$wheel" -d "$site"
	done
}

# Makes a stand-in for a file or folder that the reader is assumed to have, going by its name.
provide() {
	case ${1##*/} in
	*.log | *.out | *.cu | requirements*.txt) mkdir -p "$(dirname "$1")" && touch "$1" ;;
	cuda_10.2*.run) runfile 10.2 "$FIXTURES/payloads/10.2.89" "$1" ;;
	cudnn-10.2*.tgz) cp "$FIXTURES"/files/cudnn-10.2*.tgz "$1" ;;
	libcudnn*-dev*.deb) cp "$FIXTURES/files/cudnn-dev.deb" "$1" ;;
	libcudnn*.deb) cp "$FIXTURES/files/cudnn.deb" "$1" ;;
	cudnn-local-repo*.deb) cp "$FIXTURES/files/local-repo.deb" "$1" ;;
	nccl_*.txz) cp "$FIXTURES/files/nccl.txz" "$1" ;;
	TensorRT*) cp "$FIXTURES/files/tensorrt.tar.zst" "$1" ;;
	wheels) ln -s "$STAND_INS/wheels" "$1" ;;
	*)
		case "$2 $1" in
		adopt\ /*) given 11.8 --prefix "$1" && rm -r "$1"/{.cudaenv,activate} ;;
		--\ ./* | exec\ ./* | run\ ./* | libs\ * | suggest\ ./*) install -D /bin/true "$1" ;;
		esac
		;;
	esac
}

# step PAGE:LINE STATUSES COMMAND: reports the command unless it exits with one of the statuses.
step() {
	local status=0 word words previous=''
	read -ra words <<<"${3//\$\{SANDBOX\}/$SANDBOX}"
	for word in "${words[@]}"; do
		[[ -e $word || $word == *[\'\"\$~=\>]* ]] || provide "$word" "$previous" >/dev/null 2>&1
		previous=$word
	done
	eval "$3" >"$SANDBOX/output" 2>&1 </dev/null || status=$?
	if [[ " $2 " != *" $status "* ]]; then
		echo "$1: exit status $status from: ${3//\$\{SANDBOX\}/}"
		tail -n 8 "$SANDBOX/output" | sed 's/^/    /'
		FAILED=1
	fi
	_cudaenv_hook >/dev/null 2>&1
}

finish() {
	exit "${FAILED:-0}"
}
