/* Imports atomic operations as volatile accesses, fences and loops of linked loads and conditional stores.
 *
 * Every update is a compare-and-exchange of a value that was worked out beforehand, so no call can
 * come between a linked load and its store. */
#include "ir/intrinsics.h"
#include "targets/target.h"

enum { C_SEQUENTIALLY_CONSISTENT = 5 };

typedef struct {
    Importer *importer;
    Builder *builder;
    Reg address;
    Type type;         /* as an integer */
    bool is_irregular; /* under-aligned or too wide, so that the library's routines for any size do it */
} Atomic;

static Atomic describe(Importer *importer, LLVMValueRef access, unsigned address_index, LLVMTypeRef value_type) {
    Type type = type_integer(type_total_bits(import_type(importer, value_type)));
    return (Atomic){importer, &importer->builder, import_operand(importer, access, address_index), type,
                    type_bits(type) > 64 || LLVMGetAlignment(access) < type_bytes(type)};
}

static Reg bits_of(const Atomic *atomic, Reg value) {
    return build_convert(atomic->builder, OP_BITCAST, atomic->type, value);
}

void import_fence(Importer *importer) { build_insn(&importer->builder, OP_FENCE, NULL, 0); }

static void fence_before(Importer *importer, LLVMAtomicOrdering ordering) {
    if (ordering >= LLVMAtomicOrderingRelease) import_fence(importer);
}

static void fence_after(Importer *importer, LLVMAtomicOrdering ordering) {
    if (ordering >= LLVMAtomicOrderingAcquire && ordering != LLVMAtomicOrderingRelease) import_fence(importer);
}

static bool needs_library(const Atomic *atomic) {
    return atomic->type == TYPE_I64 && !target_supports(atomic->builder->function, OP_LOAD_LINKED, TYPE_I64, TYPE_I32);
}

static MemoryFacts facts_of(const Atomic *atomic) {
    return (MemoryFacts){
        .size = type_bytes(atomic->type), .align = MIN(type_bytes(atomic->type), 8), .is_volatile = true};
}

static Reg strongest_order(const Atomic *atomic) {
    return build_constant_like(atomic->builder, atomic->address, C_SEQUENTIALLY_CONSISTENT);
}

static Reg place_for(const Atomic *atomic, Reg value) {
    Reg place = build_slot(atomic->builder, type_bytes(atomic->type), 8);
    if (value) build_store(atomic->builder, OP_STORE, value, place, facts_of(atomic));
    return place;
}

/* The routines for any size take their values by address. `second` may be 0. Gives the first address. */
static Reg call_for_any_size(const Atomic *atomic, const char *name, Reg first, Reg second) {
    Reg order = strongest_order(atomic), place = place_for(atomic, first);
    Reg arguments[] = {build_word(atomic->builder, type_bytes(atomic->type)),
                       atomic->address,
                       place,
                       second ? place_for(atomic, second) : order,
                       order,
                       order};
    build_library_call(atomic->builder, name, TYPE_NONE, arguments, second ? 6 : 4, CONVENTION_DEFAULT);
    return place;
}

static Reg value_at(const Atomic *atomic, Reg place) {
    return build_load(atomic->builder, OP_LOAD, atomic->type, place, facts_of(atomic));
}

static Reg load(const Atomic *atomic) {
    if (atomic->is_irregular) return value_at(atomic, call_for_any_size(atomic, "__atomic_load", 0, 0));
    if (!needs_library(atomic)) return value_at(atomic, atomic->address);
    Reg arguments[] = {atomic->address, strongest_order(atomic)};
    return insn_result(build_library_call(atomic->builder, "__atomic_load_8", atomic->type, arguments,
                                          COUNT_OF(arguments), CONVENTION_DEFAULT));
}

