"""Seeded loops under a vctp, written with arm_mve.h. Some may be tail-predicated, and many only seem so."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

from intrinsic_probes.header import Body
from loop_generator.kernel import Dice, block
from probes.probe import Probe

# The first flag only stops vctp being made; without the second, a loop that has one may still get dlstp.
REFERENCE_FLAGS = "-mllvm -tail-predication=disabled -mllvm -arm-loloops-disable-tailpred"
MAX_ELEMENTS = 128  # the largest count, and the trips that some shapes make beyond it

# Each is what comes before the body, the elements that are left, and what comes after. L is the number of lanes.
PLAIN_SHAPES = [
    ("do {", "n", "n -= L; } while (n > 0);"),
    ("if (n > 0) do {", "n", "n -= L; } while (n > 0);"),
    ("while (n > 0) {", "n", "n -= L; }"),
    ("for (int32_t i = 0; i < n; i += L) {", "n - i", "}"),
    ("for (uint32_t i = 0; i < size; i += L) {", "size - i", "}"),
    ("for (int32_t trips = (n + L - 1) / L; trips > 0; trips--) {", "n", "n -= L; }"),
    ("for (uint32_t trips = (size + L - 1) / L; trips; trips--) {", "size", "size -= L; }"),
    ("do {", "size", "size -= L; } while ((int32_t)size > 0);"),
]
ODD_SHAPES = [
    ("while (size) {", "size", "size -= size < L ? size : L; }"),
    ("for (;;) {", "size", "if (size <= L) break; size -= L; }"),
    ("while (n >= 0) {", "n", "n -= L; }"),
    ("while (n > 1) {", "n", "n -= L; }"),
    ("while (n > 0) { n -= L;", "n", "}"),
    ("for (uint32_t trips = size / L; trips; trips--) {", "size", "size -= L; }"),
    ("for (uint32_t trips = size / L + 2; trips; trips--) {", "size", "size -= L; }"),
    ("for (uint32_t trips = (size + L - 1) / L; trips; trips--) {", "other", "other -= L; }"),
    ("for (uint32_t trips = (size + L - 1) / L; trips; trips--) {", "size", "size -= L / 2; }"),
    ("for (int32_t i = other & 3; i < n; i += L) {", "n - i", "}"),
    ("for (int32_t i = 0; i < n; i += L) {", "n", "}"),
    ("while (n > 0) {", "n", "n -= 2 * L; }"),
    ("for (int16_t left = n; left > 0; left -= L) {", "left", "}"),
]


@dataclass
class Loop:
    dice: Dice
    bits: int
    is_plain: bool  # nothing in it depends on inactive lanes
    body: Body = field(default_factory=Body)  # its lines come before the loop
    lines: list[str] = field(default_factory=list)
    steps: list[str] = field(default_factory=list)
    results: list[tuple[str, str]] = field(default_factory=list)  # a type, and a value that lives after the loop
    values: list[str] = field(default_factory=list)
    masks: list[str] = field(default_factory=lambda: ["tail"])

    def vector(self, bits: int = 0) -> str:
        return f"int{bits or self.bits}x{128 // (bits or self.bits)}_t"

    def define(self, c_type: str, value: str) -> str:
        self.lines.append(f"{c_type} step{len(self.lines)} = {value};")
        return f"step{len(self.lines) - 1}"

    def add(self, value: str) -> None:
        self.values.append(self.define(self.vector(), f"({self.vector()}){value}"))

    def value(self) -> str:
        return self.dice.choice(self.values[-2:] + self.values)

    def mask(self) -> str:
        return self.dice.choice(self.masks + self.masks[-1:])

    def invariant(self, c_type: str) -> str:
        kind = f"int{self.bits}"
        is_full = len(self.body.inputs) > 48
        return self.body.variable(c_type, f"({c_type}){{0}}" if is_full else self.body.read(c_type, kind))

    def carried(self, c_type: str) -> str:
        is_zero = self.dice.chance(40)
        self.results.append((c_type, self.body.variable(c_type, "{0}") if is_zero else self.invariant(c_type)))
        return self.results[-1][1]

    def walk(self, bits: int, is_output: bool, stride: int = 1) -> str:
        start = self.body.reserve(stride * MAX_ELEMENTS * bits // 8) if is_output else self.body.pointer(f"int{bits}")
        pointer = self.body.variable(f"int{bits}_t *", f"(int{bits}_t *){start}")
        self.steps.append(f"{pointer} += {stride} * L;")
        return pointer

    def operation(self) -> str:
        return self.dice.choice("vaddq vsubq vmulq veorq vorrq vmaxq vminq vabdq vhaddq vmulhq".split())

    def memory_bits(self) -> int:
        return self.dice.choice([bits for bits in (8, 16, self.bits, self.bits) if bits <= self.bits])

    def offsets(self) -> str:
        return f"(u{self.vector()}){self.value()} & 15"


def _letter(bits: int) -> str:
    return {8: "b", 16: "h", 32: "w"}[bits]


def load(loop: Loop) -> None:
    bits = loop.memory_bits()
    loop.add(f"vldr{_letter(bits)}q_z_s{loop.bits}({loop.walk(bits, False)}, {loop.mask()})")


def gather(loop: Loop) -> None:
    loop.add(f"vldrbq_gather_offset_z_s{loop.bits}({loop.walk(8, False)}, {loop.offsets()}, {loop.mask()})")


def arithmetic(loop: Loop) -> None:
    other = loop.invariant(loop.vector()) if loop.dice.chance(30) else loop.value()
    loop.add(f"{loop.operation()}({loop.value()}, {other})")


def merge(loop: Loop) -> None:
    loop.add(f"{loop.operation()}_m({loop.value()}, {loop.value()}, {loop.value()}, {loop.mask()})")


def induction(loop: Loop) -> None:
    start = loop.body.variable("uint32_t", "0")
    loop.results += [("uint32_t", start)] * loop.dice.chance(30)
    loop.add(f"vidupq_wb_u{loop.bits}(&{start}, {loop.dice.choice([1, 2, 4, 8])})")


def comparison(loop: Loop) -> None:
    name, operands = f"vcmp{loop.dice.choice(['gt', 'le', 'ne'])}q", f"{loop.value()}, {loop.dice.randint(-3, 9)}"
    forms = [f"{name}_m_n_s{loop.bits}({operands}, {loop.mask()})", f"{name}_n_s{loop.bits}({operands}) & tail"]
    loop.masks.append(loop.define("mve_pred16_t", loop.dice.choice(forms)))


def store(loop: Loop) -> None:
    bits = loop.memory_bits()
    loop.lines.append(f"vstr{_letter(bits)}q_p_s{loop.bits}({loop.walk(bits, True)}, {loop.value()}, {loop.mask()});")


def undefined_store(loop: Loop) -> None:
    mask = loop.mask()
    value = f"{loop.operation()}_x({loop.value()}, {loop.value()}, {mask})"
    loop.lines.append(f"vst1q_p({loop.walk(loop.bits, True)}, {value}, {mask});")


def scatter(loop: Loop) -> None:
    operands = f"{loop.walk(8, True)}, {loop.offsets()}, {loop.value()}, {loop.mask()}"
    loop.lines.append(f"vstrbq_scatter_offset_p_s{loop.bits}({operands});")


def accumulation(loop: Loop) -> None:
    total, value, mask = loop.carried(loop.vector()), loop.value(), loop.mask()
    forms = [f"vaddq_m({total}, {total}, {value}, {mask})", f"vpselq(vaddq({total}, {value}), {total}, {mask})",
             f"vmlaq_m({total}, {value}, 3, {mask})", f"vmaxq_m({total}, {value}, {total}, {mask})"]
    loop.lines.append(f"{total} = {loop.dice.choice(forms)};")


def _reduce(loop: Loop, suffix: str, mask: str) -> None:
    a, b = loop.value(), loop.value()
    forms = [("int32_t", "vaddvaq", a), ("int32_t", "vmladavaq", f"{a}, {b}"), (f"int{loop.bits}_t", "vminvq", a),
             (f"int{loop.bits}_t", "vmaxvq", a), ("uint32_t", "vabavq", f"{a}, {b}")]
    c_type, name, operands = loop.dice.choice(forms + [("int64_t", "vmlaldavaq", f"{a}, {b}")] * (loop.bits > 8))
    total = loop.carried(c_type)
    loop.lines.append(f"{total} = {name}{suffix}({total}, {operands}{mask});")


def reduction(loop: Loop) -> None:
    _reduce(loop, "_p", f", {loop.mask()}")


def pressure(loop: Loop) -> None:
    totals = [loop.carried(loop.vector()) for _ in range(loop.dice.randint(5, 10))]
    for total, neighbour in zip(totals, totals[1:] + [loop.value()]):
        loop.lines.append(f"{total} = vaddq_m({total}, {neighbour}, {loop.value()}, {loop.mask()});")


def rotation(loop: Loop) -> None:
    """Copies, which must move inactive lanes too."""
    ring = [loop.carried(loop.vector()) for _ in range(loop.dice.randint(2, 3))]
    newest = loop.define(loop.vector(), f"vaddq_m({loop.dice.choice(ring)}, {ring[0]}, {loop.value()}, {loop.mask()})")
    loop.lines += [f"{older} = {newer};" for older, newer in zip(ring, ring[1:] + [newest])]


def whole_load(loop: Loop) -> None:
    if loop.dice.chance(25):
        loop.add(f"vld2q({loop.walk(loop.bits, False, 2)}).val[1]")
    else:
        loop.add(f"vld1q({loop.walk(loop.bits, False)})")


def whole_store(loop: Loop) -> None:
    loop.lines.append(f"vst1q({loop.walk(loop.bits, True)}, {loop.value()});")


def whole_reduction(loop: Loop) -> None:
    _reduce(loop, "", "")


def whole_accumulation(loop: Loop) -> None:
    total = loop.carried(loop.vector())
    loop.lines.append(f"{total} = {loop.dice.choice([f'vaddq({total}, {loop.value()})', loop.value()])};")


def last_mask(loop: Loop) -> None:
    total = loop.carried("uint32_t")
    loop.lines.append(f"{total} {loop.dice.choice(['=', '+='])} {loop.mask()};")


def lane_move(loop: Loop) -> None:
    a, b, lane = loop.value(), loop.value(), loop.dice.randrange(128 // loop.bits)
    loop.add(loop.dice.choice([f"vrev64q({a})", f"vcaddq_rot90({a}, {b})", f"vsetq_lane(5, {a}, {lane})",
                               f"vdupq_n_s{loop.bits}(vgetq_lane({a}, {lane}))", f"vdupq_n_s{loop.bits}(vaddvq({a}))",
                               f"vshlcq({a}, &{loop.carried('uint32_t')}, {loop.dice.randint(1, 32)})",
                               f"vrev64q_m({b}, {a}, {loop.mask()})", f"vqdmladhxq({a}, {a}, {b})"]))


def other_width(loop: Loop) -> None:
    bits = loop.dice.choice([8, 16])
    a, b, wide = (f"({loop.vector(width)}){loop.value()}" for width in (bits, bits, 2 * bits))
    half = loop.dice.choice("bt")
    loop.add(loop.dice.choice([f"vmovl{half}q({a})", f"vmull{half}q_int({a}, {b})", f"vqmovn{half}q({a}, {wide})",
                               f"vaddq({a}, {b})", f"vmulq({wide}, {wide})", f"vshrq_m({wide}, {wide}, 3, tail)",
                               f"vmovn{half}q_m({a}, {wide}, tail)"]))


def other_mask(loop: Loop) -> None:
    other = loop.body.variable("int32_t", loop.dice.choice(["other", "n", "n - 1"]))
    loop.steps.append(f"{other} -= L;")
    forms = [f"vctp{loop.bits}q({other})", f"vctp{loop.bits}q_m({other}, tail)", f"vpnot({loop.mask()})",
             f"vctp{loop.dice.choice([8, 16, 32, 64])}q({other})", f"vcmpgtq({loop.value()}, {loop.value()})",
             f"vcmpleq({loop.value()}, {loop.value()}) | tail"]
    loop.masks.append(loop.define("mve_pred16_t", loop.dice.choice(forms)))


def selection(loop: Loop) -> None:
    loop.add(f"vpselq({loop.value()}, {loop.value()}, {loop.mask()})")


Statements = dict[Callable[[Loop], None], int]
PLAIN_STEPS: Statements = {load: 5, gather: 1, arithmetic: 6, merge: 3, induction: 1, comparison: 3}
ODD_STEPS: Statements = {whole_load: 3, lane_move: 5, other_width: 5, other_mask: 5, selection: 2}
PLAIN_ENDS: Statements = {
    store: 6, undefined_store: 3, scatter: 1, accumulation: 4, reduction: 5, pressure: 2, rotation: 1,
}
ODD_ENDS: Statements = {whole_store: 2, whole_reduction: 5, whole_accumulation: 5, last_mask: 1}


def _fill(loop: Loop) -> None:
    load(loop)
    for plain, odd, least, most in ((PLAIN_STEPS, ODD_STEPS, 0, 4), (PLAIN_ENDS, ODD_ENDS, 1, 2)):
        for _ in range(loop.dice.randint(least, most)):
            loop.dice.weighted(plain if loop.is_plain else plain | odd)(loop)


def probe(seed: int) -> Probe:
    dice = Dice(seed)
    loop = Loop(dice, dice.choice([8, 16, 32, 32]), is_plain=dice.chance(40))
    body, (head, left, tail) = loop.body, dice.choice(PLAIN_SHAPES if dice.chance(75) else ODD_SHAPES)
    count = str(dice.randint(1, 70)) if dice.chance(8) else body.read("int32_t", "count")
    body.lines += [f"enum {{ L = {128 // loop.bits} }};", f"int32_t n = {count}, other = {body.read('int', 'count')};",
                   "uint32_t size = n < 0 ? 0 : n;"]
    _fill(loop)
    body.lines += ["#pragma clang loop unroll(disable)"] * (not head.startswith("if"))
    body.lines += [head, *block("", [f"mve_pred16_t tail = vctp{loop.bits}q({left});", *loop.lines, *loop.steps]), tail]
    for c_type, value in loop.results + [("int32_t", "n + size")] * dice.chance(15):
        is_summed = "x" in c_type and dice.chance(25)
        body.write(*(("int32_t", f"vaddvq({value})") if is_summed else (c_type, value)))
    return body.probe(f"loop{seed}", f"seed {seed}")
