#include "check/pipeline.h"

#include "analysis/alias.h"
#include "ir/print.h"

enum { EXTRA_PASSES = 2, LOOK_BACK = 64 };

/* The hash of an expression, plus a constant. A number has the root 0. */
typedef struct {
    uint64_t root;
    uint32_t offset;
} Symbolic;

typedef struct {
    const Insn *insn;
    uint64_t identity; /* which instruction, and which run of it */
    uint64_t inputs;
    Symbolic address;
    uint32_t visit; /* which pass through a block made it */
} Event;

typedef struct {
    const Function *function;
    Map roots, offsets; /* by register */
    const Map *originals;
    Map runs; /* by the id of the plain loop's instruction */
    VECTOR(Event) events;
    uint32_t unfilled; /* passes of the kernel until its late stores run */
    uint32_t visits;
    const LoopRecord *loop;
} Run;

static uint64_t digest(uint64_t hash, Symbolic value) { return hash_mix(hash_mix(hash, value.root), value.offset); }

static void assign(Run *run, Reg reg, Symbolic value) {
    *map_at(run->function->scratch, &run->roots, reg) = value.root;
    *map_at(run->function->scratch, &run->offsets, reg) = key_of_pair(1, value.offset);
}

static bool waits_for_filling(const Function *function, const Operand *operand) {
    return operand && operand->flags & OPERAND_GUARD && operand->reg == target_of(function)->loops.filled_predicate;
}

static bool adds_constant(const Function *function, const Insn *insn) {
    return insn_is(insn, ADDS_IMMEDIATE | POST_INCREMENTS) &&
           (!insn_guard(insn) || waits_for_filling(function, insn_guard(insn))) &&
           insn->operands[insn->info->offset].kind == OPERAND_IMMEDIATE;
}

/* A value from before the loop is a name, but for the constants that were added to it. */
static Symbolic outside_value(const Function *function, Reg reg) {
    uint32_t offset = 0;
    for (unsigned steps = 0; steps < LOOK_BACK && reg_is_virtual(reg); steps++) {
        const Insn *def = reg_def(function, reg);
        if (def->op == OP_CONSTANT) return (Symbolic){0, (uint32_t)def->operands[1].value};
        if (!adds_constant(function, def) || def->operands[def->result_count - 1].reg != reg) break;
        const Operand *base = &def->operands[def->info->base];
        if (!operand_is_virtual(base) || base->part) break;
        offset += (uint32_t)def->operands[def->info->offset].value;
        reg = base->reg;
    }
    return (Symbolic){hash_mix(1, reg), offset};
}

static Symbolic evaluate(const Run *run, const Operand *operand) {
    if (operand->kind == OPERAND_IMMEDIATE) return (Symbolic){0, (uint32_t)operand->value};
    if (operand->kind != OPERAND_REG)
        return (Symbolic){hash_mix(hash_mix(2 + operand->kind, operand->index), operand->value), 0};
    uint64_t offset = map_get(&run->offsets, operand->reg);
    Symbolic value = offset ? (Symbolic){map_get(&run->roots, operand->reg), (uint32_t)offset}
                            : outside_value(run->function, operand->reg);
    return operand->part ? (Symbolic){digest(operand->part, value), 0} : value;
}

static uint32_t original_of(const Run *run, const Insn *insn) {
    uint32_t original = (uint32_t)map_get(run->originals, insn->id);
    return original ? original : insn->id;
}

