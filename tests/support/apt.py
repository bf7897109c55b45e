#!/usr/bin/env python3
"""
A stand-in for apt-get, apt-cache and dpkg-deb, by the name that it is called. It notes its calls in ~/apt.log.

It has g++ 10, 11 and 12. The words of FAKE_APT describe the machine: `no-lists` and `old-lists` need an update into
a private folder, `split` has the programs in packages named after the architecture, `broken` has a g++ that
cannot run, and `unreachable` fails every download.
"""

import os
import platform
import sys
from pathlib import Path

words = os.environ.get("FAKE_APT", "").split()
command, *arguments = sys.argv[1:]
lists = [Path(each.split("=")[1], "Packages") for each in arguments if each.startswith("Dir::State::Lists=")]
updated = any(each.exists() for each in lists)
suffix = f"-{platform.machine().replace('_', '-')}-linux-gnu" * ("split" in words)
with open(Path(os.environ["HOME"], "apt.log"), "a") as log:
    print(*sys.argv[1:], file=log)


def extract(package, top):
    program, major = package.split("-")[:2]
    if package == f"libgcc-{major}-dev":
        folder = Path(top, "usr/lib/gcc/triplet", major)
        folder.mkdir(parents=True)
        (folder / "libgcc.a").touch()
        (folder / "libstdc++.so").symlink_to("../../../triplet/libstdc++.so.6")
    elif package == f"{program}-{major}{suffix}":
        file = Path(top, f"usr/bin/{program}-{major}")
        file.parent.mkdir(parents=True, exist_ok=True)
        action = "echo 'libisl.so.23 is missing'; exit 1" if "broken" in words else f"echo '#define __GNUC__ {major}'"
        file.write_text(f"#!/bin/sh\n{action}\n")
        file.chmod(0o755)


if command == "update":
    lists[0].touch()
    sys.exit("E: one repository is down")
elif command == "pkgnames" and (updated or "no-lists" not in words):
    print("g++-10", "g++-12", "g++-11-multilib", "g++-11", "g++-mingw-w64", sep="\n")
elif command == "depends":
    print(f"{arguments[0]}\n  Depends: {arguments[0].replace('++', 'cc')}{suffix}")
elif command == "download":
    if "unreachable" in words or ("old-lists" in words and not updated):
        sys.exit("E: Failed to fetch https://user:s3cr3t@packages.invalid/g++.deb  404")
    for each in arguments[:arguments.index("-c")] if lists else arguments:
        Path(f"{each}.deb").touch()
elif command == "--extract":
    extract(Path(arguments[0]).stem, arguments[1])
