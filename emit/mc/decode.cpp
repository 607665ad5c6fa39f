// Holds each instruction against LLVM's disassembler, which knows the architecture's rules on operands and packets.
#include "emit/mc/bridge.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/MC/MCFixup.h>

static MCDisassembler::DecodeStatus decode(const MCDisassembler &disassembler, StringRef bytes, bool isPacket) {
    MCInst decoded;
    uint64_t size = 0;
    auto read = isPacket ? &MCDisassembler::getInstructionBundle : &MCDisassembler::getInstruction;
    auto status = (disassembler.*read)(decoded, size, arrayRefFromStringRef(bytes), 0, nulls());
    return size == bytes.size() ? status : MCDisassembler::Fail;
}

bool decodesWell(McEmitter &emitter, const MCSubtargetInfo &info, const MCInst &inst, const char *opcode) {
    const McSubtarget &subtarget = *emitter.subtarget;
    Decoder &decoder = emitter.decoders[&info];
    if (!decoder.disassembler)
        decoder.disassembler.reset(subtarget.target->createMCDisassembler(info, *emitter.context));
    SmallString<16> bytes;
    SmallVector<MCFixup, 4> fixups;
    emitter.encoder->encodeInstruction(inst, bytes, fixups, info);
    // The disassembler follows blocks of predicated instructions, so it has to see all of each.
    unsigned opened = subtarget.backend->blockLength(opcode);
    bool isNew = opened || decoder.inBlock || decoder.seen.insert(bytes).second;
    decoder.inBlock = opened ? opened : decoder.inBlock - !!decoder.inBlock;
    auto status = isNew ? decode(*decoder.disassembler, bytes, inst.size() > 1 && inst.getOperand(1).isInst())
                        : MCDisassembler::Success;
    if (status == MCDisassembler::Success) return true;
    emitter.fail(Twine("internal error: the disassembler finds ") + opcode +
                 (status == MCDisassembler::SoftFail ? " unpredictable" : " invalid") + ", in the bytes " +
                 toHex(bytes));
    return false;
}
