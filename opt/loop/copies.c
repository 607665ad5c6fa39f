#include "opt/loop/copies.h"

#include "analysis/trip_count.h"
#include "ir/cfg.h"
#include "machine/target.h"
#include "opt/passes.h"

#define CHANCE_OF_MAIN_LOOP 0.9f
#define CHANCE_OF_NO_REST 0.4f

/* A new loop that stands for `copies` trips of the old one at a time. */
typedef struct {
    Function *function;
    const Nest *nest;
    uint32_t copies;
    Map facts; /* as in NestOrder */
    Block *entry, *exit;
    Block **blocks;      /* in the old loop's order */
    Map names;           /* by the copy and the old register */
    const Map *left_out; /* by id, or NULL */
} Twin;

static Block *twin_of(const Twin *twin, const Block *block) {
    return twin->blocks[block->order - twin->nest->outer.loop->header->order];
}

static bool is_carrier(const Twin *twin, const Insn *insn) {
    return insn->op == OP_PHI && insn->block == twin->nest->outer.loop->header;
}

/* What a phi of the header has in one copy, the copy before has made. */
static Reg name_in(const Twin *twin, uint32_t copy, Reg reg) {
    if (!loop_defines(twin->function, twin->nest->outer.loop, reg)) return reg;
    if (nest_is_uniform(twin->nest, reg)) copy = 0;
    Reg name = map_get(&twin->names, key_of_pair(copy, reg));
    return name ? name : name_in(twin, copy - 1, phi_input(reg_def(twin->function, reg), twin->nest->outer.latch)->reg);
}

static bool is_strided(const Twin *twin, const Insn *insn) {
    return insn->result_count == 1 && nest_stride(twin->nest, insn_result(insn)).is_known;
}

static bool is_shared(const Twin *twin, const Insn *insn) {
    return insn->result_count && nest_is_uniform(twin->nest, insn_result(insn));
}

static void create_names(Twin *twin, const Insn *insn) {
    bool has_one = is_shared(twin, insn) || (is_carrier(twin, insn) && !is_strided(twin, insn));
    EACH_VIRTUAL_DEF (def, insn)
        for (uint32_t copy = 0; copy < (has_one ? 1 : twin->copies); copy++)
            *map_at(twin->function->scratch, &twin->names, key_of_pair(copy, def->reg)) =
                reg_create_like(twin->function, def->reg);
}

static void clone_insn(const Twin *twin, uint32_t copy, const Insn *insn) {
    Insn *clone = insn_clone(twin->function, insn);
    for (uint32_t at = 0; at < clone->result_count; at++)
        insn_set_result(twin->function, clone, at, name_in(twin, copy, insn->operands[at].reg));
    EACH_USE (use, clone) use->reg = name_in(twin, copy, use->reg);
    EACH_TARGET (target, clone) target->block = twin_of(twin, target->block);
    if (map_get(&twin->facts, insn->id))
        clone->memory = (const MemoryFacts *)(uintptr_t)map_get(&twin->facts, insn->id);
    insn_insert(twin_of(twin, insn->block), NULL, clone);
}

/* A strided value is found from the first copy's, so that the addresses of all copies are seen to be related. */
static void add_strided(const Twin *twin, uint32_t copy, const Insn *insn) {
    Reg reg = insn_result(insn);
    Reg distance = affine_build(&twin->nest->outer, affine_add(affine_constant(0), nest_stride(twin->nest, reg), copy));
    Builder builder = {twin->function, twin_of(twin, insn->block), NULL, insn->location};
    build_insn(
        &builder, OP_ADD,
        OPERANDS(operand_def(name_in(twin, copy, reg)), operand_use(name_in(twin, 0, reg)), operand_use(distance)));
}

static void copy_block(const Twin *twin, const Block *block) {
    for (uint32_t copy = 0; copy < twin->copies; copy++)
        EACH_PHI (phi, block)
            if (!is_carrier(twin, phi) && (!copy || (!is_shared(twin, phi) && !is_strided(twin, phi))))
                clone_insn(twin, copy, phi);
    for (uint32_t copy = 0; copy < twin->copies; copy++)
        EACH_INSN (insn, block) {
            if (insn_is(insn, IS_TERMINATOR) || (copy && is_shared(twin, insn)) ||
                (twin->left_out && map_get(twin->left_out, insn->id)))
                continue;
            if (copy && is_strided(twin, insn)) add_strided(twin, copy, insn);
            else if (insn->op != OP_PHI) clone_insn(twin, copy, insn);
        }
    if (block == twin->nest->outer.latch) return;
    EACH_TERMINATOR (jump, block) clone_insn(twin, 0, jump);
    twin_of(twin, block)->odds = block->odds;
}

