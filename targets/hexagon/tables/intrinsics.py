"""Makes a row and a rule for each intrinsic that is just the MC opcode of the same name.

LLVM's installed IntrinsicsHexagonDep.td lists them under the version that brought them. An opcode with an
immediate needs its range, and so a row in instructions.txt; any other intrinsic needs a rule in intrinsics.txt.
"""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

from ...generator.instructions import Facts
from ...generator.text import Line

SECTION = re.compile(r"^// V(\d+) (Scalar|HVX) Instructions\.$(.*?)(?=^// V|\Z)", re.M | re.S)
DEFINITION = re.compile(r'def int_hexagon_(\w+) :\s*Hexagon_\w+_Intrinsic(?:_128B|<"\w+"(?:, \[IntrNoMem.*)?>)?;')
PLAIN_CLASSES = {"", "IntRegs", "IntRegsLow8", "DoubleRegs", "PredRegs", "HvxVR", "HvxWR", "HvxQR"}
LONG_VECTORS = "_128B"
HAS_BETTER_RULE = {"V6_vcombine"}


def _is_plain(facts: dict[str, Any]) -> bool:
    results = (1, 2) if facts["name"].startswith("V6_") else (1,)
    return facts["results"] in results and all(operand["class"] in PLAIN_CLASSES for operand in facts["operands"])


def _row(name: str, version: int, facts: dict[str, Any]) -> str:
    if name.startswith("V6_"):
        return f"{name} needs=hvx_v{version}"
    needs = "audio" if name[:2] in ("M7", "A7") else f"v{version}" * (version > 5)
    return f"{name} needs={needs}" + " traits=SATURATES" * ("USR_OVF" in facts["writes"])


def _rule(name: str, facts: dict[str, Any]) -> str:
    """An intrinsic has an i32 wherever the opcode has a predicate."""
    classes = [operand["class"] for operand in facts["operands"]]
    result, inputs = classes[0], classes[facts["results"]:]
    bound = " ".join(f"{'' if kind else '#'}x{index}" for index, kind in enumerate(inputs))
    passed = " ".join(f"(C2_tfrrp x{at})" if kind == "PredRegs" else f"x{at}" for at, kind in enumerate(inputs))
    emitted = f"(C2_tfrpr ({name}! {passed}))" if result == "PredRegs" else f"({name}! {passed})"
    return f"{name}: (llvm.hexagon.{name.replace('_', '.')} {bound}) => {emitted}"


def more_lines(llvm_include: Path, facts: Facts, listed: set[str]) -> tuple[list[Line], list[Line]]:
    """Further lines for the instruction table, which has the names in `listed`, and for the rules."""
    path = llvm_include / "llvm/IR/IntrinsicsHexagonDep.td"
    rows, rules = [], []
    for version, kind, section in SECTION.findall(path.read_text()):
        for intrinsic in DEFINITION.findall(section):
            name = intrinsic.removesuffix(LONG_VECTORS)
            if (kind == "HVX") == (name == intrinsic) or name not in facts or not _is_plain(facts[name]):
                continue
            if name not in listed:
                rows.append(Line(path.name, _row(name, int(version), facts[name])))
            if name not in HAS_BETTER_RULE:
                rules.append(Line(path.name, _rule(name, facts[name])))
    return rows, rules
