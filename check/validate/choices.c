#include "check/validate/choices.h"

#include "check/validate/addresses.h"
#include "check/validate/place.h"

enum { MOST_CONSTANTS = 256, REGION_BYTES = 1 << 18, BLOCK_BYTES = 128, NEAR_ELEMENTS = 9, GENTLE_SEEDS = 2 };

/* A value that a clamp lets through says more than its limits do. */
static void note_limits(Taste *taste, const Function *function, const Insn *insn) {
    const Insn *test = insn->op == OP_SELECT ? reg_def_if(function, insn_input(insn, 0), OP_SGT) : NULL;
    if (test && insn_input(insn, 1) == insn_input(test, 0)) taste->leanings[insn_input(insn, 1)] = -1;
    if (test && insn_input(insn, 1) == insn_input(test, 1)) taste->leanings[insn_input(insn, 1)] = 1;
    for (unsigned at = 0; at < 2 && (insn->op == OP_SMIN || insn->op == OP_SMAX); at++)
        taste->leanings[insn_input(insn, at)] = insn->op == OP_SMIN ? 1 : -1;
}

Taste taste_of(const Function *function) {
    Taste taste = {.least_align = BLOCK_BYTES,
                   .greatest_align = 1,
                   .most_lanes = 1,
                   .bounds = NEW_ARRAY(function->arena, uint32_t, function->registers.count),
                   .leanings = NEW_ARRAY(function->arena, int8_t, function->registers.count)};
    EACH (info, function->registers) {
        taste.most_lanes = MAX(taste.most_lanes, type_lanes(info.type));
        if (info.def && info.def->op == OP_CONSTANT && taste.constants.count < MOST_CONSTANTS)
            PUSH(function->arena, taste.constants, info.def->operands[1].value);
    }
    EACH_FUNCTION_INSN (insn, function) {
        note_limits(&taste, function, insn);
        bool is_block = insn->op >= OP_MEMCPY && insn->op <= OP_MEMSET;
        if (!is_block && !insn_accesses_memory(insn)) continue;
        uint32_t align = insn_is_generic(insn) ? MIN(MAX(insn->memory->align, 1), BLOCK_BYTES) : 8;
        if (insn->memory->object_kind == OBJECT_LOCAL || insn->memory->object_kind == OBJECT_GLOBAL) continue;
        taste.least_align = MIN(taste.least_align, align);
        taste.greatest_align = MAX(taste.greatest_align, align);
    }
    taste.least_align = MIN(taste.least_align, taste.greatest_align);
    return taste;
}

typedef struct {
    uint64_t state;
} Dice;

static uint64_t roll(Dice *dice) {
    dice->state += UINT64_C(0x632be59bd9b4e019);
    return hash_mix(hash_mix(dice->state, dice->state >> 32), 1);
}
static uint32_t below(Dice *dice, uint32_t bound) { return (uint32_t)(roll(dice) >> 16) % bound; }
static bool chance(Dice *dice, uint32_t percent) { return below(dice, 100) < percent; }
#define ONE_OF(dice, ...) ((const uint32_t[]){__VA_ARGS__})[below(dice, COUNT_OF(((const uint32_t[]){__VA_ARGS__})))]

/* The first seeds are those least likely to do anything undefined, since most later plans descend from them. */
static void make_gentle(Chooser *chooser, uint64_t seed) {
    chooser->small_limit = seed ? 20 : 7;
    chooser->small_percent[INPUT_ARGUMENT] = chooser->small_percent[INPUT_RESULT] = 100;
    chooser->small_percent[INPUT_MEMORY] = seed ? 80 : 100;
    chooser->shared_percent = chooser->null_percent = chooser->special_floats_percent = 0;
    chooser->pointer_align = chooser->taste->greatest_align;
    chooser->whole_floats_percent = 100;
}

