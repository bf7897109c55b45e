"""Timing and reporting for the benchmarks."""

import shutil
import statistics
import subprocess
import time


def sh(command, **options):
    return subprocess.run(["bash", "-ec", command], check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def seconds(command):
    start = time.monotonic()
    sh(f"{{ {command}\n}} >/dev/null 2>log || {{ cat log >&2; exit 1; }}")
    return time.monotonic() - start


def medians(runs, prepare, **commands):
    """Takes the commands in turn, so that a change in the machine's mood hits all alike."""
    times = {name: [] for name in commands}
    for _ in range(runs):
        for name, command in commands.items():
            sh(prepare)
            times[name].append(seconds(command))
    return {name: statistics.median(each) for name, each in times.items()}


def row(work, ours, peer, theirs, limit, unit="s"):
    verdict = "met" if ours / theirs <= limit else "MISSED"
    print(f"| {work} | {ours:.3g} {unit} | {peer}: {theirs:.3g} {unit} | {ours / theirs:.3f} | {limit} | {verdict} |")


def skipped(work, why):
    print(f"| {work} | | | | | skipped: {why} |")


def has_peer(work, *programs):
    missing = [program for program in programs if not shutil.which(program)]
    if missing:
        skipped(work, f"there is no {' or '.join(missing)} here")
    return not missing
