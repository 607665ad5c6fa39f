"""Compares each function of an IR module, as a back end builds it, with llc's build of it.

harness/prepare.cpp turns the module into a subject, a screen and a harness. The screen, built by llc -O0,
picks the trials that are defined and end. Those on which llc -O2's subject agrees with it are the reference.
"""

from __future__ import annotations

import functools
import json
import re
import struct
import tempfile
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from folders import CAMPAIGNS
import runner
from commands import CACHE, Failure, built_with_llvm, call, digest, remembered, what_went_wrong
from lanes import Lane
from programs import first_difference

HARNESS = CAMPAIGNS / "harness"
# These three are as in harness/driver.c.
PLAN_MARK = b"plan of trials:\0"
MAX_FUNCTIONS = 2048
MAX_TRIALS = 128
MAX_DATA_BYTES = 1 << 22
MAX_CRASHES = 3  # of one function under llc, since each costs a new start of QEMU
SECONDS = 20
DISAGREEMENT = "llc -O0 and -O2 disagree"
SAFE_HEXAGON = runner.SAFE_HEXAGON.replace("-mllvm ", "") + " -hexagon-vector-combine=false"

# AT starts a new segment, which keeps the gaps out of the file. harness/memory.c divides the arena.
LAYOUT = """SECTIONS {{
  .fixed.text {text:#x} : AT({text:#x}) {{ differential_text = .; *(.fixed.text) . += 4; }}
  .fixed.data {data:#x} : AT({data:#x}) {{
    differential_data = .; *(SORT_BY_NAME(.fixed.data.*)) . = ALIGN(8); differential_data_end = .;
  }}
  .fixed.arena {arena:#x} (NOLOAD) : AT({arena:#x}) {{ differential_arena = .; . += 12M; }}
}} INSERT AFTER .bss;
"""

Trial = tuple[int, int]  # the function's number, and the trial's
Outcomes = dict[Trial, str]  # "=" and a hash, or the reason why there is none


@dataclass(frozen=True)
class Options:
    backend: str = runner.VALIDATING_LINDY
    levels: tuple[str, ...] = ("2",)
    seed: int = 1
    trials: int = 24  # good ones wanted of each function
    pins: bool = True
    explains: bool = True  # finds the first wrong value of each difference, at the cost of two more runs


@dataclass
class Verdict:
    function: str
    trials: int = 0  # compared
    skipped: str = ""  # the reason
    difference: str = ""
    rejected: Counter[str] = field(default_factory=Counter)  # trials, by reason

    def __str__(self) -> str:
        if self.difference:
            return f"DIFFERS: {self.difference}"
        return f"skipped: {self.skipped}" if self.skipped else f"alike in {self.trials} trials"


class Skip(Exception):
    """Nothing in the module can be compared; the message says why."""


@functools.cache
def preparer() -> Path:
    return built_with_llvm("clang++-22 -fuse-ld=lld -w", HARNESS / "prepare.cpp", "")


@functools.cache
def data_layout(lane: Lane) -> str:
    empty = runner.to_ir(HARNESS / "registers.c", lane.runtime_lane).read_text()
    return re.findall(r'target datalayout = "(.*)"', empty)[0]


@functools.cache
def driver(lane: Lane) -> list[Path]:
    return [runner.compile_with_clang(source, lane.runtime_lane, "-ffreestanding")
            for source in sorted(HARNESS.glob("*.c"))]


def layout_for(lane: Lane) -> str:
    if lane.is_hexagon or not lane.board.second_memory:
        return LAYOUT.format(text=0x400000 if lane.is_hexagon else 0x60800000, data=0x61000000, arena=0x62000000)
    board = lane.board
    return LAYOUT.format(text=board.memory + (2 << 20), data=board.second_memory, arena=board.memory + (3 << 20))


def llc(lane: Lane, level: str) -> str:
    return f"{runner.LLC} -O{level} -fp-contract=off {SAFE_HEXAGON * lane.is_hexagon}"


