// A QEMU plugin that times the executed instruction stream on an in-order model of a Hexagon or a Cortex-M core.
// README.md states the models. Latencies and units come from LLVM's MC tables, the ones llc schedules for, so the
// models do not favour our compiler.
//
// Arguments: out=FILE; cpu=NAME; and start=ADDRESS,stop=ADDRESS to time only what runs between them.
// FILE gets "total ISSUED CYCLES", then "ADDRESS ISSUED CYCLES" for each address that ran.
#include "meter/cortex_m55.h"
#include "meter/dual_issue.h"
#include "meter/hexagon.h"
#include "meter/three_stages.h"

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

const Model models[] = {
    {"^hexagon", describePacket, timePacket, followPacket},
    {"^cortex-m[34]$", describeOnM4, timeInThreeStages, followBranch<2>},
    {"^cortex-m(33|35p)$", describeOnM33, timeInThreeStages, followBranch<1>},
    {"^cortex-m5[25]$", describeOnM55, timeOnM55, followBranch<2>},
    {"^cortex-m(7|85)$", describeOnDualIssue, timeOnDualIssue, followPrediction},
};

const Model *model;
bool hexagon, timing = true;
uint64_t startAddress, stopAddress;
// Never destroyed: QEMU calls onExit after static destructors have run.
std::string &outPath = *new std::string;
std::map<uint64_t, Issue> &decoded = *new std::map<uint64_t, Issue>;
std::map<uint64_t, Cycle> vectorStored; // by 128-byte line

void onExecute(unsigned, void *data) {
    auto &block = *static_cast<std::vector<Issue *> *>(data);
    uint64_t entry = block.front()->address;
    if (entry == startAddress) timing = true, last = nullptr;
    if (entry == stopAddress) timing = false;
    if (!timing) return;
    if (int lost = last ? model->follow(*last, entry) : 0) now += lost, last->cycles += lost;
    for (Issue *issue : block) {
        Cycle before = now;
        model->time(*issue);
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
            model->describe(inst, issue);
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
    for (int i = 0; i < argc; i++) {
        auto [key, value] = StringRef(argv[i]).split('=');
        if (key == "out") outPath = value;
        else if (key == "cpu") name = value;
        else if (key == "start" && !value.getAsInteger(0, startAddress)) timing = false;
        else if (key != "stop" || value.getAsInteger(0, stopAddress)) return 1;
    }
    model = find_if(models, [&](const Model &each) { return Regex(each.cpus).match(name); });
    if (model == std::end(models))
        return fprintf(stderr, "meter: error: no model of '%s'\n", std::string(name).c_str()), 1;
    loadTables(name);
    qemu_plugin_register_vcpu_tb_trans_cb(id, onTranslate);
    qemu_plugin_register_atexit_cb(id, onExit, nullptr);
    return 0;
}