Chooser chooser_start(Arena *arena, const Taste *taste, const Plan *plan) {
    Dice dice = {hash_mix(plan->seed, 1)};
    Chooser chooser = {.arena = arena, .taste = taste, .seed = roll(&dice)};
    chooser.small_limit = ONE_OF(&dice, 3, 6, 10, 18, 30, 70);
    chooser.count_scale = chance(&dice, 60) ? (taste->most_lanes + 7) / 8 : 1;
    chooser.stride_percent = taste->greatest_align > 8 ? ONE_OF(&dice, 0, 50, 100) : 0;
    chooser.small_percent[INPUT_ARGUMENT] = ONE_OF(&dice, 100, 100, 75, 50, 15);
    chooser.small_percent[INPUT_RESULT] = ONE_OF(&dice, 100, 75, 30);
    chooser.small_percent[INPUT_MEMORY] = ONE_OF(&dice, 100, 90, 50, 10, 0);
    chooser.shared_percent = ONE_OF(&dice, 0, 0, 0, 50, 100);
    chooser.null_percent = ONE_OF(&dice, 0, 0, 0, 15);
    chooser.pointer_align = chance(&dice, 70)   ? taste->greatest_align
                            : chance(&dice, 50) ? taste->least_align
                                                : 8 * taste->greatest_align;
    chooser.whole_floats_percent = ONE_OF(&dice, 100, 100, 50, 0);
    chooser.special_floats_percent = ONE_OF(&dice, 0, 0, 0, 5, 30);
    if (plan->seed < GENTLE_SEEDS) make_gentle(&chooser, plan->seed);
    if (plan->spice) chooser.spice = hash_mix(plan->spice, 2);
    for (; plan->earlier; plan = plan->earlier) {
        uint64_t *setting = map_at(arena, &chooser.settings, plan->key);
        if (!*setting) *setting = (uintptr_t)plan;
    }
    return chooser;
}

/* Pointers lie far apart, or else equal or a few elements off. */
static uint32_t some_pointer(const Chooser *chooser, Dice *dice) {
    if (chance(dice, chooser->null_percent)) return 0;
    bool is_shared = chance(dice, chooser->shared_percent);
    uint32_t regions = (LAST_CHOSEN_ADDRESS - FIRST_CHOSEN_ADDRESS) / REGION_BYTES;
    uint32_t region = is_shared ? chooser_pick(chooser, 0, regions) : below(dice, regions);
    uint32_t elements = below(dice, is_shared && chance(dice, 70) ? NEAR_ELEMENTS : BLOCK_BYTES);
    return FIRST_CHOSEN_ADDRESS + region * REGION_BYTES + REGION_BYTES / 2 + elements * chooser->pointer_align;
}

static uint64_t some_integer(const Chooser *chooser, Dice *dice, InputKind kind, unsigned bits) {
    if (chance(dice, chooser->small_percent[kind])) {
        if (kind != INPUT_ARGUMENT) return below(dice, chooser->small_limit);
        return chance(dice, chooser->stride_percent) ? below(dice, 4) * chooser->taste->greatest_align
                                                     : below(dice, chooser->small_limit * chooser->count_scale);
    }
    uint64_t nudge = (uint64_t)below(dice, 3) - 1;
    uint32_t way = below(dice, 10), constants = chooser->taste->constants.count;
    if (way == 0) return -(uint64_t)below(dice, chooser->small_limit);
    if (way == 1) return sign_bit(bits) + nudge;
    if (way == 2) return ((UINT64_C(1) << below(dice, bits)) + nudge) * (chance(dice, 50) ? 1 : UINT64_MAX);
    if (way == 3 && constants) return chooser->taste->constants.items[below(dice, constants)] + nudge;
    if (way == 5) return (roll(dice) & UINT64_MAX / 15) * 15;
    return way == 4 ? (uint64_t)sign_extend(roll(dice), 1 + below(dice, bits)) : roll(dice);
}

