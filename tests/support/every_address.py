"""Checks that cudaenv requests each archive at its manifest's address: every_address.py MANIFESTS CATALOG

MANIFESTS has a folder of NVIDIA's redistrib_*.json for each product. They are served on loopback as the default
source, with each archive replaced by the text of its own path, and `cudaenv mirror` copies every one that
cudaenv can install.
"""
import csv
import hashlib
import http.server
import json
import os
import posixpath
import subprocess
import sys
import threading
from pathlib import Path

documents, requested = {}, set()


class Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def do_GET(self):
        body = documents.get(self.path)
        if body is None and not self.path.endswith(("/", ".json", ".html")):
            requested.add(self.path)
            body = self.path.encode()
        self.send_response(404 if body is None else 200)
        self.send_header("Content-Length", str(len(body or b"")))
        self.end_headers()
        self.wfile.write(body or b"")


def publish(file):
    """Returns (component, platform, variant, address) for each archive of a manifest."""
    folder = f"/compute/{file.parent.name}/redist/"
    manifest, archives = json.loads(file.read_text()), []
    for component, entry in manifest.items():
        for platform, builds in entry.items() if isinstance(entry, dict) else ():
            if not isinstance(builds, dict):
                continue
            for variant, build in [("", builds)] if "relative_path" in builds else builds.items():
                address = posixpath.normpath(folder + build["relative_path"])
                build.update(sha256=hashlib.sha256(address.encode()).hexdigest(), size=str(len(address)))
                archives.append((component, platform, variant, address))
    documents[folder + file.name] = json.dumps(manifest).encode()
    documents[folder] = documents.get(folder, b"") + f"<a href='{file.name}'>".encode()
    return archives


def mirror(*arguments):
    return subprocess.run(["cudaenv", "mirror", "copy", *arguments], capture_output=True, text=True)


def main(manifests, catalog):
    with open(catalog) as lines:
        known = {row["name"] for row in csv.DictReader((x for x in lines if x[0] != "#"), delimiter="\t")}
    releases = {file: publish(file) for file in sorted(Path(manifests).glob("*/redistrib_*.json"))}
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    os.environ["CUDAENV_NVIDIA_URL"] = f"http://127.0.0.1:{server.server_port}/compute"
    # cuDNN's builds for CUDA 10 need a runfile, whose hash is built in.
    documents["/compute/runfile"] = b"runfile"
    Path("runfiles.tsv").write_text("version\tplatform\tsha256\turl\n10.2.89\tlinux-x86_64\t"
                                    f"{hashlib.sha256(b'runfile').hexdigest()}\thttps://host/compute/runfile\n")
    os.environ["CUDAENV_DATA"] = os.getcwd()
    toolkits = {"cuda10": "10.2", "cuda11": "11.8", "cuda12": "12.4", "cuda13": "13.5"}
    expected = set()
    for file, archives in releases.items():
        product, label = file.parent.name, file.stem.partition("_")[2]
        # A spec has at most three numbers, so it cannot name cuTENSOR 2.0.2.1 rather than 2.0.2.
        if label.count(".") > 2:
            continue
        archives = [archive for archive in archives if archive[0] in known and archive[1] != "source"]
        for platform in {archive[1] for archive in archives}:
            own = [archive for archive in archives if archive[1] == platform]
            common = ["--platform", platform, "--profile", "compiler"]
            if product == "cuda":
                runs = [([label, "--with", ",".join(archive[0] for archive in own)], own)]
            else:
                runs = [([f"{toolkits.get(archive[2], '11.8')}-{product}{label}"], [archive]) for archive in own]
            for arguments, wanted in runs:
                done = mirror(*arguments, *common)
                # A library's build may be for a toolkit that this platform has no manifest of.
                if done.returncode and (product == "cuda" or "has no CUDA" not in done.stderr):
                    sys.exit(f"{arguments} {platform}: {done.stderr}")
                expected.update(archive[3] for archive in wanted if not done.returncode)
    listed = {archive[3] for archives in releases.values() for archive in archives}
    assert len(expected) > 1000, len(expected)
    assert not expected - requested, sorted(expected - requested)
    assert not requested - listed, sorted(requested - listed)
    print(f"{len(requested)} addresses")


main(*sys.argv[1:])
