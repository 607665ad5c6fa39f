/* emit/dwarf/code.h: one function's code, as the files that describe it share it. */
#ifndef LINDY_EMIT_DWARF_CODE_H
#define LINDY_EMIT_DWARF_CODE_H

#include "emit/dwarf/unit.h"
#include "emit/dwarf/whereabouts.h"

/* A packet or a lone instruction. If a debugger can look inside one, all but its first byte is another position: it
 * does so in a call, for the caller's variables, and between the parts of what takes several machine instructions.
 * After the last position comes one for the end. */
typedef struct {
    const Insn *first; /* NULL for the inside of one, and for the end */
    uint32_t point;    /* 0 in the prologue */
    Holdings holdings;
    McSymbol *label;
} Position;

/* Positions from `first` up to `end`. */
typedef struct {
    uint32_t first, end;
} Run;
typedef VECTOR(Run) RunVector;

typedef struct Scope Scope;

/* The bindings of one part of a variable. */
typedef struct {
    DebugExpression part;
    bool is_address;
    IndexVector bindings; /* numbered from 1 */
} Track;

typedef struct {
    LLVMMetadataRef node;
    VECTOR(Track) tracks;
    uint32_t order;
} SourceVariable;

/* A function, an inlined call or a block. */
struct Scope {
    LLVMMetadataRef node, inlined_at;
    Scope *outer;
    RunVector runs;
    VECTOR(SourceVariable *) variables;
    Entry *entry; /* its own, or the nearest one around it */
};

struct DebugCode {
    DebugUnit *unit;
    const Function *function;
    VECTOR(Position) positions;
    uint32_t prologue_end;
    uint32_t next_marked;        /* while the code is written */
    LLVMMetadataRef last_marked; /* the location of the latest row of lines */
    uint64_t budget;             /* of steps for the locations of variables; those that are left over have none */
    Map held;                    /* by value: the first position that holds it, and the one after the last, as a pair */
    IndexVector work, entering;  /* for each variable in turn */
};

/* positions.c */
void find_positions(DebugCode *code);
AddressRange addresses_of(DebugCode *code, Run run);

/* bindings.c: for each block of the input, notes in an array of zeros the binding of a track that holds on entry. */
void bindings_on_entry(DebugCode *code, const Track *track, uint32_t *entering);
/* NULL if the track has no value there. */
const Binding *binding_at(const DebugCode *code, const Track *track, const uint32_t *entering, uint32_t point);

/* places.c: where the binding's values are at a position. Returns false, with the stream spoilt, if nowhere. */
bool put_place(const DebugCode *code, Stream *out, const Binding *binding, Holdings holdings);
/* Outside these positions, that is sure to give false. */
Run placeable_run(DebugCode *code, const Binding *binding);
void put_frame_base(const DebugCode *code, Stream *out);

/* variables.c */
void describe_location(DebugCode *code, Entry *entry, SourceVariable *variable, RunVector runs);

#endif
