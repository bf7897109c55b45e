"""Measures cudaenv side by side with public tools, on a mirror of real archives, and prints a Markdown table."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import installs
import latency

ROWS = [
    installs.cold, installs.throttled, installs.further_prefix, installs.memory, installs.disk,
    latency.hook, latency.shim, latency.scale,
]

parser = argparse.ArgumentParser(prog="make bench MIRROR=FOLDER BENCH_FLAGS=...", description=__doc__)
parser.add_argument("mirror", help="a folder laid out like NVIDIA's compute/")
parser.add_argument("--spec", default="12.6")
parser.add_argument("--runs", type=int, default=3)
parser.add_argument("--only", nargs="+", choices=[each.__name__ for each in ROWS])
options = parser.parse_args()
if not Path(options.mirror, "cuda/redist").is_dir():
    parser.error(f"'{options.mirror}' has no cuda/redist; 'cudaenv mirror FOLDER 12.6 --static' makes a mirror")
options.mirror, options.home = str(Path(options.mirror).resolve()), str(Path.home())
sys.stdout.reconfigure(line_buffering=True)

with tempfile.TemporaryDirectory(dir=os.environ["BUILD"]) as work:
    server = subprocess.Popen([sys.executable, Path(__file__).parent / "../support/server.py", options.mirror, work])
    try:
        os.chdir(work)
        while not Path("port").exists():
            assert server.poll() is None
        for name in [name for name in os.environ if name.startswith(("CUDAENV_", "XDG_"))]:
            del os.environ[name]
        os.environ.update(
            HOME=work,
            PATH=f"{os.environ['BUILD']}:{os.environ['PATH']}",
            CUDAENV_ROOT=f"{work}/root",
            CUDAENV_LINK=f"{work}/cuda",
            CUDAENV_SHARED="",
            no_proxy="127.0.0.1",
        )
        print(f"{len(os.sched_getaffinity(0))} cores; medians of {options.runs} installs\n")
        print("| Work | cudaenv | Against | Ratio | At most | |\n|---|---:|---|---:|---:|---|")
        for each in ROWS:
            if each.__name__ in (options.only or [each.__name__]):
                each(options, f"http://127.0.0.1:{Path('port').read_text()}")
    finally:
        server.kill()
