#include "check/order.h"

#include "analysis/alias.h"
#include "ir/print.h"
#include "machine/target.h"

/* The root 0 is unknown. */
typedef struct {
    uint64_t root;
    uint32_t offset;
} Address;

typedef struct {
    const Insn *insn; /* as it was noted, and then as the check finds it */
    const Block *home;
    Address address;
    UnitSet named; /* the first unit of each of its physical registers */
    uint32_t next_weighty;
    bool is_fence;   /* no access, and no other fence, may pass it */
    bool is_weighty; /* of two instructions that depend on each other, at least one is */
    bool has_unfollowed, is_found;
} Turn;

/* An instruction's turn is its index here. 0 is for those that nothing depends on. */
typedef struct OrderRecord {
    VECTOR(Turn) turns;
    const Block **taken; /* by block: where its first branch went */
} OrderRecord;

/* ---- Addresses. `held` is indexed by virtual register, or by a physical one's first unit. ---- */

static unsigned first_unit(const Function *function, Reg reg) { return target_of(function)->registers[reg].first_unit; }

static Address *place_of(const Function *function, Address *held, Reg reg) {
    return &held[reg_is_virtual(reg) ? reg : first_unit(function, reg)];
}

static Address value_of(const Function *function, Address *held, const Operand *operand) {
    if (operand->kind != OPERAND_REG)
        return (Address){hash_mix(hash_mix(1, operand->kind), operand->index), (uint32_t)operand->value};
    Address value = *place_of(function, held, operand->reg);
    if (!value.root) value.root = hash_mix(2, operand->reg);
    return operand->part ? (Address){hash_mix(hash_mix(value.root, value.offset), operand->part), 0} : value;
}

static bool has_constant_offset(const Insn *insn) {
    return insn->info->base != NO_OPERAND && insn->operands[insn->info->offset].kind == OPERAND_IMMEDIATE;
}

/* Its last result is its base plus its offset. */
static bool adds_constant(const Insn *insn) {
    return insn_is(insn, ADDS_IMMEDIATE | POST_INCREMENTS) && !insn_guard(insn) && has_constant_offset(insn);
}

static uint32_t offset_of(const Insn *insn) { return (uint32_t)insn->operands[insn->info->offset].value; }

/* Phis of one block that start from one root and step alike stay as far apart as they start. */
static void name_phi(const Function *function, Address *held, const Insn *phi) {
    const Operand *next = phi->count == 5 ? phi_input(phi, phi->block) : NULL;
    if (!next) return;
    Address start = value_of(function, held, &phi->operands[next == &phi->operands[1] ? 3 : 1]);
    uint32_t step = 0;
    while (operand_is_virtual(next) && !next->part && next->reg != insn_result(phi)) {
        const Insn *def = reg_def(function, next->reg);
        if (!adds_constant(def) || def->operands[def->result_count - 1].reg != next->reg) return;
        step += offset_of(def);
        next = &def->operands[def->info->base];
    }
    if (!operand_is_virtual(next) || next->part) return;
    if (step) start.root = hash_mix(hash_mix(start.root, step), phi->block->id);
    held[insn_result(phi)] = start;
}

/* Returns the address that the instruction accesses, if it is known. */
static Address follow(const Function *function, Address *held, const Insn *insn, uint64_t *names) {
    if (insn->op == OP_PHI) name_phi(function, held, insn);
    Address base = {0};
    if (has_constant_offset(insn)) base = value_of(function, held, &insn->operands[insn->info->base]);
    Address sum = {base.root, base.root ? base.offset + offset_of(insn) : 0};
    EACH_DEF (def, insn)
        if (!reg_is_virtual(def->reg))
            EACH_UNIT (unit, target_of(function), def->reg) held[unit] = (Address){++*names, 0};
    if (adds_constant(insn)) *place_of(function, held, insn->operands[insn->result_count - 1].reg) = sum;
    return insn_is(insn, POST_INCREMENTS) ? base : sum;
}

/* ---- Before scheduling ---- */

/* The value checker follows stamped operands, and what moves and spills carry. But it cannot tell a value from the
 * one that a block's twin made a trip before. */
static bool is_unfollowed(const Function *function, const Insn *insn, const Operand *operand) {
    if (!function->is_allocated) return !reg_is_virtual(operand->reg);
    if (insn->block->has_twin) return true;
    if (operand->stamp) return false;
    int index = (int)(operand - insn->operands);
    if (insn->flags & INSN_SPILLS) return index == insn->info->base;
    bool is_moved = insn->op == OP_PAIR || (insn->op == OP_COPY && index < 2);
    return !is_moved || target_of(function)->registers[operand->reg].is_reserved;
}

