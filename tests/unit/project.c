#include "base/file.h"
#include "base/folder.h"
#include "choose/choose.h"
#include "unit.h"

#include <unistd.h>

#define TORCH_INDEX "https://torch.example/whl/"

/* Each row is the answer, or "!" and a part of the error; then the name and the text of each file. */
typedef const char *const row[7];

static char *answer_for(row files)
{
	char folder[] = "/tmp/cudaenv-project-XXXXXX";
	scoped(project) project = {0};
	scoped(machine) machine = {.driver.cuda = {2, {13, 0}}};
	scoped(choice) choice = {0};
	struct error failure;

	assert_int_equal(chdir(mkdtemp(folder)), 0);
	for (size_t i = 1; i < sizeof(row) / sizeof(char *) && files[i]; i += 2) {
		assert_done(folder_make_parent(files[i], &err));
		assert_done(file_create(files[i], files[i + 1], strlen(files[i + 1]), 0600, &err));
	}

	compat_init(&machine.compat);

	bool failed = project_read_folder(&project, ".", &failure) < 0 ||
		      choose(&machine, &project, NULL, &choice, &failure) < 0;

	assert_done(folder_remove(folder, &err));
	return xstrdup(failed ? failure.message : choice.needs.len ? choice.items->spec.text : "nothing");
}

static void check(const row *rows, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		auto_free char *answer = answer_for(rows[i]);

		if (*rows[i][0] == '!' ? !strstr(answer, rows[i][0] + 1) : !text_is(answer, rows[i][0]))
			fail_msg("%s\ngives '%s', not '%s'", rows[i][2], answer, rows[i][0]);
	}
}

TEST(requirements_get_the_build_that_pip_would_install)
{
	static const row rows[] = {
		{"12.1", "requirements.txt", "\xef\xbb\xbfTorch == 2.2.1  # not 2.0+cu118\r\n"},
		{"12.4", "requirements.txt", "torch>=2.1,<2.6\ntorchvision\n"},
		{"11.7", "requirements.txt", "torch\ntorchvision==0.15.1\n"},
		{"11.8", "requirements.txt",
		 "-i " TORCH_INDEX "cu118\ntorch==2.3.0 \\\n  --hash=sha256:00\n"},
		{"12.8", "requirements.txt", "--extra-index-url=" TORCH_INDEX "cu118\ntorch==2.8.0\n"},
		{"12.6", "requirements.txt", "--extra-index-url " TORCH_INDEX "cu126\nlightning\n"},
		{"11.3", "requirements.txt", TORCH_INDEX "torch-1.12.1%2Bcu113-cp39-cp39-linux_x86_64.whl\n"},
		{"11.8", "requirements.txt",
		 "torch @ " TORCH_INDEX "cu118/torch-2.1.0-cp39-none-any.whl ; os_name == 'posix'\n"},
		{"12.4", "requirements.txt",
		 "torch==2.6.0+cpu; sys_platform=='darwin'\ntorch==2.6.0; sys_platform!='darwin'\n"},
		{"12.6", "requirements.txt",
		 "torch<2; python_version<'3.8'\ntorch==2.7.*; python_version>='3.8'\n"},
		{"12.1", "requirements.txt",
		 "-e .\n./lib\ngit+https://git.example/a.git#egg=a\n-r deps/a.txt\n", "deps/a.txt",
		 "-rb.txt\n-r ../requirements.txt\n", "deps/b.txt", "vllm==0.6.1\n"},
		{"12.1", "requirements.txt",
		 "nvidia-cuda-runtime-cu11==11.7.99\nnvidia-cuda-runtime-cu12==12.1.105\ntorch==2.1.2\n"},
		{"11.8", "requirements.txt",
		 "torch==2.0.1+cu118\nnvidia-nccl-cu12==2.23.4\nonnxruntime==1.20.0\n"},
		{"11.2-cudnn8.1", "requirements.txt", "tensorflow~=2.10.0\n"},
		{"11.3", "requirements.txt", "pytorch=1.10.0=py3.8_cuda11.3_cudnn8_0\nsix=1.16.0=pypi_0\n"},
		{"nothing", "requirements.txt", "numpy\nnvidia-ml-py\nscikit-learn==1.4\n"},
		{"!is a CPU build", "requirements.txt", "torch==2.4.0+cpu\ntensorflow\n"},
		{"!is a CPU build", "requirements.txt", "jax==0.4.30\njaxlib==0.4.30\n"},
		{"!is a ROCm build", "requirements.txt", "--index-url " TORCH_INDEX "rocm6.2\ntorch\n"},
		{"!(requirements.txt:1) needs CUDA 12.1, but cupy-cuda11x (requirements.txt:2)",
		 "requirements.txt", "torch==2.3\ncupy-cuda11x\n"},
		{"!cannot tell which CUDA torch 9.1 (requirements.txt:1)", "requirements.txt",
		 "torch==9.1\n"},
		{"!requirements.txt:2: 'torch=2.4' is not", "requirements.txt", "numpy\ntorch=2.4\n"},
		{"!requirements.txt:1: cannot read 'gone.txt'", "requirements.txt", "-r gone.txt\n"},
		{"!requirements.txt:1", "requirements.txt", "torch; platform == 'x'\n"},
	};

	check(rows, COUNT(rows));
}

