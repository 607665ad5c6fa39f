/* Thumb's registers and their classes. */
#include "targets/thumb/thumb.h"

// clang-format off
#define CORE(number, text, ...) [number] = {text, (number) - R0, 1, CLASS_WORD, __VA_ARGS__}
#define WORD(n) CORE(R0 + (n), "R" #n, .is_callee_saved = (n) >= 4 && (n) <= 11)
#define SINGLE(n) [S0 + (n)] = {"S" #n, 16 + (n), 1, CLASS_SINGLE, .is_callee_saved = (n) >= 16}
#define DOUBLE(n, low, high) SINGLE(low), SINGLE(high), \
    [D0 + (n)] = {"D" #n, 16 + (low), 2, CLASS_DOUBLE, {S0 + (low), S0 + (high)}, .is_callee_saved = (n) >= 8}

#define VECTOR_REGISTER(n) \
    [Q0 + (n)] = {"Q" #n, 16 + 4 * (n), 4, CLASS_VECTOR, {D0 + 2 * (n), D0 + 2 * (n) + 1}, .is_callee_saved = (n) >= 4}
#define TWO(n, next) \
    [TWO_FROM_Q0 + (n)] = {"Q" #n "_Q" #next, 16 + 4 * (n), 8, CLASS_TWO_VECTORS, \
                           {Q0 + (n), Q0 + (next)}, .is_reserved = false}
#define FOUR(n, text) \
    [FOUR_FROM_Q0 + (n)] = {text, 16 + 4 * (n), 16, CLASS_FOUR_VECTORS, \
                            {TWO_FROM_Q0 + (n), TWO_FROM_Q0 + (n) + 2}, .is_reserved = false}

/* A call changes LR, so it is not callee-saved; the frame saves it if anything writes it. */
const RegisterInfo thumb_registers[THUMB_REGISTER_COUNT] = {
    WORD(0), WORD(1), WORD(2), WORD(3), WORD(4), WORD(5), WORD(6), WORD(7), WORD(8), WORD(9), WORD(10), WORD(11), WORD(12),
    CORE(SP, "SP", .is_reserved = true), CORE(LR, "LR", .is_reserved = false), CORE(PC, "PC", .is_reserved = true),
    DOUBLE(0, 0, 1),    DOUBLE(1, 2, 3),    DOUBLE(2, 4, 5),    DOUBLE(3, 6, 7),
    DOUBLE(4, 8, 9),    DOUBLE(5, 10, 11),  DOUBLE(6, 12, 13),  DOUBLE(7, 14, 15),
    DOUBLE(8, 16, 17),  DOUBLE(9, 18, 19),  DOUBLE(10, 20, 21), DOUBLE(11, 22, 23),
    DOUBLE(12, 24, 25), DOUBLE(13, 26, 27), DOUBLE(14, 28, 29), DOUBLE(15, 30, 31),
    VECTOR_REGISTER(0), VECTOR_REGISTER(1), VECTOR_REGISTER(2), VECTOR_REGISTER(3),
    VECTOR_REGISTER(4), VECTOR_REGISTER(5), VECTOR_REGISTER(6), VECTOR_REGISTER(7),
    TWO(0, 1), TWO(1, 2), TWO(2, 3), TWO(3, 4), TWO(4, 5), TWO(5, 6), TWO(6, 7),
    FOUR(0, "Q0_Q1_Q2_Q3"), FOUR(1, "Q1_Q2_Q3_Q4"), FOUR(2, "Q2_Q3_Q4_Q5"), FOUR(3, "Q3_Q4_Q5_Q6"), FOUR(4, "Q4_Q5_Q6_Q7"),
    [P0] = {.name = "VPR", .first_unit = 50, .unit_count = 1, .register_class = CLASS_MASK},
    [FLAGS] = {.name = "CPSR", .first_unit = 48, .unit_count = 1},
    [FLOAT_FLAGS] = {.name = "FPSCR_NZCV", .first_unit = 49, .unit_count = 1},
    [ZR] = {.name = "ZR", .register_class = CLASS_WORD, .is_reserved = true},
};

const RegisterClass thumb_classes[THUMB_CLASS_COUNT] = {
    [CLASS_WORD] = {"word", (const uint8_t[]){RUN4(R0), R12, RUN4(R0 + 4), LR, RUN4(R0 + 8), 0},
                    .unit_count = 1, .spill_bytes = 4, .load = t2LDRi12, .store = t2STRi12},
    [CLASS_SINGLE] = {"single", (const uint8_t[]){RUN16(S0), RUN16(S0 + 16), 0},
                      .unit_count = 1, .bank = 1, .spill_bytes = 4, .load = VLDRS, .store = VSTRS},
    [CLASS_DOUBLE] = {"double", (const uint8_t[]){RUN16(D0), 0},
                      .unit_count = 2, .bank = 1, .spill_bytes = 8, .load = VLDRD, .store = VSTRD},
    [CLASS_VECTOR] = {"vector", (const uint8_t[]){RUN8(Q0), 0},
                      .unit_count = 4, .bank = 1, .spill_bytes = 16, .load = MVE_VLDRWU32, .store = MVE_VSTRWU32},
    [CLASS_TWO_VECTORS] = {"two vectors", (const uint8_t[]){TWO_FROM_Q0, TWO_FROM_Q0 + 2, TWO_FROM_Q0 + 4, TWO_FROM_Q0 + 6,
                                                            TWO_FROM_Q0 + 1, TWO_FROM_Q0 + 3, TWO_FROM_Q0 + 5, 0},
                           .unit_count = 8, .bank = 1, .spill_bytes = 32},
    [CLASS_FOUR_VECTORS] = {"four vectors", (const uint8_t[]){FOUR_FROM_Q0, FOUR_FROM_Q0 + 4, FOUR_FROM_Q0 + 1,
                                                              FOUR_FROM_Q0 + 2, FOUR_FROM_Q0 + 3, 0},
                            .unit_count = 16, .bank = 1, .spill_bytes = 64},
    [CLASS_MASK] = {"predicate", (const uint8_t[]){P0, 0},
                    .unit_count = 1, .bank = 2, .carrier = CLASS_WORD, .spill_bytes = 4},
};
// clang-format on
