"""Old or new, never half: kills cudaenv at each call that changes the disk, or fails it, and checks the promise.

Prints TAP. With --all it tries every call; otherwise a sample, which SEED chooses. ONLY is a pattern for the names
of the scenarios to try.
"""

import contextlib
import hashlib
import json
import os
import random
import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from pathlib import Path

from syscalls import changing_calls, sabotage

FIXTURES = Path(os.environ["BUILD"], "tests/fixtures")
WORK = Path(tempfile.mkdtemp()).resolve()
WORLD, LOG = WORK / "world", WORK / "trace"
ROOT = WORLD / "root"
SUPPORT = Path(__file__).resolve().parent.parent / "support"
SAMPLE, SEED, ONLY = 10, os.environ.get("SEED", "1"), os.environ.get("ONLY", "")
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
INSTALL = "install 12.4 --profile compiler --no-verify --jobs 1"
CHANGE = "install 12.4 --with npp,cupti --without cccl --no-fixups --no-verify --jobs 1"
ADD = f"add nccl npp --source {FIXTURES}/mirror,{FIXTURES}/stack --no-verify --jobs 1"
FROM_WHEELS = "install 13.0 --no-verify --jobs 1 --source "
MAKE_WHEELS = f"![ -d ../wheels ] || {sys.executable} {SUPPORT}/wheels.py ../wheels 13.0.2"
MAKE_VENV = (
    "!mkdir .venv; touch .venv/pyvenv.cfg; for each in ../wheels/*runtime*.whl ../wheels/*cublas*.whl; do "
    f"{sys.executable} -m zipfile -e $each .venv/lib/python3.11/site-packages; done"
)
OTHER = INSTALL.replace("12.4", "13.0")
UPGRADE = "upgrade 13.0 --no-verify --jobs 1"
PRUNE = "uninstall --unused --days 0"
DAMAGE = "cd root/versions/12.4.1; rm bin/ptxas; chmod u+w include/cuda.h; echo x >include/cuda.h; touch added"
# A name; the steps that set the scene; the command. A step (command, pattern) is killed at the call that matches.
SCENARIOS = [
    ("a first install", [], INSTALL),
    ("a change to a prefix", [INSTALL], CHANGE),
    ("recovery of a first install", [(INSTALL, r"rename.*versions/\.12")], INSTALL),
    ("recovery of a change", [INSTALL, (CHANGE, r"rename.*receipt")], CHANGE),
    ("uninstall", [INSTALL], "uninstall 12.4"),
    ("uninstall with added and changed files", [INSTALL, "!" + DAMAGE], "uninstall 12.4"),
    ("recovery of an uninstall", [INSTALL, ("uninstall 12.4", r"unlink.*ptxas")], "uninstall 12.4"),
    ("uninstall of several", [INSTALL, OTHER], "uninstall 12.4 13.0"),
    ("uninstall --all", [INSTALL, OTHER], "uninstall --all"),
    ("pruning", [INSTALL, OTHER, "local 12.4", "!echo mine >root/versions/13.0.2/mine"], PRUNE),
    ("uninstall with modules", [INSTALL, OTHER, "global 12.4", "modulefiles modules"], "uninstall 13.0"),
    ("a change over an added file", [INSTALL, "!echo mine >root/versions/12.4.1/include/npp.h"], CHANGE),
    ("add under a pin and a lock", [INSTALL, "local 12.4", "lock"], ADD),
    ("recovery of an add", [INSTALL, "local 12.4", "lock", (ADD, r'rename.*version\.lock"')], ADD),
    ("upgrade of a pin and its lock", [INSTALL, "local 12.4", "lock --profile compiler"], UPGRADE),
    ("upgrade of the global version", [INSTALL, "global 12.4"], UPGRADE),
    ("run", ["local 12.4"], "run --no-verify --jobs 1 -- true"),
    ("an install from conda", [], INSTALL + " --source conda"),
    ("an install from wheels", [MAKE_WHEELS], FROM_WHEELS + "../wheels --profile compiler"),
    ("an install through pip", [MAKE_WHEELS], FROM_WHEELS + "pypi --profile compiler"),
    ("an install from a Python environment", [MAKE_WHEELS, MAKE_VENV], FROM_WHEELS + "venv --profile runtime"),
    ("repair", [INSTALL, "!" + DAMAGE], "repair --jobs 1"),
    ("gc", [INSTALL, OTHER, "uninstall 13.0"], "gc"),
    ("switch", [INSTALL, "!ln -s elsewhere cuda"], "switch 12.4"),
    ("switch --restore", [INSTALL, "!ln -s elsewhere cuda", "switch 12.4"], "switch --restore"),
    ("local", [INSTALL, "local 11.8"], "local 12.4"),
    ("global", [INSTALL, "global system"], "global 12.4"),
]