static void execute(Run *run, const Insn *insn) {
    const OpcodeInfo *info = insn->info;
    if (insn->op == OP_COPY && !insn_names_physical(insn) &&
        operand_class(run->function, &insn->operands[1]) == reg_class(run->function, insn_result(insn))) {
        assign(run, insn_result(insn), evaluate(run, &insn->operands[1]));
        return;
    }
    if (run->unfilled && waits_for_filling(run->function, insn_guard(insn))) {
        if (insn->result_count) assign(run, insn_result(insn), evaluate(run, &insn->operands[info->base]));
        return;
    }
    bool has_base = info->base != NO_OPERAND && insn->operands[info->offset].kind == OPERAND_IMMEDIATE;
    Symbolic base = has_base ? evaluate(run, &insn->operands[info->base]) : (Symbolic){0};
    Symbolic sum = {base.root, base.offset + (has_base ? (uint32_t)insn->operands[info->offset].value : 0)};
    bool is_junk = insn->op == OP_UNDEFINED && original_of(run, insn) == NOT_OF_THE_BODY;
    /* An instruction and its guarded form compute the same. */
    uint64_t hash = is_junk ? hash_mix(0, insn_result(insn)) : info->guarded ? info->guarded : insn->op;
    if (has_base) hash = digest(hash, sum);
    EACH_WHERE (input, insn, !operand_is_def(input) && !waits_for_filling(run->function, input))
        if (!has_base || (input != &insn->operands[info->base] && input != &insn->operands[info->offset]))
            hash = hash_mix(digest(hash, evaluate(run, input)), input->condition);
    if (insn_accesses_memory(insn)) {
        uint32_t original = original_of(run, insn);
        Event event = {insn, key_of_pair(original, ++*map_at(run->function->scratch, &run->runs, original)), hash,
                       insn_is(insn, POST_INCREMENTS) ? base : sum, run->visits};
        PUSH(run->function->scratch, run->events, event);
        hash = hash_mix(hash, event.identity);
    }
    EACH_DEF (def, insn) assign(run, def->reg, (Symbolic){hash_mix(hash, def - insn->operands), 0});
    if (adds_constant(run->function, insn)) assign(run, insn->operands[insn->result_count - 1].reg, sum);
}

static void enter(Run *run, const Block *block, const Block *from) {
    VECTOR(Symbolic) inputs = {0};
    run->visits++;
    EACH_PHI (phi, block) {
        REQUIRE(run->function, phi_input(phi, from), "pipeline check: a phi lacks an input");
        PUSH(run->function->scratch, inputs, evaluate(run, phi_input(phi, from)));
    }
    const Insn *phi = block->first;
    EACH (input, inputs) assign(run, insn_result(phi), input), phi = phi->next;
}

static void run_plain(Run *run, const Expansion *expansion, uint32_t trips) {
    for (uint32_t trip = 0; trip < trips; trip++) {
        enter(run, expansion->plain, trip ? expansion->plain : expansion->from);
        for (const Insn *insn = block_body(expansion->plain); !insn_is(insn, IS_TERMINATOR); insn = insn->next)
            execute(run, insn);
    }
}

static uint32_t number(const Run *run, const Operand *operand) {
    Symbolic value = evaluate(run, operand);
    REQUIRE(run->function, !value.root, "pipeline check: control depends on more than the trip count");
    return value.offset;
}

typedef struct {
    Reg count;
    uint32_t trips, skipped; /* a long constant count is run short by `skipped` passes of the kernel */
    uint32_t counter;
} Control;

/* Returns the block that the instruction jumps to, or NULL. A test of the count may change the flags. */
static const Block *step(Run *run, const Insn *insn, Control *control) {
    const Operand *operands = insn->operands;
    Reg flags = target_of(run->function)->flags;
    if (flags && (insn->op == OP_EQ || insn_is(insn, IS_TERMINATOR))) assign(run, flags, (Symbolic){0});
    switch (insn->op) {
    case OP_ADD:
        assign(run, insn_result(insn), (Symbolic){0, number(run, &operands[1]) + number(run, &operands[2])});
        return NULL;
    case OP_LSHR:
        assign(run, insn_result(insn), (Symbolic){0, number(run, &operands[1]) >> number(run, &operands[2])});
        return NULL;
    case OP_AND:
        assign(run, insn_result(insn), (Symbolic){0, number(run, &operands[1]) & number(run, &operands[2])});
        return NULL;
    case OP_EQ:
        assign(run, insn_result(insn), (Symbolic){0, number(run, &operands[1]) == number(run, &operands[2])});
        return NULL;
    case OP_JUMP:
        return !insn_guard(insn) || number(run, insn_guard(insn)) != insn_guard(insn)->condition ? operands[0].block
                                                                                                 : NULL;
    case OP_LOOP_START:
    case OP_LOOP_TEST:
        control->counter = number(run, &operands[0]) - control->skipped;
        run->unfilled = insn->op == OP_LOOP_START && insn->count > 3 ? number(run, &operands[3]) - 1 : 0;
        return insn->op == OP_LOOP_TEST && !control->counter ? operands[3].block : NULL;
    case OP_LOOP_END:
        REQUIRE(run->function, control->counter && control->counter <= control->trips,
                "pipeline check: the kernel's count is wrong");
        run->unfilled -= run->unfilled > 0;
        return --control->counter ? operands[0].block : NULL;
    default: break;
    }
    if (insn->op == OP_COPY && insn_result(insn) == control->count)
        assign(run, control->count, (Symbolic){0, control->trips});
    else execute(run, insn);
    return NULL;
}

