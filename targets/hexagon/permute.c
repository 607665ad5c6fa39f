/* Permutes bytes in HVX registers. Each method is first asked what it would cost, and the cheapest is then built. An
 * instruction that any unit can do costs 1, and one that needs the permute unit 2 or more. */
#include "lower/lowering.h"
#include "targets/hexagon/hexagon.h"

enum { IMPOSSIBLE = 1 << 20, MOST_STEPS = 3 };

typedef struct {
    Builder *builder; /* NULL while only costs are wanted */
    const Reg *sources;
    unsigned steps; /* how many more exchanges may be tried on top of one another */
} Permuter;

typedef struct {
    unsigned cost;
    Reg reg;
} Result;

static const Result impossible = {IMPOSSIBLE, 0};

#define EACH_WANTED(at, map)                                                                                           \
    for (int at = 0; at < (map)->size; at++)                                                                           \
        if ((map)->from[at] != ANY_BYTE)

static int first_wanted(const ByteMap *map) {
    EACH_WANTED (at, map) return at;
    return ANY_BYTE;
}

static Reg source_of(const Permuter *permuter, const ByteMap *map, int byte) {
    return permuter->sources[byte / map->size];
}

/* A run of bytes from two sources laid end to end, or round one. */
static Result by_aligning(const Permuter *permuter, const ByteMap *map) {
    int first = first_wanted(map), amount = (map->from[first] - first) & (map->size - 1),
        starts[2] = {ANY_BYTE, ANY_BYTE};
    EACH_WANTED (at, map) {
        int *start = &starts[at + amount >= map->size], own = map->from[at] - (at + amount) % map->size;
        if (own < 0 || own % map->size || (*start != ANY_BYTE && *start != own)) return impossible;
        *start = own;
    }
    if (!permuter->builder) return (Result){amount ? 2 : 0, 0};
    Reg low = source_of(permuter, map, starts[starts[0] == ANY_BYTE]),
        high = source_of(permuter, map, starts[starts[1] != ANY_BYTE]);
    if (!amount) return (Result){0, low};
    bool is_leftwards = amount > map->size - 8;
    const char *name = is_leftwards ? "vlalignbi" : amount < 8 ? "valignbi" : "valignb";
    return (Result){2, hexagon_build_bytes(permuter->builder, name, high, low,
                                           build_word(permuter->builder, is_leftwards ? map->size - amount : amount))};
}

/* The rules know the upper half of a lane by this shift. */
static Result by_shifting(const Permuter *permuter, const ByteMap *map) {
    int first = first_wanted(map), offset = map->from[first] - first, down = offset % map->size;
    if (offset < 0 || (down != 1 && down != 2)) return impossible;
    EACH_WANTED (at, map)
        if (map->from[at] - at != offset || at & down) return impossible;
    if (!permuter->builder) return (Result){1, 0};
    return (Result){
        1, build_with(permuter->builder, OP_LSHR,
                      build_as_lanes(permuter->builder, source_of(permuter, map, offset), type_integer(16 * down)),
                      8 * down)};
}

/* ---- Exchanges: `vshuff` and `vdeal` swap some bits of a byte's index, in turn, with the one that picks the register ---- */

typedef struct {
    uint8_t bits, size; /* the second is of a register */
    bool goes_up;       /* from the lowest bit, as `vshuff` does */
    bool is_high;
} Exchange;

/* Which byte of the two inputs, laid end to end, a byte of the result comes from. */
static int origin_of(Exchange exchange, int at) {
    int half = exchange.is_high;
    for (unsigned bits = exchange.bits; bits;) {
        int bit = 1 << (exchange.goes_up ? bit_length(bits) - 1 : trailing_zeros(bits)), was_set = !!(at & bit);
        at = (at & ~bit) | half * bit;
        half = was_set;
        bits &= ~bit;
    }
    return half * exchange.size + at;
}

static bool is_weave(Exchange exchange) { return exchange.bits <= 2; }
static bool is_pack(Exchange exchange) { return !exchange.goes_up && exchange.bits >= exchange.size - 2; }
static unsigned cost_of(Exchange exchange) { return is_weave(exchange) ? 1 : is_pack(exchange) ? 2 : 3; }

