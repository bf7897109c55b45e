"""The rows about installing: time, memory and disk."""

import json
import shlex
from argparse import Namespace
from pathlib import Path

from measure import has_peer, medians, row, serving, sh, skipped

FRESH = "rm -rf root out cache; mkdir out; sync"
CONDA = {
    "cuda_nvcc": "cuda-nvcc-impl",
    "cuda_nvrtc": "cuda-nvrtc-dev",
    "libcublas": "libcublas-dev",
    "libcurand": "libcurand-dev",
    "libnvjitlink": "libnvjitlink-dev",
}


def archives(request: str) -> list[dict]:
    """cudaenv hides the path of a source's URL, which here chooses the server's speed, so this puts it back."""
    plan = sh(f"cudaenv install {request} --dry-run --json 2>log")
    path = "/throttled/" if request.endswith("/throttled") else "/good/"
    return json.loads(plan.replace("/.../", path))[0]["archives"]


def addresses(request: str) -> str:
    return shlex.join(dict.fromkeys(each["url"] for each in archives(request)))


def with_conda(options: Namespace) -> str:
    """The user's own set-up of the client, with a cache of the benchmark's."""
    return f"HOME={shlex.quote(options.home)} CUDAENV_CONDA=micromamba CONDA_PKGS_DIRS=$PWD/cache"


def throttled(options: Namespace, url: str) -> None:
    work, request = "The set through 25 MB/s", f"{options.spec} --source {url}/throttled"
    if has_peer(work, "curl"):
        took = medians(1, FRESH, ours=f"cudaenv install --no-verify {request}", curl=f"curl -fsS {addresses(request)}")
        row(work, took["ours"], "the download alone", took["curl"])


def loopback(options: Namespace, url: str) -> None:
    work = "The set over loopback"
    if not has_peer(work, "curl", "xz", "tar", "sha256sum"):
        return
    by_hand = "; ".join(
        f"curl -fsS -o out/a {each['url']}; echo '{each['sha256']}  out/a' | sha256sum -c; tar -C out -xJf out/a"
        for each in archives(options.spec)
    )
    programs = {work: "cudaenv"} | ({"The same with the portable build": options.portable} if options.portable else {})
    ours = {name: f"{shlex.quote(program)} install --no-verify {options.spec}" for name, program in programs.items()}
    took = medians(options.runs, FRESH, **ours, by_hand=by_hand)
    for name in ours:
        row(name, took[name], "by hand", took["by_hand"])


def conda(options: Namespace, url: str) -> None:
    work = "12.9 with cuBLAS from conda, cold"
    if not has_peer(work, "micromamba"):
        return
    install = f"{with_conda(options)} cudaenv install 12.9 --profile compiler --with cublas --source conda"
    plan = json.loads(sh(f"{install} --dry-run --json 2>log"))[0]["archives"]
    packages = shlex.join({each["url"].removeprefix("conda:") for each in plan})
    create = f"{with_conda(options)} micromamba create -qy -p $PWD/out/env --override-channels -c conda-forge --no-deps"
    theirs = f"{create} {packages}"
    took = medians(options.runs, FRESH, ours=f"{install} --no-verify", theirs=theirs, synced=f"{theirs}; sync")
    row(work, took["ours"], "micromamba", took["theirs"])
    row("The same", took["ours"], "micromamba, then `sync`", took["synced"])


def wheels(options: Namespace, url: str) -> None:
    work = "13.0 from a folder of wheels"
    if not options.wheels:
        skipped(work, "no --wheels")
    elif has_peer(work, "uv"):
        request = f"13.0 --source {shlex.quote(options.wheels)}"
        uv = f"uv pip install --no-cache --no-index --no-deps --target out {addresses(request)}"
        took = medians(options.runs, FRESH, ours=f"cudaenv install --no-verify {request}", uv=uv, synced=f"{uv}; sync")
        row(work, took["ours"], "`uv pip install --no-cache`", took["uv"])
        row("The same", took["ours"], "uv, then `sync`", took["synced"])


