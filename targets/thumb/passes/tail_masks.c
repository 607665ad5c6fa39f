/* Tail predication. The hardware's mask applies to every beat-wise instruction of the loop, so on the last trip the
 * lanes that are off in a result hold anything. A loop is converted only if nothing can see those lanes, and every
 * store and reduction was under that mask already. */
#include "analysis/values.h"
#include "ir/cfg.h"
#include "opt/passes.h"
#include "targets/thumb/thumb.h"

typedef struct {
    Function *function;
    const Loop *loop;
    const Insn *first_lanes; /* the `vctp` */
    unsigned lane_bytes;
    unsigned run_bytes;  /* the mask never ends inside an aligned run of this many */
    Map whole;           /* the values whose every lane must be as in the source */
    const char *why_not; /* set once it is known */
} Tail;

static bool is_tail_mask(const Tail *tail, Reg mask) {
    const Insn *def = reg_def(tail->function, mask);
    return def->op == tail->first_lanes->op && insn_input(def, 0) == insn_input(tail->first_lanes, 0) &&
           !insn_mask(def);
}

static bool is_under_tail(const Tail *tail, const Insn *insn) {
    return insn_mask(insn) && is_tail_mask(tail, insn_mask(insn)->reg);
}

/* Whether the instruction's own mask is off wherever the tail's is. A test under a mask gives such a one. */
static bool stays_within_tail(const Tail *tail, const Insn *insn) {
    while (insn_mask(insn) && !is_under_tail(tail, insn)) insn = reg_def(tail->function, insn_mask(insn)->reg);
    return insn_mask(insn);
}

static bool is_vector_state(const Function *function, const Operand *operand) {
    return operand_is_virtual(operand) && reg_class(function, operand->reg) >= CLASS_VECTOR;
}

static void need_whole(Tail *tail, Reg reg, const char *why_not);

static void need_whole_inputs(Tail *tail, const Insn *insn, const char *why_not) {
    EACH_USE (use, insn)
        if (is_vector_state(tail->function, use)) need_whole(tail, use->reg, why_not);
}

/* Every trip but the last is full, so a phi is whole. */
static void need_whole(Tail *tail, Reg reg, const char *why_not) {
    const Insn *def = reg_def(tail->function, reg);
    if ((*map_at(tail->function->scratch, &tail->whole, reg))++ || !def->info->lane_span) return;
    if (!loop_contains(tail->loop, def->block) || is_tail_mask(tail, reg)) return;
    if (!stays_within_tail(tail, def) || insn_is(def, WRITES_MEMORY)) tail->why_not = why_not;
    else if (def->op == MVE_VPSEL) need_whole(tail, insn_input(def, 1), why_not);
    EACH_USE (use, def)
        if (use->tied && is_vector_state(tail->function, use)) need_whole(tail, use->reg, why_not);
}

/* A wider lane is loaded whole if its first byte is on. */
static bool is_masked_load(const Tail *tail, Reg reg) {
    const Insn *def = reg_def(tail->function, reg);
    return insn_is(def, READS_MEMORY) && insn_result(def) == reg && def->info->base != NO_OPERAND &&
           def->info->lane_span <= tail->run_bytes && stays_within_tail(tail, def);
}

/* Lanes that a masked load has cleared add nothing to a sum, nor to a sum of products. */
static bool sums_zeros(const Tail *tail, const Insn *insn) {
    if (!(insn->info->traits & SUMS_LANES)) return false;
    EACH_USE (use, insn)
        if (is_vector_state(tail->function, use) && is_masked_load(tail, use->reg)) return true;
    return false;
}

static bool is_reduction(const Function *function, const Insn *insn) {
    return insn->result_count && reg_class(function, insn_result(insn)) == CLASS_WORD;
}

static void examine_beatwise(Tail *tail, const Insn *insn) {
    bool is_within = stays_within_tail(tail, insn), is_wider = insn->info->lane_span > tail->run_bytes;
    if (insn_is(insn, WRITES_MEMORY) && !is_within) tail->why_not = "a store is not under the mask";
    else if (insn_is(insn, READS_MEMORY) && insn->memory->is_volatile && !is_within)
        tail->why_not = "a volatile load is not under the mask";
    else if (is_reduction(tail->function, insn) && !insn_is(insn, WRITES_MEMORY) && !is_within &&
             !sums_zeros(tail, insn))
        tail->why_not = "a reduction is not under the mask";
    else if (insn->info->lane_span > 8) tail->why_not = "it carries bits from lane to lane";
    bool adds_by_lane = insn->info->traits & ADDS_BY_LANE && insn->info->lane_span == 2 * tail->lane_bytes;
    EACH_WHERE (use, insn,
                is_wider && operand_is_use(use) && is_vector_state(tail->function, use) && !(use->tied && adds_by_lane))
        need_whole(tail, use->reg, "it works on lanes that are wider than the mask's");
}

