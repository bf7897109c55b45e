# What every test of the commands starts from: a home, a root and a system of its own, a source that is a
# folder of stand-ins, and no driver.
bats_require_minimum_version 1.7.0
bats_load_library bats-support
bats_load_library bats-assert

export FIXTURES=$BUILD/tests/fixtures SUPPORT=$TOP/tests/support

isolate() {
	local name
	for name in $(compgen -e); do
		case $name in
		CUDA* | CUDNN* | NCCL* | NVCC* | CONDA_PREFIX | VIRTUAL_ENV | XDG_* | SUDO_* | GITHUB_* | PKG_CONFIG_PATH | \
			LD_LIBRARY_PATH | LIBRARY_PATH | PROMPT_COMMAND | TMUX) unset "$name" ;;
		esac
	done
	T=$(realpath "${BATS_TEST_TMPDIR:-$BATS_FILE_TMPDIR}")
	export HOME=$T/home CUDAENV_ROOT=$T/root CUDAENV_LINK=$T/local/cuda CUDAENV_SHARED=$T/shared
	export VERSIONS=$CUDAENV_ROOT/versions LC_ALL=C.UTF-8
	# No test may reach NVIDIA. Nothing listens on port 1.
	export CUDAENV_NVIDIA_URL=http://127.0.0.1:1/compute
	mkdir -p "$HOME" "$T/local" "$T/project"
	cd "$T/project" || return
}

setup() {
	isolate
	unset {http,https,all,no}_proxy {HTTP,HTTPS,ALL,NO}_PROXY CURL_CA_BUNDLE SSL_CERT_{FILE,DIR}
	unset "${!PIP_@}"
	export PIP_NO_INDEX=1 PIP_CONFIG_FILE=/dev/null
	export CUDAENV_SOURCE=$FIXTURES/mirror CUDAENV_CONDA=$SUPPORT/conda.py CUDAENV_SYSROOT=$T/system
	export PATH=$BUILD:$FIXTURES/bin:/usr/bin:/bin:/usr/sbin:/sbin LD_LIBRARY_PATH=$FIXTURES/no-driver
	mkdir "$CUDAENV_SYSROOT"
	# The tests of install, lock, mirror, add and repair run as most users do.
	case $BATS_TEST_FILENAME in
	*/cli/install.bats | */cli/lock.bats | */cli/mirror.bats | */cli/requests.bats | */cli/healing.bats) name_no_source ;;
	esac
}

# Names no source, and serves the stand-in mirror on loopback as the default source "nvidia".
name_no_source() {
	# A test may start a server of its own too, so this one has another folder and other variables.
	local T=$T/nvidia SERVER URL
	mkdir "$T"
	serve "$FIXTURES/mirror"
	NVIDIA_SERVER=$SERVER
	unset CUDAENV_SOURCE
	CUDAENV_NVIDIA_URL=$URL/good
}

teardown() {
	local server
	for server in ${SERVER-} ${NVIDIA_SERVER-}; do
		kill "$server"
	done
	chmod -R u+rwX "$T"
}

# Installs quietly, and fails the test if that fails.
given() {
	cudaenv install --no-verify "$@" >"$T/given.log" 2>&1 || fail "$(cat "$T/given.log")"
}

# The second argument of FAKE_MACHINE is the highest CUDA, and the rest are GPUs: see driver.c.
machine() {
	export LD_LIBRARY_PATH=$FIXTURES/driver FAKE_MACHINE="$*"
}

# Runs cudaenv ARGUMENT..., and checks its exit status and that its output has the text.
expect() {
	local wanted=$1 text=$2
	shift 2
	run cudaenv "$@"
	assert_output --partial "$text"
	assert_equal "${status?}" "$wanted"
}

# Checks what a jq filter, the last argument but one, makes of cudaenv ARGUMENT... --json.
expect_json() {
	assert_equal "$(cudaenv "${@:1:$#-2}" --json 2>/dev/null | jq -r "${*:$#-1:1}" | paste -sd ' ')" "${*:$#}"
}

installed() {
	expect_json list '.[].name' "$*"
}

has() {
	local path
	for path; do
		[[ -e $path ]] || fail "$path is missing"
	done
}

lacks() {
	local path
	for path; do
		[[ ! -e $path && ! -L $path ]] || fail "$path exists"
	done
}

# Writes its input to a file, and makes it a program if it starts like one.
write() {
	mkdir -p "$(dirname "$1")"
	cat >"$1"
	[[ $(head -c 2 "$1") != '#!' ]] || chmod +x "$1"
}

# Names, kinds, sizes and times of everything in a folder.
fingerprint() {
	find "$1" -printf '%p %y %s %T@\n' | sort
}

wait_for() {
	for _ in {1..1500}; do
		"$@" && return
		sleep 0.02
	done
	fail "waited in vain for: $*"
}

# Serves a folder (by default the stand-in mirror) at $URL/MANNER: see server.py.
serve() {
	python3 "$SUPPORT/server.py" "${1:-$FIXTURES/mirror}" "$T" "${@:2}" 3>&- &
	SERVER=$!
	wait_for test -e "$T/port"
	URL=http${2:+s}://127.0.0.1:$(cat "$T/port")
	export URL
}

archives_fetched() {
	grep -c 'tar.xz ' "$T/requests" || true
}

# The path of a stand-in archive, by a pattern for its name.
archive() {
	find "$FIXTURES/mirror" -name "$1" -not -path '*aarch64*'
}

# A copy of the mirror that the test may change.
own_mirror() {
	cp -r "$FIXTURES/mirror" "$T/mirror"
	export CUDAENV_SOURCE=$T/mirror
}

# A toolkit as NVIDIA's packages leave it, with no version file: foreign_toolkit FOLDER SPEC
foreign_toolkit() {
	given "$2" --prefix "$1"
	rm -rf "$1"/{.cudaenv,activate,version.*}
}

# Under strace, whose options come first, up to "--". LeakSanitizer cannot run there.
traced() {
	ASAN_OPTIONS=detect_leaks=0 strace -f -qq -o "$T/trace" "$@"
}

# Runs a command as one who cannot write what is read-only. Root becomes nobody, with a copy of cudaenv.
unprivileged() {
	if [[ $EUID != 0 ]]; then
		"$@"
		return
	fi
	if [[ ! -d $T/public ]]; then
		mkdir "$T/public"
		cp -r "$BUILD"/cudaenv{,-shim} "$FIXTURES"/{bin/*,no-driver,mirror} "$T/public"
		chmod a+x "$BATS_RUN_TMPDIR"
		chmod -R a+rwX "$HOME" "$T/project"
	fi
	PATH=$T/public:${PATH//$BUILD/$T/public} LD_LIBRARY_PATH=$T/public/no-driver \
		CUDAENV_SOURCE=$T/public/mirror setpriv --reuid=65534 --regid=65534 --clear-groups "$@"
}

# Runs a bash script in namespaces of its own, as their root; the options are unshare's.
unshared() {
	unshare --map-root-user "$1" true 2>/dev/null || skip 'this system allows no namespaces'
	run unshare --map-root-user "$1" bash -euc "$2"
}

# The kernel's side of a driver, which is all that the hook reads: kernel_driver RELEASE [MODEL]
kernel_driver() {
	echo "NVRM version: NVIDIA UNIX Open Kernel Module for x86_64  $1  Release Build" |
		write "$CUDAENV_SYSROOT/proc/driver/nvidia/version"
	printf 'Model: \t\t %s\nIRQ: 41\n' "${2:-NVIDIA H100}" |
		write "$CUDAENV_SYSROOT/proc/driver/nvidia/gpus/0000:00:06.0/information"
}