TEST(files_for_other_hardware_are_alternatives)
{
	static const row rows[] = {
		{"11.8", "requirements.txt", "torch\n", "requirements-gpu.txt", "torch==2.1.0+cu118\n",
		 "requirements-cpu.txt", "torch==2.1.0+cpu\n"},
		{"12.1", "requirements_cu118.txt", "torch==2.1.0+cu118\n", "requirements_cu121.txt",
		 "torch==2.1.0+cu121\n"},
		{"12.4", "requirements.txt", "torch<2.7\n", "requirements-docs.txt", "torch==2.1.0+cpu\n"},
		{"11.8", "pyproject.toml", "project.dependencies = ['torch==2.4.1']\n", "requirements.txt",
		 "torch==2.4.1+cu118\n"},
		{"!nothing fits", "requirements.txt", "torch==2.4.1\n", "requirements-dev.txt",
		 "cupy-cuda11x\n"},
	};

	check(rows, COUNT(rows));
}

TEST(pyproject_is_read_as_uv_and_poetry_read_it)
{
	static const row rows[] = {
		{"12.6", "pyproject.toml",
		 "[project]\ndescription = \"\"\"\n[x] torch==1.0 \\\n\"\"\"\ndependencies = [\n "
		 "'torch>=2.6', # why\n]\n"
		 "[project.optional-dependencies]\ncpu = ['torch']\ncu126 = ['torch']\n"
		 "[tool.uv.sources]\ntorch = [{index = 'a', extra = 'cpu'}, {index = 'b', extra = 'cu126'}]\n"
		 "[[tool.uv.index]]\nname = 'a'\nurl = '" TORCH_INDEX "cpu'\nexplicit = true\n"
		 "[[tool.uv.index]]\nname = 'b'\nurl = '" TORCH_INDEX "cu126'\nexplicit = true\n"},
		{"11.8", "pyproject.toml",
		 "[tool.poetry.dependencies]\npython = '^3.10'\ntorch = [{version = '~2.2', platform = "
		 "'darwin'},\n"
		 " {version = '~2.2', platform = 'linux', source = 't'}]\n"
		 "[[tool.poetry.source]]\nname = 't'\nurl = '" TORCH_INDEX "cu118'\npriority = 'explicit'\n"},
		{"12.1", "pyproject.toml", "[build-system]\nrequires = ['setuptools', 'torch==2.3.0']\n"},
		{"12.4", "pyproject.toml",
		 "[dependency-groups]\ntrain = ['torch==2.5.1', {include-group = 'x'}]\n"},
		{"12.9", "pyproject.toml",
		 "[project]\ndependencies = ['jax']\noptional-dependencies.cuda = ['jax[cuda12]']\n"},
		{"!pyproject.toml:2: its ']' is missing", "pyproject.toml",
		 "[project]\ndependencies = [\n'torch',\n"},
		{"!pyproject.toml:3: a key is given twice", "pyproject.toml",
		 "[a]\nb = 1979-05-27 07:32:00Z\nb = 2\n"},
	};

	check(rows, COUNT(rows));
}