/* What is known of all registers. It is taken when first needed, and again after a loop has been copied. */
typedef struct {
    const uint32_t *uses;
    bool *outlives; /* it is read outside the loop that makes it */
} Census;

static Census take_census(Function *function) {
    Census census = {count_uses(function), NEW_ARRAY(function->scratch, bool, function->registers.count)};
    EACH_FUNCTION_INSN (insn, function)
        EACH_VIRTUAL_USE (use, insn) {
            const Block *home = reg_def(function, use->reg)->block;
            census.outlives[use->reg] |= home && home->loop && !loop_contains(home->loop, insn->block);
        }
    return census;
}

static void examine(Tail *tail, const bool *outlives) {
    EACH_LOOP_BLOCK (block, tail->function, tail->loop)
        EACH_INSN (insn, block) {
            if (insn_is_assembly(insn) || insn_is(insn, IS_CALL)) tail->why_not = "it holds inline assembly";
            else if (insn->info->lane_span) examine_beatwise(tail, insn);
            else if (insn->op != OP_TAIL_MASK && (insn->op != OP_PHI || block != tail->loop->header))
                need_whole_inputs(tail, insn, "it moves lanes that are off");
        }
    EACH_LOOP_BLOCK (block, tail->function, tail->loop)
        EACH_INSN (insn, block)
            EACH_VIRTUAL_DEF (def, insn)
                if (outlives[def->reg] && is_vector_state(tail->function, def))
                    need_whole(tail, def->reg, "lanes that are off are read after it");
}

/* The allocator may make a constant again inside the loop, where it would be cut short. So the loop gets constants of
 * its own; one that must be whole is a copy, which is not made again. */
static void own_constants(Tail *tail, Insn *insn, Map *owned) {
    Function *function = tail->function;
    Block *preheader = loop_preheader(tail->loop);
    EACH_WHERE (use, insn, operand_is_use(use) && is_vector_state(function, use)) {
        const Insn *def = reg_def(function, use->reg);
        if (!def->info->lane_span || !insn_is_constant(def) || loop_contains(tail->loop, def->block)) continue;
        uint64_t *own = map_at(function->scratch, owned, use->reg);
        if (!*own) {
            Operand result = operand_def(*own = reg_create_like(function, use->reg));
            Insn *made =
                map_get(&tail->whole, use->reg)
                    ? target_insn(function, MVE_VORR, OPERANDS(result, operand_use(use->reg), operand_use(use->reg)))
                    : insn_clone(function, def);
            insn_set_result(function, made, 0, result.reg);
            made->flags |= INSN_TAIL_MASKED;
            insn_insert(preheader, block_terminator(preheader), made);
        }
        use->reg = *own;
    }
}

static bool keeps_tail(const Tail *tail, const Insn *insn) {
    EACH_VIRTUAL_DEF (def, insn)
        if (map_get(&tail->whole, def->reg)) return true;
    return insn->info->lane_span > tail->run_bytes;
}

/* Once the loop applies its own mask, a choice that keeps the same lanes as one under that mask does the work of both. */
static void absorb_inner_choice(Tail *tail, Insn *select, const uint32_t *uses) {
    Insn *inner = reg_def_if(tail->function, insn_input(select, 0), MVE_VPSEL);
    if (!inner || !is_under_tail(tail, select) || inner->block != select->block || uses[insn_result(inner)] != 1 ||
        !operands_equal(&inner->operands[2], &select->operands[2]))
        return;
    select->operands[1] = inner->operands[1];
    *insn_mask(select) = *insn_mask(inner);
    insn_move(inner->block, inner, select);
    insn_remove(inner);
}

static void settle_selections(Tail *tail, const Block *block, const uint32_t *uses) {
    EACH_INSN (insn, block) {
        if (insn->op != MVE_VPSEL) continue;
        if (keeps_tail(tail, insn)) absorb_inner_choice(tail, insn, uses);
        if (keeps_tail(tail, insn)) thumb_merge_selection(tail->function, insn, uses);
        else if (is_under_tail(tail, insn)) insn_replace(tail->function, insn, insn_input(insn, 0));
    }
}

