"""Completes Thumb's instruction rows from MC's facts. Words of its own in instructions.txt:
  s          the form that sets the flags
  cycles=N   it takes N cycles to issue;  latency=N  replaces MC's figure
"""

from __future__ import annotations

import re

from ...generator.instructions import Facts, Instruction, read_operands
from . import vectors

CLASSES = {"HPR": "CLASS_SINGLE", "SPR": "CLASS_SINGLE", "DPR": "CLASS_DOUBLE", "MQPR": "CLASS_VECTOR",
           "MQQPR": "CLASS_TWO_VECTORS", "MQQQQPR": "CLASS_FOUR_VECTORS", "VCCR": "CLASS_MASK",
           "tGPR": "CLASS_WORD HIGH_REGISTERS", "tGPREven": "CLASS_WORD ODD_REGISTERS",
           "tGPROdd": "CLASS_WORD EVEN_REGISTERS",
           **dict.fromkeys(("GPR", "rGPR", "GPRnopc", "GPRwithZR", "GPRwithZRnosp"), "CLASS_WORD")}
# Longer floating-point operations block their pipe until they are done.
LONGEST_PIPELINED = 4
# For each CPU in target.cmake.
ISSUES_TWO = (False, True)
# These set APSR.Q or FPSCR.QC.
STICKY = re.compile(r"t2(QADD|QSUB|[SU]SAT(16)?|SMLA[BTW][BT]|SML[AS]DX?|SMUADX?)|MVE_[VSU]Q.*")


def _special(instruction: Instruction, index: int) -> str:
    """P is a condition code and its register; S sets the flags; s may, if they are dead."""
    operand = instruction.facts["operands"][index]
    if operand["predicate"]:
        return "-" if operand["class"] else "P"
    if operand["optional"]:
        return "S" if "s" in instruction.words else "s"
    return vectors.layout_letter(instruction, index)


def _usage(instruction: Instruction, latency: int, is_dual: bool) -> dict[str, object]:
    """Cortex-M85 issues two at a time, of which one may multiply, one may be floating and one may store."""
    usage: dict[str, object] = {"slots": 3 if is_dual else 1, "cycles": instruction.words.get("cycles", 1)}
    if instruction.name.startswith(("V", "FCONST")) and not instruction.accesses_memory:
        is_long = latency > LONGEST_PIPELINED and (not is_dual or "costly" in instruction.words)
        usage.update(pipe="PIPE_FLOAT", pipe_cycles=latency if is_long else 1)
    elif is_dual and ("store" in instruction.words or re.match(r"t2[SU]?M(UL|L|MUL|U[AS]D)", instruction.name)):
        usage.update(pipe="PIPE_STORE" if "store" in instruction.words else "PIPE_MULTIPLY", pipe_cycles=1)
    elif not is_dual and instruction.accesses_memory:
        usage.update(pipe="PIPE_LOAD", pipe_cycles=1)
    return usage


def describe(instruction: Instruction, facts: Facts) -> list[Instruction]:
    read_operands(instruction, CLASSES, lambda index: _special(instruction, index))
    latencies = [int(instruction.words.get("latency", each["latency"] or 1)) for each in instruction.facts["timings"]]
    for index, operand in enumerate(instruction.operands[:instruction.results]):
        is_new_base = "steps" in instruction.words and index == instruction.results - 1
        operand.stages = [2 * (1 if is_new_base else latency) for latency in latencies]
    instruction.usages = [_usage(instruction, latency, is_dual) for latency, is_dual in zip(latencies, ISSUES_TWO)]
    if STICKY.fullmatch(instruction.variants[0]):
        instruction.words["sticky"] = ""
    if instruction.variants[0].startswith("MVE_V"):
        instruction.usages = [vectors.usage(instruction, facts, model) for model in range(len(latencies))]
    if instruction.variants[0].startswith("MVE_"):
        vectors.complete(instruction)
    elif "P" in instruction.layout and "half" not in instruction.listed("needs"):
        instruction.guarded = instruction.name
    return [instruction]
