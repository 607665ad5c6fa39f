"""Builds and runs a batch of probes with one compiler. A probe that is refused, or crashes, does not stop the rest."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import runner
from commands import RUNTIME, Failure, cached, call, what_went_wrong
from lanes import Lane
from probes import pools
from probes.probe import FOLDER, Probe, table_source

SECONDS = 5
PIECES = 8  # into which a batch that does not compile is cut
MISSING_STATUS = "status 77"  # from probe_missing in driver.c

Compiler = Callable[[list[Probe], Path], Path]  # makes an object, and may use the folder
Outcomes = dict[str, str]  # by the probe's name: a hash, or what went wrong


def is_hash(outcome: str) -> bool:
    return outcome.startswith("0x")


@dataclass(frozen=True)
class Harness:
    """What runs a batch, apart from the probes' own code."""

    batch: list[Probe]
    lane: Lane
    seed: int
    trials: int

    @property
    def throws(self) -> bool:
        return any(probe.declarations for probe in self.batch)

    def sources(self) -> list[Path]:
        table = table_source(self.batch, self.trials, self.lane.vector_bytes)
        return [FOLDER / "driver.c", pools.source(self.seed), table] + [FOLDER / "throw.c"] * self.throws


@dataclass
class Build:
    harness: Harness
    compiler: Compiler
    folder: Path
    is_native: bool = False
    objects: list[Path] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)  # functions that the objects call and nothing defines

    def compile(self, probes: list[Probe]) -> Outcomes:
        """Returns the reason for each probe that does not compile."""
        try:
            self.objects.append(self.compiler(probes, self.folder))
            return {}
        except Failure as failure:
            if len(probes) == 1:
                return {probes[0].name: f"is not compiled: {failure}"}
        size = -(-len(probes) // PIECES)
        pieces = [self.compile(probes[start:start + size]) for start in range(0, len(probes), size)]
        return {name: reason for piece in pieces for name, reason in piece.items()}

    def _link(self, script: Path) -> Path:
        elf, lane = self.folder / "probes.elf", self.harness.lane.runtime_lane
        if not self.is_native:
            support = [runner.compile_with_clang(source, lane, "-ffreestanding") for source in self.harness.sources()]
            return runner.link([*self.objects, *support, script], lane, elf, program=True)
        sources = [*self.harness.sources(), FOLDER / "unbuffered.c", RUNTIME / "native.c", RUNTIME / "support.c"]
        support = [cached(runner.clang_command(source, runner.NATIVE, "-ffreestanding") + " -c", source, ".o")
                   for source in sources]
        call("clang-22 -m32 -no-pie -fuse-ld=lld", *self.objects, *support, script, "-lm", "-o", elf)
        return elf

    def _executable(self, names: list[str], traces: bool) -> Path:
        """A linker script takes the other probes out of the table."""
        script = self.folder / "choice.ld"
        lines = [f"{probe.name} = 0;" for probe in self.harness.batch if probe.name not in names]
        lines += [f"{name} = probe_missing;" for name in self.missing] + [f"probe_tracing = {int(traces)};"]
        lines += ["PROVIDE(probe_frames = ADDR(.eh_frame));"] * (self.harness.throws and self.harness.lane.is_hexagon)
        script.write_text("\n".join(lines))
        try:
            return self._link(script)
        except Failure as failure:
            found = re.search(r"undefined symbol: (\w+)", str(failure))
            if not found or found[1] in self.missing:
                raise
            self.missing.append(found[1])
            return self._executable(names, traces)

    def execute(self, names: list[str], traces: bool = False) -> tuple[str, str]:
        """What the probes print, and what went wrong if the run did not end well."""
        elf = self._executable(names, traces)
        try:
            if self.is_native:
                return call("env", elf, timeout=SECONDS), ""
            return runner.execute(elf, self.harness.lane, SECONDS), ""
        except Failure as failure:
            if MISSING_STATUS in str(failure):
                return failure.output, f"calls a missing function: one of {' '.join(self.missing)}"
            return failure.output, what_went_wrong(failure)

    def outcomes(self, probes: list[Probe]) -> Outcomes:
        outcomes = self.compile(probes)
        while names := [probe.name for probe in probes if probe.name not in outcomes]:
            output, problem = self.execute(names)
            outcomes |= zip(names, output.split() + [problem or "ends the program"])
        return outcomes
