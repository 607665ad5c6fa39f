/* emit/passes.h: from final code to MC's stream. */
#ifndef LINDY_EMIT_PASSES_H
#define LINDY_EMIT_PASSES_H

#include "emit/dwarf/dwarf.h"
#include "emit/mc/mc.h"
#include "machine/target.h"

/* assembly.c: an ASSEMBLY instruction's text, in the scratch arena. */
const char *assembly_text(const Function *function, const Insn *insn);
/* Text that puts a statement's literals right after it. */
const char *assembly_pool_text(const Function *function, const Insn *insn);
/* The name by which inline assembly jumps to a block. */
const char *assembly_label(const Function *function, const Block *block);

/* kernel_listing.c: adds an instruction of an explained loop, as it was encoded, to the loop's record. */
void list_in_kernel(McEmitter *emitter, const Function *function, const Insn *insn, const McInsn *first,
                    const McInsn *end);

/* How the tables for exceptions write a pointer: DWARF's DW_EH_PE values. */
enum {
    ENCODED_ABSOLUTE = 0x00,
    ENCODED_WORD = 0x03,
    ENCODED_RELATIVE = 0x1b,
    ENCODED_INDIRECT = 0x9b,
    ENCODED_NOWHERE = 0xff
};

/* exceptions.c: the table that tells a personality routine where each invoke lands. */
typedef struct {
    McSymbol *begin, *end, *pad;
    uint32_t landing; /* as in a Signature */
} CallSite;
typedef VECTOR(CallSite) CallSiteVector;
void emit_handler_data(McEmitter *emitter, const Function *function, CallSite whole, CallSiteVector sites);
/* Position-independent tables reach a symbol through this word, which all objects of an image share. */
SymbolId exception_reference(Module *module, SymbolId symbol);

/* call_frames.c: DWARF call frame information, for debuggers and, under dwarf_unwinder, for exceptions. */
typedef struct CallFrames CallFrames;
/* NULL if the function needs none. Otherwise each instruction is marked before it is written, and mc_frame_end() follows. */
CallFrames *call_frames_begin(McEmitter *emitter, const Function *function);
void call_frames_mark(CallFrames *frames, const Insn *insn);

/* `debug` may be NULL. */
void emit_function(McEmitter *emitter, DebugUnit *debug, const Function *function);

/* The variables, aliases, declarations and notes of a module. It comes after the functions, which may add symbols. */
void emit_data(McEmitter *emitter, const Module *module, const Target *target);

/* MC's symbol for one of ours, or for what a relocation is against; NULL for 0. */
McSymbol *emit_reference(McEmitter *emitter, const Module *module, SymbolId id);
/* Writes a symbol's binding, visibility and type, and returns MC's symbol. */
McSymbol *emit_symbol_attributes(McEmitter *emitter, const Symbol *symbol);
/* sections.c. Each switches to the section that is asked for, or else to the usual one of its kind. */
void emit_code_section(McEmitter *emitter, const Function *function);
/* For read-only data that is kept or dropped with a function. */
void emit_section_beside(McEmitter *emitter, const Function *function, const char *family);
void emit_table_section(McEmitter *emitter, const Function *function);
/* `written` is what find_written_sections() gave. */
void emit_variable_section(McEmitter *emitter, const Module *module, const Target *target, const Map *written,
                           const Variable *variable);
Map find_written_sections(const Module *module);
/* A number for the section that holds this very definition among others; 0 if the linker may move or replace it. */
unsigned common_section_of(const Module *module, const Target *target, const Variable *variable);

/* clusters.c: sorts the module's variables, and gives a cluster and a position to those of the common sections. */
void cluster_variables(Module *module, const Target *target);

#endif
