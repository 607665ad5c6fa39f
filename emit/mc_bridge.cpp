#include "emit/mc.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/BinaryFormat/ELF.h>
#include <llvm/MC/MCAsmBackend.h>
#include <llvm/MC/MCAsmInfo.h>
#include <llvm/MC/MCCodeEmitter.h>
#include <llvm/MC/MCContext.h>
#include <llvm/MC/MCExpr.h>
#include <llvm/MC/MCInst.h>
#include <llvm/MC/MCInstPrinter.h>
#include <llvm/MC/MCInstrInfo.h>
#include <llvm/MC/MCInstrItineraries.h>
#include <llvm/MC/MCObjectFileInfo.h>
#include <llvm/MC/MCObjectWriter.h>
#include <llvm/MC/MCParser/MCAsmParser.h>
#include <llvm/MC/MCParser/MCTargetAsmParser.h>
#include <llvm/MC/MCRegisterInfo.h>
#include <llvm/MC/MCSectionELF.h>
#include <llvm/MC/MCStreamer.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/MCTargetOptions.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/FormattedStream.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/TargetSelect.h>

#include <mutex>

using namespace llvm;

struct McBackend {
    void (*initialise)();
    void (*begin)(McEmitter &);
    void (*markFunction)(McEmitter &, MCSymbol *);
    void (*flushLiterals)(McEmitter &);
    void (*emit)(McEmitter &, const MCSubtargetInfo &, ArrayRef<McInsn>, uint32_t packetFlags);
    bool (*printable)(McEmitter &, const McInsn &, MCInst &);
};

struct McSubtarget {
    const McBackend *backend;
    const Target *target;
    std::unique_ptr<MCSubtargetInfo> info;
};

namespace {

// Finds MC's number for a name. Names are constant strings, so most look-ups need only the address.
class NameIndex {
    StringMap<unsigned> byText;
    DenseMap<const char *, unsigned> byAddress;

  public:
    void add(StringRef name, unsigned number) { byText[name] = number; }
    unsigned find(const char *name) {
        auto [entry, isNew] = byAddress.try_emplace(name, 0);
        if (isNew) entry->second = byText.lookup(name);
        return entry->second;
    }
};

} // namespace

struct McEmitter {
    const McSubtarget *subtarget = nullptr;
    MCTargetOptions options;
    std::unique_ptr<MCRegisterInfo> registers;
    std::unique_ptr<MCAsmInfo> asmInfo;
    std::unique_ptr<MCInstrInfo> instructions;
    std::unique_ptr<MCContext> context;
    std::unique_ptr<MCObjectFileInfo> objectInfo;
    SmallString<0> output;
    raw_svector_ostream stream{output};
    std::unique_ptr<MCStreamer> streamer;
    NameIndex opcodeIndex, registerIndex;
    std::unique_ptr<MCInstPrinter> printer; // made when first needed
    std::string error, printed;
    StringMap<unsigned> sectionNumbers; // of those whose name was taken, by name and attributes
    unsigned sectionCount = 0;

    void fail(const Twine &message) {
        if (error.empty()) error = message.str();
    }
};