static Twin create_twin(const Nest *nest, uint32_t copies, Map facts, const Map *left_out) {
    Function *function = nest->outer.function;
    const Loop *loop = nest->outer.loop;
    Twin twin = {function,
                 nest,
                 copies,
                 facts,
                 block_create(function),
                 block_create(function),
                 .blocks = NEW_ARRAY(function->scratch, Block *, loop->end - loop->header->order),
                 .left_out = left_out};
    EACH_LOOP_BLOCK (block, function, loop) {
        Block *own = twin.blocks[block->order - loop->header->order] = block_create(function);
        own->record = block->record;
        EACH_INSN (insn, block) create_names(&twin, insn);
    }
    EACH_LOOP_BLOCK (block, function, loop) copy_block(&twin, block);
    build_jump(&(Builder){.function = function, .block = twin.entry}, twin.blocks[0]);
    return twin;
}

static Reg last_value(const Twin *twin, Reg reg) { return name_in(twin, twin->copies - 1, reg); }
static Reg next_value(const Twin *twin, const Insn *phi) {
    return last_value(twin, phi_input(phi, twin->nest->outer.latch)->reg);
}

static void carry(const Twin *twin, const Insn *phi, Reg first) {
    Insn *own = phi_create(twin->function, twin->blocks[0], name_in(twin, 0, insn_result(phi)));
    phi_add(twin->function, own, first, twin->entry);
    phi_add(twin->function, own, next_value(twin, phi), twin_of(twin, twin->nest->outer.latch));
}

/* The new loop counts for itself. One of a single trip is no loop, unless that would lose a sticky flag. */
static void close_loop(const Twin *twin, Reg trips, bool is_single) {
    Function *function = twin->function;
    Builder builder = {function, twin_of(twin, twin->nest->outer.latch), NULL, twin->nest->outer.latch->last->location};
    bool repeats = !is_single && !reg_equals(function, trips, 1);
    EACH_INSN (insn, twin->nest->outer.latch) repeats |= insn_is_anchored(function, insn);
    if (!repeats) {
        build_jump(&builder, twin->exit);
        return;
    }
    Insn *counter = phi_create(function, twin->blocks[0], reg_create(function, TYPE_I32));
    Reg left = build_with(&builder, OP_ADD, insn_result(counter), -1);
    reg_def(function, left)->flags |= INSN_COUNTS_TRIPS;
    phi_add(function, counter, trips, twin->entry);
    phi_add(function, counter, left, builder.block);
    build_branch(&builder, build_with(&builder, OP_NE, left, 0), twin->blocks[0], twin->exit);
}

/* ---- The main loop and the rest ---- */

typedef struct {
    Reg groups, left; /* the trips of each */
    Reg enters;       /* whether the main loop runs; 0 if it always does */
} Shares;

static Shares share_trips(const Copying *copying, Builder *builder) {
    int64_t count;
    Shares shares = {.enters = copying->order.test};
    if (copying->copies == 1) return (Shares){copying->count, build_word(builder, 0), 0};
    if (reg_is_constant(builder->function, copying->count, &count)) {
        shares.groups = build_word(builder, (uint32_t)count / copying->copies);
        shares.left = build_word(builder, (uint32_t)count % copying->copies);
        return shares;
    }
    shares.groups = build_with(builder, OP_UDIV, copying->count, copying->copies);
    shares.left = build_with(builder, OP_UREM, copying->count, copying->copies);
    Reg has_group = build_with(builder, OP_NE, shares.groups, 0);
    shares.enters = copying->order.test ? build_binary(builder, OP_AND, has_group, copying->order.test) : has_group;
    return shares;
}

/* A value for the start of the rest: from the preheader if the main loop is passed over, or else from that. */
static Reg either(const Twin *main, const Twin *rest, Reg passed_over, Reg afterwards) {
    Insn *phi = phi_create(main->function, rest->entry, reg_create_like(main->function, afterwards));
    phi_add(main->function, phi, passed_over, main->nest->outer.preheader);
    phi_add(main->function, phi, afterwards, main->exit);
    return insn_result(phi);
}

static void add_records(const Twin *rest, float trips) {
    Module *module = rest->function->module;
    EACH_LOOP_BLOCK (block, rest->function, rest->nest->outer.loop) {
        if (!block->record) continue;
        LoopRecord *record = twin_of(rest, block)->record = arena_copy(module->arena, block->record, sizeof *record);
        record->is_remainder = true;
        if (block == rest->nest->outer.loop->header) record->why_not_copied = NULL;
        PUSH(module->arena, module->loops, record);
    }
    rest->blocks[0]->record->likely_trips = trips;
}

