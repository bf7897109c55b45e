"""The toolkit of a Python environment: its first `run`, and what `attach` adds to Python's start."""

from argparse import Namespace
from pathlib import Path

from latency import milliseconds
from measure import has_peer, medians, row, seconds, sh, skipped


def activated(options: Namespace, work: str) -> str | None:
    """Shell code that activates the environment of --python, which must have NVIDIA's CUDA 13 wheels."""
    folder = Path(options.python).absolute().parent.parent
    if not any(folder.glob("lib/python3*/site-packages/nvidia/cu13")):
        skipped(work, "--python is not in an environment with a torch for CUDA 13")
        return None
    return f"export VIRTUAL_ENV='{folder}' CUDAENV_SOURCE='{options.wheels or 'pypi'}'; unset UV_CACHE_DIR"


def first_run(options: Namespace, url: str) -> None:
    """Both sides start with empty caches, and take the same wheels from --wheels, or else from the package index."""
    work = "First `run` in a torch environment"
    setup = activated(options, work)
    if not setup or not has_peer(work, "uv"):
        return
    clean = "rm -rf root target .cache"
    seconds(f"{clean}; {setup}; cudaenv run -- true")
    receipt = next(Path("root/versions").glob("*/.cudaenv/receipt")).read_text()
    wheels = " ".join(field[len("pypi:"):].replace("=", "==") for line in receipt.splitlines()
                      if line.startswith("archive") for field in line.split("\t")[6:7] if field.startswith("pypi:"))
    size = int(sh("du -sm root").split()[0])
    index = f"--no-index --find-links '{options.wheels}'" if options.wheels else ""
    theirs = f"{setup}; uv pip install --no-deps --target target {index} {wheels}"
    times = medians(options.runs, f"{clean}; sync", ours=f"{setup}; cudaenv run -- true", theirs=theirs,
                    synced=f"{theirs}; sync")
    row(work, times["ours"], "`uv pip install` of the same wheels", times["theirs"])
    row("The same", times["ours"], "uv, then `sync`", times["synced"])
    row("Its size on disk", size, "the same", int(sh("du -sm target").split()[0]), "MiB")


def attached_start(options: Namespace, url: str) -> None:
    """Attaches the environment, and detaches it again."""
    work = "Python's start after `attach`"
    setup = activated(options, work)
    if not setup:
        return
    if any(Path(options.python).absolute().parent.parent.glob("lib/python3*/site-packages/cudaenv.pth")):
        skipped(work, "that environment is attached already")
        return
    seconds(f"{setup}; cudaenv attach")
    start = f"'{options.python}' -c pass"
    times = milliseconds(ours=(f"{setup}; cudaenv attach", start), theirs=(f"{setup}; cudaenv attach --undo", start))
    row(work, times["ours"], "without it", times["theirs"], "ms")
