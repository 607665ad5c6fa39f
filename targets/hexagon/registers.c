/* Hexagon's registers and their classes. */
#include "targets/hexagon/hexagon.h"

// clang-format off
#define SAVED(n) .is_callee_saved = (n) >= 16 && (n) <= 27, .is_reserved = (n) == 29 || (n) == 30
#define WORD(n) [R0 + (n)] = {"R" #n, n, 1, CLASS_WORD, SAVED(n)}
#define PAIR(n, low, high) WORD(low), WORD(high), [D0 + (n)] = {"D" #n, low, 2, CLASS_PAIR, {R0 + (low), R0 + (high)}, SAVED(low)}
#define PREDICATE(n) [P0 + (n)] = {.name = "P" #n, .first_unit = 32 + (n), .unit_count = 1, .register_class = CLASS_PREDICATE}

#define VECTOR_REGISTER(n) [V0 + (n)] = {.name = "V" #n, .first_unit = 42 + (n), .unit_count = 1, .register_class = CLASS_VECTOR}
#define VECTORS(n, low, high) VECTOR_REGISTER(low), VECTOR_REGISTER(high), \
    [W0 + (n)] = {"W" #n, 42 + (low), 2, CLASS_VECTOR_PAIR, {V0 + (low), V0 + (high)}, .is_reserved = false}
#define MASK(n) [Q0 + (n)] = {.name = "Q" #n, .first_unit = 74 + (n), .unit_count = 1, .register_class = CLASS_MASK}

const RegisterInfo hexagon_registers[HEXAGON_REGISTER_COUNT] = {
    PAIR(0, 0, 1),    PAIR(1, 2, 3),    PAIR(2, 4, 5),    PAIR(3, 6, 7),
    PAIR(4, 8, 9),    PAIR(5, 10, 11),  PAIR(6, 12, 13),  PAIR(7, 14, 15),
    PAIR(8, 16, 17),  PAIR(9, 18, 19),  PAIR(10, 20, 21), PAIR(11, 22, 23),
    PAIR(12, 24, 25), PAIR(13, 26, 27), PAIR(14, 28, 29), PAIR(15, 30, 31),
    PREDICATE(0), PREDICATE(1), PREDICATE(2), PREDICATE(3),
    [LC0] = {.name = "LC0", .first_unit = 36, .unit_count = 1},
    [LC1] = {.name = "LC1", .first_unit = 37, .unit_count = 1},
    [M0] = {.name = "M0", .first_unit = 38, .unit_count = 1},
    [M1] = {.name = "M1", .first_unit = 39, .unit_count = 1},
    [CS0] = {.name = "CS0", .first_unit = 40, .unit_count = 1},
    [UGP] = {.name = "UGP", .first_unit = 41, .unit_count = 1, .is_reserved = true},
    VECTORS(0, 0, 1),    VECTORS(1, 2, 3),    VECTORS(2, 4, 5),    VECTORS(3, 6, 7),
    VECTORS(4, 8, 9),    VECTORS(5, 10, 11),  VECTORS(6, 12, 13),  VECTORS(7, 14, 15),
    VECTORS(8, 16, 17),  VECTORS(9, 18, 19),  VECTORS(10, 20, 21), VECTORS(11, 22, 23),
    VECTORS(12, 24, 25), VECTORS(13, 26, 27), VECTORS(14, 28, 29), VECTORS(15, 30, 31),
    MASK(0), MASK(1), MASK(2), MASK(3),
    [VTMP] = {.name = "VTMP", .is_reserved = true},
};

const RegisterClass hexagon_classes[HEXAGON_CLASS_COUNT] = {
    [CLASS_WORD] = {"word", (const uint8_t[]){RUN8(R0), RUN8(R0 + 8), R28, RUN8(R0 + 16), RUN4(R0 + 24), 0},
                    .unit_count = 1, .spill_bytes = 4, .load = L2_loadri_io, .store = S2_storeri_io},
    [CLASS_PAIR] = {"pair", (const uint8_t[]){RUN8(D0), RUN4(D0 + 8), D0 + 12, D0 + 13, 0},
                    .unit_count = 2, .spill_bytes = 8, .load = L2_loadrd_io, .store = S2_storerd_io},
    [CLASS_PREDICATE] = {"predicate", (const uint8_t[]){RUN4(P0), 0},
                         .unit_count = 1, .bank = 1, .carrier = CLASS_WORD, .spill_bytes = 4},
    [CLASS_VECTOR] = {"vector", (const uint8_t[]){RUN16(V0), RUN16(V0 + 16), 0},
                      .unit_count = 1, .bank = 2, .spill_bytes = LONG_VECTOR_BYTES, .load = V6_vL32b_ai, .store = V6_vS32b_ai},
    [CLASS_VECTOR_PAIR] = {"vector pair", (const uint8_t[]){RUN16(W0), 0},
                           .unit_count = 2, .bank = 2, .spill_bytes = 2 * LONG_VECTOR_BYTES},
    [CLASS_MASK] = {"vector predicate", (const uint8_t[]){RUN4(Q0), 0},
                    .unit_count = 1, .bank = 3, .carrier = CLASS_VECTOR, .spill_bytes = LONG_VECTOR_BYTES},
};
// clang-format on
