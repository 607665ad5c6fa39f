// What the meter's models share: LLVM's tables for one core, and the state of the stream that is being timed.
#pragma once

#include "inspect/meter/log.h"

#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCDisassembler/MCDisassembler.h"
#include "llvm/MC/MCExpr.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCInstrItineraries.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/MCTargetOptions.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/TargetSelect.h"
#include <cinttypes>
#include <cstdio>
#include <map>
#include <vector>

using namespace llvm;

using Cycle = int64_t;

struct Access { // one register unit that an instruction reads or writes
    unsigned unit, schedClass, operand;
    int latency;      // Thumb: of a write, or how much earlier than usual a read needs its value
    unsigned writeId; // Thumb writes: names the result for forwarding
};

struct Claim { // on any one of some pipes
    std::vector<unsigned> pipes;
    int cycles;
};

struct Issue { // a Hexagon packet or a Thumb instruction
    uint64_t address = 0, size = 0;
    LoggedSite *site = nullptr;
    LoggedEdge *lastEdge = nullptr;
    bool mayCall = false, mayReturn = false, mayJump = false;
    std::vector<Access> reads, writes;
    bool endsLoop = false, mustAlign = false;
    bool vectorLoad = false, vectorStore = false;
    bool extracts = false, sharesBank = false; // Hexagon
    Cycle lastIssued = 0;
    std::vector<Claim> claims; // Thumb from here on
    unsigned elementBytes = 0;
    int blocking = 1, slots = 1;
    bool pairs = false, control = false, branches = false;
    bool leadsChain = false, joinsChain = false, beginsGroup = false, endsGroup = false;
    int takenOdds = 0; // from 0 to 3, for a core that predicts branches
    uint64_t lastTarget = 0;
};

struct Producer {
    Cycle issued = -1000;
    Access write{};
};

struct Model {
    const char *cpus; // a pattern; the tables are those of the CPU that it matches
    void (*describe)(const MCInst &inst, Issue &issue);
    void (*time)(Issue &issue);
    // Cycles that are lost when control goes from the last issue of a translated block to an address.
    int (*follow)(Issue &from, uint64_t to);
};

inline const Target *target;
inline std::unique_ptr<MCRegisterInfo> regs;
inline std::unique_ptr<MCAsmInfo> asmInfo;
inline std::unique_ptr<MCSubtargetInfo> cpu;
inline std::unique_ptr<MCInstrInfo> instrs;
inline std::unique_ptr<MCContext> context;
inline InstrItineraryData itineraries;

inline std::vector<Producer> producers;
inline Cycle now; // the first cycle at which the next instruction may issue
inline Issue *last;

// Of a wait from one cycle until another, only what lies beyond `now` is lost. Returns the second.
inline Cycle stall(const Issue &issue, Stall cause, Cycle from, Cycle until) {
    issue.site->stalls[cause] += std::max(until, now) - std::max(from, now);
    return until;
}

// Matching is slow. Names come from LLVM's tables, so their addresses tell them apart.
inline bool matches(const char *pattern, StringRef name) {
    static auto &compiled = *new std::map<const char *, Regex>;
    static auto &answers = *new std::map<std::pair<const char *, const char *>, bool>;
    auto [answer, isNew] = answers.try_emplace({pattern, name.data()});
    if (isNew) answer->second = compiled.try_emplace(pattern, pattern).first->second.match(name);
    return answer->second;
}

inline bool isNamed(const MCOperand &operand, StringRef name) {
    return operand.isReg() && regs->getName(operand.getReg()) == name;
}

inline void addUnits(std::vector<Access> &list, MCRegister reg, Access access) {
    for (auto unit : regs->regunits(reg)) {
        access.unit = static_cast<unsigned>(unit);
        list.push_back(access);
    }
}
