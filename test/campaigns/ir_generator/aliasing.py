"""Accesses with true TBAA tags. Memory has one type at a time, and changes it only through bytes or by dying."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from ir_generator import integers, lifetimes, loops
from ir_generator.routine import BYTE, WORD, Place, Routine
from vector_generator.function import Type, Value

# The nodes are written in place, since numbered ones would clash between the programs of a batch.
CHAR_NODE = '!{!"omnipotent char", !{!"Simple C/C++ TBAA"}, i64 0}'


@dataclass(frozen=True)
class CType:
    """A scalar, or a structure with no padding."""

    name: str
    scalar: Type | None = None
    members: tuple[CType, ...] = ()

    @property
    def size(self) -> int:
        return self.scalar.size if self.scalar else sum(member.size for member in self.members)

    def layout(self) -> Iterator[tuple[int, CType]]:
        for at, member in enumerate(self.members):
            yield sum(earlier.size for earlier in self.members[:at]), member

    @property
    def node(self) -> str:
        members = ", ".join(f"{member.node}, i64 {offset}" for offset, member in self.layout())
        return f'!{{!"{self.name}", {members or f"{CHAR_NODE}, i64 0"}}}'

    def fields(self) -> list[Field]:
        if self.scalar:
            return [Field(0, self.scalar, self.node, ((self.node, 0),))]
        return [replace(field, offset=start + field.offset, paths=(*field.paths, (self.node, start + field.offset)))
                for start, member in self.layout() for field in member.fields()]


@dataclass(frozen=True)
class Field:
    offset: int
    type: Type
    node: str
    paths: tuple[tuple[str, int], ...]  # each type that holds it, and its offset there


SHORT, INT, LONG = CType("short", Type(0, 16)), CType("int", WORD), CType("long long", Type(0, 64))
FLOAT = CType("float", Type(0, 32, True))
PAIR, OTHER_PAIR = CType("Pair", members=(INT, INT)), CType("OtherPair", members=(INT, INT))
MIXED = CType("Mixed", members=(SHORT, SHORT, FLOAT))
NEST = CType("Nest", members=(INT, PAIR, FLOAT))
TYPES = [SHORT, INT, INT, LONG, FLOAT, PAIR, OTHER_PAIR, MIXED, NEST]
CHAR_TAG = f", !tbaa !{{{CHAR_NODE}, {CHAR_NODE}, i64 0}}"


def _tag(routine: Routine, field: Field) -> str:
    base, offset = routine.dice.choice(field.paths)
    return routine.dice.weighted({f", !tbaa !{{{base}, {field.node}, i64 {offset}}}": 14, CHAR_TAG: 1, "": 1})


def _store(routine: Routine, element: Place, field: Field) -> None:
    bits = routine.resize(routine.shallow(WORD), field.type.bits)
    value = routine.cast("bitcast", bits, field.type)
    routine.do(f"store {value}, {routine.moved(element, field.offset)}{_tag(routine, field)}")


def _load(routine: Routine, element: Place, field: Field) -> None:
    value = routine.emit(field.type, f"load {field.type}, {routine.moved(element, field.offset)}{_tag(routine, field)}")
    routine.absorb(routine.cast("bitcast", value, field.type.integer()))


def _fill(type: CType, routine: Routine, place: Place) -> None:
    for start in range(0, place.room, type.size):
        for field in type.fields():
            _store(routine, routine.moved(place, start), field)


def _element(routine: Routine, place: Place, type: CType) -> Place:
    """Only the tags can tell two of these apart."""
    index = integers.below(routine, WORD, place.room // type.size)
    name = routine.define(f"getelementptr [{type.size} x i8], ptr {place.name}, {index}")
    return Place(name, min(place.alignment, type.size), type.size)


def _accesses(routine: Routine, arrays: list[tuple[Place, CType]]) -> None:
    """The last is a load."""
    dice = routine.dice
    elements = [(_element(routine, place, type), type) for place, type in arrays for _ in range(2)]
    for access in [*dice.choices([_load, _store], k=dice.randint(1, 5)), _load]:
        element, type = dice.choice(elements)
        access(routine, element, dice.choice(type.fields()))


def _rewrite_bytes(routine: Routine, place: Place) -> None:
    """After this, the memory may have any type."""
    if place.room > 16 or routine.dice.chance(50):
        routine.do(f"call void @llvm.memcpy(ptr {place.name}, ptr {routine.input('int8')}, i32 {place.room}, i1 false)")
        return
    change = routine.binary("or", routine.shallow(BYTE), 1)
    for byte in (routine.moved(place, at) for at in range(place.room)):
        old = Value(BYTE, routine.define(f"load i8, {byte}{CHAR_TAG}"))
        routine.do(f"store {routine.binary('add', old, change)}, {byte}{CHAR_TAG}")


def typed_memory(routine: Routine) -> None:
    """Parts of the output, which take a new type for each round."""
    dice = routine.dice
    places = [routine.slot(dice.choice([16, 16, 32])) for _ in range(dice.randint(1, 2))]
    for _ in range(dice.choice([1, 2, 2, 3])):
        for place in places:
            _rewrite_bytes(routine, lifetimes.disguised(routine, place))
        arrays = [(lifetimes.disguised(routine, place), dice.choice(TYPES)) for place in places]
        loops.perhaps_repeat(routine, partial(_accesses, routine, arrays))


def typed_scopes(routine: Routine) -> None:
    """By their tags the objects never alias, but they may share a slot. Nothing stands between one and the next."""
    dice = routine.dice

    def body() -> None:
        for type in dice.sample(TYPES, dice.randint(2, 3)):
            size = max(2 * type.size, 8) if type is not NEST else type.size
            with lifetimes.living(routine, size, partial(_fill, type)) as place:
                _accesses(routine, [(place, type)])

    loops.perhaps_repeat(routine, body)
