"""The survey's subjects, each as a workload that includes another's source and calls into it."""

from __future__ import annotations

import configparser
import hashlib
import re
import shlex
from dataclasses import dataclass
from pathlib import Path

import runner
from commands import HERE, stored
from debian import unpacked

CALLS = HERE / "survey_calls"
HALVES = ("first", "second")
# picolibc only lends its declarations, to all three machines.
FLAGS = ("-w -std=gnu17 -ffunction-sections -fdata-sections -fno-math-errno -fcx-limited-range -DNDEBUG -nostdlibinc "
         "-D__IEEE_LITTLE_ENDIAN -idirafter /usr/lib/picolibc/arm-none-eabi/include")
VOLK_BUFFERS = {"float": "F", "lv_32fc_t": "F", "double": "D", "int16_t": "S", "uint16_t": "S", "short": "S",
                "lv_16sc_t": "S", "int32_t": "W", "uint32_t": "W", "int": "W", "uint64_t": "W", "int8_t": "B",
                "lv_8sc_t": "B"}


def _inclusion(name: str) -> str:
    """Our own headers are pasted, so that the cache sees when they change."""
    return (CALLS / name).read_text() if (CALLS / name).exists() else f"#include <{name}>"


@dataclass(frozen=True)
class Subject:
    name: str
    kind: str  # kernels or programs
    flags: str
    includes: tuple[str, ...]
    statements: str

    @property
    def half(self) -> str:
        return HALVES[hashlib.sha256(self.name.encode()).digest()[0] % 2]

    def source(self) -> Path:
        """A workload, whose right result is that of a native build."""
        lines = [f"// flags: {FLAGS} {self.flags}", *map(_inclusion, (*self.includes, "driver.h")),
                 f"EXTERN_C void run(void) {{ {self.statements}; }}\n"]
        stem, text = self.name.replace("/", "-"), "\n".join(lines)
        expected = runner.native_output([(stored(stem, ".c", text), "-DNATIVE")])
        return stored(stem, ".c", f"// expect: {expected}\n{text}")


def _volk_argument(parameter: str, place: int) -> str:
    kind = next(word for word in re.findall(r"\w+", parameter) if word not in ("const", "unsigned"))
    if "*" in parameter:
        return f"(void *){VOLK_BUFFERS[kind]}[{place}]"
    return "400" if kind in ("int", "uint32_t") else "4"


def _volk_calls(folder: Path, left_out: str) -> dict[str, str]:
    """VOLK's kernels all take arrays, scalars and a count, so their calls follow from their declarations."""
    calls = {}
    for path in sorted(folder.glob("usr/include/volk/volk_[0-9]*.h")):
        found = re.search(rf"void\s+({path.stem}_generic)\(([^)]*)\)", path.read_text())
        if found and not re.search(left_out, path.stem):
            arguments = (_volk_argument(parameter, place) for place, parameter in enumerate(found[2].split(",")))
            calls[path.stem[5:]] = f"volk/volk_complex.h volk/{path.name} | CALL({found[1]})({', '.join(arguments)})"
    return calls


def _cplusplus_flags() -> str:
    """libstdc++ lends its templates to all three machines, as picolibc does its declarations."""
    headers = shlex.quote(str(next(unpacked("libstdc++-arm-none-eabi-dev").glob("usr/include/newlib/c++/*"))))
    return (f"-std=gnu++17 -fno-exceptions -fno-rtti -fno-threadsafe-statics -fno-c++-static-destructors "
            f"-Drestrict=__restrict -isystem {headers} -isystem {headers}/arm-none-eabi")


def all_subjects() -> list[Subject]:
    catalogue = configparser.ConfigParser(interpolation=None, comment_prefixes=("//",), delimiters=("=",))
    catalogue.optionxform = str  # type: ignore[assignment]
    catalogue.read(sorted(CALLS.glob("*.txt")))
    subjects = []
    for title in catalogue.sections():
        calls = dict(catalogue[title])
        folder = unpacked(calls.pop("package"))
        flags = calls.pop("flags").replace("\n", " ").replace("@", shlex.quote(str(folder)))
        if "-x c++" in flags:
            flags += " " + _cplusplus_flags()
        if "left_out" in calls:
            calls = _volk_calls(folder, calls["left_out"])
        group, kind = title.split()
        for name, text in calls.items():
            includes, statements = text.replace("\n", " ").split("|", 1)
            subjects.append(Subject(f"{group}/{name}", kind, flags, tuple(includes.split()), statements.strip()))
    return subjects
