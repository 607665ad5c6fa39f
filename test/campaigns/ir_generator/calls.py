"""Calls of new functions, with many arguments, aggregates and pointers."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ir_generator import accesses, integers
from ir_generator.routine import BYTE, WORD, Place, Routine
from vector_generator.function import POINTER, Type, Value

ATTRIBUTES = {"": 10, "optsize": 3, "minsize optsize": 3, '"frame-pointer"="all"': 1}
VARIADIC_TYPES = [WORD, WORD, Type(0, 64)]
POOL_ROOM = 1024


@dataclass(frozen=True)
class Aggregate(Type):
    fields: tuple[Type, ...] = ()
    form: str = "{%s}"  # or a packed structure's, or with none an array

    def __str__(self) -> str:
        return self.form % ", ".join(map(str, self.fields)) if self.form else f"[{len(self.fields)} x {self.fields[0]}]"


def _leaves(type: Type, path: str = "") -> Iterator[tuple[str, Type]]:
    if isinstance(type, Aggregate):
        for at, field in enumerate(type.fields):
            yield from _leaves(field, f"{path}, {at}")
    else:
        yield path, type


def _any_type(routine: Routine, aggregates: int) -> Type:
    dice = routine.dice
    if not dice.chance(aggregates):
        return routine.any_type()
    form = dice.choice(["{%s}", "{%s}", "<{%s}>", ""])
    fields = [_any_type(routine, aggregates // 4) for _ in range(dice.randint(1, 4))]
    return Aggregate(0, 0, fields=tuple(fields if form else fields[:1] * len(fields)), form=form)


def _make(routine: Routine, type: Type) -> Value:
    if not isinstance(type, Aggregate):
        return routine.shallow(type)
    whole, leaves = Value(type, routine.dice.choice(["poison", "zeroinitializer"])), list(_leaves(type))
    for path, leaf in routine.dice.sample(leaves, len(leaves)):
        if whole.name != "zeroinitializer" or routine.dice.chance(70):
            whole = routine.emit(type, f"insertvalue {whole}, {routine.shallow(leaf)}{path}")
    return whole


def _parts(routine: Routine, whole: Value) -> list[Value]:
    if isinstance(whole.type, Aggregate) and routine.dice.chance(25):
        place = Place(routine.alloca(whole.type, 8), routine.dice.choice([1, 8]), 0)
        routine.do(f"store {whole}, {place}")
        whole = accesses.load_from(routine, whole.type, place)
    return [routine.emit(leaf, f"extractvalue {whole}{path}") if path else whole for path, leaf in _leaves(whole.type)]


def _take(routine: Routine, whole: Value) -> None:
    for part in _parts(routine, whole):
        alike = [at for at in routine.writable if routine.variables[at].type == part.type]
        if alike and not part.type.is_float:
            at = routine.dice.choice(alike)
            routine.variables[at] = routine.binary("xor", routine.variables[at], part)
        else:
            routine.observe(part)


def aggregates(routine: Routine) -> None:
    type = _any_type(routine, 100)
    _take(routine, routine.select(routine.value(Type(0, 1)), _make(routine, type), _make(routine, type)))


def _extension(routine: Routine, type: Type) -> str:
    is_narrow = type == Type(0, type.bits) and type.bits < 32
    return routine.dice.choice(["", "signext", "zeroext"]) if is_narrow else ""


def _local_place(routine: Routine) -> Place:
    """It may be over-aligned, far from the stack pointer, or of a size that is not known."""
    dice, size = routine.dice, routine.dice.choice([8, 16, 24, 64])
    alignment, gap = dice.choice([1, 4, 8, 8, 8, 32]), dice.choice([0] * 6 + [1024, 4096, 70000])
    if dice.chance(8):
        count = routine.binary("add", integers.below(routine, WORD, 64), size + gap)
        name = routine.define(f"alloca i8, {count}, align {alignment}")
    else:
        name = routine.alloca(f"[{size + gap} x i8]", alignment)
    place = routine.moved(Place(name, alignment, size + gap), gap)
    routine.do(f"call void @llvm.memcpy(ptr {place.name}, ptr {routine.input('int8')}, i32 {size}, i1 false)")
    return place


def _pointer_argument(routine: Routine) -> tuple[str, Place]:
    """Its attributes, and where it points."""
    match routine.dice.randrange(5):
        case 0:
            return "noalias", routine.slot(routine.dice.choice([32, 160]))
        case 1:
            size = routine.dice.choice([1, 4, 6, 8, 12, 20, 64])
            alignment = routine.dice.choice([4, 8])
            return f"byval([{size} x i8]) align {alignment}", Place(routine.offset("%out", 16), alignment, size)
    return "", accesses.place_for(routine, 8, True)


def _start(callee: Routine, parameters: list[Value], variadic: list[Type], pointers: list[Place]) -> None:
    dice = callee.dice
    pool = Place(callee.input(f"int{dice.choice([8, 16, 32])}"), 8, POOL_ROOM, is_writable=False)
    callee.places = [*callee.style.global_places, pool, Place("%out", 8, accesses.SCRATCH_BYTES)]
    dice.shuffle(callee.places)
    callee.places += pointers
    callee.variables = [accesses.load(callee, WORD)] + [part for given in parameters for part in _parts(callee, given)]
    if variadic:
        cursor = callee.alloca("ptr", 4)
        callee.do(f"call void @llvm.va_start(ptr {cursor})")
        callee.variables += [callee.emit(type, f"va_arg ptr {cursor}, {type}") for type in variadic]
        callee.do(f"call void @llvm.va_end(ptr {cursor})")
    for type in (callee.any_type() for _ in range(dice.choice([0, 1, 2, 4, 4, 12]))):
        callee.variables.append(callee.shallow(type) if type.is_float else accesses.load(callee, type))
    callee.writable = list(range(len(callee.variables)))


def _fill(callee: Routine, result: Type, extension: str, count: int) -> None:
    dice, visible = callee.dice, list(callee.variables)
    locals = [_local_place(callee) for _ in range(dice.choice([0, 0, 0, 1, 2]))]
    callee.places += locals

    def leave_early() -> None:
        callee.observe(callee.variables[dice.randrange(len(visible))])
        callee.do(f"ret {_make(callee, result)}")

    callee.result = leave_early
    callee.statements(count)
    for place in locals:
        callee.observe_bytes(place)
    for value in callee.variables:
        callee.observe(value)
    is_tail = callee.nesting < 3 and dice.chance(15)
    callee.do(f"ret {_call(callee, result, extension, 1) if is_tail else _make(callee, result)}")


def _call(routine: Routine, result: Type, extension: str, statements: int) -> Value:
    dice, name = routine.dice, routine.fresh(f"{routine.name}.")
    types = [_any_type(routine, 10) for _ in range(dice.choice([0, 1, 2, 2, 3, 4, 6, 9, 14]))]
    arguments = [(f"{type} {_extension(routine, type)}", _make(routine, type).name) for type in types]
    pointers = [_pointer_argument(routine) for _ in range(dice.choice([0, 0, 1, 2, 3]))]
    arguments += [(f"ptr {attributes}", place.name) for attributes, place in pointers]
    variadic = dice.choices(VARIADIC_TYPES, k=dice.randint(1, 6)) if dice.chance(8) else []
    callee = replace(routine, name=name, lines=[], allocas=[], visible=[], exits=[], block="entry", names=0,
                     nesting=routine.nesting + (statements < 4), pad=None, live_locals=[], spare_locals=[])
    _start(callee, [Value(type, f"%given{at}") for at, type in enumerate(types)], variadic,
           [replace(place, name=f"%given{at}") for at, (_, place) in enumerate(pointers, len(types))])
    _fill(callee, result, extension, statements)
    routine.output_bytes = callee.output_bytes
    order = dice.sample(range(len(arguments)), len(arguments))
    dots = ", ..." * bool(variadic)
    parameters = "".join(f", {arguments[at][0]} %given{at}" for at in order)
    head = f"internal {extension} {result} {name}(ptr %out, ptr %in{parameters}{dots})"
    routine.helpers.append(callee.definition(f"{head} {'noinline ' * dice.chance(60)}{dice.weighted(ATTRIBUTES)}"))
    given = [" ".join(arguments[at]) for at in order] + [str(routine.shallow(type)) for type in variadic]
    signature = "".join(f", {types[at] if at < len(types) else 'ptr'}" for at in order)
    if dice.chance(10):
        name = accesses.hidden(routine, Value(POINTER, name)).name
    listed = ", ".join(["ptr %out", "ptr %in", *given])
    return routine.call(result, f"{extension} {result} (ptr, ptr{signature}{dots}) {name}({listed})", not pointers)


def call(routine: Routine, statements: int = 0) -> None:
    result = routine.dice.choice([_any_type(routine, 30)] * 5 + [BYTE])
    _take(routine, _call(routine, result, _extension(routine, result), statements or routine.dice.randrange(3)))
