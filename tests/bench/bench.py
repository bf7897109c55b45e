"""Measures cudaenv side by side with public tools, on a mirror of real archives, and prints a Markdown table."""

import argparse
import contextlib
import os
import sys
import tempfile
from pathlib import Path

import compiles
import environments
import installs
import latency
from measure import serving

COMPILES = [compiles.nine_targets, compiles.causal_conv1d, compiles.flash_attn]
MAIN = [
    installs.throttled, installs.loopback, installs.conda, installs.wheels, installs.one_block,
    latency.start_up, latency.shim, latency.guard, environments.first_run, *COMPILES,
]
MORE = [
    installs.static, installs.further_prefix, installs.memory, installs.disk,
    latency.hook, latency.pyenv, latency.scale, environments.attached_start,
]

parser = argparse.ArgumentParser(prog="make bench MIRROR=FOLDER BENCH_FLAGS=...", description=__doc__)
parser.add_argument("mirror", type=os.path.abspath, help="a folder laid out like NVIDIA's compute/")
parser.add_argument("--spec", default="12.6")
parser.add_argument("--one-block", type=os.path.abspath, help="a mirror whose cuBLAS is one xz block")
parser.add_argument("--wheels", type=os.path.abspath, help="a folder of CUDA 13.0's wheels")
parser.add_argument("--portable", type=os.path.abspath, help="the cudaenv of `make portable`, for one more row")
parser.add_argument("--toolkit", type=os.path.abspath, help="an installed CUDA to compile with, instead of --spec")
parser.add_argument("--sources", type=os.path.abspath, help="holds the unpacked sdists of causal-conv1d and flash-attn")
parser.add_argument("--python", default=sys.executable, help="a Python with torch, in a virtual environment")
parser.add_argument("--runs", type=int, default=3, help="of each unthrottled install, and of the nine-target file")
parser.add_argument("--only", nargs="+", choices=["main", "more", *(each.__name__ for each in MAIN + MORE)])
options = parser.parse_args()
chosen = [
    each for each in MAIN + MORE
    if not options.only or {each.__name__, "main" if each in MAIN else "more"} & set(options.only)
]
no_mirror = [installs.conda, installs.wheels, environments.first_run, environments.attached_start]
needs_mirror = any(each not in no_mirror + (COMPILES if options.toolkit else []) for each in chosen)
if needs_mirror and not Path(options.mirror, "cuda/redist").is_dir():
    parser.error(f"'{options.mirror}' has no cuda/redist; 'cudaenv mirror FOLDER 12.6 --static' makes a mirror")
options.home = str(Path.home())
sys.stdout.reconfigure(line_buffering=True)

server = serving(options.mirror) if needs_mirror else contextlib.nullcontext("/no-mirror")
with tempfile.TemporaryDirectory(dir=os.environ["BUILD"]) as work, server as url:
    os.chdir(work)
    for name in [name for name in os.environ if name.startswith(("CUDAENV_", "XDG_"))]:
        del os.environ[name]
    os.environ.update(
        HOME=work,
        PATH=f"{os.environ['BUILD']}:{os.environ['PATH']}",
        CUDAENV_ROOT=f"{work}/root",
        CUDAENV_LINK=f"{work}/cuda",
        CUDAENV_SHARED="",
        CUDAENV_SOURCE=f"{url}/good",
        no_proxy="127.0.0.1",
    )
    print(f"{len(os.sched_getaffinity(0))} cores\n\n| Work | cudaenv | Against | Ratio |\n|---|---:|---|---:|")
    for each in chosen:
        each(options, url)
