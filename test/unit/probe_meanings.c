/* Lindy, putting one instruction in each function that is named NUMBER.OPCODE, and writing what its meaning gives for
 * edge and random operands. test/campaigns/meanings drives it, and runs the same cases under QEMU.
 *
 *   probe_meanings FILE SEED CASES FLAGS...
 *
 * It prints the opcodes that have a meaning, and how many cases each had. */
#include "check/validate/run.h"
#include "driver/passes.h"
#include "ir/copy.h"
#include "test/campaigns/meaning_probes/image.h"
#include "test/unit/Inputs/intercept.h"

#include <stdio.h>

INTERCEPT(main);
INTERCEPT(run_pass);
INTERCEPT(memory_read);
INTERCEPT(memory_write);

enum { MOST_OPCODES = 4096, MOST_FORMS = 3000, MOST_MISSES = 400 };

/* The intercepted steps have no argument that could carry this. */
static struct {
    FILE *file;
    uint64_t dice;
    uint32_t wanted, counts[MOST_OPCODES];
    const Target *target;
    uint32_t opcode_end;
    uint8_t image[IMAGE_BYTES], doubts[IMAGE_BYTES];
    uint8_t known[IMAGE_BYTES], unknown[IMAGE_BYTES]; /* what the program under QEMU has, and where that is not known */
} state;

static uint64_t roll(void) { return hash_mix(hash_mix(state.dice += UINT64_C(0x632be59bd9b4e019), 1), 2); }
static uint32_t below(uint32_t bound) { return (uint32_t)(roll() >> 16) % bound; }
static bool starts_with(const char *name, const char *start) { return !strncmp(name, start, strlen(start)); }

/* ---- The registers of the image ---- */

typedef struct {
    const char *target, *name; /* of the first */
    uint32_t count, offset, stride;
} Bank;

static const Bank banks[] = {
    {"thumb", "R0", 12, IMAGE_WORDS, 4},
    {"thumb", "SP", 1, IMAGE_WORDS + 4 * 13, 4},
    {"thumb", "CPSR", 2, IMAGE_CONDITIONS, 4},
    {"thumb", "VPR", 1, IMAGE_MASKS, 16},
    {"thumb", "S0", 32, IMAGE_VECTORS, 4},
    {"hexagon", "R0", 12, IMAGE_WORDS, 4},
    {"hexagon", "R29", 3, IMAGE_WORDS + 4 * 29, 4},
    {"hexagon", "P0", 4, IMAGE_CONDITIONS, 4},
    {"hexagon", "M0", 1, IMAGE_CONTROLS, 4},
    {"hexagon", "CS0", 2, IMAGE_CONTROLS + 4, 4},
    {"hexagon", "Q0", 4, IMAGE_MASKS, 128},
    {"hexagon", "V0", 8, IMAGE_VECTORS, 128},
};
static uint32_t unit_offsets[MAX_UNITS];

static const RegisterInfo *info_of(Reg reg) { return &state.target->registers[reg]; }
static uint32_t offset_of(Reg reg) { return info_of(reg)->unit_count ? unit_offsets[info_of(reg)->first_unit] : 0; }

static Reg named(const char *name) {
    Reg reg = 1;
    while (strcmp(info_of(reg)->name, name) != 0) reg++;
    return reg;
}

static void adopt(const Target *target) {
    state.target = target;
    for (const Bank *bank = banks; bank < banks + COUNT_OF(banks); bank++)
        for (uint32_t at = 0; at < bank->count && !strcmp(bank->target, target->name); at++)
            unit_offsets[info_of(named(bank->name))->first_unit + at] = bank->offset + at * bank->stride;
}

/* ---- Forms of an opcode ---- */

static int64_t immediate(const Operand *operands, uint32_t count, uint32_t from_end) {
    return operands[count - from_end].value;
}

