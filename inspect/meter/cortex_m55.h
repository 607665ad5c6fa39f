// The model of a Cortex-M55.
#pragma once

#include "thumb.h"

constexpr int kStoreShadow = 2;

inline unsigned pipeNamed(StringRef name) { // release builds of LLVM drop the resource names
    for (unsigned op = 0; op < instrs->getNumOpcodes(); op++)
        if (instrs->getName(op) == name)
            return cpu->getWriteProcResBegin(cpu->getSchedModel().getSchedClassDesc(instrs->get(op).getSchedClass()))
                ->ProcResourceIdx;
    abort();
}

inline Claim choosePipes(const Thumb &thumb) {
    static const unsigned loadStorePipe = pipeNamed("MVE_VLDRWU32");
    Claim claim{{}, 1};
    for (unsigned i = 0; thumb.sched && i < thumb.sched->NumWriteProcResEntries; i++) {
        const MCWriteProcResEntry &use = cpu->getWriteProcResBegin(thumb.sched)[i];
        const MCProcResourceDesc *pipe = cpu->getSchedModel().getProcResource(use.ProcResourceIdx);
        if (pipe->SubUnitsIdxBegin && !claim.pipes.empty()) continue; // a group around a named pipe
        if (pipe->SubUnitsIdxBegin) claim.pipes.assign(pipe->SubUnitsIdxBegin, pipe->SubUnitsIdxBegin + pipe->NumUnits);
        else claim.pipes = {use.ProcResourceIdx};
        claim.cycles = use.ReleaseAtCycle;
    }
    bool vectorOrFloat = thumb.name.starts_with("MVE_V") || thumb.name[0] == 'V' || thumb.name[0] == 'F';
    if (!vectorOrFloat) claim.pipes.clear(); // the issue slot is the scalar pipe
    if (thumb.accessesMemory()) claim.pipes = {loadStorePipe};
    return claim;
}

// Fills in what the instruction holds and for how long. Returns the latency of its results.
inline int describeTimingOnM55(const Thumb &thumb, Issue &issue) {
    StringRef name = thumb.name;
    int latency = std::max(thumb.desc.mayLoad() && !name.starts_with("MVE_") ? 2 : 1, thumb.longestLatency());
    if (name == "tMUL") latency = 2; // as its 32-bit form
    Claim claim = choosePipes(thumb);
    if (name.starts_with("MVE_V") && claim.pipes.empty()) // a row that LLVM's table lacks
        claim = {{pipeNamed("MVE_VMULi32")}, latency = 2};
    if (thumb.isGather()) claim.cycles = latency = thumb.lanes();
    else if (latency > 4) claim.cycles = latency; // long FP operations are not pipelined
    if (!claim.pipes.empty()) issue.claims = {claim};
    if (thumb.isDivide()) issue.blocking = latency = kDivide;
    if (!thumb.hasList()) return latency;
    issue.blocking = (thumb.listedWords() + 1) / 2;
    return issue.blocking + 1;
}

inline void describeOnM55(const MCInst &inst, Issue &issue) {
    Thumb thumb = lookUp(inst);
    describeKind(thumb, issue);
    issue.pairs = issue.control || matches("^(tHINT|t(ADD|SUB)i[38]|tMOVi8|tMOVr|t[US]XT[BH])$", thumb.name);
    describeRegisters(thumb, describeTimingOnM55(thumb, issue), issue);
}

inline void timeOnM55(Issue &issue) {
    if (skipsLoopEnd(issue)) {
        lastWasPaired = true;
        return;
    }
    bool mayPair = last && !lastWasPaired && last->size == 2 && issue.size == 2 && last->blocking == 1 &&
                   issue.blocking == 1 && (last->pairs || issue.pairs);
    Cycle at = inputsReady(issue, now - mayPair);
    static const Issue *earlier[kStoreShadow];
    if (issue.vectorLoad && earlier[0] && earlier[0]->vectorStore)
        at = stall(issue, STALL_MEMORY, at, std::max(at, earlier[0]->lastIssued + kStoreShadow + 1));
    std::rotate(earlier, earlier + 1, std::end(earlier));
    earlier[kStoreShadow - 1] = &issue;
    issueAt(issue, pipesReady(issue, at));
}
