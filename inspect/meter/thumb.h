// What the models of Cortex-M cores share: an instruction's registers, and waiting for them and for pipes.
#pragma once

#include "tables.h"

constexpr int kDivide = 7, kMostPipes = 64, kMostUnits = 4;

inline Cycle pipeFree[kMostPipes * kMostUnits];
inline uint64_t cachedLoopEnd;
inline bool lastWasPaired;

// A Thumb instruction, with what LLVM's tables say of it.
struct Thumb {
    const MCInst &inst;
    const MCInstrDesc &desc;
    StringRef name;
    unsigned schedClass;           // 0 if the tables have no timing for it
    const MCSchedClassDesc *sched; // and then null

    bool accessesMemory() const { return desc.mayLoad() || desc.mayStore(); }
    bool hasList() const { return matches("^(tPUSH|tPOP|t2?(LD|ST)M|V(LD|ST)M)", name); }
    bool isDivide() const { return matches("^t2[SU]DIV", name); }
    bool isGather() const { return matches("^MVE_V(LD|ST)R.*_(rq|qi)", name); } // or a scatter
    int lanes() const { return name.contains("8_") ? 16 : name.contains("16_") ? 8 : name.contains("32_") ? 4 : 2; }
    int listedWords() const { return (inst.size() - desc.getNumOperands() + 1) * (matches("^V..MD", name) ? 2 : 1); }
    unsigned timedWrites() const { return sched ? sched->NumWriteLatencyEntries : 0; }

    int longestLatency() const {
        int latency = 1;
        for (unsigned i = 0; i < timedWrites(); i++)
            latency = std::max<int>(latency, cpu->getWriteLatencyEntry(sched, i)->Cycles);
        return latency;
    }
};

inline Thumb lookUp(const MCInst &inst) {
    const MCSchedModel &model = cpu->getSchedModel();
    const MCInstrDesc &desc = instrs->get(inst.getOpcode());
    unsigned schedClass = desc.getSchedClass();
    while (model.getSchedClassDesc(schedClass)->isVariant())
        schedClass = cpu->resolveVariantSchedClass(schedClass, &inst, instrs.get(), model.getProcessorID());
    const MCSchedClassDesc *sched = model.getSchedClassDesc(schedClass);
    return {inst, desc, instrs->getName(inst.getOpcode()), sched->isValid() ? schedClass : 0,
            sched->isValid() ? sched : nullptr};
}

inline bool isWritten(const Thumb &thumb, unsigned operand) {
    const MCInstrDesc &desc = thumb.desc;
    bool listed = thumb.hasList() && operand + 1 >= desc.getNumOperands();
    bool optionalDef = operand < desc.getNumOperands() && desc.operands()[operand].isOptionalDef();
    return operand < desc.getNumDefs() || optionalDef || (listed && desc.mayLoad());
}

inline Access writeOf(const Thumb &thumb, unsigned operand, int latency) {
    bool core = matches("^(R[0-9]+|SP|LR)$", regs->getName(thumb.inst.getOperand(operand).getReg())), tied = false;
    for (unsigned i = 0; i < thumb.desc.getNumOperands(); i++)
        tied |= thumb.desc.getOperandConstraint(i, MCOI::TIED_TO) == static_cast<int>(operand);
    bool updatesBase = thumb.accessesMemory() && core && tied;
    unsigned writeId =
        operand < thumb.timedWrites() ? cpu->getWriteLatencyEntry(thumb.sched, operand)->WriteResourceID : 0;
    return {0, 0, operand, updatesBase ? 1 : latency, writeId};
}

