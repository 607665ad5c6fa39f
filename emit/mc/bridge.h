// emit/mc/bridge.h: what the C++ files of the MC bridge share. Private to them.
//
// Each target has one of those files, which defines its McBackend.
#ifndef LINDY_EMIT_MC_BRIDGE_H
#define LINDY_EMIT_MC_BRIDGE_H

#include "emit/mc/mc.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/MC/MCAsmInfo.h>
#include <llvm/MC/MCCodeEmitter.h>
#include <llvm/MC/MCContext.h>
#include <llvm/MC/MCDisassembler/MCDisassembler.h>
#include <llvm/MC/MCExpr.h>
#include <llvm/MC/MCInst.h>
#include <llvm/MC/MCInstPrinter.h>
#include <llvm/MC/MCInstrInfo.h>
#include <llvm/MC/MCObjectFileInfo.h>
#include <llvm/MC/MCRegisterInfo.h>
#include <llvm/MC/MCStreamer.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/MCTargetOptions.h>
#include <llvm/MC/TargetRegistry.h>

#include <deque>
#include <mutex>

using namespace llvm;

struct McBackend {
    void (*initialise)();
    void (*begin)(McEmitter &);
    void (*markFunction)(McEmitter &, MCSymbol *);
    void (*configureParser)(const McOptions &);
    void (*restateCpu)(McEmitter &); // in text, after assembly that has named another
    void (*flushLiterals)(McEmitter &);
    void (*emit)(McEmitter &, const MCSubtargetInfo &, ArrayRef<McInsn>, uint32_t packetFlags);
    bool (*printable)(McEmitter &, const McInsn &, MCInst &);
    unsigned (*blockLength)(StringRef opcode); // how many of the next instructions may be decoded in its light
    const char *misreadPrefix;                 // the parser takes no name that starts so for a symbol; or null
};

struct McSubtarget {
    const McBackend *backend;
    const Target *target;
    std::unique_ptr<MCSubtargetInfo> info;
};

// Finds MC's number for a name. Names are constant strings, so most look-ups need only the address.
class NameIndex {
    DenseMap<llvm::StringRef, unsigned> byText;
    DenseMap<const char *, unsigned> byAddress;

  public:
    void add(StringRef name, unsigned number) { byText[name] = number; }
    unsigned find(const char *name) {
        auto [entry, isNew] = byAddress.try_emplace(name, 0);
        if (isNew) entry->second = byText.lookup(name);
        return entry->second;
    }
};

// The check of what is written, for one subtarget.
struct Decoder {
    std::unique_ptr<MCDisassembler> disassembler;
    StringSet<> seen;
    unsigned inBlock = 0;
};

struct Message {
    std::string text;
    const void *origin = nullptr;
};

struct McEmitter {
    const McSubtarget *subtarget = nullptr;
    McOptions asked{};
    MCTargetOptions options;
    std::unique_ptr<MCRegisterInfo> registers;
    std::unique_ptr<MCAsmInfo> asmInfo;
    std::unique_ptr<MCInstrInfo> instructions;
    std::unique_ptr<MCContext> context;
    std::unique_ptr<MCObjectFileInfo> objectInfo;
    SmallString<0> output, splitOutput;
    raw_svector_ostream stream{output}, splitStream{splitOutput};
    std::unique_ptr<MCStreamer> streamer;
    NameIndex opcodeIndex, registerIndex;
    std::unique_ptr<MCInstPrinter> printer; // made when first needed
    std::unique_ptr<MCCodeEmitter> encoder;
    DenseMap<const MCSubtargetInfo *, Decoder> decoders;
    std::string printed;
    Message error;
    bool takesNotes = false; // the latest message was that error
    std::deque<Message> warnings;
    size_t warningsGiven = 0;
    const void *origin = nullptr;             // of the text that is being parsed
    DenseMap<unsigned, const void *> origins; // by the number of a text's buffer
    std::unique_lock<std::mutex> parserLock;
    StringMap<unsigned> sectionNumbers; // of those whose name was taken, by name and attributes
    unsigned sectionCount = 0;

    void fail(const Twine &message) {
        if (!hasFailed()) error = {message.str(), origin};
    }
    bool hasFailed() const { return !error.text.empty(); }
};

// decode.cpp: whether the disassembler takes an instruction or a packet. If not, that is the error.
bool decodesWell(McEmitter &emitter, const MCSubtargetInfo &info, const MCInst &inst, const char *opcode);
// parse.cpp: keeps one of MC's messages.
void noteMessage(McEmitter &emitter, const SMDiagnostic &diagnostic);

inline MCSymbol *unwrap(McSymbol *symbol) { return reinterpret_cast<MCSymbol *>(symbol); }
inline McSymbol *wrap(MCSymbol *symbol) { return reinterpret_cast<McSymbol *>(symbol); }

inline const MCExpr *symbolPlus(MCContext &context, McSymbol *symbol, int64_t offset, const char *specifier = nullptr,
                                McSymbol *minus = nullptr) {
    uint32_t kind = specifier ? context.getAsmInfo()->getSpecifierForName(specifier).value_or(0) : 0;
    const MCExpr *value = MCSymbolRefExpr::create(unwrap(symbol), kind, context);
    if (offset) value = MCBinaryExpr::createAdd(value, MCConstantExpr::create(offset, context), context);
    return minus ? MCBinaryExpr::createSub(value, symbolPlus(context, minus, 0), context) : value;
}

inline const MCExpr *symbolOf(MCContext &context, const McOperand &operand) {
    return symbolPlus(context, operand.symbol, operand.value, operand.specifier, operand.minus);
}

// `lowerValue` turns an operand that is no register into the form that the back end expects.
inline bool lower(McEmitter &emitter, const McInsn &insn, MCInst &out,
                  MCOperand (*lowerValue)(MCContext &, const McOperand &)) {
    out.setOpcode(emitter.opcodeIndex.find(insn.opcode));
    for (const McOperand &operand : ArrayRef(insn.operands, insn.count)) {
        if (operand.kind != MC_REGISTER) out.addOperand(lowerValue(*emitter.context, operand));
        else out.addOperand(MCOperand::createReg(operand.name ? emitter.registerIndex.find(operand.name) : 0));
    }
    const MCInstrDesc &description = emitter.instructions->get(out.getOpcode());
    if (out.getOpcode() && (description.isVariadic() || insn.count == description.getNumOperands())) return true;
    emitter.fail(Twine("internal error: MC has no ") + insn.opcode + " of " + Twine(insn.count) + " operands");
    return false;
}

#endif
