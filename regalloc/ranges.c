/* Numbers the instructions and finds where each register is live. */
#include "analysis/clobbers.h"
#include "ir/cfg.h"
#include "regalloc/allocator.h"
#include "regalloc/passes.h"

Bundle *bundle_create(Allocator *allocator, Family *family, unsigned register_class, SplitStage stage) {
    Bundle *bundle = arena_take(allocator->function->scratch, sizeof *bundle);
    *bundle = (Bundle){.family = family, .stage = stage, .register_class = register_class};
    PUSH(allocator->function->scratch, allocator->bundles, bundle);
    bundle->number = allocator->bundles.count;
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
    EACH_UNIT (unit, allocator->target, reg)
        if (!occupancy_is_free(&allocator->occupancy, unit, from, to)) return false;
    return true;
}

typedef struct {
    Allocator *allocator;
    Bundle **bundle_of;           /* by register */
    RangeVector fixed[MAX_UNITS]; /* where the code names each unit */
} RangeBuilder;

static void number_instructions(Allocator *allocator) {
    Function *function = allocator->function;
    InsnVector all = {0};
    RESERVE_EXACTLY(function->scratch, all, function->blocks.count + count_insns(function));
    allocator->block_start = NEW_ARRAY(function->scratch, uint32_t, function->blocks.count + 1);
    allocator->positions = insn_table_create(function);
    EACH (block, function->blocks) {
        PUSH(function->scratch, all, NULL);
        EACH_INSN (insn, block) {
            allocator->positions.items[insn->id] =
                insn->op == OP_PHI ? allocator->block_start[block_at] : 2 * all.count;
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
    Bundle *bundle = bundle_create(allocator, NULL, reg_class(allocator->function, reg), SPLIT_AT_LOOPS);
    /* Most values are read once, in the block that makes them. */
    RESERVE_EXACTLY(allocator->function->scratch, bundle->ranges, 1);
    RESERVE_EXACTLY(allocator->function->scratch, bundle->uses, 2);
    return bundle_of[reg] = bundle;
}

/* A tied result has its register from its input on, and no other input shares that. */
static bool writes_early(const Insn *insn, const Operand *operand) {
    if (!(operand->flags & OPERAND_EARLY)) return false;
    EACH_USE (use, insn)
        if (use->tied == operand - insn->operands + 1) return false;
    return true;
}

static void add_operand(RangeBuilder *builder, Insn *insn, Operand *operand, uint32_t block_start) {
    Allocator *allocator = builder->allocator;
    Arena *scratch = allocator->function->scratch;
    bool is_def = operand_is_def(operand);
    uint32_t start = position_of(allocator, insn), last = start + (is_def && insn->op != OP_PHI),
             position = writes_early(insn, operand) ? start : last;
    Range range = {is_def && insn->op != OP_RECEIVE ? position : block_start, last + 1, operand->reg};
    if (!reg_is_virtual(operand->reg)) {
        EACH_UNIT (unit, allocator->target, operand->reg)
            (is_def ? start_at : prepend)(scratch, &builder->fixed[unit], range);
        return;
    }
    Bundle *bundle = bundle_for(allocator, builder->bundle_of, operand->reg);
    (is_def ? start_at : prepend)(scratch, &bundle->ranges, range);
    if (insn->op != OP_PHI) PUSH(scratch, bundle->uses, (Use){position, operand, insn});
    bundle->barred |= operand_barred(insn, operand);
}

#define EACH_IN_SET(name, set)                                                                                         \
    for (unsigned name##_word = 0, name; name##_word < MAX_UNITS / 64; name##_word++)                                  \
        for (uint64_t left = (set)->words[name##_word]; name = 64 * name##_word + trailing_zeros(left), left;          \
             left &= left - 1)

static void add_block(RangeBuilder *builder, const Block *block, const UnitSet *held, const UnitSet *clobbers) {
    Allocator *allocator = builder->allocator;
    Arena *scratch = allocator->function->scratch;
    uint32_t from = allocator->block_start[block->order], to = allocator->block_start[block->order + 1];
    EACH (reg, allocator->liveness.out[block->id])
        prepend(scratch, &bundle_for(allocator, builder->bundle_of, reg)->ranges, (Range){from, to, reg});
    EACH (successor, block->successors)
        EACH_IN_SET (unit, &held[successor->id])
            prepend(scratch, &builder->fixed[unit], (Range){.from = from, .to = to});
    EACH_INSN_REVERSED (insn, block) {
        EACH_DEF (def, insn) add_operand(builder, insn, def, from);
        UnitSet changed = insn_is(insn, IS_CALL) ? call_clobbers(insn, *clobbers) : (UnitSet){0};
        EACH_IN_SET (unit, &changed)
            occupancy_fix(&allocator->occupancy, unit, position_of(allocator, insn) + 1,
                          position_of(allocator, insn) + 2);
        if (insn->op != OP_PHI)
            EACH_USE (use, insn) add_operand(builder, insn, use, from);
    }
}

#define REVERSE(vector)                                                                                                \
    for (uint32_t at = 0; at < (vector).count / 2; at++)                                                               \
    SWAP((vector).items[at], (vector).items[(vector).count - 1 - at])

bool register_is_withheld(const Function *function, Reg reg) {
    const Target *target = target_of(function);
    const Frame *frame = &function->frame;
    return (frame->is_dynamic && reg == target->frame_base) ||
           ((frame->has_record || frame->spares_frame_pointer) && reg == function->machine->frame_pointer) ||
           registers_overlap(target, reg, function->machine->reserved_with) ||
           (frame->has_vectors && reg == target->vector_unit->scratch);
}

static void withhold(Allocator *allocator) {
    const Target *target = allocator->target;
    for (const uint8_t *reg = target->classes[target->word_class].registers; *reg; reg++)
        if (register_is_withheld(allocator->function, *reg))
            occupancy_fix(&allocator->occupancy, target->registers[*reg].first_unit, 0,
                          allocator->block_start[allocator->function->blocks.count]);
}

void build_ranges(Allocator *allocator) {
    Function *function = allocator->function;
    number_instructions(allocator);
    allocator->family_of = NEW_ARRAY(function->scratch, Family *, function->registers.count);
    RangeBuilder builder = {.allocator = allocator,
                            .bundle_of = NEW_ARRAY(function->scratch, Bundle *, function->registers.count)};
    RESERVE_EXACTLY(function->scratch, allocator->bundles, function->registers.count);
    const UnitSet *held = find_held_units(function);
    UnitSet clobbers = target_call_clobbers(allocator->target);
    unsigned units = allocator->target->unit_count;
    allocator->occupancy =
        occupancy_create(function->scratch, units, allocator->block_start[function->blocks.count] + 1);
    EACH_REVERSED (block, function->blocks) add_block(&builder, block, held, &clobbers);
    for (unsigned unit = 0; unit < units; unit++)
        EACH (range, builder.fixed[unit]) occupancy_fix(&allocator->occupancy, unit, range.from, range.to);
    EACH (bundle, allocator->bundles) {
        REVERSE(bundle->ranges);
        REVERSE(bundle->uses);
    }
    withhold(allocator);
    coalesce(allocator, builder.bundle_of);
}
