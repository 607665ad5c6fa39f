"""Probes written in C: the back end gets clang's IR for them, and clang's own build is the reference."""

from __future__ import annotations

import functools
import re
from dataclasses import dataclass
from pathlib import Path

import runner
from commands import Failure, stored
from lanes import Lane
from probes.probe import Probe

DEFINITION = re.compile(r"^define [^@]*@(\w+)\(.*?^}\n", re.M | re.S)
DECLARATION = re.compile(r"^declare [^@]*(@[\w.]+\().*\n", re.M)


@functools.lru_cache(maxsize=4)
def split_module(ir: Path) -> tuple[str, dict[str, str], str]:
    """What comes before the functions, each function by name, and the rest."""
    text = re.sub(r"^; Function Attrs.*\n", "", ir.read_text(), flags=re.M)
    start = text.index("\ndefine ") + 1
    functions = {found[1]: found[0] for found in DEFINITION.finditer(text)}
    return text[:start], functions, re.sub(r"\n\n+", "\n", DEFINITION.sub("", text[start:]))


@dataclass(frozen=True)
class CLanguage:
    lane: Lane
    prelude: str
    clang_flags: str  # for the IR under test
    reference_flags: str
    is_native = False

    def source(self, probes: list[Probe]) -> Path:
        return stored("probes", ".c", "\n".join([self.prelude] + [probe.text for probe in probes]))

    def ir_of(self, probes: list[Probe], batch: list[Probe]) -> str:
        """Cut from the whole batch's IR, so that clang runs once."""
        try:
            head, functions, tail = split_module(whole_ir(self, tuple(batch)))
        except Failure:
            return runner.to_ir(self.source(probes), self.lane, self.clang_flags).read_text()
        body = "\n".join(functions[probe.name] for probe in probes)
        return head + body + DECLARATION.sub(lambda found: found[0] * (found[1] in body), tail)

    def compile_reference(self, probes: list[Probe], folder: Path) -> Path:
        return runner.compile_with_clang(self.source(probes), self.lane, self.reference_flags)

    def reference_key(self) -> object:
        return self.prelude, self.reference_flags


@functools.lru_cache(maxsize=4)
def whole_ir(language: CLanguage, batch: tuple[Probe, ...]) -> Path:
    return runner.to_ir(language.source(list(batch)), language.lane, language.clang_flags)
