"""Reads the Markdown pages, for tests/cli/docs.bats.

    pages.py links PAGE...    prints each link whose file or anchor does not exist, and fails if there is one
    pages.py script PAGE      prints the page's commands as a bash script

docs/testing.md says which lines are run, and what the comments "setup:", "status:" and "not run:" do.
"""

import re
import shlex
import sys
from pathlib import Path
from urllib.parse import unquote

SHELL_BLOCKS = ("", "console", "sh", "bash", "shell")
CALLS_CUDAENV = re.compile(
    r"""(^|[|;&(]\s*)((sudo|env|time|srun|-\S+|\w+=\S*)\s+)*(cudaenv|\./bootstrap|"\$\(command -v cudaenv\)")(\s|$)"""
)
PREPARES = re.compile(r"(cd|mkdir|echo|export|nvcc)\s")
NOT_FOR_BASH = re.compile(r"\| *source|Invoke-Expression|init (zsh|tcsh)|://")
ABSOLUTE_PATH = re.compile(r"""(?<=[\s=:"'>])/(?!dev/)(?=\w)""")


def parse(page):
    """Yields (number, language, line) for each line. The language is None outside code blocks."""
    fence, language, previous = None, None, ""
    for number, line in enumerate(page.read_text().splitlines(), 1):
        marker = re.match(r"\s*(```+)\s*(\w*)", line)
        if marker and (not fence or marker[1] == fence):
            fence, language = (None, None) if fence else (marker[1], marker[2])
            yield number, None, "```"
        elif fence or (language is not None and not line.strip()):
            yield number, language, line.strip()
        else:
            may_start = language is not None or not previous.strip() or previous.startswith("<!--")
            language = "" if line.startswith(("    ", "\t")) and may_start else None
            yield number, language, line.strip()
        previous = line


def anchors(page):
    """The names that GitHub gives to the headings."""
    names = []
    for _, language, line in parse(page):
        if language is None and re.match(r"#+ ", line):
            title = re.sub(r"\[([^]]*)\]\([^)]*\)", r"\1", line.strip("# "))
            names.append(re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-"))
    return {f"{name}-{names[:i].count(name)}" if name in names[:i] else name for i, name in enumerate(names)}


def broken_links(page):
    for number, language, line in parse(page):
        prose = "" if language is not None else re.sub(r"`[^`]*`", "", line)
        for link in re.findall(r"\]\(([^)\s]+)[^)]*\)", prose) + re.findall(r"^\[[^]]+\]:\s*(\S+)", prose):
            if re.match(r"\w+:", link):
                continue
            name, _, anchor = unquote(link).partition("#")
            target = page.parent / name if name else page
            if not target.exists():
                yield f"{page}:{number}: {link}: there is no such file"
            elif anchor and target.suffix == ".md" and anchor not in anchors(target):
                yield f"{page}:{number}: {link}: there is no such heading"


def commands(block):
    """Yields (number, command). In a block with a prompt, the lines without one are output."""
    has_prompt = any(line.startswith("$ ") for _, line in block)
    lines = iter(block)
    for number, line in lines:
        if has_prompt and not line.startswith("$ "):
            continue
        command = line[2:] if has_prompt else line
        while command.endswith(("\\", "|", "&&")):
            command = command.rstrip("\\") + " " + next(lines)[1]
        code = re.sub(r"\s+#.*", "", command)
        if (CALLS_CUDAENV.search(code) or (has_prompt and PREPARES.match(code))) and not NOT_FOR_BASH.search(code):
            yield number, code


def step(page, number, statuses, command):
    """Absolute paths are moved below $SANDBOX."""
    moved = ABSOLUTE_PATH.sub("${SANDBOX}/", command)
    return f"step {page.name}:{number} {shlex.quote(statuses)} {shlex.quote(moved)}"


def script(page):
    block, statuses, is_run = [], "0", True
    for number, language, line in [*parse(page), (0, None, "")]:
        if language is not None:
            block.append((number, line if language in SHELL_BLOCKS else ""))
            continue
        if block:
            yield from (step(page, at, statuses, command) for at, command in commands(block) if is_run)
            block, statuses, is_run = [], "0", True
        comment = re.fullmatch(r"<!-- (setup|status|not run): (.+) -->", line)
        if comment and comment[1] == "setup":
            yield step(page, number, "0", comment[2])
        elif comment and comment[1] == "status":
            statuses += " " + comment[2]
        elif comment:
            is_run = False


def main(action, *names):
    lines = [line for name in names for line in (broken_links if action == "links" else script)(Path(name))]
    print(*lines, sep="\n")
    sys.exit(action == "links" and bool(lines))


main(*sys.argv[1:])