def good_trials(outcomes: Outcomes) -> list[Trial]:
    return [trial for trial, outcome in outcomes.items() if outcome.startswith("=")]


@dataclass
class Executable:
    """One build of a module, with its harness and the driver."""

    elf: Path
    lane: Lane
    options: Options
    stack_shift: int = 0

    def _execute(self, trials: Iterable[Trial], traces: bool = False) -> tuple[str, str]:
        """What the trials print, and what went wrong if the run did not end well."""
        chosen = bytearray(MAX_FUNCTIONS * MAX_TRIALS // 8)
        for function, trial in trials:
            chosen[(function * MAX_TRIALS + trial) // 8] |= 1 << trial % 8
        plan = struct.pack("<4I", self.options.seed % 2**32, self.options.trials, self.stack_shift, traces) + chosen
        with self.elf.open("r+b") as file:
            file.seek(file.read().index(PLAN_MARK) + len(PLAN_MARK))
            file.write(plan)
        try:
            return runner.execute(self.elf, self.lane, SECONDS), ""
        except Failure as failure:
            return failure.output, what_went_wrong(failure)

    def run(self, trials: list[Trial], max_crashes: int) -> Outcomes:
        """After a crash, starts again with the next trial, or with the next function after too many."""
        outcomes: Outcomes = {}
        crashes: Counter[int] = Counter()
        while trials:
            output, problem = self._execute(trials)
            lines = re.findall(r"^([0-9a-f]{3}) ([0-9a-f]{3}) ?(.*)", output, re.M)
            ran = {(int(function, 16), int(trial, 16)): outcome for function, trial, outcome in lines}
            outcomes |= ran
            if not problem:
                break
            last = max(ran, default=trials[0])
            outcomes[last] = problem
            crashes[last[0]] += max_crashes if problem == "does not end" else 1
            trials = [trial for trial in trials if trial > last and crashes[trial[0]] < max_crashes]
        return outcomes

    def trace(self, trial: Trial) -> str:
        output, problem = self._execute([trial], traces=True)
        return "\n".join([line.strip() for line in output[8:].splitlines()] + [problem])


@dataclass
class Comparison:
    """One module on one lane. Its files go in `folder`."""

    source: Path
    lane: Lane
    options: Options
    folder: Path
    refused: dict[str, Verdict] = field(default_factory=dict)  # by new name: what the back end does not compile
    names: dict[str, str] = field(default_factory=dict)  # new name -> old
    called: list[str] = field(default_factory=list)  # new names, in the order of their numbers
    data_bytes: int = 0
    by_llc: Executable | None = None

    def _prepare(self) -> None:
        arguments = [self.lane.triple, data_layout(self.lane), "pin" if self.options.pins else "keep"]

        def make(path: Path) -> None:
            listing = call("env", preparer(), self.source, *arguments, path.parent, *self.refused)
            path.write_text(json.dumps({ir.name: ir.read_text() for ir in path.parent.glob("*.ll")} | {"": listing}))

        key = digest(preparer().name, self.source.read_bytes(), arguments, list(self.refused))
        try:
            files = json.loads(remembered(f"prepared-{key}.json", make).read_text())
        except Failure as failure:
            raise Skip(f"cannot be prepared: {failure}") from None
        size, *rows = (line.split(" ", 2) for line in files.pop("").splitlines())
        self.data_bytes = int(size[0])
        self.names = {new: old for _, new, old in rows}
        self.called = [new for action, new, _ in rows if action == "call"][:MAX_FUNCTIONS]
        for name, text in files.items():
            (self.folder / name).write_text(text)

    def _compile_subject(self, level: str) -> Path:
        (self.folder / level).mkdir(exist_ok=True)
        command = f"{self.options.backend} -O{level}"
        return runner.compile_ir(command, self.folder / "subject.ll", self.lane, self.folder / level, will_run=False)

    def _compile_what_can_be(self) -> dict[str, Path]:
        """The back end's object for each level. A function that it does not compile becomes a stub."""
        while True:
            self._prepare()
            try:
                return {level: self._compile_subject(level) for level in self.options.levels}
            except Failure as failure:
                found = re.search(r"status 1: .*error: (?:in function '(\w+)': )?(.*)", str(failure))
                is_refusal = found is not None and "internal error" not in str(failure)
                reason = f"refused: {found[2]}" if found and is_refusal else ""
                named = re.search(r"function '(\w+)'", str(failure))
                culprits = [named[1]] if named and named[1] in self.called else self.called
                for name in culprits:
                    self.refused[name] = Verdict(self.names[name], 0, reason, "" if reason else str(failure))
                if culprits is self.called:
                    self.called = []
                    return {}

    def _by_llc(self, name: str, levels: str) -> Path:
        """llc's object at the first of the levels that it survives."""
        for level in levels:
            try:
                return runner.compile_ir(llc(self.lane, level), self.folder / name, self.lane, self.folder)
            except Failure:
                continue
        raise Skip(f"llc fails on {name}")

    def _link(self, obj: Path, name: str, stack_shift: int = 0) -> Executable:
        script = self.folder / f"{name}.ld"
        layout = layout_for(self.lane)
        inputs = [self._by_llc("harness.ll", "02"), obj, *driver(self.lane), script]
        script.write_text(layout)
        try:
            elf = runner.link(inputs, self.lane, self.folder / f"{name}.elf", program=True)
        except Failure:  # a helper may be missing that only some of the functions call
            wanted = call("llvm-nm-22 --undefined-only --just-symbol-name", *inputs[:2]).split()
            missing = [symbol for symbol in wanted if symbol.isidentifier() and not symbol.startswith("differential_")]
            script.write_text(layout + "".join(f"PROVIDE({symbol} = differential_missing);\n" for symbol in missing))
            elf = runner.link(inputs, self.lane, self.folder / f"{name}.elf", program=True)
        return Executable(elf, self.lane, self.options, stack_shift)

    def _llc_build(self) -> Executable:
        self.by_llc = self.by_llc or self._link(self._by_llc("subject.ll", "2"), "llc")
        return self.by_llc

    def _screen(self) -> Outcomes:
        if self.data_bytes > MAX_DATA_BYTES:
            raise Skip("its globals are too large")
        attempts = min(MAX_TRIALS, 4 * MAX_DATA_BYTES // (self.data_bytes + 1) + 1)
        trials = [(function, trial) for function in range(len(self.called)) for trial in range(attempts)]
        subject = self._llc_build()
        screened = self._link(self._by_llc("screen.ll", "01"), "screen", stack_shift=0x1358).run(trials, MAX_CRASHES)
        optimised = subject.run(good_trials(screened), MAX_CRASHES)
        return screened | {trial: DISAGREEMENT for trial in good_trials(screened)
                           if optimised.get(trial) != screened[trial]}

    def _key(self) -> str:
        texts = [(self.folder / name).read_bytes() for name in ("screen.ll", "harness.ll")]
        support = driver(self.lane) + runner.runtime(self.lane.runtime_lane, True)
        return digest(texts, support, llc(self.lane, ""), self.lane, self.options.seed, self.options.trials, LAYOUT)

    def _reference(self) -> Outcomes:
        def make(path: Path) -> None:
            try:
                path.write_text(json.dumps(list(self._screen().items())))
            except Skip as skip:
                path.write_text(json.dumps(str(skip)))

        stored = json.loads(remembered(f"reference-{self._key()}.json", make).read_text())
        if isinstance(stored, str):
            raise Skip(stored)
        return {(function, trial): outcome for (function, trial), outcome in stored}

    def _explain(self, tested: Executable, trial: Trial, outcome: str) -> str:
        if not outcome.startswith("="):
            return f"trial {trial[1]} {outcome}"
        if not self.options.explains:
            return f"trial {trial[1]}"
        expected = self._llc_build().trace(trial)
        trace = tested.trace(trial)
        (tested.elf.parent / f"{tested.elf.stem}-{self.called[trial[0]]}.trace").write_text(trace)
        (tested.elf.parent / f"llc-{self.called[trial[0]]}.trace").write_text(expected)
        got, wanted = first_difference(trace, expected)
        return f"trial {trial[1]} gives '{got}', llc '{wanted}'"

    def _test(self, level: str, obj: Path, reference: Outcomes, verdicts: list[Verdict]) -> None:
        """Notes the differences in `verdicts`. Code that was right before is not run again."""
        was_right = CACHE / f"right-{digest(self._key(), obj.read_bytes())}"
        trials = good_trials(reference)
        if was_right.exists() or not trials:
            return
        tested = self._link(obj, f"O{level}")
        wrong = {trial: outcome for trial, outcome in tested.run(trials, 1).items() if outcome != reference[trial]}
        if wrong:  # the run-time library may have changed since the reference was made
            fresh = self._llc_build().run(list(wrong), MAX_CRASHES)
            wrong = {trial: outcome for trial, outcome in wrong.items()
                     if outcome != fresh.get(trial) or not outcome.startswith("=")}
        for trial, outcome in wrong.items():
            verdict = verdicts[trial[0]]
            if outcome.startswith("calls a helper"):
                verdict.skipped = "the back end " + outcome
            elif not verdict.difference:
                verdict.difference = f"-O{level}: {self._explain(tested, trial, outcome)}"
        if not wrong:
            was_right.touch()

    def _compare(self, objects: dict[str, Path]) -> list[Verdict]:
        reference = self._reference()
        verdicts = [Verdict(self.names[name]) for name in self.called]
        for (function, _), outcome in reference.items():
            if outcome.startswith("="):
                verdicts[function].trials += 1
            else:
                verdicts[function].rejected[outcome] += 1
        for verdict in verdicts:
            verdict.skipped = "" if verdict.trials else (verdict.rejected.most_common(1) or [("crashes", 0)])[0][0]
        for level, obj in objects.items():
            self._test(level, obj, reference, verdicts)
        return verdicts

    def verdicts(self) -> list[Verdict]:
        """One for each function that the module defines."""
        try:
            objects = self._compile_what_can_be()
            verdicts = self._compare(objects) if self.called else []
        except Skip as skip:
            if not self.names:
                raise Failure(str(skip)) from None
            verdicts = [Verdict(self.names[name], skipped=str(skip)) for name in self.called]
        others = [name for name in self.names if name not in self.called]
        return verdicts + [self.refused.get(name, Verdict(self.names[name], skipped="no caller can be made"))
                           for name in others]


def compare(source: Path, lane: Lane, options: Options, keep: Path | None = None) -> list[Verdict]:
    """With `keep`, the modules, executables and traces stay in that folder."""
    if keep:
        keep.mkdir(parents=True, exist_ok=True)
        return Comparison(source, lane, options, keep).verdicts()
    with tempfile.TemporaryDirectory() as scratch:
        return Comparison(source, lane, options, Path(scratch)).verdicts()


def summarise(verdicts: list[Verdict]) -> int:
    """Prints the counts, and returns the exit status."""
    different = sum(bool(verdict.difference) for verdict in verdicts)
    alike = [verdict for verdict in verdicts if not verdict.difference and not verdict.skipped]
    reasons = Counter(re.sub(r"(refused: [\w ]*\w).*", r"\1", verdict.skipped)
                      for verdict in verdicts if verdict.skipped and not verdict.difference)
    for reason, count in reasons.most_common():
        print(f"{count:6} skipped: {reason}")
    print(f"{len(verdicts)} functions: {len(alike)} alike in {sum(verdict.trials for verdict in alike)} trials, "
          f"{reasons.total()} skipped, {different} different")
    return int(different > 0 or not alike)
