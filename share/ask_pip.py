"""Asks the user's pip about wheels, with its indexes, certificates, proxies and credentials.

pip's commands tell a file's hash only by downloading it, so this uses the finder and the session behind them.
Those are internal to pip. If they have changed, it falls back to `pip index versions` and `pip download`.
Nothing is built or installed. cudaenv runs it as `python -c TEXT COMMAND PROCESSOR ARGUMENT...`:

    list NAME...                        a line for each file
    describe NAME=VERSION...            the same for the newest wheel that starts with VERSION, in full
    fetch FOLDER NAME=VERSION=SHA256... downloads each as FOLDER/NAME=VERSION.whl; SHA256 may be empty

A line has the file's name, its SHA-256, its size and what it requires, with tabs between them.
The exit statuses are those of src/source/pip.c.
"""
import sys

# With -c, Python would import from the current folder, which may be anybody's project.
sys.path = [folder for folder in sys.path if folder]

import concurrent.futures  # noqa: E402
import hashlib  # noqa: E402
import importlib  # noqa: E402
import io  # noqa: E402
import logging  # noqa: E402
import os  # noqa: E402
import re  # noqa: E402
import subprocess  # noqa: E402
import tempfile  # noqa: E402
import zipfile  # noqa: E402
from typing import Any, Dict, Iterable, Iterator, List, NoReturn, Optional, Tuple, Union  # noqa: E402

NO_PIP, UNREACHABLE, REFUSED = 10, 11, 12
# Only the packages that pin others are read, and they hold nothing else.
BUNDLES = ("cuda-toolkit", "cuquantum-")
BUNDLE_LIMIT = 1 << 20
ATTEMPTS = 4
# `python -m pip` would import from the current folder.
RUN_PIP = "import sys; sys.path = [p for p in sys.path if p]; import runpy; runpy.run_module('pip', None, '__main__')"


class Failure(Exception):
    """Its arguments are the exit status and the message."""


def platform_options(processor: str) -> List[str]:
    tags = ["linux", "manylinux1", "manylinux2010", "manylinux2014"]
    tags += ["manylinux_2_%d" % minor for minor in range(5, 60)]
    platforms = [processor] if processor.startswith("win_") else ["%s_%s" % (tag, processor) for tag in tags]
    return ["--platform=" + platform for platform in platforms]


def read_options(command: Any, arguments: List[str]) -> Any:
    """Uses the [install] section of pip's configuration, or [download] if [install] says nothing about indexes."""
    def parse(section: str) -> Any:
        command.parser.name = section
        return command.parse_args(arguments)[0]

    def indexes(options: Any) -> List[Any]:
        names = "index_url extra_index_urls no_index find_links trusted_hosts cert client_cert proxy"
        return [getattr(options, name) for name in names.split()]

    install = parse("install")
    return install if indexes(install) != indexes(parse("none")) else parse("download")


def check_answers(answers: List[Tuple[int, str]]) -> None:
    """For a package that was not found: pip treats an index that fails like one that lacks the package."""
    # An index in a bucket, such as PyTorch's, answers 403 for what it lacks.
    lacking = (200, 404, 403) if any(status in (200, 404) for status, _ in answers) else ()
    for status, words in answers:
        if status not in lacking:
            raise Failure(REFUSED if 400 <= status < 500 else UNREACHABLE, words)


def promised_hash(link: Any) -> str:
    return str(link.hash.lower()) if link.hash_name == "sha256" else ""


def requirements(wheel: bytes) -> List[str]:
    archive = zipfile.ZipFile(io.BytesIO(wheel))
    name = next(name for name in archive.namelist() if name.endswith(".dist-info/METADATA"))
    text = archive.open(name).read(BUNDLE_LIMIT).decode(errors="replace")
    return re.findall(r"^Requires-Dist:[ ]*([^\t\r\n]*)", text, re.MULTILINE)


def describe_content(name: str, filename: str, content: Iterable[bytes], promised: str) -> List[str]:
    digest, size, start = hashlib.sha256(), 0, b""
    for piece in content:
        digest.update(piece)
        size += len(piece)
        start += piece if size <= BUNDLE_LIMIT else b""
    if promised not in ("", digest.hexdigest()):
        raise Failure(1, "%s does not have the SHA-256 that the index promises" % filename)
    required = requirements(start) if name.startswith(BUNDLES) else []
    return ["\t".join([filename, digest.hexdigest(), str(size)] + required)]


