// The models of a Cortex-M4 and a Cortex-M33, which issue one instruction at a time. LLVM has one table for both.
#pragma once

#include "thumb.h"

constexpr unsigned kFloatPipe = 0;

inline bool isSingleAccess(const Thumb &thumb) {
    return thumb.accessesMemory() && matches("^(t2?(LDR|STR)[^D]|V(LDR|STR)S)", thumb.name);
}

inline int movedWords(const Thumb &thumb) {
    return thumb.hasList() ? thumb.listedWords() : matches("^(t2|V)(LDR|STR)D", thumb.name) ? 2 : 1;
}

// Returns the latency of its results.
inline int describeArithmetic(const Thumb &thumb, Issue &issue) {
    StringRef name = thumb.name;
    int latency = thumb.longestLatency();
    issue.pairs = name == "t2IT";
    if (thumb.isDivide()) return issue.blocking = kDivide;
    if (name[0] != 'V' || thumb.accessesMemory()) return latency;
    if (matches("^V(DIV|SQRT)", name)) issue.claims = {{{kFloatPipe}, latency}}; // integer work goes on beside it
    else issue.claims = {{{kFloatPipe}, issue.blocking = matches("^VMOV(RRD|DRR)", name) ? 2 : latency}};
    return latency + matches("^V(ADD|SUB|N?MUL|N?ML|FN?M|CVT|[SU]ITO|TO[SU]I)", name);
}

inline void describeOnM33(const MCInst &inst, Issue &issue) {
    Thumb thumb = lookUp(inst);
    describeKind(thumb, issue);
    int latency = describeArithmetic(thumb, issue);
    if (thumb.accessesMemory()) latency = (issue.blocking = movedWords(thumb)) + 1;
    describeRegisters(thumb, latency, issue);
}

// The last inputs that are registers make the address.
inline void needAddressEarly(const Thumb &thumb, Issue &issue) {
    unsigned stored = !thumb.desc.mayStore() ? 0 : thumb.name.starts_with("t2STRD") ? 2 : 1;
    for (Access &read : issue.reads) read.latency = read.schedClass && read.operand >= stored;
}

// A single load takes a second cycle, unless the next instruction is a single access that can overlap it.
inline void describeOnM4(const MCInst &inst, Issue &issue) {
    Thumb thumb = lookUp(inst);
    describeKind(thumb, issue);
    int latency = describeArithmetic(thumb, issue);
    if (isSingleAccess(thumb)) {
        bool steps = matches("_(POST|PRE)$", thumb.name), isIndexed = matches("^(t2STR.?s|tSTR.?r)$", thumb.name);
        issue.blocking = 1 + (thumb.desc.mayLoad() ? steps : isIndexed);
        issue.leadsChain = thumb.desc.mayLoad() && !steps;
        issue.joinsChain = true;
        latency = 1;
    } else if (thumb.accessesMemory()) {
        issue.blocking = movedWords(thumb) + 1;
        latency = 1;
    }
    describeRegisters(thumb, latency, issue);
    if (thumb.accessesMemory() && !thumb.hasList()) needAddressEarly(thumb, issue);
}

// An IT folds onto a 16-bit instruction.
inline void timeInThreeStages(Issue &issue) {
    bool folds = issue.pairs && last && !lastWasPaired && last->size == 2;
    bool waits = last && last->leadsChain && !issue.joinsChain;
    // The cycle of waiting is the load's own.
    if (waits && !folds) last->site->stalls[STALL_LONG]++, last->site->cycles++, issue.site->cycles--;
    issueAt(issue, pipesReady(issue, inputsReady(issue, now - folds + waits)));
}