static bool is_shift(int64_t how, int64_t other) { return (void)other, how & 7 && (how & 7) <= 4 && how >> 3; }
static bool is_field(int64_t width, int64_t start) { return start + width < 32; }
static bool is_saturating_shift(int64_t how, int64_t other) { return (void)other, how != 32; }
static bool are_partners(int64_t low, int64_t high) { return high == low + 2; }
static bool is_byte_constant(int64_t value, int64_t other) { return (void)other, value >> 8 == 14; }
static bool is_half_constant(int64_t value, int64_t other) { return (void)other, (value >> 8 | 2) == 10; }
static bool is_word_bits(int64_t value, int64_t other) { return (void)other, (value >> 8 | 6) == 6; }
static bool is_word_constant(int64_t value, int64_t other) { return is_word_bits(value, other) || value >> 9 == 6; }
static bool is_pair_constant(int64_t value, int64_t other) { return (void)other, value >> 8 == 30; }
static bool is_byte(int64_t value, int64_t other) { return (void)other, value < 256; }
static bool is_half_lane(int64_t lane, int64_t other) { return (void)other, lane < 8; }
static bool is_word_lane(int64_t lane, int64_t other) { return (void)other, lane < 4; }
static bool is_equality(int64_t code, int64_t other) { return (void)other, code < 2; }
static bool is_unsigned_order(int64_t code, int64_t other) { return (void)other, code == 2 || code == 8; }
static bool is_signed_order(int64_t code, int64_t other) { return (void)other, code >= 10 && code < 14; }
static bool is_order(int64_t code, int64_t other) { return is_equality(code, other) || is_signed_order(code, other); }

/* The rows whose ranges allow more than the architecture does. A test gets the last operand and the one before. */
static const struct {
    const char *start, *end;
    bool (*allows)(int64_t last, int64_t other);
} limits[] = {
    {"t2", "rs", is_shift},
    {"t2", "BFX", is_field},
    {"t2", "SAT", is_saturating_shift},
    {"MVE_VMOV_q_rr", "", are_partners},
    {"MVE_VMOV_rr_q", "", are_partners},
    {"MVE_VMOVimmi8", "", is_byte_constant},
    {"MVE_VMOVimmi64", "", is_pair_constant},
    {"MVE_VMOVimmf32", "", is_byte},
    {"MVE_VM", "immi16", is_half_constant},
    {"MVE_VORR", "immi16", is_half_constant},
    {"MVE_VBIC", "immi16", is_half_constant},
    {"MVE_VM", "immi32", is_word_constant},
    {"MVE_VORR", "immi32", is_word_bits},
    {"MVE_VBIC", "immi32", is_word_bits},
    {"MVE_VMOV_", "16", is_half_lane},
    {"MVE_VMOV_", "32", is_word_lane},
    {"MVE_VCMPi", "", is_equality},
    {"MVE_VCMPu", "", is_unsigned_order},
    {"MVE_VCMPs", "", is_signed_order},
    {"MVE_VCMPf", "", is_order},
};

static bool is_within_limits(const OpcodeInfo *info, const Operand *operands) {
    for (uint32_t at = 0; at < COUNT_OF(limits); at++)
        if (starts_with(info->name, limits[at].start) &&
            !strcmp(info->name + strlen(info->name) - strlen(limits[at].end), limits[at].end) &&
            !limits[at].allows(immediate(operands, info->operand_count, 1),
                               immediate(operands, info->operand_count, 2)))
            return false;
    return true;
}

static uint64_t some_integer(unsigned bits) {
    uint64_t nudge = (uint64_t)below(3) - 1, sign = below(2) ? 1 : UINT64_MAX;
    const uint64_t ways[] = {roll(),
                             roll(),
                             below(bits + 3) * sign,
                             ((UINT64_C(1) << below(bits)) + nudge) * sign,
                             sign_bit(bits) + nudge,
                             nudge,
                             (uint64_t)sign_extend(roll(), 1 + below(bits))};
    return ways[below(COUNT_OF(ways))];
}

static uint32_t some_address(void) { return IMAGE_ADDRESS + (below(IMAGE_MEMORY_BYTES) & -(1U << below(8))); }

