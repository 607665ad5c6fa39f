"""Completes Hexagon's instruction rows from MC's facts. Words of its own in instructions.txt:
  if=NAME    the opcode of its form under a true predicate, and  ifimm=R,R  that form's ranges
  traits=A,B more of the packet traits in hexagon.h
An operand that is a control register is the first register of `sets`, or else of `reads`.
"""

from __future__ import annotations

import re

from ...generator.instructions import Facts, Instruction, read_operands
from . import vectors

CLASSES = {"IntRegs": "CLASS_WORD", "DoubleRegs": "CLASS_PAIR", "PredRegs": "CLASS_PREDICATE",
           "IntRegsLow8": "CLASS_WORD ABOVE_R7", "HvxVR": "CLASS_VECTOR", "HvxWR": "CLASS_VECTOR_PAIR",
           "HvxQR": "CLASS_MASK"}
# Of a value in a meaning. A vector predicate has a byte for each of its bits.
CLASS_BITS = {"CLASS_WORD": 32, "CLASS_PAIR": 64, "CLASS_PREDICATE": 8, "CLASS_VECTOR": 1024, "CLASS_VECTOR_PAIR": 2048,
              "CLASS_MASK": 1024}
# How a register holds a true i1, in how many bits; and whether floats have types of their own.
TRUTH, TRUTH_BITS, HAS_FLOAT_TYPES = 255, 8, False
# Whether vectors flush subnormals, and the feature of the rough rules, as in machine/target.h.
FLUSHES, ROUGH_FEATURE = False, "hvx_qfloat"
NEGATED, NEW_GUARD, NEW_VALUE = 1, 2, 4


def _find(facts: Facts, stem: str) -> list[str]:
    """MC starts a name with the version that brought the opcode, which differs between the variants."""
    return [name for version in "24" if (name := stem[0] + version + stem[2:]) in facts]


def _guarded_variants(name: str, facts: Facts) -> dict[int, str]:
    head, tail = re.split(r"t(?=_[a-z]+$|$)", name)
    variants = {}
    for bits in range(8):
        stem = head + "new" * bool(bits & NEW_VALUE) + "tf"[bits & NEGATED] + "new" * bool(bits & NEW_GUARD) + tail
        # A few names put the guard's "new" before its sense.
        other = re.sub(r"(i?[tf])new$", r"new\1", stem)
        if found := _find(facts, stem) or _find(facts, other):
            variants[bits] = found[0]
    return variants if "store" in name else {bits: each for bits, each in variants.items() if bits < NEW_VALUE}


def _traits(instruction: Instruction) -> list[str]:
    traits = instruction.listed("traits") + ["STORE"] * ("store" in instruction.words)
    return [f"TRAIT_{name}" for name in traits + ["FLOATING"] * instruction.name.startswith("F2_")]


def _guarded_form(plain: Instruction, facts: Facts) -> Instruction:
    name = plain.words["if"]
    words = {key: value for key, value in plain.words.items() if key not in ("post", "slot", "add")}
    words["imm"] = words.get("ifimm", words.get("imm", ""))
    guarded = Instruction(name, plain.line, words, facts[name], variants=_guarded_variants(name, facts))
    read_operands(guarded, CLASSES, lambda index: "G" * (index == facts[name]["results"]))
    return guarded


def describe(instruction: Instruction, facts: Facts) -> list[Instruction]:
    classes = [operand["class"] for operand in instruction.facts["operands"]]
    read_operands(instruction, CLASSES, lambda index: "F" * (classes[index] in ("ModRegs", "CtrRegs")))
    new_value = re.sub(r"(storer[bhi])", r"\1new", instruction.name)
    if new_value != instruction.name and new_value in facts and instruction.listed("store"):
        instruction.variants[NEW_VALUE] = new_value
    if instruction.variants[0].startswith("V6_"):
        vectors.complete(instruction, facts)
    if "USR_OVF" in instruction.facts["writes"] or "SATURATES" in instruction.listed("traits"):
        instruction.words["sticky"] = ""
    rows = [instruction]
    if "if" in instruction.words:
        rows.append(_guarded_form(instruction, facts))
        instruction.guarded = rows[1].name
    for row in rows:
        row.traits = _traits(row)
    return rows
