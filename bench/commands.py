"""Runs tools, and keeps what they make in a cache under build/."""

from __future__ import annotations

import fcntl
import hashlib
import os
import re
import shlex
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

HERE = Path(__file__).resolve().parent
RUNTIME = HERE / "runtime"
BUILD = HERE.parent / "build"
CACHE = BUILD / "cache"


class Failure(Exception):
    """A step went wrong; the message says which."""

    def __init__(self, message: str, output: str = "") -> None:
        super().__init__(message)
        self.output = output  # what the step had printed by then


class Timeout(Failure):
    """A step did not end."""


def call(command: str, *more: object, timeout: float = 120, folder: Path | None = None, stderr: bool = False) -> str:
    """What the command printed, on standard error if `stderr` is set. A status other than 0 is a Failure."""
    words = shlex.split(command) + [str(word) for word in more]
    name = Path(words[0]).name
    try:
        done = subprocess.run(words, stdin=subprocess.DEVNULL, capture_output=True, timeout=timeout, cwd=folder)
    except subprocess.TimeoutExpired as expired:
        raise Timeout(f"{name}: no end after {timeout} s", (expired.stdout or b"").decode(errors="replace")) from None
    except OSError as error:
        raise Failure(f"{name}: {error.strerror}") from None
    output = done.stdout.decode(errors="replace")
    if done.returncode:
        lines = done.stderr.decode(errors="replace").strip().splitlines()
        reason = next((line for line in lines if "error" in line or "LLVM ERROR" in line), lines[0] if lines else "")
        raise Failure(f"{name}: status {done.returncode}: {reason[:400]}", output)
    return done.stderr.decode(errors="replace") if stderr else output


def what_went_wrong(failure: Failure) -> str:
    """Of a program's run, in words that follow its name."""
    if isinstance(failure, Timeout):
        return "does not end"
    return "makes a misaligned access" if "misaligned" in str(failure) else "crashes"


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def remembered(name: str, make: Callable[[Path], object]) -> Path:
    """The cache's file of this name. `make` writes it the first time; others never see it half-written."""
    path = CACHE / name
    if not path.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
            make(Path(scratch) / name)
            os.replace(Path(scratch) / name, path)
    return path


def stored(stem: str, suffix: str, text: str) -> Path:
    """A file in the cache that holds this text."""
    return remembered(f"{stem}-{digest(text)}{suffix}", lambda path: path.write_text(text))


def text_with_headers(source: Path) -> list[bytes]:
    """The source, and the headers that it reaches beside itself and in the runtime."""
    paths, texts = [source.resolve()], []
    for path in paths:
        texts.append(path.read_bytes())
        for name in re.findall(rb'^#include "(.*)"', texts[-1], re.M):
            places = [(folder / name.decode()).resolve() for folder in (path.parent, RUNTIME)]
            paths += [place for place in places if place.exists() and place not in paths]
    return texts


def cached(command: str, source: Path, suffix: str, *after: str) -> Path:
    """Runs `command source after -o FILE` once for each distinct command and source text."""
    name = f"{source.stem}-{digest(command, after, text_with_headers(source))}{suffix}"
    return remembered(name, lambda path: call(command, source, *after, "-o", path, timeout=600))


def built_with_llvm(compiler: str, source: Path, suffix: str, static_parts: str = "") -> Path:
    """A C++ program or library for this machine, linked with LLVM. With static parts alone, it starts sooner."""
    flags = call("llvm-config-22 --cxxflags").strip()
    libraries = call(f"llvm-config-22 --ldflags --libs {'--link-static' * bool(static_parts)} {static_parts}").split()
    with source.open() as held:
        fcntl.flock(held, fcntl.LOCK_EX)  # tests that start together need build it only once
        return cached(f"{compiler} {flags}", source, suffix, *libraries, "-lz", "-lzstd")
