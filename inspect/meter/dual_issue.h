// The models of a Cortex-M7 and a Cortex-M85, which issue two instructions at a time, in order, and predict branches.
// LLVM's tables for these say when each result is ready and each input is needed, and which units it takes.
#pragma once

#include "thumb.h"

inline int slotsTaken; // in the cycle before `now`

inline void addUnitsOf(unsigned resource, Claim &claim) {
    const MCProcResourceDesc *pipe = cpu->getSchedModel().getProcResource(resource);
    for (unsigned unit = 0; unit < pipe->NumUnits; unit++)
        claim.pipes.push_back(pipe->SubUnitsIdxBegin ? pipe->SubUnitsIdxBegin[unit] * kMostUnits
                                                     : resource * kMostUnits + unit);
}

// A group's cycles include those of the members that the row names.
inline void claimUnits(const Thumb &thumb, Issue &issue) {
    if (!thumb.sched) return;
    ArrayRef uses(cpu->getWriteProcResBegin(thumb.sched), thumb.sched->NumWriteProcResEntries);
    for (const MCWriteProcResEntry &use : uses) {
        const MCProcResourceDesc *pipe = cpu->getSchedModel().getProcResource(use.ProcResourceIdx);
        ArrayRef members(pipe->SubUnitsIdxBegin, pipe->SubUnitsIdxBegin ? pipe->NumUnits : 0);
        Claim claim{{}, use.ReleaseAtCycle - use.AcquireAtCycle};
        for (const MCWriteProcResEntry &other : uses)
            if (is_contained(members, other.ProcResourceIdx)) claim.cycles -= other.ReleaseAtCycle;
        addUnitsOf(use.ProcResourceIdx, claim);
        if (claim.cycles > 0) issue.claims.push_back(claim);
    }
    issue.slots = std::min<int>(thumb.sched->NumMicroOps, 1);
    issue.beginsGroup = thumb.sched->BeginGroup, issue.endsGroup = thumb.sched->EndGroup;
}

inline void timeEachResult(const Thumb &thumb, Issue &issue) {
    for (Access &write : issue.writes)
        if (write.operand < std::min(thumb.timedWrites(), thumb.desc.getNumDefs()) && write.latency)
            write.latency = std::max<int>(cpu->getWriteLatencyEntry(thumb.sched, write.operand)->Cycles, 0);
}

inline void describeOnDualIssue(const MCInst &inst, Issue &issue) {
    Thumb thumb = lookUp(inst);
    describeKind(thumb, issue);
    claimUnits(thumb, issue);
    issue.control |= thumb.name == "t2Bcc";
    issue.branches = thumb.desc.mayAffectControlFlow(inst, *regs) || thumb.name == "tPOP";
    int latency = thumb.longestLatency(), held = thumb.isGather() ? latency = thumb.lanes() : 0;
    for (Claim &claim : issue.claims) claim.cycles = claim.cycles > 1 ? std::max(claim.cycles, held) : 1;
    if (matches("^V(DIV|SQRT)", thumb.name)) issue.claims.push_back({{0}, latency}); // the divider is not pipelined
    if (thumb.isDivide()) issue.blocking = latency = kDivide;
    if (thumb.hasList()) latency = issue.blocking = (thumb.listedWords() + 1) / 2;
    describeRegisters(thumb, latency, issue);
    if (!thumb.hasList() && !thumb.isGather()) timeEachResult(thumb, issue);
}

inline void timeOnDualIssue(Issue &issue) {
    if (skipsLoopEnd(issue)) return;
    int width = cpu->getSchedModel().IssueWidth;
    bool mayPair = slotsTaken + issue.slots <= width && !issue.beginsGroup && issue.blocking == 1;
    Cycle at = pipesReady(issue, inputsReady(issue, now - mayPair));
    slotsTaken = issue.endsGroup || issue.blocking > 1 ? width : (at < now ? slotsTaken : 0) + issue.slots;
    issueAt(issue, at);
}

// Each branch has a counter of two bits and its last target. One that is taken as predicted only ends its cycle.
inline int followPrediction(Issue &from, uint64_t to) {
    bool isTaken = to != from.address + from.size;
    int penalty = cpu->getSchedModel().MispredictPenalty;
    if (from.endsLoop) return followBranch<1>(from, to) ? penalty : 0;
    if (!isTaken && !from.branches) return 0;
    bool isRight = from.takenOdds >= 2 ? to == from.lastTarget : !isTaken;
    from.takenOdds = std::clamp(from.lastTarget ? from.takenOdds + (isTaken ? 1 : -1) : 2 * isTaken, 0, 3);
    if (isTaken) from.lastTarget = to;
    if (isTaken || !isRight) slotsTaken = cpu->getSchedModel().IssueWidth;
    return isRight ? 0 : penalty;
}
