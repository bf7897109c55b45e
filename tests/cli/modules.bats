#!/usr/bin/env bats
# shellcheck disable=SC2016 # The quoted code is for other shells.
load ../support/common

# Runs bash code with `module` defined, and the folder modules/ in use.
with_modules() {
	run bash -c '. "$0"; module use "$PWD/modules"; '"$1" "$INIT"
}

loads() {
	with_modules "module load $1 && echo \"\$CUDA_HOME\""
	assert_output "$CUDAENV_ROOT/versions/$2"
}

loads_and_unloads() {
	given 12.4 12.4-cudnn8 12.4-cudnn9 13.0
	cudaenv modulefiles modules
	with_modules 'state() { env | grep -E "^(CUD|NVCC|[A-Z_]*PATH=)" | grep -v "^_\|^MANPATH" | sort; }
		before=$(state)
		module load cuda/12.4.1-cudnn9.10.2; echo "$CUDNN_HOME"
		module swap cuda cuda/13.0.2 2>/dev/null; nvcc --version; echo "${CUDNN_HOME-unset}"
		module unload cuda; diff <(echo "$before") <(state)'
	assert_equal "${lines[*]}" "$CUDAENV_ROOT/versions/12.4.1-cudnn9.10.2 Cuda compilation tools, release 13.0 unset"
	local spec
	for spec in 12 12.4.1 12.4-cudnn8 12-cudnn9; do
		loads "cuda/$spec" "$(basename "$(cudaenv prefix $spec)")"
	done
}

gives_the_environment_of_exec() {
	local other=$CUDAENV_ROOT/versions/13.0.2
	CUDA_ROOT=$other CPATH=$other/include NVCC_APPEND_FLAGS='-Xcompiler -g -Xcompiler -O2' with_modules '
		show() { grep -E "^(CUD|NVCC|[A-Z_]*PATH=)" | grep -v "^CUDAENV\|^_\|^MANPATH" | tr "\t" " " | sort; }
		diff <(cudaenv exec 12.4-cudnn9 -- env | show) <(module load cuda/12.4-cudnn9; env | show)
		module load cuda/12.4-cudnn9; module unload cuda; echo "$CPATH $NVCC_APPEND_FLAGS"'
	assert_output "$other/include -Xcompiler -g -Xcompiler -O2"
}

follows_the_default() {
	cudaenv global 12.4-cudnn8
	loads cuda 12.4.1-cudnn8.9.7
	echo 'module-version cuda/12.4.1 default' >>modules/cuda/.modulerc
	given 11.8
	loads cuda/11 11.8.0
	loads cuda 12.4.1
}

fails_without_its_prefix() {
	cp modules/cuda/{11.8.0,site}
	cudaenv uninstall 11.8
	lacks modules/cuda/11.8.0
	with_modules 'module load cuda/site || echo "failed ${CUDA_HOME-unset}"'
	assert_output --partial 'The CUDA'
	assert_line 'failed unset'
}

# The user has a prefix of the same name, a pin, and no variable that leads to the site's data directory.
wins_over_the_hook() {
	local site=$CUDAENV_ROOT
	export CUDAENV_ROOT=$T/own
	given 12.4 11.8
	echo 11.8 >.cuda-version
	printf '%s\n' ". '$INIT'; module use '$PWD/modules'" 'eval "$(cudaenv init bash)"' \
		'module load cuda/12.4.1' 'echo "is $CUDA_HOME $(command -v nvcc)"' \
		'module swap cuda cuda/13.0.2' 'echo "is $CUDA_HOME $(cudaenv prefix)"' \
		'module unload cuda' 'module load cuda/13.0.2' 'module unload cuda' \
		'echo "is $CUDA_HOME $(env | grep -v ^_ | grep -cF "/a b")"' 'cd /' 'echo "flags $NVCC_APPEND_FLAGS"' >typed
	NVCC_APPEND_FLAGS='-Xcompiler -g -Xcompiler -O2' PS1='' run bash --norc --noediting -i <typed
	assert_line "is $site/versions/12.4.1 $site/versions/12.4.1/bin/nvcc"
	assert_line "is $site/versions/13.0.2 $site/versions/13.0.2"
	assert_line "is $T/own/versions/11.8.0 0"
	assert_line 'flags -Xcompiler -g -Xcompiler -O2'
}

