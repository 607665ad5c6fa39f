// A QEMU plugin that times the executed instruction stream on an in-order model of a
// Hexagon v67 or a Cortex-M55. README.md states the model. Latencies and units come from
// LLVM's MC tables, the ones llc schedules for, so the model does not favour our compiler.
//
// Arguments: out=FILE, and start=ADDRESS,stop=ADDRESS to time only what runs between them.
// FILE gets "total ISSUED CYCLES", then "ADDRESS ISSUED CYCLES" for each address that ran.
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

// Version 1 of QEMU's plugin interface. Debian ships no header for it.
extern "C" {
struct qemu_plugin_tb;
struct qemu_plugin_insn;
struct qemu_info_t {
    const char *target_name;
};
size_t qemu_plugin_tb_n_insns(const qemu_plugin_tb *);
qemu_plugin_insn *qemu_plugin_tb_get_insn(const qemu_plugin_tb *, size_t);
uint64_t qemu_plugin_insn_vaddr(const qemu_plugin_insn *);
void *qemu_plugin_insn_haddr(const qemu_plugin_insn *);
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t, void (*)(uint64_t, qemu_plugin_tb *));
void qemu_plugin_register_vcpu_tb_exec_cb(qemu_plugin_tb *, void (*)(unsigned, void *), int, void *);
void qemu_plugin_register_atexit_cb(uint64_t, void (*)(uint64_t, void *), void *);
void qemu_plugin_register_vcpu_mem_cb(qemu_plugin_insn *, void (*)(unsigned, uint32_t, uint64_t, void *), int, int,
                                      void *);
unsigned qemu_plugin_mem_size_shift(uint32_t);
bool qemu_plugin_mem_is_store(uint32_t);
int qemu_plugin_version = 1;
}

