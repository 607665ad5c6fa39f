/* Permutes bytes in Q registers. Each method is first asked what it would cost, in instructions, and the cheapest is
 * then built. */
#include "lower/lowering.h"
#include "targets/thumb/thumb.h"

#include <stdlib.h>

enum { BYTES = 16, WORDS = 4, IMPOSSIBLE = 1000, MOST_SOURCES = BYTES + 1 };

typedef struct {
    int16_t from[BYTES];
} Bytes;

typedef struct {
    Builder *builder; /* NULL while only costs are wanted */
    const Reg *sources;
    unsigned depth;
} Permuter;

typedef struct {
    unsigned cost;
    Reg reg;
} Result;

static const Result impossible = {IMPOSSIBLE, 0};
static Result cheapest(const Permuter *permuter, const Bytes *map);

#define EACH_WANTED(at, map)                                                                                           \
    for (int at = 0; at < BYTES; at++)                                                                                 \
        if ((map)->from[at] != ANY_BYTE)

static int first_wanted(const Bytes *map) {
    EACH_WANTED (at, map) return at;
    return ANY_BYTE;
}

static Bytes nothing(void) {
    Bytes map;
    memset(&map, ANY_BYTE, sizeof map);
    return map;
}

static Type lanes_of_bytes(Type kind, unsigned size) { return type_vector(kind | 8 * size, BYTES / size); }

static Reg source_as(const Permuter *permuter, int byte, Type type) {
    return build_as_lanes(permuter->builder, permuter->sources[byte / BYTES], type);
}

static Reg take_lane(const Permuter *permuter, int byte, Type kind, unsigned size) {
    Builder *builder = permuter->builder;
    Reg lane = reg_create(builder->function, kind ? kind | 8 * size : TYPE_I32),
        vector = source_as(permuter, byte, lanes_of_bytes(kind, size));
    build_insn(builder, OP_EXTRACT,
               OPERANDS(operand_def(lane), operand_use(vector), operand_use(build_word(builder, byte % BYTES / size))));
    return lane;
}

/* The first byte of the aligned source lane that a lane is a copy of; ANY_BYTE if it is free; or less if it is none. */
static int lane_source(const Bytes *map, int lane, int size) {
    int found = ANY_BYTE;
    for (int at = 0; at < size; at++) {
        int from = map->from[lane * size + at];
        if (from == ANY_BYTE) continue;
        if (from % size != at || (found != ANY_BYTE && found != from - at)) return ANY_BYTE - 1;
        found = from - at;
    }
    return found;
}

static bool moves_whole_lanes(const Bytes *map, int size) {
    for (int lane = 0; lane < BYTES / size; lane++)
        if (lane_source(map, lane, size) < ANY_BYTE) return false;
    return true;
}

/* ---- One source, one instruction ---- */

/* With no bits of the index flipped, this is no instruction. */
static Result by_reversing(const Permuter *permuter, const Bytes *map) {
    int first = first_wanted(map), flipped = map->from[first] ^ first, within = flipped % BYTES;
    EACH_WANTED (at, map)
        if ((map->from[at] ^ at) != flipped) return impossible;
    if (within == 5 || within > 7) return impossible;
    if (!permuter->builder || !within) return (Result){!!within, permuter->sources[flipped / BYTES]};
    Type type = lanes_of_bytes(0, within & -within);
    Operand operands[] = {operand_def(reg_create(permuter->builder->function, type)),
                          operand_use(source_as(permuter, flipped, type)),
                          operand_use(build_word(permuter->builder, 8 << bit_length(within)))};
    return (Result){
        1, insn_result(build_named_intrinsic(permuter->builder, "llvm.arm.mve.vrev", operands, COUNT_OF(operands)))};
}

