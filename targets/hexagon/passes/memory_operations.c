/* A load, an operation and a store to the same place become one instruction, such as `memw(r0+#4) += #1`. */
#include "analysis/alias.h"
#include "ir/cfg.h"
#include "opt/passes.h"
#include "targets/hexagon/hexagon.h"

enum { FARTHEST_LOAD = 12, LARGEST_STEP = 31 };
typedef enum { ADDS, SUBTRACTS, ANDS, ORS, STEPS_UP, STEPS_DOWN, CLEARS_BIT, SETS_BIT, NO_UPDATE } Update;

#define UPDATES(size)                                                                                                  \
    {L4_add_memop##size##_io,  L4_sub_memop##size##_io,  L4_and_memop##size##_io,  L4_or_memop##size##_io,             \
     L4_iadd_memop##size##_io, L4_isub_memop##size##_io, L4_iand_memop##size##_io, L4_ior_memop##size##_io}
static const struct {
    Opcode store, indexed_store, loads[4], updates[NO_UPDATE];
} widths[] = {{S2_storerb_io, S4_storerb_rr, {L2_loadrb_io, L2_loadrub_io, L4_loadrb_rr, L4_loadrub_rr}, UPDATES(b)},
              {S2_storerh_io, S4_storerh_rr, {L2_loadrh_io, L2_loadruh_io, L4_loadrh_rr, L4_loadruh_rr}, UPDATES(h)},
              {S2_storeri_io, S4_storeri_rr, {L2_loadri_io, L2_loadri_io, L4_loadri_rr, L4_loadri_rr}, UPDATES(w)}};

static const Insn *sole_source(const Function *function, const uint32_t *uses, const Operand *use) {
    return operand_is_virtual(use) && !use->part && uses[use->reg] == 1 ? reg_def(function, use->reg) : NULL;
}

static Update update_of_bit(Operand *other, uint32_t bits, Update update) {
    if (other->kind != OPERAND_IMMEDIATE || !is_power_of_two(bits)) return NO_UPDATE;
    other->value = trailing_zeros(bits);
    return update;
}

/* `loaded` is the index of the operand that comes from memory. A step is made positive. */
static Update update_of(const Insn *operation, uint32_t loaded, uint32_t width_mask, Operand *other) {
    *other = operation->operands[3 - loaded];
    switch (operation->op) {
    case A2_add: return ADDS;
    case A2_sub: return loaded == 1 ? SUBTRACTS : NO_UPDATE;
    case A2_and: return ANDS;
    case A2_or: return ORS;
    case S2_clrbit_i: return CLEARS_BIT;
    case S2_setbit_i: return SETS_BIT;
    case A2_andir: return update_of_bit(other, ~other->value & width_mask, CLEARS_BIT);
    case A2_orir: return update_of_bit(other, other->value & width_mask, SETS_BIT);
    case A2_addi: break;
    default: return NO_UPDATE;
    }
    if (other->kind != OPERAND_IMMEDIATE || magnitude(other->value) > LARGEST_STEP) return NO_UPDATE;
    Update update = other->value < 0 ? STEPS_DOWN : STEPS_UP;
    other->value = (int64_t)magnitude(other->value);
    return update;
}

/* The load is put off until the store. */
static bool may_wait_for(const Insn *load, const Insn *store) {
    if (load->count != store->count || load->memory->is_volatile || store->memory->is_volatile) return false;
    for (uint32_t at = 1; at < load->count; at++)
        if (!operands_equal(&load->operands[at], &store->operands[at - 1])) return false;
    const Insn *insn = store->previous;
    for (unsigned steps = 0; insn && insn != load && steps < FARTHEST_LOAD; steps++, insn = insn->previous)
        if (insn_is(insn, WRITES_MEMORY | HAS_EFFECTS)) return false;
    return insn == load;
}

static Operand indexed_address(Function *function, Insn *store) {
    Operand sum = operand_def(reg_create(function, TYPE_I32)),
            operands[] = {sum, store->operands[0], store->operands[1], store->operands[2]};
    Insn *add = target_insn(function, store->operands[2].value ? S2_addasl_rrri : A2_add, operands,
                            store->operands[2].value ? 4 : 3);
    add->location = store->location;
    insn_insert(store->block, store, add);
    return operand_use(sum.reg);
}

static bool fuse(Function *function, const uint32_t *uses, Insn *store, size_t width) {
    bool is_indexed = store->op == widths[width].indexed_store;
    const Insn *operation = sole_source(function, uses, &store->operands[2 + is_indexed]);
    Operand base = store->operands[0], offset = is_indexed ? operand_immediate(0) : store->operands[1];
    if (!operation || operation->count != 3 || insn_names_physical(operation) || !operand_is_virtual(&base) ||
        offset.kind != OPERAND_IMMEDIATE || insn_guard(store))
        return false;
    for (uint32_t loaded = 1; loaded <= 2; loaded++) {
        const Insn *load = sole_source(function, uses, &operation->operands[loaded]);
        const Opcode *loads = widths[width].loads + 2 * is_indexed;
        Operand other;
        Update update = update_of(operation, loaded, low_mask(8 << width), &other);
        if (!load || update == NO_UPDATE || (load->op != loads[0] && load->op != loads[1])) continue;
        Opcode op = widths[width].updates[update];
        if (!range_holds(&opcode_info(function, op)->operands[1].range, offset.value) || !may_wait_for(load, store))
            continue;
        if (is_indexed) base = indexed_address(function, store);
        /* It reads and writes, so it keeps only the facts that hold for both. */
        MemoryFacts facts = *store->memory;
        facts_keep_shared(&facts, load->memory);
        store->memory = arena_copy(function->arena, &facts, sizeof facts);
        insn_rewrite(function, store, op, OPERANDS(base, offset, other));
        return true;
    }
    return false;
}

/* One takes the only slot that it can, and bars another store, so a kernel for the pipeliner keeps its parts. But an
 * update of a table may be read back on the next trip, so its parts could not overlap with that one's. */
void hexagon_form_memory_operations(Function *function) {
    if (!(function->machine->features & FEATURE_MEMORY_OPERATIONS)) return;
    const uint32_t *uses = count_uses(function);
    bool changed = false;
    EACH (block, function->blocks) {
        bool is_kernel = !function->optimise_size && block->loop && loop_is_one_block(block->loop);
        EACH_INSN (insn, block)
            for (size_t width = 0; width < COUNT_OF(widths); width++)
                if ((insn->op == widths[width].store && !is_kernel) ||
                    (insn->op == widths[width].indexed_store && block->loop && loop_is_one_block(block->loop)))
                    changed |= fuse(function, uses, insn, width);
    }
    if (changed) remove_dead_code(function);
}
