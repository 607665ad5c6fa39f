"""What MC's itineraries say of an instruction on one core. It has no kinds and no figures for a core to name."""

from __future__ import annotations

from ...generator.cores import Timing
from ...generator.instructions import Facts, Instruction

# The bits of MC's itineraries, and the sets of the four vector units that each stands for.
UNIT_SETS = {0x40: 1, 0x80: 2, 0x100: 4, 0x200: 8, 0x800: 3, 0x1000: 12, 0x2000: 15}
PIPES = {0x20: "PIPE_VECTOR_STORE", 0x400: "PIPE_VECTOR_LOAD"}
SLOTS = 0xf
# The traits that may not share a packet with each trait. The relation is symmetric.
EXCLUDES = {
    "STORE": ["LONE_STORE"], "LONE_STORE": ["STORE"], "SATURATES": ["SETS_UP_LOOP"],
    "SETS_UP_LOOP": ["SATURATES", "LONE_BRANCH"], "JUMP": ["LONE_BRANCH"], "ALONE": ["ENDS_LOOP"],
    "LONE_BRANCH": ["JUMP", "LONE_BRANCH", "SETS_UP_LOOP"],
}
# When an operand that MC does not have is needed.
EARLY_STAGE = 1


def _vector_usage(stages: list[int]) -> dict[str, object]:
    found: dict[str, object] = {}
    for stage in stages:
        if stage in PIPES:
            found.update(pipe=PIPES[stage], pipe_cycles=1)
        elif stage <= SLOTS:
            found["other_slots"] = stage
        else:
            found["unit_sets"] = sum(1 << units for bit, units in UNIT_SETS.items() if stage & bit)
    return found


def time(instruction: Instruction, facts: Facts) -> Timing:
    """The first stage of an itinerary has the issue slots, and the others what else it takes."""
    own = facts[instruction.facts["name"]]
    excludes = [f"TRAIT_{other}" for trait in instruction.traits
                for other in EXCLUDES.get(trait.removeprefix("TRAIT_"), [])]
    usage = {"slots": own["stages"][0], "cycles": 1,
             "traits": " | ".join(instruction.traits) or 0, "excludes": " | ".join(excludes) or 0}
    if own["name"].startswith("V6_"):
        usage.update(_vector_usage(own["stages"][1:]))
    return Timing(usage, [EARLY_STAGE if operand.mc_index is None else own["operands"][operand.mc_index]["cycle"]
                          for operand in instruction.operands])