static Result by_shifting(const Permuter *permuter, const Bytes *map) {
    int first = first_wanted(map), offset = map->from[first] - first, down = map->from[first] % BYTES - first, size = 2;
    if (!down) return impossible;
    EACH_WANTED (at, map) {
        if (map->from[at] - at != offset || (at + down) / 4 != at / 4 || at + down < 0) return impossible;
        if ((at + down) / 2 != at / 2) size = 4;
    }
    /* A shift of words leaves its zeros where an extension of words can use them. */
    bool fills_words = true;
    EACH_WANTED (at, map) fills_words &= at % 4 == 0;
    if (fills_words) size = 4;
    if (!permuter->builder) return (Result){1, 0};
    return (Result){1, build_with(permuter->builder, down > 0 ? OP_LSHR : OP_SHL,
                                  source_as(permuter, map->from[first], lanes_of_bytes(0, size)), 8 * abs(down))};
}

static Result by_duplicating(const Permuter *permuter, const Bytes *map) {
    for (int size = 4; size; size /= 2) {
        int from = lane_source(map, first_wanted(map) / size, size);
        bool is_uniform = from >= 0;
        for (int lane = 0; lane < BYTES / size; lane++)
            is_uniform &= lane_source(map, lane, size) == from || lane_source(map, lane, size) == ANY_BYTE;
        if (is_uniform)
            return (Result){2, permuter->builder ? build_typed(permuter->builder, OP_SPLAT, lanes_of_bytes(0, size),
                                                               take_lane(permuter, from, 0, size), 0, 0)
                                                 : 0};
    }
    return impossible;
}

/* ---- Lane by lane ---- */

/* The source that has the most lanes in place already, and how many others are wanted. */
static int best_background(const Bytes *map, int size, unsigned *moved) {
    unsigned in_place[MOST_SOURCES] = {0}, wanted = 0;
    int best = map->from[first_wanted(map)] / BYTES;
    for (int lane = 0; lane < BYTES / size; lane++) {
        int from = lane_source(map, lane, size);
        wanted += from >= 0;
        if (from >= 0 && from % BYTES == lane * size && ++in_place[from / BYTES] > in_place[best]) best = from / BYTES;
    }
    *moved = wanted - in_place[best];
    return best * BYTES;
}

/* Words and doubles move as floating registers. */
static Result by_registers(const Permuter *permuter, const Bytes *map) {
    int size = moves_whole_lanes(map, 8) ? 8 : 4;
    unsigned moved;
    if (!moves_whole_lanes(map, size)) return impossible;
    int background = best_background(map, size, &moved);
    if (!permuter->builder) return (Result){moved, 0};
    Operand operands[WORDS + 1] = {
        operand_def(reg_create(permuter->builder->function, lanes_of_bytes(TYPE_FLOATING, size)))};
    for (int lane = 0; lane < BYTES / size; lane++) {
        int from = lane_source(map, lane, size);
        operands[lane + 1] =
            operand_use(take_lane(permuter, from >= 0 ? from : background + lane * size, TYPE_FLOATING, size));
    }
    return (Result){moved, insn_result(build_insn(permuter->builder, OP_VECTOR, operands, BYTES / size + 1))};
}

static Result by_core_registers(const Permuter *permuter, const Bytes *map) {
    Builder *builder = permuter->builder;
    int size = moves_whole_lanes(map, 2) ? 2 : 1;
    unsigned moved;
    int background = best_background(map, size, &moved);
    Reg vector = builder ? source_as(permuter, background, lanes_of_bytes(0, size)) : 0;
    for (int lane = 0; builder && lane < BYTES / size; lane++) {
        int from = lane_source(map, lane, size);
        if (from >= 0 && from != background + lane * size)
            vector = build_typed(builder, OP_INSERT, lanes_of_bytes(0, size), vector,
                                 take_lane(permuter, from, 0, size), build_word(builder, lane));
    }
    return (Result){3 * moved, vector};
}

/* ---- In steps ---- */

static Result deeper(const Permuter *permuter, const Reg *sources, const Bytes *map) {
    return cheapest(&(Permuter){permuter->builder, sources, permuter->depth + 1}, map);
}

