/* Runs the meaning of an instruction, under its mask. */
#include "check/validate/run.h"
#include "check/validate/steering.h"
#include "ir/print.h"

#include <math.h>

enum { WIDE_WEIGHT = 64 };

/* ---- Memory, for meanings ---- */

static Access access_of(const Step *step, uint32_t count) {
    const Insn *insn = step->insn;
    Access access = {.side = step->run->side, .facts = insn_accesses_memory(insn) ? insn->memory : NULL};
    if (access.side == CODE) return access;
    Reg value = insn->operands[0].reg;
    Type type = insn_is_generic(insn) ? reg_type(step->run->function, value) : TYPE_NONE;
    access.type = lane_bytes(type) == count ? type_element(type) : type_integer(8 * count);
    access.is_scalar = type && !type_lanes(type);
    access.is_pointer = type && reg_info(step->run->function, value)->is_pointer;
    access.site = access.is_scalar ? value : 0;
    access.origin = access.is_scalar ? step->run->origins[value] : 0;
    return access;
}

void step_require_sure(Step *step) {
    if (step->is_doubtful) run_fail(step->run, "it depends on a value that is not defined");
}

void step_misaligned(Step *step, uint32_t address) {
    Run *run = step->run;
    if (run->side == SOURCE) run_fail(run, "it makes a misaligned access");
    run_fail(run, arena_format(run->memory->arena, "'%s' is misaligned at %#x", insn_text(run->function, step->insn),
                               address));
}

/* An interrupt may write below the stack pointer at any time. A whole block is loaded for the bytes at its end. */
static void require_in_frame(Run *run, uint32_t address) {
    const Function *function = run->function;
    uint32_t top;
    memcpy(&top, run->now + run->homes[target_of(function)->stack_pointer].at, sizeof top);
    if (address < top && address < (top & -(function->frame.has_vectors ? greatest_slot_align(function) : 1)) &&
        is_on_stack(run->addresses, address))
        run_fail(run, "a load reads below the stack pointer");
}

void step_read_memory(Step *step, uint32_t address, uint32_t count, uint8_t *bytes) {
    Run *run = step->run;
    Access access = access_of(step, count);
    uint8_t doubts[MAX_VECTOR_BYTES];
    step_require_sure(step);
    if (run->has_frame) require_in_frame(run, address);
    memory_read(run->memory, &access, address, count, bytes, doubts);
    step->is_doubtful = any_is_set(doubts, count);
    if (access.is_scalar) run->origins[insn_result(step->insn)] = access.origin;
}

void step_write_memory(Step *step, uint32_t count, const uint8_t *bytes) {
    Access access = access_of(step, count);
    uint8_t doubts[MAX_VECTOR_BYTES];
    memset(doubts, step->is_doubtful, count);
    memory_write(step->run->memory, &access, step->address, count, bytes, doubts);
}

/* ---- Guards and masks ---- */

bool run_guard_holds(Run *run, const Insn *insn, const Operand *guard) {
    uint32_t value = run_word(run, guard);
    if (reg_is_virtual(guard->reg)) return (value ^ guard->condition) & 1;
    bool compares = insn->op == OP_JUMP && insn->count > 2;
    return target_of(run->function)
        ->behaviour.holds(guard->condition, value, compares ? run_word(run, &insn->operands[1]) : 0);
}

static Place by_bytes(Place place, Type element) {
    return (Place){place.bytes, place.size, type_vector(element, place.size), place.size, 1};
}

/* Which bytes an access touches must be certain, those that it leaves alone included. */
static void require_sure_mask(Step *step, Place mask) {
    step->is_doubtful = any_is_set(mask.bytes + step->doubts, mask.size);
    for (uint32_t at = 0; at < mask.size && mask.stride > 1; at++)
        step->is_doubtful |= mask.bytes[at] != mask.bytes[at - at % mask.stride];
    step_require_sure(step);
}

/* On its last trip, a loop that counts elements masks those that are not there. */
static void apply_loop_mask(Step *step) {
    Run *run = step->run;
    uint32_t left = run_word(run, &(Operand){.reg = target_of(run->function)->loops.counters[0]});
    if (left >= run->loop_lanes) return;
    Place mask =
        by_bytes((Place){.bytes = run_spare_vector(run), .size = run->function->machine->vectors->bits / 8}, TYPE_I1);
    for (uint32_t at = 0; at < mask.size; at++)
        mask.bytes[at] = at * run->loop_lanes / mask.size < left && (!step->mask.bytes || step->mask.bytes[at]);
    step->mask = mask;
}

