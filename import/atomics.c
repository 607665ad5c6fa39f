/* Imports atomic operations as volatile accesses, fences and loops of linked loads and conditional stores.
 *
 * An attempt reads its object once, at its own width where the machine can. No call may come between a linked load and
 * its store, so an update that may need one is a compare-and-exchange of a value that was worked out beforehand. */
#include "import/intrinsics.h"
#include "machine/target.h"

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

/* A linked load that waits for its store. A machine with no narrow ones changes the aligned word round the object. */
typedef struct {
    Block *retry;
    Opcode store;
    Reg address, shift, whole;
    Reg seen;
} Link;

static Link load_linked(const Atomic *atomic) {
    Builder *builder = atomic->builder;
    unsigned bytes = type_bytes(atomic->type), form = bytes < 4 ? bytes : 0;
    bool is_widened = form && !target_supports(builder->function, OP_LOAD_LINKED + form, TYPE_I32, TYPE_I32);
    if (is_widened) form = 0;
    Link link = {.store = OP_STORE_CONDITIONAL + form,
                 .address = build_with(builder, OP_AND, atomic->address, is_widened ? -4 : -1),
                 .shift =
                     is_widened ? build_with(builder, OP_SHL, build_with(builder, OP_AND, atomic->address, 3), 3) : 0};
    link.retry = build_next_block(builder);
    link.whole = build_typed(builder, OP_LOAD_LINKED + form, bytes < 4 ? TYPE_I32 : atomic->type, link.address, 0, 0);
    link.seen = build_resize(builder, EXTEND_ZERO, atomic->type,
                             is_widened ? build_binary(builder, OP_LSHR, link.whole, link.shift) : link.whole);
    return link;
}

/* Goes on in `done` once the value is stored. */
static void store_or_retry(const Atomic *atomic, const Link *link, Reg value, Block *done) {
    Builder *builder = atomic->builder;
    Type cell = built_type(builder, link->whole);
    Reg stored = build_resize(builder, EXTEND_ZERO, cell,
                              link->shift ? build_binary(builder, OP_XOR, link->seen, value) : value);
    if (link->shift)
        stored = build_binary(builder, OP_XOR, link->whole, build_binary(builder, OP_SHL, stored, link->shift));
    Reg failure = build_typed(builder, link->store, TYPE_I32, stored, link->address, 0);
    build_branch(builder, build_with(builder, OP_NE, failure, 0), link->retry, done);
    builder->block = done;
}

/* Gives the value that was there. */
static Reg compare_and_exchange(const Atomic *atomic, Reg expected, Reg desired) {
    if (atomic->is_irregular)
        return value_at(atomic, call_for_any_size(atomic, "__atomic_compare_exchange", expected, desired));
    if (needs_library(atomic)) return exchange_by_library(atomic, expected, desired);
    Builder *builder = atomic->builder;
    Link link = load_linked(atomic);
    Block *attempt = block_create(builder->function), *done = block_create(builder->function);
    build_branch(builder, build_binary(builder, OP_EQ, link.seen, expected), attempt, done);
    builder->block = attempt;
    store_or_retry(atomic, &link, desired, done);
    return link.seen;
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

/* These give the bits that were there, or 0 if they cannot do the operation. */

static Reg update_by_library(const Atomic *atomic, LLVMAtomicRMWBinOp operation, Reg value) {
    static const char *const names[] = {
        [LLVMAtomicRMWBinOpXchg] = "__atomic_exchange_8",  [LLVMAtomicRMWBinOpAdd] = "__atomic_fetch_add_8",
        [LLVMAtomicRMWBinOpSub] = "__atomic_fetch_sub_8",  [LLVMAtomicRMWBinOpAnd] = "__atomic_fetch_and_8",
        [LLVMAtomicRMWBinOpOr] = "__atomic_fetch_or_8",    [LLVMAtomicRMWBinOpXor] = "__atomic_fetch_xor_8",
        [LLVMAtomicRMWBinOpNand] = "__atomic_fetch_nand_8"};
    if (atomic->is_irregular && operation == LLVMAtomicRMWBinOpXchg) {
        Reg old = place_for(atomic, 0), size = build_word(atomic->builder, type_bytes(atomic->type));
        Reg arguments[] = {size, atomic->address, place_for(atomic, bits_of(atomic, value)), old,
                           strongest_order(atomic)};
        build_library_call(atomic->builder, "__atomic_exchange", TYPE_NONE, arguments, COUNT_OF(arguments),
                           CONVENTION_DEFAULT);
        return value_at(atomic, old);
    }
    if (atomic->is_irregular || operation >= COUNT_OF(names) || !names[operation]) return 0;
    Reg arguments[] = {atomic->address, bits_of(atomic, value), strongest_order(atomic)};
    return insn_result(build_library_call(atomic->builder, names[operation], atomic->type, arguments,
                                          COUNT_OF(arguments), CONVENTION_DEFAULT));
}

static Reg updated_bits(const Atomic *atomic, LLVMAtomicRMWBinOp operation, Reg bits, Reg value) {
    Reg old = build_convert(atomic->builder, OP_BITCAST, built_type(atomic->builder, value), bits);
    return bits_of(atomic, updated(atomic->importer, operation, old, value));
}

static bool may_need_call(const Atomic *atomic, LLVMAtomicRMWBinOp operation, Reg value) {
    const Function *function = atomic->builder->function;
    Type type = built_type(atomic->builder, value);
    if (!type_is_float(type) || operation == LLVMAtomicRMWBinOpXchg) return false;
    Opcode op = operation == LLVMAtomicRMWBinOpFAdd || operation == LLVMAtomicRMWBinOpFSub ? OP_FADD : OP_FMAX;
    if (type != TYPE_F32 && type != TYPE_F64) return true;
    if (!function->machine->has_float_registers) type = type_as_integer(type);
    return !target_supports(function, op, type, type);
}

static Reg update_in_place(const Atomic *atomic, LLVMAtomicRMWBinOp operation, Reg value) {
    if (may_need_call(atomic, operation, value)) return 0;
    Link link = load_linked(atomic);
    store_or_retry(atomic, &link, updated_bits(atomic, operation, link.seen, value),
                   block_create(atomic->builder->function));
    return link.seen;
}

static Reg update_by_exchange(const Atomic *atomic, LLVMAtomicRMWBinOp operation, Reg value) {
    Builder *builder = atomic->builder;
    Block *retry = build_next_block(builder);
    Reg bits = load(atomic), seen = compare_and_exchange(atomic, bits, updated_bits(atomic, operation, bits, value));
    Block *done = block_create(builder->function);
    build_branch(builder, build_binary(builder, OP_NE, seen, bits), retry, done);
    builder->block = done;
    return bits;
}

Reg import_atomic_update(Importer *importer, LLVMValueRef access) {
    Atomic atomic = describe(importer, access, 0, LLVMTypeOf(access));
    LLVMAtomicRMWBinOp operation = LLVMGetAtomicRMWBinOp(access);
    Reg value = import_operand(importer, access, 1);
    fence_before(importer, LLVMGetOrdering(access));
    Reg bits = (atomic.is_irregular || needs_library(&atomic) ? update_by_library : update_in_place)(&atomic, operation,
                                                                                                     value);
    if (!bits) bits = update_by_exchange(&atomic, operation, value);
    fence_after(importer, LLVMGetOrdering(access));
    return build_convert(atomic.builder, OP_BITCAST, built_type(atomic.builder, value), bits);
}
