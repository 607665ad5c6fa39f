"""Checks a test program: builds it under one setting, runs it and compares what it prints."""

from __future__ import annotations

import argparse
import re
import shlex
import shutil
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from pathlib import Path

import runner
from commands import BUILD, RUNTIME, Failure, digest
from lanes import Lane

CASES = RUNTIME / "cases.c"


@dataclass(frozen=True)
class Program:
    sources: tuple[Path, ...]  # for the back end under test
    clang_sources: tuple[Path, ...] = ()  # for clang, with BY_CLANG defined
    c_flags: str = ""
    has_cases: bool = False  # main() comes from runtime/cases.c
    is_workload: bool = False
    traced_case: str = ""

    def clang_units(self) -> list[tuple[Path, str]]:
        """What clang compiles, with the flags for each."""
        units = [(source, self.c_flags + " -DBY_CLANG") for source in self.clang_sources]
        return units + [(CASES, shlex.quote(f'-DTRACED_CASE="{self.traced_case}"'))] * self.has_cases


@dataclass(frozen=True)
class Setting:
    backend: str
    lane: Lane
    clang_level: str = "2"
    backend_level: str = "2"
    backend_flags: str = ""
    via_assembly: bool = False

    @property
    def command(self) -> str:
        return f"{self.backend} -O{self.backend_level} {self.backend_flags}".strip()

    @property
    def clang_flags(self) -> str:
        # clang -O0 marks functions optnone, which would undo the back end's own level.
        optimise_later = self.clang_level == "0" and self.backend_level != "0"
        return f"-O{self.clang_level}" + " -Xclang -disable-O0-optnone" * optimise_later

    def __str__(self) -> str:
        return f"{self.lane.name} {self.clang_level}:{self.backend_level} {self.backend_flags}".strip()


def level_pairs(text: str) -> list[tuple[str, str]]:
    if not re.fullmatch(r"[0-3sz]:[0-3](,[0-3sz]:[0-3])*", text):
        raise argparse.ArgumentTypeError(f"'{text}' is not a list of CLANG:BACKEND levels, such as 0:0,s:2")
    return [(pair[0], pair[2]) for pair in text.split(",")]


def native_output(program: Program, timeout: float = 60) -> str:
    """What the program prints when it is built for this machine."""
    units = [(source, program.c_flags) for source in program.sources] + program.clang_units()
    return runner.native_output(units, timeout)


def first_difference(output: str, expected: str) -> tuple[str, str]:
    pairs = zip_longest(output.splitlines(), expected.splitlines(), fillvalue="(nothing)")
    return next(((got, wanted) for got, wanted in pairs if got != wanted), ("", ""))


@dataclass
class Trial:
    """One program under one setting. Its files stay in `folder` unless they are discarded."""

    program: Program
    setting: Setting
    folder: Path
    ir_files: list[Path] = field(default_factory=list)
    objects: list[Path] = field(default_factory=list)

    @staticmethod
    def start(program: Program, setting: Setting, folder: Path | None = None) -> Trial:
        folder = folder or BUILD / "runs" / f"{program.sources[0].stem}-{setting.lane.name}-{digest(program, setting)}"
        folder.mkdir(parents=True, exist_ok=True)
        return Trial(program, setting, folder)

    def compile(self) -> None:
        setting = self.setting
        for source in self.program.sources:
            self.ir_files.append(runner.to_ir(source, setting.lane, f"{setting.clang_flags} {self.program.c_flags}"))
            job = (setting.command, self.ir_files[-1], setting.lane, self.folder)
            obj = runner.compile_ir_via_assembly(*job) if setting.via_assembly else runner.compile_ir(*job)
            self.objects.append(obj)

    def link(self, name: str = "a.elf") -> Path:
        lane = self.setting.lane
        others = [runner.compile_with_clang(source, lane, flags) for source, flags in self.program.clang_units()]
        return runner.link(self.objects + others, lane, self.folder / name, program=not self.program.is_workload)

    def compare(self, output: str, expected: str) -> None:
        if output != expected:
            got, wanted = first_difference(output, expected)
            raise Failure(f"printed '{got}', expected '{wanted}'", output)

    def explain(self, failure: Failure, expected: str) -> str:
        """The failure, with what is needed to look into it."""
        lines = [str(failure)]
        if self.program.has_cases and (self.folder / "a.elf").exists() and failure.output:
            lines += self._explain_cases(failure.output, expected)
        lines += [f"{self.setting.command} {self.setting.lane.backend} {ir}" for ir in self.ir_files]
        lines += [f"files kept in {self.folder}"] * any(self.folder.iterdir())
        return "\n    ".join(lines)

    def _explain_cases(self, output: str, expected: str) -> list[str]:
        printed = output.splitlines()
        wrong = [wanted.split()[0] for got, wanted in zip(printed, expected.splitlines()) if got != wanted]
        if not wrong:
            return []
        lines = [f"wrong cases ({len(wrong)}): {' '.join(wrong[:20])}"]
        traced = replace(self, program=replace(self.program, traced_case=wrong[0]))
        try:
            trace = runner.execute(traced.link("trace.elf"), self.setting.lane, timeout=10)
        except Failure as failure:
            trace = failure.output
        got, wanted = first_difference(trace, native_output(traced.program))
        return lines + [f"{wrong[0]} gives  {got}", f"{'expected':>{len(wrong[0]) + 6}}  {wanted}"] * (got != wanted)

    def discard(self) -> None:
        shutil.rmtree(self.folder)


def is_right(title: str, program: Program, expected: str, setting: Setting, timeout: float) -> bool:
    """Builds and runs the program. A failure is printed, and its files are kept."""
    trial = Trial.start(program, setting)
    try:
        trial.compile()
        trial.compare(runner.execute(trial.link(), setting.lane, timeout), expected)
    except Failure as failure:
        print(f"{title} {setting}: FAILS: {trial.explain(failure, expected)}\n", end="", flush=True)
        return False
    trial.discard()
    return True
