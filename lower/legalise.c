/* What is legal follows from the selection rules. Anything else is expanded, or becomes a call. */
#include "analysis/values.h"
#include "ir/print.h"
#include "lower/lowering.h"
#include "lower/passes.h"
#include "machine/target.h"

const char *const library_names[OP_FIRST_TARGET] = {
    [OP_FREM] = "fmod",     [OP_FMA] = "fma",
    [OP_FSQRT] = "sqrt",    [OP_FMIN] = "fmin",
    [OP_FMAX] = "fmax",     [OP_FFLOOR] = "floor",
    [OP_FCEIL] = "ceil",    [OP_FTRUNC] = "trunc",
    [OP_FROUND] = "round",  [OP_FROUNDEVEN] = "roundeven",
    [OP_FRINT] = "rint",    [OP_FNEARBYINT] = "nearbyint",
    [OP_MEMCPY] = "memcpy", [OP_MEMMOVE] = "memmove",
    [OP_MEMSET] = "memset",
};

Insn *call_with_inputs(Builder *builder, const Insn *insn, const char *name, Type result, ConventionKind convention) {
    Reg inputs[3];
    uint32_t count = insn->count - insn->result_count;
    for (uint32_t at = 0; at < count; at++) inputs[at] = insn_input(insn, at);
    return build_library_call(builder, name, result, inputs, count, convention);
}

static Reg call_routine(Builder *builder, const Insn *insn, const RuntimeRoutine *routine) {
    Function *function = builder->function;
    Type wanted = reg_type(function, insn_result(insn)), type = wanted == TYPE_I1 ? TYPE_I32 : wanted;
    Insn *call = call_with_inputs(builder, insn, routine->name, type, target_of(function)->calls.routine_convention);
    Reg result = insn_result(call);
    if (routine->second_result) {
        Operand operands[] = {operand_def(reg_create(function, type)), call->operands[0], call->operands[1],
                              call->operands[2], call->operands[3]};
        insn_rewrite(function, call, OP_CALL, operands, COUNT_OF(operands));
    }
    lower_call(function, call);
    return wanted == TYPE_I1 ? build_with(builder, OP_NE, result, 0) : result;
}

static Reg expand_into_call(Builder *builder, const Insn *insn) {
    Function *function = builder->function;
    Type type = reg_type(function, insn_result(insn)), input = reg_type(function, insn_input(insn, 0));
    const RuntimeRoutine *routine = target_routine(target_of(function), insn->op, type, input);
    if (routine) return call_routine(builder, insn, routine);
    if (!library_names[insn->op]) fail(function->diagnostics, "the CPU cannot do '%s'", insn_text(function, insn));
    const char *name = arena_format(function->scratch, "%s%s", library_names[insn->op], type_math_suffix(type));
    Insn *call = call_with_inputs(builder, insn, name, type, CONVENTION_DEFAULT);
    Reg result = insn_result(call);
    lower_call(function, call);
    return result;
}

static bool is_legal(const Function *function, const Insn *insn) {
    if (insn->op == OP_INTRINSIC || insn->op == OP_RELOCATED || insn->op == OP_PC_RELATIVE ||
        insn->op == OP_BASE_RELATIVE || insn->op == OP_COPY || insn->op == OP_FREEZE || insn->op == OP_PAIR ||
        insn->op == OP_LOW || insn->op == OP_HIGH)
        return true;
    /* Lowering has left a rough rule only the instructions that allow one. */
    return target_may_do(function, insn->op, INSN_APPROXIMATES, reg_type(function, insn_result(insn)),
                         reg_type(function, insn_input(insn, 0)));
}

static const char *block_routine(const Function *function, const Insn *insn) {
    enum { LEAST_ALIGNED_COPY = 32 };
    const char *aligned = target_of(function)->calls.aligned_copy;
    int64_t size;
    return aligned && insn->op == OP_MEMCPY && !function->optimise_size &&
                   MIN(insn->memory[0].align, insn->memory[1].align) >= 4 &&
                   reg_is_constant(function, insn_input(insn, 2), &size) && size >= LEAST_ALIGNED_COPY && size % 8 == 0
               ? aligned
               : library_names[insn->op];
}

/* Under minsize, what would expand into a long sequence stays one instruction or becomes a call. Once loops count in hardware,
 * no call may be added: it would change their counters. */
static bool stays_whole(const Function *function, const Insn *insn) {
    if (!function->minimise_size || insn->count != 3) return false;
    int64_t second;
    bool is_constant = reg_is_constant(function, insn_input(insn, 1), &second);
    Type type = reg_type(function, insn_result(insn));
    if (insn->op == OP_SHL || insn->op == OP_LSHR || insn->op == OP_ASHR)
        return !is_constant && !function->hardware_loop_count &&
               target_routine(target_of(function), insn->op, type, type);
    bool divides = insn->op == OP_SDIV || insn->op == OP_UDIV || insn->op == OP_SREM || insn->op == OP_UREM;
    return divides && is_constant && !is_power_of_two(magnitude(second)) &&
           (!function->hardware_loop_count || is_legal(function, insn));
}

/* Returns whether it built anything in the instruction's place. */
static bool legalise_insn(Function *function, Insn *insn) {
    Builder builder = builder_before(function, insn);
    read_through_copies(function, insn);
    if (insn->op == OP_MEMCPY || insn->op == OP_MEMMOVE || insn->op == OP_MEMSET) {
        if (!expand_block_operation(&builder, insn))
            lower_call(function,
                       call_with_inputs(&builder, insn, block_routine(function, insn), TYPE_NONE, CONVENTION_DEFAULT));
        insn_remove(insn);
        return true;
    }
    if (!insn_is_pure(insn) || insn_names_vector(function, insn)) return false;
    bool is_whole = stays_whole(function, insn);
    Reg value = is_whole ? 0 : expand_division_by_constant(&builder, insn);
    if (!value && is_legal(function, insn)) return false;
    if (!value) value = expand_operation(&builder, insn);
    if (!value && !is_whole) value = expand_into_halves(&builder, insn);
    insn_replace(function, insn, value ? value : expand_into_call(&builder, insn));
    return true;
}

void legalise(Function *function) {
    EACH (block, function->blocks) {
        EACH_PHI (phi, block)
            if (!reg_class(function, insn_result(phi))) split_phi(function, phi);
        for (Insn *insn = block_body(block); insn;) {
            Insn *previous = insn->previous;
            insn = !legalise_insn(function, insn) ? insn->next : previous ? previous->next : block->first;
        }
    }
}
