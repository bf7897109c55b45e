"""The rows about installing: time, memory and disk."""

import json
import shlex
from pathlib import Path

from measure import has_peer, medians, row, sh, skipped

FRESH = "rm -rf root out; mkdir out; sync"
CONDA = {
    "cuda_nvcc": "cuda-nvcc-impl",
    "cuda_nvrtc": "cuda-nvrtc-dev",
    "libcublas": "libcublas-dev",
    "libcurand": "libcurand-dev",
    "libnvjitlink": "libnvjitlink-dev",
}


def archives(spec, source):
    return json.loads(sh(f"cudaenv install {spec} --dry-run --json --source {source}"))[0]["archives"]


def cold(options, url):
    install = f"cudaenv install {options.spec} --no-verify --source {url}"
    if not has_peer("Default install", "curl", "xz", "tar", "sha256sum"):
        return
    fetched = archives(options.spec, f"{url}/good")
    files = " ".join(shlex.quote(each["url"]) for each in archives(options.spec, shlex.quote(options.mirror)))
    by_hand = "; ".join(
        f"curl -fsS -o out/a {each['url']}; echo '{each['sha256']}  out/a' | sha256sum -c; tar -C out -xJf out/a"
        for each in fetched
    )
    took = medians(
        options.runs,
        FRESH,
        default=f"{install}/good",
        by_hand=by_hand,
        static=f"{install}/good --static",
        xz=f"xz -dc -T$(nproc) {files}",
    )
    row("Default install", took["default"], "by hand", took["by_hand"], 0.36)
    row("With --static", took["static"], "xz -d", took["xz"], 1.15)


def throttled(options, url):
    if has_peer("Through 25 MB/s", "curl"):
        urls = " ".join(each["url"] for each in archives(options.spec, f"{url}/throttled"))
        ours = f"cudaenv install {options.spec} --no-verify --source {url}/throttled"
        took = medians(options.runs, FRESH, ours=ours, download=f"curl -fsS {urls}")
        row("Through 25 MB/s", took["ours"], "download alone", took["download"], 1.30)


def further_prefix(options, url):
    if not has_peer("A further prefix", "micromamba"):
        return
    names = [each["component"] for each in archives(options.spec, f"{url}/good") if each["component"] in CONDA]
    packages = " ".join(f"{CONDA[name]}={options.spec}" if "nv" in name else CONDA[name] for name in names)
    create = f"HOME={shlex.quote(options.home)} CONDA_PKGS_DIRS=$PWD/cache micromamba create -qy -p $PWD/environment "
    create += f"--override-channels -c conda-forge cuda-version={options.spec} {packages}"
    install = f"cudaenv install {options.spec} --no-verify --source {url}/good"
    sh(f"{FRESH}; {create}; {install} 2>log")
    prepare = "rm -rf environment; cudaenv uninstall further 2>log || true; sync"
    took = medians(options.runs * 3, prepare, ours=f"{install} --name further", theirs=create)
    row("A further prefix", took["ours"], "micromamba", took["theirs"], 1)


def memory(options, url):
    if not has_peer("Peak memory", "/usr/bin/time"):
        return
    largest = max(archives(options.spec, f"{url}/good"), key=lambda each: each["size"])["component"]
    for work, flags, limit in [
        ("2 jobs, without the largest archive", f"--jobs 2 --without {largest}", 256),
        ("2 jobs", "--jobs 2", 256),
        ("8 jobs", "--jobs 8", 256 + 6 * 64),
    ]:
        install = f"cudaenv install {options.spec} --static --no-verify --source {url}/good {flags}"
        sh(f"{FRESH}; /usr/bin/time -f %M -o peak {install} 2>log")
        row(f"Peak memory, {work}", int(Path("peak").read_text()) / 1024, "limit", limit, 1, "MiB")


def disk(options, url):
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
    row(work, used / 2**30, "the files", sum(int(file[2]) for file in files) / 2**30, 1.02, "GiB")
