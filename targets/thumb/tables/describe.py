"""Completes Thumb's instruction rows from MC's facts. Words of its own in instructions.txt:
  s          the form that sets the flags
  value=C    a stepping access moves a register of this class, and not of the one that MC gives
"""

from __future__ import annotations

import re

from ...generator.instructions import Facts, Instruction, read_operands
from . import vectors

CLASSES = {"HPR": "CLASS_SINGLE", "SPR": "CLASS_SINGLE", "DPR": "CLASS_DOUBLE", "MQPR": "CLASS_VECTOR",
           "MQQPR": "CLASS_TWO_VECTORS", "MQQQQPR": "CLASS_FOUR_VECTORS", "VCCR": "CLASS_MASK",
           "tGPR": "CLASS_WORD HIGH_REGISTERS", "tGPREven": "CLASS_WORD ODD_REGISTERS",
           "tGPROdd": "CLASS_WORD EVEN_REGISTERS",
           **dict.fromkeys(("GPR", "rGPR", "GPRnopc", "GPRwithZR", "GPRwithZRnosp", "GPRsp"), "CLASS_WORD")}
# Of a value in a meaning. A mask has a byte for each of its bits.
CLASS_BITS = {"CLASS_WORD": 32, "CLASS_SINGLE": 32, "CLASS_DOUBLE": 64, "CLASS_VECTOR": 128, "CLASS_TWO_VECTORS": 256,
              "CLASS_FOUR_VECTORS": 512, "CLASS_MASK": 128}
# How a register holds a true i1, in how many bits; and whether floats have types of their own.
TRUTH, TRUTH_BITS, HAS_FLOAT_TYPES = 1, 32, True
# Whether vectors flush subnormals, and the feature of the rough rules, as in machine/target.h.
FLUSHES, ROUGH_FEATURE = True, ""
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


def describe(instruction: Instruction, facts: Facts) -> list[Instruction]:
    read_operands(instruction, CLASSES, lambda index: _special(instruction, index))
    if "value" in instruction.words:
        instruction.operands["store" in instruction.words].register_class = instruction.words["value"]
    if STICKY.fullmatch(instruction.variants[0]):
        instruction.words["sticky"] = ""
    if instruction.variants[0].startswith("MVE_"):
        vectors.complete(instruction)
    elif "P" in instruction.layout and "half" not in instruction.listed("needs"):
        instruction.guarded = instruction.name
    return [instruction]
