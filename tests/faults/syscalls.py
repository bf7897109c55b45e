"""Runs cudaenv under strace, to list the calls that change the disk and to sabotage one of them."""

import collections
import os
import re
import subprocess
from pathlib import Path

CHANGES = (
    "openat mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 link linkat symlink symlinkat "
    "write pwrite64 sendfile ftruncate fchmod fchown fsync fdatasync syncfs close"
).split()
# strace counts for each thread and each call; counting only the calls on one path makes "the Nth" exact.
Call = collections.namedtuple("Call", "name path nth line")


def strace(log, options, command):
    environment = {**os.environ, "ASAN_OPTIONS": "detect_leaks=0"}
    traced = "trace=" + ",".join("?" + name for name in CHANGES)
    arguments = ["strace", "-f", "-y", "-qq", "-o", log, "-e", traced, *options, "cudaenv", *command.split()]
    return subprocess.run(arguments, env=environment, capture_output=True, text=True, timeout=120)


def first_path(name, arguments):
    strings = re.findall(r'"([^"]*)"', arguments)
    if descriptor := re.match(r"\d+<([^>]*)>", arguments):
        return descriptor[1]
    return strings[-1 if name.startswith("symlink") else 0] if strings else ""


def changing_calls(log, command, folder):
    """Of a run that succeeds, in order."""
    result = strace(log, [], command)
    assert result.returncode == 0, result.stderr
    counts, written, calls = collections.Counter(), set(), []
    for thread, name, arguments in re.findall(r"^(\d+) +(\w+)\((.*)", Path(log).read_text(), re.M):
        path = first_path(name, arguments)
        counts[thread, name, path] += 1
        if name == "openat":
            (written.add if "O_CREAT" in arguments else written.discard)(path)
        if path.startswith(str(folder)):
            if name not in ("openat", "close") or path in written:
                calls.append(Call(name, path, counts[thread, name, path], f"{name}({arguments}"))
    return calls


def sabotage(log, command, call, fault):
    effect = "signal=KILL" if fault == "KILL" else f"error={fault}"
    result = strace(log, ["-P", call.path, "-e", f"inject={call.name}:{effect}:when={call.nth}"], command)
    assert re.search("INJECTED|killed by SIGKILL", Path(log).read_text()), "the fault was not injected"
    return result
