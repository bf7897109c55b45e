#!/usr/bin/env bats
load ../support/common

# Checks the id of a log's first finding, and that what is said has each text; "!text" must be absent.
says() {
	local text
	run cudaenv explain --json <<<"$1"
	assert_equal "$(jq -r '.findings[0].id' <<<"$output")" "$2"
	for text in "${@:3}"; do
		if [[ $text == '!'* ]]; then
			refute_output --partial "${text#!}"
		else
			assert_output --partial "$text"
		fi
	done
}

# Runs a command that fails, then the first remedy for what it printed, as typed; then the command must work.
cured() {
	local remedy
	run ! bash -c "$1"
	remedy=$(cudaenv explain --json <<<"$output" | jq -r '.findings[0] | .command // (.remedy | split(";")[0])')
	assert_regex "$remedy" "$2"
	eval "${remedy//COMMAND/true}" >"$T/remedy.log" 2>&1 || fail "$remedy: $(cat "$T/remedy.log")"
	run -0 cudaenv exec -- bash -c "$1"
}

in_shell() {
	eval "$(cudaenv init bash)"
	echo 'int main(void) { return 0; }' >main.c
}

@test "an unsupported architecture gets its GPUs, its toolkits, and the command" {
	echo "nvcc fatal   : Unsupported gpu architecture 'compute_61'" >log
	expect 0 'cudaenv install 12.9 && cudaenv use 12.9' explain log
	given 12.4 13.0
	expect 0 'needs CUDA 8.0 to 12.9; the installed 12.4.1 fits' explain <log
	assert_output --regexp 'Pascal.*1080.*fix: +cudaenv use 12.4.1'
}

@test "a missing library gets the release that has it" {
	given 12.4-cudnn8
	echo 'ImportError: libcudart.so.11.0: cannot open shared object file: No such file or directory' >log
	expect 0 'CUDA 11.0 to 11.8' explain log
	echo './train: error while loading shared libraries: libcudnn.so.8: cannot open shared object file' >log
	expect 0 'cudaenv use 12.4.1-cudnn8.9.7' explain log
	echo 'libz.so.1: cannot open shared object file' >log
	expect 0 'does not recognize any error' explain log
}

@test "error codes are answered for this machine" {
	machine 535.104.05 12020 8.6=A10
	expect 0 'nvcc -arch=sm_86' explain <<<'RuntimeError: CUDA error: no kernel image is available for execution'
	expect 0 'supports CUDA up to 12.2' explain <<<'cudaGetDeviceCount returned 35'
	expect_json explain '.findings | length' 0 <<<'CUDA error 350'
}

@test "two conflicting versions give the one to install" {
	says 'Installed CUDA version 13.0 does not match the version torch was compiled with 12.1' torch-cuda-mismatch \
		'cudaenv install 12.1 '
	says "ptxas application ptx input, line 3; fatal : Unsupported .version 9.0; current version is '8.2'" \
		cuda-error-222 'cudaenv install 12.2 ' 'to 580 or later' '!nvcc -arch'
	says "ptxas k.ptx, line 3; fatal : Unsupported .version 8.7; current version is '7.5'" ptx-too-new \
		'CUDA 12.8' 'CUDA 11.5' '!driver'
	says 'Loaded runtime CuDNN library: 8.1.0 but source was compiled with: 8.4.1.' cudnn-too-old '11.8-cudnn8'
	says 'Found cuDNN version 90100, but JAX was built against version 90800' cudnn-too-old 'needs cuDNN 9.8 or a later 9.x'
	says 'unsatisfied condition: cuda>=13.0' container-needs-driver 'to 580 or later'
	says 'Could NOT find CUDAToolkit: Found unsuitable version "11.2.1", but required is at least "12.1"' \
		toolkit-too-old 'cudaenv install 12.1 '
	says $'libcudart.so.11.0 => not found\nlibcusolver.so.10 => not found\nlibcudnn.so.8 => not found' \
		library-missing 'cudaenv install 11.0-cudnn8 '
}