modules_work() {
	INIT=$1
	export CUDAENV_ROOT=$T/'a b$x[y]'
	loads_and_unloads
	gives_the_environment_of_exec
	follows_the_default
	fails_without_its_prefix
	wins_over_the_hook
}

@test "Lmod" {
	[[ -e /usr/share/lmod/lmod/init/bash ]] || skip 'there is no Lmod here'
	modules_work /usr/share/lmod/lmod/init/bash
}

@test "Environment Modules" {
	local program=${MODULECMD:-$(compgen -G '/usr/lib/*/modulecmd.tcl')}
	[[ -e $program ]] || skip 'there is no Environment Modules here; MODULECMD may name its modulecmd.tcl'
	echo "module() { eval \"\$(tclsh '$program' bash \"\$@\")\"; }" >init
	modules_work "$PWD/init"
}

@test "a path that Lmod would read as code is refused" {
	export CUDAENV_ROOT=$T/'a"b'
	given 12.4
	expect 1 'Lmod would read as code' modulefiles modules
}

@test "copies, edited modules and the administrator's own files stay" {
	given 12.4 13.0
	echo '#%Module' | write modules/cuda/.modulerc
	expect 0 ".modulerc was not written by cudaenv" modulefiles modules
	cp modules/cuda/{12.4.1,12.4-site}
	sed -i '/^conflict/a setenv NCCL_IB_HCA mlx5' modules/cuda/13.0.2
	cp -r modules before
	rm before/cuda/12.4.1
	cudaenv uninstall --all
	expect 0 '13.0.2 has been edited' modulefiles modules
	diff -r before modules
}

@test "a default that the administrator set in any way is not contradicted" {
	given 12.4 13.0
	cudaenv global 12.4
	cudaenv modulefiles modules
	local file
	for file in cuda/default cuda/.version cuda/.modulerc.lua .modulerc; do
		grep -q 'cuda/12.4.1 default' modules/cuda/.modulerc
		echo 'module_version("cuda/13.0.2", "default")' >"modules/$file"
		cudaenv gc
		run -1 grep default modules/cuda/.modulerc
		rm "modules/$file"
		cudaenv gc
	done
	sed -i 's|cuda/12.4.1 default|cuda/13.0.2 default|' modules/cuda/.modulerc
	cudaenv gc
	assert_equal "$(grep -o '[^ ]* default' modules/cuda/.modulerc)" 'cuda/13.0.2 default'
}

@test "later modules get the folder's options, until the folder is deleted" {
	CUDAENV_LIBRARY_PATH=never cudaenv modulefiles modules
	given 12.4
	run -1 grep LD_LIBRARY_PATH modules/cuda/12.4.1
	expect 1 'shared through modules' uninstall --unused
	rm -r modules
	given 13.0
	lacks modules
}

@test "modules of an earlier cudaenv are saved and replaced, and a default in them stays" {
	given 12.4
	local heading=$'#%Module1.0\n# Written by \'cudaenv modulefiles\'.' name
	for name in 12.4.1 11.8.0; do
		printf '%s\nsetenv CUDAENV_VERSION "%s"\n' "$heading" $name | write modules/cuda/$name
	done
	cp modules/cuda/{12.4.1,site}
	printf '%s\n' "$heading" 'module-version cuda/11.8.0 11' 'module-version cuda/site default' >modules/cuda/.modulerc
	cudaenv modulefiles modules
	assert_equal "$(cd modules/cuda && echo *)" '12.4.1 site'
	has "$CUDAENV_ROOT"/lost+found/modules/{12.4.1,11.8.0,.modulerc}
	assert_equal "$(awk '/^module/ {print $3}' modules/cuda/.modulerc | paste -sd ' ')" '12 12.4 default'
}