class PipInternals:
    def __init__(self, processor: str) -> None:
        create_command = importlib.import_module("pip._internal.commands").create_command
        make_target_python = importlib.import_module("pip._internal.cli.cmdoptions").make_target_python
        command = create_command("download")
        options = read_options(command, platform_options(processor))
        # Source packages are listed too, so that a placeholder can be named.
        options.format_control.no_binary.clear()
        options.format_control.only_binary.clear()
        options.no_input = True
        options.retries = min(options.retries, 2)
        self.session = command._build_session(options)
        self.finder = command._build_package_finder(
            options, self.session, make_target_python(options), ignore_requires_python=True)
        # For each name, how its pages were answered: the HTTP status (0 for none), and that in words.
        self.answers: Dict[str, List[Tuple[int, str]]] = {}
        self.request, self.session.request = self.session.request, self.watched_request

    def watched_request(self, method: str, url: str, **options: Any) -> Any:
        answers = self.answers.setdefault(url.rstrip("/").rpartition("/")[2], [])
        try:
            response = self.request(method, url, **options)
        except Exception as problem:
            answers.append((0, "%s: %s" % (url, problem)))
            raise
        answers.append((response.status_code, "%s: HTTP %d" % (url, response.status_code)))
        return response

    def files(self, name: str) -> List[Any]:
        found = self.finder.find_all_candidates(name)
        if not found:
            check_answers(self.answers.get(name, []))
        return sorted(found, key=lambda file: (file.version, file.link.filename))

    def content(self, link: Any) -> Iterator[bytes]:
        """Goes on where a broken connection has stopped."""
        had = in_vain = 0
        while True:
            in_vain += 1
            # With "no-store", pip does not buffer a gigabyte for its cache.
            headers = {"Accept-Encoding": "identity", "Cache-Control": "no-cache, no-store"}
            if had:
                headers["Range"] = "bytes=%d-" % had
            try:
                response = self.session.get(link.url_without_fragment, headers=headers, stream=True)
                if response.status_code >= 400:
                    raise Failure(REFUSED, "%s: HTTP %d" % (link.filename, response.status_code))
                at = had if response.status_code == 206 else 0
                end = at + int(response.headers.get("Content-Length", 0))
                for piece in response.iter_content(1 << 20):
                    yield piece[max(had - at, 0):]
                    at += len(piece)
                    if at > had:
                        had, in_vain = at, 0
                if at < end:
                    raise OSError("the connection ended early")
                return
            except OSError as problem:
                if in_vain == ATTEMPTS:
                    raise Failure(UNREACHABLE, "%s: %s" % (link.filename, problem))

    def size(self, link: Any) -> str:
        if link.is_file:
            return str(os.path.getsize(link.file_path))
        response = self.session.head(link.url_without_fragment, headers={"Accept-Encoding": "identity"},
                                     allow_redirects=True)
        size = str(response.headers.get("Content-Length", "0")) if response.ok else "0"
        return size if size.isdigit() and int(size) else "-"

    def list_files(self, name: str) -> List[str]:
        return [file.link.filename for file in self.files(name) if not file.link.is_yanked]

    def describe(self, name: str, version: str) -> List[str]:
        links = [file.link for file in self.files(name)
                 if file.link.is_wheel and not file.link.is_yanked and not file.version.is_prerelease
                 and (not version or (str(file.version) + ".0.0.").startswith(version + "."))]
        if not links:
            return []
        link = links[-1]
        if promised_hash(link) and not name.startswith(BUNDLES):
            return ["\t".join([link.filename, promised_hash(link), self.size(link)])]
        return describe_content(name, link.filename, self.content(link), promised_hash(link))

    def fetch(self, path: str, name: str, version: str, sha256: str) -> bool:
        links = [file.link for file in self.files(name) if file.link.is_wheel and str(file.version) == version]
        if not links:
            return False
        links.sort(key=lambda link: promised_hash(link) == sha256)
        with open(path, "wb") as file:
            for piece in self.content(links[-1]):
                file.write(piece)
        return True