static int64_t some_immediate(const ImmediateRange *range) {
    for (;;) {
        int64_t span = range->maximum - range->minimum + 1;
        const int64_t ways[] = {range->minimum,
                                range->maximum,
                                range->minimum + (int64_t)(roll() % MAX(span, 1)),
                                range->minimum + (int64_t)(roll() % MAX(span, 1)),
                                below(9),
                                below(32) & -4,
                                below(5000) & -4,
                                -(int64_t)(below(5000) & -4),
                                (int32_t)some_integer(32),
                                (int32_t)(below(256) << below(25)),
                                (int32_t)(below(256) * 0x10001U),
                                some_address()};
        uint32_t way = below(COUNT_OF(ways));
        if (range_holds(range, ways[way]) || (range->extendable && way >= 8)) return ways[way];
    }
}

static bool overlap(Reg first, Reg second) {
    const RegisterInfo *one = info_of(first), *other = info_of(second);
    return one->first_unit < other->first_unit + other->unit_count &&
           other->first_unit < one->first_unit + one->unit_count;
}

/* Thumb's 16-bit forms need low registers, and often a result that is also an input. */
static Reg some_register(const OperandInfo *info, const Operand *earlier, uint32_t count) {
    const uint8_t *registers = state.target->classes[info->register_class].registers;
    for (;;) {
        uint32_t choices = strlen((const char *)registers);
        Reg reg =
            count && below(3) == 0 ? earlier[below(count)].reg : registers[below(below(3) ? MIN(choices, 9) : choices)];
        if (reg && info_of(reg)->register_class == info->register_class && offset_of(reg) &&
            !(reg < 32 && info->barred >> reg & 1))
            return reg;
    }
}

static bool has_clash(const OpcodeInfo *info, const Operand *operands) {
    bool is_touchy = info->flags & (WRITES_EARLY | READS_MEMORY | WRITES_MEMORY) || info->result_count > 1;
    for (uint32_t result = 0; result < info->result_count; result++)
        for (uint32_t at = result + 1; at < info->operand_count && is_touchy; at++)
            if (operands[at].kind == OPERAND_REG && info->operands[at].tied != result + 1 &&
                overlap(operands[result].reg, operands[at].reg))
                return true;
    return false;
}

static void use_stack(const OpcodeInfo *info, Operand *operands) {
    Reg stack = state.target->stack_pointer;
    if (info->flags & TAKES_SLOT && !info->lane_span && below(3) == 0) {
        operands[info->base].reg = stack;
        if (info->flags & ADDS_IMMEDIATE && below(2)) operands[0].reg = stack, operands[info->offset].value &= -4;
    }
    if (!strcmp(info->name, "S2_allocframe")) operands[0].reg = operands[1].reg = stack;
    if (!strcmp(info->name, "L2_deallocframe")) operands[0].reg = named("D15"), operands[1].reg = named("R30");
}

static Insn *some_form(Function *function, Opcode op) {
    const OpcodeInfo *info = opcode_info(function, op);
    Reg flags = state.target->flags;
    Operand operands[MAX_LISTED_OPERANDS];
    do
        for (uint32_t at = 0; at < info->operand_count; at++) {
            const OperandInfo *operand = &info->operands[at];
            operands[at] = operand->role == EXPECTS_IMMEDIATE   ? operand_immediate(some_immediate(&operand->range))
                           : operand->role == EXPECTS_CONDITION ? (Operand){.reg = flags, .condition = below(14)}
                           : operand->tied                      ? operand_use(operands[operand->tied - 1].reg)
                                                                : operand_use(some_register(operand, operands, at));
        }
    while (has_clash(info, operands) || !is_within_limits(info, operands));
    use_stack(info, operands);
    Insn *insn = target_insn(function, op, operands, info->operand_count);
    if (info->lane_span && (below(2) || !strcmp(info->name, "MVE_VPSEL")))
        insn_add_operand(function, insn, operand_mask(named("VPR")));
    if (strchr(info->layout, 'G')) insn_add_operand(function, insn, operand_guard(named("P0") + below(4), below(2)));
    else if (info->guarded == op && flags && below(3) == 0 && !insn_is(insn, TAKES_SLOT) && info->name[0] != 'A' &&
             info->name[0] != 'M')
        insn_add_operand(function, insn, operand_guard(flags, below(14)));
    return insn;
}

