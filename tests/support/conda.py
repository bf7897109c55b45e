#!/usr/bin/env python3
"""A stand-in conda client over the fixtures' packages. With FAKE_CONDA=conda it answers as conda does."""

import fnmatch
import json
import os
import sys
from pathlib import Path

from packing import write_tree

channel = Path(os.environ["FIXTURES"], "conda")
manner = os.environ.get("FAKE_CONDA")
arguments = sys.argv[1:]
assert "--override-channels -c conda-forge" in " ".join(arguments)
records = json.loads((channel / "records.json").read_text())

if manner == "unreachable":
    sys.exit("cannot reach https://user:token@channel.invalid")
elif arguments[0] == "search":
    if arguments[1].startswith("gxx_"):
        records = [{**records[0], "name": arguments[1], "version": f"{major}.1.0"} for major in (10, 11, 15)]
    found = [record for record in records if fnmatch.fnmatch(record["name"], arguments[1])]
    print(json.dumps({"any": found} if manner == "conda" else {"result": {"pkgs": found}}))
elif "--download-only" in arguments:
    for name in (spec.replace("=", "-") + ".conda" for spec in arguments if "=" in spec):
        data = (channel / name).read_bytes()
        Path(os.environ["CONDA_PKGS_DIRS"], name).write_bytes(data[::-1] if manner == "corrupt" else data)
else:
    compiler = f"#!/bin/sh\necho '#define __GNUC__ {arguments[4].split('=')[1]}'\n"
    write_tree(arguments[3], {"bin/x86_64-conda-linux-gnu-g++": compiler})