def cudaenv(command):
    return subprocess.run(["cudaenv", *command.split()], capture_output=True, text=True)


def describe(path):
    if path.is_symlink():
        return "-> " + os.readlink(path)
    if path.is_dir():
        return "folder"
    if path == ROOT / "lock":
        return "lock"
    return hashlib.sha256(re.sub(rb"(?m)^installed\t\d+$", b"", path.read_bytes())).hexdigest()


def snapshot():
    """With what the project selects, which takes the pin, the lock and the prefixes together."""
    paths = (Path(top, name) for top, folders, files in os.walk(WORLD) for name in folders + files)
    selected = cudaenv("prefix")
    state = {str(path.relative_to(WORLD)): describe(path) for path in paths}
    return {**state, "selected": selected.stdout + selected.stderr}


def settled(command):
    """Everything on disk, with the inventory by what it says."""
    if command.startswith("run "):
        # It only reads once the prefix is there, and leaves the inventory and the shims to the next writer.
        assert cudaenv("repair").returncode == 0
    # Notes of use are best effort, and the next writer turns them into records of projects.
    state = {name: value for name, value in snapshot().items() if not re.match("root/(used|projects)", name)}
    if "root/inventory.db" in state:
        with contextlib.closing(sqlite3.connect(ROOT / "inventory.db")) as inventory:
            query = "SELECT name, path, sha256 FROM prefixes JOIN files ON prefix = id ORDER BY 1, 2"
            state["root/inventory.db"] = hash(tuple(inventory.execute(query)))
    return state


def keep(name):
    subprocess.run(["sh", "-ec", f"rm -rf ../{name}; cp -a . ../{name}"], check=True)


def put_back(name):
    subprocess.run(["sh", "-ec", f"find . -mindepth 1 -delete; cp -a ../{name}/. ."], check=True)


def set_scene(steps):
    """Returns the last state that no fault had touched."""
    subprocess.run(["find", ".", "-mindepth", "1", "-delete"], check=True)
    old = snapshot()
    for step in steps:
        if isinstance(step, tuple):
            keep("scene")
            call = next(call for call in changing_calls(LOG, step[0], WORLD) if re.search(step[1], call.line))
            put_back("scene")
            sabotage(LOG, step[0], call, "KILL")
        else:
            subprocess.run(step[1:] if step[0] == "!" else "cudaenv " + step, shell=True, check=True, **QUIET)
            old = snapshot()
    keep("scene")
    return old


def check_promise(old, new):
    now, listing = snapshot(), cudaenv("list --json")
    assert listing.returncode == 0, listing.stderr
    assert now["selected"] in (old["selected"], new["selected"]), f"the selection is {now['selected']}"
    watched = ["cuda", ".cuda-version", ".cuda-version.lock", "root/version"]
    for prefix in json.loads(listing.stdout):
        folder = f"root/versions/{prefix['name']}/"
        receipt = folder + ".cudaenv/receipt"
        watched.append(receipt)
        for name in re.findall(r"(?m)^(?:file|link)\t([^\t]*)", Path(receipt).read_text()):
            was_missing_before = folder + name not in old and old.get(receipt) == now[receipt]
            assert folder + name in now or was_missing_before, f"{name} is missing"
            watched.append(folder + name)
    for name in watched:
        assert now.get(name) in (old.get(name), new.get(name)), f"{name} is neither old nor new"


