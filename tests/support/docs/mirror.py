"""mirror.py FOLDER FIXTURES: writes a mirror of stand-ins for the CUDA releases that the docs name."""

import json
import sys
from pathlib import Path

import toolkit
from packing import sha256, txz, under, write_tree

RELEASES = ["11.8.0", "12.1.1", "12.4.1", "12.6.3", "12.8.1", "12.9.1", "13.0.2"]
# The stand-in nvcc knows only the command line of `verify`. Any other compile succeeds.
WRITES_PROGRAM = '/bin/cat >"$2"'
out = {}

for release in RELEASES:
    components = toolkit.components(release)
    compiler = components["cuda_nvcc"]
    compiler["bin/nvcc"] = compiler["bin/nvcc"].replace(WRITES_PROGRAM, '[ "$1" = -o ] || exit 0\n' + WRITES_PROGRAM)
    components.update({f"lib{name}": {f"include/{name}.h": name} for name in ("cufft", "curand", "nvjpeg")})
    manifest = {"release_date": "2024-01-01"}
    for name, members in components.items():
        manifest[name] = {"license": "CUDA Toolkit", "version": release}
        for platform in toolkit.PLATFORM, "linux-sbsa", "linux-aarch64", "windows-x86_64":
            files = toolkit.windows(name) if "windows" in platform else members
            if not files:
                continue
            top = f"{name}-{platform}-{release}-archive"
            path, data = f"{name}/{platform}/{top}.tar.xz", txz(under(top, files))
            out[f"cuda/redist/{path}"] = data
            manifest[name][platform] = {"relative_path": path, "sha256": sha256(data), "size": str(len(data))}
    out[f"cuda/redist/redistrib_{release}.json"] = json.dumps(manifest)

# The libraries are those of the other tests, also offered for Arm servers.
for product in "mirror/cudnn", "mirror/cutensor", "stack/nccl", "stack/cudss", "stack/cuquantum":
    folder = Path(sys.argv[2], product)
    for path in folder.glob("redist/*/*/*"):
        name = str(path.relative_to(folder.parent))
        out[name] = out[name.replace(toolkit.PLATFORM, "linux-sbsa")] = path.read_bytes()
    for path in folder.glob("redist/*.json"):
        manifest = json.loads(path.read_text())
        for entry in manifest.values():
            if isinstance(entry, dict):
                builds = json.dumps(entry[toolkit.PLATFORM])
                entry["linux-sbsa"] = json.loads(builds.replace(toolkit.PLATFORM, "linux-sbsa"))
        out[str(path.relative_to(folder.parent))] = json.dumps(manifest)
write_tree(sys.argv[1], out)