/* The halves of each lane are found apart. The rules fold a shift of the upper one into the instruction that joins them. */
static Result by_weaving(const Permuter *permuter, const Bytes *map, int half) {
    Bytes low = nothing(), high = nothing();
    EACH_WANTED (at, map) *(at & half ? &high.from[at - half] : &low.from[at]) = map->from[at];
    if (first_wanted(&low) == ANY_BYTE || first_wanted(&high) == ANY_BYTE) return impossible;
    Result first = deeper(permuter, permuter->sources, &low), second = deeper(permuter, permuter->sources, &high);
    bool folds = by_shifting(&(Permuter){0}, &high).cost == 1 &&
                 high.from[first_wanted(&high)] % BYTES - first_wanted(&high) == half;
    unsigned cost = first.cost + second.cost + 1 - folds;
    if (!permuter->builder) return (Result){cost, 0};
    Type type = lanes_of_bytes(0, 2 * half);
    Reg left = build_as_lanes(permuter->builder, first.reg, type);
    return (Result){
        cost, build_binary(permuter->builder, OP_WEAVE, left, build_as_lanes(permuter->builder, second.reg, type))};
}

static Result by_weaving_bytes(const Permuter *permuter, const Bytes *map) { return by_weaving(permuter, map, 1); }
static Result by_weaving_halves(const Permuter *permuter, const Bytes *map) { return by_weaving(permuter, map, 2); }

static Result by_selecting(const Permuter *permuter, const Bytes *map) {
    Builder *builder = permuter->builder;
    Bytes sides[2] = {nothing(), nothing()};
    int64_t bits = 0;
    EACH_WANTED (at, map) {
        bool is_other = map->from[at] / BYTES != map->from[first_wanted(map)] / BYTES;
        sides[is_other].from[at] = map->from[at];
        bits |= (int64_t)is_other << at;
    }
    if (!bits || permuter->depth) return impossible;
    Result first = deeper(permuter, permuter->sources, &sides[0]),
           other = deeper(permuter, permuter->sources, &sides[1]);
    if (!builder) return (Result){first.cost + other.cost + 3, 0};
    Reg mask = build_typed(builder, OP_BITS_MASK, type_vector(TYPE_I1, BYTES), build_word(builder, bits), 0, 0),
        taken = build_as_lanes(builder, other.reg, lanes_of_bytes(0, 1));
    return (Result){0, build_select(builder, mask, taken, build_as_lanes(builder, first.reg, lanes_of_bytes(0, 1)))};
}

/* Brings each word or double to its place, and then moves bytes within those. */
static Result by_placing(const Permuter *permuter, const Bytes *map, int size) {
    Bytes placed = nothing(), within = nothing();
    if (permuter->depth || moves_whole_lanes(map, size)) return impossible;
    EACH_WANTED (at, map) {
        int start = at - at % size, from = map->from[at] - map->from[at] % size;
        if (placed.from[start] != ANY_BYTE && placed.from[start] != from) return impossible;
        for (int byte = 0; byte < size; byte++) placed.from[start + byte] = (int16_t)(from + byte);
        within.from[at] = (int16_t)(start + map->from[at] % size);
    }
    Result first = by_registers(permuter, &placed);
    if (!permuter->builder && !first.cost) return impossible;
    Result second = deeper(permuter, &first.reg, &within);
    return (Result){first.cost + second.cost, second.reg};
}

static Result by_placing_words(const Permuter *permuter, const Bytes *map) { return by_placing(permuter, map, 4); }
static Result by_placing_doubles(const Permuter *permuter, const Bytes *map) { return by_placing(permuter, map, 8); }

/* ---- Through the stack ---- */

typedef struct {
    Reg address;
    MemoryFacts facts;
} Buffer;

static Buffer new_buffer(Builder *builder, uint32_t size) {
    Reg address = build_slot(builder, size, 8);
    return (Buffer){address,
                    {.object_kind = OBJECT_PRIVATE,
                     .object = reg_def(builder->function, address)->operands[1].index,
                     .has_offset = true,
                     .size = size,
                     .align = 8}};
}