TEST(a_lock_comes_before_what_it_was_made_from)
{
	static const row rows[] = {
		{"12.4", "uv.lock", "[[package]]\nname = 'torch'\nversion = '2.5.1'\n", "Dockerfile",
		 "FROM nvidia/cuda:11.8.0-devel\n"},
		{"11.8", "uv.lock", "[[package]]\nname = 'numpy'\nversion = '2.0'\n", "Dockerfile",
		 "FROM nvidia/cuda:11.8.0-devel\n"},
		{"12.1", "uv.lock",
		 "[[package]]\nname = 'torch'\nversion = '2.4.1+cu124'\nresolution-markers = [\"sys_platform "
		 "== 'win32'\"]\n"
		 "[[package]]\nname = 'torch'\nversion = '2.4.1'\nresolution-markers = [\"sys_platform != "
		 "'win32'\"]\n"},
		{"13.2", "pylock.toml",
		 "[[packages]]\nname = 'torch'\nversion = '9.1'\n[[packages]]\nname = "
		 "'cuda-toolkit'\nversion = '13.2.1'\n"},
		{"!(poetry.lock:2) is a CPU build", "poetry.lock",
		 "[[package]]\nname = 'torch'\nversion = '2.4.1'\n[package.source]\nurl = '" TORCH_INDEX
		 "cpu'\n"},
		{"12.6", "pixi.lock",
		 "environments:\n  default:\n    packages:\n      win-64:\n      - conda: "
		 "c/win-64/cuda-version-12.9-h_3.conda\n"
		 "      linux:\n      - conda: c/linux-64/pytorch-2.6.0-cuda126_mkl_300.conda\n"},
	};

	check(rows, COUNT(rows));
}

TEST(conda_and_pixi_name_the_toolkit)
{
	static const row rows[] = {
		{"11.8", "environment.yaml",
		 "dependencies:\n- pytorch::pytorch=2.1\n- pytorch::pytorch-cuda=11.8\n"},
		{"12.1", "environment.yml", "dependencies:\n- nvidia/label/cuda-12.1.1::cuda-toolkit\n"},
		{"12.4", "environment.yml", "dependencies: ['cuda-nvcc', 'cuda-version >=12.0, <12.5']\n"},
		{"11.2-cudnn8", "environment.yml",
		 "dependencies: [cudatoolkit=11.2.2=h1, cudnn=8.1.0, 'x264=1!157.2=h_0', _mutex=*=a]\n"},
		{"11.6", "environment.yml",
		 "dependencies:\n- pip:\n  - -f " TORCH_INDEX "cu116/torch_stable.html\n  - torch==1.13.1\n"},
		{"!is a CPU build", "environment.yml", "dependencies: [pytorch, cpuonly]\n"},
		{"!environment.yml:3", "environment.yml", "dependencies:\n  - a\n b: [\n"},
		{"12.8", "pixi.toml",
		 "[feature.g.target.linux.dependencies]\ncuda-version = '12.8.*'\n[environments]\ngpu = "
		 "['g']\n"},
		{"11.8", "pyproject.toml",
		 "[tool.pixi.pypi-dependencies]\ntorch = {version = '>=2', index = '" TORCH_INDEX
		 "cu118'}\n"},
	};

	check(rows, COUNT(rows));
}

