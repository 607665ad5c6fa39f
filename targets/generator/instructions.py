"""Joins a target's instruction table with MC's facts, and writes the rows of ir/opcode.h.

A line of the table is MC's name for an opcode and then what MC does not know:
  imm=R,R     the range of each immediate: sN or uN, with :S if scaled by 2^S and + if extendable; LOW..HIGH; or
              the name of a C predicate. `cond` marks a condition code.
  load, store, add   how it uses a base register and an offset; post=NAME names its post-increment form
  slot        its base may be a stack slot;  steps: it is a post-increment form;  effects: it is never moved
  early       no result may share a register with an input;  costly: it is never run in vain
  sticky      it may set a flag that stays set;  sees_sticky: it reads or writes such a flag outright
  needs=A,B   the CPU features that it needs;  sets=R,R and reads=R,R: registers that are no operands
  like=NAME   MC has no such opcode: it has the operands of that one, and the target's encoder expands it
The target's describe.py reads any other word.
"""

from __future__ import annotations

import json
import re
import subprocess
from dataclasses import dataclass, field
from typing import Any, Callable, Iterable, Optional

from .text import Line

Facts = dict[str, dict[str, Any]]


@dataclass
class Operand:
    role: str  # REGISTER, IMMEDIATE or CONDITION
    register_class: str = "0"
    tied: int = 0
    mc_index: Optional[int] = None  # among MC's operands, if it is one of them
    range: str = "0"
    barred: str = "0"
    bits: int = 32


@dataclass
class Instruction:
    name: str
    line: Line
    words: dict[str, str]
    facts: dict[str, Any]
    operands: list[Operand] = field(default_factory=list)
    results: int = 0
    layout: str = ""
    lane_span: int = 0
    guarded: Optional[str] = None
    variants: dict[int, str] = field(default_factory=dict)
    traits: list[str] = field(default_factory=list)  # as C names them

    def listed(self, key: str) -> list[str]:
        return self.words[key].split(",") if self.words.get(key) else []

    @property
    def accesses_memory(self) -> bool:
        return "load" in self.words or "store" in self.words


def range_initialiser(text: str) -> str:
    if found := re.fullmatch(r"([su])(\d+)(?::(\d))?(\+?)", text):
        bits, shift = int(found[2]), int(found[3] or 0)
        low = -(1 << bits - 1) if found[1] == "s" else 0
        high = low + (1 << bits) - 1
        return f".minimum = {low << shift}, .maximum = {high << shift}, .shift = {shift}, .extendable = {len(found[4])}"
    if found := re.fullmatch(r"(-?\d+)\.\.(-?\d+)(?::(\d))?", text):
        return f".minimum = {found[1]}, .maximum = {found[2]}, .shift = {found[3] or 0}"
    return f".test = {text}"


def read_operands(instruction: Instruction, classes: dict[str, str], special: Callable[[int], str]) -> None:
    """Lists MC's operands as ours, but for those to which `special` gives a layout letter (or "-", for none).

    `classes` maps MC's name to ours, which may be followed by the registers of ours that MC's class lacks.
    """
    ranges = instruction.listed("imm")
    for index, facts in enumerate(instruction.facts["operands"]):
        if letter := special(index):
            instruction.layout += letter.strip("-")
            continue
        instruction.layout += str(len(instruction.operands))
        instruction.results += index < instruction.facts["results"]
        if facts["class"]:
            name, _, barred = classes[facts["class"]].partition(" ")
            operand = Operand("REGISTER", name, facts["tied"] + 1, barred=barred or "0")
        elif not ranges:
            raise instruction.line.error(f"{instruction.name} has more immediates than ranges")
        else:
            text = ranges.pop(0)
            operand = Operand("CONDITION") if text == "cond" else Operand("IMMEDIATE", range=range_initialiser(text))
        operand.mc_index = index
        instruction.operands.append(operand)
    if ranges:
        raise instruction.line.error(f"{instruction.name} has fewer immediates than ranges")


def read_facts(describer: list[str], cpu: str) -> Facts:
    """`describer` is the command that prints them, but for the CPU whose timing they have."""
    lines = subprocess.check_output([*describer, cpu], text=True).splitlines()
    return {row["name"]: row for row in map(json.loads, lines)}


