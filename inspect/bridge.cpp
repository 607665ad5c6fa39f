#include "inspect/bridge.h"

#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/MC/MCAsmInfo.h>
#include <llvm/MC/MCContext.h>
#include <llvm/MC/MCDisassembler/MCDisassembler.h>
#include <llvm/MC/MCExpr.h>
#include <llvm/MC/MCInstPrinter.h>
#include <llvm/MC/MCInstrAnalysis.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Object/ELFObjectFile.h>
#include <llvm/Support/ARMAttributeParser.h>
#include <llvm/Support/ScopedPrinter.h>
#include <llvm/Support/StringSaver.h>
#include <llvm/Support/TargetSelect.h>

using namespace llvm;
using namespace llvm::object;

namespace {

constexpr int kAlways = 14;

// It keeps the state of an IT block, so it starts afresh wherever it does not go straight on.
struct Decoder {
    std::unique_ptr<MCDisassembler> disassembler;
    uint64_t next = UINT64_MAX;
};

struct Sequence {
    const DWARFDebugLine::LineTable *table;
    const char *folder;
    ArrayRef<DWARFDebugLine::Row> rows;
};

struct Program {
    BumpPtrAllocator memory;
    UniqueStringSaver texts{memory};
    std::unique_ptr<ObjectFile> file;
    std::unique_ptr<DWARFContext> dwarf;
    std::map<uint64_t, Sequence> sequences; // by their ends
    std::vector<ElfSymbol> symbols;
    std::vector<ElfSection> sections;
    bool isHexagon = false;
    const Target *target = nullptr;
    std::unique_ptr<MCRegisterInfo> registers;
    std::unique_ptr<MCAsmInfo> syntax;
    std::unique_ptr<MCSubtargetInfo> cpu;
    std::unique_ptr<MCInstrInfo> opcodes;
    std::unique_ptr<MCContext> context;
    std::unique_ptr<MCInstrAnalysis> analysis;
    std::unique_ptr<MCInstPrinter> printer;
    Decoder decoder, textDecoder;
    std::string latest;
};

std::unique_ptr<Program> program;

const char *kept(StringRef text) { return program->texts.save(text).data(); }

void loadTables(Program &own) {
    LLVMInitializeARMTargetInfo(), LLVMInitializeARMTargetMC(), LLVMInitializeARMDisassembler();
    LLVMInitializeHexagonTargetInfo(), LLVMInitializeHexagonTargetMC(), LLVMInitializeHexagonDisassembler();
    Triple triple(own.isHexagon ? "hexagon-unknown-elf" : "thumbv8.1m.main-none-eabihf");
    std::string error;
    own.target = TargetRegistry::lookupTarget(triple, error);
    own.registers.reset(own.target->createMCRegInfo(triple));
    own.syntax.reset(own.target->createMCAsmInfo(*own.registers, triple, MCTargetOptions()));
    own.cpu.reset(own.target->createMCSubtargetInfo(
        triple, own.isHexagon ? "hexagonv81" : "cortex-m85",
        own.isHexagon ? "+hvx,+hvx-length128b,+hvx-ieee-fp,+hvx-qfloat,+audio" : "+8msecext"));
    own.opcodes.reset(own.target->createMCInstrInfo());
    own.context = std::make_unique<MCContext>(triple, own.syntax.get(), own.registers.get(), own.cpu.get());
    own.analysis.reset(own.target->createMCInstrAnalysis(own.opcodes.get()));
    own.printer.reset(own.target->createMCInstPrinter(triple, 0, *own.syntax, *own.opcodes, *own.registers));
    own.printer->setPrintBranchImmAsAddress(true);
}

Error readSymbols(const ELF32LEFile &file, const ELF32LE::Shdr &table) {
    auto symbols = file.symbols(&table);
    if (!symbols) return symbols.takeError();
    auto names = file.getStringTableForSymtab(table);
    if (!names) return names.takeError();
    const char *unit = nullptr;
    for (const ELF32LE::Sym &symbol : *symbols) {
        auto name = symbol.getName(*names);
        if (!name) return name.takeError();
        if (symbol.getType() == ELF::STT_FILE) unit = kept(*name);
        if (symbol.isUndefined() || symbol.isAbsolute() || name->empty()) continue;
        bool isFunction = symbol.getType() == ELF::STT_FUNC, isLocal = !symbol.isExternal();
        program->symbols.push_back({kept(*name), isLocal && !symbol.getVisibility() ? unit : nullptr,
                                    symbol.st_value & ~uint32_t{isFunction}, symbol.st_size, isFunction,
                                    symbol.getType() == ELF::STT_OBJECT, isLocal,
                                    symbol.getBinding() == ELF::STB_WEAK});
    }
    return Error::success();
}

Error readSections(const ELF32LEFile &file) {
    auto sections = file.sections();
    if (!sections) return sections.takeError();
    for (const ELF32LE::Shdr &section : *sections) {
        if (Error error = section.sh_type == ELF::SHT_SYMTAB ? readSymbols(file, section) : Error::success())
            return error;
        if (!(section.sh_flags & ELF::SHF_ALLOC) || section.sh_type == ELF::SHT_NOBITS || !section.sh_size) continue;
        auto bytes = file.getSectionContents(section);
        if (!bytes) return bytes.takeError();
        if (section.sh_size > UINT32_MAX - section.sh_addr)
            return createStringError("a section runs past the end of memory");
        program->sections.push_back(
            {section.sh_addr, section.sh_size, bytes->data(), !!(section.sh_flags & ELF::SHF_EXECINSTR)});
    }
    return Error::success();
}

// The parser keeps no strings, but prints them.
void readAttributes(const ELF32LEObjectFile &object, ElfProgram &out) {
    std::string listing;
    raw_string_ostream stream(listing);
    ScopedPrinter printer(stream);
    ARMAttributeParser attributes(&printer);
    for (ELFSectionRef section : object.sections()) {
        if (program->isHexagon || section.getType() != ELF::SHT_ARM_ATTRIBUTES) continue;
        auto bytes = section.getContents();
        consumeError(bytes ? attributes.parse(arrayRefFromStringRef(*bytes), endianness::little) : bytes.takeError());
    }
    out.cpu_name =
        kept(StringRef(listing).split("TagName: CPU_name").second.split("Value: ").second.split('\n').first.lower());
    out.architecture = attributes.getAttributeValue("", ARMBuildAttrs::CPU_arch).value_or(0);
    out.profile = attributes.getAttributeValue("", ARMBuildAttrs::CPU_arch_profile).value_or(0);
}

const char *readProducers(const ObjectFile &object) {
    std::string lines;
    for (SectionRef section : object.sections())
        if (expectedToOptional(section.getName()) == ".comment")
            lines += expectedToOptional(section.getContents()).value_or("");
    std::replace(lines.begin(), lines.end(), '\0', '\n');
    return kept(lines);
}

Error readProgram(const ELF32LEObjectFile &object, ElfProgram &out) {
    const ELF32LEFile &file = object.getELFFile();
    auto segments = file.program_headers();
    if (!segments) return segments.takeError();
    if (Error error = readSections(file)) return error;
    out.is_hexagon = program->isHexagon, out.flags = file.getHeader().e_flags,
    out.entry = file.getHeader().e_entry & ~1u;
    out.symbols = program->symbols.data(), out.symbol_count = program->symbols.size();
    out.sections = program->sections.data(), out.section_count = program->sections.size();
    out.code_start = UINT32_MAX;
    readAttributes(object, out);
    out.producers = readProducers(object);
    for (const ELF32LE::Phdr &segment : *segments) {
        if (segment.p_type != ELF::PT_LOAD) continue;
        if (auto bytes = file.getSegmentContents(segment); !bytes) return bytes.takeError();
        if (segment.p_flags & ELF::PF_X) out.code_start = std::min<uint32_t>(out.code_start, segment.p_vaddr);
    }
    return Error::success();
}

// Steps over the list of folders or of files in a line table of DWARF 5. False if it has a form that none may have.
bool skipEntries(const DWARFDataExtractor &data, uint64_t &at, dwarf::FormParams sizes) {
    using namespace dwarf;
    static const Form legal[] = {DW_FORM_string, DW_FORM_line_strp, DW_FORM_strp,  DW_FORM_strx,   DW_FORM_strx1,
                                 DW_FORM_strx2,  DW_FORM_strx3,     DW_FORM_strx4, DW_FORM_udata,  DW_FORM_data1,
                                 DW_FORM_data2,  DW_FORM_data4,     DW_FORM_data8, DW_FORM_data16, DW_FORM_block};
    std::vector<Form> forms(data.getU8(&at));
    for (Form &form : forms) {
        data.getULEB128(&at); // what the field means
        if (!is_contained(legal, form = static_cast<Form>(data.getULEB128(&at)))) return false;
    }
    uint64_t count = data.getULEB128(&at);
    if (count > data.size()) return false;
    while (count--)
        for (Form form : forms) DWARFFormValue::skipValue(form, data, &at, sizes);
    return true;
}

// LLVM's parser crashes on an unknown form in those lists, so a table that has one gives no lines.
const DWARFDebugLine::LineTable *lineTableOf(DWARFUnit &unit) {
    constexpr unsigned kFieldsBeforeOpcodes = 6; // each of one byte, beside the header's length
    DWARFDataExtractor data(program->dwarf->getDWARFObj(), unit.getLineSection(), true, 0);
    uint64_t at = dwarf::toSectionOffset(unit.getUnitDIE().find(dwarf::DW_AT_stmt_list), 0);
    dwarf::DwarfFormat format = data.getInitialLength(&at).second;
    dwarf::FormParams sizes{data.getU16(&at), data.getU8(&at), format};
    at += sizes.getDwarfOffsetByteSize() + kFieldsBeforeOpcodes;
    uint8_t opcodeBase = data.getU8(&at);
    at += std::max(opcodeBase - 1, 0);
    bool isReadable = sizes.Version < 5 || (skipEntries(data, at, sizes) && skipEntries(data, at, sizes));
    return isReadable ? program->dwarf->getLineTableForUnit(&unit) : nullptr;
}

// A linker moves the lines of code that it drops to address 0, where firmware may lie too. No function starts there but
// the first.
void readLines() {
    program->dwarf = DWARFContext::create(*program->file, DWARFContext::ProcessDebugRelocations::Process, nullptr, "",
                                          consumeError, consumeError);
    uint64_t lowest = UINT64_MAX;
    for (const ElfSymbol &symbol : program->symbols)
        lowest = symbol.is_function ? std::min<uint64_t>(lowest, symbol.address) : lowest;
    for (const auto &unit : program->dwarf->compile_units()) {
        const DWARFDebugLine::LineTable *table = lineTableOf(*unit);
        for (const DWARFDebugLine::Sequence &each :
             table ? ArrayRef(table->Sequences) : ArrayRef<DWARFDebugLine::Sequence>())
            if (each.LowPC > 1 || each.LowPC >= lowest)
                program->sequences[each.HighPC] = {
                    table, unit->getCompilationDir(),
                    ArrayRef(table->Rows).slice(each.FirstRowIndex, each.LastRowIndex - each.FirstRowIndex)};
    }
}

bool decodeAt(Decoder &decoder, uint32_t address, MCInst &inst, uint64_t &size) {
    auto section =
        find_if(program->sections, [&](const ElfSection &each) { return address - each.address < each.size; });
    if (section == program->sections.end()) return false;
    if (decoder.next != address)
        decoder.disassembler.reset(program->target->createMCDisassembler(*program->cpu, *program->context));
    ArrayRef<uint8_t> bytes = ArrayRef(section->bytes, section->size).drop_front(address - section->address);
    auto status = program->isHexagon ? decoder.disassembler->getInstructionBundle(inst, size, bytes, address, nulls())
                                     : decoder.disassembler->getInstruction(inst, size, bytes, address, nulls());
    decoder.next = status == MCDisassembler::Fail ? UINT64_MAX : address + size;
    return status != MCDisassembler::Fail;
}

int coreNumber(MCRegister reg) {
    int64_t number = reg ? program->registers->getDwarfRegNum(reg, false) : -1;
    return number < (program->isHexagon ? 32 : 16) ? static_cast<int>(number) : -1;
}

uint32_t coreMask(MCRegister reg) {
    uint32_t mask = 0;
    if (reg)
        for (MCRegister part : program->registers->subregs_inclusive(reg))
            mask |= coreNumber(part) < 0 ? 0 : 1u << coreNumber(part);
    return mask;
}

void addOperand(const MCOperand &operand, Operation &out) {
    int64_t value = operand.isReg() ? coreNumber(operand.getReg()) : operand.isImm() ? operand.getImm() : 0;
    if (operand.isExpr()) operand.getExpr()->evaluateAsAbsolute(value);
    if ((operand.isReg() && value < 0) || out.operand_count == MOST_OPERANDS) return;
    out.operands[out.operand_count++] = {operand.isReg(), static_cast<int32_t>(value)};
}

Operation describe(const MCInst &inst, uint32_t address, uint64_t size) {
    const MCInstrDesc &desc = program->opcodes->get(inst.getOpcode());
    Operation out{};
    out.opcode = program->opcodes->getName(inst.getOpcode()).data(), out.is_call = desc.isCall(),
    out.is_branch = desc.isBranch();
    int condition = desc.findFirstPredOperandIdx();
    for (unsigned at = 0; at < inst.size(); at++) {
        const MCOperand &operand = inst.getOperand(at);
        bool isListed = desc.isVariadic() && at + 1 >= desc.getNumOperands();
        if (static_cast<int>(at) == condition && operand.isImm()) out.is_guarded = operand.getImm() != kAlways;
        else addOperand(operand, out);
        if (!operand.isReg() || !operand.getReg()) continue;
        (at < desc.getNumDefs() || (isListed && desc.mayLoad()) ? out.written : out.read) |= coreMask(operand.getReg());
        if (isListed) out.listed_words += program->registers->getName(operand.getReg())[0] == 'D' ? 2 : 1;
    }
    for (MCPhysReg reg : desc.implicit_defs()) out.written |= coreMask(reg);
    uint64_t target = 0;
    out.has_target =
        (desc.isCall() || desc.isBranch()) && program->analysis->evaluateBranch(inst, address, size, target);
    out.target = target;
    return out;
}

template <typename Visit> void eachMember(const MCInst &inst, const Visit &visit) {
    if (none_of(inst, [](const MCOperand &each) { return each.isInst(); })) return visit(inst);
    for (const MCOperand &operand : inst)
        if (operand.isInst()) eachMember(*operand.getInst(), visit);
}

} // namespace