/* The inputs of one site are of one size. So a factor may be large while a sum stays too small to overflow. */
static uint64_t spiced_integer(const Chooser *chooser, Dice *dice, Input input) {
    Dice style = {hash_mix(chooser->spice, input.site)};
    unsigned bits = MIN(type_bits(input.type), 64), size = MIN(ONE_OF(&style, 0, 0, 8, 14, 64, 64), bits);
    int leaning = chooser->taste->leanings[input.site];
    if (leaning && bits > 1 && chance(&style, 70)) return leaning > 0 ? low_mask(bits - 1) : sign_bit(bits);
    if (bits <= 16 && chance(&style, 50)) size = bits;
    if (input.kind == INPUT_ARGUMENT && chance(&style, 50)) size = 0;
    return size && chance(dice, 90) ? (uint64_t)sign_extend(roll(dice), size)
                                    : some_integer(chooser, dice, input.kind, bits);
}

/* The top 64 bits of a float. Whole numbers keep arithmetic exact, so that fusing or reordering it changes nothing. */
static uint64_t some_float(const Chooser *chooser, Dice *dice, Type type) {
    unsigned bits = MIN(type_bits(type), 64), fraction = type_fraction_bits(type) - (type_bits(type) - bits);
    uint64_t sign = chance(dice, 40) ? sign_bit(bits) : 0, bias = type_exponent_bias(type), infinity = 2 * bias + 1;
    uint64_t random = roll(dice) & low_mask(fraction);
    if (chance(dice, chooser->special_floats_percent)) {
        uint64_t field = ONE_OF(dice, 0, 0, 1, infinity - 1, infinity, infinity, below(dice, infinity));
        return sign | field << fraction |
               (chance(dice, 50) ? 0 : random | (uint64_t)(field == infinity) << (fraction - 1));
    }
    if (!chance(dice, chooser->whole_floats_percent)) return sign | (bias - 6 + below(dice, 14)) << fraction | random;
    uint64_t whole = 1 + below(dice, MIN(chooser->small_limit, 9));
    unsigned top = bit_length(whole) - 1;
    return sign | (((bias + top - 1) << fraction) + (whole << (fraction - top)));
}

static void write_value(Dice *dice, Input input, uint64_t value, uint8_t *bytes) {
    unsigned bits = type_bits(input.type), count = lane_bytes(input.type);
    bool is_short = bits <= 64 || chance(dice, 50);
    for (unsigned at = 0; at < count; at += sizeof value) {
        uint64_t word = !at ? value : is_short ? -(value >> 63) : roll(dice);
        if (input.type == TYPE_F128) word = at ? value : value << 32 ? roll(dice) : 0;
        word &= low_mask(bits - 8 * at);
        memcpy(bytes + at, &word, MIN(count - at, sizeof word));
    }
}

uint32_t choose_input(Chooser *chooser, Input input, bool is_noted, uint8_t *bytes) {
    uint64_t key = hash_mix(key_of_pair(input.place, input.turn), input.kind + 1);
    Dice dice = {key ^ chooser->seed ^ (input.is_pointer ? 0 : chooser->spice)};
    const Plan *setting = (const Plan *)(uintptr_t)map_get(&chooser->settings, key);
    uint64_t value = setting                     ? setting->value
                     : input.is_pointer          ? some_pointer(chooser, &dice)
                     : type_is_float(input.type) ? some_float(chooser, &dice, input.type)
                     : chooser->spice ? spiced_integer(chooser, &dice, input)
                                      : some_integer(chooser, &dice, input.kind, MIN(type_bits(input.type), 64));
    uint32_t bound = setting ? 0 : chooser->taste->bounds[input.site];
    if (bound && zero_extend((int64_t)value, type_bits(input.type)) >= bound)
        value = below(&dice, MIN(bound, chooser->small_limit * chooser->count_scale));
    write_value(&dice, input, value, bytes);
    if (!is_noted) return 0;
    PUSH(chooser->arena, chooser->choices, (Choice){input, key, value & low_mask(type_bits(input.type)), setting, 0});
    return chooser->choices.count;
}

uint32_t choose_word(const Chooser *chooser, uint32_t address, uint32_t turn) {
    Dice dice = {key_of_pair(address, turn) ^ chooser->seed};
    return chance(&dice, 30) ? some_pointer(chooser, &dice) : (uint32_t)some_integer(chooser, &dice, INPUT_MEMORY, 32);
}
