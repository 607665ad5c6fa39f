"""Probes written in generic IR. The reference is the same IR, taken apart into scalars and run on this machine."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from commands import call
from probes.probe import Probe

PASSES = "scalarize-masked-mem-intrin,expand-reductions,scalarizer<load-store>"
SCALARISE = f"opt-22 -mtriple=i686-linux-gnu -passes={PASSES}"
NATIVE_LLC = "llc-22 -O0 -mtriple=i686-linux-gnu -mattr=+sse4.1,+f16c -fp-contract=off -filetype=obj"


@dataclass(frozen=True)
class IrLanguage:
    is_native = True

    def ir_of(self, probes: list[Probe], batch: list[Probe]) -> str:
        return "\n".join(probe.text for probe in probes)

    def compile_reference(self, probes: list[Probe], folder: Path) -> Path:
        ir, scalar, obj = (folder / f"{probes[0].name}{suffix}" for suffix in (".ll", ".bc", ".o"))
        ir.write_text(self.ir_of(probes, probes))
        call(SCALARISE, ir, "-o", scalar)
        call(NATIVE_LLC, scalar, "-o", obj, timeout=600)
        return obj

    def reference_key(self) -> object:
        return SCALARISE, NATIVE_LLC