/* ---- Operands ---- */

static uint64_t some_float(unsigned bits) {
    unsigned fraction = bits == 16 ? 10 : bits == 32 ? 23 : 52;
    uint64_t top = low_mask(bits - 1 - fraction), spread = below(2) ? 3 : bits == 16 ? 15 : 70;
    const uint64_t fields[] = {0,
                               top,
                               below(3),
                               top - below(5),
                               below(top),
                               top / 2 - spread + below(2 * spread),
                               top / 2 - spread + below(2 * spread),
                               top / 2 + below(spread)};
    const uint64_t fractions[] = {0, roll(), roll(), roll() << (fraction - below(8)), some_integer(fraction)};
    return (uint64_t)below(2) << (bits - 1) | fields[below(COUNT_OF(fields))] << fraction |
           (fractions[below(COUNT_OF(fractions))] & low_mask(fraction));
}

typedef enum { INTEGERS, FLOATS, OFFSETS, ADDRESSES, KIND_COUNT } Kind;

static void fill(uint8_t *bytes, uint32_t size, Kind kind, unsigned bits, int64_t offset) {
    uint32_t lane = MIN(kind == ADDRESSES ? 4 : bits / 8, size), alignment = 1U << below(4);
    for (uint32_t at = 0; at < size; at += lane) {
        uint64_t value = kind == FLOATS && lane > 1 ? some_float(8 * lane)
                         : kind == OFFSETS          ? below(16) * alignment
                         : kind == ADDRESSES        ? (uint64_t)((some_address() & -alignment) - offset)
                                                    : some_integer(8 * lane);
        memcpy(bytes + at, &value, lane);
    }
}

static void fill_register(const Function *function, const Insn *insn, Reg reg, Kind kind, unsigned bits) {
    unsigned register_class = info_of(reg)->register_class;
    uint8_t *bytes = state.image + offset_of(reg);
    uint32_t size = class_bytes(function, register_class);
    int64_t offset = insn->info->offset == NO_OPERAND || below(2) ? 0 : insn->operands[insn->info->offset].value;
    /* Which bit of a lane's mask lets it saturate varies with the opcode. */
    uint32_t least_run = insn_is(insn, IS_STICKY) ? insn->info->lane_span : 1;
    if (!offset_of(reg)) return;
    fill(bytes, size, insn_accesses_memory(insn) ? below(KIND_COUNT) : below(8) ? kind : INTEGERS, bits, offset);
    if (register_class && register_class == state.target->vector_unit->mask_class)
        for (uint32_t at = 0, run = MAX(1U << below(4), least_run); at < size; at++)
            bytes[at] = at % run ? bytes[at - 1] : below(2);
    if (state.target->flags && !register_class) bytes[0] = bytes[1] = bytes[2] = 0, bytes[3] = below(16) << 4;
    if (reg == state.target->stack_pointer) bytes[0] &= -8;
}

/* Some lanes of a later input are those of the one before, so that comparisons find them equal. */
static void choose_operands(const Function *function, const Insn *insn) {
    const Meaning *meaning = &state.target->behaviour.meanings[insn->op - OP_FIRST_TARGET];
    Kind kind = below(2) ? INTEGERS : FLOATS;
    unsigned bits = 8U << below(4);
    Reg previous = 0;
    for (uint32_t at = 0; at < MAX_NAMED_REGISTERS && meaning->reads[at]; at++)
        fill_register(function, insn, meaning->reads[at], kind, 32);
    if (state.target->flags) fill_register(function, insn, state.target->flags, kind, 32);
    EACH_REGISTER (operand, insn) {
        Reg reg = operand->reg;
        fill_register(function, insn, reg, kind, bits);
        uint32_t size = class_bytes(function, info_of(reg)->register_class), lane = MIN(bits / 8, size);
        if (previous && info_of(previous)->register_class == info_of(reg)->register_class && below(4) == 0 &&
            reg != state.target->stack_pointer && offset_of(reg))
            for (uint32_t at = 0; at < size; at += lane * (1 + below(2)))
                memmove(state.image + offset_of(reg) + at, state.image + offset_of(previous) + at, lane);
        previous = offset_of(reg) ? reg : 0;
    }
    memset(state.image + IMAGE_STICKY, 0, 4);
}