@test "a name that only some toolkits have gives those" {
	says 'a.cu:1:10: fatal error: cuda_fp8.h: Datei oder Verzeichnis nicht gefunden' header-missing 'install 11.8 '
	says 'a.cu(4): error: identifier "cudaBindTexture2D" is undefined' api-unknown 'CUDA 11.8 or older'
	says 'a.cu(4): error: class "cudaDeviceProp" has no member "clockRate"' api-removed 'install 12.9 '
	says "main.c: undefined reference to \`cufftPlan1d'" not-linked -lcufft
	says 'k.abi3.so: undefined symbol: cudaLibraryLoadData, version libcudart.so.12' library-shadowed \
		'"install a torch built for CUDA 12.8 or later'
	says 'Target "app" links to: CUDA::nvjpeg but the target was not found.' link-library-missing 'add nvjpeg'
}

@test "a wheel is answered with a wheel, and the log's machine takes precedence" {
	machine 535.104.05 12020 8.6=A10
	says 'Some GPU with CUDA capability sm_120 is not compatible with the current PyTorch installation.' \
		torch-gpu-unsupported cu128 '!nvcc' '!A10' '!cudaenv install'
	says 'Some GPU with CUDA capability sm_61 is not compatible with the current PyTorch installation.' \
		torch-gpu-unsupported cu126
	says 'The NVIDIA driver on your system is too old (found version 11060).' torch-driver-too-old cu118 '!12.2'
	says 'AssertionError: Torch not compiled with CUDA enabled' torch-cpu-build cu126 'toolkit will not help'
	says 'jaxlib: the provided PTX was compiled with an unsupported toolchain' cuda-error-222 '!nvcc -arch'
}

@test "where no toolkit helps, none is offered" {
	says 'RuntimeError: CUDA error: out of memory' cuda-error-2 '!cudaenv'
	says 'g++: fatal error: Killed signal terminated program cc1plus' build-out-of-memory MAX_JOBS '!cudaenv'
	says 'ext.so: undefined symbol: _ZN3c104cuda9SetDeviceEi' torch-abi '!cudaenv install'
	says 'Unable to register cuFFT factory' harmless '"severity": "ok"'
}

@test "no remedy is already in effect, or ruled out by the cause" {
	says "std_function.h:435:145: error: parameter packs not expanded with '...'" gcc11-std-function '!g++-11' '!g++-12'
	given 12.4
	cudaenv global 12.4
	says 'libcublas.so.12: cannot open shared object file' library-missing 'cudaenv exec' '!cudaenv install' '!cudaenv use'
	CUDAENV_LIBRARY_PATH=never says 'libcublas.so.12 => not found' library-missing CUDAENV_LIBRARY_PATH=always
	machine 550.54.15 12040 8.9=L4
	says 'libcuda.so.1: cannot open shared object file' library-missing 'the driver loads here' '!install'
	mkdir -p "$CUDAENV_SYSROOT/usr/lib/wsl/lib"
	says 'Could not load library libcudnn_cnn_infer.so.8. Error: libcuda.so: cannot open shared object file' \
		library-missing /usr/lib/wsl/lib '!cudaenv install'
	says 'CUDA driver version is insufficient' cuda-error-35 'driver in Windows' '!compat'
}

@test "the selected toolkit stays where the error allows it, and a driver that is too old is named" {
	given 12.4
	cudaenv global 12.4
	machine 535.104.05 12020 8.6=A10
	says 'a.cu:1:10: fatal error: nccl.h: No such file or directory' header-missing '"cudaenv add nccl"'
	says 'libcudart.so.13 => not found' library-missing 'upgraded to 580 or later'
}

@test "the loader and the linker are understood in other languages" {
	says 'ImportError: libcudart.so.11.0: 无法打开共享对象文件: 没有那个文件或目录' library-missing 'CUDA 11.0 to 11.8'
	says '/usr/bin/ld: 找不到 -lnvjpeg' link-library-missing nvJPEG
	says '/usr/bin/ld: -lcufft kann nicht gefunden werden' link-library-missing cuFFT
	says 'a.c:(.text+0x1f): référence indéfinie vers « cudaMalloc »' not-linked -lcudart
}

@test "a bare libcuda.so is the driver's, on WSL2 and off it" {
	local missing='libcuda.so: cannot open shared object file'
	machine 535.104.05 12020 8.6=A10
	says "$missing" library-missing 'link libcuda.so to'
	says "C:\Users\a: $missing" library-missing 'there is no driver here'
	says "microsoft-standard-WSL2: $missing" library-missing '"export LD_LIBRARY_PATH=/usr/lib/wsl/lib'
}

