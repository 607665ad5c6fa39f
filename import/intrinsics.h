/* import/intrinsics.h: the tables of target-independent intrinsics. Private to the importer.
 *
 * A row's function builds one use from generic opcodes. Unless the row works across lanes, it sees only scalars. */
#ifndef LINDY_IMPORT_INTRINSICS_H
#define LINDY_IMPORT_INTRINSICS_H

#include "import/importer.h"
#include "machine/target.h"

enum { MAX_INPUTS = 6 };

typedef struct Intrinsic Intrinsic;

typedef struct {
    Importer *importer;
    Builder *builder;
    const Intrinsic *intrinsic;
    LLVMValueRef call;
    Type type; /* of the first result */
    Reg inputs[MAX_INPUTS];
    Reg flag; /* a second result, if there is one */
} Use;

struct Intrinsic {
    const char *name;        /* without "llvm." */
    Reg (*import)(Use *use); /* returns the first result, or 0 */
    uint8_t input_count;
    Opcode op;
    Extension extension;
    bool spans_lanes;
};

#define ROW(name_, import_, inputs, ...) {.name = (name_), .import = (import_), .input_count = (inputs), __VA_ARGS__}
#define OPERATION(name, inputs, opcode) ROW(name, import_operation, inputs, .op = OP_##opcode, .spans_lanes = true)
#define SPECIAL(name, import, inputs) ROW(name, import, inputs, .op = 0)

/* Imports a use on vectors as one on each lane. */
Reg import_by_lanes(Use *use);

/* Each is ended by a NULL name. `strict_operations` are the instructions that have a constrained form. */
extern const Intrinsic integer_intrinsics[], float_intrinsics[], strict_operations[], vector_intrinsics[],
    system_intrinsics[];

/* aliases.c */
RegVector import_aliased_intrinsic(Importer *importer, LLVMValueRef call, const IntrinsicAlias *alias);

/* The row's opcode, applied to the inputs. */
Reg import_operation(Use *use);
/* IEEE 754's minimum or maximum of two scalars: a NaN wins, and -0 is less than +0. The opcode is FMIN or FMAX. */
Reg build_float_extreme(Builder *builder, Opcode op, Reg left, Reg right);
/* The same value, but read or made only at this place among the function's calls and volatile accesses. */
Reg build_pinned(Builder *builder, Reg value);

static inline unsigned input_bits(const Use *use) { return type_bits(built_type(use->builder, use->inputs[0])); }

static inline int64_t constant_input(const Use *use, unsigned index) {
    int64_t value;
    reg_is_constant(use->builder->function, use->inputs[index], &value);
    return value;
}

#endif