/* ---- Cases ---- */

static uint32_t place_in_image(const Memory *memory, uint32_t address, uint32_t count) {
    if (address - IMAGE_ADDRESS > IMAGE_MEMORY_BYTES - count) end_undefined(memory->ending, "it is out of reach");
    return address - IMAGE_ADDRESS;
}

void intercepted_memory_read(Memory *memory, Access *access, uint32_t address, uint32_t count, uint8_t *bytes,
                             uint8_t *doubts) {
    (void)access;
    memcpy(bytes, state.image + place_in_image(memory, address, count), count);
    memset(doubts, false, count);
}

void intercepted_memory_write(Memory *memory, Access *access, uint32_t address, uint32_t count, const uint8_t *bytes,
                              const uint8_t *doubts) {
    (void)access, (void)doubts;
    memcpy(state.image + place_in_image(memory, address, count), bytes, count);
}

static void exchange_registers(Run *run, bool loads) {
    for (Reg reg = 1; reg < state.target->register_count; reg++) {
        Home home = run->homes[reg];
        uint32_t offset = offset_of(reg);
        if (!offset || info_of(reg)->unit_count != 1) continue;
        if (loads) memcpy(run->now + home.at, state.image + offset, home.size);
        else memcpy(state.image + offset, run->now + home.at, home.size);
        if (loads) memset(run->now + run->size + home.at, false, home.size);
        else memcpy(state.doubts + offset, run->now + run->size + home.at, home.size);
    }
    memcpy(run->next, run->now, run->physical_size);
}

/* Returns false if the operands do not suit the instruction. */
static bool interpret(Run *run) {
    run->maybe_saturated = run->written.count = 0;
    exchange_registers(run, true);
    if (setjmp(run->memory->ending->escape)) return false;
    EACH_INSN (insn, run->function->blocks.items[0])
        if (!insn_is_generic(insn) && (!insn_guard(insn) || run_guard_holds(run, insn, insn_guard(insn))))
            run_operation(run, insn), run_commit(run);
    exchange_registers(run, false);
    state.image[IMAGE_STICKY] = run->maybe_saturated;
    state.doubts[IMAGE_STICKY] = insn_is(run->function->blocks.items[0]->last, SEES_STICKY);
    return true;
}

static void put(uint32_t halfword) { fwrite(&(uint16_t){halfword}, 2, 1, state.file); }

static void put_runs(const uint8_t *marks, const uint8_t *bytes) {
    for (uint32_t at = 0, end; at < IMAGE_BYTES; at = end + 1) {
        for (end = at; end < IMAGE_BYTES && marks[end];) end++;
        if (end > at) put(at), put(end - at), fwrite(bytes + at, 1, bytes ? end - at : 0, state.file);
    }
    put(0), put(0);
}

static void put_changes(const uint8_t *image) {
    for (uint32_t at = 0; at < IMAGE_BYTES; at++) state.unknown[at] |= state.known[at] != image[at];
    put_runs(state.unknown, image);
    memcpy(state.known, image, IMAGE_BYTES), memset(state.unknown, false, IMAGE_BYTES);
}

static bool try_case(Run *run, const Insn *insn, uint32_t number) {
    uint8_t before[IMAGE_BYTES];
    memcpy(state.image, state.known, IMAGE_BYTES);
    if (insn_is(insn, READS_MEMORY) && below(8) == 0) fill(state.image, IMAGE_MEMORY_BYTES, INTEGERS, 32, 0);
    choose_operands(run->function, insn);
    memcpy(before, state.image, IMAGE_BYTES);
    if (!interpret(run)) return false;
    put(number), put_changes(before), put_changes(state.image), put_runs(state.doubts, NULL);
    memcpy(state.unknown, state.doubts, IMAGE_BYTES);
    EACH_INSN (ran, run->function->blocks.items[0]) state.counts[ran->op]++;
    return true;
}

