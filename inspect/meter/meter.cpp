// A QEMU plugin that times the executed instruction stream on an in-order model of a Hexagon or a Cortex-M core.
// docs/profiling.md states the models. Latencies and units come from LLVM's MC tables, the ones llc schedules for, so the
// models do not favour our compiler.
//
// Arguments: cpu=NAME; start=ADDRESS and stop=ADDRESS, to time only what runs between them; and either log=DESCRIPTOR, of a file that
// holds a MeterLog, or out=FILE. That gets "total ISSUED CYCLES", then "ADDRESS ISSUED CYCLES" for each address that ran.
#include "calls.h"
#include "cortex_m55.h"
#include "dual_issue.h"
#include "hexagon.h"
#include "three_stages.h"

#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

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
__attribute__((weak)) uint64_t qemu_plugin_start_code();
int qemu_plugin_version = 1;
}

namespace {

const Model models[] = {
    {"^hexagon", describePacket, timePacket, followPacket},
    {"^cortex-m[34]$", describeOnM4, timeInThreeStages, followBranch<2>},
    {"^cortex-m(33|35p)$", describeOnM33, timeInThreeStages, followBranch<1>},
    {"^cortex-m5[25]$", describeOnM55, timeOnM55, followBranch<2>},
    {"^cortex-m(7|85)$", describeOnDualIssue, timeOnDualIssue, followPrediction},
};

const Model *model;
bool hexagon, isBetweenMarks = true, timing, isForked;
uint64_t startAddress = UINT64_MAX, stopAddress = UINT64_MAX;
uint32_t loadBias; // of a position-independent program
// Never destroyed: QEMU calls onExit after static destructors have run.
std::string &outPath = *new std::string;
std::map<uint64_t, Issue> &decoded = *new std::map<uint64_t, Issue>;
std::map<uint64_t, Cycle> vectorStored; // by 128-byte line
MeterLog *counts;
CallPaths *paths; // only for lindy-profile

struct Block {
    std::vector<Issue *> issues;
    uint32_t address, function; // as in the program's file
    Block *rest = nullptr;      // where it runs on into another function
};

const Block *previous;

[[noreturn]] void endRun(uint32_t state, uint64_t address) {
    counts->state = state, counts->latest = address - loadBias;
    _Exit(3);
}

void countEdge(Issue &from, uint32_t to) {
    static auto &edges = *new std::unordered_map<uint64_t, LoggedEdge *>;
    if (!from.lastEdge || from.lastEdge->to != to) {
        LoggedEdge *&edge = edges[from.address << 32 | to];
        if (!edge && counts->edge_count == LOG_ROOM) endRun(METER_IS_FULL, from.address);
        if (!edge) *(edge = &counts->edges[counts->edge_count++]) = {from.site->address, to, 0};
        from.lastEdge = edge;
    }
    from.lastEdge->count++;
}

void charge(Issue &issue, Stall cause, Cycle lost) {
    now += lost, issue.site->cycles += lost, issue.site->stalls[cause] += lost;
    if (paths) paths->current().cycles += lost;
}

// Returns whether a call begins.
bool followPath(const Block &block) {
    Issue *from = previous ? previous->issues.back() : nullptr;
    auto isTaken = [&] { return from && from->address + from->size != block.issues.front()->address; };
    if (counts->executed >= counts->limit) endRun(METER_AT_LIMIT, block.issues.front()->address);
    counts->executed += block.issues.size(), counts->changes += &block != previous, counts->latest = block.address;
    previous = &block;
    from = paths->resume(from, isTaken(), block.function, block.address);
    if (paths->interrupt(from, block.function, block.address)) return true;
    if (timing && isTaken()) countEdge(*from, block.address);
    return paths->follow(from, isTaken(), block.function, block.address);
}

void timeBlock(const Block &block) {

    if (block.address == startAddress) isBetweenMarks = true, last = nullptr;
    if (block.address == stopAddress) isBetweenMarks = false;
    if (timing && isBetweenMarks && last)
        charge(*last, STALL_BRANCH, model->follow(*last, block.issues.front()->address));
    bool isCall = paths && followPath(block);
    timing = isBetweenMarks && (!counts->has_chosen || paths->isInChosen());
    if (!timing) return void(last = nullptr);
    Cycle start = now;
    for (Issue *issue : block.issues) {
        Cycle before = now;
        model->time(*issue);
        issue->site->count++;
        issue->site->cycles += now - before;
        last = issue;
    }
    if (paths) paths->current().cycles += now - start, paths->current().calls += isCall;
}

// Only the first thread of the first process is timed.
void onExecute(unsigned thread, void *data) {
    for (const auto *block = static_cast<Block *>(data); block && !thread && !isForked; block = block->rest)
        timeBlock(*block);
}

// Hardware faults on a misaligned access that QEMU lets pass, so the run ends here.
void onAccess(unsigned thread, uint32_t access, uint64_t address, void *data) {
    if (thread || isForked) return;
    Issue &issue = *static_cast<Issue *>(data);
    unsigned bytes = 1u << qemu_plugin_mem_size_shift(access);
    // When an MVE access ends a translated block, QEMU reports the next block's accesses as its own too.
    if (issue.mustAlign && address % bytes && (hexagon || bytes == issue.elementBytes)) {
        fprintf(stderr, "meter: error: misaligned %u-byte access to 0x%" PRIx64 " at 0x%" PRIx64 "\n", bytes, address,
                issue.address);
        endRun(METER_MISALIGNED, issue.address);
    }
    if (!hexagon || !timing) return;
    if (qemu_plugin_mem_is_store(access)) {
        if (issue.vectorStore) vectorStored[address / 128] = issue.lastIssued;
    } else if (auto line = vectorStored.find(address / 128); !issue.vectorLoad && line != vectorStored.end()) {
        charge(issue, STALL_MEMORY,
               std::clamp<Cycle>(line->second + kVectorToScalar - issue.lastIssued, 0, kVectorToScalar));
        vectorStored.erase(line);
    }
}

Issue &decode(MCDisassembler &decoder, qemu_plugin_insn *insn) {
    Issue issue;
    issue.address = qemu_plugin_insn_vaddr(insn);
    ArrayRef<uint8_t> bytes(static_cast<uint8_t *>(qemu_plugin_insn_haddr(insn)), hexagon ? 16 : 4);
    MCInst inst;
    auto status = !bytes.data() ? MCDisassembler::Fail
                  : hexagon     ? decoder.getInstructionBundle(inst, issue.size, bytes, issue.address, nulls())
                                : decoder.getInstruction(inst, issue.size, bytes, issue.address, nulls());
    if (status == MCDisassembler::Fail) {
        fprintf(stderr, "meter: no legal instruction at 0x%" PRIx64 "\n", issue.address);
        endRun(METER_CANNOT_DECODE, issue.address);
    }
    auto [known, isNew] = decoded.try_emplace(issue.address, issue);
    if (!isNew) return known->second;
    if (counts->site_count == LOG_ROOM) endRun(METER_IS_FULL, issue.address);
    known->second.site = &counts->sites[counts->site_count++];
    known->second.site->address = issue.address - loadBias;
    model->describe(inst, known->second);
    return known->second;
}

void onTranslate(uint64_t, qemu_plugin_tb *tb) {
    if (isForked) return;
    if (paths && hexagon && decoded.empty() && qemu_plugin_start_code)
        loadBias = qemu_plugin_start_code() - counts->code_start;
    std::unique_ptr<MCDisassembler> decoder(target->createMCDisassembler(*cpu, *context));
    Block *first = nullptr, *block = nullptr;
    for (size_t i = 0; i < qemu_plugin_tb_n_insns(tb); i++) {
        qemu_plugin_insn *insn = qemu_plugin_tb_get_insn(tb, i);
        Issue &issue = decode(*decoder, insn);
        uint32_t function = paths ? paths->functionAt(issue.site->address) : 0;
        if (!block || block->function != function)
            block = (block ? block->rest : first) = new Block{{}, issue.site->address, function};
        block->issues.push_back(&issue);
        if (hexagon || issue.mustAlign) qemu_plugin_register_vcpu_mem_cb(insn, onAccess, 0, 3, &issue);
    }
    qemu_plugin_register_vcpu_tb_exec_cb(tb, onExecute, 0, first);
}

void onExit(uint64_t, void *) {
    FILE *out = fopen(outPath.c_str(), "w");
    if (!out) return perror(outPath.c_str());
    uint64_t issued = 0;
    for (auto &[address, issue] : decoded) issued += issue.site->count;
    fprintf(out, "total %" PRIu64 " %" PRId64 "\n", issued, now);
    for (auto &[address, issue] : decoded)
        if (issue.site->count)
            fprintf(out, "%" PRIx64 " %" PRIu64 " %" PRIu64 "\n", address, issue.site->count, issue.site->cycles);
    fclose(out);
}

// With no descriptor, the log is the meter's alone.
bool openLog(int descriptor) {
    int sharing = descriptor < 0 ? MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE : MAP_SHARED;
    counts = static_cast<MeterLog *>(mmap(nullptr, sizeof *counts, PROT_READ | PROT_WRITE, sharing, descriptor, 0));
    if (counts == MAP_FAILED) return perror("meter: error: cannot map its log"), false;
    if (descriptor >= 0) close(descriptor), paths = new CallPaths(*counts);
    pthread_atfork(nullptr, nullptr, [] { isForked = true; });
    return true;
}

void loadTables(StringRef name) {
    LLVMInitializeARMTargetInfo(), LLVMInitializeARMTargetMC(), LLVMInitializeARMDisassembler();
    LLVMInitializeHexagonTargetInfo(), LLVMInitializeHexagonTargetMC(), LLVMInitializeHexagonDisassembler();
    Triple triple(hexagon ? "hexagon-unknown-elf" : "thumb-none-eabihf");

    std::string error;
    target = TargetRegistry::lookupTarget(triple, error);
    regs.reset(target->createMCRegInfo(triple));
    asmInfo.reset(target->createMCAsmInfo(*regs, triple, MCTargetOptions()));
    cpu.reset(
        target->createMCSubtargetInfo(triple, name, hexagon ? "+hvx,+hvx-length128b,+hvx-ieee-fp,+hvx-qfloat" : ""));
    instrs.reset(target->createMCInstrInfo());
    context = std::make_unique<MCContext>(triple, asmInfo.get(), regs.get(), cpu.get());
    itineraries = cpu->getInstrItineraryForCPU(name);
    producers.resize(regs->getNumRegUnits());
}

} // namespace

extern "C" int qemu_plugin_install(uint64_t id, const qemu_info_t *info, int argc, char **argv) {
    hexagon = StringRef(info->target_name) == "hexagon";
    StringRef name = hexagon ? "hexagonv67" : "cortex-m55";
    int descriptor = -1;
    for (int i = 0; i < argc; i++) {
        auto [key, value] = StringRef(argv[i]).split('=');
        if (key == "out") outPath = value;
        else if (key == "cpu") name = value;
        else if (key == "log") value.getAsInteger(0, descriptor);
        else if (key == "start" && !value.getAsInteger(0, startAddress)) isBetweenMarks = false;
        else if (key != "stop" || value.getAsInteger(0, stopAddress)) return 1;
    }
    model = find_if(models, [&](const Model &each) { return Regex(each.cpus).match(name); });
    if (model == std::end(models))
        return fprintf(stderr, "meter: error: no model of '%s'\n", std::string(name).c_str()), 1;
    if (!openLog(descriptor)) return 1;
    loadTables(name);
    qemu_plugin_register_vcpu_tb_trans_cb(id, onTranslate);
    if (!paths) qemu_plugin_register_atexit_cb(id, onExit, nullptr);
    return 0;
}
