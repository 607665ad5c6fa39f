/* The registers of a run. */
#include "analysis/unit_liveness.h"
#include "check/validate/run.h"

/* Before the registers lie a cell of zeros, the scratch cell and a spare vector. After them lie the immediates. */
enum { CELL_BYTES = 8, SPARE_VECTOR = 2 * CELL_BYTES, FIRST_REGISTER = SPARE_VECTOR + MAX_VECTOR_BYTES };

uint32_t class_bytes(const Function *function, unsigned register_class) {
    const Target *target = target_of(function);
    if (!register_class) return 4;
    if (target->vector_unit && register_class == target->vector_unit->mask_class) return target->vector_unit->bits / 8;
    return register_class == target->predicate_class && !target->flags ? 1
                                                                       : target->classes[register_class].spill_bytes;
}

/* Returns where the last unit ends. */
static uint32_t place_units(const Function *function, uint32_t offsets[MAX_UNITS]) {
    const Target *target = target_of(function);
    uint32_t sizes[MAX_UNITS] = {0}, next = FIRST_REGISTER;
    for (const RegisterInfo *info = target->registers; info < target->registers + target->register_count; info++)
        if (info->unit_count == 1) sizes[info->first_unit] = class_bytes(function, info->register_class);
    bool lacks_vectors = !function->machine->vectors;
    for (unsigned unit = 0; unit < target->unit_count; unit++) {
        offsets[unit] = next;
        next += lacks_vectors && sizes[unit] > CELL_BYTES ? 0 : align_up(sizes[unit], 4);
    }
    return next;
}

uint32_t physical_offset(const Function *function, Reg reg) {
    uint32_t offsets[MAX_UNITS];
    place_units(function, offsets);
    return offsets[target_of(function)->registers[reg].first_unit];
}

static uint32_t virtual_bytes(const Function *function, Reg reg) {
    const VirtualRegister *info = reg_info(function, reg);
    unsigned register_class =
        info->def && (function->is_selected || info->register_class) ? reg_class(function, reg) : 0;
    return register_class ? class_bytes(function, register_class) : place_of_type(function, info->type, NULL).size;
}

static void set_constant(Run *run, Reg reg, const Insn *def) {
    Place place = place_of_type(run->function, reg_type(run->function, reg), run->now + run->homes[reg].at);
    int64_t value =
        def->op == OP_CONSTANT ? def->operands[1].value : address_of_operand(run->addresses, &def->operands[1]);
    unsigned bits = type_bits(place.type);
    for (uint32_t at = 0; at < MIN(place.size, run->homes[reg].size); at++) {
        unsigned byte = bits == 1 ? 0 : at % place.stride;
        place.bytes[at] = (uint8_t)((uint64_t)(value >> MIN(8 * byte, 63)) & low_mask(MIN(bits - 8 * byte, 8)));
    }
}

static void place_physical(Run *run) {
    const Target *target = target_of(run->function);
    uint32_t offsets[MAX_UNITS];
    run->size = run->physical_size = place_units(run->function, offsets);
    UnitSet clobbers = target_call_clobbers(target);
    for (Reg reg = 1; reg < target->register_count; reg++) {
        const RegisterInfo *info = &target->registers[reg];
        Home home = run->homes[reg] =
            (Home){info->unit_count ? offsets[info->first_unit] : 0, class_bytes(run->function, info->register_class)};
        bool is_absent = home.size > CELL_BYTES && !run->function->machine->vectors;
        if (info->unit_count != 1 || is_absent || !units_have(&clobbers, info->first_unit)) continue;
        if (run->clobbered.count && LAST(run->clobbered).at + LAST(run->clobbered).size == home.at)
            LAST(run->clobbered).size += home.size;
        else PUSH(run->function->arena, run->clobbered, home);
    }
}

void run_create_registers(Run *run) {
    const Function *function = run->function;
    uint32_t count = function->is_allocated ? FIRST_VIRTUAL : function->registers.count;
    run->homes = NEW_ARRAY(function->arena, Home, count);
    run->origins = NEW_ARRAY(function->arena, uint32_t, count);
    place_physical(run);
    for (Reg reg = FIRST_VIRTUAL; reg < count; reg++) {
        run->homes[reg] = (Home){run->size, virtual_bytes(function, reg)};
        run->size += align_up(run->homes[reg].size, CELL_BYTES);
    }
    run->next_cell = run->size;
    EACH_FUNCTION_INSN (insn, function)
        EACH_WHERE (operand, insn, operand->kind != OPERAND_REG || operand->reg == target_of(function)->flags)
            run->size += sizeof(uint32_t);
    run->size = align_up(run->size, CELL_BYTES) + MAX_VECTOR_BYTES;
    run->steps_by_insn = NEW_ARRAY(function->arena, Step *, function->insn_count);
    run->now = NEW_ARRAY(function->arena, uint8_t, 4 * (size_t)run->size + run->physical_size);
    run->next = run->now + 2 * (size_t)run->size;
    run->at_entry = run->next + 2 * (size_t)run->size;
    for (Reg reg = FIRST_VIRTUAL; reg < count; reg++) {
        const Insn *def = reg_def(function, reg);
        if (def && (def->op == OP_CONSTANT || def->op == OP_ADDRESS)) set_constant(run, reg, def);
    }
}

static Place place_of_register(const Run *run, const Operand *operand, uint8_t *storage) {
    Home home = run->homes[operand->reg];
    Place place = {.bytes = storage + home.at, .size = home.size};
    if (operand->part) {
        place.size /= part_count(operand->part);
        place.bytes += part_index(operand->part) * place.size;
    }
    return place;
}

