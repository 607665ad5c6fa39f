/* Any bytes of one vector. `vrdelta` has a stage for each bit of a byte's index, from the lowest up, at which each byte
 * may take its neighbour's across that bit; `vdelta` goes from the highest down. One after the other they make a Benes
 * network, which does any permutation. Where bytes are repeated too, they are looked up. */
#include "lower/lowering.h"
#include "targets/hexagon/hexagon.h"

/* Each byte has just one path through one network. */
static bool route_once(const ByteMap *map, bool goes_up, uint8_t *controls) {
    unsigned size = map->size;
    memset(controls, 0, size);
    for (unsigned stage = 0; 1u << stage < size; stage++) {
        unsigned bit = 1u << stage, settled = goes_up ? 2 * bit - 1 : size - bit;
        ByteMap held = empty_byte_map(size);
        for (unsigned to = 0; to < size; to++) {
            int16_t from = map->from[to];
            if (from == ANY_BYTE) continue;
            unsigned place = (to & settled) | (from & ~settled);
            if (held.from[place] != ANY_BYTE && held.from[place] != from) return false;
            held.from[place] = from;
            controls[place] |= (from ^ to) & bit;
        }
    }
    return true;
}

/* Gives the places that want nothing the bytes that nobody wants. False if a byte is wanted twice. */
static bool complete(const ByteMap *map, uint8_t *goal) {
    unsigned size = map->size;
    bool is_taken[MAX_VECTOR_BYTES] = {0};
    for (unsigned to = 0; to < size; to++) {
        if (map->from[to] == ANY_BYTE) continue;
        if (is_taken[map->from[to]]) return false;
        is_taken[map->from[to]] = true;
        goal[map->from[to]] = to;
    }
    for (unsigned to = 0, from = 0; to < size; to++) {
        if (map->from[to] != ANY_BYTE) continue;
        while (is_taken[from]) from++;
        goal[from++] = to;
    }
    return true;
}

/* Neighbours across the bit must take different sides, both where they start and where they end. */
static void route_stage(uint8_t *goal, unsigned size, unsigned bit, uint8_t *first, uint8_t *last) {
    uint8_t origin[MAX_VECTOR_BYTES], side[MAX_VECTOR_BYTES], inner[MAX_VECTOR_BYTES];
    bool is_placed[MAX_VECTOR_BYTES] = {0};
    for (unsigned at = 0; at < size; at++) origin[goal[at]] = at;
    for (unsigned start = 0; start < size; start++)
        for (unsigned at = start; !is_placed[at]; at = origin[goal[at ^ bit] ^ bit]) {
            side[at] = 0, side[at ^ bit] = bit;
            is_placed[at] = is_placed[at ^ bit] = true;
        }
    for (unsigned at = 0; at < size; at++) {
        unsigned place = (at & ~bit) | side[at];
        first[place] |= place ^ at;
        last[goal[at]] |= (goal[at] & bit) ^ side[at];
        inner[place] = (goal[at] & ~bit) | side[at];
    }
    memcpy(goal, inner, size);
}

static Reg through_network(Builder *builder, const char *name, Reg value, const uint8_t *controls) {
    return builder ? hexagon_build_bytes(builder, name, value, build_vector_constant(builder, controls), 0) : 0;
}

/* A table has its first half in the even bytes, and each instruction covers one segment of it. */
static Reg look_up(Builder *builder, Reg source, const ByteMap *map, unsigned *cost) {
    unsigned size = map->size;
    uint8_t indices[MAX_VECTOR_BYTES] = {0};
    unsigned segments = 0;
    for (unsigned at = 0; at < size; at++) {
        if (map->from[at] == ANY_BYTE) continue;
        indices[at] = map->from[at] / 2 + map->from[at] % 2 * size / 2;
        segments |= 1u << indices[at] / TABLE_SEGMENT;
    }
    *cost = 1 + 3 * __builtin_popcount(segments);
    Reg result = 0, wanted = builder ? build_vector_constant(builder, indices) : 0;
    for (; builder && segments; segments &= segments - 1)
        result = hexagon_look_up_segment(builder, result, wanted, source, trailing_zeros(segments));
    return result;
}

Reg hexagon_look_up_segment(Builder *builder, Reg found, Reg indices, Reg source, unsigned segment) {
    if (!found) return hexagon_build_bytes(builder, "vlutvvb", indices, source, build_word(builder, segment));
    return insn_result(build_named_intrinsic(
        builder, "llvm.hexagon.V6.vlutvvb.oracc",
        OPERANDS(operand_def(reg_create(builder->function, byte_vector(builder->function))), operand_use(found),
                 operand_use(indices), operand_use(source), operand_use(build_word(builder, segment)))));
}

Reg hexagon_route(Builder *builder, Reg source, const ByteMap *map, unsigned *cost) {
    unsigned size = map->size;
    uint8_t first[MAX_VECTOR_BYTES], last[MAX_VECTOR_BYTES] = {0}, goal[MAX_VECTOR_BYTES];
    *cost = 4;
    if (route_once(map, true, first)) return through_network(builder, "vrdelta", source, first);
    if (route_once(map, false, first)) return through_network(builder, "vdelta", source, first);
    if (!complete(map, goal)) return look_up(builder, source, map, cost);
    *cost = 8;
    memset(first, 0, sizeof first);
    for (unsigned stage = 0; builder && 1u << stage < size; stage++) route_stage(goal, size, 1u << stage, first, last);
    return through_network(builder, "vdelta", through_network(builder, "vrdelta", source, first), last);
}
