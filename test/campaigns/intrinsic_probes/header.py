"""What the modules for each header share."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

from commands import call
from probes.probe import Probe


def header_text(name: str) -> str:
    return (Path(call("clang-22 -print-resource-dir").strip()) / "include" / name).read_text()


def some_of(values: Sequence[int], random: Random) -> list[int]:
    """All of a few immediates, or both ends and two others."""
    return list(values) if len(values) <= 4 else [values[0], values[-1], *random.sample(values[1:-1], 2)]


@dataclass
class Body:
    """A probe's C, as it is put together."""

    lines: list[str] = field(default_factory=list)
    inputs: list[str] = field(default_factory=list)
    output_bytes: int = 0

    def pointer(self, kind: str) -> str:
        self.inputs.append(kind)
        return f"in[{len(self.inputs) - 1}]"

    def read(self, c_type: str, kind: str) -> str:
        return f"*(const {c_type} *){self.pointer(kind)}"

    def variable(self, c_type: str, value: str) -> str:
        self.lines.append(f"{c_type} value{len(self.lines)} = {value};")
        return f"value{len(self.lines) - 1}"

    def reserve(self, size: int) -> str:
        """The address of so many more bytes of the output."""
        start, self.output_bytes = self.output_bytes, self.output_bytes + -(-size // 16) * 16
        return f"((char *)out + {start})"

    def write(self, c_type: str, value: str, size: int = 16) -> None:
        self.lines.append(f"*({c_type} *){self.reserve(size)} = {value};")

    def probe(self, name: str, subject: str, is_masked: bool = False) -> Probe:
        text = "\n    ".join([f"void {name}(void *out, const void *const *in) {{", *self.lines]) + "\n}\n"
        return Probe(name, subject, text, tuple(self.inputs), self.output_bytes, is_masked)