def check_rerun(command, new):
    again = cudaenv(command)
    assert again.returncode == 0 or "is not installed" in again.stderr, again.stderr
    now = settled(command)
    differing = sorted(name for name in {*now, *new} if now.get(name) != new.get(name))
    assert not differing, f"after a second run these differ: {differing[:4]}"


def check_order_of_syncs(calls):
    """A kill cannot show a missing sync: what is renamed must be synced before, and its new name after."""
    for index, call in enumerate(calls):
        if not call.name.startswith("rename") or "/lost+found/" in call.line or '/removed"' in call.line:
            continue
        source, target = re.findall(r'"([^"]*)"', call.line)
        writes = [at for at, other in enumerate(calls[:index]) if source in other.line and "write" in other.name]
        made = [at for at, other in enumerate(calls[:index]) if source + "/" in other.line]
        between = calls[max(writes + made) : index] if writes + made else None
        synced = between is None or any(
            other.name == "syncfs" or (other.name == "fsync" and other.path == source) for other in between
        )
        assert synced, f"not synced before {call.line}"
        for later in calls[index + 1 :]:
            if later.name == "syncfs" or (later.name == "fsync" and later.path == os.path.dirname(target)):
                break
            assert not re.search(r"rename.*/receipt", later.line), f"the receipt came before the sync of {target}"
        else:
            raise AssertionError(f"not synced after {call.line}")


def try_scenario(steps, command):
    old = set_scene(steps)
    # What a client does in its own folder is hashed before use, and differs from run to run.
    calls = [call for call in changing_calls(LOG, command, WORLD) if "/downloads/clients/" not in call.path]
    new = settled(command)
    check_order_of_syncs(calls)
    points = [(call, fault) for call in calls for fault in ("KILL", "ENOSPC", "EIO")]
    if "--all" not in sys.argv:
        points = random.Random(SEED).sample(points, min(SAMPLE, len(points)))
    failures = []
    for call, fault in points:
        put_back("scene")
        try:
            result = sabotage(LOG, command, call, fault)
            assert fault == "KILL" or result.returncode in (0, 1), f"status {result.returncode}: {result.stderr}"
            check_promise(old, new)
            check_rerun(command, new)
        except AssertionError as failure:
            failures.append(f"{fault} at {call.line[:150]}: {failure}")
    return len(points), failures


def main():
    total, failed = 0, False
    chosen = [scenario for scenario in SCENARIOS if re.search(ONLY, scenario[0])]
    print(f"1..{len(chosen)}")
    for number, (name, steps, command) in enumerate(chosen, 1):
        if "pypi" in command and not ONLY and "--all" not in sys.argv:
            print(f"ok {number} {name} # skip pip is slow under strace; ONLY=pip tries it")
            continue
        count, failures = try_scenario(steps, command)
        print(f"{'not ok' if failures else 'ok'} {number} {name}: {count} faults", flush=True)
        print(*(f"# {failure}\n" for failure in failures), sep="", end="")
        total, failed = total + count, failed or bool(failures)
    print(f"# {total} faults in all")
    return failed


WORLD.mkdir()
os.chdir(WORLD)
server = subprocess.Popen([sys.executable, SUPPORT / "server.py", FIXTURES / "mirror", WORK])
try:
    while not (WORK / "port").exists():
        assert server.poll() is None
    os.environ.clear()
    os.environ.update(
        PATH=f"{FIXTURES.parent.parent}:{FIXTURES}/bin:/usr/bin:/bin",
        LD_LIBRARY_PATH=f"{FIXTURES}/no-driver",
        HOME=str(WORK),
        CUDAENV_ROOT=str(ROOT),
        CUDAENV_LINK=str(WORLD / "cuda"),
        CUDAENV_SHARED="",
        CUDAENV_CONDA=str(SUPPORT / "conda.py"),
        FIXTURES=str(FIXTURES),
        PIP_CONFIG_FILE=os.devnull,
        PIP_INDEX_URL=f"file://{WORK}/wheels/simple",
        PYTHONDONTWRITEBYTECODE="1",
        CUDAENV_SYSROOT=str(WORK),
        CUDAENV_SOURCE=f"http://127.0.0.1:{(WORK / 'port').read_text()}/good",
    )
    sys.exit(main())
finally:
    server.kill()
    shutil.rmtree(WORK)
