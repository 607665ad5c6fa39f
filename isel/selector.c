#include "isel/selector.h"

#include "ir/cfg.h"
#include "ir/print.h"

enum { TIGHT_LOOP_BLOCKS = 3 };

const Insn *match_operation(const Selector *selector, Reg reg, Opcode op, bool is_shared) {
    const Function *function = selector->function;
    const Insn *def = reg_def_if(function, reg, op);
    if (!def || reg >= selector->counted) return NULL;
    const Block *here = selector->builder.block;
    if (selector->uses[reg] == 1 && def->block == here) return def;
    if (!is_shared) return NULL;
    const Insn *last_input = reg_def(function, def->operands[def->count - 1].reg);
    /* A sum of two registers that is needed anyway is as good an address as its inputs, unless a load could issue beside it. */
    bool saves_wait =
        core_of(function)->folds_shared_sums && def->block == here && insn_is(selector->root, READS_MEMORY);
    if (op == OP_ADD && last_input->op != OP_CONSTANT && selector->address_uses[reg] != selector->uses[reg] &&
        !saves_wait)
        return NULL;
    if (def->block->loop == here->loop) return def;
    /* Folding across the edge of a loop would keep more registers alive in it. */
    return block_depth(def->block) < block_depth(here) && (def->count == 2 || last_input->op == OP_CONSTANT) ? def
                                                                                                             : NULL;
}

bool match_address(const Selector *selector, Reg reg, bool is_slot, Operand *address) {
    const Insn *def = reg_def_if(selector->function, reg, OP_ADDRESS);
    if (def) *address = def->operands[1];
    return def && (address->kind == OPERAND_SLOT) == is_slot;
}

static bool takes_root_guard(const Selector *selector, Opcode op) {
    return insn_guard(selector->root) && opcode_info(selector->function, op)->flags & (READS_MEMORY | WRITES_MEMORY);
}

bool match_guard(const Selector *selector, Opcode op) {
    return !takes_root_guard(selector, op) || opcode_info(selector->function, op)->guarded;
}

/* A larger loop has free slots, and seldom a register to spare for each of its constants. */
static bool is_in_tight_loop(const Block *block) {
    return block->loop && block->loop->end - block->loop->header->order <= TIGHT_LOOP_BLOCKS;
}

bool match_immediate(const Selector *selector, Opcode op, uint32_t index, Operand value, bool must_extend) {
    if (takes_root_guard(selector, op)) op = opcode_info(selector->function, op)->guarded;
    const ImmediateRange *range = &opcode_info(selector->function, op)->operands[index].range;
    if (value.kind == OPERAND_IMMEDIATE && range_holds(range, value.value)) return true;
    bool is_word = value.value >= INT32_MIN && value.value <= UINT32_MAX;
    return range->extendable && is_word && (must_extend || !is_in_tight_loop(selector->builder.block));
}

bool rule_has_fired(Selector *selector, const char *title) {
    Function *function = selector->function;
    if (function->options.prints_rules) PUSH(function->arena, function->fired_rules, title);
    return true;
}

static Insn *floating_def(const Selector *selector, Operand value) {
    Insn *def = operand_is_virtual(&value) ? reg_def(selector->function, value.reg) : NULL;
    return def && (def->op == OP_CONSTANT || def->op == OP_ADDRESS) ? def : NULL;
}

Reg enter_mask(Selector *selector, Operand mask) {
    SWAP(selector->mask, mask.reg);
    return mask.reg;
}

Operand leave_mask(Selector *selector, Reg outer, Operand result) {
    selector->mask = outer;
    return result;
}

Operand emit_definition(Selector *selector, Operand value) {
    const Insn *def = reg_def(selector->function, value.reg);
    Operand result;
    if (!target_of(selector->function)->selection.value(selector, def, &result))
        fail_internally(selector->function->diagnostics, "no rule makes '%s'", insn_text(selector->function, def));
    return result;
}

Operand emit_register(Selector *selector, Operand value) {
    const Insn *constant = floating_def(selector, value);
    if (!constant) {
        if (operand_is_virtual(&value) && value.reg < selector->counted) selector->is_needed[value.reg] = true;
        return value;
    }
    Reg outer = enter_mask(selector, operand_use(0));
    Operand result = leave_mask(selector, outer, emit_definition(selector, value));
    result.condition = value.condition;
    return emit_register(selector, result);
}

/* A guarded access reaches less far, and cannot be made longer, so it never takes a slot. */
static Operand input_for(Selector *selector, Opcode op, uint32_t index, Operand value) {
    const OpcodeInfo *info = opcode_info(selector->function, op);
    Operand slot;
    bool may_be_slot = (int)index == info->base && info->flags & TAKES_SLOT && !takes_root_guard(selector, op) &&
                       !selector->mask && operand_is_virtual(&value);
    return may_be_slot && match_address(selector, value.reg, true, &slot) ? slot : emit_register(selector, value);
}

