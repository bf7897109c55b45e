#!/usr/bin/env python3
"""fatbin.py CUDA [lz4|zstd] [empty] TARGET...: writes a stand-in fatbin, with NVIDIA's headers and no real code."""

import re
import struct
import sys

from packing import zstd

KINDS = {"compute": 1, "sm": 2, "lto": 8}
FLAGS = {"lz4": 0x2000, "zstd": 0x8000, "a": 0x100000, "f": 0x200000}
PTX = {"11.8": (7, 8), "12.4": (8, 4), "12.8": (8, 7), "13.0": (9, 0)}


def cubin(cuda, target, number, empty):
    """CUDA 13 has its version in a note, and older ones in the ELF header."""
    abi, version = (8, 1) if cuda >= "13" else (7, int(cuda.replace(".", "")))
    header = b"\x7fELF\2\1\1\x33" + struct.pack("<B7xHHI24xI12x", abi, 2, 190, version, number)
    note = f"Cuda compilation tools, release {cuda}, V{cuda}.1\0-arch {target} -m 64\0" if abi == 8 else ""
    return header + bytes(300) + note.encode() + (b"" if empty else b".text.kernel\0")


def lz4(data):
    """Stores the first run of zeros as a repeat, and the rest as it is."""
    def length(count):
        return b"\xff" * ((count - 15) // 255) + bytes([(count - 15) % 255])

    head, tail = data[:65], data[364:].ljust(15, b"\0")
    return b"\xff" + length(len(head)) + head + b"\1\0" + length(299 - 4) + b"\xf0" + length(len(tail)) + tail


def entry(cuda, target, options):
    kind, number, suffix = re.fullmatch(r"(\w+)_(\d+)([af]?)", target).groups()
    code = cubin(cuda, target, int(number), "empty" in options)
    code = lz4(code) if "lz4" in options else zstd(code) if "zstd" in options else code
    padded = code + bytes(-len(code) % 8)
    major, minor = PTX[cuda] if kind == "compute" else (1, 7)
    flags = 0x11 + sum(FLAGS.get(name, 0) for name in (*options, suffix))
    return struct.pack(
        "<HHIQIIHHI8xQ16x", KINDS[kind], 0x101, 64, len(padded), len(code), 0, minor, major, int(number), flags
    ) + padded


def main(cuda, *words):
    options = [word for word in words if "_" not in word]
    entries = b"".join(entry(cuda, word, options) for word in words if "_" in word)
    sys.stdout.buffer.write(struct.pack("<IHHQ", 0xBA55ED50, 1, 16, len(entries)) + entries)


main(*sys.argv[1:])
