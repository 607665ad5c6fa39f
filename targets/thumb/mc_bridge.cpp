#include "targets/thumb/mc_bridge.h"

#include "emit/mc/bridge.h"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/TargetSelect.h>

namespace {

ARMTargetStreamer &armStreamer(McEmitter &emitter) {
    return *static_cast<ARMTargetStreamer *>(emitter.streamer->getTargetStreamer());
}

MCOperand lowerValue(MCContext &context, const McOperand &operand) {
    // The numbers of :upper16: and :lower16:, from a header that LLVM does not install.
    constexpr uint16_t upperHalf = MCSymbolRefExpr::FirstTargetSpecifier, lowerHalf = upperHalf + 1;
    if (!operand.symbol) return MCOperand::createImm(operand.value);
    const MCExpr *value = symbolOf(context, operand);
    if (operand.modifier == MC_WHOLE) return MCOperand::createExpr(value);
    return MCOperand::createExpr(
        MCSpecifierExpr::create(value, operand.modifier == MC_UPPER_HALF ? upperHalf : lowerHalf, context));
}

void emitDirective(McEmitter &emitter, const MCSubtargetInfo &info, StringRef name, const McOperand &operand) {
    if (name == MC_ARM_ALIGN) emitter.streamer->emitCodeAlignment(Align(operand.value), &info);
    else if (name == MC_ARM_BITS) armStreamer(emitter).emitInst(operand.value, isUInt<16>(operand.value) ? 'n' : 'w');
    else if (operand.symbol) emitter.streamer->emitValue(symbolOf(*emitter.context, operand), 4);
    else emitter.streamer->emitInt32(uint32_t(operand.value));
}

void emitEach(McEmitter &emitter, const MCSubtargetInfo &info, ArrayRef<McInsn> insns, uint32_t) {
    for (const McInsn &insn : insns) {
        MCInst lowered;
        if (*insn.opcode == '.') emitDirective(emitter, info, insn.opcode, insn.operands[0]);
        else if (lower(emitter, insn, lowered, lowerValue) && decodesWell(emitter, info, lowered, insn.opcode))
            emitter.streamer->emitInstruction(lowered, info);
    }
}

void configureParser(const McOptions &options) {
    constexpr StringRef name = "arm-implicit-it";
    cl::getRegisteredOptions().lookup(name)->addOccurrence(0, name,
                                                           options.implicit_blocks ? options.implicit_blocks : "arm");
}

unsigned blockLength(StringRef opcode) {
    return opcode == "t2IT" || opcode == "MVE_VPST" || opcode.starts_with("MVE_VPT") ? 4 : 0;
}

} // namespace

const McBackend mc_thumb_backend = {
    [] {
        LLVMInitializeARMTargetInfo(), LLVMInitializeARMTargetMC(), LLVMInitializeARMAsmParser(),
            LLVMInitializeARMDisassembler();
    },
    [](McEmitter &emitter) { armStreamer(emitter).emitSyntaxUnified(), armStreamer(emitter).emitCode16(); },
    [](McEmitter &emitter, MCSymbol *symbol) { armStreamer(emitter).emitThumbFunc(symbol); },
    configureParser,
    [](McEmitter &emitter) { mc_arm_cpu_attributes(&emitter); },
    [](McEmitter &emitter) { armStreamer(emitter).emitCurrentConstantPool(); },
    emitEach,
    [](McEmitter &emitter, const McInsn &insn, MCInst &out) { return lower(emitter, insn, out, lowerValue); },
    blockLength,
    nullptr};

void mc_arm_cpu_attributes(McEmitter *emitter) {
    armStreamer(*emitter).emitTargetAttributes(*emitter->subtarget->info);
    // MC names the unit by one that lacks half precision, and then refuses its own text.
    if (emitter->streamer->hasRawTextSupport() && mc_subtarget_has(emitter->subtarget, "fullfp16"))
        emitter->streamer->emitRawText(mc_subtarget_has(emitter->subtarget, "fp64")
                                           ? "\t.fpu\tfp-armv8-fullfp16-d16"
                                           : "\t.fpu\tfp-armv8-fullfp16-sp-d16");
}
void mc_arm_attribute(McEmitter *emitter, unsigned tag, unsigned value) {
    armStreamer(*emitter).emitAttribute(tag, value);
}

void mc_arm_unwind_begin(McEmitter *emitter) { armStreamer(*emitter).emitFnStart(); }
void mc_arm_unwind_gap(McEmitter *emitter, uint32_t bytes) { armStreamer(*emitter).emitPad(bytes); }
void mc_arm_unwind_refuse(McEmitter *emitter) { armStreamer(*emitter).emitCantUnwind(); }
void mc_arm_unwind_end(McEmitter *emitter) { armStreamer(*emitter).emitFnEnd(); }

void mc_arm_unwind_saved(McEmitter *emitter, const char *const *registers, uint32_t count, bool are_floating) {
    SmallVector<MCRegister> list;
    for (const char *name : ArrayRef(registers, count)) list.push_back(emitter->registerIndex.find(name));
    armStreamer(*emitter).emitRegSave(list, are_floating);
}

void mc_arm_unwind_anchor(McEmitter *emitter, const char *reg, uint32_t above_stack_pointer) {
    armStreamer(*emitter).emitSetFP(emitter->registerIndex.find(reg), emitter->registerIndex.find("SP"),
                                    above_stack_pointer);
}

void mc_arm_unwind_handler(McEmitter *emitter, McSymbol *personality) {
    armStreamer(*emitter).emitPersonality(unwrap(personality));
    armStreamer(*emitter).emitHandlerData();
}