def one_block(options: Namespace, url: str) -> None:
    work = "cuBLAS as one xz block, through 25 MB/s"
    if not options.one_block:
        return skipped(work, "no --one-block")
    if not has_peer(work, "curl", "xz"):
        return
    compiler = f"{options.spec} --profile compiler --source {shlex.quote(options.one_block)}"
    file = next(each["url"] for each in archives(f"{compiler} --with cublas") if each["component"] == "libcublas")
    assert sh(f"xz --robot --list {shlex.quote(file)}").splitlines()[1].split()[2] == "1", f"{file} has blocks"
    sh(f"{FRESH}; cudaenv install --no-verify {compiler} 2>log")
    with serving(options.one_block) as slow:
        took = medians(
            1,
            "sync",
            ours=f"cudaenv install {options.spec} --with cublas --no-verify --source {slow}/throttled",
            curl=f"curl -fsS {slow}/throttled/{Path(file).relative_to(options.one_block)}",
            xz=f"xz -dc {shlex.quote(file)}",
        )
    row(work, took["ours"], *max(("the download", took["curl"]), ("`xz -d`", took["xz"]), key=lambda peer: peer[1]))


def static(options: Namespace, url: str) -> None:
    work = "The set with `--static`"
    if has_peer(work, "xz"):
        xz = "xz -dc -T$(nproc) " + addresses(f"{options.spec} --source {shlex.quote(options.mirror)}")
        took = medians(options.runs, FRESH, ours=f"cudaenv install {options.spec} --no-verify --static", xz=xz)
        row(work, took["ours"], "`xz -d` on all cores, writing nothing", took["xz"])


def further_prefix(options: Namespace, url: str) -> None:
    if not has_peer("A further prefix", "micromamba"):
        return
    names = [each["component"] for each in archives(options.spec) if each["component"] in CONDA]
    packages = " ".join(f"{CONDA[name]}={options.spec}" if "nv" in name else CONDA[name] for name in names)
    create = f"{with_conda(options)} micromamba create -qy -p $PWD/environment "
    create += f"--override-channels -c conda-forge cuda-version={options.spec} {packages}"
    install = f"cudaenv install {options.spec} --no-verify --source {url}/good"
    sh(f"{FRESH}; {create}; {install} 2>log")
    prepare = "rm -rf environment; cudaenv uninstall further 2>log || true; sync"
    took = medians(options.runs * 3, prepare, ours=f"{install} --name further", theirs=create)
    row("A further prefix", took["ours"], "micromamba from its cache", took["theirs"])


def memory(options: Namespace, url: str) -> None:
    if not has_peer("Peak memory", "/usr/bin/time"):
        return
    largest = max(archives(options.spec), key=lambda each: each["size"])["component"]

    def peak(flags: str) -> float:
        sh(f"{FRESH}; /usr/bin/time -f %M -o peak cudaenv install {options.spec} --static --no-verify {flags} 2>log")
        return int(Path("peak").read_text()) / 1024

    two = peak("--jobs 2")
    row("Peak memory with 2 jobs", two, "without the largest archive", peak(f"--jobs 2 --without {largest}"), "MiB")
    row("Peak memory with 8 jobs", peak("--jobs 8"), "with 2", two, "MiB")


def disk(options: Namespace, url: str) -> None:
    work = "Disk for 12.4 with cuDNN 8 and with cuDNN 9"
    if not list(Path(options.mirror).glob("cudnn/redist/redistrib_[89].*")):
        return skipped(work, "the mirror has no cuDNN")
    sh(f"{FRESH}; cudaenv install 12.4-cudnn8 12.4-cudnn9 --no-verify --source {url}/good 2>log")
    # Each distinct file once, as it would lie in one toolkit and two cuDNNs that were unpacked by hand.
    files = {
        tuple(line.split("\t")[1:]) for receipt in Path("root/versions").glob("*/.cudaenv/receipt")
        for line in receipt.read_text().splitlines() if line.startswith("file\t")
    }
    used = int(sh("du -sB1 root").split()[0])
    row(work, used / 2**30, "the files", sum(int(file[2]) for file in files) / 2**30, "GiB")