namespace {

MCSymbol *unwrap(McSymbol *symbol) { return reinterpret_cast<MCSymbol *>(symbol); }
McSymbol *wrap(MCSymbol *symbol) { return reinterpret_cast<McSymbol *>(symbol); }

const MCExpr *symbolPlus(MCContext &context, McSymbol *symbol, int64_t offset, const char *specifier = nullptr,
                         McSymbol *minus = nullptr) {
    uint32_t kind = specifier ? context.getAsmInfo()->getSpecifierForName(specifier).value_or(0) : 0;
    const MCExpr *value = MCSymbolRefExpr::create(unwrap(symbol), kind, context);
    if (offset) value = MCBinaryExpr::createAdd(value, MCConstantExpr::create(offset, context), context);
    return minus ? MCBinaryExpr::createSub(value, symbolPlus(context, minus, 0), context) : value;
}

const MCExpr *symbolOf(MCContext &context, const McOperand &operand) {
    return symbolPlus(context, operand.symbol, operand.value, operand.specifier, operand.minus);
}

// `lowerValue` turns an operand that is no register into the form that the back end expects.
bool lower(McEmitter &emitter, const McInsn &insn, MCInst &out,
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

} // namespace

#ifdef LINDY_TARGET_HEXAGON
// LLVM installs no header for these. They are stable within a major version, which the build pins.
namespace llvm {
class HexagonMCChecker;
class HexagonMCExpr : public MCTargetExpr {
  public:
    static HexagonMCExpr *create(const MCExpr *, MCContext &);
    void setMustExtend(bool);
};
namespace HexagonMCInstrInfo {
void extendIfNeeded(MCContext &, const MCInstrInfo &, MCInst &, const MCInst &);
bool canonicalizePacket(const MCInstrInfo &, const MCSubtargetInfo &, MCContext &, MCInst &, HexagonMCChecker *, bool);
} // namespace HexagonMCInstrInfo
} // namespace llvm

namespace {

MCOperand lowerHexagonValue(MCContext &context, const McOperand &operand) {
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
        if (!lower(emitter, insn, *member, lowerHexagonValue)) return;
        HexagonMCInstrInfo::extendIfNeeded(context, *emitter.instructions, packet, *member);
        packet.addOperand(MCOperand::createInst(member));
    }
    if (HexagonMCInstrInfo::canonicalizePacket(*emitter.instructions, info, context, packet, nullptr, false) &&
        !context.hadError())
        emitter.streamer->emitInstruction(packet, info);
    else emitter.fail(Twine("internal error: MC refuses a packet that starts with ") + insns.front().opcode);
}

// The printer takes only packets.

} // namespace

const McBackend mc_hexagon_backend = {
    [] { LLVMInitializeHexagonTargetInfo(), LLVMInitializeHexagonTargetMC(), LLVMInitializeHexagonAsmParser(); },
    [](McEmitter &) {},
    [](McEmitter &, MCSymbol *) {},
    [](McEmitter &) {},
    emitPacket,
    [](McEmitter &emitter, const McInsn &insn, MCInst &out) { return lower(emitter, insn, out, lowerHexagonValue); }};
#endif

#ifdef LINDY_TARGET_THUMB
namespace {

ARMTargetStreamer &armStreamer(McEmitter &emitter) {
    return *static_cast<ARMTargetStreamer *>(emitter.streamer->getTargetStreamer());
}

MCOperand lowerThumbValue(MCContext &context, const McOperand &operand) {
    // The numbers of :upper16: and :lower16:, from a header that LLVM does not install.
    constexpr uint16_t upperHalf = MCSymbolRefExpr::FirstTargetSpecifier, lowerHalf = upperHalf + 1;
    if (!operand.symbol) return MCOperand::createImm(operand.value);
    const MCExpr *value = symbolOf(context, operand);
    if (operand.modifier == MC_WHOLE) return MCOperand::createExpr(value);
    return MCOperand::createExpr(
        MCSpecifierExpr::create(value, operand.modifier == MC_UPPER_HALF ? upperHalf : lowerHalf, context));
}

void emitThumb(McEmitter &emitter, const MCSubtargetInfo &info, ArrayRef<McInsn> insns, uint32_t) {
    for (const McInsn &insn : insns) {
        MCInst lowered;
        if (lower(emitter, insn, lowered, lowerThumbValue)) emitter.streamer->emitInstruction(lowered, info);
    }
}

} // namespace

const McBackend mc_thumb_backend = {
    [] { LLVMInitializeARMTargetInfo(), LLVMInitializeARMTargetMC(), LLVMInitializeARMAsmParser(); },
    [](McEmitter &emitter) { armStreamer(emitter).emitSyntaxUnified(), armStreamer(emitter).emitCode16(); },
    [](McEmitter &emitter, MCSymbol *symbol) { armStreamer(emitter).emitThumbFunc(symbol); },
    [](McEmitter &emitter) { armStreamer(emitter).emitCurrentConstantPool(); },
    emitThumb,
    [](McEmitter &emitter, const McInsn &insn, MCInst &out) { return lower(emitter, insn, out, lowerThumbValue); }};