/* What is off in a vector keeps the tied input, or what its register held. What is off in a mask is cleared. */
static void merge_result(Step *step, uint32_t index, bool is_mask) {
    Run *run = step->run;
    const Operand *result = &step->insn->operands[index];
    Place place = step->places[index], old = reg_is_virtual(result->reg) ? (Place){0} : run_input(run, result);
    EACH_USE (use, step->insn)
        if (use->tied == index + 1) old = run_input(run, use);
    for (uint32_t at = 0; at < place.size; at++) {
        const uint8_t *flag = step->mask.bytes + at * step->mask.size / place.size;
        if (!*flag) {
            place.bytes[at] = is_mask ? 0 : old.bytes ? old.bytes[at] : (uint8_t)~place.bytes[at];
            place.bytes[run->size + at] = !is_mask && (old.bytes ? old.bytes[run->size + at] : step->has_doubts);
        }
        place.bytes[run->size + at] |= flag[run->size];
    }
}

/* ---- Generic opcodes ---- */

static Step step_for(Run *run, const Insn *insn) {
    return (Step){.doubts = run->size,
                  .has_doubts = run->side == SOURCE,
                  .is_strict = !run->function->machine->allows_unaligned,
                  .align = 1,
                  .length = (int)target_of(run->function)->vector_unit->bits / 8,
                  .insn = insn,
                  .run = run};
}

static bool is_on_words(const Step *step) {
    for (const Place *place = step->places; place < step->places + FIRST_READ; place++)
        if (place->bytes && (type_bits(place->type) != 32 || type_lanes(place->type))) return false;
    return !step->mask.bytes;
}

static void bind_opcode(Step *step, Opcode op) {
    const Place *result = &step->places[0], *first = &step->places[FIRST_INPUT];
    bool may_take_lanes = step->insn && step->insn->flags & INSN_MAY_TAKE_LANES;
    const VectorUnit *unit = step->run->function->machine->vectors;
    step->flushes = (result->lanes > 1 || first->lanes > 1 || may_take_lanes) && unit && unit->flushes;
    bool is_wide = MAX(type_bits(result->type), type_bits(first->type)) > 64;
    step->weight = MAX(result->lanes, first->lanes) * (is_wide ? WIDE_WEIGHT : 1) / 2;
    step->meaning = (is_wide ? wide_meanings : is_on_words(step) ? word_meanings : generic_meanings)[op].run;
}

void run_opcode(Run *run, Opcode op, Place result, const Place inputs[3]) {
    Step step = step_for(run, NULL);
    step.places[0] = result;
    memcpy(&step.places[FIRST_INPUT], inputs, 3 * sizeof *inputs);
    bind_opcode(&step, op);
    step.meaning(&step);
}

static Place bind_result(Step *step, const Operand *operand) {
    Place place = run_result(step->run, operand);
    step->written[step->written_count++] = POP(step->run->written);
    return place;
}

static Place typed(const Run *run, Place place, const Operand *operand) {
    return place_of_type(run->function, operand->kind == OPERAND_REG ? reg_type(run->function, operand->reg) : TYPE_I32,
                         place.bytes);
}

/* The bytes of a mask's lane may differ, and these opcodes keep them apart. */
static void go_by_bytes(Step *step, Opcode op) {
    Place *result = &step->places[0], *inputs = &step->places[FIRST_INPUT];
    bool is_logic = op >= OP_AND && op <= OP_XOR && type_is_mask(result->type);
    bool selects = op == OP_SELECT && type_is_mask(inputs[0].type) && inputs[0].size == result->size &&
                   inputs[1].size == result->size && inputs[2].size == result->size;
    Type element = type_is_mask(result->type) ? TYPE_I1 : TYPE_I8;
    if (is_logic && (inputs[0].size != result->size || inputs[1].size != result->size)) return;
    if (is_logic || selects || op == OP_MASK_BITS) inputs[0] = by_bytes(inputs[0], TYPE_I1);
    if (is_logic || selects || op == OP_BITS_MASK) *result = by_bytes(*result, element);
    if (is_logic || selects) inputs[1] = by_bytes(inputs[1], element);
    if (selects) inputs[2] = by_bytes(inputs[2], element);
}