static Insn *create(Selector *selector, Opcode op, const Operand *inputs, uint32_t count) {
    Function *function = selector->function;
    const OpcodeInfo *info = opcode_info(function, op);
    Operand operands[MAX_LISTED_OPERANDS];
    uint32_t at = 0;
    for (; at < info->result_count; at++)
        operands[at] = operand_def(reg_create_in_class(function, info->operands[at].register_class));
    for (uint32_t input = 0; input < count; input++, at++) operands[at] = input_for(selector, op, at, inputs[input]);
    Insn *insn = target_insn(function, op, operands, at);
    if (insn_accesses_memory(insn)) insn->memory = selector->root->memory;
    insn->location = selector->root->location;
    if (selector->root->flags & INSN_ANCHORED ||
        (insn_is(insn, IS_STICKY) && insn_is_anchored(function, selector->root)))
        insn->flags |= INSN_ANCHORED;
    if (selector->mask && info->lane_span)
        insn_add_operand(function, insn, operand_mask(emit_register(selector, operand_use(selector->mask)).reg));
    return insn;
}

static Operand insert(Selector *selector, Insn *insn) {
    insn_insert(selector->builder.block, selector->builder.position, insn);
    return operand_use(insn->result_count ? insn_result(insn) : 0);
}

Operand emit_insn(Selector *selector, Opcode op, const Operand *inputs, uint32_t count) {
    if (!takes_root_guard(selector, op)) return insert(selector, create(selector, op, inputs, count));
    Insn *insn = create(selector, opcode_info(selector->function, op)->guarded, inputs, count);
    const Operand *guard = insn_guard(selector->root);
    Operand condition = emit_condition(selector, operand_use(guard->reg));
    insn_add_operand(selector->function, insn, operand_guard(condition.reg, condition.condition ^ guard->condition));
    return insert(selector, insn);
}

Operand emit_guarded(Selector *selector, Opcode op, const Operand *inputs, uint32_t count, Operand condition,
                     Operand otherwise) {
    Insn *insn = create(selector, opcode_info(selector->function, op)->guarded, inputs, count);
    otherwise = emit_register(selector, otherwise);
    otherwise.tied = 1;
    insn_add_operand(selector->function, insn, otherwise);
    insn_add_operand(selector->function, insn, operand_guard(condition.reg, condition.condition));
    return insert(selector, insn);
}

Operand emit_pair(Selector *selector, Operand low, Operand high) {
    low = emit_register(selector, low);
    high = emit_register(selector, high);
    Reg result = reg_create(selector->function, TYPE_I64);
    build_insn(&selector->builder, OP_PAIR, OPERANDS(operand_def(result), low, high));
    return operand_use(result);
}

Operand emit_part(Selector *selector, Operand whole, Part part) {
    if (type_lanes(reg_type(selector->function, whole.reg))) whole = emit_register(selector, whole);
    const Insn *constant = floating_def(selector, whole);
    if (constant)
        return operand_use(
            reg_constant(selector->function, TYPE_I32, constant->operands[1].value >> (part == PART_HIGH ? 32 : 0)));
    whole.part = part;
    return whole;
}

Operand emit_quarter(Selector *selector, Operand whole, Operand index) {
    int64_t quarter;
    reg_is_constant(selector->function, index.reg, &quarter);
    whole = emit_register(selector, whole);
    whole.part = part_at(quarter, 4);
    return whole;
}

Operand emit_join(Selector *selector, const Operand *parts, uint32_t count) {
    const uint8_t *classes = selector->function->machine->vectors->classes;
    Operand operands[5];
    for (uint32_t at = 0; at < count; at++) operands[at + 1] = emit_register(selector, parts[at]);
    bool is_group = operand_class(selector->function, &operands[1]) == classes[0];
    operands[0] = operand_def(reg_create_in_class(selector->function, classes[is_group ? count / 2 : 0]));
    /* Parts that all change places would have to go round by a spare register, were the result where they lie. */
    bool all_move = true;
    for (uint32_t at = 0; at < count; at++)
        all_move &= operands[at + 1].part && operands[at + 1].part != part_at(at, count);
    operands[0].flags |= all_move ? OPERAND_EARLY : 0;
    return operand_use(insn_result(build_insn(&selector->builder, OP_JOIN, operands, count + 1)));
}

Operand emit_undefined(Selector *selector) {
    Reg result = reg_create_in_class(selector->function, selector->function->machine->vectors->classes[0]);
    build_insn(&selector->builder, OP_UNDEFINED, OPERANDS(operand_def(result)));
    return operand_use(result);
}

Operand emit_results(Selector *selector, const Operand *values, uint32_t count) {
    for (uint32_t at = 1; at < count; at++)
        build_insn(&selector->builder, OP_COPY,
                   OPERANDS(selector->root->operands[at], emit_register(selector, values[at])));
    return values[0];
}

Operand emit_split(Selector *selector, Operand whole) {
    uint32_t count = selector->root->result_count;
    Operand operands[5];
    for (uint32_t at = 0; at < count; at++)
        operands[at] = operand_def(reg_create_like(selector->function, selector->root->operands[at].reg));
    operands[count] = emit_register(selector, whole);
    build_insn(&selector->builder, OP_SPLIT, operands, count + 1);
    for (uint32_t at = 0; at < count; at++) operands[at].flags = 0;
    return emit_results(selector, operands, count);
}

Operand emit_second(const Selector *selector, Operand first) {
    return operand_use(reg_def(selector->function, first.reg)->operands[1].reg);
}

Operand emit_condition(Selector *selector, Operand value) {
    Function *function = selector->function;
    const Insn *def = reg_def(function, value.reg);
    Operand condition;
    if (!target_of(function)->selection.condition(selector, def, &condition))
        fail_internally(function->diagnostics, "no rule tests '%s'", insn_text(function, def));
    return emit_register(selector, condition);
}
