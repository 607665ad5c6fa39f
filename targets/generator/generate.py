"""Writes a target's opcode table, meanings, rule matcher and cores.

Usage: python3 -m targets.generator.generate TARGET FOLDER LLVM_INCLUDE DESCRIBER TRIPLE [CORE]...
DESCRIBER is the program that prints MC's facts.
FOLDER gets opcodes.h, opcodes.c, meanings.c, rules.c, rules.tsv and cores.c.
Each CORE is a file that counts as if it lay in the target's cores/ folder.
"""

from __future__ import annotations

import functools
import importlib
import sys
from pathlib import Path

from .cores import core_table, read_core, usual_core
from .instructions import opcode_header, opcode_table, read_facts
from .matcher import matcher_source
from .meaning_code import target_source
from .rules import rule_list
from .tables import read_tables
from .text import TableError


def generate(target: str, folder: Path, llvm_include: Path, describer: list[str], more_cores: list[Path]) -> None:
    known = Path("targets", target, "cores")
    cores = [read_core(path, known) for path in sorted(known.glob("*.txt")) + more_cores]
    facts_of = functools.cache(functools.partial(read_facts, describer))
    tables = read_tables(target, llvm_include, facts_of(usual_core(cores)["model"][0].text))
    instructions = tables.instructions
    (folder / "rules.c").write_text(matcher_source(target, tables))
    (folder / "rules.tsv").write_text(rule_list(tables.rules))
    (folder / "meanings.c").write_text(target_source(target, tables.meanings, instructions))
    (folder / "opcodes.h").write_text(opcode_header(target, instructions))
    (folder / "opcodes.c").write_text(opcode_table(target, instructions))
    time = importlib.import_module(f"targets.{target}.tables.timing").time
    (folder / "cores.c").write_text(core_table(target, cores, instructions, facts_of, time))


if __name__ == "__main__":
    try:
        generate(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]), sys.argv[4:6], list(map(Path, sys.argv[6:])))
    except TableError as error:
        sys.exit(str(error))
