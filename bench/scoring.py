"""Runs workloads as Lindy and as clang with llc build them, checks their results and compares them."""

from __future__ import annotations

import argparse
import functools
import json
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import runner
from commands import CACHE, HERE, RUNTIME, Failure, digest, remembered
from lanes import LANES, OTHER_CORES, Lane

Row = dict[str, Any]
SCORED_LANES = [name for name, lane in LANES.items() if lane.suites]
USUAL_LANES = [name for name in SCORED_LANES if LANES[name] not in OTHER_CORES]
FIGURES = ("cycles", "issued", "bytes")
LLC_WORKAROUNDS = ("-enable-pipeliner=false", "-hexagon-vector-combine=false",
                   "-enable-pipeliner=false -hexagon-vector-combine=false -slot1-store-slot0-load=false")


def add_scoring_arguments(parser: argparse.ArgumentParser, count_bytes: Callable[[Path], int],
                          flags: str = "") -> None:
    """The flags are for both back ends."""
    ours = parser.add_mutually_exclusive_group()
    ours.add_argument("--backend", help="an llc-style command, with any flags of its own")
    ours.add_argument("--cc", help="a clang-style command, which is given the C source in place of the IR")
    parser.add_argument("--lane", action="append", choices=SCORED_LANES)
    parser.add_argument("-O", dest="level", default="2", choices=list("0123sz"), help="clang's level (default 2)")
    parser.add_argument("--listing", action="store_true", help="print what ran, with cycles for each line")
    parser.add_argument("--summary", action="store_true", help="print only failures and means")
    parser.add_argument("--json", type=Path, help="also write every figure to this file")
    parser.set_defaults(count_bytes=count_bytes, backend_flags=flags)


def judged_side(options: argparse.Namespace) -> str:
    return "ours" if options.backend or options.cc else "llc"


def trial(command: str, obj: Path, lane: Lane, expected: str, options: argparse.Namespace) -> Row:
    """The figures of one object. A wrong result is a Failure."""
    with tempfile.TemporaryDirectory() as scratch:
        run = runner.measure(runner.link([obj], lane, Path(scratch) / "a.elf"), lane)
        if expected and run.output != expected:
            raise Failure(f"wrong result {run.output}, expected {expected}")
        return {"command": command, "cycles": run.cycles, "issued": run.issued, "bytes": options.count_bytes(obj),
                "result": run.output, "listing": runner.listing(run, lane) if options.listing else ""}


def best_of_llc(ir: Path, lane: Lane, expected: str, options: argparse.Namespace) -> Row:
    """llc's fastest right code. Where llc miscompiles, the pass to blame is switched off."""
    levels = ("-O2", "-O3") if options.level in "23" else (backend_level(options),)
    for workaround in ("", *LLC_WORKAROUNDS * lane.is_hexagon):
        right: dict[bytes, Row] = {}  # by object, which the two levels often share
        for level in levels:
            try:
                command = f"{runner.LLC} {level} {options.backend_flags} {workaround}".strip()
                obj = runner.compile_ir(command, ir, lane, CACHE)
                right[obj.read_bytes()] = right.get(obj.read_bytes()) or trial(command, obj, lane, expected, options)
            except Failure as failure:
                last = failure
        if right:
            return min(right.values(), key=lambda figures: figures["cycles"]) | {"workaround": workaround}
    raise last


@functools.cache
def fingerprint() -> str:
    """Changes whenever the files that measure do."""
    files = [HERE / name for name in ("scoring.py", "runner.py", "lanes.py")]
    files += sorted([*RUNTIME.iterdir(), *(HERE.parent / "inspect/meter").iterdir()])
    return digest([path.read_bytes() for path in files])


def remembered_llc(ir: Path, lane: Lane, expected: str, options: argparse.Namespace) -> Row:
    if options.listing:
        return best_of_llc(ir, lane, expected, options)
    kept = remembered(f"{ir.stem}-{lane.name}-{fingerprint()}.json",
                      lambda path: path.write_text(json.dumps(best_of_llc(ir, lane, expected, options))))
    return dict(json.loads(kept.read_text()))


def backend_level(options: argparse.Namespace) -> str:
    return f"-O{options.level if options.level.isdigit() else 2}"  # -Os and -Oz live in the IR


def try_ours(source: Path, ir: Path, lane: Lane, expected: str, options: argparse.Namespace) -> Row:
    with tempfile.TemporaryDirectory() as scratch:
        if options.cc:
            obj = runner.compile_c(options.cc, source, lane, f"-O{options.level}", Path(scratch))
        else:
            level = "" if " -O" in options.backend else " " + backend_level(options)
            obj = runner.compile_ir(f"{options.backend}{level} {options.backend_flags}", ir, lane, Path(scratch))
        return trial(options.cc or options.backend, obj, lane, expected, options)


def score(name: str, source: Path, lane: Lane, options: argparse.Namespace) -> Row:
    row: Row = {"lane": lane.name, "name": name}
    expected = runner.annotation(source, "expect")
    for side in dict.fromkeys(("llc", judged_side(options))):
        try:
            row["ir"] = str(ir := runner.to_ir(source, lane, f"-O{options.level}"))
            if side == "llc":
                row[side] = remembered_llc(ir, lane, expected, options)
                expected = row[side]["result"]
            else:
                row[side] = try_ours(source, ir, lane, expected, options)
        except Failure as failure:
            row[f"{side}_error"] = str(failure)
    return row


def describe(row: Row) -> str:
    errors = [f"{side} FAILS: {row[f'{side}_error']}" for side in ("llc", "ours") if f"{side}_error" in row]
    if errors:
        text = "; ".join(errors)
    elif "ours" in row:
        text = "  ".join(f"{f} {row['ours'][f]:>7}/{row['llc'][f]:<7} {row['ours'][f] / row['llc'][f]:.2f}"
                         for f in FIGURES)
    else:
        text = "  ".join(f"{f} {row['llc'][f]:>8}" for f in FIGURES) + f"  {row['llc']['result']}"
    if row.get("llc", {}).get("workaround"):
        text += f"  (llc is wrong without {row['llc']['workaround']})"
    for figures in (row[side] for side in ("llc", "ours") if side in row and row[side]["listing"]):
        text += f"\n\n== {figures['command']} {row['ir']}\n{'times':>8} {'cycles':>9}\n{figures['listing']}\n"
    return f"{row['lane']:8} {row['name']:30} {text}"


def summarise(title: str, rows: list[Row], judged: str) -> str:
    text = f"{title}: {sum(judged in row for row in rows)}/{len(rows)} right"
    both = [row for row in rows if "ours" in row and "llc" in row]
    if both:
        text += "; geometric means: " + ", ".join(
            f"{f} {geometric_mean(row['ours'][f] / row['llc'][f] for row in both):.3f}" for f in FIGURES)
        ratio, name = max((row["ours"]["cycles"] / row["llc"]["cycles"], row["name"]) for row in both)
        text += f"; worst cycles {ratio:.2f} ({name})"
    return text