static void store_at(Builder *builder, Opcode op, Reg value, Buffer buffer, uint32_t offset, uint32_t size) {
    build_store(builder, op, value, build_with(builder, OP_ADD, buffer.address, offset),
                memory_piece(&buffer.facts, offset, size));
}

/* Lanes that lie side by side in one source, into wider containers. */
static Result by_widening(const Permuter *permuter, const Bytes *map) {
    static const uint8_t shapes[][2] = {{1, 2}, {1, 4}, {2, 4}};
    for (size_t shape = 0; shape < COUNT_OF(shapes); shape++) {
        int size = shapes[shape][0], wide = shapes[shape][1], first = first_wanted(map),
            start = map->from[first] - first / wide * size - first % wide, length = BYTES / wide * size;
        bool fits = start >= 0 && start % size == 0 && start % BYTES + length <= BYTES;
        EACH_WANTED (at, map) fits &= at % wide < size && map->from[at] == start + at / wide * size + at % wide;
        if (!fits) continue;
        if (!permuter->builder) return (Result){3, 0};
        Buffer buffer = new_buffer(permuter->builder, BYTES);
        store_at(permuter->builder, OP_STORE, permuter->sources[start / BYTES], buffer, 0, BYTES);
        return (Result){3, build_load(permuter->builder, size == 1 ? OP_LOAD_U8 : OP_LOAD_U16, lanes_of_bytes(0, wide),
                                      build_with(permuter->builder, OP_ADD, buffer.address, start % BYTES),
                                      memory_piece(&buffer.facts, start % BYTES, length))};
    }
    return impossible;
}

/* The low parts of the lanes of whole sources, side by side. */
static Result by_narrowing(const Permuter *permuter, const Bytes *map) {
    static const uint8_t shapes[][2] = {{1, 2}, {1, 4}, {2, 4}};
    for (size_t shape = 0; shape < COUNT_OF(shapes); shape++) {
        int size = shapes[shape][0], wide = shapes[shape][1], length = BYTES / wide * size,
            starts[WORDS] = {ANY_BYTE, ANY_BYTE, ANY_BYTE, ANY_BYTE};
        bool fits = true;
        EACH_WANTED (at, map) {
            int start = map->from[at] - at % length / size * wide - at % size;
            fits &=
                start >= 0 && start % BYTES == 0 && (starts[at / length] == ANY_BYTE || starts[at / length] == start);
            starts[at / length] = start;
        }
        if (!fits) continue;
        if (!permuter->builder) return (Result){2 + wide / size, 0};
        Buffer buffer = new_buffer(permuter->builder, BYTES);
        for (int at = 0; at < wide / size; at++)
            if (starts[at] != ANY_BYTE)
                store_at(permuter->builder, size == 1 ? OP_STORE_8 : OP_STORE_16,
                         source_as(permuter, starts[at], lanes_of_bytes(0, wide)), buffer, at * length, length);
        return (Result){0, build_load(permuter->builder, OP_LOAD, lanes_of_bytes(0, 1), buffer.address, buffer.facts)};
    }
    return impossible;
}