const char *llvm_open_program(const char *bytes, size_t size, ElfProgram *out) {
    program = std::make_unique<Program>();
    if (!StringRef(bytes, size).starts_with(ELF::ElfMagic)) return "it is not an ELF file";
    auto file = ObjectFile::createELFObjectFile(MemoryBufferRef(StringRef(bytes, size), ""));
    if (!file) return kept("it is damaged: " + toString(file.takeError()));
    program->file = std::move(*file);
    const auto *object = dyn_cast<ELF32LEObjectFile>(program->file.get());
    const ELF32LE::Ehdr *header = object ? &object->getELFFile().getHeader() : nullptr;
    if (!header || (header->e_machine != ELF::EM_ARM && header->e_machine != ELF::EM_HEXAGON))
        return kept(("it is for neither Hexagon nor Cortex-M, but " + program->file->getFileFormatName()).str());
    if (header->e_type != ELF::ET_EXEC && header->e_type != ELF::ET_DYN) return "it is not a linked program";
    program->isHexagon = header->e_machine == ELF::EM_HEXAGON;
    if (Error error = readProgram(*object, *out)) return kept("it is damaged: " + toString(std::move(error)));
    loadTables(*program);
    return nullptr;
}

const char *llvm_line_at(uint32_t address, uint32_t *line) {
    if (!program->dwarf) readLines();
    auto found = program->sequences.upper_bound(address);
    *line = 0;
    if (found == program->sequences.end() || address < found->second.rows.front().Address.Address) return nullptr;
    const Sequence &sequence = found->second;
    const auto *row =
        std::prev(partition_point(sequence.rows, [&](const auto &each) { return each.Address.Address <= address; }));
    std::string file;
    if (sequence.table->getFileNameByIndex(row->File, sequence.folder,
                                           DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath, file))
        *line = row->Line;
    return *line ? kept(file) : nullptr;
}

const char *llvm_demangle(const char *name) { return (program->latest = demangle(name)).c_str(); }

const char *llvm_instruction_text(uint32_t address) {
    MCInst inst;
    uint64_t size;
    program->latest.clear();
    raw_string_ostream out(program->latest);
    if (decodeAt(program->textDecoder, address, inst, size))
        program->printer->printInst(&inst, address, "", *program->cpu, out);
    return program->latest.c_str();
}

bool llvm_decode(uint32_t address, Decoded *out) {
    MCInst inst;
    uint64_t size;
    if (!decodeAt(program->decoder, address, inst, size)) return false;
    out->size = size, out->count = 0, out->loop_ends = program->isHexagon ? inst.getOperand(0).getImm() & 3 : 0;
    eachMember(inst, [&](const MCInst &member) {
        if (out->count < MOST_OPERATIONS) out->operations[out->count++] = describe(member, address, size);
    });
    return true;
}
