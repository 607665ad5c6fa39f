"""Probes written in generic IR. The reference is the same IR, taken apart into scalars and run on this machine."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from commands import Failure, call, digest, remembered
from lanes import Lane
from probes.probe import Probe

# SROA, because llc leaves junk in the spare bits of an i1 that it stores as part of a structure.
PASSES = "sroa,scalarize-masked-mem-intrin,expand-reductions,scalarizer<load-store>"
SCALARISE = f"opt-22 -mtriple=i686-linux-gnu -passes={PASSES}"
# The host's library converts no integer of more than 64 bits.
NATIVE_LLC = ("llc-22 -O0 -mtriple=i686-linux-gnu -mattr=+sse4.1,+f16c -fp-contract=off -expand-fp-convert-bits=64 "
              "-filetype=obj")
OPTIMISER_SECONDS = 30  # on a rare program it never ends


def _joined(probes: list[Probe], is_reference: bool = False) -> str:
    declarations = dict.fromkeys(line for probe in probes for line in probe.declarations)
    return "\n".join([*(is_reference and probe.reference_text or probe.text for probe in probes), *declarations])


@dataclass(frozen=True)
class IrLanguage:
    is_native = True

    def ir_of(self, probes: list[Probe], batch: list[Probe]) -> str:
        return _joined(probes)

    def compile_reference(self, probes: list[Probe], folder: Path) -> Path:
        ir, scalar, obj = (folder / f"{probes[0].name}{suffix}" for suffix in (".ll", ".bc", ".o"))
        ir.write_text(_joined(probes, is_reference=True))
        call(SCALARISE, ir, "-o", scalar)
        call(NATIVE_LLC, scalar, "-o", obj, timeout=600)
        return obj

    def reference_key(self) -> object:
        return SCALARISE, NATIVE_LLC


@dataclass(frozen=True)
class OptimisedIrLanguage(IrLanguage):
    """The back end gets the canonical forms, flags and attributes of LLVM's optimiser. The reference does not."""

    lane: Lane

    def ir_of(self, probes: list[Probe], batch: list[Probe]) -> str:
        command = f"opt-22 -O2 -S -mtriple={self.lane.triple} {self.lane.machine} -vectorizer-maximize-bandwidth=false"
        text = _joined(probes)

        def make(path: Path) -> None:
            path.write_text(text)
            try:
                path.write_text(call(command, path, timeout=OPTIMISER_SECONDS))
            except Failure as failure:
                print(f"{probes[0].subject} to {probes[-1].subject}: not optimised: {failure}", flush=True)

        return remembered(f"optimised-{digest(command, text)}.ll", make).read_text()
