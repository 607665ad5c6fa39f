"""The stack pointer of a run, from QEMU's log of the registers before each instruction."""

from __future__ import annotations

import re
import tempfile
from collections import Counter
from pathlib import Path

from commands import call
from lanes import Lane

THUMB = re.compile(rb"R13=(\w+) R14=\w+ R15=(\w+)")
HEXAGON = re.compile(rb"r29 = 0x(\w+)\n(?:.*\n)+?  pc = 0x(\w+)")


def traced_depth(elf: Path, lane: Lane) -> tuple[int, Counter[int]]:
    """How far below its first value it goes, and how often each address runs."""
    with tempfile.NamedTemporaryFile() as log:
        call(lane.qemu, "-singlestep", "-d", "cpu,nochain", "-D", log.name, *["-kernel"] * (not lane.is_hexagon), elf)
        states = (HEXAGON if lane.is_hexagon else THUMB).findall(log.read())
    pointers = [int(pointer, 16) for pointer, _ in states]
    return pointers[0] - min(pointers), Counter(int(address, 16) for _, address in states)
