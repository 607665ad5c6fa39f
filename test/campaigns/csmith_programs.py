"""Seeded programs from csmith, and what they print natively."""

from __future__ import annotations

from pathlib import Path

from commands import Timeout, call, digest, remembered
from programs import Program, native_output

# Pointers into packed structs are misaligned, which is undefined and faults on Hexagon.
CSMITH = "csmith --no-packed-struct --no-argc"
C_FLAGS = "-w -Wno-error=incompatible-pointer-types -idirafter /usr/include/csmith"
CSMITH_FUNCTIONS = 10  # its own default
NATIVE_SECONDS = 1


def generate(seed: int, functions: int) -> Program:
    command = CSMITH + f" --max-funcs {functions}" * (functions != CSMITH_FUNCTIONS)

    def write(path: Path) -> None:
        path.write_text(call(command, "--seed", seed, folder=path.parent))  # csmith drops a file where it runs

    return Program((remembered(f"csmith{seed}-{digest(command)}.c", write),), c_flags=C_FLAGS)


def checksum(program: Program) -> str:
    """The native checksum, or nothing if the program runs too long."""
    endless = program.sources[0].with_suffix(".endless")
    if not endless.exists():
        try:
            return native_output(program, NATIVE_SECONDS)
        except Timeout:
            endless.touch()
    return ""
