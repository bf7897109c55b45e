"""Random sequences of commands against a small model of what they promise. SEED and STEPS vary them.

After each step: exit 0 means that the request is met on disk, every prefix holds what it is listed with,
and no spec or locked project has lost anything that the step neither asked to drop nor told of.
Between steps a user adds and edits files in prefixes. None of them may be lost, or show up in another prefix.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

BUILD = Path(os.environ["BUILD"])
FIXTURES = BUILD / "tests/fixtures"
# What shows on disk that a part is there.
MARKS = {
    "nvcc": "bin/nvcc",
    "cublas": "lib64/libcublas.so",
    "cublas-header": "include/cublas_api.h",
    "cupti": "licenses/cuda_cupti/LICENSE",
    "npp": "licenses/libnpp/LICENSE",
    "nsys": "licenses/nsight_systems/LICENSE",
    "cudnn": "lib64/libcudnn.so",
    "nccl": "lib64/libnccl.so",
    "cutensor": "lib64/libcutensor.so.2",
    "static": "lib64/libcublas_static.a",
}
DEFAULT = {"nvcc", "cublas", "cublas-header", "cupti"}
PROFILES = {"compiler": {"nvcc"}, "default": DEFAULT, "full": DEFAULT | {"npp", "nsys"}, "runtime": {"cublas", "cupti"}}
OPTIONAL = ["npp", "nsys", "cublas", "cupti", "nccl", "cutensor"]
GOES_WITH = {"cublas": {"cublas-header", "static"}}
TOOLKITS = ["12.4", "12.4", "12.4.0", "12.4.1", "12.1", "12"]
LIBRARIES = ["", "", "", "-cudnn9", "-cudnn8", "-cudnn9.1", "-nccl", "-nccl2.21", "-cudnn9-nccl"]
USER_FILES = ["notes.txt", "bin/mine", "version.txt", "include/cuda.h", "include/cupti.h", "include/npp.h"]
WATCHED = ["12", "12.4", "12.4.0", "12.4-cudnn9", "12.4-cudnn9.1", "12-nccl", "mine"]


class World:
    def __init__(self, top, seed):
        self.random = random.Random(seed)
        self.top, self.project, self.log = top, top / "project", []
        self.project.mkdir()
        self.lock = self.project / ".cuda-version.lock"
        self.locked_pin = None
        self.user_texts = {}
        self.env = {
            **{name: value for name, value in os.environ.items() if "SAN_" in name},
            "PATH": f"{FIXTURES}/bin:/usr/bin:/bin",
            "LD_LIBRARY_PATH": f"{FIXTURES}/no-driver",
            "CUDAENV_SOURCE": f"{FIXTURES}/mirror {FIXTURES}/stack",
            **{f"CUDAENV_{name}": str(top / name) for name in ("ROOT", "SHARED", "LINK", "SYSROOT")},
            "HOME": str(top),
        }

    def run(self, *words, folder=None, **env):
        command = [BUILD / "cudaenv", *words]
        return subprocess.run(command, cwd=folder or self.top, env={**self.env, **env}, capture_output=True, text=True)

    def act(self, *words, folder=None, **env):
        done = self.run(*words, folder=folder, **env)
        self.log.append(f"$ cudaenv {' '.join(words)} [{done.returncode}] {folder or ''} {env or ''}\n{done.stderr}")
        assert done.returncode in (0, 1, 2), "it crashed"
        return done

    def chance(self, share):
        return self.random.random() < share

    def meaning(self, *spec, folder=None):
        done = self.run("prefix", *spec, folder=folder)
        return None if done.returncode else Path(done.stdout.strip())

    def meanings(self):
        paths = {spec: self.meaning(spec) for spec in WATCHED}
        paths["the lock"] = self.meaning(folder=self.project) if self.lock.exists() else None
        return {spec: (path, contents(path), build_of(path)) for spec, path in paths.items() if path}

    def draw_options(self):
        asked = {"with": set(), "without": set()}
        words = []
        if self.chance(0.3):
            asked["profile"] = self.random.choice(list(PROFILES))
            words += ["--profile", asked["profile"]]
        for name in self.random.sample(OPTIONAL, self.random.randrange(3)):
            option = "with" if self.chance(0.7) else "without"
            asked[option].add(name)
            words += [f"--{option}", name]
        if self.chance(0.12):
            asked["static"] = True
            words.append("--static")
        return asked, words

    def draw_spec(self):
        return self.random.choice(TOOLKITS) + self.random.choice(LIBRARIES)

    def install(self, in_project=False):
        asked, words = self.draw_options()
        spec = (self.project / ".cuda-version").read_text().strip() if in_project else self.draw_spec()
        folder = self.project if in_project else None
        upgrade, name = self.chance(0.2), self.chance(0.12) and self.random.choice(["mine", "other"])
        file = not in_project and "cudnn" not in spec and self.chance(0.15) and self.random.choice(["first", "second"])
        words += ["--upgrade"] * upgrade + ["--name", name] * bool(name)
        words += ["--cudnn", f"{FIXTURES}/files/{file}-build.txz"] * bool(file)
        before = self.meaning(spec)
        had = contents(before) if before else set()
        done = self.act("install", spec, "--no-verify", "--json", *words, folder=folder)
        if done.returncode:
            assert words or in_project, "a plain install failed"
            return done, set()
        item = json.loads(done.stdout)[0]
        path = Path(item["prefix"])
        check_request(item, contents(path), spec, asked)
        assert not name or item["name"] == name, "--name was dropped"
        assert not file or build_of(path) in (file, "no header"), "--cudnn FILE was dropped"
        if upgrade:
            assert had - dropped_by(asked) <= contents(path), "the upgrade took something away"
        if in_project and self.lock.exists():
            assert self.meaning(folder=self.project), "the lock is still unmet"
        return done, dropped_by(asked)

    def install_shared(self):
        spec = self.random.choice(["12.4.0", "12.4.0-cudnn8", "12.1"])
        done = self.act("install", spec, "--no-verify", CUDAENV_ROOT=self.env["CUDAENV_SHARED"])
        assert done.returncode == 0, "a plain install failed"

    def relock(self):
        pin = self.project / ".cuda-version"
        if self.chance(0.4):
            pin.write_text(self.draw_spec())
        asked, words = self.draw_options() if self.chance(0.6) else ({"with": set(), "without": set()}, [])
        words += ["--upgrade"] * self.chance(0.15)
        old, same_pin = archives(self.lock), self.locked_pin == pin.read_text()
        done = self.act("lock", *words, folder=self.project)
        if done.returncode:
            assert words, "a plain lock failed"
            assert archives(self.lock) == old, "a failed lock changed the file"
            return done
        self.locked_pin = pin.read_text()
        if same_pin and not words:
            assert archives(self.lock) == old, "locking again changed an archive"
        if same_pin and "--upgrade" not in words and "profile" not in asked and not asked["without"]:
            assert old.items() <= archives(self.lock).items(), "the lock changed what it was not told to"
        with tempfile.TemporaryDirectory(dir=self.top) as root:
            fresh = self.act("install", "--locked", "--no-verify", "--json", folder=self.project,
                             CUDAENV_ROOT=root, CUDAENV_SHARED=root)
            assert fresh.returncode == 0, "a colleague cannot install from the lock"
            item = json.loads(fresh.stdout)[0]
            check_request(item, contents(Path(item["prefix"])), self.locked_pin, asked)
        return done

    def change_a_file(self):
        """Adds a file, perhaps where a later install wants one, or edits one in place."""
        prefixes = sorted((self.top / "ROOT/versions").glob("*"))
        if not prefixes:
            return
        prefix = self.random.choice(prefixes)
        path = prefix / self.random.choice(USER_FILES)
        text = f"<user {len(self.user_texts)}>"
        if path.is_symlink() or not (path.parent.is_dir() and path.parent.resolve().is_relative_to(prefix)):
            return
        if path.exists():
            path.chmod(0o644)
        with path.open("a") as file:
            file.write(text)
        self.user_texts[text] = prefix.name
        self.log.append(f"$ echo '{text}' >>{path}\n")

    def check_user_files(self):
        command = ["grep", "-rao", "<user [0-9]*>", "."]
        found = subprocess.run(command, cwd=self.top / "ROOT", capture_output=True, text=True).stdout
        places = [line.rsplit(":", 1) for line in found.splitlines()]
        for text, name in self.user_texts.items():
            owners = {Path(path).parts[1] for path, found_text in places if found_text == text}
            assert owners, f"{text} is lost"
            assert owners == {name}, f"{text} spread to {owners}"
        for path, _ in places:
            if path.startswith("./lost+found/"):
                assert Path(path).name.rstrip("~") in "".join(self.log_of_commands()), f"{path} was never named"

    def log_of_commands(self):
        return [entry for entry in self.log if entry.startswith("$ cudaenv")]

    def step(self):
        if self.chance(0.5):
            self.change_a_file()
        self.run_command()
        if self.user_texts:
            self.check_user_files()

    def run_command(self):
        before = self.meanings()
        kinds = {"install": 9, "project": 3, "lock": 4, "uninstall": 2, "gc": 1, "repair": 1}
        kind = self.random.choices(list(kinds), list(kinds.values()))[0]
        removed, dropped = None, set()
        if kind in ("install", "project"):
            done, dropped = self.install(kind == "project")
        elif kind == "lock":
            done = self.relock()
            before.pop("the lock", None)
        elif kind in ("gc", "repair"):
            done = self.act(kind)
        else:
            removed = self.random.choice([item["name"] for item in self.listed()] or ["none"])
            done = self.act("uninstall", "--force", removed)
        after = self.meanings()
        for spec, (path, had, build) in before.items():
            if removed == path.name or (removed and after.get(spec, [path])[0] != path):
                continue
            now, has, new_build = after.get(spec, (None, set(), None))
            if done.returncode:
                assert (now, has) == (path, had), f"a failed step changed {spec}"
            elif now == path:
                assert had - dropped <= has, f"{spec} lost {had - has} in place"
                assert build in (new_build, "no header") or "cudnn" not in has, f"{spec} has another cuDNN in place"
            elif now and spec != "the lock":
                assert f"{path.name}" in done.stderr.partition("instead of")[2], f"{spec} moved without a word"
                assert had <= has or "it lacks" in done.stderr, f"{spec} lost {had - has} without a word"
            elif not now:
                assert dropped or (spec == "the lock" and "--upgrade" in self.log[-1]), f"{spec} means nothing now"
        for item in self.listed():
            assert set(item["libraries"]) == contents(Path(item["prefix"])) & {"cudnn", "nccl", "cutensor"}, "it lies"

    def listed(self):
        return json.loads(self.run("list", "--json").stdout)


def contents(path):
    return {name for name, mark in MARKS.items() if (path / mark).exists()}


def build_of(path):
    header = path / "include/cudnn.h"
    return header.read_text() if header.exists() else "no header"


def archives(lock):
    rows = [line.split() for line in lock.read_text().splitlines()] if lock.exists() else []
    return {row[1]: row[5] for row in rows if row[:1] == ["archive"]}


def dropped_by(asked):
    return asked["without"].union(*(GOES_WITH.get(name, set()) for name in asked["without"]))


def check_request(item, has, spec, asked):
    cuda, *libraries = spec.split("-")
    assert f"{item['cuda']}.".startswith(f"{cuda}."), "it is another CUDA"
    for library in libraries:
        name = library.rstrip("0123456789.")
        version = library[len(name):]
        assert name in has and f"{item['libraries'][name]}.".startswith(version and f"{version}."), f"no {library}"
    wanted = (PROFILES.get(asked.get("profile"), set()) | asked["with"]) - dropped_by(asked)
    assert wanted <= has, f"it lacks {wanted - has}"
    assert not has & asked["without"], f"it has {has & asked['without']}"
    assert not asked.get("static") or "cublas" not in has or "static" in has, "--static was dropped"


def main():
    first, steps, count = (int(os.environ.get(*setting)) for setting in (("SEED", 1), ("STEPS", 25), ("RUNS", 4)))
    print(f"1..{count}")
    for number, seed in enumerate(range(first, first + count), 1):
        with tempfile.TemporaryDirectory() as top:
            world = World(Path(top).resolve(), seed)
            (world.project / ".cuda-version").write_text(world.draw_spec())
            try:
                if seed % 2:
                    world.install_shared()
                for _ in range(steps):
                    world.step()
                print(f"ok {number} - {steps} random steps keep every promise, from seed {seed}")
            except AssertionError as broken:
                print(f"not ok {number} - seed {seed}: {broken}")
                print("".join(f"# {line}\n" for line in "".join(world.log).splitlines()), end="")
        sys.stdout.flush()


main()
