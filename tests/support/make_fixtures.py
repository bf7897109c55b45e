"""Writes everything that the tests install, into the folder given. None of it is NVIDIA's."""

import gzip
import json
import sys

import toolkit
from packing import Link, deb, sha256, tar, txz, under, write_tree, zipped, zstd
from toolkit import PLATFORM

RELEASES = ["11.8.0", "12.1.1", "12.4.0", "12.4.1", "12.10.0", "13.0.2"]
CUDNN = {"8.9.7": [11, 12], "9.1.0": [11, 12], "9.10.2": [13, 12]}
FOREIGN = "linux-aarch64"
out = {}


def artifact(product, name, platform, version, members, mirror="mirror"):
    top = f"{name}-{platform}-{version}-archive"
    members = under(top, {"LICENSE": f"licence of {name}\n", **members})
    suffix, data = (".zip", zipped(members)) if "windows" in platform else (".tar.xz", txz(members))
    path = f"{name}/{platform}/{top}{suffix}"
    out[f"{mirror}/{product}/redist/{path}"] = data
    return {"relative_path": path, "sha256": sha256(data), "size": str(len(data))}


def add_manifest(product, release, entries, mirror="mirror"):
    out[f"{mirror}/{product}/redist/redistrib_{release}.json"] = json.dumps(
        {"release_date": "2024-01-01", **entries}, indent=1
    )


def add_toolkit(release):
    entries = {}
    for name, members in toolkit.components(release).items():
        # Patch releases share most of their archives.
        version = release if name == "cuda_nvcc" else release.rsplit(".", 1)[0] + ".99"
        entries[name] = {"license": "CUDA Toolkit", "version": version}
        for platform, files in (PLATFORM, members), (FOREIGN, members), ("windows-x86_64", toolkit.windows(name)):
            if files:
                entries[name][platform] = artifact("cuda", name, platform, version, files)
    add_manifest("cuda", release, entries)


def add_library(product, name, version, builds, mirror="mirror", label=None):
    entry = {"license": product, "version": version + ".1"}
    for platform, cuda, members in builds:
        built = artifact(product, name, platform, f"{version}.1_cuda{cuda}", members, mirror)
        entry.setdefault(platform, {})[f"cuda{cuda}"] = built
    add_manifest(product, label or version, {name: entry}, mirror)


def add_stack():
    """A second source, with libraries alone."""
    for version, cuda in ("2.21.5", 12), ("2.27.3", 12), ("2.27.3", 13):
        builds = [(PLATFORM, cuda, toolkit.nccl(version, cuda))]
        add_library("nccl", "nccl", version, builds, "stack", f"{version}-cuda{cuda}.0")
    add_library("cudss", "libcudss", "0.7.1", [(PLATFORM, 12, toolkit.cudss("0.7.1", 12))], "stack")
    add_library("cuquantum", "cuquantum", "25.03.0", [(PLATFORM, 12, {"include/custatevec.h": ""})], "stack")
    for version in "9.10.2", "9.11.0":
        add_library("cudnn", "cudnn", version, [(PLATFORM, 12, toolkit.cudnn(version, 12))], "stack")


def add_conda():
    records = []

    def add(name, version, depends, members):
        stem = f"{name}-{version}-h0_0"
        data = zipped(
            {
                f"info-{stem}.tar.zst": zstd(tar({"info/licenses/LICENSE": "licence"})),
                f"pkg-{stem}.tar.zst": zstd(tar({f"bin/.{name}-post-link.sh": "#!/bin/sh\n", **members})),
            }
        )
        out[f"conda/{stem}.conda"] = data
        records.append(
            dict(name=name, version=version, build="h0_0", sha256=sha256(data), size=len(data), depends=depends)
        )

    subdir = {"linux-x86_64": "linux-64", "linux-sbsa": "linux-aarch64"}.get(PLATFORM, PLATFORM)
    packages = {"cuda_nvcc": "cuda-nvcc-impl", "cuda_cudart": "cuda-cudart", "cuda_cccl": f"cuda-cccl_{subdir}"}
    for minor in 4, 9:
        for name, members in toolkit.components(f"12.{minor}.0").items():
            if name in packages or name == "libcublas":
                # Like the real nvJitLink, this cuBLAS accepts earlier minors too.
                least = "12" if name == "libcublas" else f"12.{minor}"
                bounds = [f"cuda-version >={least},<12.{minor + 1}.0a0"]
                add(packages.get(name, name), f"12.{minor}.7", bounds, toolkit.in_targets(members))
    add("cudatoolkit", "11.8.0", [], toolkit.library("cudart", "11.0.1", 11))
    for version, cuda in ("9.10.2", 12), ("9.11.0", 13):
        add("cudnn", version + ".1", [f"cuda-version >={cuda},<{cuda + 1}.0a0"], toolkit.cudnn(version, cuda))
    for version in "2.21.5", "2.26.2":
        add("nccl", version + ".1", ["cuda-version >=12,<13.0a0"], toolkit.nccl(version, 12))
    out["conda/records.json"] = json.dumps(records)


