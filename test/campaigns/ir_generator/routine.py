"""A function under construction that has variables, which statements assign and joins merge with phis."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from vector_generator import memory
from vector_generator.function import Function, Type, Value

BIT, BYTE, WORD = Type(0, 1), Type(0, 8), Type(0, 32)
SLOT_BYTES = 8
MOST_REPEATS = 200
PERSONALITY = "@__gcc_personality_v0"
TARGET_ONLY, REFERENCE_ONLY = ";target", ";reference"  # start the lines that only one of the two builds gets


@dataclass(frozen=True)
class Place:
    """A pointer, and what is sure to hold for it."""

    name: str
    alignment: int
    room: int  # bytes from here on, all initialised
    is_writable: bool = True

    def __str__(self) -> str:
        return f"ptr {self.name}, align {self.alignment}"


@dataclass(frozen=True)
class Local:
    """An alloca that has lifetime markers, of which `room` bytes from `start` are used."""

    name: str
    alignment: int
    room: int
    start: int


@dataclass(frozen=True)
class Pad:
    block: Join
    payload: int  # the variable that holds what was thrown, for the reference


@dataclass
class Style:
    """What one program is made of. Each has only some of everything, so that rare mixtures come up."""

    types: list[Type]
    has_nans: bool
    volatile_percent: int
    state: Callable[[Routine], None]  # adds a statement
    statements_left: int
    is_hexagon: bool
    global_places: list[Place] = field(default_factory=list)


@dataclass(kw_only=True)
class Routine(Function):
    style: Style
    variables: list[Value] = field(default_factory=list)
    writable: list[int] = field(default_factory=list)  # the variables that a statement here may assign
    places: list[Place] = field(default_factory=list)
    allocas: list[str] = field(default_factory=list)
    exits: list[Join] = field(default_factory=list)  # later blocks to which a statement here may jump
    pad: Pad | None = None  # where an invoke here lands
    live_locals: list[tuple[Local, Place, int]] = field(default_factory=list)  # each with its index in `places`
    spare_locals: list[Local] = field(default_factory=list)  # which no enclosing statement uses
    result: Callable[[], None] = lambda: None  # returns from here
    nesting: int = 0  # of statements and calls
    repeats: int = 1  # the most times that a statement here runs

    @property
    def can_round(self) -> bool:
        return False

    def any_type(self) -> Type:
        return self.dice.choice(self.style.types)

    def integer_type(self) -> Type:
        return self.dice.choice([type for type in self.style.types if not type.lanes and not type.is_float])

    def shallow(self, type: Type) -> Value:
        """A variable, a constant or a load."""
        depth, self.depth = self.depth, 0
        value = self.value(type)
        self.depth = depth
        return value

    def most_trips(self, wanted: int) -> int:
        return max(3, min(wanted, MOST_REPEATS // self.repeats))

    def some_writable(self) -> list[int]:
        return self.dice.sample(self.writable, min(len(self.writable), self.dice.choice([1, 2, 3, 5, 40])))

    def hidden_variable(self, value: Value) -> int:
        """One that statements do not assign. A join that was made before it drops it."""
        self.variables.append(value)
        return len(self.variables) - 1

    def statements(self, count: int) -> None:
        self.nesting += 1
        for _ in range(count):
            self.style.state(self)
        self.nesting -= 1

    @contextmanager
    def region(self, writable: list[int] | None = None, repeats: int = 1) -> Iterator[None]:
        """Of what is made inside, only the variables are used outside."""
        outer = self.places, self.writable, self.exits, self.repeats, self.pad
        self.places, self.exits, self.repeats = list(self.places), list(self.exits), self.repeats * repeats
        self.writable = self.writable if writable is None else writable
        with self.scope():
            yield
        self.places, self.writable, self.exits, self.repeats, self.pad = outer

    def do_apart(self, on_target: str, in_reference: str = "") -> None:
        self.lines += [f"{TARGET_ONLY}  {on_target}"] + [f"{REFERENCE_ONLY}  {in_reference}"] * bool(in_reference)

    def call(self, result: Type, text: str, is_tail: bool) -> Value:
        """Of a function that does not throw, though where there is a pad the compiler is told that it may."""
        if not self.pad or self.dice.chance(25):
            return self.emit(result, f"{'tail ' * is_tail}call {text}")
        name, onward = self.fresh("%v"), Join(self, "onward")
        normal, unwind = onward.edge(), self.pad.block.edge()
        self.do_apart(f"{name} = invoke {text} to {normal} unwind {unwind}", f"{name} = call {text}")
        self.lines.append(f"{REFERENCE_ONLY}  br i1 true, {normal}, {unwind}")
        onward.start()
        return Value(result, name)

    def alloca(self, type: object, alignment: int) -> str:
        name = self.fresh("%local")
        self.allocas.append(f"  {name} = alloca {type}, align {alignment}")
        return name

    def moved(self, place: Place, distance: int) -> Place:
        alignment = min(place.alignment, distance & -distance or place.alignment)
        return Place(self.offset(place.name, distance), alignment, place.room - distance, place.is_writable)

    def output(self, size: int) -> str:
        self.output_bytes += -self.output_bytes % self.register_bytes
        return super().output(size)

    def slot(self, size: int) -> Place:
        """So many more bytes of the output."""
        start = self.output_bytes
        self.output_bytes += size + -size % SLOT_BYTES
        return Place(self.offset("%out", start), SLOT_BYTES, size)

    def with_sure_bits(self, value: Value) -> Value:
        return memory.without_nans(self, value) if self.style.has_nans or value.type.lanes else value

    def observe(self, value: Value) -> None:
        if not value.type.is_float:
            value = self.resize(value, value.type.stored.bits, self.dice.chance(50))
        self.do(f"store {self.with_sure_bits(value)}, {self.slot(value.type.size)}")

    def absorb(self, value: Value) -> None:
        """Unlike observe(), it keeps a trace of every trip, and mostly adds no store."""
        wide = [at for at in self.writable if self.variables[at].type in (WORD, Type(0, 64))]
        if not wide:
            return self.observe(value)
        at = self.dice.choice(wide)
        old = self.variables[at]
        self.variables[at] = self.binary("sub", self.resize(value, old.type.bits), self.binary("mul", old, 3))

    def observe_bytes(self, place: Place) -> None:
        self.do(f"call void @llvm.memcpy(ptr align {SLOT_BYTES} {self.slot(place.room).name}, "
                f"ptr align {place.alignment} {place.name}, i32 {place.room}, i1 false)")

    def definition(self, head: str) -> str:
        head += f" personality ptr {PERSONALITY}" * any("landingpad" in line for line in self.lines)
        return "\n".join([f"define {head} {{", "entry:", *self.allocas, *filter(None, self.lines), "}"])


class Join:
    """A block with any number of predecessors, before or after it."""

    def __init__(self, routine: Routine, stem: str) -> None:
        self.routine, self.label, self.count = routine, routine.fresh(stem), len(routine.variables)
        self.edges: list[tuple[str, list[Value]]] = []
        self.phis: dict[int, Value] = {}
        self.line = 0

    def edge(self) -> str:
        """The operand for a branch from the current block."""
        self.edges.append((self.routine.block, self.routine.variables[:self.count]))
        self._write_phis()
        return f"label %{self.label}"

    def jump(self) -> None:
        self.routine.do(f"br {self.edge()}")

    def start(self, changing: Iterable[int] = ()) -> None:
        """Edges that are added later may bring new values only of the `changing` variables."""
        routine, (_, first) = self.routine, self.edges[0]
        differing = [at for at in range(self.count) if any(values[at] != first[at] for _, values in self.edges)]
        self.phis = {at: Value(first[at].type, routine.fresh("%phi")) for at in sorted({*changing, *differing})}
        routine.variables = [self.phis.get(at, value) for at, value in enumerate(first)]
        routine.start_block(self.label)
        self.line = len(routine.lines)
        routine.lines.append("")
        self._write_phis()

    def _write_phis(self) -> None:
        def inputs(at: int) -> str:
            return ", ".join(f"[{values[at].name}, %{block}]" for block, values in self.edges)

        if self.phis:
            self.routine.lines[self.line] = "\n".join(
                f"  {phi.name} = phi {phi.type} {inputs(at)}" for at, phi in self.phis.items())
