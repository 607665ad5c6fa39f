"""What is special in the rows of MVE instructions. Words of its own in vector_instructions.txt:
  offset=R   it gains a last operand, an offset in this range, which MC does not have
  fresh      it has no tied input, though MC's opcode has
"""

from __future__ import annotations

import re
from typing import Any

from ...generator.instructions import Instruction, Operand, range_initialiser

TRAITS = {"SUMS_LANES": "VADDL?V|DAVH?a?[su]", "ADDS_BY_LANE": "VCMLA"}
BYTEWISE = re.compile(r"MVE_V(AND|BIC|ORR|ORN|EOR|MVN|MOVimm|DUP|[ID]W?DUP|CTP|PNOT|PSEL)")
PAIRWISE = re.compile(r"MVE_V(MULL|QDMULL|MOVL|SHLL|H?CADD|CMUL|CMLA|QR?DML[AS]DH|R?ML[AS]L?DAVH?a?x)")


def mask_operands(facts: dict[str, Any]) -> range:
    """MC gives a mask three operands, and then a fourth if lanes that are off keep a value of their own."""
    classes = [operand["class"] for operand in facts["operands"]]
    found = [index for index in range(len(classes)) if classes[index:index + 3] == ["", "VCCR", "GPRlr"]]
    return range(found[0], len(classes)) if found else range(0)


def layout_letter(instruction: Instruction, index: int) -> str:
    """V is the mask; C is the carry; a digit repeats a result."""
    masking, operand = mask_operands(instruction.facts), instruction.facts["operands"][index]
    if index in masking:
        return ("V", "-", "-", "0")[index - masking.start]
    if "fresh" in instruction.words and operand["tied"] >= 0:
        return str(operand["tied"])
    return "C" if operand["class"] == "cl_FPSCR_NZCV" else ""


def lane_span(name: str) -> int:
    if re.match(r"MVE_V(SHLC|ADC|SBC)", name):
        return 16
    if BYTEWISE.match(name):
        return 1
    return max(map(int, re.findall(r"8|16|32|64", name))) // 8 * (2 if PAIRWISE.match(name) else 1)


def _put_loaded_first(instruction: Instruction) -> None:
    """A stepping form has the new base as its last result."""
    instruction.operands[:2] = instruction.operands[1::-1]
    instruction.layout = "10" + instruction.layout[2:]
    instruction.operands[2].tied = 2


def complete(instruction: Instruction) -> None:
    name, words = instruction.variants[0], instruction.words
    words["needs"] = "mve_float" if re.search("f16|f32", name) and "VMOVimm" not in name else "mve"
    instruction.traits = [trait for trait, pattern in TRAITS.items() if re.search(pattern, name)]
    if masking := mask_operands(instruction.facts):
        instruction.lane_span = lane_span(name)
        words.update({"merges": ""} if len(masking) > 3 else {})
    if any(operand["early"] for operand in instruction.facts["operands"]):
        words["early"] = ""
    if "offset" in words:
        instruction.operands.append(Operand("IMMEDIATE", range=range_initialiser(words["offset"])))
    if found := re.fullmatch(r"MVE_VCMP([isuf])(\d+)(r?)", name):
        instruction.variants[1] = f"MVE_VPTv{128 // int(found[2])}{found[1]}{found[2]}{found[3]}"
    if re.match("MVE_VLDR.*_post", name):
        _put_loaded_first(instruction)