static Turn describe(const Function *function, const Insn *insn, Address address) {
    Turn turn = {.insn = insn, .home = insn->block, .address = address};
    turn.is_fence = insn_is(insn, HAS_EFFECTS) && insn->op != OP_LOOP_START && insn->op != OP_ENTRY;
    EACH_REGISTER (operand, insn) {
        if (!reg_is_virtual(operand->reg)) units_put(&turn.named, first_unit(function, operand->reg));
        if (!is_unfollowed(function, insn, operand)) continue;
        turn.has_unfollowed = true;
        if (operand->reg == target_of(function)->stack_pointer) turn.is_fence |= operand_is_def(operand);
        else turn.is_weighty = true;
    }
    turn.is_weighty |= turn.is_fence || insn_may_see_sticky(insn) || insn_is(insn, WRITES_MEMORY) ||
                       (insn_is(insn, READS_MEMORY) && insn->memory->is_volatile);
    return turn;
}

void note_order(Function *function) {
    if (!function->order) function->order = NEW(function->arena, OrderRecord);
    OrderRecord *record = function->order;
    Address *held = NEW_ARRAY(function->scratch, Address, MAX(function->registers.count, MAX_UNITS));
    uint32_t most = 1 + count_insns(function);
    uint64_t names = 0;
    if (most > record->turns.capacity) RESERVE_EXACTLY(function->arena, record->turns, most);
    record->turns.items[0] = (Turn){0};
    record->turns.count = 1;
    record->taken = NEW_ARRAY(function->arena, const Block *, function->block_count);
    EACH (block, function->blocks) {
        if (block_terminator(block)->op == OP_JUMP)
            record->taken[block->id] = block_terminator(block)->operands[0].block;
        for (unsigned unit = 0; unit < target_of(function)->unit_count; unit++) held[unit] = (Address){++names, 0};
        EACH_INSN (insn, block) {
            Turn turn = describe(function, insn, follow(function, held, insn, &names));
            bool matters = function->is_allocated || turn.is_weighty || turn.has_unfollowed ||
                           insn_accesses_memory(insn) || insn->flags & INSN_ANCHORED;
            insn->turn = matters ? record->turns.count : 0;
            if (matters) record->turns.items[record->turns.count++] = turn;
        }
    }
    uint32_t next = record->turns.count;
    for (uint32_t at = next; at-- > 0; next = record->turns.items[at].is_weighty ? at : next)
        record->turns.items[at].next_weighty = next;
}

void note_replaced(Function *function, const Insn *insn) {
    function->order->turns.items[insn->turn].is_weighty = false;
}

/* ---- After it ---- */

typedef struct {
    const Function *function;
    Turn *turns;
    UnitSet clobbers;
    uint32_t *latest;   /* by block: the last of its turns that has been found */
    IndexVector guests; /* of the block at hand: the turns that came from another */
} Checker;

/* What moves the stack pointer is a fence, so that nothing lies below that. A load is none the worse for coming early. */
static bool meet_in_memory(const Turn *first, const Turn *second) {
    if (first->is_fence && !insn_is(first->insn, HAS_EFFECTS | WRITES_MEMORY) && !second->is_fence &&
        !insn_is(second->insn, WRITES_MEMORY))
        return false;
    bool first_accesses = insn_accesses_memory(first->insn), second_accesses = insn_accesses_memory(second->insn);
    if (first->is_fence || second->is_fence)
        return (first->is_fence || first_accesses) && (second->is_fence || second_accesses);
    if (!first_accesses || !second_accesses) return false;
    const MemoryFacts *one = first->insn->memory, *other = second->insn->memory;
    if (one->is_volatile && other->is_volatile) return true;
    if (!insn_is(first->insn, WRITES_MEMORY) && !insn_is(second->insn, WRITES_MEMORY)) return false;
    uint32_t ahead = second->address.offset - first->address.offset;
    bool share_root = first->address.root && first->address.root == second->address.root;
    return (!share_root || ahead < one->size || -ahead < other->size) && facts_may_alias(one, other);
}

/* The old order says nothing of a register that an instruction has been given since. */
static bool has_kept(const Function *function, const Turn *turn, Reg reg) {
    return !reg_is_virtual(reg) && units_have(&turn->named, first_unit(function, reg));
}

/* Whether the first has an unfollowed register that the second would spoil or be spoilt by. */
static bool meet_in_registers(const Checker *checker, const Turn *first, const Turn *second) {
    const Target *target = target_of(checker->function);
    if (first->has_unfollowed)
        EACH_REGISTER (one, first->insn) {
            if (!is_unfollowed(checker->function, first->insn, one) || !has_kept(checker->function, first, one->reg))
                continue;
            if (insn_is(second->insn, IS_CALL) && units_touch(&checker->clobbers, target, one->reg)) return true;
            EACH_REGISTER (other, second->insn)
                if (has_kept(checker->function, second, other->reg) && (operand_is_def(one) || operand_is_def(other)) &&
                    registers_overlap(target, one->reg, other->reg))
                    return true;
        }
    return false;
}