def read_instructions(lines: list[Line], facts: Facts) -> list[Instruction]:
    instructions = []
    for line in lines:
        name, *rest = line.text.split()
        words = {key: value for key, _, value in (word.partition("=") for word in rest)}
        model = words.get("like", name)
        if model not in facts:
            raise line.error(f"MC has no opcode {model}")
        instructions.append(Instruction(name, line, words, facts[model], variants={0: model}))
    return instructions


FLAGS = {"load": "READS_MEMORY", "store": "WRITES_MEMORY", "effects": "HAS_EFFECTS", "add": "ADDS_IMMEDIATE",
         "steps": "POST_INCREMENTS", "slot": "TAKES_SLOT", "costly": "IS_COSTLY", "sticky": "IS_STICKY",
         "sees_sticky": "SEES_STICKY",
         "early": "WRITES_EARLY", "merges": "CAN_MERGE", "returns": "IS_TERMINATOR | LEAVES_FUNCTION"}


def _addressing(instruction: Instruction) -> str:
    """`load`, `store` and `add` may give the indices of the base, the offset and the stored value; x is none."""
    given = [index for key in ("load", "store", "add") for index in instruction.listed(key)]
    indices = [index.replace("x", "NO_OPERAND") for index in given + ["x"] * 3]
    return f".base = {indices[0]}, .offset = {indices[1]}, .stored = {indices[2]}"


def features(instruction: Instruction) -> list[str]:
    return [f"FEATURE_{name.upper()}" for name in instruction.listed("needs")]


def braced(items: Iterable[object]) -> str:
    return "{" + ", ".join(map(str, items)) + "}"


def _row(instruction: Instruction) -> str:
    operands = ", ".join(braced([f"EXPECTS_{each.role}", each.register_class, each.tied, braced([each.range]),
                                 each.barred]) for each in instruction.operands)
    flags = [flag for word, flag in FLAGS.items() if word in instruction.words]
    may_extend = any(".extendable = 1" in each.range for each in instruction.operands)
    fields = {
        "name": f'"{instruction.name}"',
        "flags": " | ".join(flags + ["MAY_EXTEND"] * may_extend),
        "features": " | ".join(features(instruction)),
        "result_count": instruction.results,
        "operand_count": len(instruction.operands),
        "lane_span": instruction.lane_span,
        "guarded": instruction.guarded,
        "post_increment": instruction.words.get("post"),
        "implicit_results": instruction.listed("sets") and "{" + instruction.words["sets"] + "}",
        "implicit_inputs": instruction.listed("reads") and "{" + instruction.words["reads"] + "}",
        "traits": " | ".join(instruction.traits),
        "operands": operands and f"(const OperandInfo[]){{{operands}}}",
        "layout": f'"{instruction.layout}"',
        "variants": "{" + ", ".join(f'[{bits}] = "{name}"' for bits, name in instruction.variants.items()) + "}",
    }
    listed = ", ".join(f".{key} = {value}" for key, value in fields.items() if value)
    return f"    {{{listed}, {_addressing(instruction)}}},"


def opcode_header(target: str, instructions: list[Instruction]) -> str:
    """The opcodes, and declarations of all that the other generated files define."""
    first, *rest = (instruction.name for instruction in instructions)
    return "\n".join(["#pragma once", '#include "machine/target.h"', f"enum {{\n    {first} = OP_FIRST_TARGET,",
                      *(f"    {name}," for name in rest), f"    {target.upper()}_OPCODE_END\n}};",
                      f"extern const OpcodeInfo {target}_opcodes[];", f"extern const Core {target}_cores[];",
                      f"extern const IntrinsicTable {target}_intrinsics;", f"extern const Meaning {target}_meanings[];",
                      f"bool {target}_holds(unsigned condition, uint32_t value, uint32_t other);",
                      f"bool {target}_supports(uint32_t features, Opcode op, Type result, Type input);",
                      *(f"bool {target}_select_{what}(Selector *selector, const Insn *root, Operand *result);"
                        for what in ("value", "condition")), ""])


def opcode_table(target: str, instructions: list[Instruction]) -> str:
    return "\n".join([f'#include "targets/{target}/{target}.h"', f"const OpcodeInfo {target}_opcodes[] = {{",
                      *map(_row, instructions), "};", ""])