TEST(images_and_what_they_install)
{
	static const row rows[] = {
		{"12.2-cudnn8", "Dockerfile",
		 "arg V=12.2.2\nfrom --platform=x nvcr.io/nvidia/cuda:${V:-1}-cudnn8-devel@sha256:0 as "
		 "a\nFROM ubuntu\n"},
		{"12.1", "Dockerfile", "FROM pytorch/pytorch:2.3.0-cuda12.1-cudnn8-devel\n",
		 "requirements.txt", "torch\n"},
		{"12.4", "Dockerfile", "FROM nvcr.io/nvidia/pytorch:24.05-py3\n"},
		{"11.8", "Dockerfile",
		 "FROM python\nENV I " TORCH_INDEX
		 "cu118\nRUN true && \\\n # why\n python -m pip install \"torch==2.1.0\" -i $I\n",
		 "requirements.txt", "torch==2.1.0\n"},
		{"12.6", "Dockerfile", "FROM ubuntu\nRUN apt-get install -y cuda-toolkit-12-6\n"},
		{"12.4", "Dockerfile", "FROM nvidia/cuda:12.4.1-cudnn-devel\n", "requirements.txt",
		 "torch==2.3.1\n"},
		{"!(Dockerfile:2) is for: a variable", "Dockerfile", "ARG V\nFROM nvidia/cuda:${V}-devel\n"},
		{"!is a ROCm build", "Dockerfile", "FROM rocm/pytorch:latest\n"},
		{"12.3", ".devcontainer.json",
		 "{/* a */\n\t\"name\":\"\\ud83d\\/ // b\",\n\t\"features\": {\"x/nvidia-cuda:1\": "
		 "{\"cudaVersion\": \"12.3\",},},\n}\n"},
		{"12.5", ".devcontainer/devcontainer.json",
		 "{\"build\": {\"dockerfile\": \"../Dockerfile\", \"args\": {\"V\": \"12.5.0\"}}}",
		 "Dockerfile", "ARG V=11.8.0\nFROM nvidia/cuda:$V-devel\n"},
		{"!devcontainer.json:2", ".devcontainer/devcontainer.json", "{\"a\": 1\n\"b\": 2}"},
	};

	check(rows, COUNT(rows));
}

TEST(cmake_gives_a_range)
{
	static const row rows[] = {
		{"13.0", "CMakeLists.txt", "project(a LANGUAGES CUDA)\n"},
		{"11.8", "CMakeLists.txt",
		 "#[[\nfind_package(CUDA 9.0 EXACT)\n]]\nset(V \"11.8\" CACHE STRING \"a (b\")\nFIND_PACKAGE "
		 "(CUDAToolkit ${V} EXACT)\n"},
		{"12.9", "CMakeLists.txt", "find_package(CUDAToolkit 12.0...<13)\n"},
		{"12.9", "CMakeLists.txt", "set(CMAKE_CUDA_ARCHITECTURES 70 90a-real)\n"},
		{"!(CMakeLists.txt:2) needs CUDA 14.0 or later, but the driver", "CMakeLists.txt",
		 "if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 14.0)\nmessage(FATAL_ERROR no)\nendif()\n"},
		{"!CMakeLists.txt:2: a command's ')'", "CMakeLists.txt", "\nfind_package(CUDA\n"},
	};

	check(rows, COUNT(rows));
}

