"""Invokes and landing pads. On the target probes/throw.c throws; in the reference, a branch stands for that."""

from __future__ import annotations

from ir_generator import calls, lifetimes
from ir_generator.routine import BIT, PERSONALITY, WORD, Join, Pad, Routine
from vector_generator.function import splat

DECLARATIONS = ("declare void @probe_throw_if(i32, i32)", f"declare i32 {PERSONALITY}(...)")
PAYLOAD_OFFSET = 128  # as in throw.c


def throw(routine: Routine) -> None:
    """Perhaps, and only to a pad of the same function."""
    if not routine.pad:
        return attempt(routine)
    condition = routine.binary("and", routine.value(BIT), routine.value(BIT) if routine.dice.chance(50) else 1)
    flag, payload, onward = routine.resize(condition, 32), routine.shallow(WORD), Join(routine, "onward")
    routine.variables[routine.pad.payload] = payload
    normal, unwind = onward.edge(), routine.pad.block.edge()
    routine.do_apart(f"invoke void @probe_throw_if({flag}, {payload}) to {normal} unwind {unwind}",
                     f"br {condition}, {unwind}, {normal}")
    onward.start()


def _land(routine: Routine, pad: Pad) -> None:
    pad.block.start()
    caught, exception, address, payload = (routine.fresh("%v") for _ in range(4))
    routine.do_apart(f"{caught} = landingpad {{ptr, i32}} cleanup")
    routine.do_apart(f"{exception} = extractvalue {{ptr, i32}} {caught}, 0")
    routine.do_apart(f"{address} = getelementptr i8, ptr {exception}, i32 {PAYLOAD_OFFSET}")
    routine.do_apart(f"{payload} = load i32, ptr {address}", f"{payload} = add {routine.variables[pad.payload]}, 0")
    routine.absorb(routine.emit(WORD, f"add i32 {payload}, 1"))


def _throw_in_scope(routine: Routine) -> None:
    with lifetimes.living(routine, routine.dice.choice(lifetimes.SIZES)):
        throw(routine)
        routine.statements(1)


def attempt(routine: Routine) -> None:
    """A try and its catch."""
    dice, end = routine.dice, Join(routine, "tried")
    payload = routine.hidden_variable(splat(WORD, 0))
    pad = Pad(Join(routine, "pad"), payload)
    with routine.region():
        routine.pad = pad
        for _ in range(dice.choice([1, 1, 2, 3])):
            routine.statements(dice.randrange(2))
            if dice.chance(25):
                calls.call(routine, 1)
            dice.choice([throw, throw, _throw_in_scope])(routine)
    end.jump()
    with routine.region():
        _land(routine, pad)
        routine.statements(dice.randrange(3))
    dice.choice([end, end, end, *routine.exits]).jump()
    end.start()