namespace {

using Cycle = int64_t;

constexpr int kHexagonTakenBranch = 1, kThumbTakenBranch = 2, kThumbDivide = 7;
constexpr int kStoreShadow = 2, kBankRow = 32;
constexpr int kVectorToScalar = 15; // packets for HVX data to reach the scalar core

struct Access { // one register unit that an instruction reads or writes
    unsigned unit, schedClass, operand;
    int latency;      // Thumb writes
    unsigned writeId; // Thumb writes: names the result for forwarding
};

struct Issue { // a Hexagon packet or a Thumb instruction
    uint64_t address = 0, size = 0, count = 0, cycles = 0;
    std::vector<Access> reads, writes;
    bool endsLoop = false, mustAlign = false;
    bool vectorLoad = false, vectorStore = false;
    bool extracts = false, sharesBank = false; // Hexagon
    Cycle lastIssued = 0;
    std::vector<unsigned> pipes; // Thumb from here on: any one of these serves
    unsigned elementBytes = 0;
    int occupancy = 1, blocking = 1;
    bool pairs = false, control = false;
};

struct Producer {
    Cycle issued = -1000;
    Access write{};
};

const Target *target;
std::unique_ptr<MCRegisterInfo> regs;
std::unique_ptr<MCAsmInfo> asmInfo;
std::unique_ptr<MCSubtargetInfo> cpu;
std::unique_ptr<MCInstrInfo> instrs;
std::unique_ptr<MCContext> context;
InstrItineraryData itineraries;

bool hexagon, timing = true, lastWasPaired;
uint64_t startAddress, stopAddress, cachedLoopEnd;
// Never destroyed: QEMU calls onExit after static destructors have run.
std::string &outPath = *new std::string;
std::map<uint64_t, Issue> &decoded = *new std::map<uint64_t, Issue>;
std::vector<Producer> producers;
std::vector<Cycle> pipeFree;
std::map<uint64_t, Cycle> vectorStored; // by 128-byte line
Cycle now;                              // the first cycle at which the next instruction may issue
Issue *last;

// Matching is slow. Names come from LLVM's tables, so their addresses tell them apart.
bool matches(const char *pattern, StringRef name) {
    static auto &compiled = *new std::map<const char *, Regex>;
    static auto &answers = *new std::map<std::pair<const char *, const char *>, bool>;
    auto [answer, isNew] = answers.try_emplace({pattern, name.data()});
    if (isNew) answer->second = compiled.try_emplace(pattern, pattern).first->second.match(name);
    return answer->second;
}

void addUnits(std::vector<Access> &list, MCRegister reg, Access access) {
    for (auto unit : regs->regunits(reg)) {
        access.unit = static_cast<unsigned>(unit);
        list.push_back(access);
    }
}

// ---- Hexagon ----

void flatten(const MCInst &bundle, std::vector<const MCInst *> &out) {
    for (const MCOperand &op : bundle) {
        if (!op.isInst()) continue;
        const MCInst *inst = op.getInst();
        if (inst->size() && inst->getOperand(0).isInst()) flatten(*inst, out); // a duplex
        else out.push_back(inst);
    }
}

bool isForwardedInPacket(ArrayRef<const MCInst *> members, const MCInst *reader, unsigned operand) {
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
bool shareBank(const MCInst *one, const MCInst *other) {
    for (const MCInst *inst : {one, other})
        if (!matches("^(L2_loadr.*|SL[12]_loadr.*)_io$", instrs->getName(inst->getOpcode()))) return false;
    int64_t first = 0, second = 0;
    one->getOperand(2).getExpr()->evaluateAsAbsolute(first), other->getOperand(2).getExpr()->evaluateAsAbsolute(second);
    return one->getOperand(1).getReg() == other->getOperand(1).getReg() && first != second &&
           (first - second) % kBankRow == 0;
}

void describePacket(const MCInst &bundle, Issue &packet) {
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

void timePacket(Issue &packet) {
    Cycle at = now;
    for (const Access &read : packet.reads) {
        const Producer &from = producers[read.unit];
        unsigned latency =
            itineraries.getOperandLatency(from.write.schedClass, from.write.operand, read.schedClass, read.operand)
                .value_or(1);
        at = std::max<Cycle>(at, from.issued + (latency + 1) / 2); // two core cycles to a packet
    }
    at += packet.sharesBank + (packet.extracts ? kVectorToScalar : 0);
    for (const Access &write : packet.writes) producers[write.unit] = {at, write};
    packet.lastIssued = at;
    now = at + 1;
}

// ---- Cortex-M55 ----

unsigned pipeNamed(StringRef name) { // release builds of LLVM drop the resource names
    for (unsigned op = 0; op < instrs->getNumOpcodes(); op++)
        if (instrs->getName(op) == name)
            return cpu->getWriteProcResBegin(cpu->getSchedModel().getSchedClassDesc(instrs->get(op).getSchedClass()))
                ->ProcResourceIdx;
    abort();
}

// A Thumb instruction, with what LLVM's tables say of it.
struct Thumb {
    const MCInst &inst;
    const MCInstrDesc &desc;
    StringRef name;
    unsigned schedClass;           // 0 if the tables have no timing for it
    const MCSchedClassDesc *sched; // and then null

    bool accessesMemory() const { return desc.mayLoad() || desc.mayStore(); }
    bool hasList() const { return matches("^(tPUSH|tPOP|t2?(LD|ST)M|V(LD|ST)M)", name); }
    unsigned timedWrites() const { return sched ? sched->NumWriteLatencyEntries : 0; }
};

Thumb lookUp(const MCInst &inst) {
    const MCSchedModel &model = cpu->getSchedModel();
    const MCInstrDesc &desc = instrs->get(inst.getOpcode());
    unsigned schedClass = desc.getSchedClass();
    while (model.getSchedClassDesc(schedClass)->isVariant())
        schedClass = cpu->resolveVariantSchedClass(schedClass, &inst, instrs.get(), model.getProcessorID());
    const MCSchedClassDesc *sched = model.getSchedClassDesc(schedClass);
    return {inst, desc, instrs->getName(inst.getOpcode()), sched->isValid() ? schedClass : 0,
            sched->isValid() ? sched : nullptr};
}

void choosePipes(const Thumb &thumb, Issue &issue) {
    static const unsigned loadStorePipe = pipeNamed("MVE_VLDRWU32");
    for (unsigned i = 0; thumb.sched && i < thumb.sched->NumWriteProcResEntries; i++) {
        const MCWriteProcResEntry &use = cpu->getWriteProcResBegin(thumb.sched)[i];
        const MCProcResourceDesc *pipe = cpu->getSchedModel().getProcResource(use.ProcResourceIdx);
        if (pipe->SubUnitsIdxBegin && !issue.pipes.empty()) continue; // a group around a named pipe
        if (pipe->SubUnitsIdxBegin) issue.pipes.assign(pipe->SubUnitsIdxBegin, pipe->SubUnitsIdxBegin + pipe->NumUnits);
        else issue.pipes = {use.ProcResourceIdx};
        issue.occupancy = use.ReleaseAtCycle;
    }
    bool vectorOrFloat = thumb.name.starts_with("MVE_V") || thumb.name[0] == 'V' || thumb.name[0] == 'F';
    if (!vectorOrFloat) issue.pipes.clear(); // the issue slot is the scalar pipe
    if (thumb.accessesMemory()) issue.pipes = {loadStorePipe};
}

// Fills in what the instruction holds and for how long. Returns the latency of its results.
int describeTiming(const Thumb &thumb, Issue &issue) {
    StringRef name = thumb.name;
    int latency = thumb.desc.mayLoad() && !name.starts_with("MVE_") ? 2 : 1;
    for (unsigned i = 0; i < thumb.timedWrites(); i++)
        latency = std::max<int>(latency, cpu->getWriteLatencyEntry(thumb.sched, i)->Cycles);
    if (name == "tMUL") latency = 2; // as its 32-bit form
    choosePipes(thumb, issue);
    if (name.starts_with("MVE_V") && issue.pipes.empty()) // a row that LLVM's table lacks
        issue.pipes = {pipeNamed("MVE_VMULi32")}, issue.occupancy = latency = 2;
    if (matches("^MVE_V(LD|ST)R.*_(rq|qi)", name)) // gathers and scatters: a cycle a lane
        issue.occupancy = latency = name.contains("8_") ? 16 : name.contains("16_") ? 8 : name.contains("32_") ? 4 : 2;
    else if (latency > 4) issue.occupancy = latency; // long FP operations are not pipelined
    if (matches("^t2[SU]DIV", name)) issue.blocking = latency = kThumbDivide;
    if (!thumb.hasList()) return latency;
    int words = (thumb.inst.size() - thumb.desc.getNumOperands() + 1) * (matches("^V..MD", name) ? 2 : 1);
    issue.blocking = (words + 1) / 2;
    return issue.blocking + 1;
}

bool isWritten(const Thumb &thumb, unsigned operand) {
    const MCInstrDesc &desc = thumb.desc;
    bool listed = thumb.hasList() && operand + 1 >= desc.getNumOperands();
    bool optionalDef = operand < desc.getNumOperands() && desc.operands()[operand].isOptionalDef();
    return operand < desc.getNumDefs() || optionalDef || (listed && desc.mayLoad());
}

Access writeOf(const Thumb &thumb, unsigned operand, int latency) {
    bool core = matches("^(R[0-9]+|SP|LR)$", regs->getName(thumb.inst.getOperand(operand).getReg())), tied = false;
    for (unsigned i = 0; i < thumb.desc.getNumOperands(); i++)
        tied |= thumb.desc.getOperandConstraint(i, MCOI::TIED_TO) == static_cast<int>(operand);
    bool updatesBase = thumb.accessesMemory() && core && tied;
    unsigned writeId =
        operand < thumb.timedWrites() ? cpu->getWriteLatencyEntry(thumb.sched, operand)->WriteResourceID : 0;
    return {0, 0, operand, updatesBase ? 1 : latency, writeId};
}

void describeRegisters(const Thumb &thumb, int latency, Issue &issue) {
    unsigned useIndex = 0;
    for (unsigned i = 0; i < thumb.inst.size(); i++) {
        if (!thumb.inst.getOperand(i).isReg()) continue;
        MCRegister reg = thumb.inst.getOperand(i).getReg();
        bool written = isWritten(thumb, i);
        if (reg && written) addUnits(issue.writes, reg, writeOf(thumb, i, latency));
        if (reg && !written) addUnits(issue.reads, reg, {0, thumb.schedClass, useIndex, 0, 0});
        useIndex += !written;
    }
    for (MCPhysReg reg : thumb.desc.implicit_uses()) addUnits(issue.reads, reg, {0, 0, 0, 0, 0});
    for (MCPhysReg reg : thumb.desc.implicit_defs()) addUnits(issue.writes, reg, {0, 0, 0, 1, 0});
}

void describeThumb(const MCInst &inst, Issue &issue) {
    Thumb thumb = lookUp(inst);
    StringRef name = thumb.name;
    issue.elementBytes = matches("^MVE_V..RB", name) ? 1 : matches("^MVE_V..RH", name) ? 2 : 4;
    issue.mustAlign = matches("^MVE_V(LD|ST)R", name); // QEMU faults on the scalar cases itself
    issue.vectorLoad = matches("^MVE_VLD", name), issue.vectorStore = matches("^MVE_VST", name);
    issue.endsLoop = matches("^(t2LE|t2LEUpdate|MVE_LETP)$", name);
    issue.control = matches("^(t2IT|tB|tBcc|tCBN?Z)$", name);
    issue.pairs = issue.control || matches("^(tHINT|t(ADD|SUB)i[38]|tMOVi8|tMOVr|t[US]XT[BH])$", name);
    describeRegisters(thumb, describeTiming(thumb, issue), issue);
}

void timeThumb(Issue &issue) {
    if (issue.endsLoop && issue.address == cachedLoopEnd) { // the core skips a cached le
        lastWasPaired = true;
        return;
    }
    bool mayPair = last && !lastWasPaired && last->size == 2 && issue.size == 2 && last->blocking == 1 &&
                   issue.blocking == 1 && (last->pairs || issue.pairs);
    Cycle at = now - mayPair;
    for (const Access &read : issue.reads) {
        const Producer &from = producers[read.unit];
        int latency = from.write.latency - issue.control; // flags reach a paired branch or IT
        if (read.schedClass)
            latency -= cpu->getReadAdvanceCycles(cpu->getSchedModel().getSchedClassDesc(read.schedClass), read.operand,
                                                 from.write.writeId);
        at = std::max(at, from.issued + latency);
    }
    static const Issue *earlier[kStoreShadow];
    if (issue.vectorLoad && earlier[0] && earlier[0]->vectorStore)
        at = std::max(at, earlier[0]->lastIssued + kStoreShadow + 1);
    std::rotate(earlier, earlier + 1, std::end(earlier));
    earlier[kStoreShadow - 1] = &issue;
    if (!issue.pipes.empty()) {
        unsigned pipe = *std::min_element(issue.pipes.begin(), issue.pipes.end(),
                                          [](unsigned a, unsigned b) { return pipeFree[a] < pipeFree[b]; });
        at = std::max(at, pipeFree[pipe]);
        pipeFree[pipe] = at + issue.occupancy;
    }
    for (const Access &write : issue.writes) producers[write.unit] = {at, write};
    issue.lastIssued = at;
    lastWasPaired = at < now;
    now = at + issue.blocking;
}

// ---- The executed stream ----

void chargeTakenBranch() {
    int penalty = hexagon ? kHexagonTakenBranch : kThumbTakenBranch;
    if (last->endsLoop && (hexagon || last->address == cachedLoopEnd)) penalty = 0;
    if (last->endsLoop) cachedLoopEnd = last->address;
    now += penalty;
    last->cycles += penalty;
    lastWasPaired = true;
}

void onExecute(unsigned, void *data) {
    auto &block = *static_cast<std::vector<Issue *> *>(data);
    uint64_t entry = block.front()->address;
    if (entry == startAddress) timing = true, last = nullptr;
    if (entry == stopAddress) timing = false;
    if (!timing) return;
    if (last && entry != last->address + last->size) chargeTakenBranch();
    else if (last && last->endsLoop) cachedLoopEnd = 0;
    for (Issue *issue : block) {
        Cycle before = now;
        hexagon ? timePacket(*issue) : timeThumb(*issue);
        issue->count++;
        issue->cycles += now - before;
        last = issue;
    }
}

// Hardware faults on a misaligned access that QEMU lets pass, so the run ends here.
void onAccess(unsigned, uint32_t access, uint64_t address, void *data) {
    Issue &issue = *static_cast<Issue *>(data);
    unsigned bytes = 1u << qemu_plugin_mem_size_shift(access);
    // When an MVE access ends a translated block, QEMU reports the next block's accesses as its own too.
    if (issue.mustAlign && address % bytes && (hexagon || bytes == issue.elementBytes)) {
        fprintf(stderr, "meter: error: misaligned %u-byte access to 0x%" PRIx64 " at 0x%" PRIx64 "\n", bytes, address,
                issue.address);
        _Exit(3);
    }
    if (!hexagon || !timing) return;
    if (qemu_plugin_mem_is_store(access)) {
        if (issue.vectorStore) vectorStored[address / 128] = issue.lastIssued;
    } else if (auto line = vectorStored.find(address / 128); !issue.vectorLoad && line != vectorStored.end()) {
        Cycle wait = std::clamp<Cycle>(line->second + kVectorToScalar - issue.lastIssued, 0, kVectorToScalar);
        now += wait;
        issue.cycles += wait;
        vectorStored.erase(line);
    }
}

void onTranslate(uint64_t, qemu_plugin_tb *tb) {
    std::unique_ptr<MCDisassembler> decoder(target->createMCDisassembler(*cpu, *context));
    auto *block = new std::vector<Issue *>;
    for (size_t i = 0; i < qemu_plugin_tb_n_insns(tb); i++) {
        qemu_plugin_insn *insn = qemu_plugin_tb_get_insn(tb, i);
        Issue issue;
        issue.address = qemu_plugin_insn_vaddr(insn);
        ArrayRef<uint8_t> bytes(static_cast<uint8_t *>(qemu_plugin_insn_haddr(insn)), hexagon ? 16 : 4);
        MCInst inst;
        auto status = hexagon ? decoder->getInstructionBundle(inst, issue.size, bytes, issue.address, nulls())
                              : decoder->getInstruction(inst, issue.size, bytes, issue.address, nulls());
        if (status == MCDisassembler::Fail) {
            fprintf(stderr, "meter: no legal instruction at 0x%" PRIx64 "\n", issue.address);
            _Exit(3);
        }
        if (!decoded.count(issue.address)) {
            hexagon ? describePacket(inst, issue) : describeThumb(inst, issue);
            decoded[issue.address] = issue;
        }
        block->push_back(&decoded[issue.address]);
        if (hexagon || block->back()->mustAlign) qemu_plugin_register_vcpu_mem_cb(insn, onAccess, 0, 3, block->back());
    }
    qemu_plugin_register_vcpu_tb_exec_cb(tb, onExecute, 0, block);
}

void onExit(uint64_t, void *) {
    FILE *out = fopen(outPath.c_str(), "w");
    if (!out) return perror(outPath.c_str());
    uint64_t issued = 0;
    for (auto &[address, issue] : decoded) issued += issue.count;
    fprintf(out, "total %" PRIu64 " %" PRId64 "\n", issued, now);
    for (auto &[address, issue] : decoded)
        if (issue.count) fprintf(out, "%" PRIx64 " %" PRIu64 " %" PRIu64 "\n", address, issue.count, issue.cycles);
    fclose(out);
}

void loadTables() {
    LLVMInitializeARMTargetInfo(), LLVMInitializeARMTargetMC(), LLVMInitializeARMDisassembler();
    LLVMInitializeHexagonTargetInfo(), LLVMInitializeHexagonTargetMC(), LLVMInitializeHexagonDisassembler();
    Triple triple(hexagon ? "hexagon-unknown-elf" : "thumbv8.1m.main-none-eabihf");
    const char *name = hexagon ? "hexagonv67" : "cortex-m55";
    std::string error;
    target = TargetRegistry::lookupTarget(triple, error);
    regs.reset(target->createMCRegInfo(triple));
    asmInfo.reset(target->createMCAsmInfo(*regs, triple, MCTargetOptions()));
    cpu.reset(target->createMCSubtargetInfo(triple, name, hexagon ? "+hvxv67,+hvx-length128b" : ""));
    instrs.reset(target->createMCInstrInfo());
    context = std::make_unique<MCContext>(triple, asmInfo.get(), regs.get(), cpu.get());
    itineraries = cpu->getInstrItineraryForCPU(name);
    producers.resize(regs->getNumRegUnits());
    pipeFree.resize(cpu->getSchedModel().getNumProcResourceKinds());
}

} // namespace

extern "C" int qemu_plugin_install(uint64_t id, const qemu_info_t *info, int argc, char **argv) {
    for (int i = 0; i < argc; i++) {
        auto [key, value] = StringRef(argv[i]).split('=');
        if (key == "out") outPath = value;
        else if (key == "start" && !value.getAsInteger(0, startAddress)) timing = false;
        else if (key != "stop" || value.getAsInteger(0, stopAddress)) return 1;
    }
    hexagon = StringRef(info->target_name) == "hexagon";
    loadTables();
    qemu_plugin_register_vcpu_tb_trans_cb(id, onTranslate);
    qemu_plugin_register_atexit_cb(id, onExit, nullptr);
    return 0;
}
