/* Random sets of simultaneous moves are put in order, and the result is run on a model of registers and slots. */
#include "ir/print.h"
#include "regalloc/moves.h"
#include "test/unit/Inputs/harness.h"

/* Few places, so that most sets have cycles and overlaps. */
enum { SEEDS = 20000, MOST_MOVES = 12, REGISTERS_PER_CLASS = 4, SLOTS = 4, SLOT_UNITS = 16, MOST_SLOTS = 256 };

/* A location is a register unit, or as much of a slot as one unit of the register that goes there takes. */
enum { GIVEN_LOCATIONS = MAX_UNITS + SLOTS * SLOT_UNITS, LOCATIONS = MAX_UNITS + MOST_SLOTS * SLOT_UNITS };

typedef struct {
    Function *function;
    const Target *target;
    uint64_t random;
    MoveVector moves;
    UnitSet busy;
    bool is_written[LOCATIONS], is_read[LOCATIONS];
    uint32_t held[LOCATIONS], expected[LOCATIONS];
} Trial;

static uint32_t below(Trial *trial, uint32_t bound) {
    trial->random = trial->random * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)(trial->random >> 33) % bound;
}

static uint32_t unit_bytes(const RegisterClass *class) { return class->spill_bytes / class->unit_count; }

/* A place's offset is in units here. */
static uint32_t location_of(const Trial *trial, Place place) {
    if (place.reg) return trial->target->registers[place.reg].first_unit;
    return MAX_UNITS + place.slot * SLOT_UNITS + place.offset;
}

static Place random_place(Trial *trial, const RegisterClass *class) {
    if (below(trial, 4))
        return (Place){
            .reg = class->registers[below(trial, MIN(strlen((const char *)class->registers), REGISTERS_PER_CLASS))]};
    return (Place){.slot = below(trial, SLOTS)};
}

/* A source may also be a constant, or the upper half of a slot. */
static Place random_source(Trial *trial, const RegisterClass *class, Place to) {
    Place from = random_place(trial, class);
    if (!from.reg && class->unit_count == 1) from.offset = below(trial, SLOT_UNITS);
    if (!to.reg || (!class->load && !class->carrier) || below(trial, 10)) return from;
    Operand value = operand_immediate(LOCATIONS + SLOT_UNITS * trial->moves.count);
    return (Place){.constant = insn_create(trial->function, OP_CONSTANT, OPERANDS(operand_def(to.reg), value))};
}

/* Each location starts out holding its own number, and a constant's value is no such number. */
static uint32_t first_value(const Trial *trial, Place place) {
    return place.constant ? (uint32_t)place.constant->operands[1].value : location_of(trial, place);
}

static void try_to_add_move(Trial *trial) {
    unsigned number = 1 + below(trial, trial->target->class_count - 1);
    const RegisterClass *class = &trial->target->classes[number];
    Place to = random_place(trial, class), from = random_source(trial, class, to);
    uint32_t location = location_of(trial, to);
    for (unsigned at = 0; at < class->unit_count; at++)
        if (trial->is_written[location + at]) return;
    for (unsigned at = 0; at < class->unit_count; at++) {
        trial->is_written[location + at] = true;
        trial->expected[location + at] = first_value(trial, from) + at;
        if (!from.constant) trial->is_read[location_of(trial, from) + at] = true;
    }
    from.offset *= unit_bytes(class);
    PUSH(trial->function->arena, trial->moves, (Move){to, from, number});
}

/* No other register is live, or half of them, or all. */
static void choose_busy(Trial *trial) {
    unsigned halves = below(trial, 3);
    for (unsigned unit = 0; unit < trial->target->unit_count; unit++)
        if (below(trial, 2) < halves && !trial->is_read[unit] && !trial->is_written[unit])
            units_put(&trial->busy, unit);
}

static void transfer(Trial *trial, Place to, Place from, Reg sized_as) {
    for (unsigned at = 0; at < trial->target->registers[sized_as].unit_count; at++)
        trial->held[location_of(trial, to) + at] =
            from.constant ? first_value(trial, from) + at : trial->held[location_of(trial, from) + at];
}