class PipCommands:
    """The same through pip's public commands. It is slower, and has to download a wheel to learn its hash."""

    def __init__(self, processor: str) -> None:
        self.options = platform_options(processor) + ["--only-binary=:all:", "--ignore-requires-python", "-vv"]
        self.environment = dict(os.environ, PIP_NO_INPUT="1", PIP_DISABLE_PIP_VERSION_CHECK="1",
                                PIP_CONSTRAINT=os.devnull, PIP_REQUIRE_HASHES="0", PIP_REQUIRE_VIRTUALENV="0")
        pattern = r"^install\.((?:extra-)?index-url|no-index|find-links|trusted-host|(?:client-)?cert|proxy)='(.*)'$"
        for key, value in re.findall(pattern, self.run("config", "list") or "", re.MULTILINE):
            self.environment.setdefault("PIP_" + key.upper().replace("-", "_"), value.replace("\\n", " ").strip())

    def run(self, *arguments: str) -> Optional[str]:
        """Returns pip's output, or None if its indexes lack the package."""
        done = subprocess.run([sys.executable, "-B", "-c", RUN_PIP, *arguments], env=self.environment,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, universal_newlines=True)
        if done.returncode == 0:
            return done.stdout
        if "No matching distribution" not in done.stdout:
            raise Failure(1, " ".join(re.findall(r"^ERROR: .*", done.stdout, re.MULTILINE)) or done.stdout[-300:])
        failures = re.findall(r"Could not fetch URL (\S+: (?:(\d{3}) )?.*)", done.stdout)
        check_answers([(int(status or 0), words) for words, status in failures]
                      + [(200, "")] * ("Fetched page" in done.stdout))
        return None

    def download(self, requirement: str, folder: str) -> Optional[str]:
        found = self.run("download", requirement, "--no-deps", "--dest", folder, *self.options)
        return None if found is None else os.path.join(folder, os.listdir(folder)[0])

    def list_files(self, name: str) -> List[str]:
        lines = re.findall(r"Available versions: (.*)", self.run("index", "versions", name, *self.options) or "")
        return ["%s-%s-py3-none-any.whl" % (name.replace("-", "_"), version)
                for line in lines for version in line.split(", ")]

    def describe(self, name: str, version: str) -> List[str]:
        with tempfile.TemporaryDirectory() as folder:
            path = self.download("%s==%s.*" % (name, version) if version else name, folder)
            if not path:
                return []
            with open(path, "rb") as file:
                return describe_content(name, os.path.basename(path), iter(lambda: file.read(1 << 20), b""), "")

    def fetch(self, path: str, name: str, version: str, sha256: str) -> bool:
        with tempfile.TemporaryDirectory(dir=os.path.dirname(path)) as folder:
            downloaded = self.download("%s==%s" % (name, version), folder)
            if downloaded:
                os.replace(downloaded, path)
            return bool(downloaded)


def answer(pip: Union[PipInternals, PipCommands], command: str, words: Tuple[str, ...]) -> List[str]:
    def answer_one(word: str) -> List[str]:
        name, version, sha256 = (word + "==").split("=")[:3]
        if command != "fetch":
            return pip.list_files(name) if command == "list" else pip.describe(name, version)
        if not pip.fetch(os.path.join(words[0], "%s=%s.whl" % (name, version)), name, version, sha256):
            raise Failure(1, "its indexes have no wheel of %s %s" % (name, version))
        return []

    with concurrent.futures.ThreadPoolExecutor(4 if command == "fetch" else 8) as pool:
        try:
            return [line for lines in pool.map(answer_one, words[command == "fetch":]) for line in lines]
        except Failure as failure:
            fail(*failure.args)


def fail(status: int, message: str) -> NoReturn:
    print(message, file=sys.stderr, flush=True)
    # Exit without waiting for the other downloads.
    os._exit(status)


def main(command: str, processor: str, *words: str) -> int:
    logging.disable(logging.CRITICAL)
    try:
        package = importlib.import_module("pip")
    except ImportError:
        return NO_PIP
    # Older ones know neither several platforms nor the tags that NVIDIA uses.
    if [int(part) for part in re.findall(r"\d+", getattr(package, "__version__", "0"))] < [20, 3]:
        return NO_PIP
    try:
        lines = answer(PipInternals(processor), command, words)
    except (ImportError, AttributeError, TypeError, LookupError):
        lines = answer(PipCommands(processor), command, words)
    sys.stdout.writelines(line + "\n" for line in lines)
    return 0


try:
    sys.exit(main(*sys.argv[1:]))
except Failure as failure:
    fail(*failure.args)
except Exception as problem:
    fail(1, repr(problem))
