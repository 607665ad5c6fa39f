"""Completes Thumb's instruction rows from MC's facts. Words of its own in instructions.txt:
  s          the form that sets the flags
  cycles=N   it takes N cycles to issue;  latency=N  replaces MC's figure
"""

from __future__ import annotations

from ..generator.instructions import Facts, Instruction, read_operands

CLASSES = {"HPR": "CLASS_SINGLE", "SPR": "CLASS_SINGLE", "DPR": "CLASS_DOUBLE",
           **dict.fromkeys(("GPR", "rGPR", "GPRnopc", "tGPR", "GPRwithZRnosp"), "CLASS_WORD")}
# Longer floating-point operations block their pipe until they are done.
LONGEST_PIPELINED = 4


def _special(instruction: Instruction, index: int) -> str:
    """P is a condition code and its register; S sets the flags; s may, if they are dead."""
    operand = instruction.facts["operands"][index]
    if operand["predicate"]:
        return "-" if operand["class"] else "P"
    return ("S" if "s" in instruction.words else "s") if operand["optional"] else ""


def describe(instruction: Instruction, facts: Facts) -> list[Instruction]:
    read_operands(instruction, CLASSES, lambda index: _special(instruction, index))
    latency = int(instruction.words.get("latency", instruction.facts["latency"] or 1))
    for index, operand in enumerate(instruction.operands[:instruction.results]):
        is_new_base = "steps" in instruction.words and index == instruction.results - 1
        operand.stage = 2 * (1 if is_new_base else latency)
    instruction.usage = {"slots": 1, "cycles": instruction.words.get("cycles", 1)}
    if instruction.name.startswith(("V", "FCONST")) and not instruction.accesses_memory:
        instruction.usage.update(pipe="PIPE_FLOAT", pipe_cycles=latency if latency > LONGEST_PIPELINED else 1)
    if "P" in instruction.layout and "half" not in instruction.listed("needs"):
        instruction.guarded = instruction.name
    return [instruction]