Reg import_atomic_load(Importer *importer, LLVMValueRef access) {
    Atomic atomic = describe(importer, access, 0, LLVMTypeOf(access));
    Reg value = load(&atomic);
    fence_after(importer, LLVMGetOrdering(access));
    return build_convert(atomic.builder, OP_BITCAST, import_type(importer, LLVMTypeOf(access)), value);
}

void import_atomic_store(Importer *importer, LLVMValueRef access) {
    Atomic atomic = describe(importer, access, 1, LLVMTypeOf(LLVMGetOperand(access, 0)));
    Reg arguments[] = {atomic.address, bits_of(&atomic, import_operand(importer, access, 0)), strongest_order(&atomic)};
    fence_before(importer, LLVMGetOrdering(access));
    if (atomic.is_irregular) call_for_any_size(&atomic, "__atomic_store", arguments[1], 0);
    else if (needs_library(&atomic))
        build_library_call(atomic.builder, "__atomic_store_8", TYPE_NONE, arguments, COUNT_OF(arguments),
                           CONVENTION_DEFAULT);
    else build_store(atomic.builder, OP_STORE, arguments[1], atomic.address, facts_of(&atomic));
    fence_after(importer, LLVMGetOrdering(access));
}

static Reg exchange_by_library(const Atomic *atomic, Reg expected, Reg desired) {
    Builder *builder = atomic->builder;
    Reg seen = place_for(atomic, expected);
    Reg arguments[] = {atomic->address, seen, desired, strongest_order(atomic), strongest_order(atomic)};
    build_library_call(builder, "__atomic_compare_exchange_8", TYPE_NONE, arguments, COUNT_OF(arguments),
                       CONVENTION_DEFAULT);
    return value_at(atomic, seen);
}

/* Gives the value that was there. One of less than a word is changed within its aligned word. */
static Reg compare_and_exchange(const Atomic *atomic, Reg expected, Reg desired) {
    if (atomic->is_irregular)
        return value_at(atomic, call_for_any_size(atomic, "__atomic_compare_exchange", expected, desired));
    if (needs_library(atomic)) return exchange_by_library(atomic, expected, desired);
    Builder *builder = atomic->builder;
    bool is_narrow = type_bits(atomic->type) < 32;
    Type cell = is_narrow ? TYPE_I32 : atomic->type;
    Reg address = build_with(builder, OP_AND, atomic->address, is_narrow ? -4 : -1);
    Reg shift = build_with(builder, OP_SHL, build_with(builder, OP_AND, atomic->address, is_narrow ? 3 : 0), 3);
    Reg change = build_resize(builder, EXTEND_ZERO, cell, build_binary(builder, OP_XOR, expected, desired));
    change = build_binary(builder, OP_SHL, change, shift);
    Block *retry = build_next_block(builder), *attempt = block_create(builder->function),
          *done = block_create(builder->function);
    Reg whole = build_typed(builder, OP_LOAD_LINKED, cell, address, 0, 0);
    Reg seen = build_resize(builder, EXTEND_ZERO, atomic->type, build_binary(builder, OP_LSHR, whole, shift));
    build_branch(builder, build_binary(builder, OP_EQ, seen, expected), attempt, done);
    builder->block = attempt;
    Reg failure =
        build_typed(builder, OP_STORE_CONDITIONAL, TYPE_I32, build_binary(builder, OP_XOR, whole, change), address, 0);
    build_branch(builder, build_with(builder, OP_NE, failure, 0), retry, done);
    builder->block = done;
    return seen;
}

RegVector import_compare_exchange(Importer *importer, LLVMValueRef access) {
    Atomic atomic = describe(importer, access, 0, LLVMTypeOf(LLVMGetOperand(access, 1)));
    Reg expected = import_operand(importer, access, 1), desired = import_operand(importer, access, 2);
    fence_before(importer, LLVMGetCmpXchgSuccessOrdering(access));
    Reg seen = compare_and_exchange(&atomic, expected, desired);
    bool failure_acquires = LLVMGetCmpXchgFailureOrdering(access) >= LLVMAtomicOrderingAcquire;
    fence_after(importer, failure_acquires ? LLVMAtomicOrderingAcquire : LLVMGetCmpXchgSuccessOrdering(access));
    return import_list(importer, (Reg[]){seen, build_binary(atomic.builder, OP_EQ, seen, expected)}, 2);
}

