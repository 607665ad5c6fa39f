/* Whether a loop's instructions can run in lanes, and how wide those are. */
#include "opt/vector/plan.h"

#include "analysis/trip_count.h"
#include "ir/opcode_kinds.h"

static bool has_float_lanes(const Function *function, Type type) {
    return (type == TYPE_F32 || type == TYPE_F16) &&
           (function->machine->vectors->emulates_floats ||
            target_supports(function, OP_FADD, native_type(function->machine->vectors, type), TYPE_NONE));
}

static bool computes_floats(const Insn *insn) { return is_floating_opcode(insn->op) || is_float_test(insn->op); }

static const char *why_no_lanes(const Function *function, const Insn *insn, Type type) {
    unsigned bits = type_bits(type);
    if (type_is_float(type) &&
        (bits > 32 || type == TYPE_BF16 || (computes_floats(insn) && !has_float_lanes(function, type))))
        return "the vector unit lacks its kind of float";
    bool is_whole = bits == 1 ? !insn_accesses_memory(insn) : is_power_of_two(bits) && bits >= 8 && bits <= 64;
    return is_whole ? NULL : "it works on integers of a width that no lane has";
}

static bool divides_by_constant(const Function *function, const Insn *insn) {
    int64_t divisor;
    return reg_is_constant(function, insn_input(insn, 1), &divisor) && divisor && divisor != -1;
}

static const char *why_not_widened(Plan *plan, const Insn *insn) {
    Opcode op = insn->op;
    if (op == OP_LOAD || op == OP_STORE)
        return insn->memory->align < insn->memory->size && !steps_by(plan, insn, 1) ? "an access may be misaligned"
                                                                                    : NULL;
    if (op >= OP_SDIV && op <= OP_UREM)
        return divides_by_constant(plan->function, insn) ? NULL
                                                         : "it divides by a variable, which the vector unit cannot";
    if (op == OP_INTRINSIC) return plan_intrinsic(plan, insn) ? NULL : "it has an intrinsic with no vector form";
    if (op == OP_FREM) return "it calls a function";
    bool is_by_lanes = (op >= OP_ADD && op <= OP_FLOAT_TO_UNSIGNED && op != OP_SMUL_WIDE && op != OP_UMUL_WIDE) ||
                       op == OP_PHI || op == OP_COPY || op == OP_FREEZE;
    return is_by_lanes && !(insn->flags & INSN_ANCHORED) ? NULL : "it has an operation with no vector form";
}

/* A scalar runs for all lanes, whether or not any would reach it. */
static const char *why_no_scalar(const Plan *plan, const Insn *insn) {
    if (way_of(plan, insn->block)->is_masked && insn->op != OP_PHI && !insn_may_speculate(plan->function, insn))
        return "it loads or divides under a condition, alike on every trip";
    EACH_USE (use, insn)
        if (!is_carrier(plan, insn) && !has_scalar(plan, use->reg)) return "its addresses are too intricate";
    return NULL;
}

static const char *examine(Plan *plan, const Insn *insn) {
    if (insn_is(insn, IS_TERMINATOR) || is_overwritten(plan, insn)) return NULL;
    if (insn->result_count == 1 && has_scalar(plan, insn_result(insn))) return why_no_scalar(plan, insn);
    const char *reason = why_not_widened(plan, insn);
    EACH_REGISTER (operand, insn) {
        Type type = reg_type(plan->function, operand->reg);
        if (!reason) reason = why_no_lanes(plan->function, insn, type);
        if (type == TYPE_I1 || operand != insn->operands) continue;
        plan->widest = MAX(plan->widest, MIN(type_bits(type), 32));
        if (insn_accesses_memory(insn) && !steps_by(plan, insn, 0))
            plan->narrowest = MIN(plan->narrowest, type_bits(type));
    }
    return reason;
}

bool minds_flushing(const Function *function, const Insn *insn) {
    return function->machine->vectors->flushes && computes_floats(insn) && insn->op < OP_FCONVERT &&
           insn->op != OP_FNEG && insn->op != OP_FABS && !(insn->flags & (INSN_REASSOCIATES | INSN_ORDERS_ALL));
}

const char *why_floats_stay(const Plan *plan) {
    EACH_PLANNED_INSN (insn, plan)
        if (minds_flushing(plan->function, insn))
            return "the vector unit would flush its smallest floats to zero, which -ffast-math allows";
    return NULL;
}

