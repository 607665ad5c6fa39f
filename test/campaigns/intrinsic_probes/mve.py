"""A probe for each intrinsic of arm_mve.h, and for several values of its immediate."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random

from intrinsic_probes.header import Body, header_text, some_of
from lanes import Lane
from probes.probe import Probe

# clang cannot select a predicated shift right by the whole lane, so its build shifts by a vector.
STAND_INS = [f"#define vshrq_{form}_n_{sign}{bits}({first}, n, p) vshlq_{form}({first}, vdupq_n_s{bits}(-n), p)"
             for form, first in (("m", "inactive, a"), ("x", "a")) for sign in "su" for bits in (8, 16, 32)]
# Its `vctp64q_m` widens bits 0 and 8 of the predicate to whole lanes, which the instruction does not.
STAND_INS += ["#define vctp64q_m(n, p) (mve_pred16_t)(vctp64q(n) & (p))"]
PRELUDE = "\n".join(["#include <arm_mve.h>", "#ifdef BY_CLANG", *STAND_INS, "#endif"])
PROTOTYPE = re.compile(r"\(\(__clang_arm_builtin_alias\(\w+\)\)\)\n(\w+) ([a-z]\w+)\((.*)\);")
DISPLACEMENTS = (0, 127, 128)  # in elements: either side of what an addressing mode holds
MARGIN = 16  # bytes that must survive on each side of a store
SPREAD = 256  # bytes over which a gather or scatter ranges


def bits_of(c_type: str) -> int:
    return int((re.findall(r"\d+", c_type) or [32])[0])


def size_of(c_type: str) -> int:
    """Of a vector or a tuple; a scalar counts as a vector."""
    return 16 * int((re.findall(r"x\d+x(\d)", c_type) or [1])[0])


def kind_of(c_type: str) -> str:
    return "predicate" if c_type == "mve_pred16_t" else f"{'float' if 'float' in c_type else 'int'}{bits_of(c_type)}"


@dataclass(frozen=True)
class Intrinsic:
    result: str
    name: str
    parameters: tuple[str, ...]

    def matches(self, pattern: str) -> bool:
        return re.search(pattern, self.name) is not None

    @property
    def bits(self) -> int:
        """Of the type that ends the name, or else of the result."""
        return int((re.findall(r"_[suf](\d+)$", self.name) or [bits_of(self.result)])[0])

    @property
    def memory_bytes(self) -> int:
        """Of each element that a load or store moves."""
        return {"b": 1, "h": 2, "w": 4, "d": 8}.get(self.name[4], self.bits // 8)

    def immediates(self) -> Sequence[int]:
        if "int" not in self.parameters:
            return DISPLACEMENTS if self.matches(r"^v(ld|st)(1|r.)q(_[pz])?_[suf]\d+$") else [0]
        ranges: dict[str, Sequence[int]] = {
            r"^[su]|^vshlc": range(1, 33),
            r"dupq": (1, 2, 4, 8),
            r"_lane": range(128 // self.bits),
            r"_base": range(-127 * self.bits // 8, 128 * self.bits // 8, self.bits // 8),
            r"shru?n[bt]q": range(1, self.bits // 2 + 1),
            r"shlu?q|^vsli": range(self.bits),
            r"shrq|^vsri|^vshll|^vcvt": range(1, self.bits + 1),
        }
        return next(values for pattern, values in ranges.items() if self.matches(pattern))

    def constants(self) -> Sequence[int]:
        """For the intrinsics whose immediate is a byte at some position in a lane."""
        values = [byte << shift for shift in range(0, self.bits, 8) for byte in (1, 0x5a, 0xff)]
        return [0] + values + [0x1ff, 0xa5ff] * (self.bits == 32 and self.matches("^vmvn"))

    @property
    def takes_constant(self) -> bool:
        return self.matches(r"^v(bic|orr|mvn)q.*_n_")


@dataclass
class Call:
    """Arguments for one call, which keep it defined."""

    intrinsic: Intrinsic
    immediate: int
    body: Body = field(default_factory=Body)
    written_back: list[tuple[str, str]] = field(default_factory=list)  # a type and a value

    def _memory(self, size: int) -> str:
        if self.intrinsic.matches("^vld"):
            return f"(char *){self.body.pointer(f'int{8 * self.intrinsic.memory_bytes}')}"
        return f"({self.body.reserve(MARGIN + size + MARGIN)} + {MARGIN})"

    def _offsets(self, c_type: str, step: int, limit: int) -> str:
        mask = f"{c_type.split('x')[0]}_t"
        return f"({self.body.read(c_type, kind_of(c_type))} & ({mask}){limit - step})"

    def _bias(self) -> int:
        """Added to offsets and taken from their base, to show that they are unsigned."""
        return {16: 0x8000, 32: 0x20000000}.get(self.intrinsic.bits, 0)

    def _scale(self) -> int:
        return self.intrinsic.memory_bytes if self.intrinsic.matches("shifted") else 1

    def _address(self, c_type: str) -> str:
        if self.intrinsic.matches("_offset"):
            return f"({c_type})((uintptr_t){self._memory(SPREAD)} - {self._bias() * self._scale() % 2**32}u)"
        size = self.intrinsic.memory_bytes
        return f"({c_type}){self._memory(64 + size * self.immediate)} + {self.immediate}"

    def _bases(self, c_type: str) -> str:
        vector, lane = c_type.rstrip(" *"), f"uint{self.intrinsic.bits}_t"
        start = self.body.variable(lane, f"(uintptr_t){self._memory(SPREAD)} - {self.immediate}")
        bases = self.body.variable(vector, f"{self._offsets(vector, self.intrinsic.memory_bytes, SPREAD)} + {start}")
        if vector == c_type:
            return bases
        self.written_back.append((vector, f"{bases} - {start}"))
        return f"&{bases}"

    def _by_reference(self, c_type: str, value: str) -> str:
        if not c_type.endswith("*"):
            return value
        self.written_back.append(("uint32_t", self.body.variable("uint32_t", value)))
        return f"&{self.written_back[-1][1]}"

    def _wrapping(self, c_type: str) -> list[str]:
        """The start and the limit are multiples of the step, and the start is the lower."""
        steps = self.body.variable("uint32_t", f"({self.body.read('uint32_t', 'int8')} & 0x10f) + 1")
        start = f"{self.body.read('uint32_t', 'int32')} % {steps} * {self.immediate}"
        return [self._by_reference(c_type, start), f"{steps} * {self.immediate}"]

    def _argument(self, c_type: str, position: int) -> str:
        intrinsic = self.intrinsic
        if c_type == "int" or (intrinsic.takes_constant and "x" not in c_type and c_type != "mve_pred16_t"):
            return str(self.immediate) if c_type == "int" else f"({c_type}){self.immediate}"
        if intrinsic.matches("^v(ld|st)") and position == 0:
            return self._bases(c_type) if intrinsic.matches("_base") else self._address(c_type)
        if intrinsic.matches("_offset") and position == 1:
            offsets = self._offsets(c_type, intrinsic.memory_bytes // self._scale(), SPREAD // self._scale())
            return f"{offsets} | {self._bias()}"
        if c_type.endswith("*"):
            return self._by_reference(c_type, self.body.read("uint32_t", "int32") + " & 1" * ("unsigned" in c_type))
        return self.body.read(c_type, kind_of(c_type))

    def _arguments(self) -> list[str]:
        arguments: list[str] = []
        while len(arguments) < len(self.intrinsic.parameters):
            c_type = self.intrinsic.parameters[len(arguments)]
            is_start = self.intrinsic.matches("wdupq") and c_type.startswith("uint32_t")
            arguments += self._wrapping(c_type) if is_start else [self._argument(c_type, len(arguments))]
        return arguments

    def probe(self, number: int) -> Probe:
        intrinsic, body = self.intrinsic, self.body
        call = f"{intrinsic.name}({', '.join(self._arguments())})"
        if intrinsic.result == "void" or intrinsic.matches("^vuninitialized"):
            body.lines.append(f"(void){call};")
        else:
            body.write(intrinsic.result, call, size_of(intrinsic.result))
        for c_type, value in self.written_back:
            body.write(c_type, value)
        return body.probe(f"probe_{intrinsic.name}_{number}", intrinsic.name, intrinsic.matches("_x_"))


def intrinsics(lane: Lane) -> list[Intrinsic]:
    text = header_text("arm_mve.h")
    if "-mve.fp" in lane.features:
        text = text[:text.rindex("#if (__ARM_FEATURE_MVE & 2)")]
    return [Intrinsic(result, name, tuple(filter(None, parameters.split(", "))))
            for result, name, parameters in PROTOTYPE.findall(text)]


def probes(lane: Lane, seed: int) -> list[Probe]:
    found = []
    for intrinsic in intrinsics(lane):
        random = Random(f"{intrinsic.name} {seed}")
        values = intrinsic.constants() if intrinsic.takes_constant else some_of(intrinsic.immediates(), random)
        found += [Call(intrinsic, value).probe(number) for number, value in enumerate(values)]
    return found
