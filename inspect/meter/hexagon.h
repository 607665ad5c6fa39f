// The model of a Hexagon, whose latencies are those of MC's itineraries for the core.
#pragma once

#include "tables.h"

constexpr int kHexagonTakenBranch = 1, kBankRow = 32;
constexpr int kVectorToScalar = 15; // packets for HVX data to reach the scalar core

inline void flatten(const MCInst &bundle, std::vector<const MCInst *> &out) {
    for (const MCOperand &op : bundle) {
        if (!op.isInst()) continue;
        const MCInst *inst = op.getInst();
        if (inst->size() && inst->getOperand(0).isInst()) flatten(*inst, out); // a duplex
        else out.push_back(inst);
    }
}

inline bool isForwardedInPacket(ArrayRef<const MCInst *> members, const MCInst *reader, unsigned operand) {
    MCRegister reg = reader->getOperand(operand).getReg();
    StringRef name = instrs->getName(reader->getOpcode());
    bool readsNew = regs->getName(reg)[0] == 'P'            ? matches("[tf]new|newi[tf]", name)
                    : matches("storer[bhi]new|_new_", name) ? operand + 1 == reader->size()
                                                            : name.contains("_jumpnv") && operand == 0;
    for (const MCInst *other : members)
        if (other != reader && instrs->get(other->getOpcode()).hasDefOfPhysReg(*other, reg, *regs) &&
            (readsNew || matches("_(cur|tmp)_", instrs->getName(other->getOpcode()))))
            return true;
    return false;
}

// Whether both are scalar loads at one base, from different rows of one bank.
inline bool shareBank(const MCInst *one, const MCInst *other) {
    for (const MCInst *inst : {one, other})
        if (!matches("^(L2_loadr.*|SL[12]_loadr.*)_io$", instrs->getName(inst->getOpcode()))) return false;
    int64_t first = 0, second = 0;
    one->getOperand(2).getExpr()->evaluateAsAbsolute(first), other->getOperand(2).getExpr()->evaluateAsAbsolute(second);
    return one->getOperand(1).getReg() == other->getOperand(1).getReg() && first != second &&
           (first - second) % kBankRow == 0;
}

inline void describePacket(const MCInst &bundle, Issue &packet) {
    packet.endsLoop = bundle.getOperand(0).getImm() & 3;
    std::vector<const MCInst *> members;
    flatten(bundle, members);
    for (const MCInst *inst : members) {
        const MCInstrDesc &desc = instrs->get(inst->getOpcode());
        StringRef name = instrs->getName(inst->getOpcode());
        bool temporary = name.contains("_tmp_"), vector = name.starts_with("V6_");
        packet.vectorLoad |= vector && desc.mayLoad();
        packet.vectorStore |= vector && desc.mayStore();
        for (const MCInst *other : members) packet.sharesBank |= shareBank(inst, other);
        packet.extracts |= name == "V6_extractw";
        packet.mayCall |= desc.isCall(), packet.mayJump |= desc.isBranch();
        packet.mayReturn |= matches("^(L[46]_return|SL2_return|SL2_jumpr31)", name) ||
                            (name.starts_with("J2_jumpr") && isNamed(inst->getOperand(inst->size() - 1), "R31"));
        for (unsigned i = 0; i < inst->size(); i++) {
            if (!inst->getOperand(i).isReg()) continue;
            MCRegister reg = inst->getOperand(i).getReg();
            Access access{0, desc.getSchedClass(), i, 0, 0};
            if (i < desc.getNumDefs()) {
                if (!(temporary && i == 0)) addUnits(packet.writes, reg, access);
            } else if (!isForwardedInPacket(members, inst, i)) {
                addUnits(packet.reads, reg, access);
            }
        }
    }
    packet.mustAlign = !packet.vectorLoad && !packet.vectorStore;
}

inline void timePacket(Issue &packet) {
    Cycle at = now;
    for (const Access &read : packet.reads) {
        const Producer &from = producers[read.unit];
        unsigned latency =
            itineraries.getOperandLatency(from.write.schedClass, from.write.operand, read.schedClass, read.operand)
                .value_or(1);
        at = std::max<Cycle>(at, from.issued + (latency + 1) / 2); // two core cycles to a packet
    }
    stall(packet, STALL_INPUT, now, at);
    at = stall(packet, STALL_MEMORY, at, at + packet.sharesBank);
    at = stall(packet, STALL_LONG, at, at + (packet.extracts ? kVectorToScalar : 0));
    for (const Access &write : packet.writes) producers[write.unit] = {at, write};
    packet.lastIssued = at;
    now = at + 1;
}

inline int followPacket(Issue &from, uint64_t to) {
    return to == from.address + from.size || from.endsLoop ? 0 : kHexagonTakenBranch;
}
