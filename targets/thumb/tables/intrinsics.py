"""Makes a row for each MVE opcode that needs no more than its name: those without immediates."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

from ...generator.instructions import Facts
from ...generator.text import Line
from .vectors import mask_operands

LEFT_OUT = re.compile(r"MVE_(DLSTP|LCTP|VLD[24]|VST[24])")


def _is_plain(facts: dict[str, Any]) -> bool:
    masking = mask_operands(facts)
    return all(operand["class"] or operand["predicate"] or index in masking
               for index, operand in enumerate(facts["operands"]))


def more_lines(_llvm_include: Path, facts: Facts, listed: set[str]) -> tuple[list[Line], list[Line]]:
    """Further lines for the instruction table, which has the names in `listed`, and none for the rules."""
    names = [name for name in facts if name.startswith("MVE_") and name not in listed and not LEFT_OUT.match(name)]
    return [Line("MC", name + " load" * name.startswith("MVE_VLDR") + " store" * name.startswith("MVE_VSTR"))
            for name in names if _is_plain(facts[name])], []