bool has_formula(const Plan *plan, Reg reg) {
    Affine form = affine_of(&plan->nest.outer, reg);
    return affine_start(&plan->nest.outer, form).is_known && affine_step(&plan->nest.outer, form).is_known;
}

Reg build_value_on_trip(Builder *builder, const Plan *plan, Reg reg, Reg trip) {
    const AffineLoop *loop = &plan->nest.outer;
    if (!loop_defines(plan->function, plan->loop, reg)) return reg;
    if (!has_formula(plan, reg)) return 0;
    Reg start = affine_build(loop, affine_start(loop, affine_of(loop, reg))),
        step = affine_build(loop, affine_step(loop, affine_of(loop, reg)));
    return build_binary(builder, OP_ADD, start, build_binary(builder, OP_MUL, trip, step));
}

static bool is_known_after_lanes(const Plan *plan, Reg reg) {
    EACH_POINTER (carried, plan->carried)
        if (carried->next == reg) return true;
    return !loop_defines(plan->function, plan->loop, reg) || has_formula(plan, reg);
}

const char *plan_lanes(Plan *plan) {
    plan->narrowest = 32;
    const char *first = NULL;
    EACH_PLANNED_INSN (insn, plan) {
        const char *reason = examine(plan, insn);
        if (reason) note_obstacle(plan, insn), first = first ? first : reason;
    }
    if (first) return first;
    plan->has_totals = plan->excess_bits;
    return plan->widest ? NULL : "it does nothing but count";
}

static const char *count_trips(Plan *plan) {
    if (!plan->count) plan->count = build_trip_count(&plan->nest.outer, plan->known).count;
    return plan->count ? NULL : "its number of trips is not known when it starts";
}

Table table_of(const Plan *plan, const Insn *load) {
    const Function *function = plan->function;
    const Insn *sum = reg_def_if(function, load->operands[1].reg, OP_ADD),
               *base = sum ? reg_def_if(function, insn_input(sum, 0), OP_ADDRESS) : NULL;
    if (!function->machine->vectors->look_up || load->op != OP_LOAD || load->memory->size != 1 || !base ||
        base->operands[1].kind != OPERAND_SYMBOL || base->operands[1].value || !load->memory->object_size)
        return (Table){0};
    /* All of it is read, so it must be a constant whose bytes this module gives. */
    const Symbol *symbol = module_symbol(function->module, base->operands[1].index);
    if (!symbol->is_defined || !symbol->is_constant || symbol->linkage == LINKAGE_WEAK) return (Table){0};
    uint64_t size = known_maximum(plan->known, insn_input(sum, 1)) + 1;
    return size <= MIN(MOST_TABLE_PARTS * function->machine->vectors->bits / 8, load->memory->object_size)
               ? (Table){insn_result(base), insn_input(sum, 1), size}
               : (Table){0};
}

static const char *note_gathers(Plan *plan) {
    EACH (access, plan->accesses) {
        bool is_shared = steps_by(plan, access, 0) && !way_of(plan, access->block)->is_masked;
        plan->has_reversals |= steps_by(plan, access, -1);
        if (is_shared || steps_by(plan, access, 1) || steps_by(plan, access, -1) || group_of(plan, access)) continue;
        *(table_of(plan, access).size ? &plan->needs_byte_lanes : &plan->has_gathers) = true;
    }
    return plan->has_gathers && plan->function->machine->vectors->build_access
               ? "its elements lie apart, and the vector unit cannot gather them"
               : NULL;
}

static const char *keep_floats_exact(Plan *plan) {
    bool is_plain = plan->loop->is_innermost;
    EACH (carried, plan->carried)
        is_plain &= carried.kind != CARRY_CHOICE || (!carried.key && has_formula(plan, carried.chosen));
    EACH_PLANNED_INSN (insn, plan) is_plain &= insn->op != OP_INTRINSIC;
    return is_plain ? NULL : why_floats_stay(plan);
}

const char *plan_loop(Plan *plan) {
    static const char *(*const steps[])(Plan *) = {count_trips,       plan_ways,  plan_lanes,  plan_carried,
                                                   keep_floats_exact, plan_order, note_gathers};
    if (!nest_analyse(plan->function, plan->loop, &plan->nest)) return "it has more than one way back to its start";
    for (size_t at = 0; at < COUNT_OF(steps); at++) {
        const char *reason = steps[at](plan);
        if (reason) return reason;
    }
    EACH_PHI (phi, plan->exit) plan->needs_last_trip |= !is_known_after_lanes(plan, insn_input(phi, 0));
    return NULL;
}
