/* emit/mc/mc.h: the bridge to LLVM's MC layer, which encodes instructions and writes ELF or assembly.
 *
 * Opcodes and registers go by MC's names, in strings that outlive the emitter. One stream of calls
 * gives either kind of output. No call fails: the first error is kept for mc_error(). */
#ifndef LINDY_EMIT_MC_MC_H
#define LINDY_EMIT_MC_MC_H

#include "machine/encoding.h"

#include <stddef.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- CPUs ---- */

/* NULL if MC does not know the CPU. */
McSubtarget *mc_subtarget_create(const McBackend *backend, const char *triple, const char *cpu, const char *features);
void mc_subtarget_destroy(McSubtarget *subtarget);
bool mc_subtarget_has(const McSubtarget *subtarget, const char *name);
bool mc_subtarget_knows(const McSubtarget *subtarget, const char *feature, size_t length);

/* The target's CPUs by number, and then NULL. */
const char *mc_cpu_name(const McSubtarget *subtarget, size_t index);
const char *mc_feature_description(const McSubtarget *subtarget, const char *name);

/* Writes a line of JSON for each opcode: operands, slots and timing. The table generator reads it. */
void mc_describe_opcodes(const McSubtarget *subtarget, FILE *out);

/* ---- Output ---- */

typedef enum { MC_ASSEMBLY, MC_OBJECT } McOutput;
typedef enum {
    MC_CODE,
    MC_READ_ONLY,
    MC_WRITABLE,
    MC_ZEROED,
    MC_RELOCATED,
    MC_THREAD_DATA,
    MC_THREAD_ZEROED,
    MC_NOTE,
    MC_INIT_ARRAY,
    MC_FINI_ARRAY,
    MC_PREINIT_ARRAY,
    MC_EXECUTE_ONLY,
    MC_STRINGS,
    MC_SMALL_WRITABLE,
    MC_SMALL_ZEROED,
    MC_EXCLUDED, /* the linker leaves it out */
    MC_DEBUG,
    MC_DEBUG_STRINGS,
    MC_SPLIT_STRINGS,
    MC_LIBRARY_NAMES,
    MC_LINKER_OPTIONS,
} McSectionKind;

typedef struct {
    const char *name, *group; /* `group` is a comdat's name, or NULL */
    const char *associate;    /* a symbol whose section the linker keeps this one with, or NULL */
    McSectionKind kind;
    bool is_retained;
    bool is_apart;  /* from every other section of its name */
    bool keeps_all; /* the linker drops no group for having the name of another */
} McSection;
typedef enum {
    MC_GLOBAL,
    MC_WEAK,
    MC_HIDDEN,
    MC_PROTECTED,
    MC_FUNCTION,
    MC_VARIABLE,
    MC_THREAD_VARIABLE,
    MC_RESOLVER
} McAttribute;

typedef struct {
    const char *const *folders; /* where text looks for the files that it includes */
    uint32_t folder_count;
    const char *implicit_blocks; /* when text may leave out Arm's IT, in llc's word for it; or NULL */
    unsigned compression;        /* of debug sections: none, zlib or zstd */
    const char *split_output;    /* if set, the sections whose names end in .dwo make an object of their own */
    bool warnings_are_fatal, is_quiet, keeps_temporary_labels, has_compact_relocations;
    bool leaves_assembly_unread; /* in text, inline assembly is written as it is, for another assembler */
} McOptions;

typedef struct {
    const char *text;   /* NULL if there is no such message */
    const void *origin; /* as given with the assembly that it is about, or NULL */
} McMessage;

McEmitter *mc_emitter_create(const McSubtarget *subtarget, McOutput output, const char *source_name,
                             const McOptions *options);
/* After a fatal error of LLVM's: gives up what the emitter shares with others, and leaves the rest. */
void mc_emitter_abandon(McEmitter *emitter);
void mc_emitter_destroy(McEmitter *emitter);
/* The output is good if there is no error afterwards. It and the messages live as long as the emitter. */
void mc_finish(McEmitter *emitter, const char **bytes, size_t *size);
void mc_split_output(const McEmitter *emitter, const char **bytes, size_t *size);
McMessage mc_error(const McEmitter *emitter);
/* Each warning is given once. */
McMessage mc_next_warning(McEmitter *emitter);