@test "a .rules file in CUDAENV_DATA adds rules, or replaces the built-in file of its name" {
	mkdir data
	export CUDAENV_DATA=$PWD/data
	printf '%s\r\n' 'rule: ours' 'match: site licence expired' 'from: 12.4' 'to: 12.4' 'cause: the licence ran out' \
		'remedy: {get}' 'remedy: or: renew it' >data/site.rules
	says 'site licence expired' ours '"cudaenv install 12.4 && cudaenv use 12.4; or: renew it"' \
		'"command": "cudaenv install 12.4 && cudaenv use 12.4"'
	says 'unsupported GNU version' gcc-too-new
	echo >data/10-host-compiler.rules
	says 'unsupported GNU version' null
	echo 'match: a*b' >>data/site.rules
	expect 1 'fewer than four letters' explain </dev/null
	echo 'remedie: none' >>data/site.rules
	expect 1 "site.rules': line 9: unknown field" explain </dev/null
	truncate -s 2M data/site.rules
	expect 1 site.rules explain </dev/null
}

@test "text that only resembles a known error gets no answer" {
	says $'nvcc -c a.cu\ncat: config: No such file or directory' null
	says 'make: *** [cuda] Error 2' null
	says 'apt-get install cuda returned a non-zero code: 100' null
	says 'print("no GPU found")' null
	says 'the pool cannot be allocated' null
	says 'Connection refused' null
}

@test "a build that names /usr/local/cuda itself is told so" {
	local mixed='error: macro "__cudaLaunch" requires 2 arguments, but only 1 given'
	given 12.4
	cudaenv global 12.4
	says $'nvcc -I/usr/local/cuda/include -c a.cu\n'"$mixed" toolkits-mixed '"cudaenv exec --private-link' '!did not use it'
	says "$mixed" toolkits-mixed '"cudaenv exec -- COMMAND' 'did not use it'
}

@test "whatever is missing is known in any phrasing" {
	says 'the file libcufft.so.11 is unavailable' library-missing 'CUDA 12.0 to 12.9'
	says "we couldn't locate your copy of nccl.h" header-missing NCCL
	says 'CUDA works. The licence is missing' null
	says 'cuda_driver.cfg not found' null
}

@test "a version conflict is found in any phrasing" {
	says 'this tool needs CUDA 12.3 or newer' toolkit-too-old 'install 12.3 '
	says 'built against CUDA 11.8, but another was loaded' cuda-other-version 'install 11.8 '
	says 'compiled with cuBLAS 12.4.1 but running with 12.1.0' library-other-version 12.4.1 12.1.0
}

@test "what is not CUDA's fault is named as that" {
	says "module 'cupy.cuda' has no attribute 'old'" package-api cupy.cuda
	says "module 'json' has no attribute 'old'" null
}

@test "the same words get another answer where the log tells more" {
	says 'Could not load library cudnn_ops64_9.dll. Error code 126' library-missing 'cuDNN 9 for Windows'
	says $'tensorflow: libcudart.so.11.0: cannot open shared object\nlibcuda.so.1: cannot open shared object' \
		library-missing 'part of the driver' '!cudaenv install'
	says "Unsupported gpu architecture 'compute_120f'" arch-not-supported 'install 12.9 '
}

# shellcheck disable=SC2016
@test "a log from Windows gets cudaenv first, PowerShell's words, and a torch from PyTorch's index" {
	local torch='File "D:\env\Lib\site-packages\torch\a.py": torch 2.8.0+cpu'
	says 'Could not locate cudnn_ops64_9.dll' library-missing '"cudaenv install 12.9-cudnn9 '
	says 'cudart64_101.dll not found' library-missing 'CUDA 10.1 for Windows' '!cudaenv install'
	says 'unsupported Microsoft Visual Studio version' msvc-too-new '"cudaenv install 12.4 '
	says "$torch"$'\nTorch not compiled with CUDA enabled' torch-cpu-build --torch-backend '!python3'
	says "$torch"$'\nWinError 126: Error loading torch\\lib\\c10.dll or one of its dependencies' torch-dll '!torch==VERSION'
	says "$torch"$'\nmmcv._ext: implementation for device cuda:0 not found' extension-cpu-build '$env:FORCE_CUDA=\"1\"; cudaenv'
	says $'ptxas.exe\nlibdevice not found at x' libdevice-missing \
		'; $env:XLA_FLAGS=\"--xla_gpu_cuda_data_dir=$(cudaenv prefix)\"' '!export'
	says "$torch"$'\narch_list[-1] += "+PTX"' torch-no-arch '$env:TORCH_CUDA_ARCH_LIST=\"8.0 8.6 9.0\"'
	says $'python_embeded\nTorch not compiled with CUDA enabled' torch-cpu-build '--python python_embeded'
}

