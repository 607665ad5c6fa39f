// The stream of output: symbols, sections, data, instructions and debug information.
#include "emit/mc/bridge.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/BinaryFormat/ELF.h>
#include <llvm/MC/MCAsmBackend.h>
#include <llvm/MC/MCCodeEmitter.h>
#include <llvm/MC/MCObjectWriter.h>
#include <llvm/MC/MCSectionELF.h>
#include <llvm/MC/MCSymbolELF.h>
#include <llvm/Support/FormattedStream.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/SourceMgr.h>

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
    std::unique_ptr<MCObjectWriter> writer = emitter.asked.split_output
                                                 ? backend->createDwoObjectWriter(emitter.stream, emitter.splitStream)
                                                 : backend->createObjectWriter(emitter.stream);
    std::unique_ptr<MCCodeEmitter> encoder(target.createMCCodeEmitter(*emitter.instructions, context));
    return target.createMCObjectStreamer(info.getTargetTriple(), context, std::move(backend), std::move(writer),
                                         std::move(encoder), info);
}

static void configure(MCTargetOptions &options, const McOptions &asked) {
    static const DebugCompressionType compressions[] = {DebugCompressionType::None, DebugCompressionType::Zlib,
                                                        DebugCompressionType::Zstd};
    options.MCFatalWarnings = asked.warnings_are_fatal;
    options.MCNoWarn = asked.is_quiet;
    options.MCSaveTempLabels = asked.keeps_temporary_labels;
    options.Crel = asked.has_compact_relocations;
    options.CompressDebugSections = compressions[asked.compression];
}

McEmitter *mc_emitter_create(const McSubtarget *subtarget, McOutput output, const char *source_name,
                             const McOptions *options) {
    auto *emitter = new McEmitter;
    const Target &target = *subtarget->target;
    const Triple &triple = subtarget->info->getTargetTriple();
    emitter->subtarget = subtarget;
    configure(emitter->options, emitter->asked = *options);
    emitter->registers.reset(target.createMCRegInfo(triple));
    emitter->asmInfo.reset(target.createMCAsmInfo(*emitter->registers, triple, emitter->options));
    emitter->instructions.reset(target.createMCInstrInfo());
    emitter->context = std::make_unique<MCContext>(triple, emitter->asmInfo.get(), emitter->registers.get(),
                                                   subtarget->info.get(), nullptr, &emitter->options);
    emitter->context->setUseNamesOnTempLabels(output == MC_ASSEMBLY || options->keeps_temporary_labels);
    emitter->context->setDiagnosticHandler(
        [emitter](const SMDiagnostic &diagnostic, bool, const SourceMgr &, std::vector<const MDNode *> &) {
            noteMessage(*emitter, diagnostic);
        });
    emitter->objectInfo.reset(target.createMCObjectFileInfo(*emitter->context, false));
    emitter->context->setObjectFileInfo(emitter->objectInfo.get());
    for (unsigned opcode = 0; opcode < emitter->instructions->getNumOpcodes(); opcode++)
        emitter->opcodeIndex.add(emitter->instructions->getName(opcode), opcode);
    for (unsigned reg = 1; reg < emitter->registers->getNumRegs(); reg++)
        emitter->registerIndex.add(emitter->registers->getName(reg), reg);
    emitter->encoder.reset(target.createMCCodeEmitter(*emitter->instructions, *emitter->context));
    emitter->streamer.reset(createStreamer(*emitter, output));
    emitter->streamer->initSections(false, *subtarget->info);
    emitter->streamer->emitFileDirective(sys::path::filename(source_name)); // its folder stays private
    subtarget->backend->begin(*emitter);
    return emitter;
}

void mc_emitter_destroy(McEmitter *emitter) { delete emitter; }

void mc_finish(McEmitter *emitter, const char **bytes, size_t *size) {
    if (MCTargetStreamer *target = emitter->streamer->getTargetStreamer()) target->emitConstantPools();
    // An empty section of this name tells the linker that the stack holds no code.
    emitter->streamer->switchSection(emitter->context->getELFSection(".note.GNU-stack", ELF::SHT_PROGBITS, 0));
    if (!emitter->hasFailed()) emitter->streamer->finish();
    emitter->streamer.reset();
    *bytes = emitter->output.data();
    *size = emitter->output.size();
}