static Reg zero_if(Builder *builder, Reg condition, Reg value) {
    return build_select(builder, condition, build_constant_like(builder, value, 0), value);
}

static Reg updated(Importer *importer, LLVMAtomicRMWBinOp operation, Reg old, Reg value) {
    static const Opcode plain[] = {
        [LLVMAtomicRMWBinOpAdd] = OP_ADD,   [LLVMAtomicRMWBinOpSub] = OP_SUB,   [LLVMAtomicRMWBinOpAnd] = OP_AND,
        [LLVMAtomicRMWBinOpOr] = OP_OR,     [LLVMAtomicRMWBinOpXor] = OP_XOR,   [LLVMAtomicRMWBinOpMax] = OP_SMAX,
        [LLVMAtomicRMWBinOpMin] = OP_SMIN,  [LLVMAtomicRMWBinOpUMax] = OP_UMAX, [LLVMAtomicRMWBinOpUMin] = OP_UMIN,
        [LLVMAtomicRMWBinOpFAdd] = OP_FADD, [LLVMAtomicRMWBinOpFSub] = OP_FSUB, [LLVMAtomicRMWBinOpFMax] = OP_FMAX,
        [LLVMAtomicRMWBinOpFMin] = OP_FMIN};
    Builder *builder = &importer->builder;
    if (operation < COUNT_OF(plain) && plain[operation]) return build_binary(builder, plain[operation], old, value);
    if (operation == LLVMAtomicRMWBinOpXchg) return value;
    if (operation == LLVMAtomicRMWBinOpFMaximum || operation == LLVMAtomicRMWBinOpFMinimum)
        return build_float_extreme(builder, operation == LLVMAtomicRMWBinOpFMaximum ? OP_FMAX : OP_FMIN, old, value);
    Reg reaches = build_binary(builder, OP_ULE, value, old), difference = build_binary(builder, OP_SUB, old, value);
    Reg fewer = build_with(builder, OP_SUB, old, 1);
    switch (operation) {
    case LLVMAtomicRMWBinOpNand: return build_not(builder, build_binary(builder, OP_AND, old, value));
    case LLVMAtomicRMWBinOpUIncWrap: return zero_if(builder, reaches, build_with(builder, OP_ADD, old, 1));
    case LLVMAtomicRMWBinOpUDecWrap: return build_binary(builder, OP_UMIN, fewer, value);
    case LLVMAtomicRMWBinOpUSubCond: return build_select(builder, reaches, difference, old);
    case LLVMAtomicRMWBinOpUSubSat: return zero_if(builder, build_not(builder, reaches), difference);
    default: fail(importer->diagnostics, "unsupported operation in 'atomicrmw'");
    }
}

Reg import_atomic_update(Importer *importer, LLVMValueRef access) {
    Atomic atomic = describe(importer, access, 0, LLVMTypeOf(access));
    Builder *builder = atomic.builder;
    Reg value = import_operand(importer, access, 1);
    fence_before(importer, LLVMGetOrdering(access));
    Block *retry = build_next_block(builder);
    Reg bits = load(&atomic), old = build_convert(builder, OP_BITCAST, built_type(builder, value), bits);
    Reg seen = compare_and_exchange(&atomic, bits,
                                    bits_of(&atomic, updated(importer, LLVMGetAtomicRMWBinOp(access), old, value)));
    Block *done = block_create(builder->function);
    build_branch(builder, build_binary(builder, OP_NE, seen, bits), retry, done);
    builder->block = done;
    fence_after(importer, LLVMGetOrdering(access));
    return old;
}
