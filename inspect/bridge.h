/* inspect/bridge.h: what LLVM's object, DWARF and disassembly libraries say of a program.
 *
 * One program is open at a time. Its symbols, sections and texts last until the next is opened. */
#ifndef LINDY_INSPECT_BRIDGE_H
#define LINDY_INSPECT_BRIDGE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    const char *name;
    const char *unit;       /* the file that a local one is from, or NULL */
    uint32_t address, size; /* without Thumb's bit */
    bool is_function, is_object, is_local, is_weak;
} ElfSymbol;

/* One that is loaded with bytes from the file. */
typedef struct {
    uint32_t address, size;
    const uint8_t *bytes;
    bool is_code;
} ElfSection;

typedef struct {
    bool is_hexagon;
    uint32_t flags, entry, code_start; /* the last is where its first executable segment lies */
    const char *cpu_name;              /* Arm's build attributes, or "" and 0 */
    unsigned architecture, profile;
    const char *producers;    /* the lines of .comment, each ended by a newline */
    const ElfSymbol *symbols; /* the defined ones */
    const ElfSection *sections;
    uint32_t symbol_count, section_count;
} ElfProgram;

/* The bytes must outlast it. Returns NULL, or why they are no linked program for either target. */
const char *llvm_open_program(const char *bytes, size_t size, ElfProgram *out);

/* NULL if the debug information does not say. */
const char *llvm_line_at(uint32_t address, uint32_t *line);

/* These texts last until the next call. */
const char *llvm_demangle(const char *name);
const char *llvm_instruction_text(uint32_t address);

enum { MOST_OPERATIONS = 8, MOST_OPERANDS = 6 };

typedef struct {
    const char *opcode; /* LLVM's name */
    /* Its first core registers, by number, and its immediates, in order and without its condition. */
    struct {
        bool is_register;
        int32_t value;
    } operands[MOST_OPERANDS];
    uint32_t operand_count;
    uint32_t read, written; /* a bit for each core register */
    uint32_t listed_words;  /* of a list of registers */
    uint32_t target;
    bool has_target, is_call, is_branch, is_guarded; /* the last only by Arm's conditions */
} Operation;

/* An instruction, or a packet. */
typedef struct {
    uint32_t size, count;
    uint32_t loop_ends; /* a bit for each of Hexagon's loops */
    Operation operations[MOST_OPERATIONS];
} Decoded;

/* An IT block is understood only if its instructions are decoded in turn. False if there is no legal one. */
bool llvm_decode(uint32_t address, Decoded *out);

#ifdef __cplusplus
}
#endif
#endif