static bool write_cases(const Function *function, const Insn *insn, uint32_t number) {
    Function *decoded = function_copy(function);
    state.target->behaviour.decode(decoded);
    Ending ending = {.arena = function->scratch};
    Addresses addresses = {0};
    Run run = {.side = SOURCE, .function = decoded, .addresses = &addresses, .memory = &(Memory){.ending = &ending}};
    EACH_INSN (each, decoded->blocks.items[0])
        if (insn_is(each, IS_TERMINATOR)) insn_remove(each);
    run_create_registers(&run);
    uint32_t written = 0;
    for (uint32_t misses = 0; written < state.wanted && misses < MOST_MISSES * (written + 1);)
        if (try_case(&run, insn, number)) written++;
        else misses++;
    return written;
}

static void run_target_pass(Function *function, const char *name) {
    EACH_STRETCH (stretch)
        EACH_PASS (pass, stretch, state.target)
            if (!strcmp(pass->name, name)) pass->run(function);
}

static void probe(Function *function, Opcode op, uint32_t number) {
    static const MemoryFacts facts = {.align = 1};
    Block *block = function->blocks.items[0];
    for (uint32_t tries = 0; tries < MOST_FORMS; tries++) {
        Insn *insn = some_form(function, op);
        insn->memory = &facts;
        insn_insert(block, block->last, insn);
        run_target_pass(function, "form-blocks");
        if (write_cases(function, insn, number)) return;
        EACH_INSN (each, block)
            if (!insn_is_generic(each)) insn_remove(each);
    }
}

/* The encoder picks some forms by itself, and others leave the probe or read where they lie. */
static bool can_ask_for(const OpcodeInfo *info) {
    bool is_picked = info->name[0] == 't' && (info->name[1] != '2' || strstr(info->name, "sp"));
    return !is_picked && !(info->flags & LEAVES_FUNCTION) && strcmp(info->name, "C4_addipc") != 0 &&
           strcmp(info->name, "ADDRESS_FROM_PC") != 0;
}

void intercepted_run_pass(const Pass *pass, Function *function) {
    if (!function->is_final) real_run_pass(pass, function);
    if (strcmp(pass->name, "seal") != 0) return;
    adopt(target_of(function));
    char *name;
    uint32_t number = strtoul(module_symbol(function->module, function->symbol)->name, &name, 10);
    Opcode op = OP_FIRST_TARGET;
    while (strcmp(opcode_info(function, op)->name, name + 1) != 0) op++;
    state.opcode_end = MAX(state.opcode_end, op + 1U);
    const OpcodeInfo *info = opcode_info(function, op);
    if (state.target->behaviour.meanings[op - OP_FIRST_TARGET].run && can_ask_for(info) &&
        !(info->features & ~function->machine->features))
        probe(function, op, number);
}

int intercepted_main(int argc, char **argv) {
    if (argc < 4 || !(state.file = fopen(argv[1], "wb")))
        return fprintf(stderr, "usage: probe_meanings FILE SEED CASES FLAGS...\n"), 2;
    state.dice = hash_mix(strtoul(argv[2], NULL, 10), 1);
    state.wanted = strtoul(argv[3], NULL, 10);
    argv[3] = argv[0];
    int status = real_main(argc - 3, argv + 3);
    put(LAST_PROBE);
    for (uint32_t op = OP_FIRST_TARGET; op < state.opcode_end; op++) {
        const OpcodeInfo *info = &state.target->opcodes[op - OP_FIRST_TARGET];
        bool is_expanded = state.target->flags && strcmp(info->name, info->variants[0]) != 0 && !state.counts[op];
        if (state.target->behaviour.meanings[op - OP_FIRST_TARGET].run && !is_expanded)
            printf("%s %u\n", info->name, state.counts[op]);
    }
    return fclose(state.file) ? 1 : status;
}
