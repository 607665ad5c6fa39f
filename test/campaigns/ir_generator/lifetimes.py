"""Allocas that live only between lifetime markers, so that a back end may give several the same bytes."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from ir_generator import accesses, control, integers, loops
from ir_generator.routine import BIT, BYTE, WORD, Join, Local, Place, Routine
from vector_generator.function import POINTER, Value

SIZES = [4, 8, 8, 16, 16, 24, 32, 64]
MOST_STORES = 8
Filler = Callable[[Routine, Place], None]


def _local(routine: Routine, size: int) -> Local:
    """It may have lived before. Of a large one, only one end is used."""
    dice, fitting = routine.dice, [local for local in routine.spare_locals if local.room == size]
    if fitting and dice.chance(50):
        routine.spare_locals.remove(local := dice.choice(fitting))
        return local
    alignment, gap = dice.choice([8, 8, 8, 8, 4, 1, 32]), dice.choice([0] * 8 + [64, 1024, 4096])
    return Local(routine.alloca(f"[{size + gap} x i8]", alignment), alignment, size, gap * dice.chance(50))


def _mark(routine: Routine, marker: str, local: Local) -> None:
    routine.do(f"call void @llvm.lifetime.{marker}(ptr {local.name})")


def disguised(routine: Routine, place: Place) -> Place:
    """The same address, by a way that may hide its object."""
    pointer = Value(POINTER, place.name)
    match routine.dice.randrange(6):
        case 0 | 1:
            pointer = accesses.hidden(routine, pointer)
        case 2:
            number = accesses.hidden(routine, routine.cast("ptrtoint", pointer, WORD))
            pointer = routine.cast("inttoptr", number, POINTER)
    return replace(place, name=pointer.name)


def _place(routine: Routine, local: Local) -> Place:
    whole = Place(local.name, local.alignment, local.start + local.room)
    return disguised(routine, routine.moved(whole, local.start))


def fill(routine: Routine, place: Place) -> None:
    dice, target = routine.dice, f"ptr align {place.alignment} {place.name}"
    if place.room <= 4 * MOST_STORES and dice.chance(60):
        for at in dice.sample(range(0, place.room, 4), place.room // 4):
            accesses.store_to(routine, routine.shallow(WORD), routine.moved(place, at))
    elif dice.chance(30):
        routine.do(f"call void @llvm.memset({target}, {routine.shallow(BYTE)}, i32 {place.room}, i1 false)")
    else:
        routine.do(f"call void @llvm.memcpy({target}, ptr {routine.input('int8')}, i32 {place.room}, i1 false)")


def _read(routine: Routine, place: Place) -> None:
    """The first index is not known, which keeps the object in memory."""
    dice, words = routine.dice, place.room // 4
    name = routine.define(f"getelementptr i32, ptr {place.name}, {integers.below(routine, WORD, words)}")
    routine.absorb(accesses.load_from(routine, WORD, Place(name, min(place.alignment, 4), 4)))
    for at in dice.sample(range(words), min(words, dice.choice([0, 1, 2, MOST_STORES]))):
        routine.absorb(accesses.load_from(routine, WORD, routine.moved(place, 4 * at)))


def _begin(routine: Routine, local: Local, filler: Filler = fill) -> Place:
    """The address may be taken, and escape, while the object is still dead."""
    early = _place(routine, local) if routine.dice.chance(30) else None
    _mark(routine, "start", local)
    place = early or _place(routine, local)
    filler(routine, place)
    return place


def _end(routine: Routine, local: Local) -> None:
    _mark(routine, "end", local)
    routine.spare_locals.append(local)


def _clean_up(routine: Routine, local: Local, cleanup: Join) -> None:
    """The block by which a jump leaves the scope."""
    after = Join(routine, "after")
    after.jump()
    cleanup.start()
    _mark(routine, "end", local)
    routine.dice.choice(routine.exits).jump()
    after.start()


@contextmanager
def living(routine: Routine, size: int, filler: Filler = fill) -> Iterator[Place]:
    """Statements inside may use the object. Some ways out pass no end marker, which leaves it alive."""
    local, cleanup = _local(routine, size), Join(routine, "cleanup")
    with routine.region():
        place = _begin(routine, local, filler)
        routine.live_locals.append((local, place, len(routine.places)))
        routine.places.append(place)
        if routine.exits and routine.dice.chance(70):
            routine.exits = [cleanup]
        yield place
        routine.live_locals.pop()
    _end(routine, local)
    if cleanup.edges:
        _clean_up(routine, local, cleanup)


def scopes(routine: Routine) -> None:
    """One after another."""
    for _ in range(routine.dice.choice([1, 2, 2, 3])):
        with living(routine, routine.dice.choice(SIZES)) as place:
            routine.statements(routine.dice.choice([0, 0, 1, 2, 3]))
            if routine.exits and routine.dice.chance(40):
                control.leave(routine)
            _read(routine, place)


def repeated_scopes(routine: Routine) -> None:
    """In a loop, across which another object lives."""
    with living(routine, routine.dice.choice(SIZES)) as place:
        loops.repeat(routine, lambda: routine.dice.choice([scopes, scopes, pause, either, relay])(routine))
        _read(routine, place)


def relay(routine: Routine) -> None:
    """Lifetimes that overlap without nesting: each object begins before the last one ends."""
    local = _local(routine, routine.dice.choice(SIZES))
    place = _begin(routine, local)
    for _ in range(routine.dice.randint(2, 3)):
        next_local = _local(routine, routine.dice.choice(SIZES))
        next_place = _begin(routine, next_local)
        _read(routine, place)
        _end(routine, local)
        local, place = next_local, next_place
    _read(routine, place)
    _end(routine, local)


def pause(routine: Routine) -> None:
    """An enclosing object dies for a while. In a loop, it then lives from the end of one trip into the next."""
    if not routine.live_locals:
        return scopes(routine)
    live, at = routine.live_locals, routine.dice.randrange(len(routine.live_locals))
    local, place, earlier_places = live[at]
    _read(routine, place)
    _mark(routine, "end", local)
    with routine.region():
        routine.places, routine.live_locals = routine.places[:earlier_places], live[:at]
        routine.exits, routine.pad = [], None
        scopes(routine)
        _mark(routine, "start", local)
        fill(routine, place)
    routine.live_locals = live


def _begin_on_branches(routine: Routine, condition: Value, pair: list[Local]) -> str:
    """Only the object that the phi chooses is alive."""
    arms, end, inputs = [Join(routine, "arm") for _ in pair], Join(routine, "end"), []
    control.branch(routine, condition, *arms)
    for arm, local in zip(arms, pair):
        arm.start()
        with routine.region():
            inputs.append(f"[{_begin(routine, local).name}, %{routine.block}]")
        end.jump()
    end.start()
    return routine.define(f"phi ptr {', '.join(inputs)}")


def either(routine: Routine) -> None:
    """A pointer to one of two objects, which are not named again until they end."""
    size, condition = routine.dice.choice(SIZES), routine.value(BIT)
    pair = [_local(routine, size) for _ in range(2)]
    if routine.dice.chance(50):
        name = _begin_on_branches(routine, condition, pair)
    else:
        name = routine.select(condition, *(Value(POINTER, _begin(routine, local).name) for local in pair)).name
    place = Place(name, min(local.alignment for local in pair), size)
    with routine.region():
        routine.places.append(place)
        routine.dice.choice([scopes, relay, accesses.store])(routine)
        routine.statements(routine.dice.randrange(2))
        _read(routine, place)
    for local in pair:
        _end(routine, local)