/* One source moved up by a few bytes, with the top of another below it: a window that slides. */
static Result by_carrying(const Permuter *permuter, const Bytes *map) {
    Builder *builder = permuter->builder;
    int top = map->from[BYTES - 1], by = BYTES - 1 - top % BYTES, upper = top - top % BYTES,
        lower = map->from[0] + by - BYTES;
    bool fits = top != ANY_BYTE && by >= 1 && by < WORDS && lower >= 0 && lower % BYTES == 0;
    EACH_WANTED (at, map) fits &= map->from[at] == (at < by ? lower + BYTES : upper) + at - by;
    if (!fits || !builder) return fits ? (Result){4, 0} : impossible;
    Type words = lanes_of_bytes(0, 4);
    Reg word = reg_create(builder->function, TYPE_I32), result = reg_create(builder->function, words);
    build_insn(builder, OP_EXTRACT,
               OPERANDS(operand_def(word), operand_use(source_as(permuter, lower, words)),
                        operand_use(build_word(builder, WORDS - 1))));
    Reg carried = build_with(builder, OP_LSHR, word, 32 - 8 * by);
    build_named_intrinsic(builder, "llvm.arm.mve.vshlc",
                          OPERANDS(operand_def(reg_create(builder->function, TYPE_I32)), operand_def(result),
                                   operand_use(source_as(permuter, upper, words)), operand_use(carried),
                                   operand_use(build_word(builder, 8 * by))));
    return (Result){0, result};
}

/* The widest containers that each take one run of bytes from their start; and the size of that run. */
static int gathered_lanes(const Bytes *map, int *size) {
    for (int wide = 4; wide > 1; wide /= 2)
        for (*size = wide; *size; *size /= 2) {
            bool fits = moves_whole_lanes(map, *size);
            EACH_WANTED (at, map) fits &= at % wide < *size;
            if (fits) return wide;
        }
    return *size = 1;
}

static Result by_gathering(const Permuter *permuter, const Bytes *map) {
    Builder *builder = permuter->builder;
    int size, wide = gathered_lanes(map, &size), places[MOST_SOURCES] = {0}, count = 0;
    uint8_t offsets[BYTES] = {0};
    EACH_WANTED (at, map) {
        if (!places[map->from[at] / BYTES]) places[map->from[at] / BYTES] = ++count;
        offsets[at - at % wide] =
            (uint8_t)((places[map->from[at] / BYTES] - 1) * BYTES + map->from[at] % BYTES - at % wide);
    }
    if (!builder) return (Result){count + 3 + BYTES / wide / 2 + BYTES / wide / 4, 0};
    Buffer buffer = new_buffer(builder, count * BYTES);
    for (int source = 0; source < MOST_SOURCES; source++)
        if (places[source])
            store_at(builder, OP_STORE, permuter->sources[source], buffer, (places[source] - 1) * BYTES, BYTES);
    Type type = lanes_of_bytes(0, wide);
    Insn *gather =
        build_insn(builder, OP_GATHER,
                   OPERANDS(operand_def(reg_create(builder->function, type)), operand_use(buffer.address),
                            operand_use(build_as_lanes(builder, build_vector_constant(builder, offsets), type)),
                            operand_use(build_word(builder, 8 * size)), operand_use(build_word(builder, 0)),
                            operand_use(build_word(builder, 1))));
    gather->memory = arena_copy(builder->function->arena, &buffer.facts, sizeof buffer.facts);
    return (Result){0, insn_result(gather)};
}

/* A shift comes first, since the rules fold one into many of its readers. */
static Result cheapest(const Permuter *permuter, const Bytes *map) {
    static Result (*const methods[])(const Permuter *, const Bytes *) = {
        by_shifting,  by_reversing,     by_registers,      by_duplicating,   by_widening,
        by_narrowing, by_weaving_bytes, by_weaving_halves, by_placing_words, by_placing_doubles,
        by_selecting, by_carrying,      by_core_registers, by_gathering};
    size_t best = 0;
    unsigned least = IMPOSSIBLE;
    for (size_t at = 0; at < COUNT_OF(methods) && least > 1; at++) {
        unsigned cost = methods[at](&(Permuter){NULL, permuter->sources, permuter->depth}, map).cost;
        if (cost < least) best = at, least = cost;
    }
    return (Result){least, permuter->builder ? methods[best](permuter, map).reg : 0};
}

Reg thumb_permute(Builder *builder, const Reg *sources, const ByteMap *map) {
    Bytes bytes;
    memcpy(bytes.from, map->from, sizeof bytes.from);
    return cheapest(&(Permuter){builder, sources, 0}, &bytes).reg;
}
