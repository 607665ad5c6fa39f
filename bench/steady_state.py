"""The meter's cycles for one pass through a loop that has been running for a while.

A profile of a real run sums every pass, and the first and the last differ from the rest: they wait for what came
before the loop, pay for the first `le` and do not branch back. So replay.cpp feeds the meter each loop's own bytes
for PASSES passes and for twice as many. Both runs start and end alike, and differ only by steady passes.
"""

from __future__ import annotations

import tempfile
from pathlib import Path

import runner
from commands import HERE, cached, call
from lanes import Lane
from machine_loops import Issue

PASSES = 120  # a multiple of every short period with which the timing may repeat
SPACING = 1 << 24  # between the addresses that the loops are given
BATCH = 200  # loops on one command line


def _replay(paths: list[list[Issue]], lane: Lane, passes: int) -> list[int]:
    """The cycles that each loop takes in all."""
    words = []
    for index, path in enumerate(paths):
        shift = (index + 1) * SPACING - min(issue.address for issue in path)
        words.append(",".join(f"{issue.address + shift:x}:{issue.encoding.hex()}" for issue in path))
    host = cached("g++ -O1 -std=c++17 -rdynamic", HERE / "replay.cpp", ".exe", "-ldl")
    with tempfile.NamedTemporaryFile("r") as log:
        call("env", host, runner.METER, lane.cpu, log.name, passes, *words)
        rows = [line.split() for line in Path(log.name).read_text().splitlines()[1:]]
    totals = [0] * len(paths)
    for address, _, cycles in rows:
        totals[int(address, 16) // SPACING - 1] += int(cycles)
    return totals


def cycles_per_pass(paths: list[list[Issue]], lane: Lane) -> list[float]:
    """Each path is what one pass through a loop issues, in order."""
    cycles = []
    for batch in (paths[start:start + BATCH] for start in range(0, len(paths), BATCH)):
        short, long = _replay(batch, lane, PASSES), _replay(batch, lane, 2 * PASSES)
        cycles += [(more - fewer) / PASSES for fewer, more in zip(short, long)]
    return cycles
