// Stands in for QEMU, and hands the meter the same pass through a loop again and again.
// The meter's scalar timing depends on the instruction stream alone, so nothing needs to be executed.
//
// Usage: replay METER CPU OUT PASSES LOOP...
// A LOOP is one pass, as ADDRESS:BYTES in hexadecimal for each packet or instruction, parted by commas.
// OUT gets the meter's own profile.
#include <cstdint>
#include <cstdio>
#include <dlfcn.h>
#include <sstream>
#include <string>
#include <vector>

struct Instruction {
    uint64_t address = 0, size = 0;
    uint8_t bytes[16] = {};
};

struct Block {
    std::vector<Instruction> instructions;
    void (*execute)(unsigned, void *) = nullptr;
    void *data = nullptr;
};

static void (*translate)(uint64_t, Block *);
static void (*finish)(uint64_t, void *);

// The part of QEMU's plugin interface that the meter uses.
extern "C" {
size_t qemu_plugin_tb_n_insns(const Block *block) { return block->instructions.size(); }
Instruction *qemu_plugin_tb_get_insn(Block *block, size_t at) { return &block->instructions[at]; }
uint64_t qemu_plugin_insn_vaddr(const Instruction *instruction) { return instruction->address; }
void *qemu_plugin_insn_haddr(Instruction *instruction) { return instruction->bytes; }
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t, void (*callback)(uint64_t, Block *)) { translate = callback; }
void qemu_plugin_register_atexit_cb(uint64_t, void (*callback)(uint64_t, void *), void *) { finish = callback; }
void qemu_plugin_register_vcpu_tb_exec_cb(Block *block, void (*callback)(unsigned, void *), int, void *data) {
    block->execute = callback;
    block->data = data;
}
void qemu_plugin_register_vcpu_mem_cb(Instruction *, void (*)(unsigned, uint32_t, uint64_t, void *), int, int, void *) {
}
unsigned qemu_plugin_mem_size_shift(uint32_t) { return 0; }
bool qemu_plugin_mem_is_store(uint32_t) { return false; }
}

static Instruction parseInstruction(const std::string &word) {
    Instruction instruction;
    instruction.address = std::stoull(word, nullptr, 16);
    for (size_t at = word.find(':') + 1; at < word.size() && instruction.size < sizeof instruction.bytes; at += 2)
        instruction.bytes[instruction.size++] = std::stoul(word.substr(at, 2), nullptr, 16);
    return instruction;
}

// The meter sees a taken branch where a block does not start at the end of the one before.
static std::vector<Block> parseLoop(const char *text) {
    std::vector<Block> blocks;
    std::istringstream words(text);
    uint64_t next = 0;
    for (std::string word; std::getline(words, word, ',');) {
        Instruction instruction = parseInstruction(word);
        if (blocks.empty() || instruction.address != next) blocks.emplace_back();
        blocks.back().instructions.push_back(instruction);
        next = instruction.address + instruction.size;
    }
    return blocks;
}

static bool installMeter(const char *path, const char *cpu, const char *out) {
    void *meter = dlopen(path, RTLD_LAZY);
    void *install = meter ? dlsym(meter, "qemu_plugin_install") : nullptr;
    std::string outArgument = std::string("out=") + out, cpuArgument = std::string("cpu=") + cpu;
    const char *target = cpuArgument.find("hexagon") == std::string::npos ? "arm" : "hexagon";
    char *arguments[] = {outArgument.data(), cpuArgument.data()};
    return install &&
           !reinterpret_cast<int (*)(uint64_t, const char **, int, char **)>(install)(0, &target, 2, arguments);
}

int main(int argc, char **argv) {
    if (argc < 5 || !installMeter(argv[1], argv[2], argv[3])) {
        fprintf(stderr, "replay: error: %s\n", argc < 5 ? "too few arguments" : "cannot load the meter");
        return 1;
    }
    for (int at = 5; at < argc; at++) {
        std::vector<Block> blocks = parseLoop(argv[at]);
        for (Block &block : blocks) translate(0, &block);
        for (int passes = std::stoi(argv[4]); passes > 0; passes--)
            for (Block &block : blocks) block.execute(0, block.data);
    }
    finish(0, nullptr);
    return 0;
}