static void convert_body(Tail *tail, const uint32_t *uses) {
    Map owned = {0};
    EACH_LOOP_BLOCK (block, tail->function, tail->loop) settle_selections(tail, block, uses);
    EACH_LOOP_BLOCK (block, tail->function, tail->loop)
        EACH_INSN (insn, block) {
            read_through_copies(tail->function, insn);
            if (insn->op != OP_PHI) own_constants(tail, insn, &owned);
            if (!insn->info->lane_span) continue;
            insn->flags |= INSN_TAIL_MASKED | (keeps_tail(tail, insn) ? INSN_KEEPS_TAIL : 0);
            if (is_under_tail(tail, insn)) insn_remove_operand(insn, insn_mask(insn));
        }
}

/* Folds a branch around the loop, which is taken if there are no elements, into its start. That sets LR on both ways,
 * so it cannot be the early exit of a loop that still counts. */
static void fold_guard(Function *function, Insn *start) {
    Block *preheader = start->block,
          *guard = preheader->predecessors.count == 1 ? preheader->predecessors.items[0] : NULL;
    Insn *branch = guard ? block_terminator(guard) : NULL, *test = branch ? branch->previous : NULL;
    if (!test || test->op != t2CMPri || !operands_equal(test->operands, start->operands) || test->operands[1].value)
        return;
    if (branch->op != OP_JUMP || !insn_guard(branch) || insn_guard(branch)->condition > IF_NE) return;
    if (lies_in_hardware_loop(guard)) return;
    EACH_INSN (insn, preheader)
        if (insn_is(insn, IS_CALL) || insn_is_assembly(insn)) return;
    Block *on_zero = (insn_guard(branch)->condition == IF_EQ ? branch : guard->last)->operands[0].block;
    if (on_zero == preheader || on_zero->order <= guard->order) return;
    insn_rewrite(function, branch, OP_LOOP_TEST,
                 OPERANDS(start->operands[0], start->operands[1], start->operands[2], operand_block(on_zero),
                          operand_def(LR), operand_def(FLAGS)));
    branch->flags = start->flags;
    guard->last->operands[0].block = preheader;
    guard->odds = (Odds){0};
    insn_remove(test);
    insn_remove(start);
}

static void mask_tail(Function *function, Insn *marker, const HardwareLoop *loops, Census *census) {
    uint32_t number = marker->operands[2].value;
    const HardwareLoop *loop = &loops[number];
    Tail tail = {function, marker->block->loop, reg_def(function, insn_input(marker, 1)), 0, 0, {0}, NULL};
    static const Opcode by_size[] = {MVE_VCTP8, MVE_VCTP16, MVE_VCTP32, MVE_VCTP64};
    for (unsigned at = 0; at < COUNT_OF(by_size); at++)
        if (tail.first_lanes->op == by_size[at]) tail.lane_bytes = 1u << at;
    if (!loop->start || !loop->end || !tail.lane_bytes || loop->end->block->loop != tail.loop) return;
    if (thumb_peel_tail(function, marker, *loop, 16 / tail.lane_bytes)) {
        cfg_analyse(function);
        census->uses = NULL;
        return;
    }
    tail.run_bytes = tail.lane_bytes * marker->operands[3].value;
    if (!census->uses) *census = take_census(function);
    examine(&tail, census->outlives);
    loop_record(function, tail.loop)->why_not_tail_masked = tail.why_not;
    if (tail.why_not) return;
    loop_record(function, tail.loop)->is_tail_masked = true;
    convert_body(&tail, census->uses);
    if (!function->masked_lanes)
        function->masked_lanes = NEW_ARRAY(function->arena, uint8_t, function->hardware_loop_count);
    function->masked_lanes[number] = 16 / tail.lane_bytes;
    insn_move(loop->start->block, block_terminator(loop->start->block), loop->start);
    loop->start->operands[0] = marker->operands[0];
    loop->start->flags |= INSN_TAIL_MASKED;
    loop->end->flags |= INSN_TAIL_MASKED;
    fold_guard(function, loop->start);
}

void thumb_mask_tails(Function *function) {
    if (!function->machine->vectors) return;
    InsnVector markers = {0};
    EACH_FUNCTION_INSN (insn, function)
        if (insn->op == OP_TAIL_MASK) PUSH(function->scratch, markers, insn);
    if (!markers.count) return;
    cfg_add_preheaders(function);
    const HardwareLoop *loops = find_hardware_loops(function);
    Census census = {0};
    EACH (marker, markers) {
        mask_tail(function, marker, loops, &census);
        if (marker->block) insn_remove(marker);
    }
    cfg_analyse(function);
    remove_dead_code(function);
}
