"""Writes what suits every target: the generic meanings, for words, lanes and wide integers, and the simplifier.

Usage: python3 -m targets.generator.generate_shared FOLDER
"""

from __future__ import annotations

import sys
from pathlib import Path

from .meaning_code import generic_source
from .meanings import read_generic_meanings
from .simplifier_code import simplifier_source
from .text import TableError


def generate(folder: Path) -> None:
    meanings = read_generic_meanings()
    (folder / "simplifications.c").write_text(simplifier_source(meanings))
    (folder / "meanings.c").write_text(generic_source(meanings, "support/numbers.h", "generic_meanings"))
    (folder / "word_meanings.c").write_text(generic_source(meanings, "support/numbers.h", "word_meanings", True))
    (folder / "wide_meanings.c").write_text(generic_source(meanings, "check/validate/wide_numbers.h", "wide_meanings"))


if __name__ == "__main__":
    try:
        generate(Path(sys.argv[1]))
    except TableError as error:
        sys.exit(str(error))
