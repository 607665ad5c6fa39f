// Hexagon's part of the MC bridge: packets and constant extenders.
#include "emit/mc/bridge.h"

#include <llvm/Support/TargetSelect.h>

// LLVM installs no header for these. They are stable within a major version, which the build pins.
namespace llvm {
class HexagonMCChecker;
class HexagonMCExpr : public MCTargetExpr {
  public:
    static HexagonMCExpr *create(const MCExpr *, MCContext &);
    void setMustExtend(bool);
};
class HexagonTargetStreamer : public MCTargetStreamer {
  public:
    void emitTargetAttributes(const MCSubtargetInfo &);
};
namespace HexagonMCInstrInfo {
void extendIfNeeded(MCContext &, const MCInstrInfo &, MCInst &, const MCInst &);
bool canonicalizePacket(const MCInstrInfo &, const MCSubtargetInfo &, MCContext &, MCInst &, HexagonMCChecker *, bool);
} // namespace HexagonMCInstrInfo
} // namespace llvm

namespace {

MCOperand lowerValue(MCContext &context, const McOperand &operand) {
    const MCExpr *value = operand.symbol ? symbolOf(context, operand) : MCConstantExpr::create(operand.value, context);
    HexagonMCExpr *wrapped = HexagonMCExpr::create(value, context);
    wrapped->setMustExtend(operand.modifier == MC_EXTENDED);
    return MCOperand::createExpr(wrapped);
}

void emitPacket(McEmitter &emitter, const MCSubtargetInfo &info, ArrayRef<McInsn> insns, uint32_t packetFlags) {
    MCContext &context = *emitter.context;
    MCInst packet;
    packet.setOpcode(emitter.opcodeIndex.find("BUNDLE"));
    packet.addOperand(MCOperand::createImm(packetFlags));
    for (const McInsn &insn : insns) {
        MCInst *member = context.createMCInst();
        if (!lower(emitter, insn, *member, lowerValue)) return;
        HexagonMCInstrInfo::extendIfNeeded(context, *emitter.instructions, packet, *member);
        packet.addOperand(MCOperand::createInst(member));
    }
    // Text keeps our order, so that an assembler, which does the same to it, pairs the same instructions.
    MCInst canonical = packet;
    if (!HexagonMCInstrInfo::canonicalizePacket(*emitter.instructions, info, context, canonical, nullptr, false) ||
        context.hadError())
        emitter.fail(Twine("internal error: MC refuses a packet that starts with ") + insns.front().opcode);
    else if (decodesWell(emitter, info, canonical, insns.front().opcode))
        emitter.streamer->emitInstruction(emitter.streamer->hasRawTextSupport() ? packet : canonical, info);
}

void writeAttributes(McEmitter &emitter) {
    static_cast<HexagonTargetStreamer *>(emitter.streamer->getTargetStreamer())
        ->emitTargetAttributes(*emitter.subtarget->info);
}

} // namespace

extern "C" const McBackend mc_hexagon_backend = {
    [] {
        LLVMInitializeHexagonTargetInfo(), LLVMInitializeHexagonTargetMC(), LLVMInitializeHexagonAsmParser(),
            LLVMInitializeHexagonDisassembler();
    },
    writeAttributes,
    [](McEmitter &, MCSymbol *) {},
    [](const McOptions &) {},
    [](McEmitter &) {},
    [](McEmitter &) {},
    emitPacket,
    [](McEmitter &emitter, const McInsn &insn, MCInst &out) { return lower(emitter, insn, out, lowerValue); },
    [](StringRef) { return 0u; },
    "$"};