void mc_arm_cpu_attributes(McEmitter *emitter) {
    armStreamer(*emitter).emitTargetAttributes(*emitter->subtarget->info);
    // MC names a unit of single precision by one that lacks half precision, and then refuses its own text.
    if (emitter->streamer->hasRawTextSupport() && mc_subtarget_has(emitter->subtarget, "fullfp16") &&
        !mc_subtarget_has(emitter->subtarget, "fp64"))
        emitter->streamer->emitRawText("\t.fpu\tfp-armv8-fullfp16-sp-d16");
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

void mc_arm_unwind_anchor(McEmitter *emitter, const char *reg) {
    armStreamer(*emitter).emitSetFP(emitter->registerIndex.find(reg), emitter->registerIndex.find("SP"));
}

void mc_arm_unwind_handler(McEmitter *emitter, McSymbol *personality) {
    armStreamer(*emitter).emitPersonality(unwrap(personality));
    armStreamer(*emitter).emitHandlerData();
}
#endif

// ---- CPUs ----

McSubtarget *mc_subtarget_create(const McBackend *backend, const char *triple, const char *cpu, const char *features) {
    static std::mutex registry; // LLVM's list of targets is global
    std::lock_guard<std::mutex> lock(registry);
    backend->initialise();
    Triple parsed(Triple::normalize(triple));
    std::string error;
    const Target *target = TargetRegistry::lookupTarget(parsed, error);
    if (!target || !parsed.isOSBinFormatELF()) return nullptr;
    // MC only warns of an unknown CPU, so a generic subtarget is asked first.
    std::unique_ptr<MCSubtargetInfo> info(target->createMCSubtargetInfo(parsed, "", ""));
    if (*cpu && !info->isCPUStringValid(cpu)) return nullptr;
    info.reset(target->createMCSubtargetInfo(parsed, cpu, features));
    return info ? new McSubtarget{backend, target, std::move(info)} : nullptr;
}

void mc_subtarget_destroy(McSubtarget *subtarget) { delete subtarget; }

static const SubtargetFeatureKV *findFeature(const McSubtarget *subtarget, StringRef name) {
    for (const SubtargetFeatureKV &feature : subtarget->info->getAllProcessorFeatures())
        if (name == feature.Key) return &feature;
    return nullptr;
}

bool mc_subtarget_has(const McSubtarget *subtarget, const char *name) {
    const SubtargetFeatureKV *feature = findFeature(subtarget, name);
    return feature && subtarget->info->hasFeature(feature->Value);
}

bool mc_subtarget_knows(const McSubtarget *subtarget, const char *feature, size_t length) {
    return findFeature(subtarget, StringRef(feature, length));
}

const char *mc_cpu_name(const McSubtarget *subtarget, size_t index) {
    ArrayRef<SubtargetSubTypeKV> cpus = subtarget->info->getAllProcessorDescriptions();
    return index < cpus.size() ? cpus[index].Key : nullptr;
}

const char *mc_feature_description(const McSubtarget *subtarget, const char *name) {
    const SubtargetFeatureKV *feature = findFeature(subtarget, name);
    return feature ? feature->Desc : "";
}

static json::Array describeOperands(const MCInstrDesc &description, const MCRegisterInfo &registers,
                                    const InstrItineraryData &itineraries) {
    json::Array operands;
    for (unsigned at = 0; at < description.getNumOperands(); at++) {
        const MCOperandInfo &operand = description.operands()[at];
        bool isRegister = operand.RegClass >= 0 && unsigned(operand.RegClass) < registers.getNumRegClasses();
        operands.push_back(json::Object{
            {"class", isRegister ? registers.getRegClassName(&registers.getRegClass(operand.RegClass)) : ""},
            {"tied", description.getOperandConstraint(at, MCOI::TIED_TO)},
            {"early", description.getOperandConstraint(at, MCOI::EARLY_CLOBBER) >= 0},
            {"predicate", operand.isPredicate()},
            {"optional", operand.isOptionalDef()},
            {"cycle", itineraries.getOperandCycle(description.getSchedClass(), at).value_or(0)}});
    }
    return operands;
}

// For each stage of an itinerary, the units of which it takes one.
static json::Array describeStages(const InstrItineraryData &itineraries, unsigned schedClass) {
    json::Array stages;
    if (itineraries.isEmpty()) return stages;
    for (const InstrStage &stage : make_range(itineraries.beginStage(schedClass), itineraries.endStage(schedClass)))
        stages.push_back(stage.getUnits());
    return stages;
}

// Release builds of LLVM drop the names of pipes, so those are numbers; a group lists its members.
static json::Array describePipes(const MCSubtargetInfo &info, const MCSchedClassDesc *timing) {
    json::Array pipes;
    for (const MCWriteProcResEntry &use :
         make_range(info.getWriteProcResBegin(timing), info.getWriteProcResEnd(timing))) {
        const MCProcResourceDesc *pipe = info.getSchedModel().getProcResource(use.ProcResourceIdx);
        json::Array members(ArrayRef(pipe->SubUnitsIdxBegin, pipe->SubUnitsIdxBegin ? pipe->NumUnits : 0));
        pipes.push_back(json::Object{
            {"pipe", use.ProcResourceIdx}, {"cycles", use.ReleaseAtCycle}, {"members", std::move(members)}});
    }
    return pipes;
}

static json::Object describeTiming(const MCSubtargetInfo &info, unsigned schedClass) {
    const MCSchedModel &model = info.getSchedModel();
    const MCSchedClassDesc *timing = model.hasInstrSchedModel() ? model.getSchedClassDesc(schedClass) : nullptr;
    if (!timing || !timing->isValid() || timing->isVariant())
        return json::Object{{"latency", 0}, {"writer", 0}, {"pipes", json::Array()}, {"advances", json::Array()}};
    json::Array advances;
    for (const MCReadAdvanceEntry &entry : info.getReadAdvanceEntries(*timing))
        advances.push_back(json::Array{entry.UseIdx, entry.WriteResourceID, entry.Cycles});
    return json::Object{
        {"latency", MCSchedModel::computeInstrLatency(info, *timing)},
        {"writer", timing->NumWriteLatencyEntries ? info.getWriteLatencyEntry(timing, 0)->WriteResourceID : 0},
        {"pipes", describePipes(info, timing)},
        {"advances", std::move(advances)}};
}

void mc_describe_opcodes(McSubtarget *const *subtargets, size_t count, FILE *out) {
    const McSubtarget *subtarget = subtargets[0];
    const MCSubtargetInfo &info = *subtarget->info;
    std::unique_ptr<MCRegisterInfo> registers(subtarget->target->createMCRegInfo(info.getTargetTriple()));
    std::unique_ptr<MCInstrInfo> instructions(subtarget->target->createMCInstrInfo());
    InstrItineraryData itineraries = info.getInstrItineraryForCPU(info.getCPU());
    for (unsigned opcode = 0; opcode < instructions->getNumOpcodes(); opcode++) {
        const MCInstrDesc &description = instructions->get(opcode);
        if (description.isPseudo()) continue;
        unsigned schedClass = description.getSchedClass();
        json::Array writes, timings;
        for (const McSubtarget *each : ArrayRef(subtargets, count))
            timings.push_back(describeTiming(*each->info, schedClass));
        for (MCPhysReg reg : description.implicit_defs()) writes.push_back(registers->getName(reg));
        std::string line;
        json::Value facts = json::Object{{"name", instructions->getName(opcode)},
                                         {"results", description.getNumDefs()},
                                         {"operands", describeOperands(description, *registers, itineraries)},
                                         {"stages", describeStages(itineraries, schedClass)},
                                         {"timings", std::move(timings)},
                                         {"writes", std::move(writes)}};
        raw_string_ostream(line) << facts;
        fprintf(out, "%s\n", line.c_str());
    }
}

// ---- Output ----

static std::unique_ptr<MCInstPrinter> createPrinter(const McEmitter &emitter) {
    return std::unique_ptr<MCInstPrinter>(emitter.subtarget->target->createMCInstPrinter(
        emitter.subtarget->info->getTargetTriple(), 0, *emitter.asmInfo, *emitter.instructions, *emitter.registers));
}

static MCStreamer *createStreamer(McEmitter &emitter, McOutput output) {
    const Target &target = *emitter.subtarget->target;
    const MCSubtargetInfo &info = *emitter.subtarget->info;
    MCContext &context = *emitter.context;
    if (output == MC_ASSEMBLY)
        return target.createAsmStreamer(context, std::make_unique<formatted_raw_ostream>(emitter.stream),
                                        createPrinter(emitter), nullptr, nullptr);
    std::unique_ptr<MCAsmBackend> backend(target.createMCAsmBackend(info, *emitter.registers, emitter.options));
    std::unique_ptr<MCObjectWriter> writer = backend->createObjectWriter(emitter.stream);
    std::unique_ptr<MCCodeEmitter> encoder(target.createMCCodeEmitter(*emitter.instructions, context));
    return target.createMCObjectStreamer(info.getTargetTriple(), context, std::move(backend), std::move(writer),
                                         std::move(encoder), info);
}

static std::string describe(const SMDiagnostic &diagnostic) {
    StringRef line = diagnostic.getLineContents().trim();
    return diagnostic.getMessage().str() + (line.empty() ? "" : ", in inline assembly: " + line.str());
}

McEmitter *mc_emitter_create(const McSubtarget *subtarget, McOutput output, const char *source_name) {
    auto *emitter = new McEmitter;
    const Target &target = *subtarget->target;
    const Triple &triple = subtarget->info->getTargetTriple();
    emitter->subtarget = subtarget;
    emitter->registers.reset(target.createMCRegInfo(triple));
    emitter->asmInfo.reset(target.createMCAsmInfo(*emitter->registers, triple, emitter->options));
    emitter->instructions.reset(target.createMCInstrInfo());
    emitter->context = std::make_unique<MCContext>(triple, emitter->asmInfo.get(), emitter->registers.get(),
                                                   subtarget->info.get(), nullptr, &emitter->options);
    emitter->context->setUseNamesOnTempLabels(output == MC_ASSEMBLY);
    emitter->context->setDiagnosticHandler(
        [emitter](const SMDiagnostic &diagnostic, bool, const SourceMgr &, std::vector<const MDNode *> &) {
            if (diagnostic.getKind() == SourceMgr::DK_Error) emitter->fail(describe(diagnostic));
        });
    emitter->objectInfo.reset(target.createMCObjectFileInfo(*emitter->context, false));
    emitter->context->setObjectFileInfo(emitter->objectInfo.get());
    for (unsigned opcode = 0; opcode < emitter->instructions->getNumOpcodes(); opcode++)
        emitter->opcodeIndex.add(emitter->instructions->getName(opcode), opcode);
    for (unsigned reg = 1; reg < emitter->registers->getNumRegs(); reg++)
        emitter->registerIndex.add(emitter->registers->getName(reg), reg);
    emitter->streamer.reset(createStreamer(*emitter, output));
    emitter->streamer->initSections(false, *subtarget->info);
    emitter->streamer->emitFileDirective(source_name);
    subtarget->backend->begin(*emitter);
    return emitter;
}

void mc_emitter_destroy(McEmitter *emitter) { delete emitter; }

const char *mc_error(const McEmitter *emitter) { return emitter->error.empty() ? nullptr : emitter->error.c_str(); }

void mc_finish(McEmitter *emitter, const char **bytes, size_t *size) {
    if (MCTargetStreamer *target = emitter->streamer->getTargetStreamer()) target->emitConstantPools();
    // An empty section of this name tells the linker that the stack holds no code.
    emitter->streamer->switchSection(emitter->context->getELFSection(".note.GNU-stack", ELF::SHT_PROGBITS, 0));
    if (emitter->error.empty()) emitter->streamer->finish();
    emitter->streamer.reset();
    *bytes = emitter->output.data();
    *size = emitter->output.size();
}

void mc_flush_literals(McEmitter *emitter) { emitter->subtarget->backend->flushLiterals(*emitter); }

// MC quotes most odd names in a way that its parser reads back, but not all.
static void refuseInText(McEmitter *emitter, const char *what, StringRef name, bool isMisread) {
    if (!isMisread || !emitter->streamer->hasRawTextSupport()) return;
    std::string shown;
    raw_string_ostream(shown).write_escaped(name);
    emitter->fail(Twine("the ") + what + " '" + shown + "' cannot be written in assembly; use -filetype=obj");
}

static bool isMisreadUnquoted(StringRef name) { return name == "." || (!name.empty() && isDigit(name.front())); }

McSymbol *mc_symbol(McEmitter *emitter, const char *name) {
    StringRef text = name;
    bool isCounter = text.starts_with("$") && emitter->context->getTargetTriple().getArch() == Triple::hexagon;
    refuseInText(emitter, "symbol", text, text.contains('\n') || isMisreadUnquoted(text) || isCounter);
    return wrap(emitter->context->getOrCreateSymbol(name));
}
McSymbol *mc_temporary_symbol(McEmitter *emitter, const char *stem) {
    return wrap(emitter->context->createTempSymbol(stem, true));
}
void mc_label(McEmitter *emitter, McSymbol *symbol) { emitter->streamer->emitLabel(unwrap(symbol)); }

void mc_attribute(McEmitter *emitter, McSymbol *symbol, McAttribute attribute) {
    static const MCSymbolAttr attributes[] = {
        MCSA_Global,           MCSA_Weak,           MCSA_Hidden,      MCSA_Protected,
        MCSA_ELF_TypeFunction, MCSA_ELF_TypeObject, MCSA_ELF_TypeTLS, MCSA_ELF_TypeIndFunction};
    emitter->streamer->emitSymbolAttribute(unwrap(symbol), attributes[attribute]);
}

void mc_function_label(McEmitter *emitter, McSymbol *symbol) {
    emitter->subtarget->backend->markFunction(*emitter, unwrap(symbol));
    mc_label(emitter, symbol);
}

McSymbol *mc_end_symbol(McEmitter *emitter, McSymbol *symbol) {
    McSymbol *end = mc_temporary_symbol(emitter, "end");
    mc_label(emitter, end);
    emitter->streamer->emitELFSize(unwrap(symbol), symbolPlus(*emitter->context, end, 0, nullptr, symbol));
    return end;
}

void mc_alias(McEmitter *emitter, McSymbol *alias, McSymbol *aliasee, int64_t offset) {
    emitter->streamer->emitAssignment(unwrap(alias), symbolPlus(*emitter->context, aliasee, offset));
}

void mc_common(McEmitter *emitter, McSymbol *symbol, uint64_t size, uint32_t align) {
    emitter->streamer->emitCommonSymbol(unwrap(symbol), size, Align(align));
}

void mc_section(McEmitter *emitter, McSection wanted) {
    constexpr unsigned writable = ELF::SHF_WRITE, perThread = writable | ELF::SHF_TLS;
    static const std::pair<unsigned, unsigned> kinds[] = {
        {ELF::SHT_PROGBITS, ELF::SHF_EXECINSTR},
        {ELF::SHT_PROGBITS, 0},
        {ELF::SHT_PROGBITS, writable},
        {ELF::SHT_NOBITS, writable},
        {ELF::SHT_PROGBITS, writable},
        {ELF::SHT_PROGBITS, perThread},
        {ELF::SHT_NOBITS, perThread},
        {ELF::SHT_NOTE, 0},
        {ELF::SHT_INIT_ARRAY, writable},
        {ELF::SHT_FINI_ARRAY, writable},
        {ELF::SHT_PREINIT_ARRAY, writable},
        {ELF::SHT_PROGBITS, ELF::SHF_EXECINSTR | ELF::SHF_ARM_PURECODE},
        {ELF::SHT_PROGBITS, ELF::SHF_MERGE | ELF::SHF_STRINGS},
        {ELF::SHT_PROGBITS, writable | ELF::SHF_HEX_GPREL},
        {ELF::SHT_NOBITS, writable | ELF::SHF_HEX_GPREL},
        {ELF::SHT_PROGBITS, 0},
        {ELF::SHT_PROGBITS, ELF::SHF_MERGE | ELF::SHF_STRINGS}};
    for (StringRef name : {wanted.name, wanted.group ? wanted.group : ""})
        refuseInText(emitter, "section", name, name.contains('"') || name.ends_with("\\") || isMisreadUnquoted(name));
    auto [type, flags] = kinds[wanted.kind];
    if (wanted.kind < MC_DEBUG) flags |= ELF::SHF_ALLOC;
    flags |= (wanted.group ? ELF::SHF_GROUP : 0) | (wanted.is_retained ? ELF::SHF_GNU_RETAIN : 0);
    auto numbered = [&, type = type, flags = flags](unsigned number) {
        return emitter->context->getELFSection(wanted.name, type, flags, !!(flags & ELF::SHF_STRINGS),
                                               wanted.group ? wanted.group : "", wanted.group, number, nullptr);
    };
    MCSectionELF *section = numbered(wanted.is_apart ? ++emitter->sectionCount : MCSection::NonUniqueID);
    if (flags != section->getFlags() || type != section->getType()) {
        unsigned &number = emitter->sectionNumbers[(Twine(type) + " " + Twine(flags) + " " + wanted.name).str()];
        section = numbered(number ? number : number = ++emitter->sectionCount);
    }
    emitter->streamer->switchSection(section);
}

void mc_stack_size(McEmitter *emitter, McSymbol *start, uint32_t bytes) {
    MCStreamer &streamer = *emitter->streamer;
    streamer.pushSection();
    streamer.switchSection(emitter->objectInfo->getStackSizesSection(*streamer.getCurrentSectionOnly()));
    streamer.emitSymbolValue(unwrap(start), 4);
    streamer.emitULEB128IntValue(bytes);
    streamer.popSection();
}

void mc_align(McEmitter *emitter, uint32_t align, const McSubtarget *subtarget) {
    if (subtarget) emitter->streamer->emitCodeAlignment(Align(align), subtarget->info.get());
    else if (align > 1) emitter->streamer->emitValueToAlignment(Align(align));
}

void mc_comment(McEmitter *emitter, const char *text) { emitter->streamer->emitRawComment(Twine(" ") + text); }
void mc_zeros(McEmitter *emitter, uint64_t size) { emitter->streamer->emitZeros(size); }

void mc_bytes(McEmitter *emitter, const uint8_t *bytes, size_t size) {
    emitter->streamer->emitBytes(StringRef(reinterpret_cast<const char *>(bytes), size));
}

void mc_address(McEmitter *emitter, McSymbol *symbol, const char *specifier, McSymbol *minus, int64_t addend) {
    emitter->streamer->emitValue(symbolPlus(*emitter->context, symbol, addend, specifier, minus), 4);
}

void mc_halfwords_between(McEmitter *emitter, McSymbol *symbol, McSymbol *minus, unsigned bytes) {
    MCContext &context = *emitter->context;
    emitter->streamer->emitValue(MCBinaryExpr::createDiv(symbolPlus(context, symbol, 0, nullptr, minus),
                                                         MCConstantExpr::create(2, context), context),
                                 bytes);
}

void mc_debug_begin(McEmitter *emitter, unsigned version, const char *directory, const char *file) {
    emitter->context->setDwarfVersion(version);
    emitter->context->setCompilationDir(directory);
    emitter->streamer->emitDwarfFile0Directive(directory, file, std::nullopt, std::nullopt);
}

unsigned mc_debug_file(McEmitter *emitter, const char *directory, const char *file) {
    Expected<unsigned> number = emitter->streamer->tryEmitDwarfFileDirective(0, directory, file);
    if (number) return *number;
    emitter->fail(toString(number.takeError()));
    return 0;
}

void mc_debug_line(McEmitter *emitter, McLine line) {
    unsigned flags =
        (line.is_statement ? DWARF2_FLAG_IS_STMT : 0) | (line.ends_prologue ? DWARF2_FLAG_PROLOGUE_END : 0);
    emitter->streamer->emitDwarfLocDirective(line.file, line.line, line.column, flags, 0, 0, "");
}

McSymbol *mc_debug_line_table(McEmitter *emitter) { return wrap(emitter->streamer->getDwarfLineTableSymbol(0)); }

int mc_register_number(McEmitter *emitter, const char *reg) {
    return int(emitter->registers->getDwarfRegNum(emitter->registerIndex.find(reg), true));
}

void mc_frame_sections(McEmitter *emitter, bool for_exceptions, bool for_debuggers) {
    emitter->streamer->emitCFISections(for_exceptions, for_debuggers, false);
}
void mc_frame_restored(McEmitter *emitter, const char *reg) {
    emitter->streamer->emitCFIRestore(mc_register_number(emitter, reg));
}
void mc_frame_begin(McEmitter *emitter) { emitter->streamer->emitCFIStartProc(false); }
void mc_frame_end(McEmitter *emitter) { emitter->streamer->emitCFIEndProc(); }
void mc_frame_anchor(McEmitter *emitter, const char *reg, uint32_t depth) {
    emitter->streamer->emitCFIDefCfa(mc_register_number(emitter, reg), depth);
}
void mc_frame_saved(McEmitter *emitter, const char *reg, uint32_t depth) {
    emitter->streamer->emitCFIOffset(mc_register_number(emitter, reg), -int64_t(depth));
}

void mc_frame_handler(McEmitter *emitter, McSymbol *personality, unsigned encoding, McSymbol *data,
                      unsigned data_encoding) {
    emitter->streamer->emitCFIPersonality(unwrap(personality), encoding);
    emitter->streamer->emitCFILsda(unwrap(data), data_encoding);
}

void mc_instructions(McEmitter *emitter, const McSubtarget *subtarget, const McInsn *insns, uint32_t count,
                     uint32_t packet_flags) {
    if (emitter->error.empty())
        subtarget->backend->emit(*emitter, *subtarget->info, ArrayRef(insns, count), packet_flags);
}

const char *mc_instruction_text(McEmitter *emitter, const McSubtarget *subtarget, const McInsn *insn) {
    if (!emitter->printer) emitter->printer = createPrinter(*emitter);
    std::string text;
    raw_string_ostream stream(text);
    MCInst lowered;
    if (subtarget->backend->printable(*emitter, *insn, lowered))
        emitter->printer->printInst(&lowered, 0, "", *subtarget->info, stream);
    emitter->printed = StringRef(text).trim();
    std::replace(emitter->printed.begin(), emitter->printed.end(), '\t', ' ');
    return emitter->printed.c_str();
}

void mc_assembly(McEmitter *emitter, const McSubtarget *subtarget, const char *text) {
    if (!*text || !emitter->error.empty()) return;
    MCContext &context = *emitter->context;
    context.initInlineSourceManager();
    SourceMgr &sources = *context.getInlineSourceManager();
    unsigned buffer = sources.AddNewSourceBuffer(
        MemoryBuffer::getMemBufferCopy(std::string(text) + "\n", "<inline assembly>"), SMLoc());
    std::unique_ptr<MCAsmParser> parser(
        createMCAsmParser(sources, context, *emitter->streamer, *emitter->asmInfo, buffer));
    std::unique_ptr<MCTargetAsmParser> targetParser(
        subtarget->target->createMCAsmParser(*subtarget->info, *parser, *emitter->instructions, emitter->options));
    parser->setTargetParser(*targetParser);
    if (parser->Run(true, true)) emitter->fail("invalid inline assembly");
}
