"""Finds the innermost loops of linked code, from its disassembly alone.

A backward branch need not close a loop, since blocks are moved out of line, so this builds the flow graph.
"""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from commands import call
from lanes import Lane

Graph = dict[int, set[int]]
_CONDITION = "(eq|ne|hs|lo|mi|pl|vs|vc|hi|ls|ge|lt|gt|le)"


@dataclass
class Issue:
    """A Hexagon packet or a Thumb instruction."""

    address: int
    encoding: bytes
    text: str


@dataclass
class MachineLoop:
    header: int
    addresses: set[int]
    path: list[Issue]  # one pass from the header; empty if there is more than one way round


@dataclass
class _Flow:
    targets: list[int]
    falls_through: bool
    is_indirect: bool = False


def _disassemble(elf: Path, lane: Lane) -> dict[str, dict[int, Issue]]:
    functions: dict[str, dict[int, Issue]] = {}
    issues: dict[int, Issue] = {}
    row = r"\s*([0-9a-f]+):" + (r"\t[0-9a-f ]{11}\t([0-9a-f]{8})" if lane.is_hexagon else r" ([0-9a-f ]+)\t") + "(.*)"
    for line in call(f"llvm-objdump-22 -d --mcpu={lane.cpu}", elf).splitlines():
        if found := re.fullmatch(r"[0-9a-f]+ <(.*)>:", line):
            issues = functions[found[1]] = {}
        elif (found := re.match(row, line)) and not found[3].startswith("."):
            encoding = b"".join(bytes.fromhex(word)[::-1] for word in found[2].split())
            text = re.sub(r"<[^<>\s]*>", "", found[3]).strip()
            if lane.is_hexagon and not text.startswith("{"):
                packet = next(reversed(issues.values()))
                packet.encoding += encoding
                packet.text += ";" + text
            else:
                issues[int(found[1], 16)] = Issue(int(found[1], 16), encoding, text)
    return functions


def _hexagon_flow(text: str) -> _Flow:
    flow = _Flow([int(target, 16) for target in re.findall(r"\bjump(?::n?t)? (0x[0-9a-f]+)", text)], True)
    for instruction in text.split(";"):
        flow.is_indirect |= bool(re.search(r"\bjumpr(:n?t)? r(?!31)", instruction))
        if re.search(r"\b(jumpr?|dealloc_return)\b", instruction) and "if (" not in instruction:
            flow.falls_through = False
    return flow


def _thumb_flow(text: str) -> _Flow:
    mnemonic, _, operands = text.partition("\t")
    mnemonic = mnemonic.removesuffix(".w")
    if re.fullmatch(rf"b{_CONDITION}?|cbn?z|le|letp|wls|wlstp\.\d+", mnemonic):
        return _Flow([int(re.findall(r"0x[0-9a-f]+", operands)[0], 16)], mnemonic != "b")
    if mnemonic.startswith(("bx", "tbb", "tbh")) or operands.startswith("pc,") or "pc}" in operands:
        returns = operands == "lr" or "pc}" in operands or "[sp" in operands
        return _Flow([], bool(re.search(_CONDITION + "$", mnemonic)), not returns)
    return _Flow([], mnemonic != "udf")


def _flow_graph(issues: dict[int, Issue], lane: Lane) -> Graph:
    graph: Graph = {}
    indirect = []
    for address, issue in issues.items():
        flow = _hexagon_flow(issue.text) if lane.is_hexagon else _thumb_flow(issue.text)
        graph[address] = set(flow.targets + [address + len(issue.encoding)] * flow.falls_through) & issues.keys()
        indirect += [address] * flow.is_indirect
    # Jump tables are not read. An indirect jump is taken to reach what nothing else does, up to the next such jump.
    reached = {min(issues)}.union(*graph.values())
    for address in issues.keys() - reached if indirect else ():
        graph[max((jump for jump in indirect if jump < address), default=indirect[0])].add(address)
    if lane.is_hexagon:
        _add_loop_ends(graph, issues)
    return graph


def _add_loop_ends(graph: Graph, issues: dict[int, Issue]) -> None:
    """An endloop names no target: it goes to the one that was last set up on the way to it."""
    for address, issue in issues.items():
        for level, start in re.findall(r"loop([01])\((0x[0-9a-f]+)", issue.text):
            pending, seen = list(graph[address]), set(graph[address])
            for at in pending:
                if re.search(f":endloop0?{level}", issues[at].text):
                    graph[at].add(int(start, 16))
                elif f"loop{level}(" not in issues[at].text:
                    pending += graph[at] - seen
                    seen |= graph[at]


def _retreating_edges(graph: Graph, entry: int) -> tuple[Graph, set[int]]:
    """For each target, the sources of the edges that a depth-first walk finds going back; and all that it reaches."""
    sources: Graph = defaultdict(set)
    stack, seen, unfinished = [(entry, iter(sorted(graph[entry])))], {entry}, {entry}
    while stack:
        address, successors = stack[-1]
        successor = next(successors, None)
        if successor is None:
            unfinished.remove(stack.pop()[0])
        elif successor in unfinished:
            sources[successor].add(address)
        elif successor not in seen:
            seen.add(successor)
            unfinished.add(successor)
            stack.append((successor, iter(sorted(graph[successor]))))
    return sources, seen


def _only_path(graph: Graph, header: int, body: set[int]) -> list[int]:
    if any(len(graph[address] & body) != 1 for address in body):
        return []
    path = [header]
    while len(path) < len(body):
        path += graph[path[-1]] & body
    return path


def _last_branch_back(graph: Graph, loop: MachineLoop) -> int:
    return max(address for address in loop.addresses if min(graph[address] & loop.addresses) <= address)


def _innermost_loops(issues: dict[int, Issue], lane: Lane) -> list[MachineLoop]:
    graph, entry = _flow_graph(issues, lane), min(issues)
    latches, reached = _retreating_edges(graph, entry)
    predecessors: Graph = defaultdict(set)
    for address in reached:
        for successor in graph[address]:
            predecessors[successor].add(address)
    loops = []
    for header, sources in latches.items():
        body, pending = sources | {header}, list(sources - {header})
        for address in pending:
            pending += predecessors[address] - body
            body |= predecessors[address]
        if entry == header or entry not in body:  # or else the cycle has a second way in
            path = [issues[address] for address in _only_path(graph, header, body)]
            loops.append(MachineLoop(header, body, path))
    innermost = [loop for loop in loops if not any(other.addresses < loop.addresses for other in loops)]
    return sorted(innermost, key=lambda loop: _last_branch_back(graph, loop))


def find_loops(elf: Path, lane: Lane, functions: set[str]) -> dict[str, list[MachineLoop]]:
    """The innermost loops of these functions, in the order of their last branches back."""
    code = _disassemble(elf, lane)
    return {name: _innermost_loops(code[name], lane) for name in code if name in functions}
