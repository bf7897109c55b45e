"""Timing and reporting for the benchmarks."""

import contextlib
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path


def sh(command: str, stdin: str | None = None) -> str:
    return subprocess.run(["bash", "-ec", command], check=True, stdout=subprocess.PIPE, text=True, input=stdin).stdout


def seconds(command: str) -> float:
    start = time.monotonic()
    sh(f"{{ {command}\n}} >/dev/null 2>log || {{ cat log >&2; exit 1; }}")
    return time.monotonic() - start


def medians(runs: int, prepare: str, **commands: str) -> dict[str, float]:
    """Takes the commands in turn, so that a change in the machine's speed affects all alike."""
    times: dict[str, list[float]] = {name: [] for name in commands}
    for _ in range(runs):
        for name, command in commands.items():
            sh(prepare)
            times[name].append(seconds(command))
    return {name: statistics.median(each) for name, each in times.items()}


def row(work: str, ours: float, peer: str, theirs: float, unit: str = "s") -> None:
    print(f"| {work} | {ours:.3g} {unit} | {peer}: {theirs:.3g} {unit} | {ours / theirs:.3g} |")


def skipped(work: str, why: str) -> None:
    print(f"| {work} | | skipped: {why} | |")


def has_peer(work: str, *programs: str) -> bool:
    missing = [program for program in programs if not shutil.which(program)]
    if missing:
        skipped(work, f"there is no {' or '.join(missing)} here")
    return not missing


@contextlib.contextmanager
def serving(folder: str) -> Iterator[str]:
    """The address of a loopback server; /good and /throttled below it are the folder."""
    with tempfile.TemporaryDirectory() as state:
        server = subprocess.Popen([sys.executable, Path(__file__).parent / "../support/server.py", folder, state])
        try:
            while not Path(state, "port").exists():
                assert server.poll() is None
                time.sleep(0.01)
            yield f"http://127.0.0.1:{Path(state, 'port').read_text()}"
        finally:
            server.kill()