inline void describeRegisters(const Thumb &thumb, int latency, Issue &issue) {
    unsigned useIndex = 0;
    for (unsigned i = 0; i < thumb.inst.size(); i++) {
        if (!thumb.inst.getOperand(i).isReg()) continue;
        MCRegister reg = thumb.inst.getOperand(i).getReg();
        bool written = isWritten(thumb, i);
        if (reg && written) addUnits(issue.writes, reg, writeOf(thumb, i, latency));
        if (reg && !written) addUnits(issue.reads, reg, {0, thumb.schedClass, useIndex, 0, 0});
        useIndex += !written;
    }
    for (MCPhysReg reg : thumb.desc.implicit_uses()) addUnits(issue.reads, reg, {0, 0, 0, 0, 0});
    for (MCPhysReg reg : thumb.desc.implicit_defs()) addUnits(issue.writes, reg, {0, 0, 0, 1, 0});
}

inline void describeKind(const Thumb &thumb, Issue &issue) {
    StringRef name = thumb.name;
    issue.elementBytes = matches("^MVE_V..RB", name) ? 1 : matches("^MVE_V..RH", name) ? 2 : 4;
    issue.mustAlign = matches("^MVE_V(LD|ST)R", name); // QEMU faults on the scalar cases itself
    issue.vectorLoad = matches("^MVE_VLD", name), issue.vectorStore = matches("^MVE_VST", name);
    issue.endsLoop = matches("^(t2LE|t2LEUpdate|MVE_LETP)$", name);
    issue.control = matches("^(t2IT|tB|tBcc|tCBN?Z)$", name);
    bool pops = thumb.desc.mayLoad() && any_of(thumb.inst, [](MCOperand each) { return isNamed(each, "PC"); }) &&
                (name == "tPOP" || any_of(thumb.inst, [](MCOperand each) { return isNamed(each, "SP"); }));
    issue.mayCall = thumb.desc.isCall() && name != "tSVC";
    issue.mayReturn = pops || name == "t2BXAUT" || (name.starts_with("tBX") && isNamed(thumb.inst.getOperand(0), "LR"));
    issue.mayJump = thumb.desc.mayAffectControlFlow(thumb.inst, *regs) && name != "tSVC";
}

// Flags reach a branch or an IT that issues beside their writer.
inline Cycle inputsReady(const Issue &issue, Cycle soonest) {
    Cycle at = soonest;
    for (const Access &read : issue.reads) {
        const Producer &from = producers[read.unit];
        int latency = from.write.latency - issue.control + read.latency;
        if (read.schedClass)
            latency -= cpu->getReadAdvanceCycles(cpu->getSchedModel().getSchedClassDesc(read.schedClass), read.operand,
                                                 from.write.writeId);
        at = std::max(at, from.issued + latency);
    }
    return stall(issue, STALL_INPUT, soonest, at);
}

inline Cycle &soonestFree(const Claim &claim) {
    return pipeFree[*std::min_element(claim.pipes.begin(), claim.pipes.end(),
                                      [](unsigned a, unsigned b) { return pipeFree[a] < pipeFree[b]; })];
}

inline Cycle pipesReady(const Issue &issue, Cycle soonest) {
    Cycle at = soonest;
    for (const Claim &claim : issue.claims) at = std::max(at, soonestFree(claim));
    return stall(issue, STALL_UNIT, soonest, at);
}

inline void issueAt(Issue &issue, Cycle at) {
    for (const Claim &claim : issue.claims) {
        Cycle &free = soonestFree(claim);
        free = std::max(free, at) + claim.cycles;
    }
    for (const Access &write : issue.writes) producers[write.unit] = {at, write};
    issue.lastIssued = at;
    lastWasPaired = at < now;
    issue.site->stalls[STALL_LONG] += issue.blocking - 1;
    now = at + issue.blocking;
}

// The core skips the `le` that it has cached.
inline bool skipsLoopEnd(const Issue &issue) { return issue.endsLoop && issue.address == cachedLoopEnd; }

// For a core that predicts nothing.
template <int penalty> int followBranch(Issue &from, uint64_t to) {
    bool isTaken = to != from.address + from.size, isFree = !isTaken || skipsLoopEnd(from);
    if (from.endsLoop) cachedLoopEnd = isTaken ? from.address : 0;
    lastWasPaired |= isTaken;
    return isFree ? 0 : penalty;
}