@test "text that only resembles a Windows path does not make it a Windows log" {
	local text
	for text in '_ZN3c105ErrorC2Ev' 'Python executable' CMAKE_EXE_LINKER_FLAGS /mnt/c/Users/a; do
		says "$text"$'\nlibdevice not found at x' libdevice-missing export
	done
	says '/usr/include/a.h: Python.h: No such file' python-headers '!Windows'
}

@test "what a program tries at its start does not hide the error that ends it" {
	local aside
	while read -r aside; do
		says "$aside"$'\npackages/torch/a.py: CUBLAS_STATUS_EXECUTION_FAILED' gpu-library-failed
		expect_json explain '[.findings[] | select(.severity == "error")] | length' 0 <<<"packages/torch: $aside"
	done <<-'END'
		ld: warning: libm.so.6, needed by /cuda/libcufile.so, not found (try using -rpath)
		libcudart.so not found in any environmental path
		Unable to initialize backend 'rocm': module 'jaxlib.x' has no attribute 'GpuAllocatorConfig'
		Failed to load image Python extension: image.so: undefined symbol: _ZN3c105ErrorD1Ev
		dso_loader.cc] Could not load dynamic library 'libcudart.so.11.0'
		Could not find cuda drivers on your machine
		Installed CUDA version 12.4 does not match the version torch was compiled with 12.1 but since the APIs are compatible, accepting this combination
		The client socket has failed to connect to here (errno: 97)
		Cannot use FA version 2: only supported on devices with compute capability 8
		Error caught was: No module named 'triton'
		cudaGetDeviceCount returned 2 devices
	END
	says $'libcudart.so.12 => /lib/libcudart.so.12\nlibown.so => not found' null
}

@test "one fault is one finding" {
	local log
	for log in $'fatal error: cusparse.h: No such file or directory\nninja: build stopped' \
		$'CUDA out of memory\nSignal 9 (SIGKILL) received by PID 7' \
		$'Driver/library version mismatch\nforward compatibility was attempted on non supported HW' \
		$'previous function "cospi"\nprevious function "rsqrt"'; do
		expect_json explain '.findings | length' 1 <<<"$log"
	done
}

@test "the remedy is that of the package which the log names" {
	local abi='undefined symbol: _ZN3c105ErrorD1Ev'
	says "selective_scan_cuda.so: $abi" torch-abi MAMBA_FORCE_BUILD '!PACKAGE'
	says "detectron2/_C.so: $abi" torch-abi 'a clone of detectron2' '!--no-binary'
	says "vllm/_C.abi3.so: $abi" torch-abi 'fresh environment' '!rebuild'
	says "No module named 'apex'" extension-missing 'another package'
	says 'onnxruntime: libcublasLt.so.12 => not found' library-missing 12.9-cudnn9
	says "dso_loader.cc] Could not load dynamic library 'libcudnn.so.8'" library-missing 11.8-cudnn8
	says 'flash_fwd_launch_template.h: no kernel image is available' cuda-error-209 sdpa '!nvcc'
	says "use the same CUDA versions.', '13.0', '12.8')" torch-cuda-mismatch 'install 12.8 '
}

@test "faults that look alike get their own remedies" {
	says 'a@DESKTOP-1:~$ nvidia-container-cli: initialization error' container-runtime 'update Windows ('
	says 'jax.core.A was removed in JAX v0.6.0' package-api '<0.6.0'
	says $'NCCL INFO starting\nncclInternalError' nccl-failed '!NCCL_DEBUG'
	says 'podman run: nvidia-smi: command not found' no-driver nvidia.com/gpu
	says "command 'C:\Program Files\NVIDIA GPU Computing Toolkit\CUDA\v10.1\bin\nvcc' failed: No such file" \
		nvcc-missing '"nvcc was not found' 'CUDA 10.1 with'
	says 'packages/triton: requires .target sm_80 or higher' gpu-too-old '!-arch'
	says 'onnxruntime-gpu 1.16.0: Failed to create CUDAExecutionProvider' onnxruntime-libraries 11.8-cudnn8
	says 'WSL2: ncclUnhandledCudaError' nccl-cuda NCCL_CUMEM_HOST_ENABLE
	says 'jetson: cudaErrorInsufficientDriver' cuda-error-35 JetPack '!WSL2'
	says 'Found CUDAToolkit: a; CUDA compiler identification is unknown' cmake-cuda-broken '"install g++'
	says '/bin/sh: 1: :/usr/local/cuda/bin/nvcc: not found' cuda-home-malformed '!nvcc-missing'
}

