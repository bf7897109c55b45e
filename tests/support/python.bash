# What the tests of Python environments share.

make_wheels() {
	export WHEELS=$BATS_FILE_TMPDIR/wheels
	python3 -B "$SUPPORT/wheels.py" "$WHEELS" 12.4.1 13.0.2
}

# Makes a working virtual environment without pip, and sets SITE: make_venv [FOLDER]
make_venv() {
	python3 -m venv --without-pip "${1:-.venv}"
	SITE=$(realpath "${1:-.venv}"/lib/python3*/site-packages)
}

# Installs the stand-in wheels whose names match.
add_wheels() {
	local pattern
	for pattern; do
		find "$WHEELS" -maxdepth 1 -name "$pattern" -exec unzip -qo {} -d "$SITE" \;
	done
}

# Replaces the environment's torch and NVIDIA's wheels: add_torch VERSION CUDA
add_torch() {
	rm -rf "$SITE"/{torch,nvidia}*
	printf "__version__ = '%s'\ncuda = '%s'\n" "$1" "$2" | write "$SITE/torch/version.py"
	printf 'Metadata-Version: 2.1\nName: torch\nVersion: %s\n' "$1" | write "$SITE/torch-$1.dist-info/METADATA"
	if [[ $2 == 13.0 ]]; then
		add_wheels '*runtime-13.0*' '*cublas-13.1*' '*cudnn_cu13-9.1.*' '*nccl_cu13*'
	else
		add_wheels '*runtime_cu12*' '*cublas_cu12*' '*cudnn_cu12-9.1.*'
	fi
}

# Prints the folder of the toolkit that `run` chooses.
toolkit_of_run() {
	cudaenv run --no-verify "$@" -- printenv CUDA_HOME
}