static double size_of_float(const uint8_t *bytes, Type type) {
    uint64_t bits = 0;
    memcpy(&bits, bytes, lane_bytes(type));
    int fraction = (int)type_fraction_bits(type), field = (int)((bits & low_mask(type_bits(type) - 1)) >> fraction);
    return ldexp((double)((bits & low_mask(fraction)) | (uint64_t)(field > 0) << fraction),
                 MAX(field, 1) - type_exponent_bias(type) - fraction);
}

/* Whole numbers that stay small give one sum or product in any order. */
static bool has_one_total(Place lanes, Opcode op) {
    Type type = type_element(lanes.type);
    if (type_bits(type) > 64) return false;
    double bound = op == OP_FMUL;
    for (uint32_t at = 0; at < lanes.lanes; at++) {
        double size = size_of_float(lanes.bytes + at * lanes.stride, type);
        if (size != floor(size)) return false;
        bound = op == OP_FMUL ? bound * MAX(size, 1.0) : bound + size;
    }
    return bound < ldexp(1, (int)type_fraction_bits(type) + 1);
}

static void reduce(Step *whole) {
    Run *run = whole->run;
    Place total = whole->places[0], lanes = whole->places[FIRST_INPUT];
    Opcode op = run_word(run, &whole->insn->operands[2]);
    Step step = step_for(run, NULL);
    Place *lane = &step.places[FIRST_INPUT + 1];
    step.places[0] = step.places[FIRST_INPUT] = *lane = total;
    bind_opcode(&step, op);
    step.stays_doubtful = step.has_doubts && (op == OP_FADD || op == OP_FMUL) && !has_one_total(lanes, op);
    step.flags = op == OP_FADD ? INSN_IGNORES_ZERO_SIGN : 0;
    step.flushes = whole->flushes;
    lane->bytes = lanes.bytes;
    run_copy(run, total, *lane);
    while ((lane->bytes += lanes.stride) < lanes.bytes + lanes.size) step.meaning(&step);
}

/* A value counts as coming from the first of its inputs that has an origin, or in some trials from the last. */
static void pass_origin(const Step *step) {
    uint32_t *origins = step->run->origins, first = 0, last = 0;
    for (unsigned at = 0; at < MAX_ANCESTORS; at++) {
        uint32_t origin = origins[step->ancestors[at]];
        first = first ? first : origin, last = origin ? origin : last;
    }
    origins[step->heir] = step->run->memory->chooser->seed & 1 ? last : first;
}

static void bind_origins(Step *step) {
    unsigned count = 0;
    step->heir = insn_result(step->insn);
    EACH_VIRTUAL_USE (use, step->insn)
        if (count < MAX_ANCESTORS) step->ancestors[count++] = use->reg;
}

static bool is_steered(const Step *step) {
    Opcode op = step->insn->op;
    return step->has_doubts && ((op >= OP_EQ && op <= OP_FGE) || opcode_shifts(op));
}

static void access_packed(Step *step) { run_packed_access(step->run, step->insn); }
static void refuse(Step *step) {
    run_fail(step->run, "it has an intrinsic whose arguments only later become constants");
}

static void bind_generic(Step *step) {
    Run *run = step->run;
    const Insn *insn = step->insn;
    step->meaning = refuse;
    if (!generic_meanings[insn->op].run && insn->op != OP_REDUCE) return;
    Place *input = &step->places[FIRST_INPUT];
    EACH_OPERAND (operand, insn) {
        if (operand_is_def(operand)) step->places[0] = typed(run, bind_result(step, operand), operand);
        else if (operand->flags & OPERAND_MASK) step->mask = typed(run, run_input(run, operand), operand);
        else if (!(operand->flags & OPERAND_GUARD)) *input++ = typed(run, run_lasting_input(run, operand), operand);
    }
    if (step->has_doubts) step->flags = insn->flags;
    if (step->has_doubts && insn_accesses_memory(insn)) step->align = insn->memory->align;
    go_by_bytes(step, insn->op);
    bind_opcode(step, insn->op);
    Type moved =
        insn->op == OP_LOAD || insn->op == OP_STORE ? reg_type(run->function, insn->operands[0].reg) : TYPE_NONE;
    if (type_lanes(moved) && type_bits(moved) % 8) step->meaning = access_packed;
    if (insn->op == OP_REDUCE) step->meaning = reduce;
    if (step->has_doubts && insn->result_count) bind_origins(step);
    step->needs_care = step->mask.bytes || is_steered(step) || insn_is(insn, IS_STICKY);
}