static bool can_copy(const Trial *trial, Reg to, Reg from) {
    unsigned one = reg_class(trial->function, to), other = reg_class(trial->function, from);
    return one == other || trial->target->classes[one].carrier == other || trial->target->classes[other].carrier == one;
}

static void execute_slot_access(Trial *trial, const Insn *insn) {
    Place reg = {.reg = insn->operands[is_store(insn) ? insn->info->stored : 0].reg};
    Place slot = {.slot = insn->operands[insn->info->base].index, .offset = insn->operands[insn->info->offset].value};
    bool fits = slot.slot < MOST_SLOTS &&
                slot.offset + insn->memory->size <= trial->function->frame.slots.items[slot.slot].size;
    REQUIRE(trial->function, fits, "an access leaves its slot");
    slot.offset /= unit_bytes(&trial->target->classes[reg_class(trial->function, reg.reg)]);
    transfer(trial, is_store(insn) ? slot : reg, is_store(insn) ? reg : slot, reg.reg);
}

static void execute(Trial *trial, const Insn *insn) {
    Place to = {.reg = insn_result(insn)};
    if (insn->op == OP_CONSTANT) transfer(trial, to, (Place){.constant = insn}, to.reg);
    else if (insn->op == OP_COPY && can_copy(trial, to.reg, insn_input(insn, 0)))
        transfer(trial, to, (Place){.reg = insn_input(insn, 0)}, to.reg);
    else if (insn->flags & INSN_SPILLS && insn_accesses_memory(insn)) execute_slot_access(trial, insn);
    else fail(trial->function->diagnostics, "'%s' is no move", insn_text(trial->function, insn));
}

/* Only a free caller-saved register, or a new slot, may be changed on the way. */
static void compare(const Trial *trial) {
    UnitSet caller_saved = target_call_clobbers(trial->target);
    for (uint32_t at = 0; at < GIVEN_LOCATIONS; at++) {
        bool is_named = trial->is_written[at] || trial->is_read[at];
        if (at < MAX_UNITS && !is_named && units_have(&caller_saved, at) && !units_have(&trial->busy, at)) continue;
        REQUIRE(trial->function, trial->held[at] == trial->expected[at], "location %u holds value %u, not %u", at,
                trial->held[at], trial->expected[at]);
    }
}

static void run_trial(Function *function, uint32_t seed) {
    Trial trial = {.function = function, .target = target_of(function), .random = hash_mix(1, seed)};
    function->frame.slots.count = 0;
    for (unsigned slot = 0; slot < SLOTS; slot++)
        slot_create(function, SLOT_SPILL, MAX_VECTOR_BYTES * SLOT_UNITS, MAX_VECTOR_BYTES);
    for (uint32_t at = 0; at < LOCATIONS; at++) trial.held[at] = trial.expected[at] = at;
    for (unsigned left = 1 + below(&trial, MOST_MOVES); left; left--) try_to_add_move(&trial);
    choose_busy(&trial);
    Builder builder = {.function = function, .block = block_create(function)};
    build_moves(&builder, trial.moves, trial.busy);
    EACH_INSN (insn, builder.block) execute(&trial, insn);
    compare(&trial);
}

static bool passes(Function *function, uint32_t seed) {
    if (setjmp(function->diagnostics->escape)) {
        printf("seed %u on %s: %s\n", seed, target_of(function)->name, function->diagnostics->message);
        EACH_INSN (insn, LAST(function->blocks)) printf("  %s\n", insn_text(function, insn));
        return false;
    }
    run_trial(function, seed);
    return true;
}

int main(void) {
    bool passed = true;
    for (const Target *const *target = all_targets; *target; target++) {
        Compilation compilation;
        Function *function = compile_subject(&compilation, *target, difference_source, "allocate");
        for (uint32_t seed = 0; seed < SEEDS && passed; seed++) passed = passes(function, seed);
        compilation_free(&compilation);
    }
    return !passed;
}