TEST(what_pip_and_uv_accept_is_read)
{
	static const row rows[] = {
		{"11.8", "requirements.txt", "--extra-index " TORCH_INDEX "cu118\ntorch==2.4.1\n"},
		{"11.8", "requirements.txt", "--requirem a.txt\n", "a.txt",
		 "torch==2.0.1+cu118 torchvision==0.15.2+cu118\n"},
		{"12.1", "requirements.txt",
		 "torch==2.4.1\ntorch==2.8; sys.platform == 'win32'\nfoo==${UNSET}\nbar===x y=\n"},
		{"12.6", "requirements.txt", "torch==${TEST_TORCH}\n"},
		{"12.1", "requirements.txt", "-r https://files.example/a.txt\ntorch==2.4.1\n"},
		{"11.3", "requirements.txt",
		 "@EXPLICIT\nhttps://c.example/linux-64/cudatoolkit-11.3.1-h2_2.conda#00\n"},
		{"11.8", "pyproject.toml",
		 "[project]\ndependencies = ['torch==2.6.0']\n[tool.uv.pip]\ntorch-backend = 'cu118'\n"},
		{"11.8", "pyproject.toml", "[project]\ndependencies = ['torch==2.6.0']\n", "uv.toml",
		 "torch-backend = 'cu118'\n"},
		{"12.8", "pyproject.toml",
		 "project.dependencies = ['torch==2.6.0', "
		 "'torchvision==0.21.0']\ntool.uv.override-dependencies = ['torch==2.8.0']\n"},
		{"12.4", "pyproject.toml", "tool.uv.workspace.members = ['packages/*']\n",
		 "packages/a/pyproject.toml", "[project]\ndependencies = ['torch==2.6.0']\n"},
		{"12.1", "pyproject.toml", "tool.setuptools.dynamic.dependencies.file = ['deps/a.in']\n",
		 "deps/a.in", "torch==2.3\n"},
		{"12.1", "setup.cfg",
		 "[options]\ninstall_requires =\n  numpy\n# why\n  torch==2.3.0\npython_requires = >=3.9\n"},
		{"11.8", "environment.yml", "x: &a [&b cuda-version=11.8]\ndependencies: [*b]\n"},
		{"11.8", "environment.yml",
		 "x: &a {dependencies: [sel(linux): cuda-version=11.8]}\n<<: *a\n"},
		{"!environment.yml:1: an alias has no anchor", "environment.yml", "dependencies: [*b]\n"},
		{"12.5", ".devcontainer/a/devcontainer.json",
		 "{\"build\": {\"dockerfile\": \"${localWorkspaceFolder}/d/D\", \"args\": {\"V\": "
		 "\"${localEnv:UNSET:12.5.0}\"}}}",
		 "d/D", "ARG V\nFROM nvidia/cuda:$V-devel\n"},
		{"12.1", "Dockerfile",
		 "FROM python\nARG C=12.1.1\nARG D=${C%.*}\nRUN [\"pip\", \"install\", \"torch\", \"-i\", "
		 "\"" TORCH_INDEX "cu${D//./}\"]\n"},
	};

	check(rows, COUNT(rows));
}

TEST(packages_bring_torch)
{
	static const row rows[] = {
		{"13.2", "requirements.txt", "numpy\nflash_attn\n"},
		{"12.1", "requirements.txt", "torch\nxformers==0.0.25\n"},
		{"12.4", "requirements.txt", "transformers\n", "requirements-train.txt", "torch==2.6.0\n"},
		{"12.4", "requirements.txt", "transformers\nvllm==0.8.5\n"},
		{"11.2-cudnn8.1", "requirements.txt", "transformers\ntensorflow==2.10.0\n"},
		{"11.8", "requirements.txt", "deepspeed\n", "README.md",
		 "    pip install torch -i " TORCH_INDEX "cu118\n"},
	};

	check(rows, COUNT(rows));
}

TEST(the_readme_and_scripts_give_install_commands)
{
	static const row rows[] = {
		{"12.6", "README.md",
		 "# a\n> ```\n> $ python -m pip install torch \\\n>   --index-url " TORCH_INDEX
		 "cu126 # why\n> ```\n"},
		{"11.8", "README.md", "Run `pip install torch==2.1.0+cu118`, and it's done.\n"},
		{"12.1", "README.md",
		 "# a\n```\n# Windows\nconda install pytorch pytorch-cuda=11.8\nconda install pytorch "
		 "pytorch-cuda=12.1\n```\n## RTX 5090\n    pip install torch -i " TORCH_INDEX "cu128\n"},
		{"11.8", "README.md",
		 "# a\n## Windows\n### pip\n    pip install torch -i " TORCH_INDEX
		 "cu126\n## Linux\n    pip install torch -i " TORCH_INDEX "cu118\n"},
		{"11.8", "README.rst",
		 "a\n===\n\nFAQ\n---\n``pip install torch -i " TORCH_INDEX
		 "cu126``\n\nUse\n---\n``pip install torch -i " TORCH_INDEX "cu118``\n"},
		{"11.3", "README.md", "    conda env create -f envs/a.yml\n", "envs/a.yml",
		 "dependencies: [cudatoolkit=11.3]\n"},
		{"nothing", "README.md",
		 "    pip install torch -i " TORCH_INDEX "cpu\n    pip install torch -i " TORCH_INDEX
		 "${CUDA}\n"},
		{"11.1", "docs/install.md", "    pip install torch==1.9.1+cu111\n"},
		{"11.8", "scripts/install.sh",
		 "V=118\nif true; then\n  pip install torch -i \"" TORCH_INDEX
		 "cu$V\"\nfi\npip install xformers -i " TORCH_INDEX "cu124\n"},
	};

	check(rows, COUNT(rows));
}

