"""What is special in the rows of MVE instructions. Words of its own in vector_instructions.txt:
  offset=R   it gains a last operand, an offset in this range, which MC does not have
  fresh      it has no tied input, though MC's opcode has
"""

from __future__ import annotations

import re
from typing import Any

from ...generator.instructions import Facts, Instruction, Operand, range_initialiser

# Each pipe is known by an instruction that uses it. Cortex-M55 stores through the pipe that loads.
PIPES = {"MVE_VSTRWU32": "PIPE_STORE", "MVE_VLDRWU32": "PIPE_LOAD", "MVE_VADDi32": "PIPE_INTEGER",
         "MVE_VMULi32": "PIPE_FLOAT"}
TRAITS = {"SUMS_LANES": "VADDL?V|DAVH?a?[su]", "ADDS_BY_LANE": "VCMLA"}
BEATS_CYCLES = 2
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


def _lane_span(name: str) -> int:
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


def _pipe_number(timing: dict[str, Any]) -> int:
    """The pipe that it holds for longest; where groups tie with their members, a member."""
    uses = [use for use in timing["pipes"] if use["cycles"] >= BEATS_CYCLES]
    return int(max(uses, key=lambda use: (use["cycles"], not use["members"]))["pipe"]) if uses else 0


def usage(instruction: Instruction, facts: Facts, model: int) -> dict[str, object]:
    """Vector instructions issue one at a time. A gather or a scatter takes a cycle for each lane."""
    timing, name = instruction.facts["timings"][model], instruction.variants[0]
    pipes = {_pipe_number(facts[known]["timings"][model]): pipe for known, pipe in PIPES.items()}
    cycles = 16 // _lane_span(name) if re.search("_rq|_qi", name) else BEATS_CYCLES
    found: dict[str, object] = {"slots": 1, "cycles": 1}
    if pipe := pipes.get(_pipe_number(timing)):
        found.update(pipe=pipe, pipe_cycles=cycles)
    forwarded = {writer for _, writer, _ in facts["MVE_VSTRWU32"]["timings"][model]["advances"] if writer}
    traits = [trait for trait, pattern in TRAITS.items() if re.search(pattern, name)]
    return {**found, "traits": " | ".join(traits + ["FORWARDS_TO_STORE"] * (timing["writer"] in forwarded)) or 0}


def _time_inputs(instruction: Instruction) -> None:
    inputs = [operand for operand in instruction.operands[instruction.results:] if operand.role == "REGISTER"]
    for index, operand in enumerate(inputs):
        operand.stages = [2 * sum(cycles for use, writer, cycles in timing["advances"] if use == index and not writer)
                          for timing in instruction.facts["timings"]]
    if re.search("VLDR.*(_rq|_qi)", instruction.name):
        for operand in instruction.operands[:instruction.results]:
            operand.stages[0] = 2 * 16 // _lane_span(instruction.name)


def complete(instruction: Instruction) -> None:
    name, words = instruction.variants[0], instruction.words
    words["needs"] = "mve_float" if re.search("f16|f32", name) and "VMOVimm" not in name else "mve"
    if masking := mask_operands(instruction.facts):
        instruction.lane_span = _lane_span(name)
        words.update({"merges": ""} if len(masking) > 3 else {})
    if any(operand["early"] for operand in instruction.facts["operands"]):
        words["early"] = ""
    if "offset" in words:
        instruction.operands.append(Operand("IMMEDIATE", range=range_initialiser(words["offset"])))
    if found := re.fullmatch(r"MVE_VCMP([isuf])(\d+)(r?)", name):
        instruction.variants[1] = f"MVE_VPTv{128 // int(found[2])}{found[1]}{found[2]}{found[3]}"
    if re.match("MVE_VLDR.*_post", name):
        _put_loaded_first(instruction)
    _time_inputs(instruction)
