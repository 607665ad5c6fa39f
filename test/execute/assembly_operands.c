// Alternatives, wide and indirect operands, the frame's registers, low registers and far literals.
// RUN: %run --cases %s --lane hexagon --lane thumb --lane mve --levels 0:0,2:0,2:2
// RUN: %run --cases %s --via-assembly
// flags: -fno-omit-frame-pointer
#include "cases.h"

#include "Inputs/pick.h"

// clang-format off
typedef int Quad __attribute__((vector_size(16)));
typedef struct { int words[30]; } Big;
typedef struct { int first, second; } Pair;
typedef struct { char bytes[3]; } Odd;
typedef struct { int words[4]; } Four;

#define KEEP_CASE(name, Type, ...)                                                                                     \
    KERNEL void keep_##name(Type *value) { PICK(__asm__ volatile("" : __VA_ARGS__), __asm__ volatile("" : __VA_ARGS__), (void)value); } \
    CASE(name) {                                                                                                       \
        Type value;                                                                                                    \
        fill_random(&value, sizeof value);                                                                             \
        keep_##name(&value);                                                                                           \
        record_bytes(&value, sizeof value);                                                                            \
    }
#define KEEP_CASES(Type)                                                                                               \
    KEEP_CASE(changed_##Type, Type, "+r,m"(*value) : : "memory")                                                       \
    KEEP_CASE(memory_first_##Type, Type, "+m,r"(*value))                                                               \
    KEEP_CASE(general_##Type, Type, "+g"(*value))                                                                      \
    KEEP_CASE(read_##Type, Type, : "r,m"(*value), "g,g"(*value))                                                       \
    KEEP_CASE(anything_##Type, Type, : "X"(*value))
KEEP_CASES(Quad) KEEP_CASES(Big) KEEP_CASES(Pair) KEEP_CASES(Odd) KEEP_CASES(Four) KEEP_CASES(char) KEEP_CASES(double)
KEEP_CASE(four_words, Quad, "+r"(*value))
KEEP_CASE(pair_of_words, Pair, "+r"(*value))

// The text names the first of a wide operand's registers.
CASE(first_word) {
    Quad lanes = {opaque(1), 2, 3, opaque(4)};
    PICK(__asm__("add %0, #5" : "+r"(lanes)), __asm__("%0 = add(%0, #5)" : "+r"(lanes)), lanes[0] += 5);
    record_bytes(&lanes, sizeof lanes);
}

// The array makes the frame need its base register too.
INTEGER_CASE(frame_registers, uint32_t, 32, 2, ({
    volatile uint32_t kept[opaque(2)], fixed = b;
    kept[1] = a;
    PICK(__asm__ volatile("uxth r7, %1\nmov r6, r7\nmla %0, r6, r7, %0" : "+r"(a) : "r"(b) : "r6", "r7"),
         __asm__ volatile("r30 = zxth(%1)\nr27 = r30\n%0 += mpyi(r27, r30)" : "+r"(a) : "r"(b) : "r27", "r30"),
         a += (b & 0xffff) * (b & 0xffff));
    a + kept[1] + fixed + opaque(1);
}))

// Linux's system calls take their number so.
INTEGER_CASE(operand_in_frame_pointer, uint32_t, 32, 2, ({
    PICK(register uint32_t bound __asm__("r7") = a; __asm__ volatile("add r7, %1" : "+r"(bound) : "r"(b)),
         register uint32_t bound __asm__("r30") = a; __asm__ volatile("r30 = add(r30, %1)" : "+r"(bound) : "r"(b)),
         uint32_t bound = a + b);
    uint32_t result = bound;
    result + opaque(1);
}))

KERNEL uint32_t leaves_early(uint32_t value) {
    volatile uint32_t kept[opaque(2)];
    kept[1] = 40;
    PICK(__asm__ goto("mov r6, %0\nmov r7, #0\ncmp r6, r7\nbeq %l1" : : "r"(value) : "r6", "r7" : zero),
         __asm__ goto("r27 = %0\nr30 = #0\np0 = cmp.eq(r27, r30)\nif (p0) jump %l1" : : "r"(value) : "r27", "r30", "p0" : zero),
         if (!value) goto zero);
    return kept[1] + opaque(1);
zero:
    return kept[1] + opaque(2);
}
CASE(leaves_early) { record(leaves_early(opaque(0))), record(leaves_early(opaque(9))); }

// cbz takes only r0 to r7, though the constraint does not say so, and many other values are alive.
INTEGER_CASE(low_registers, uint32_t, 32, 3, ({
    uint32_t d = a * b, e = b * c, f = a * c, g = d ^ c, h = e ^ a, result = 7;
    PICK(__asm__("cbz %7, 1f\nadds.n %0, %0, %8\n1:" : "+r"(result) : "r"(d), "r"(e), "r"(f), "r"(g), "r"(h), "r"(c), "r"(a + 1), "r"(b + 1) : "cc"),
         result += a + 1 ? b + 1 : 0, result += a + 1 ? b + 1 : 0);
    result + d + e + f + g + h;
}))

INTEGER_CASE(far_literal, uint32_t, 32, 1, ({
    uint32_t literal = 0xe0012345;
    PICK(__asm__ volatile("ldr %0, =0xe0012345" : "=r"(literal)); __asm__ volatile(".rept 2500\nnop\n.endr"), , );
    literal ^ a;
}))
// clang-format on
