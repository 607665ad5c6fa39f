"""Unpacks Debian's packages into the cache, from the mirror that the system's own apt sources name."""

from __future__ import annotations

import re
from pathlib import Path

from commands import Failure, call, remembered

SYSTEM_SOURCES = [Path("/etc/apt/sources.list"), *Path("/etc/apt/sources.list.d").glob("debian.sources")]


def _source_options() -> str:
    """apt's flags for lists of source packages, apart from the system's. They hold the release's own versions."""

    def update(folder: Path) -> None:
        for part in ("lists/partial", "cache", "sources"):
            (folder / part).mkdir(parents=True)
        for path in filter(Path.exists, SYSTEM_SOURCES):
            text = re.sub(r"^(Types: )?deb\b(?!-)", r"\1deb-src", path.read_text(), flags=re.M)
            gap = "\n\n" if path.suffix == ".sources" else "\n"
            entries = [entry for entry in text.split(gap) if "security" not in entry]
            (folder / "sources" / path.name).write_text(gap.join(entries))
        call(f"apt-get {options(folder)} update", timeout=600)

    def options(folder: Path) -> str:
        return (f"-o Dir::Etc::SourceList=/dev/null -o 'Dir::Etc::SourceParts={folder}/sources' "
                f"-o 'Dir::State::Lists={folder}/lists' -o 'Dir::Cache={folder}/cache'")

    return options(remembered("debian-source-lists", update))


def unpacked(package: str) -> Path:
    """The files of a package; or with `src:` before its name, the sources that it is built from."""

    def fetch(folder: Path) -> None:
        downloads = folder.parent
        folder.mkdir()
        if package.startswith("src:"):
            call(f"apt-get {_source_options()} source --download-only", package[4:], folder=downloads, timeout=600)
            archives = [path for path in downloads.glob("*.orig.tar.*") if path.suffix != ".asc"]
            if not archives:
                raise Failure(f"{package} has no archive of its own sources")
            call("tar --strip-components=1 -xf", archives[0], "-C", folder)
        else:
            call("apt-get download", package, folder=downloads, timeout=600)
            call("dpkg-deb -x", *downloads.glob("*.deb"), folder)

    return remembered(f"debian-{package.replace(':', '-')}", fetch)