void mc_split_output(const McEmitter *emitter, const char **bytes, size_t *size) {
    *bytes = emitter->splitOutput.data();
    *size = emitter->splitOutput.size();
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
    const char *prefix = emitter->subtarget->backend->misreadPrefix;
    refuseInText(emitter, "symbol", text,
                 text.contains('\n') || isMisreadUnquoted(text) || (prefix && text.starts_with(prefix)));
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

void mc_begin_significant_addresses(McEmitter *emitter) { emitter->streamer->emitAddrsig(); }
void mc_significant_address(McEmitter *emitter, McSymbol *symbol) { emitter->streamer->emitAddrsigSym(unwrap(symbol)); }

static std::pair<unsigned, unsigned> typeAndFlags(McSectionKind kind) {
    using namespace ELF;
    constexpr unsigned code = SHF_ALLOC | SHF_EXECINSTR, writable = SHF_ALLOC | SHF_WRITE,
                       strings = SHF_MERGE | SHF_STRINGS;
    switch (kind) {
    case MC_CODE: return {SHT_PROGBITS, code};
    case MC_EXECUTE_ONLY: return {SHT_PROGBITS, code | SHF_ARM_PURECODE};
    case MC_READ_ONLY: return {SHT_PROGBITS, SHF_ALLOC};
    case MC_STRINGS: return {SHT_PROGBITS, SHF_ALLOC | strings};
    case MC_WRITABLE:
    case MC_RELOCATED: return {SHT_PROGBITS, writable};
    case MC_ZEROED: return {SHT_NOBITS, writable};
    case MC_SMALL_WRITABLE: return {SHT_PROGBITS, writable | SHF_HEX_GPREL};
    case MC_SMALL_ZEROED: return {SHT_NOBITS, writable | SHF_HEX_GPREL};
    case MC_THREAD_DATA: return {SHT_PROGBITS, writable | SHF_TLS};
    case MC_THREAD_ZEROED: return {SHT_NOBITS, writable | SHF_TLS};
    case MC_NOTE: return {SHT_NOTE, SHF_ALLOC};
    case MC_INIT_ARRAY: return {SHT_INIT_ARRAY, writable};
    case MC_FINI_ARRAY: return {SHT_FINI_ARRAY, writable};
    case MC_PREINIT_ARRAY: return {SHT_PREINIT_ARRAY, writable};
    case MC_EXCLUDED: return {SHT_PROGBITS, SHF_EXCLUDE};
    case MC_DEBUG_STRINGS: return {SHT_PROGBITS, strings};
    case MC_SPLIT_STRINGS: return {SHT_PROGBITS, strings | SHF_EXCLUDE};
    case MC_LIBRARY_NAMES: return {SHT_LLVM_DEPENDENT_LIBRARIES, strings};
    case MC_LINKER_OPTIONS: return {SHT_LLVM_LINKER_OPTIONS, SHF_EXCLUDE};
    case MC_DEBUG: break;
    }
    return {SHT_PROGBITS, 0};
}

void mc_section(McEmitter *emitter, McSection wanted) {
    for (StringRef name : {wanted.name, wanted.group ? wanted.group : ""})
        refuseInText(emitter, "section", name, name.contains('"') || name.ends_with("\\") || isMisreadUnquoted(name));
    auto [type, flags] = typeAndFlags(wanted.kind);
    flags |= (wanted.group ? ELF::SHF_GROUP : 0) | (wanted.is_retained ? ELF::SHF_GNU_RETAIN : 0);
    flags |= wanted.associate ? ELF::SHF_LINK_ORDER : 0;
    MCSymbol *associate = wanted.associate ? unwrap(mc_symbol(emitter, wanted.associate)) : nullptr;
    auto numbered = [&, type = type, flags = flags](unsigned number) {
        return emitter->context->getELFSection(wanted.name, type, flags, !!(flags & ELF::SHF_STRINGS),
                                               wanted.group ? wanted.group : "", wanted.group && !wanted.keeps_all,
                                               number, static_cast<MCSymbolELF *>(associate));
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
void mc_producer(McEmitter *emitter, const char *text) { emitter->streamer->emitIdent(text); }
void mc_zeros(McEmitter *emitter, uint64_t size) { emitter->streamer->emitZeros(size); }

void mc_bytes(McEmitter *emitter, const uint8_t *bytes, size_t size) {
    emitter->streamer->emitBytes(StringRef(reinterpret_cast<const char *>(bytes), size));
}

void mc_address(McEmitter *emitter, McSymbol *symbol, const char *specifier, McSymbol *minus, int64_t addend) {
    emitter->streamer->emitValue(symbolPlus(*emitter->context, symbol, addend, specifier, minus), 4);
}

void mc_distance(McEmitter *emitter, McSymbol *symbol, McSymbol *minus, int64_t addend, unsigned bytes) {
    emitter->streamer->emitValue(symbolPlus(*emitter->context, symbol, addend, nullptr, minus), bytes);
}

void mc_padded_distance(McEmitter *emitter, McSymbol *symbol, McSymbol *minus, int64_t addend) {
    MCContext &context = *emitter->context;
    const MCExpr *distance = symbolPlus(context, symbol, addend, nullptr, minus),
                 *word = MCConstantExpr::create(0x808080, context);
    for (unsigned group = 0; group < 4; group++) {
        const MCExpr *bits =
            MCBinaryExpr::createAnd(distance, MCConstantExpr::create(0x7f << 7 * group, context), context);
        word = MCBinaryExpr::createAdd(
            word, MCBinaryExpr::createShl(bits, MCConstantExpr::create(group, context), context), context);
    }
    emitter->streamer->emitValue(word, 4);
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
    if (!emitter->hasFailed())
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
    // In an object, labels have no names.
    if (size_t at = emitter->printed.find("\"\""); at != std::string::npos) emitter->printed.replace(at, 2, ".Lblock");
    return emitter->printed.c_str();
}