TEST(sentences_give_versions)
{
	static const row rows[] = {
		{"11.7", "README.md", "We tested on Ubuntu 20.04 with [CUDA](x) 11.7.1.\n"},
		{"12.1", "README.md", "## Requirements\n- **CUDA Toolkit**: 11.8 or 12.1\n"},
		{"11.8", "README.md", "It requires CUDA 11.x.\n"},
		{"12.4", "README.md", "It requires CUDA 11.3 - 12.4.\n"},
		{"13.0", "README.md", "It requires CUDA 11.8 or later.\n"},
		{"12.9", "README.md", "It requires CUDA >= 11.8. CUDA 13 is not supported.\n"},
		{"11.7", "README.md", "Tested with PyTorch 1.13.1.\n"},
		{"11.1", "README.md", "## Requirements\n- PyTorch 1.9\n- CUDA 11.1+\n"},
		{"nothing", "README.md",
		 "# a\n## News\nWe support CUDA 11.1.\n## Install\nIf you have CUDA 11.2, see "
		 "/usr/local/cuda-11.2.\n"},
	};

	check(rows, COUNT(rows));
}

TEST(specific_evidence_refines_vague_evidence)
{
	static const row rows[] = {
		{"12.1", "requirements.txt", "torch\n", "README.md",
		 "    pip install torch -i " TORCH_INDEX "cu121\n"},
		{"12.1", "requirements.txt", "torch\n", "docker/Dockerfile",
		 "FROM nvidia/cuda:12.1.1-devel\n"},
		{"11.8", "requirements.txt", "torch>=2.1\n", "README.md", "Tested with CUDA 11.8.\n"},
		{"12.4", "requirements.txt", "cupy-cuda12x\n", "docker/Dockerfile",
		 "FROM nvidia/cuda:12.4.1-devel\n"},
		{"11.8", "requirements.txt", "torch==2.4.1\n", "README.md",
		 "    pip install torch -i " TORCH_INDEX "cu118\n"},
		{"11.8", "requirements-gpu.txt", "torch\n", "requirements-cu118.txt", "torch==2.1.0+cu118\n"},
		{"13.2", "requirements.txt", "torch\n", "requirements-docs.txt", "torch==2.1.0\n"},
	};

	check(rows, COUNT(rows));
}

TEST(outdated_evidence_is_passed_over)
{
	static const row rows[] = {
		{"12.4", "requirements.txt", "torch==2.6.0\n", "README.md",
		 "    pip install torch==2.1.0+cu121\n"},
		{"12.4", "requirements.txt", "torch==2.6.0\n", "README.md",
		 "    pip install torch -i " TORCH_INDEX "cu121\n"},
		{"12.4", "requirements.txt", "torch==2.6.0\n", "README.md", "Tested with CUDA 12.1.\n"},
		{"13.2", "requirements.txt", "torch>=2.4\n", "README.md", "Tested with CUDA 11.6.\n"},
		{"12.9", "requirements.txt", "cupy-cuda12x\n", "Dockerfile",
		 "FROM nvidia/cuda:11.8.0-devel\n"},
		{"11.1", "environment.yml", "dependencies: [cudatoolkit=11.1]\n", "Dockerfile",
		 "FROM nvidia/cuda:11.4.3-devel\n"},
		{"12.4", "environment.yml", "dependencies: [cudatoolkit=11.1]\n", "requirements.txt",
		 "torch==2.6.0\n"},
		{"12.1", "requirements.txt", "torch==2.2.2+cu121\nonnxruntime-gpu==1.18.0\n"},
		{"nothing", "README.md", "<!-- old\n    pip install torch==2.1.0\n-->\n"},
	};

	check(rows, COUNT(rows));
}

