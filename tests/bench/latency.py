"""The rows about start-up, the prompt hook and the shims."""

import re
import shutil
import statistics
from argparse import Namespace
from pathlib import Path

from measure import has_peer, row, sh

CALLS = 50
LAUNCHER = '#include <unistd.h>\nint main(int count, char **words) { return execv("/bin/true", words); }'


def milliseconds(**scripts: tuple[str, str]) -> dict[str, float]:
    """What bash pays for one run of each (set-up, command): the median over batches, taken in turn."""
    times: dict[str, list[float]] = {name: [] for name in scripts}
    for _ in range(15):
        for name, (setup, command) in scripts.items():
            loop = f"for ((i = 0; i < {CALLS}; i++)); do {command}; done"
            start, end = sh(f"exec 2>log; {setup}; a=$EPOCHREALTIME; {loop} >/dev/null; echo $a $EPOCHREALTIME").split()
            times[name].append((float(end) - float(start)) * 1000 / CALLS)
    return {name: statistics.median(each) for name, each in times.items()}


def make_root(root: str, count: int) -> None:
    """Prefixes with the real one's receipt, whose one program does nothing."""
    receipt = next(Path("root/versions").glob("*/.cudaenv/receipt")).read_text()
    for number in range(count):
        name = f"{12 - number // 10}.{number % 10}.1"
        prefix = Path(root, "versions", name)
        (prefix / ".cudaenv").mkdir(parents=True)
        (prefix / "bin").mkdir()
        shutil.copy("/bin/true", prefix / "bin/nvcc")
        (prefix / ".cudaenv/receipt").write_text(re.sub(r"(?m)^cuda\t.*", f"cuda\t{name}", receipt))
    sh(f"CUDAENV_ROOT=$PWD/{root} cudaenv gc")


def prepare(options: Namespace, url: str) -> None:
    if Path("few").exists():
        return
    sh(f"rm -rf root; cudaenv install {options.spec} --profile compiler --no-verify --source {url}/good 2>log")
    make_root("few", 10)
    make_root("many", 100)
    sh(f"mkdir -p one/{'d/' * 30} two; echo 12.4 >one/.cuda-version; echo 12.1 >two/.cuda-version")


def ours(root: str = "few", depth: int = 3) -> str:
    return f'export CUDAENV_ROOT=$PWD/{root} TOP=$PWD; cd one/{"d/" * depth}; eval "$(cudaenv init bash)"'


def hook(options: Namespace, url: str) -> None:
    prepare(options, url)
    if not has_peer("Prompt hook", "direnv"):
        return
    for project, version in ("one", 12.4), ("two", 12.1):
        sh(f"CUDAENV_ROOT=$PWD/few cudaenv env {version} | grep -v CUDAENV >{project}/.envrc; direnv allow {project}")
    direnv = 'TOP=$PWD; cd one/d/d/d; eval "$(direnv hook bash)"; _direnv_hook'
    took = milliseconds(ours=(ours(), "_cudaenv_hook"), direnv=(direnv, "_direnv_hook"))
    row("Hook, nothing changed", took["ours"], "direnv", took["direnv"], "ms")
    # A pair of steps: for cudaenv two switches; for direnv a first load, and an unloading that is taken off again.
    took = milliseconds(
        ours=(ours(), "cd $TOP/two; cd $TOP/one"),
        direnv=(direnv, "cd $TOP; _direnv_hook; cd $TOP/one; _direnv_hook"),
        unload=(direnv + "; cd $TOP", "direnv export bash"),
    )
    row("Hook that switches", took["ours"] / 2, "direnv's first load", took["direnv"] - took["unload"], "ms")


def start_up(options: Namespace, url: str) -> None:
    prepare(options, url)
    place = "export CUDAENV_ROOT=$PWD/few; cd one/d/d/d"
    took = milliseconds(ours=(place, "cudaenv exec -- true"), env=(place, "env true"))
    row("`cudaenv exec -- true`", took["ours"], "`env true`", took["env"], "ms")


def compare_shim(peer: str, program: str) -> None:
    place = "unset PYENV_VERSION; export CUDAENV_ROOT=$PWD/few PYENV_ROOT=$PWD/pyenv TOP=$PWD; cd one/d/d/d"
    took = milliseconds(
        direct=(place, "$CUDAENV_ROOT/versions/12.4.1/bin/nvcc"),
        ours=(place, "$CUDAENV_ROOT/shims/nvcc"),
        theirs=(place, f"$TOP/{program}"),
    )
    row("Added by a shim", took["ours"] - took["direct"], f"by {peer}", took["theirs"] - took["direct"], "ms")


def shim(options: Namespace, url: str) -> None:
    prepare(options, url)
    sh("cc -O2 -x c - -o launcher", LAUNCHER)
    compare_shim("an empty C launcher", "launcher")


def pyenv(options: Namespace, url: str) -> None:
    prepare(options, url)
    if has_peer("Added by a shim, against pyenv", "pyenv"):
        sh("mkdir -p pyenv/versions/3/bin; cp /bin/true pyenv/versions/3/bin/python; echo 3 >one/.python-version")
        sh("PYENV_ROOT=$PWD/pyenv pyenv rehash")
        compare_shim("pyenv's", "pyenv/shims/python")


def scale(options: Namespace, url: str) -> None:
    prepare(options, url)
    for work, command in ("list", "cudaenv list"), ("current", "cudaenv current"), ("The hook", "_cudaenv_hook"):
        took = milliseconds(many=(ours("many", 30), command), few=(ours(), command))
        row(f"{work} with 100 prefixes, 30 deep", took["many"], "with 10, 3 deep", took["few"], "ms")


def guard(options: Namespace, url: str) -> None:
    """NVIDIA's nvcc takes 15 ms to start, which would hide the difference, so a copy of the launcher runs `true`."""
    prepare(options, url)
    sh("for bin in root/versions/*/bin; do cp $bin/nvcc $bin/idle; cp /bin/true $bin/idle.real; done")
    place = (f"export CUDAENV_ROOT=$PWD/root; mkdir -p pinned; cd pinned; echo {options.spec} >.cuda-version; "
             'eval "$(cudaenv env)"')
    took = milliseconds(ours=(place, "idle -I. -c k.cu"), direct=(place, "idle.real -I. -c k.cu"))
    row("A program started through the launcher and the guard", took["ours"], "started directly", took["direct"], "ms")
