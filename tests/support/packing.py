"""Archives from a dict of members: bytes or text for a file, Link for a symbolic link."""

import hashlib
import io
import lzma
import subprocess
import tarfile
import zipfile
from pathlib import Path


class Link(str):
    pass


def content(data):
    return data.encode() if isinstance(data, str) else data


def is_program(data):
    return content(data).startswith((b"#!", b"\x7fELF"))


def under(folder, members):
    return {f"{folder}/{name}": data for name, data in members.items()}


def tar(members):
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w", format=tarfile.GNU_FORMAT) as archive:
        for name, data in members.items():
            info = tarfile.TarInfo(name)
            if isinstance(data, Link):
                info.type, info.linkname = tarfile.SYMTYPE, str(data)
            else:
                info.size, info.mode = len(content(data)), 0o755 if is_program(data) else 0o644
            archive.addfile(info, io.BytesIO(content(data)))
    return out.getvalue()


def txz(members):
    return lzma.compress(tar(members), preset=0)


def zstd(data):
    return subprocess.run(["zstd", "-q"], input=data, stdout=subprocess.PIPE, check=True).stdout


def zipped(members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data)
    return out.getvalue()


def deb(package, version, members):
    parts = {
        "debian-binary": b"2.0\n",
        "control.tar.xz": txz({"./control": f"Package: {package}\nVersion: {version}\n"}),
        "data.tar.xz": txz(under(".", members)),
    }
    return b"!<arch>\n" + b"".join(
        f"{name:16}{0:<12}{0:<6}{0:<6}{644:<8}{len(data):<10}`\n".encode() + data + b"\n" * (len(data) % 2)
        for name, data in parts.items()
    )


def sha256(data):
    return hashlib.sha256(data).hexdigest()


def write_tree(top, members):
    for name, data in members.items():
        path = Path(top, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(data, Link):
            path.symlink_to(data)
        else:
            path.write_bytes(content(data))
            path.chmod(0o755 if is_program(data) else 0o644)