static void run_generic(Step *step) {
    Run *run = step->run;
    const Insn *insn = step->insn;
    if (step->has_doubts) {
        if (step->mask.bytes && insn_accesses_memory(insn)) require_sure_mask(step, step->mask);
        run->maybe_saturated |= insn_is(insn, IS_STICKY);
    }
    step->meaning(step);
    if (step->mask.bytes && step->places[0].lanes > 1 && !insn_accesses_memory(insn))
        merge_result(step, 0, type_is_mask(step->places[0].type));
    if (run->steering && insn->op >= OP_EQ && insn->op <= OP_FGE) steering_note(run->steering, run, insn);
    if (run->steering && step->is_doubtful && opcode_shifts(insn->op) &&
        short_value(step->places[FIRST_INPUT + 1].bytes, MIN(step->places[FIRST_INPUT + 1].stride, 4)) >=
            type_bits(step->places[0].type))
        steering_note_wild_shift(run->steering, run, insn);
}

/* ---- Target opcodes ---- */

/* An instruction that has no meaning gives the same results for the same inputs. */
static void run_unknown(Step *step) {
    const OpcodeInfo *info = step->insn->info;
    uint64_t hash = step->insn->op;
    for (uint32_t at = info->result_count; at < info->operand_count; at++) {
        const uint8_t *bytes = step->places[FIRST_INPUT + at - info->result_count].bytes;
        uint32_t size = class_bytes(step->run->function, info->operands[at].register_class);
        step->is_doubtful |= any_is_set(bytes + step->doubts, size);
        while (size--) hash = hash_mix(hash, bytes[size]);
    }
    step->saturates = info->flags & IS_STICKY && hash & 1;
    const VectorUnit *unit = step->run->function->machine->vectors;
    for (uint32_t at = 0; at < info->result_count; at++) {
        Place result = step->places[at];
        bool is_mask = unit && info->operands[at].register_class == unit->mask_class;
        for (uint32_t byte = 0; byte < result.size; byte++)
            result.bytes[byte] = (hash = hash_mix(hash, byte)) >> 8 & (is_mask ? 1 : UINT8_MAX);
        memset(result.bytes + step->doubts, step->is_doubtful, result.size);
    }
}

static bool has_doubtful_input(const Step *step) {
    EACH_USE (use, step->insn) {
        Place place = run_input(step->run, use);
        if (any_is_set(place.bytes + step->doubts, place.size)) return true;
    }
    return false;
}

static void note_saturation(const Step *step) {
    Run *run = step->run;
    bool is_doubtful = step->has_doubts && has_doubtful_input(step);
    run->surely_saturated |= step->saturates && !is_doubtful && step->insn->flags & INSN_ANCHORED;
    run->maybe_saturated |= step->saturates || is_doubtful;
}

static bool is_condition(const Insn *insn, uint32_t index) {
    return insn->info->operands[index].role == EXPECTS_CONDITION;
}

