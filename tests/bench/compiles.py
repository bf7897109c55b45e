"""The rows about compiling with and without --gpu."""

import os
import shlex
import shutil
from argparse import Namespace
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from measure import has_peer, medians, row, sh, skipped

SORT = Path(__file__).resolve().parent / "sort.cu"

# Stands in for ninja under a package's own setup.py: times the compile of one file, and then stops the build.
NINJA = """#!/bin/bash
[[ $1 == --version ]] && exec {ninja} "$@"
target=$({ninja} -t targets all | grep -F /{stem}.o: | cut -d: -f1)
TIMEFORMAT='%R %U %S'
{{ time {ninja} "${{target:?}}" >&3 2>&3; }} 3>&1 2>{times}.new && mv {times}.new {times}
exit 1
"""


def prepare(options: Namespace) -> None:
    """Makes the prefix `compiles`."""
    if Path("root/versions/compiles").exists():
        return
    if options.toolkit:
        sh(f"cudaenv adopt {shlex.quote(options.toolkit)} --name compiles >log 2>&1")
    else:
        sh(f"cudaenv install {options.spec} --name compiles --no-verify >log 2>&1")


def gencode(*numbers: int) -> str:
    return " ".join(f"-gencode arch=compute_{each},code=sm_{each}" for each in numbers)


def nine_targets(options: Namespace, url: str) -> None:
    prepare(options)
    known = [int(each.split("_")[1]) for each in sh("cudaenv exec compiles -- nvcc --list-gpu-arch").split()]
    nine = [90, *sorted(set(known) - {90})[-8:]]
    nvcc = f"compiles -- nvcc -O3 -c {shlex.quote(str(SORT))} -o sort.o"
    took = medians(
        options.runs,
        "true",
        ours=f"cudaenv exec --gpu h100 {nvcc} {gencode(*nine)}",
        by_hand=f"cudaenv exec {nvcc} {gencode(90)}",
        all=f"cudaenv exec {nvcc} {gencode(*nine)}",
    )
    row("A file with nine targets, under `--gpu h100`", took["ours"], "without it", took["all"])
    row("The same", took["ours"], "one target named by hand", took["by_hand"])


def time_file(options: Namespace, package: Path, stem: str, side: str, flags: str) -> tuple[float, float]:
    """The elapsed and the CPU seconds of one file, with the command that the package's setup.py makes."""
    work = Path(f"{stem}-{side}").resolve()
    shutil.copytree(package, work / "source")
    times, ninja = work / "times", work / "bin/ninja"
    ninja.parent.mkdir()
    ninja.write_text(NINJA.format(ninja=shlex.quote(sh("command -v ninja").strip()), stem=stem, times=times))
    ninja.chmod(0o755)
    # One file needs one job, and flash-attn would import psutil to guess the number.
    build = f"cudaenv exec {flags} compiles -- {shlex.quote(options.python)} setup.py build_ext"
    sh(f"cd {work}/source; MAX_JOBS=1 PATH={ninja.parent}:$PATH {build} >../log 2>&1 || true")
    assert times.exists(), (work / "log").read_text()[-4000:]
    elapsed, user, system = map(float, times.read_text().split())
    return elapsed, user + system


def real_file(options: Namespace, name: str, stem: str) -> None:
    work = f"`{stem}.cu` of {name}"
    packages = sorted(Path(options.sources).glob(f"{name.replace('-', '?')}*/setup.py")) if options.sources else []
    if not packages:
        return skipped(work, f"--sources has no {name}")
    if not has_peer(work, "ninja"):
        return
    prepare(options)
    sides = ("ours", "--gpu h100"), ("default", "")
    # Both sides at once need five cores, since the packages give nvcc four threads.
    with ThreadPoolExecutor(2 if len(os.sched_getaffinity(0)) >= 5 else 1) as pool:
        ours, default = pool.map(lambda side: time_file(options, packages[-1].parent, stem, *side), sides)
    row(f"{work}, CPU time under `--gpu h100`", ours[1], "its defaults", default[1])
    row("The same, elapsed", ours[0], "its defaults", default[0])


def causal_conv1d(options: Namespace, url: str) -> None:
    real_file(options, "causal-conv1d", "causal_conv1d_fwd")


def flash_attn(options: Namespace, url: str) -> None:
    real_file(options, "flash-attn", "flash_fwd_hdim32_fp16_causal_sm80")