static Reg build_exchange(Builder *builder, Exchange exchange, Reg low, Reg high) {
    static const char *const packs[2][2] = {{"vpackeh", "vpackoh"}, {"vpackeb", "vpackob"}};
    if (is_pack(exchange))
        return hexagon_build_bytes(builder, packs[exchange.bits % 2][exchange.is_high], high, low, 0);
    if (is_weave(exchange)) {
        Type element = type_integer(16 * exchange.bits);
        low = build_with(builder, OP_LSHR, build_as_lanes(builder, low, element), 8 * exchange.bits * exchange.is_high);
        return build_binary(
            builder, OP_WEAVE, low,
            build_with(builder, OP_LSHR, build_as_lanes(builder, high, element), 8 * exchange.bits * exchange.is_high));
    }
    Reg pair =
        hexagon_build_hvx(builder, exchange.goes_up ? "vshuffvdd" : "vdealvdd", type_vector(TYPE_I8, 2 * exchange.size),
                          high, low, build_word(builder, exchange.bits));
    return hexagon_build_bytes(builder, exchange.is_high ? "hi" : "lo", pair, 0, 0);
}

static Result regular(const Permuter *permuter, const ByteMap *map, unsigned limit);

/* Finds the two inputs in their turn. One that is not needed is the other again. */
static Result by_exchange(const Permuter *permuter, const ByteMap *map, Exchange exchange, unsigned limit) {
    ByteMap inputs[2] = {empty_byte_map(map->size), empty_byte_map(map->size)};
    EACH_WANTED (at, map)
        inputs[origin_of(exchange, at) / map->size].from[origin_of(exchange, at) % map->size] = map->from[at];
    Result found[2] = {0};
    unsigned cost = cost_of(exchange);
    for (unsigned side = 0; side < 2 && cost < limit; side++) {
        if (first_wanted(&inputs[side]) == ANY_BYTE) continue;
        found[side] = regular(&(Permuter){permuter->builder, permuter->sources, permuter->steps - 1}, &inputs[side],
                              limit - cost);
        cost += found[side].cost;
    }
    if (!permuter->builder) return (Result){cost, 0};
    return (Result){cost,
                    build_exchange(permuter->builder, exchange, found[!found[0].reg].reg, found[!!found[1].reg].reg)};
}

static bool takes_whole_sources(const ByteMap *map, Exchange exchange) {
    int starts[2] = {ANY_BYTE, ANY_BYTE};
    EACH_WANTED (at, map) {
        int origin = origin_of(exchange, at), start = map->from[at] - origin % map->size,
            *known = &starts[origin / map->size];
        if (start < 0 || start % map->size || (*known != ANY_BYTE && *known != start)) return false;
        *known = start;
    }
    return true;
}

/* The bits in which a byte's place differs from its place in its source. An exchange changes only its own. */
static unsigned moved_bits(const ByteMap *map) {
    unsigned moved = 0;
    EACH_WANTED (at, map) moved |= (unsigned)(at ^ map->from[at]) % map->size;
    return moved;
}

/* Whether each bit of a byte's source might follow from one bit of its place, as it does after any exchanges. */
static bool is_regular(const ByteMap *map) {
    int first = first_wanted(map);
    for (int bit = 1; bit < map->size; bit *= 2) {
        unsigned follows = 2 * map->size - 1;
        EACH_WANTED (at, map) follows &= (map->from[at] ^ map->from[first]) & bit ? at ^ first : ~(at ^ first);
        if (!follows) return false;
    }
    return true;
}

/* Weaves, and deals and shuffles of whole lanes, are the only exchanges that are tried on top of others. */
static bool is_common(Exchange exchange) {
    return is_weave(exchange) ? exchange.goes_up
                              : exchange.bits >= exchange.size - 4 && exchange.bits != exchange.size - 3;
}

typedef struct {
    ByteMap map;
    unsigned steps, limit, cost;
    Exchange best; /* to end with; it has no bits if none stays below the limit */
} Search;

static Search search(const ByteMap *map, unsigned steps, unsigned limit) {
    Search found = {*map, steps, limit, limit, {0}};
    unsigned moved = moved_bits(map);
    for (unsigned deep = 0; deep < 1u + (steps > 1); deep++)
        for (unsigned choice = 4; choice < 4u * map->size; choice++) {
            Exchange exchange = {choice / 4, map->size, !(choice & 2), choice & 1};
            if (cost_of(exchange) + deep >= found.cost ||
                !(deep ? is_common(exchange) : !(moved & ~exchange.bits) && takes_whole_sources(map, exchange)))
                continue;
            unsigned cost =
                deep ? by_exchange(&(Permuter){.steps = steps}, map, exchange, found.cost).cost : cost_of(exchange);
            if (cost < found.cost) found.best = exchange, found.cost = cost;
        }
    return found;
}

