"""Compiles expressions to C over the numbers of support/numbers.h."""

from __future__ import annotations

from typing import Callable, Optional

from .expressions import ARITHMETIC, FLOATING, Term
from .meanings import Definition
from .text import Line

# What a meaning may ask of, or do to, the instruction that is running. Each is a function in check/validate/step.h.
STEP_VALUES = {"n", "m", "lanes", "format", "source", "floating", "flushes", "nsw", "nuw", "inbounds", "counts_down",
               "contracts", "reassociates", "orders_all", "nsz", "align", "guarded", "is_strict", "length"}
STEP_CALLS = {"any", "low_only", "on", "picks", "load", "aligned", "saturated"}
UNUSED_IS_ALLOWED = "/* A row need not use all that it binds. */\n" + "\n".join(
    f'#pragma GCC diagnostic ignored "-Wunused-{what}"' for what in ("variable", "but-set-variable", "parameter"))
# Gives the C of a name or a call that the caller knows, from the C of its arguments; or None.
Resolver = Callable[[Term, Callable[[Term], str]], Optional[str]]


class Compiler:
    """`functions` gathers the definitions that the expressions so far need, each after those that it calls."""

    def __init__(self, definitions: dict[str, Definition]) -> None:
        self.definitions = definitions
        self.functions: dict[str, str] = {}
        self.takes_step: dict[str, bool] = {}
        self.folds = 0

    def compile(self, term: Term, line: Line, names: dict[str, str], resolve: Optional[Resolver] = None) -> str:
        def inner(part: Term, **more: str) -> str:
            return self.compile(part, line, {**names, **more}, resolve)

        if term.number is not None:
            return f"number_of({term.number})"
        if term.arguments is None and term.head in names:
            return names[term.head]
        if term.head in ("fold", "each"):
            return self._loop(term, inner)
        if term.head in self.definitions:
            return self._use(term, line, list(map(inner, term.arguments or ())))
        known = resolve and resolve(term, inner)
        return known or self._built_in(term, line, list(map(inner, term.arguments or ())))

    def _loop(self, term: Term, inner: Callable[..., str]) -> str:
        count, *rest = term.arguments or ()
        self.folds += 1
        at, kept, end = f"at{self.folds}", f"kept{self.folds}", f"end{self.folds}"
        head = f"for (int {at} = 0, {end} = (int)number_low({inner(count)}); {at} < {end}; {at}++)"
        if term.head == "each":
            body = inner(rest[0], i=f"number_of({at})")
            return f"__extension__({{ {head} step_start_lane(step, 0), (void){body}; number_of(0); }})"
        body = inner(rest[1], j=f"number_of({at})", it=kept)
        return f"__extension__({{ Number {kept} = {inner(rest[0])}; {head} {kept} = {body}; {kept}; }})"

    def _use(self, term: Term, line: Line, arguments: list[str]) -> str:
        name, definition = term.head, self.definitions[term.head]
        if len(arguments) != len(definition.parameters):
            raise line.error(f"{name} takes {len(definition.parameters)} arguments")
        if name not in self.functions:
            body = self.compile(definition.body, line, {each: f"{each}_" for each in definition.parameters})
            self.takes_step[name] = "(step" in body
            parameters = ["Step *step"] * self.takes_step[name] + [f"Number {each}_" for each in definition.parameters]
            self.functions[name] = f"static Number let_{name}({', '.join(parameters) or 'void'}) {{ return {body}; }}"
        return f"let_{name}({', '.join(['step'] * self.takes_step[name] + arguments)})"

    @staticmethod
    def _built_in(term: Term, line: Line, arguments: list[str]) -> str:
        name = term.head
        if name == "?":
            return "(number_is_true({}) ? {} : {})".format(*arguments)
        if name == "store":
            return "(step_aim(step, {}), step_store(step, {}, {}))".format(*arguments)
        if name in FLOATING:
            rest = ", ".join(arguments[1:])
            return f"number_floating(FLOAT_{name[1:].upper()}, {arguments[0]}, (Number[4]){{{rest}}})"
        if name in ARITHMETIC and arguments:
            return f"number_{name}({', '.join(arguments)})"
        if name in (STEP_CALLS if arguments else STEP_VALUES):
            return f"step_{name}({', '.join(['step', *arguments])})"
        raise line.error(f"nothing is called {name}")