static bool is_seen_by(const Turn *anchored, const Turn *watcher) {
    return anchored->insn->flags & INSN_ANCHORED && insn_may_see_sticky(watcher->insn);
}

static void require_independent(const Checker *checker, const Turn *earlier, const Turn *later) {
    REQUIRE(checker->function,
            !meet_in_memory(earlier, later) && !meet_in_registers(checker, earlier, later) &&
                !meet_in_registers(checker, later, earlier) && !is_seen_by(earlier, later) &&
                !is_seen_by(later, earlier),
            "order check: '%s' overtakes '%s'", insn_text(checker->function, later->insn),
            insn_text(checker->function, earlier->insn));
}

static void check_overtakers(const Checker *checker, const Turn *turn) {
    const Turn *turns = checker->turns, *last = &turns[checker->latest[turn->home->id]];
    for (const Turn *later = turn; (later = turn->is_weighty ? later + 1 : &turns[later->next_weighty]) <= last;)
        if (later->is_found) require_independent(checker, turn, later);
    EACH (guest, checker->guests)
        if (turn->home == turn->insn->block) require_independent(checker, turn, &turns[guest]);
}

static bool reads_unfollowed_result(const Function *function, const Insn *writer, const Insn *reader) {
    EACH_USE (use, reader)
        if (is_unfollowed(function, reader, use) && !(use->flags & (OPERAND_NEW | OPERAND_PASSED)))
            EACH_DEF (def, writer)
                if (registers_overlap(target_of(function), def->reg, use->reg)) return true;
    return false;
}

/* A packet reads registers and memory as they were. The pipeline checker answers for one cycle of a kernel. */
static void check_packet_mates(const Checker *checker, const Turn *turn) {
    const Insn *insn = turn->insn;
    for (const Insn *mate = insn; mate->flags & INSN_JOINS;) {
        mate = mate->previous;
        if (!mate->turn) continue;
        const Turn *earlier = &checker->turns[mate->turn];
        bool is_vouched = insn->block->kernel.stages && insn->kernel_cycle && insn->kernel_cycle == mate->kernel_cycle;
        bool waits = earlier->is_fence || (insn_is(mate, WRITES_MEMORY) && insn_is(insn, READS_MEMORY) && !is_vouched);
        REQUIRE(checker->function,
                !(waits && meet_in_memory(earlier, turn)) &&
                    !(turn->has_unfollowed && reads_unfollowed_result(checker->function, mate, insn)),
                "order check: '%s' shares a packet with '%s'", insn_text(checker->function, insn),
                insn_text(checker->function, mate));
    }
}

/* The value checker sees that its guard is the branch's. */
static bool lies_on_way_to(const Checker *checker, const Insn *insn, const Block *home) {
    bool is_taken = insn_guard(insn)->condition == insn_guard(block_terminator(insn->block))->condition;
    return is_taken == (checker->function->order->taken[insn->block->id] == home);
}

static bool is_harmless_in_vain(const Checker *checker, const Turn *turn) {
    const Insn *insn = turn->insn;
    if (turn->is_fence || insn->flags & INSN_ANCHORED) return false;
    if (insn->flags & INSN_ON_EDGE) return lies_on_way_to(checker, insn, turn->home);
    return !insn_is(insn, WRITES_MEMORY) && (!insn_is(insn, READS_MEMORY) || insn->flags & INSN_SPILLS);
}

static void find(Checker *checker, const Insn *insn) {
    const Function *function = checker->function;
    Turn *turn = &checker->turns[insn->turn];
    REQUIRE(function, !turn->is_found, "order check: '%s' is repeated", insn_text(function, insn));
    turn->insn = insn;
    turn->is_found = true;
    check_overtakers(checker, turn);
    check_packet_mates(checker, turn);
    checker->latest[turn->home->id] = MAX(checker->latest[turn->home->id], insn->turn);
    if (turn->home == insn->block) return;
    REQUIRE(function, is_harmless_in_vain(checker, turn), "order check: '%s' has left its block",
            insn_text(function, insn));
    PUSH(function->scratch, checker->guests, insn->turn);
}

void check_order(Function *function) {
    Checker checker = {.function = function,
                       .turns = function->order->turns.items,
                       .clobbers = target_call_clobbers(target_of(function)),
                       .latest = NEW_ARRAY(function->scratch, uint32_t, function->block_count)};
    EACH_POINTER (turn, function->order->turns) turn->is_found = false;
    EACH (block, function->blocks) {
        checker.guests.count = 0;
        EACH_INSN (insn, block)
            if (insn->turn) find(&checker, insn);
    }
    EACH_POINTER (turn, function->order->turns)
        REQUIRE(function, turn->is_found || !turn->is_weighty, "order check: '%s' is lost",
                insn_text(function, turn->insn));
}
