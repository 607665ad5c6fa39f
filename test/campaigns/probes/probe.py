"""A probe is a small generated function, `void name(void *out, const void *const *in)`, that driver.c calls."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from commands import stored
from probes import pools

FOLDER = Path(__file__).resolve().parent


@dataclass(frozen=True)
class Probe:
    name: str
    subject: str  # what reports call it; several probes may share one
    text: str  # its definition, in C or IR
    inputs: tuple[str, ...]  # the pool of each
    output_bytes: int
    is_masked: bool = False  # see table.h
    reference_text: str = ""  # IR of the same meaning, if this machine cannot run `text`
    declarations: tuple[str, ...] = ()  # in IR, of what throw.c supplies


def table_source(probes: list[Probe], trials: int, alignment: int) -> Path:
    lines = [(FOLDER / "table.h").read_text()] + [f"ProbeFunction {probe.name};" for probe in probes]
    lines += [f"const uint32_t probe_trials = {trials}, probe_alignment = {alignment};", "const Probe probes[] = {"]
    for probe in probes:
        inputs = "".join(map(pools.letter, probe.inputs))
        lines.append(f'{{"{probe.name}", {probe.name}, "{inputs}", {probe.output_bytes}, {int(probe.is_masked)}}},')
    return stored("table", ".c", "\n".join(lines + ["{0}};\n"]))