/* In assembly, a name that the assembler would misread is an error. */
McSymbol *mc_symbol(McEmitter *emitter, const char *name);
McSymbol *mc_temporary_symbol(McEmitter *emitter, const char *stem);
void mc_attribute(McEmitter *emitter, McSymbol *symbol, McAttribute attribute);
void mc_label(McEmitter *emitter, McSymbol *symbol);
void mc_function_label(McEmitter *emitter, McSymbol *symbol);
/* Gives a symbol the size of all that was written since its label. Returns a label of the end. */
McSymbol *mc_end_symbol(McEmitter *emitter, McSymbol *symbol);
void mc_alias(McEmitter *emitter, McSymbol *alias, McSymbol *aliasee, int64_t offset);
void mc_common(McEmitter *emitter, McSymbol *symbol, uint64_t size, uint32_t align);
/* With such a list, the linker may fold what is not in it. */
void mc_begin_significant_addresses(McEmitter *emitter);
void mc_significant_address(McEmitter *emitter, McSymbol *symbol);

/* Sections that have one name and other attributes are kept apart. */
void mc_section(McEmitter *emitter, McSection section);
/* Notes in .stack_sizes the frame of the function that starts at a label of the current section. */
void mc_stack_size(McEmitter *emitter, McSymbol *start, uint32_t bytes);
/* Pads with instructions of `subtarget`, or with zeros if that is NULL. */
void mc_align(McEmitter *emitter, uint32_t align, const McSubtarget *subtarget);
void mc_comment(McEmitter *emitter, const char *text);
/* Names the object's maker in .comment. */
void mc_producer(McEmitter *emitter, const char *text);
void mc_bytes(McEmitter *emitter, const uint8_t *bytes, size_t size);
void mc_zeros(McEmitter *emitter, uint64_t size);
/* A word that holds symbol - minus + addend; `specifier` and `minus` may be NULL. */
void mc_address(McEmitter *emitter, McSymbol *symbol, const char *specifier, McSymbol *minus, int64_t addend);
/* An entry of `bytes` that holds symbol - minus + addend. */
void mc_distance(McEmitter *emitter, McSymbol *symbol, McSymbol *minus, int64_t addend, unsigned bytes);
/* The same in LEB128, padded to a word. */
void mc_padded_distance(McEmitter *emitter, McSymbol *symbol, McSymbol *minus, int64_t addend);
/* An entry of `bytes` that holds (symbol - minus) / 2. */
void mc_halfwords_between(McEmitter *emitter, McSymbol *symbol, McSymbol *minus, unsigned bytes);
/* One packet on a target that has them, and otherwise just a run of instructions. Each is encoded and decoded again,
 * and it is an error if the disassembler refuses it or finds it unpredictable. */
void mc_instructions(McEmitter *emitter, const McSubtarget *subtarget, const McInsn *insns, uint32_t count,
                     uint32_t packet_flags);

/* An instruction as assembly. The text is good until the next call. */
const char *mc_instruction_text(McEmitter *emitter, const McSubtarget *subtarget, const McInsn *insn);

/* Parses text and streams what it says. Messages about it, even late ones, give back `origin`. */
void mc_assembly(McEmitter *emitter, const McSubtarget *subtarget, const char *text, const void *origin);

/* Upper bounds on what text adds to the current section. */
typedef struct {
    uint64_t bytes, literal_bytes;
    bool is_known; /* else there is more: it rests on addresses, the text leaves the section, or it has an error */
} McSize;
/* For an object that is never finished. Parses the text, and writes its literals after it. */
McSize mc_measure_assembly(McEmitter *emitter, const McSubtarget *subtarget, const char *text);

/* Writes the literals that such text has asked for in the current section. */
void mc_flush_literals(McEmitter *emitter);

/* DWARF's table of lines, which MC builds. */
typedef struct {
    unsigned file, line, column;
    bool is_statement, ends_prologue;
} McLine;

void mc_debug_begin(McEmitter *emitter, unsigned version, const char *directory, const char *file);
unsigned mc_debug_file(McEmitter *emitter, const char *directory, const char *file);
/* For the next instruction. */
void mc_debug_line(McEmitter *emitter, McLine line);
McSymbol *mc_debug_line_table(McEmitter *emitter);
/* DWARF's number for a register, or -1. */
int mc_register_number(McEmitter *emitter, const char *reg);

/* DWARF call frame information. A depth is in bytes below the stack pointer on entry. */
void mc_frame_sections(McEmitter *emitter, bool for_exceptions, bool for_debuggers);
void mc_frame_begin(McEmitter *emitter);
void mc_frame_handler(McEmitter *emitter, McSymbol *personality, unsigned encoding, McSymbol *data,
                      unsigned data_encoding);
void mc_frame_anchor(McEmitter *emitter, const char *reg, uint32_t depth);
void mc_frame_saved(McEmitter *emitter, const char *reg, uint32_t depth);
void mc_frame_restored(McEmitter *emitter, const char *reg);
void mc_frame_end(McEmitter *emitter);

#ifdef __cplusplus
}
#endif
#endif