static void bind_target(Step *step) {
    Run *run = step->run;
    const Insn *insn = step->insn;
    const OpcodeInfo *info = insn->info;
    const Meaning *meaning = &target_of(run->function)->behaviour.meanings[insn->op - OP_FIRST_TARGET];
    if (!meaning->run && insn_is(insn, HAS_EFFECTS)) return;
    for (uint32_t at = 0; at < info->result_count; at++) step->places[at] = bind_result(step, &insn->operands[at]);
    for (uint32_t at = info->result_count, place = FIRST_INPUT; at < info->operand_count; at++, place++) {
        step->places[place] = run_lasting_input(run, is_condition(insn, at) ? &(Operand){.kind = OPERAND_IMMEDIATE}
                                                                            : &insn->operands[at]);
        step->has_conditions |= is_condition(insn, at);
    }
    for (unsigned at = 0; at < MAX_NAMED_REGISTERS && meaning->reads[at]; at++)
        step->places[FIRST_READ + at] = run_input(run, &(Operand){.reg = meaning->reads[at]});
    for (unsigned at = 0; at < MAX_NAMED_REGISTERS && meaning->writes[at]; at++)
        step->places[FIRST_WRITTEN + at] = bind_result(step, &(Operand){.reg = meaning->writes[at]});
    const Operand *mask = info->lane_span ? insn_mask(insn) : NULL;
    step->picker = mask ? by_bytes(run_input(run, mask), TYPE_I1) : (Place){0};
    step->is_picking = meaning->picks;
    step->is_guarded = insn_guard(insn);
    step->meaning = meaning->run ? meaning->run : run_unknown;
    step->weight = MAX(step->places[0].size, step->places[FIRST_INPUT].size) / 5;
    step->needs_care = step->has_conditions || info->lane_span || step->has_doubts || insn_is(insn, IS_STICKY);
}

static void run_target(Step *step) {
    Run *run = step->run;
    const Insn *insn = step->insn;
    for (uint32_t at = insn->result_count; step->has_conditions && at < insn->info->operand_count; at++)
        if (is_condition(insn, at))
            *step->places[FIRST_INPUT + at - insn->result_count].bytes =
                run_guard_holds(run, insn, &insn->operands[at]);
    if (insn->info->lane_span) step->mask = step->is_picking ? (Place){0} : step->picker;
    if (run->loop_lanes && insn->flags & target_of(run->function)->behaviour.loop_masked && insn->info->lane_span)
        apply_loop_mask(step);
    if (step->has_doubts && insn_accesses_memory(insn))
        EACH_VIRTUAL_USE (use, insn)
            if (type_bits(reg_type(run->function, use->reg)) == 1) require_sure_mask(step, run_input(run, use));
    step->meaning(step);
    for (uint32_t at = 0; step->mask.bytes && !insn_accesses_memory(insn) && at < insn->result_count; at++)
        if (step->places[at].size == step->mask.size)
            merge_result(step, at,
                         insn->info->operands[at].register_class == run->function->machine->vectors->mask_class);
    if (insn_is(insn, IS_STICKY)) note_saturation(step);
}

static Step *create_step(Run *run, const Insn *insn) {
    Step *step = NEW(run->function->arena, Step);
    *step = step_for(run, insn);
    (insn_is_generic(insn) ? bind_generic : bind_target)(step);
    bool is_alone = !(insn->flags & INSN_JOINS) && insn->next && !(insn->next->flags & INSN_JOINS);
    step->is_simple = step->meaning && step->meaning != access_packed && is_alone && !insn_guard(insn) &&
                      !insn_is(insn, IS_TERMINATOR | LEAVES_FUNCTION);
    return run->steps_by_insn[insn->id] = step;
}

static inline void run_step(Step *step) {
    step->is_doubtful = step->stays_doubtful = step->saturates = false;
    if (step->heir) pass_origin(step);
    if (!step->needs_care) step->meaning(step);
    else if (insn_is_generic(step->insn)) run_generic(step);
    else run_target(step);
    step->run->steps += step->weight;
}

bool run_operation(Run *run, const Insn *insn) {
    Step *step = run->steps_by_insn[insn->id] ? run->steps_by_insn[insn->id] : create_step(run, insn);
    if (!step->meaning) return false;
    run_step(step);
    for (uint32_t at = 0; at < step->written_count; at++) PUSH(run->function->arena, run->written, step->written[at]);
    return true;
}

static Step *simple_step(const Run *run, const Insn *insn) {
    Step *step = insn ? run->steps_by_insn[insn->id] : NULL;
    return step && step->is_simple ? step : NULL;
}

bool run_simple_operations(Run *run) {
    Step *step = simple_step(run, run->upcoming);
    if (!step) return false;
    for (;; step = step->following) {
        run->steps++;
        run_step(step);
        for (uint32_t at = 0; at < step->written_count; at++) run_commit_home(run, step->written[at]);
        if (!step->following) step->following = simple_step(run, step->insn->next);
        if (!step->following || run->steps > run->step_limit) break;
    }
    run->upcoming = step->insn->next;
    return true;
}