TEST(setup_py_is_read_for_its_literals)
{
	static const row rows[] = {
		{"12.4", "setup.py",
		 "# 'torch==1.0'\n'''\n'torch==1.1',\n'''\nsetup(name='torch==1.2', install_requires=['a', "
		 "\"torch==2.6.0\"])\n"},
		{"12.1", "setup.py",
		 "deps = ['tensorflow==2.10.0']\nif x:\n    deps.append('torch==2.3.0')\n"},
		{"12.1", "setup.py",
		 "setup(install_requires=['torch==2.3.0'], extras_require={'old': ['torch==1.13.0']})\n"},
		{"11.8", "setup.py",
		 "setup(extras_require={'cpu': ['torch==2.1.0+cpu'], 'gpu': ['torch==2.1.0+cu118']})\n"},
		{"13.2", "setup.py", "from torch.utils.cpp_extension import CUDAExtension\n"},
		{"12.8", "setup.py", "import torch\nflags = ['-gencode=arch=compute_70,code=sm_70']\n"},
		{"12.9", "setup.py", "if v:\n    raise RuntimeError(\n        'CUDA 13 is not supported')\n"},
	};

	check(rows, COUNT(rows));
}

TEST(a_makefile_gives_what_a_plain_make_needs)
{
	static const row rows[] = {
		{"11.8", "Makefile", "a.o: a.cu\n\tnvcc -arch=sm_35 -c a.cu -o a_sm_20.o\n"},
		{"10.2", "Makefile",
		 "F = $(ARCH)\nCC_ = 30\nARCH ?= -gencode arch=compute_$(CC_),code=sm_52 \\\n\t-gencode "
		 "arch=compute_35,code=sm_35\n# -arch=sm_20\na:\n\t$(NVCC) $(F)\n"},
		{"12.9", "Makefile", "include a.mk\n", "a.mk.example", "ifndef SMS\nSMS = 60 90\nendif\n"},
		{"13.0", "Makefile",
		 "OLD = -arch=sm_35\nifeq ($(shell nvcc --version),11)\nNVCCFLAGS = $(OLD)\nendif\n"},
		{"12.9", "Makefile",
		 "ifeq ($(MAJOR),13)\n$(error CUDA 13 and later are not supported)\nendif\n"},
		{"12.9", "Makefile.am",
		 "A = -arch=sm_52\nif OLD\nA += -arch=sm_35\nendif\n.cu.o:\n\t$(NVCC) $(A)\n"},
		{"11.7", "Makefile", "CUDA_HOME ?= /usr/local/cuda-11.7\n"},
		{"nothing", "Makefile", "all:\n\tcc a.c\n"},
	};

	check(rows, COUNT(rows));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(requirements_get_the_build_that_pip_would_install),
		cmocka_unit_test(files_for_other_hardware_are_alternatives),
		cmocka_unit_test(pyproject_is_read_as_uv_and_poetry_read_it),
		cmocka_unit_test(a_lock_comes_before_what_it_was_made_from),
		cmocka_unit_test(conda_and_pixi_name_the_toolkit),
		cmocka_unit_test(images_and_what_they_install),
		cmocka_unit_test(cmake_gives_a_range),
		cmocka_unit_test(what_pip_and_uv_accept_is_read),
		cmocka_unit_test(packages_bring_torch),
		cmocka_unit_test(the_readme_and_scripts_give_install_commands),
		cmocka_unit_test(sentences_give_versions),
		cmocka_unit_test(specific_evidence_refines_vague_evidence),
		cmocka_unit_test(outdated_evidence_is_passed_over),
		cmocka_unit_test(setup_py_is_read_for_its_literals),
		cmocka_unit_test(a_makefile_gives_what_a_plain_make_needs),
	};

	setenv("TEST_TORCH", "2.7.1", 1);
	return cmocka_run_group_tests(tests, NULL, NULL);
}
