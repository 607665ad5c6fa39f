/* Numbers the instructions and finds where each register is live. */
#include "ir/cfg.h"
#include "regalloc/allocator.h"

Bundle *bundle_create(Allocator *allocator, Family *family, SplitStage stage) {
    Bundle *bundle = NEW(allocator->function->scratch, Bundle);
    *bundle = (Bundle){.family = family, .stage = stage, .register_class = family->register_class};
    PUSH(allocator->function->scratch, allocator->bundles, bundle);
    return bundle;
}

uint32_t first_range_after(const RangeVector *ranges, uint32_t position) {
    uint32_t low = 0, high = ranges->count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (ranges->items[middle].to <= position) low = middle + 1;
        else high = middle;
    }
    return low;
}

bool register_is_free(const Allocator *allocator, Reg reg, uint32_t from, uint32_t to) {
    EACH_UNIT (unit, allocator->target, reg) {
        const RangeVector *taken = &allocator->units[unit];
        uint32_t at = first_range_after(taken, from);
        if (at < taken->count && taken->items[at].from < to) return false;
    }
    return true;
}

static void number_instructions(Allocator *allocator) {
    Function *function = allocator->function;
    InsnVector all = {0};
    allocator->block_start = NEW_ARRAY(function->scratch, uint32_t, function->blocks.count + 1);
    EACH (block, function->blocks) {
        PUSH(function->scratch, all, NULL);
        EACH_INSN (insn, block) {
            insn->mark = insn->op == OP_PHI ? allocator->block_start[block_at] : 2 * all.count;
            if (insn->op != OP_PHI) PUSH(function->scratch, all, insn);
        }
        allocator->block_start[block_at + 1] = 2 * all.count;
    }
    allocator->insn_at = all.items;
}

/* Ranges are found from the end backwards, so each new one touches or precedes the last. */
static void prepend(Arena *arena, RangeVector *ranges, Range range) {
    if (ranges->count && LAST(*ranges).from <= range.to) LAST(*ranges).from = MIN(LAST(*ranges).from, range.from);
    else PUSH(arena, *ranges, range);
}

static void start_at(Arena *arena, RangeVector *ranges, Range def) {
    if (ranges->count && LAST(*ranges).from <= def.from) LAST(*ranges).from = def.from;
    else prepend(arena, ranges, def);
}

/* Only what a loop's start defines is live in a physical register from block to block. */
static UnitSet *find_held_units(const Function *function) {
    const Target *target = target_of(function);
    UnitSet *held = NEW_ARRAY(function->scratch, UnitSet, function->block_count);
    const HardwareLoop *loops = find_hardware_loops(function);
    BlockVector work = {0};
    for (const HardwareLoop *loop = loops; loop < loops + function->hardware_loop_count; loop++) {
        if (!loop->end) continue;
        EACH_DEF (def, loop->start) {
            if (target_allocates(target, def->reg)) PUSH(function->scratch, work, loop->end->block);
            while (work.count) {
                const Block *block = POP(work);
                if (units_touch(&held[block->id], target, def->reg) || block == loop->start->block) continue;
                units_add(&held[block->id], target, def->reg);
                EACH (predecessor, block->predecessors) PUSH(function->scratch, work, predecessor);
            }
        }
    }
    return held;
}

static Bundle *bundle_for(Allocator *allocator, Bundle **bundle_of, Reg reg) {
    if (bundle_of[reg]) return bundle_of[reg];
    Family *family = allocator->family_of[reg] = NEW(allocator->function->scratch, Family);
    family->register_class = reg_class(allocator->function, reg);
    if (insn_is_constant(reg_def(allocator->function, reg))) family->constant = reg_def(allocator->function, reg);
    return bundle_of[reg] = bundle_create(allocator, family, SPLIT_AT_LOOPS);
}

/* A tied result has its register from its input on, and no other input shares that. */
static bool writes_early(const Insn *insn, const Operand *operand) {
    if (!(operand->flags & OPERAND_EARLY)) return false;
    EACH_USE (use, insn)
        if (use->tied == operand - insn->operands + 1) return false;
    return true;
}