/* A part of an address is one of its halfwords. */
static Place put_in_cell(Run *run, const Operand *operand, uint32_t cell) {
    uint32_t value =
        operand->kind == OPERAND_IMMEDIATE ? (uint32_t)operand->value : address_of_operand(run->addresses, operand);
    if (operand->part) value = (uint16_t)(value >> 16 * part_index(operand->part));
    memcpy(run->now + cell, &value, sizeof value);
    return (Place){.bytes = run->now + cell, .size = sizeof value};
}

Place run_input(Run *run, const Operand *operand) {
    if (operand->kind != OPERAND_REG) return put_in_cell(run, operand, CELL_BYTES);
    return place_of_register(run, operand, operand->flags & OPERAND_NEW ? run->next : run->now);
}

Place run_lasting_input(Run *run, const Operand *operand) {
    if (operand->kind == OPERAND_REG) return run_input(run, operand);
    run->next_cell += sizeof(uint32_t);
    return put_in_cell(run, operand, run->next_cell - sizeof(uint32_t));
}

Place run_result(Run *run, const Operand *operand) {
    PUSH(run->function->arena, run->written, run->homes[operand->reg]);
    run_note_change(run, run->homes[operand->reg]);
    return place_of_register(run, operand, run->next);
}

uint8_t *run_spare_vector(const Run *run) { return run->now + SPARE_VECTOR; }

void run_commit(Run *run) {
    EACH (home, run->written) run_commit_home(run, home);
    run->written.count = 0;
}

uint32_t run_word(Run *run, const Operand *operand) {
    Place place = run_input(run, operand);
    uint32_t word = 0, count = MIN(place.size, sizeof word);
    if (run->side == SOURCE && any_is_set(place.bytes + run->size, count))
        run_fail(run, "it depends on a value that is not defined");
    move_bytes(&word, place.bytes, count);
    return word;
}

void run_set_word(Run *run, Reg reg, uint32_t value) {
    Place place = run_result(run, &(Operand){.reg = reg});
    move_bytes(place.bytes, (const uint8_t *)&value, MIN(place.size, sizeof value));
    memset(place.bytes + run->size, false, place.size);
}

void run_copy(const Run *run, Place to, Place from) {
    uint32_t count = MIN(to.size, from.size);
    move_bytes(to.bytes, from.bytes, count);
    if (run->side == SOURCE) move_bytes(to.bytes + run->size, from.bytes + run->size, count);
    if (count == to.size) return;
    memset(to.bytes + count, 0, to.size - count);
    memset(to.bytes + run->size + count, false, to.size - count);
}

/* The bytes of a mask are only ever 0 or 1. */
void run_spoil(Run *run, Place place) {
    bool may_be_mask = place.size >= 2 * CELL_BYTES || type_bits(place.type) == 1;
    uint64_t noise = hash_mix(run->memory->chooser->seed, run->steps + (uint64_t)(place.bytes - run->now));
    memset(place.bytes, (int)(may_be_mask ? noise & 1 : noise >> 8), place.size);
    if (run->side == SOURCE) memset(place.bytes + run->size, true, place.size);
}

static void fill_with_noise(Run *run, Home home, uint64_t noise) {
    uint8_t *bytes = run->now + home.at;
    for (uint32_t at = 0; at < home.size; at += sizeof noise) {
        uint64_t word = hash_mix(noise, home.at + at);
        if (home.size - at >= sizeof word) memcpy(bytes + at, &word, sizeof word);
        else memcpy(bytes + at, &word, home.size - at);
    }
    if (run->side == SOURCE) memset(run->now + run->size + home.at, true, home.size);
}

/* `next` still has what the registers held. */
static void restore_spared(Run *run, const Insn *call) {
    const Target *target = target_of(run->function);
    if (call->op != OP_CALL || !call->signature || units_are_none(&call->signature->spared)) return;
    for (Reg reg = 1; reg < target->register_count; reg++) {
        Home home = run->homes[reg];
        if (target->registers[reg].unit_count != 1 || !units_touch(&call->signature->spared, target, reg)) continue;
        memcpy(run->now + home.at, run->next + home.at, home.size);
        memcpy(run->now + run->size + home.at, run->next + run->size + home.at, home.size);
    }
}

static void keep_lowest_bits(uint8_t *bytes, uint32_t count) {
    for (uint32_t at = 0; at < count; at++) bytes[at] &= 1;
}

void run_spoil_registers(Run *run, const Insn *call) {
    const Function *function = run->function;
    uint64_t noise = hash_mix(run->memory->chooser->seed, run->memory->events);
    uint32_t end = call ? run->changed_size : run->physical_size;
    if (call) {
        EACH (home, run->clobbered)
            if (home.at < end) fill_with_noise(run, (Home){home.at, MIN(home.size, end - home.at)}, noise);
        if (function->is_allocated) restore_spared(run, call);
    } else {
        fill_with_noise(run, (Home){FIRST_REGISTER, end - FIRST_REGISTER}, noise);
    }
    const VectorUnit *unit = function->machine->vectors;
    for (const uint8_t *mask = unit ? target_of(function)->classes[unit->mask_class].registers : NULL; mask && *mask;
         mask++)
        if (run->homes[*mask].at < end) keep_lowest_bits(run->now + run->homes[*mask].at, run->homes[*mask].size);
    memcpy(run->next, run->now, end);
    if (run->side == SOURCE) memcpy(run->next + run->size, run->now + run->size, end);
}

void run_fail(const Run *run, const char *what) {
    if (run->side == SOURCE) end_undefined(run->memory->ending, what);
    END_DIFFERENT(run->memory->ending, "in the code's block b%u, %s", run->block->id, what);
}