@test "a text does not match inside a word, or where only its marks are missing" {
	expect_json explain '[.findings[].id] | join(" ")' nvcc-missing <<<"unable to execute '/cuda/bin/nvcc': No such file"
	expect_json explain '[.findings[].id] | join(" ")' glibc-2.26-float128 <<<'identifier "__float128" is undefined'
	expect_json explain '[.findings[].id] | join(" ")' gcc13-float32 <<<'identifier "_Float128" is undefined'
	says "No such file or directory: 'C:\\a'" null
}

@test "the cuDNN that a framework asks for comes with that framework's CUDA" {
	local loaded='Loaded runtime CuDNN library:' built='but source was compiled with:'
	says "$loaded 7.0.5 $built 7.2.1" cudnn-too-old 9.0-cudnn7
	says "$loaded 7.2.1 $built 7.4.1" cudnn-too-old 10.0-cudnn7
	says "$loaded 7500 $built 7004" cudnn-too-old 'exactly cuDNN 7.0' '!cudaenv install'
	says 'onnxruntime: libcudnn.so.8 => not found' library-missing 11.8-cudnn8
	says '2023-05-06 [E:onnxruntime] Failed to create CUDAExecutionProvider' onnxruntime-libraries 11.8-cudnn8
}

@test "the nvcc or CMake that a build took is named where it is at fault" {
	local broken='CUDA compiler identification is unknown'
	says "CMake: $broken; Compiler: /usr/bin/nvcc; PATH=/usr/local/cuda-12.4/bin" cmake-cuda-broken \
		'"export CUDACXX=/usr/local/cuda-12.4/bin/nvcc'
	says "$broken; CMAKE_C_COMPILER not set, after EnableLanguage" cmake-cuda-broken
	says "/usr/bin/nvcc: Value 'native' is not defined for option" arch-not-supported '"cudaenv install 11.8'
	says 'Could NOT find CUDA (missing: CUDA_INCLUDE_DIRS) (found version "12.2")' nvcc-missing incomplete 12.2
	says "nvcc fatal: 'avx': expected a number" nvcc-host-option -mavx
	says $'g++ -I/usr/local/cuda:/include\nfatal error: cuda.h' cuda-home-malformed '!nvcc-symlink'
}

@test "a symbol without a version in an extension was never linked" {
	local file=site-packages/torch_own/a.cpython-311-x86_64-linux-gnu.so
	says "$file: undefined symbol: cufftPlan1d" not-linked -lcufft '!unset'
	says "$file: undefined symbol: cufftPlan1d, version libcufft.so.11" library-shadowed
}

@test "the remedy does not repeat what the log shows was done, and a warning is not the answer" {
	says 'docker run a: no GPUs detected' no-gpu-seen '"docker run --gpus all'
	says 'tensorflow: failed call to cuInit: UNKNOWN ERROR (303)' no-driver '"nothing, if you meant to use the CPU'
	says 'docker run --gpus all nvidia/cuda:12.4.1-base: exec: "nvidia-smi": executable file not found' no-driver \
		'was given the GPU' '!docker run'
	says $'LLAMA_CUDA is deprecated and will be removed. Use GGML_CUDA\nCUDA Toolkit not found' nvcc-missing '!GGML'
	says 'C:\Users\a: Could NOT find NCCL (missing: NCCL_LIBRARY)' link-library-missing WSL2 '!cudaenv add'
	says $'ncclUnhandledCudaError\nCuda failure 999' cuda-error-999 NCCL_CUMEM_ENABLE '!rmmod'
	says "dso_loader.cc] Could not load dynamic library 'libcuda.so.1'" library-missing '"nothing, if you meant to use the CPU'
	says 'requires CUDA_VERSION >= 9000 for optimal' torch-gpu-unsupported '"this torch'
}

