/* Execution tests as lists of cases. A test file defines cases and no main().
 *
 * cases.c, which clang compiles, runs each case and prints a hash of the values that it gave.
 * `test/campaigns/run --cases` compares these lines with a native build's, and traces the first that differs. */
#ifndef CASES_H
#define CASES_H

#include "program.h"

/* Inputs are edge values: integers of a width from 1 to 64, with junk above that width, or these bit patterns. */
enum { FLOAT_INPUTS = -32, DOUBLE_INPUTS = -64 };

typedef uint64_t Operation(uint64_t a, uint64_t b, uint64_t c);

typedef struct {
    const char *name;
    void (*function)(void); /* an Operation, unless `operand_count` is 0 */
    int inputs;
    int operand_count;
} Case;

void record(uint64_t value);
void record_bytes(const volatile void *bytes, size_t size);
void record_real(double value);

/* Targets differ in the sign and payload of the NaNs that they make, so all NaNs give the same bits. */
uint64_t real_bits(double value);

/* These return their argument, out of the optimiser's sight. */
uint64_t opaque_wide(uint64_t value);
void *opaque_pointer(const volatile void *pointer);

/* Each case starts from the same seed, so it gives the same values when it runs alone. */
uint32_t random_word(void);
void fill_random(volatile void *bytes, size_t size);

#define REGISTER_CASE(name, function, inputs, operand_count)                                                           \
    __attribute__((section("cases"))) const Case case_##name = {#name, (void (*)(void))function, inputs, operand_count};

/* CASE(name) { ... } runs once, and calls record(). */
#define CASE(name)                                                                                                     \
    void run_##name(void);                                                                                             \
    REGISTER_CASE(name, run_##name, 0, 0)                                                                              \
    void run_##name(void)

/* The expression of the first `operand_count` of a, b and c, in a function of its own. */
#define TYPED_CASE(name, Result, Type, inputs, operand_count, decode, encode, ...)                                     \
    KERNEL Result test_##name(Type a, Type b, Type c) {                                                                \
        (void)b, (void)c;                                                                                              \
        return __VA_ARGS__;                                                                                            \
    }                                                                                                                  \
    uint64_t run_##name(uint64_t a, uint64_t b, uint64_t c) {                                                          \
        return encode(test_##name(decode(a), decode(b), decode(c)));                                                   \
    }                                                                                                                  \
    REGISTER_CASE(name, run_##name, inputs, operand_count)

#define INTEGER_CASE(name, Type, width, operand_count, ...)                                                            \
    TYPED_CASE(name, Type, Type, width, operand_count, (Type), (uint64_t), __VA_ARGS__)

#define FLOAT_FROM_BITS(bits) __builtin_bit_cast(float, (uint32_t)(bits))
#define DOUBLE_FROM_BITS(bits) __builtin_bit_cast(double, (uint64_t)(bits))

/* The expression for float and for double, with a result of the same type. */
#define REAL_CASES(name, operand_count, ...)                                                                           \
    TYPED_CASE(name##_float, float, float, FLOAT_INPUTS, operand_count, FLOAT_FROM_BITS, real_bits, __VA_ARGS__)       \
    TYPED_CASE(name##_double, double, double, DOUBLE_INPUTS, operand_count, DOUBLE_FROM_BITS, real_bits, __VA_ARGS__)

/* The same, with an integer result. */
#define REAL_TO_INTEGER_CASES(name, Result, operand_count, ...)                                                        \
    TYPED_CASE(name##_float, Result, float, FLOAT_INPUTS, operand_count, FLOAT_FROM_BITS, (uint64_t), __VA_ARGS__)     \
    TYPED_CASE(name##_double, Result, double, DOUBLE_INPUTS, operand_count, DOUBLE_FROM_BITS, (uint64_t), __VA_ARGS__)

#endif
