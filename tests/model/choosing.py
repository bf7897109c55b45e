"""Every command that chooses a CUDA version must agree, on any machine, project and set of installed prefixes.

CASES sets how many combinations are drawn, and SEED which ones.
"""

import itertools
import json
import os
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

BUILD = Path(os.environ["BUILD"])
FIXTURES = BUILD / "tests/fixtures"
AT_SOURCE = {"11.8", "12.1", "12.4", "13.0"}
GPUS = ["6.1=GTX 1080", "7.0=Tesla V100", "8.6=RTX 3090", "9.0=H100", "12.0=RTX 5090"]
DRIVERS = [("520.61.05", 11080), ("535.230.02", 12020), ("550.54.15", 12040), ("580.95.05", 13000)]
# An installed torch and its CUDA, or a line of requirements.txt.
PROJECTS = [("2.4.1", "11.8"), ("2.4.1", "12.1"), ("2.6.0", "12.4"), ("2.8.0", "12.6"), ("2.9.0", "13.0"),
            "", "torch", "torch==2.4.1", "torch==2.9.0+cu130", "cupy-cuda12x"]
INSTALLED = [[], [["11.8"]], [["12.4-cudnn9"]], [["12.1"], ["13.0"]], [["12.4", "--profile", "runtime"], ["11.8"]]]
NO_RUNTIME = "error while loading shared libraries: libcudart.so.{major}: cannot open shared object file"
NO_COMPILER = "nvcc: command not found"


def put(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def minor(text):
    return re.search(r"\d+\.\d+", text)[0]


class Case:
    def __init__(self, top, gpu, driver, project, installed):
        self.top, self.folder, self.log = top, top / "project", []
        (self.folder / ".git").mkdir(parents=True)
        self.env = {
            **{name: value for name, value in os.environ.items() if "SAN_" in name},
            **{f"CUDAENV_{name}": str(top / name) for name in ("ROOT", "SHARED", "LINK", "SYSROOT")},
            "PATH": f"{BUILD}:{FIXTURES}/bin:/usr/bin:/bin",
            "LD_LIBRARY_PATH": f"{FIXTURES}/driver",
            "CUDAENV_SOURCE": f"{FIXTURES}/mirror",
            "HOME": str(top),
        }
        for words in installed:
            self.must("install", "--no-verify", *words)
        self.env["FAKE_MACHINE"] = f"{driver[0]} {driver[1]} {gpu}"
        nvidia = top / "SYSROOT/proc/driver/nvidia"
        put(nvidia / "version", f"NVRM version: NVIDIA UNIX Kernel Module  {driver[0]}  Release\n")
        put(nvidia / "gpus/0/information", f"Model: \t NVIDIA {gpu.split('=')[1]}\n")
        if isinstance(project, str):
            put(self.folder / "requirements.txt", project + "\n")
            return
        site = self.folder / ".venv/lib/python3.11/site-packages"
        put(site / "torch/version.py", f"__version__ = '{project[0]}'\ncuda = '{project[1]}'\n")
        (site / f"torch-{project[0]}.dist-info").mkdir()
        (site / f"nvidia_cudnn_cu{project[1][:2]}-9.1.0.70.dist-info").mkdir()

    def run(self, *words, text="", **env):
        done = subprocess.run(["cudaenv", *words], cwd=self.folder, env={**self.env, **env}, input=text,
                              capture_output=True, text=True)
        self.log.append(f"$ cudaenv {' '.join(words)} [{done.returncode}] {env or ''}\n{done.stderr}{done.stdout}")
        return done

    def must(self, *words, **env):
        done = self.run(*words, **env)
        assert done.returncode == 0, "it failed"
        return done

    def by_install(self):
        return minor(self.must("install", "auto", "--no-verify").stdout)

    def by_run(self, **env):
        return minor(self.must("run", "--no-verify", "--", "nvcc", "--version", **env).stdout)

    def by_local(self):
        self.must("local", "auto")
        pin = self.folder / ".cuda-version"
        chosen = minor(pin.read_text())
        pin.unlink()
        return chosen

    def findings(self, *words, **options):
        found = json.loads(self.run(*words, "--json", **options).stdout)
        return found["findings"] if isinstance(found, dict) else found

    def check_remedies(self, findings, chosen, needs_compat):
        for finding in findings:
            remedy = (finding["remedy"] or "").split(";")[0]
            for named in re.findall(r"cudaenv (?:install|use) (\d+\.\d+)", remedy):
                assert named in chosen, f"a remedy names {named}, and the choice is {chosen}"
            assert not (needs_compat and "torch==" in remedy), "a remedy replaces a torch that compat lets run"

    def check(self, choose):
        suggested = self.run("suggest")
        if suggested.returncode:
            assert self.run("install", "auto").returncode and self.run("local", "auto").returncode
            return
        needs_compat = "compat will be added" in suggested.stderr
        best, ways = minor(suggested.stdout), [self.by_install, self.by_run, self.by_local]
        if self.run("install", "auto", "--dry-run").returncode:
            assert best not in AT_SOURCE and self.run("local", "auto").returncode, "it pins what it cannot install"
            return
        choose.shuffle(ways)
        chosen = {way() for way in ways} | {minor(self.must("suggest").stdout)}
        assert len(chosen) == 1, f"the commands choose {chosen}"
        assert best in chosen or best not in AT_SOURCE, f"suggest named {best}, and the others {chosen}"
        assert self.by_run(CUDAENV_SOURCE="/nowhere") in chosen, "run needs the source again"
        assert minor(self.must("exec", "--", "nvcc", "--version").stdout) in chosen, "exec disagrees with run"

        # With the compat libraries on the loader's path, the real driver reports their version.
        machine = re.sub(r" \d+ ", " 13000 ", self.env["FAKE_MACHINE"]) if needs_compat else self.env["FAKE_MACHINE"]
        findings = self.findings("exec", "--", "cudaenv", "doctor", FAKE_MACHINE=machine)
        assert not [finding for finding in findings if finding["severity"] == "error"], "doctor finds an error"

        # Without evidence, any toolkit that fits is as good as the default.
        if "only a default" in suggested.stderr:
            return
        prefixes = json.loads(self.must("list", "--json").stdout)
        for other in prefixes:
            findings = self.findings("doctor", CUDAENV_VERSION=other["name"])
            self.check_remedies(findings, chosen | {best}, needs_compat)
        # A built program only has to run, so for that log a prefix without nvcc is a right answer too.
        to_run = {minor(other["cuda"]) for other in prefixes if not Path(other["prefix"], "bin/nvcc").exists()}
        for log, also in (NO_RUNTIME.format(major=best[:2]), to_run), (NO_COMPILER, set()):
            findings = self.findings("explain", text=log, CUDAENV_VERSION="system")
            self.check_remedies(findings, chosen | {best} | also, needs_compat)


def main():
    choose = random.Random(int(os.environ.get("SEED", 1)))
    cases = list(itertools.product(GPUS, DRIVERS, PROJECTS, INSTALLED))
    cases = choose.sample(cases, min(len(cases), int(os.environ.get("CASES", 40))))
    print(f"1..{len(cases)}")
    for number, values in enumerate(cases, 1):
        with tempfile.TemporaryDirectory() as top:
            case = Case(Path(top).resolve(), *values)
            try:
                case.check(choose)
                print(f"ok {number} {values}", flush=True)
            except AssertionError as failure:
                print(f"not ok {number} {values}: {failure}", flush=True)
                print("\n".join(case.log[-3:]), file=sys.stderr)


main()
