"""Reads the files of a target's cores/ folder, and writes the rows of machine/core.h.

A line is a word and its values:
  cpus NAME...        the CPUs that it serves, as -mcpu names them; * stands for all that no core names
  model NAME          the CPU whose scheduling model in MC gives each instruction's timing
  like CORE           what this file does not say is as in cores/CORE.txt. Its `time` lines come before this file's,
                      and `time afresh` drops all before it. This file's `unit` lines, if any, replace its
  traits NAME...      the target's own traits of cores
  unit "NAME" KEY=N   a resource that can limit a loop: slots=MASK, vectors=MASK of vector units, or pipe=NAME
  time WHICH KEY=N... corrects the model. WHICH is kinds and patterns of names, with commas between, all of which
                      must fit; the target's timing.py lists its kinds. The keys are `latency`; `address`, the cycle
                      in which a base is needed; and the fields of a Usage.
                      A value may name a figure of the instruction's. Later lines replace earlier ones.
  SETTING N           any other field of a Core
"""

from __future__ import annotations

import re
import shlex
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from .instructions import Facts, Instruction, braced
from .text import Line, TableError, join_lines

Core = dict[str, list[Line]]  # by their first word, which is taken off
USAGE_KEYS = ("slots", "extra_slots", "other_slots", "cycles", "pipe", "pipe_cycles", "unit_sets")
LISTS = ("unit", "time")


@dataclass
class Timing:
    """Of one instruction on one core."""

    usage: dict[str, object]
    stages: list[int]  # by operand
    late_results: list[int] = field(default_factory=list)  # the operands that `latency` is about
    kinds: set[str] = field(default_factory=set)
    figures: dict[str, int] = field(default_factory=dict)
    address: list[int] = field(default_factory=list)  # the operands that `address` is about


def _settings() -> list[str]:
    """The fields of a Core that are plain numbers."""
    fields = re.sub(r"/\*.*?\*/", "", Path("machine/core.h").read_text().split("---- Timing ---- */")[1])
    return re.findall(r"(\w+)[,;]", fields.split("}")[0])


def read_core(path: Path, folder: Path) -> Core:
    core: Core = {}
    for line in join_lines(path):
        key, *value = line.text.split(maxsplit=1)
        if key not in ("cpus", "model", "like", "traits", *LISTS, *_settings()):
            raise line.error(f"a core has no setting '{key}'")
        if key in core and key not in LISTS:
            raise line.error(f"'{key}' is set twice")
        core.setdefault(key, []).append(Line(line.place, "".join(value)))
    for like in core.get("like", []):
        other = folder / f"{like.text}.txt"
        if not other.exists() or other.samefile(path):
            raise like.error(f"there is no other core '{like.text}'")
        base = {key: lines for key, lines in read_core(other, folder).items() if key != "cpus"}
        core = {**base, **core, "time": base.get("time", []) + core.get("time", [])}
    if missing := [key for key in ("cpus", "model", "unit", *_settings()) if key not in core]:
        raise TableError(f"{path}: error: '{missing[0]}' is not set")
    return core


def _pairs(line: Line, words: list[str], keys: tuple[str, ...]) -> dict[str, str]:
    pairs = {key: value for key, _, value in (word.partition("=") for word in words)}
    if unknown := [key for key, value in pairs.items() if key not in keys or not value]:
        raise line.error(f"expected one of {', '.join(keys)} with a value, not '{unknown[0]}'")
    return {key: f"PIPE_{value.upper()}" if key == "pipe" else value for key, value in pairs.items()}


def _unit(line: Line) -> str:
    name, *words = shlex.split(line.text)
    given = {"slots": "0", "vectors": "0", "pipe": "0", **_pairs(line, words, ("slots", "vectors", "pipe"))}
    return braced([f'"{name}"', f"{given['slots']} | {given['vectors']} << VECTOR_UNIT_SHIFT", given["pipe"]])


def _correct(line: Line, timings: dict[str, Timing]) -> None:
    which, *words = line.text.split()
    pairs = _pairs(line, words, ("latency", "address", *USAGE_KEYS))
    chosen = [timing for name, timing in timings.items()
              if all(part in timing.kinds or re.fullmatch(part, name) for part in which.split(","))]
    if not chosen:
        raise line.error(f"no instruction fits '{which}'")
    for timing in chosen:
        values = {key: timing.figures.get(value, value) for key, value in pairs.items()}
        for key, operands in (("latency", timing.late_results), ("address", timing.address)):
            cycles = values.pop(key, None)
            for index in operands if cycles else []:
                timing.stages[index] = 2 * int(str(cycles))
        timing.usage.update(values)


def _timing_row(name: str, timing: Timing) -> str:
    usage = braced(f".{key} = {value}" for key, value in timing.usage.items())
    return f"    [{name}] = {braced([usage, braced(timing.stages or [0])])},"


def _row(core: Core, timings: dict[str, Timing], tables: dict[str, str]) -> list[str]:
    """Cores with the same timings share a table. `tables` names each by its rows."""
    lines = core.get("time", [])
    start = max((index + 1 for index, line in enumerate(lines) if line.text == "afresh"), default=0)
    for line in lines[start:]:
        _correct(line, timings)
    cpus = braced([*(f'"{name}"' for name in core["cpus"][0].text.split()), "NULL"])
    units = braced([*map(_unit, core["unit"]), "{NULL, 0, 0}"])
    traits = " | ".join(name.upper() for line in core.get("traits", []) for name in line.text.split())
    table = tables.setdefault("\n".join(_timing_row(*each) for each in timings.items()), f"timings_{len(tables)}")
    return [f"    {{.cpus = (const char *const[]){cpus}, .units = (const Unit[]){units}, .traits = {traits or 0},",
            *(f"     .{key} = {core[key][0].text}," for key in _settings()), f"     .timings = {table}}},"]


def usual_core(cores: list[Core]) -> Core:
    """The one that serves every CPU which has none of its own. No CPU may have two."""
    served: dict[str, Core] = {}
    for core in cores:
        for name in core["cpus"][0].text.split():
            if served.setdefault(name, core) is not core:
                raise core["cpus"][0].error(f"another core serves {name}")
    if "*" not in served:
        raise TableError("error: no core has * among its CPUs")
    return served["*"]


def core_table(target: str, cores: list[Core], instructions: list[Instruction], facts_of: Callable[[str], Facts],
               time: Callable[[Instruction, Facts], Timing]) -> str:
    rows: list[str] = []
    tables: dict[str, str] = {}
    for core in cores:
        facts = facts_of(core["model"][0].text)
        rows += _row(core, {instruction.name: time(instruction, facts) for instruction in instructions}, tables)
    timings = [f"static const OpcodeTiming {name}[] = {{\n{table}\n}};" for table, name in tables.items()]
    return "\n".join([f'#include "targets/{target}/{target}.h"', *timings, f"const Core {target}_cores[] = {{", *rows,
                      "    {.cpus = NULL},", "};", ""])