@test "a cause hides its effects, and noise shows only alone" {
	expect_json explain '.findings[].id' cudnn-too-old <<-END
		Unable to register cuDNN factory
		Could not create cudnn handle: CUDNN_STATUS_INTERNAL_ERROR
		Loaded runtime CuDNN library: 9.1.0 but source was compiled with: 9.3.0.
	END
	expect_json explain '.findings[].id' no-driver <<-END
		    283     raise AssertionError("Torch not compiled with CUDA enabled")
		RuntimeError: Found no NVIDIA driver on your system.
	END
	expect_json explain '.findings | length' 0 <<<'-- Found CUDAToolkit: /usr/local/cuda/include (found version "12.4")'
}

# shellcheck disable=SC2016
@test "the remedy for a missing header or library adds it" {
	in_shell
	export CUDAENV_SOURCE="$FIXTURES/mirror $FIXTURES/stack"
	given 12.4
	cudaenv use 12.4
	cured 'cc -E -nostdinc -I"$CUDA_HOME/include" -include npp.h main.c' '^cudaenv add npp$'
	cured 'cc -E -nostdinc -I"$CUDA_HOME/include" -include nccl.h main.c' '^cudaenv add nccl$'
	cured 'test -e "$CUDA_HOME/lib64/libcublas_static.a" || cc main.c -lcublas_static' '^cudaenv add static$'
	cured 'cc -E -nostdinc -I"$CUDA_HOME/include" -include cudnn.h main.c' '^cudaenv install 12.4-cudnn '
}

# shellcheck disable=SC2016
@test "under a pin, a library is added to the pin" {
	in_shell
	given 12.4
	cudaenv local 12.4
	cured 'cc -E -nostdinc -I"$CUDA_HOME/include" -include cudnn.h main.c' '^cudaenv add cudnn$'
	cured '! echo "libcudnn.so.8 => not found" || test -e "$CUDA_HOME/lib64/libcudnn.so.8"' '^cudaenv add cudnn8$'
	assert_equal "$(cat .cuda-version)" 12.4-cudnn8
}

# shellcheck disable=SC2016
@test "the remedy for another version installs and selects it" {
	in_shell
	given 11.8-cudnn8 --prefix "$T/old"
	cc main.c -o old -Wl,--no-as-needed -L"$T/old/lib64" -lcudart -lcudnn
	cured '! ldd old | grep "not found"' '^cudaenv install 11.8-cudnn8 && cudaenv use 11.8-cudnn8$'
	given 13.0
	cudaenv use 13.0
	cured 'nvcc --list-gpu-arch | grep -x compute_61 || ! echo "Unsupported gpu architecture compute_61"' \
		'^cudaenv use 11.8'
}

# shellcheck disable=SC2016
@test "the remedy for onnxruntime brings its CUDA and its cuDNN" {
	in_shell
	cured 'test -e "$CUDA_HOME/lib64/libcudnn.so.9" || ! echo "Failed to create CUDAExecutionProvider"' \
		'^cudaenv install 12-cudnn9 '
}

@test "with no toolkit at all, the remedy brings one" {
	in_shell
	cured 'nvcc --version' '^cudaenv install auto && cudaenv local auto$'
}

@test "every command and option that a remedy names exists" {
	local command option
	while read -r _ command option; do
		expect 0 "${option:-usage}" help "$command"
	done < <(sed -z 's/\n  */ /g' "$TOP"/share/errors/*.rules | grep -E '^(remedy|text):' |
		grep -oE "(^|[	'] ?|[:,&] )cudaenv [a-z]+( [^ ;]+)?( --[a-z-]+)?" |
		sed -E 's/.*(cudaenv [a-z]+)( [^ -][^ ]*| --$)?/\1/' | sort -u)
}

@test "a long log is streamed, also as one line" {
	log() { head -c $((300 * 1024 * 1024)) /dev/zero && head -c 5000000 /dev/zero | tr '\0' x && echo 'unsupported GNU version!'; }
	ldd "$BUILD/cudaenv" | grep -q 'lib[at]san' || ulimit -Sv 250000
	expect_json explain '.findings[].id' gcc-too-new < <(log)
}