static void attach_rest(const Copying *copying, const Twin *main, const Twin *rest, Shares shares, Block *join) {
    Function *function = main->function;
    const AffineLoop *old = &copying->nest.outer;
    EACH_PHI (phi, old->loop->header)
        carry(rest, phi, either(main, rest, phi_input(phi, old->preheader)->reg, next_value(main, phi)));
    /* With fewer trips than one group, they are all left over. */
    close_loop(rest, copying->order.test ? either(main, rest, copying->count, shares.left) : shares.left,
               !copying->order.test && copying->copies == 2);
    Builder builder = {function, main->exit, NULL, old->latch->last->location};
    build_branch(&builder, build_with(&builder, OP_EQ, shares.left, 0), join, rest->entry);
    main->exit->odds = (Odds){.chance = CHANCE_OF_NO_REST};
    build_jump(&(Builder){.function = function, .block = rest->exit}, join);
}

/* Later code goes on using the old registers, which become phis where the two loops join. */
static void join_values(const Twin *main, const Twin *rest, Block *join) {
    Function *function = main->function;
    const AffineLoop *old = &main->nest->outer;
    InsnVector phis = {0};
    EACH_LOOP_BLOCK (block, function, old->loop)
        if (block_dominates(block, old->latch))
            EACH_INSN (insn, block)
                EACH_VIRTUAL_DEF (def, insn) {
                    Insn *phi = phi_create(function, join, reg_create_like(function, def->reg));
                    phi_add(function, phi, last_value(main, def->reg), main->exit);
                    if (rest->function) phi_add(function, phi, last_value(rest, def->reg), rest->exit);
                    phi->operands[0].reg = def->reg;
                    PUSH(function->scratch, phis, phi);
                }
    EACH (phi, phis) insn_set_result(function, phi, 0, insn_result(phi));
}

static void note_trips(const Copying *copying, const Twin *rest, Shares shares) {
    LoopRecord *record = copying->nest.outer.loop->header->record;
    int64_t known;
    float copies = (float)copying->copies,
          left = reg_is_constant(copying->nest.outer.function, shares.left, &known) ? (float)known : (copies - 1) / 2;
    if (rest->function) add_records(rest, MAX(left, 0.1f));
    record->likely_trips = MAX((record->likely_trips - left) / copies, 1);
    record->copies = copying->copies;
}

void copy_trips(const Copying *copying) {
    const AffineLoop *old = &copying->nest.outer;
    Function *function = old->function;
    Builder builder = builder_at_end(function, old->preheader);
    Shares shares = share_trips(copying, &builder);
    Twin main = create_twin(&copying->nest, copying->copies, copying->order.facts, NULL), rest = {0};
    Block *join = block_create(function), *exit = other_successor(old->latch, old->loop->header);
    EACH_PHI (phi, old->loop->header) carry(&main, phi, phi_input(phi, old->preheader)->reg);
    close_loop(&main, shares.groups, false);
    if (shares.enters || !reg_equals(function, shares.left, 0)) {
        rest = create_twin(&copying->nest, 1, (Map){0}, NULL);
        attach_rest(copying, &main, &rest, shares, join);
    } else {
        build_jump(&(Builder){.function = function, .block = main.exit}, join);
    }
    note_trips(copying, &rest, shares);
    join_values(&main, &rest, join);
    build_jump(&(Builder){.function = function, .block = join}, exit);
    block_rename_predecessor(exit, old->latch, join);
    insn_remove(builder.position);
    builder.position = NULL;
    if (shares.enters) build_branch(&builder, shares.enters, main.entry, rest.entry);
    else build_jump(&builder, main.entry);
    old->preheader->odds = (Odds){.chance = shares.enters ? CHANCE_OF_MAIN_LOOP : 0};
}

LoopCopy copy_loop_once(const Nest *nest, const Reg *starts, Reg trips, const Map *left_out) {
    Twin twin = create_twin(nest, 1, (Map){0}, left_out);
    Module *module = twin.function->module;
    EACH_PHI (phi, nest->outer.loop->header) carry(&twin, phi, *starts++);
    close_loop(&twin, trips, false);
    twin.blocks[0]->record = arena_copy(module->arena, twin.blocks[0]->record, sizeof(LoopRecord));
    PUSH(module->arena, module->loops, twin.blocks[0]->record);
    return (LoopCopy){twin.entry, twin.blocks[0], twin.exit, twin.names};
}

void tidy_copied_loops(Function *function) {
    cfg_analyse(function);
    drop_stale_promises(function);
    remove_dead_code(function);
    simplify(function);
    simplify_flow(function);
    hoist_invariants(function);
}
