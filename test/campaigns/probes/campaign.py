"""Compares a back end's build of some probes with a reference build, and names each subject that fails."""

from __future__ import annotations

import argparse
import json
import re
import tempfile
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Protocol

import runner
from command_line import add_backend, positive
from commands import BUILD, Failure, digest, remembered, text_with_headers
from lanes import Lane
from probes.build import Build, Harness, Outcomes, is_hash
from probes.probe import Probe

SHOWN_WORDS = 8
# A back end that hangs is stopped once for each cut of its batch, so the limit follows the size.
COMPILE_SECONDS = 5
IR_BYTES_PER_SECOND = 20000


class Language(Protocol):
    """How one kind of probe becomes IR for the back end, and an object to compare with."""

    @property
    def is_native(self) -> bool: ...

    def ir_of(self, probes: list[Probe], batch: list[Probe]) -> str: ...

    def compile_reference(self, probes: list[Probe], folder: Path) -> Path: ...

    def reference_key(self) -> object: ...


def add_arguments(parser: argparse.ArgumentParser, lanes: list[str], trials: int) -> None:
    add = parser.add_argument
    add_backend(parser)
    add("--lane", choices=lanes, default=lanes[0], metavar="LANE", help=f"{', '.join(lanes)} (default: the first)")
    add("--trials", type=positive, default=trials, help="calls of each function (default %(default)s)")
    add("--explain", type=int, default=5, metavar="N", help="show the values of the first N differences (default 5)")


def first_wrong_trial(trace: str, expected: str) -> list[str]:
    """Its inputs, and the output around the first wrong word."""
    inputs: list[str] = []
    for line, wanted in zip(trace.splitlines(), expected.splitlines()):
        words, wanted_words = line.split()[1:], wanted.split()[1:]
        if line.startswith("in"):
            inputs.append(f"{f'in[{len(inputs)}]':>12}  {' '.join(words[:SHOWN_WORDS])}")
        elif line == wanted:
            inputs = []
        else:
            start = next((at for at, pair in enumerate(zip(words, wanted_words)) if pair[0] != pair[1]), 0) // 4 * 4
            return inputs + [f"{title:>12}  {' '.join(row[start:start + SHOWN_WORDS])}"
                             for title, row in ((f"out+{4 * start}", words), ("expected", wanted_words))]
    return []


@dataclass
class Campaign:
    title: str
    language: Language
    lane: Lane
    backend: str  # with its level and flags
    seed: int
    trials: int
    explanations: int  # that are still to be given
    verdicts: dict[str, str] = field(default_factory=dict)  # by subject

    def _reference_build(self, harness: Harness, folder: Path) -> Build:
        (folder / "reference").mkdir(exist_ok=True)
        return Build(harness, self.language.compile_reference, folder / "reference", self.language.is_native)

    def _expected(self, harness: Harness, folder: Path) -> Outcomes:
        def make(path: Path) -> None:
            path.write_text(json.dumps(self._reference_build(harness, folder).outcomes(harness.batch)))

        support = [text_with_headers(source) for source in harness.sources()]
        # A native build sees a lane only in the table, so lanes can share its results.
        key = digest(harness.batch if self.language.is_native else harness, support, self.language.reference_key())
        return json.loads(remembered(f"expected-{key}.json", make).read_text())

    def _tested_build(self, harness: Harness, folder: Path) -> Build:
        def compile_probes(probes: list[Probe], folder: Path) -> Path:
            ir = folder / f"{probes[0].name}.ll"
            ir.write_text(self.language.ir_of(probes, harness.batch))
            seconds = COMPILE_SECONDS + ir.stat().st_size // IR_BYTES_PER_SECOND
            runner.call_backend(f"{self.backend} {self.lane.backend} -filetype=obj", ir, ir.with_suffix(".o"), seconds)
            return ir.with_suffix(".o")

        return Build(harness, compile_probes, folder)

    def _keep_ir(self, probe: Probe, batch: list[Probe]) -> Path:
        folder = BUILD / "runs" / re.sub(r"\W+", "-", self.title)
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{probe.name}.ll").write_text(self.language.ir_of([probe], batch))
        return folder / f"{probe.name}.ll"

    def _explain(self, probe: Probe, tested: Build) -> list[str]:
        self.explanations -= 1
        reference = self._reference_build(tested.harness, tested.folder)
        reference.compile(tested.harness.batch)
        trace, expected = (build.execute([probe.name], traces=True)[0] for build in (tested, reference))
        return first_wrong_trial(trace, expected)

    def _report(self, probe: Probe, outcome: str, tested: Build) -> None:
        problem = "differs" if is_hash(outcome) else outcome
        self.verdicts[probe.subject] = problem.split(":")[0]
        lines = [f"{probe.subject}: {problem}; {self._keep_ir(probe, tested.harness.batch)}"]
        lines += self._explain(probe, tested) if is_hash(outcome) and self.explanations > 0 else []
        print("\n".join(lines), flush=True)

    def _judgeable(self, probes: list[Probe], expected: Outcomes) -> list[Probe]:
        for probe in probes:
            if not is_hash(expected[probe.name]) and probe.subject not in self.verdicts:
                self.verdicts[probe.subject] = "skipped"
                print(f"{probe.subject}: skipped: the reference {expected[probe.name]}", flush=True)
        return [probe for probe in probes if is_hash(expected[probe.name])]

    def _only_compile(self, probes: list[Probe], tested: Build) -> None:
        problems = tested.compile(probes)
        for probe in probes:
            self.verdicts.setdefault(probe.subject, "right")
            if probe.name in problems:
                self._report(probe, problems[probe.name], tested)

    def check(self, batch: list[Probe], chosen: list[Probe]) -> None:
        """The reference covers the whole batch, so that every choice from it shares the cache."""
        harness = Harness(batch, self.lane, self.seed, self.trials)
        with tempfile.TemporaryDirectory() as scratch:
            if not self.lane.is_emulated:
                self._only_compile(chosen, self._tested_build(harness, Path(scratch)))
                return
            expected = self._expected(harness, Path(scratch))
            probes = self._judgeable(chosen, expected)
            tested = self._tested_build(harness, Path(scratch))
            outcomes = tested.outcomes(probes) if probes else {}
            for probe in probes:
                is_right = outcomes[probe.name] == expected[probe.name]
                if self.verdicts.setdefault(probe.subject, "right") in ("right", "skipped") and not is_right:
                    self._report(probe, outcomes[probe.name], tested)

    def check_all(self, probes: Iterable[Probe], batch_size: int) -> None:
        """The probes are drawn a batch at a time."""
        remaining = iter(probes)
        while batch := list(islice(remaining, batch_size)):
            self.check(batch, batch)

    def summarise(self) -> bool:
        """Prints the counts, and says whether all is well."""
        if not self.verdicts:
            raise Failure("nothing was chosen")
        counts = Counter(self.verdicts.values())
        right = counts.pop("right", 0)
        others = "".join(f"; {verdict}: {count}" for verdict, count in counts.most_common())
        verdict = "right" if self.lane.is_emulated else "compiled, and not run"
        print(f"{self.title}: {right}/{len(self.verdicts)} {verdict}{others}", flush=True)
        return right > 0 and set(counts) <= {"skipped"}