/* The same few maps come again and again, in each shape of each loop that is rehearsed. */
static Search remembered_search(const ByteMap *map, unsigned steps, unsigned limit) {
    static _Thread_local Search memory[128];
    if (steps == 1) return search(map, steps, limit);
    uint64_t key = key_of_pair(steps, limit);
    for (int at = 0; at < map->size; at++) key = hash_mix(key, (uint64_t)map->from[at]);
    Search *kept = &memory[key % COUNT_OF(memory)];
    if (kept->steps != steps || kept->limit != limit || memcmp(&kept->map, map, sizeof *map) != 0)
        *kept = search(map, steps, limit);
    return *kept;
}

/* The cheapest way by shifts, alignments and exchanges alone, if it costs less than the limit. */
static Result regular(const Permuter *permuter, const ByteMap *map, unsigned limit) {
    Permuter asking = {NULL, permuter->sources, permuter->steps};
    unsigned aligning = by_aligning(&asking, map).cost;
    if (aligning && by_shifting(&asking, map).cost < limit) return by_shifting(permuter, map);
    if (aligning < limit) return by_aligning(permuter, map);
    if (!permuter->steps || !is_regular(map)) return impossible;
    Search found = remembered_search(map, permuter->steps, limit);
    if (!found.best.bits) return impossible;
    return permuter->builder ? by_exchange(permuter, map, found.best, found.cost + 1) : (Result){found.cost, 0};
}

/* ---- Anything else ---- */

static Result cheapest(const Permuter *permuter, const ByteMap *map);

/* Takes `other` where that map wants a byte. */
static Reg blend(Builder *builder, Reg first, Reg other, const ByteMap *wanted) {
    uint8_t bytes[MAX_VECTOR_BYTES] = {0};
    EACH_WANTED (at, wanted) bytes[at] = 0xff;
    Reg mask = build_with(builder, OP_NE, build_as_lanes(builder, build_vector_constant(builder, bytes), TYPE_I8), 0);
    other = build_as_lanes(builder, other, TYPE_I8);
    return build_select(builder, mask, other, build_as_lanes(builder, first, TYPE_I8));
}

/* The bytes of the first source and those of the others are found apart. */
static Result by_blending(const Permuter *permuter, const ByteMap *map) {
    ByteMap sides[2] = {empty_byte_map(map->size), empty_byte_map(map->size)};
    int source = map->from[first_wanted(map)] / map->size;
    EACH_WANTED (at, map) sides[map->from[at] / map->size != source].from[at] = map->from[at];
    if (first_wanted(&sides[1]) == ANY_BYTE) return impossible;
    Result first = cheapest(permuter, &sides[0]), other = cheapest(permuter, &sides[1]);
    return (Result){first.cost + other.cost + 2,
                    permuter->builder ? blend(permuter->builder, first.reg, other.reg, &sides[1]) : 0};
}

/* If no two sources have a wanted byte in the same place, they are blended first and routed as one. */
static Result by_routing(const Permuter *permuter, const ByteMap *map) {
    ByteMap blended = empty_byte_map(map->size), within = empty_byte_map(map->size);
    EACH_WANTED (at, map) {
        int place = map->from[at] % map->size;
        if (blended.from[place] != ANY_BYTE && blended.from[place] != map->from[at]) return impossible;
        blended.from[place] = map->from[at];
        within.from[at] = (int16_t)place;
    }
    Result source = by_aligning(permuter, &blended), routed;
    if (source.cost) source = by_blending(&(Permuter){permuter->builder, permuter->sources, 0}, &blended);
    if (!by_aligning(&(Permuter){0}, &within).cost) return source;
    routed.reg = hexagon_route(permuter->builder, source.reg, &within, &routed.cost);
    return (Result){source.cost + routed.cost, routed.reg};
}

/* Blending is tried last, and only if nothing else will do, which keeps the search linear in the sources. */
static Result cheapest(const Permuter *permuter, const ByteMap *map) {
    enum { WORST_REGULAR = 16 };
    Permuter asking = {NULL, permuter->sources, permuter->steps};
    if (!by_aligning(&asking, map).cost) return by_aligning(permuter, map);
    bool is_in_place = true;
    EACH_WANTED (at, map) is_in_place &= map->from[at] % map->size == at;
    unsigned routing = is_in_place ? IMPOSSIBLE : by_routing(&asking, map).cost,
             limit = MIN(routing + 1, is_in_place ? 3 : WORST_REGULAR);
    if (regular(&asking, map, limit).cost < limit) return regular(permuter, map, limit);
    return routing < IMPOSSIBLE ? by_routing(permuter, map) : by_blending(permuter, map);
}

Reg hexagon_permute(Builder *builder, const Reg *sources, const ByteMap *map) {
    return cheapest(&(Permuter){builder, sources, MOST_STEPS}, map).reg;
}