def cudnn_debs(version, cuda):
    major = version[0]
    members = toolkit.cudnn(version, cuda)
    libraries = {f"usr/lib/x86_64-linux-gnu/{name[4:]}": data for name, data in members.items() if ".so." in name}
    headers = {
        f"usr/include/x86_64-linux-gnu/{name[8:-2]}_v{major}.h": data
        for name, data in members.items()
        if name.endswith(".h")
    }
    return [
        deb(f"libcudnn{major}{part}", f"{version}.1-1+cuda{cuda}.2", files)
        for part, files in [("", libraries), ("-dev", {**headers, "usr/lib/outside": Link("/etc/alternatives/x")})]
    ]


def add_own_files():
    old = {name.replace("lib/", "lib64/"): data for name, data in toolkit.cudnn("7.6.5", 10).items()}
    out["files/cudnn-10.2-linux-x64-v7.6.5.32.tgz"] = gzip.compress(tar(under("cuda", old)))
    out["files/cudnn.deb"], out["files/cudnn-dev.deb"] = cudnn_debs("8.9.7", 12)
    inner = {
        f"var/cudnn-local-repo/libcudnn9-{cuda}-{index}.deb": data
        for cuda in (11, 12)
        for index, data in enumerate(cudnn_debs("9.0.0", cuda))
    }
    out["files/local-repo.deb"] = deb("cudnn-local-repo-ubuntu2204-9.0.0", "1.0-1", inner)
    for_s390 = {
        name: data[:18] + b"\x16\0" + data[20:] if isinstance(data, bytes) else data
        for name, data in toolkit.cudnn("8.9.7", 12).items()
    }
    out["files/other-processor.tar.xz"] = txz(under("cudnn-8.9.7_cuda12-archive", for_s390))
    out["files/nccl.txz"] = txz(under("nccl_2.21.5-1+cuda12.4", toolkit.nccl("2.21.5", 12)))
    out["files/tensorrt.tar.zst"] = zstd(tar(under("TensorRT-10.14.1.48", toolkit.tensorrt("10.14.1", 12))))
    for build in "first", "second":
        members = {**toolkit.cudnn("9.1.0", 12), "include/cudnn.h": build}
        out[f"files/{build}-build.txz"] = txz(under("cudnn-9.1.0_cuda12-archive", members))
    out["files/no-library.txz"] = txz(under("notes", {"nccl/readme": "text", "lib/libx.so.d/file": "text"}))


def add_runfile_payloads():
    for release in "9.0.176", "10.2.89", "11.2.2":
        tree = {"version.txt": f"CUDA Version {release}\n"}
        for name, members in toolkit.components(release).items():
            if name not in ("cuda_nvcc", "cuda_cudart", "cuda_cccl", "libcublas", "libnpp"):
                continue
            if release == "11.2.2":
                members = {**toolkit.in_targets(members), "lib64": Link(f"targets/{toolkit.TARGET}/lib")}
                tree.update(under(name, members))
            else:
                tree.update({path.replace("lib/", "lib64/"): data for path, data in members.items()})
        out.update(under(f"payloads/{release}", tree))


for each in RELEASES:
    add_toolkit(each)
for each, majors in CUDNN.items():
    variants = [(where, major, toolkit.cudnn(each, major)) for major in majors for where in (PLATFORM, FOREIGN)]
    if each == "9.10.2":
        variants.append(("windows-x86_64", 12, toolkit.windows("cudnn")))
    add_library("cudnn", "cudnn", each, variants)
builds = {"include/cutensor.h": "", "lib/11/libcutensor.so.2": "for 11", "lib/12/libcutensor.so.2": "for 12"}
add_library("cutensor", "libcutensor", "2.0.2", [(PLATFORM, 12, builds)])
add_stack()
add_conda()
add_own_files()
add_runfile_payloads()
for each in "libcuda.so.1", "libnvidia-ml.so.1":
    out[f"driver/{each}"] = toolkit.shared_object("driver.c", each)
    # An empty file stops the loader's search, so a real driver stays out of the tests.
    out[f"no-driver/{each}"] = ""
for each in "gcc", "g++":
    out[f"bin/{each}"] = "#!/bin/sh\necho '#define __GNUC__ 11'\n"
# These come first on the tests' PATH, so that no test downloads a real compiler.
for each in "apt-get", "apt-cache":
    out[f"bin/{each}"] = "#!/bin/sh\necho 'apt is disabled in the tests' >&2\nexit 100\n"
write_tree(sys.argv[1], out)