static void add_operand(Allocator *allocator, Bundle **bundle_of, Insn *insn, Operand *operand, uint32_t block_start) {
    Arena *scratch = allocator->function->scratch;
    bool is_def = operand_is_def(operand);
    uint32_t last = insn->mark + (is_def && insn->op != OP_PHI),
             position = writes_early(insn, operand) ? insn->mark : last;
    Range range = {is_def && insn->op != OP_RECEIVE ? position : block_start, last + 1, operand->reg, NULL};
    if (!reg_is_virtual(operand->reg)) {
        EACH_UNIT (unit, allocator->target, operand->reg)
            (is_def ? start_at : prepend)(scratch, &allocator->units[unit], range);
        return;
    }
    Bundle *bundle = bundle_for(allocator, bundle_of, operand->reg);
    (is_def ? start_at : prepend)(scratch, &bundle->ranges, range);
    if (insn->op != OP_PHI) PUSH(scratch, bundle->uses, (Use){position, operand, insn});
    bundle->barred |= operand_barred(insn, operand);
}

static void add_block(Allocator *allocator, Bundle **bundle_of, const Block *block, const UnitSet *held,
                      const UnitSet *clobbers) {
    Arena *scratch = allocator->function->scratch;
    uint32_t from = allocator->block_start[block->order], to = allocator->block_start[block->order + 1];
    EACH (reg, allocator->liveness.out[block->id])
        prepend(scratch, &bundle_for(allocator, bundle_of, reg)->ranges, (Range){from, to, reg, NULL});
    EACH (successor, block->successors)
        for (unsigned word = 0; word < MAX_UNITS / 64; word++)
            for (uint64_t units = held[successor->id].words[word]; units; units &= units - 1)
                prepend(scratch, &allocator->units[64 * word + trailing_zeros(units)], (Range){.from = from, .to = to});
    EACH_INSN_REVERSED (insn, block) {
        EACH_DEF (def, insn) add_operand(allocator, bundle_of, insn, def, from);
        for (unsigned unit = 0; insn_is(insn, IS_CALL) && unit < allocator->target->unit_count; unit++)
            if (units_have(clobbers, unit))
                prepend(scratch, &allocator->units[unit], (Range){.from = insn->mark + 1, .to = insn->mark + 2});
        if (insn->op != OP_PHI)
            EACH_USE (use, insn) add_operand(allocator, bundle_of, insn, use, from);
    }
}

#define REVERSE(vector)                                                                                                \
    for (uint32_t at = 0; at < (vector).count / 2; at++)                                                               \
    SWAP((vector).items[at], (vector).items[(vector).count - 1 - at])

static void withhold(Allocator *allocator, Reg reg) {
    Function *function = allocator->function;
    EACH_UNIT (unit, allocator->target, reg) {
        allocator->units[unit].count = 0;
        PUSH(function->scratch, allocator->units[unit], (Range){.to = allocator->block_start[function->blocks.count]});
    }
}

void build_ranges(Allocator *allocator) {
    Function *function = allocator->function;
    number_instructions(allocator);
    allocator->family_of = NEW_ARRAY(function->scratch, Family *, function->registers.count);
    Bundle **bundle_of = NEW_ARRAY(function->scratch, Bundle *, function->registers.count);
    const UnitSet *held = find_held_units(function);
    UnitSet clobbers = target_call_clobbers(allocator->target);
    EACH_REVERSED (block, function->blocks) add_block(allocator, bundle_of, block, held, &clobbers);
    for (unsigned unit = 0; unit < MAX_UNITS; unit++) REVERSE(allocator->units[unit]);
    EACH (bundle, allocator->bundles) {
        REVERSE(bundle->ranges);
        REVERSE(bundle->uses);
    }
    if (function->frame.is_dynamic) withhold(allocator, allocator->target->frame_base);
    if (function->frame.has_record || function->frame.spares_frame_pointer)
        withhold(allocator, allocator->target->frame_pointer);
    withhold(allocator, function->machine->reserved_with);
    if (function->frame.has_vectors && allocator->target->vector_unit->scratch)
        withhold(allocator, allocator->target->vector_unit->scratch);
    coalesce(allocator, bundle_of);
}
