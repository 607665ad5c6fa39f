"""What MC's scheduling model says of an instruction on one core.

A core's `time` lines may name these kinds of scalar instructions: float (arithmetic), slow (its latency is over 4),
costly, access, pair (an access of two words), store and multiply; and of vector ones: vector, gather and scatter.
The figures are latency and lanes.
"""

from __future__ import annotations

import re
from typing import Any

from ...generator.cores import Timing
from ...generator.instructions import Facts, Instruction
from .vectors import lane_span

# Each pipe is known by an instruction that uses it. Where two share a pipe, the later names it.
PIPES = {"MVE_VSTRWU32": "PIPE_STORE", "MVE_VLDRWU32": "PIPE_LOAD", "MVE_VADDi32": "PIPE_INTEGER",
         "MVE_VMULi32": "PIPE_FLOAT"}
BEATS_CYCLES = 2
LONGEST_QUICK = 4


def _pipe_number(timing: dict[str, Any]) -> int:
    """The pipe that it holds for longest; where groups tie with their members, a member."""
    uses = [use for use in timing["pipes"] if use["cycles"] >= BEATS_CYCLES]
    return int(max(uses, key=lambda use: (use["cycles"], not use["members"]))["pipe"]) if uses else 0


def _scalar_kinds(instruction: Instruction, latency: int) -> set[str]:
    kinds = {"float": instruction.name.startswith(("V", "FCONST")) and not instruction.accesses_memory,
             "slow": latency > LONGEST_QUICK, "costly": "costly" in instruction.words,
             "access": instruction.accesses_memory, "pair": bool(re.match(r"(t2|V)(LD|ST)RD", instruction.name)),
             "store": "store" in instruction.words,
             "multiply": bool(re.match(r"t2[SU]?M(UL|L|MUL|U[AS]D)", instruction.name))}
    return {kind for kind, fits in kinds.items() if fits}


def _time_vector(name: str, facts: Facts, timing: Timing) -> None:
    own = facts[name]["timing"]
    timing.kinds = {"vector"}
    if re.search("_rq|_qi", name):
        timing.kinds.add("gather" if "VLDR" in name else "scatter")
        timing.figures["lanes"] = 16 // lane_span(name)
    pipes = {_pipe_number(facts[known]["timing"]): pipe for known, pipe in PIPES.items()}
    if pipe := pipes.get(_pipe_number(own)):
        timing.usage.update(pipe=pipe, pipe_cycles=BEATS_CYCLES)
    if own["writer"] in {writer for _, writer, _ in facts["MVE_VSTRWU32"]["timing"]["advances"] if writer}:
        timing.usage["traits"] = "FORWARDS_TO_STORE"


def _time_inputs(instruction: Instruction, advances: list[list[int]], stages: list[int]) -> None:
    inputs = [index for index, operand in enumerate(instruction.operands)
              if index >= instruction.results and operand.role == "REGISTER"]
    for place, index in enumerate(inputs):
        stages[index] = 2 * sum(cycles for use, writer, cycles in advances if use == place and not writer)


def time(instruction: Instruction, facts: Facts) -> Timing:
    """A stepping access has its new base, which is its last result, after one cycle."""
    name = instruction.facts["name"]
    latency = facts[name]["timing"]["latency"] or 1
    late = list(range(instruction.results - ("steps" in instruction.words)))
    stages = [2 * (latency if index in late else index < instruction.results)
              for index in range(len(instruction.operands))]
    timing = Timing({"slots": 1, "cycles": 1}, stages, late, _scalar_kinds(instruction, latency), {"latency": latency})
    if name.startswith("MVE_V"):
        _time_vector(name, facts, timing)
    if "like" not in instruction.words or not instruction.accesses_memory:
        _time_inputs(instruction, facts[name]["timing"]["advances"], stages)
    if instruction.accesses_memory and (given := instruction.listed("load") + instruction.listed("store")):
        timing.address = [int(index) for index in given[:1] if index != "x"]
    if "steps" in instruction.words:
        stages[instruction.results - 1] += min(stages[timing.address[0]], 0)
    return timing