static void run_expansion(Run *run, const Expansion *expansion, Control control) {
    for (const Block *block = expansion->entry, *next; block != expansion->join; block = next) {
        const Insn *insn = block_body(block);
        while (!(next = step(run, insn, &control))) insn = insn->next;
        enter(run, next, block);
    }
}

static bool must_keep_order(const Run *run, const Event *first, const Event *second) {
    const MemoryFacts *one = first->insn->memory, *other = second->insn->memory;
    if (one->is_volatile && other->is_volatile) return true;
    if (!insn_is(first->insn, WRITES_MEMORY) && !insn_is(second->insn, WRITES_MEMORY)) return false;
    uint32_t ahead = second->address.offset - first->address.offset;
    if (first->address.root && first->address.root == second->address.root)
        return ahead < one->size || -ahead < other->size;
    bool share_iteration = (uint32_t)first->identity == (uint32_t)second->identity;
    return facts_may_alias(one, other) && (share_iteration || !facts_let_overtake(other, one, run->loop));
}

/* What lies in one cycle of a kernel may share a packet, in which a load does not see a store. */
static bool takes_effect_before(const Event *first, const Event *second) {
    bool share_cycle = first->visit == second->visit && first->insn->kernel_cycle &&
                       first->insn->kernel_cycle == second->insn->kernel_cycle;
    return first < second &&
           !(share_cycle && insn_is(first->insn, WRITES_MEMORY) && insn_is(second->insn, READS_MEMORY));
}

static void compare_events(const Run *plain, const Run *pipelined, uint32_t trips) {
    const Function *function = plain->function;
    REQUIRE(function, plain->events.count == pipelined->events.count,
            "pipeline check: %u trips make %u accesses, not %u", trips, pipelined->events.count, plain->events.count);
    Map position = {0};
    EACH (event, pipelined->events) *map_at(function->scratch, &position, event.identity) = event_at + 1;
    uint32_t *moved_to = NEW_ARRAY(function->scratch, uint32_t, plain->events.count);
    EACH (event, plain->events) {
        uint32_t at = moved_to[event_at] = map_get(&position, event.identity);
        REQUIRE(function, at && pipelined->events.items[at - 1].inputs == event.inputs,
                "pipeline check: with %u trips, '%s' has a wrong address or value", trips,
                insn_text(function, event.insn));
        for (uint32_t earlier = 0; earlier < event_at; earlier++)
            REQUIRE(function,
                    takes_effect_before(&pipelined->events.items[moved_to[earlier] - 1],
                                        &pipelined->events.items[at - 1]) ||
                        !must_keep_order(plain, &plain->events.items[earlier], &event),
                    "pipeline check: with %u trips, '%s' overtakes '%s'", trips, insn_text(function, event.insn),
                    insn_text(function, plain->events.items[earlier].insn));
    }
}

static void check_trips(const Function *function, const Expansion *expansion, Control control) {
    Run plain = {.function = function, .originals = &expansion->originals, .loop = expansion->plain->record},
        pipelined = plain;
    run_plain(&plain, expansion, control.trips);
    run_expansion(&pipelined, expansion, control);
    compare_events(&plain, &pipelined, control.trips);
    EACH_PHI (phi, expansion->join) {
        Operand result = operand_use(insn_result(phi));
        REQUIRE(function, digest(0, evaluate(&plain, &result)) == digest(0, evaluate(&pipelined, &result)),
                "pipeline check: %u trips leave a wrong value in %%%u", control.trips, result.reg);
    }
}

void check_pipeline(const Function *function, const Expansion *expansion) {
    uint32_t most = expansion->stages - 1 + (1 + EXTRA_PASSES) * expansion->unrolling,
             exact = expansion->plain->expected_trips;
    uint32_t skipped = (exact - MIN(exact, most)) / expansion->unrolling;
    if (!expansion->count)
        check_trips(function, expansion,
                    (Control){.trips = exact - skipped * expansion->unrolling, .skipped = skipped});
    for (uint32_t trips = 1; expansion->count && trips <= most; trips++)
        check_trips(function, expansion, (Control){.count = expansion->count, .trips = trips});
}
