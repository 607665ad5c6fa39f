// Inline assembly: constraints, modifiers, ties, clobbers and size. The native build runs the C beside each statement.
// RUN: %cases %s
// RUN: %run --cases %s --via-assembly
#include "cases.h"

#include "Inputs/pick.h"

// clang-format off
INTEGER_CASE(inputs, uint32_t, 32, 2, ({
    uint32_t result;
    PICK(__asm__("sub %0, %1, %2; add %0, %0, %3" : "=r"(result) : "r"(a), "l"(b), "I"(7)),
         __asm__("%0 = sub(%1, %2); %0 = add(%0, #%3)" : "=r"(result) : "r"(a), "r"(b), "i"(7)),
         result = a - b + 7);
    result;
}))

// The same value is read again after the early result and the tied one are written.
INTEGER_CASE(early_and_tied, uint32_t, 32, 2, ({
    uint32_t early, tied = a;
    PICK(__asm__("mov %0, #1; add %1, %1, %3; add %0, %0, %2" : "=&r"(early), "+&r"(tied) : "r"(a), "r"(b)),
         __asm__("%0 = #1; %1 = add(%1, %3); %0 = add(%0, %2)" : "=&r"(early), "+&r"(tied) : "r"(a), "r"(b)),
         (early = 1 + a, tied += b));
    early * 3 + tied;
}))

INTEGER_CASE(named_registers, uint32_t, 32, 2, ({
    PICK(register uint32_t first __asm__("r5") = a; register uint32_t second __asm__("r0") = b;
         __asm__("eor r5, r5, r0" : "+r"(first) : "r"(second)),
         register uint32_t first __asm__("r17") = a; register uint32_t second __asm__("r0") = b;
         __asm__("r17 = xor(r17, r0)" : "+r"(first) : "r"(second)),
         uint32_t first = a ^ b);
    first + a;
}))

// Hexagon's "a" is a modifier register, and nothing else can step an address.
INTEGER_CASE(modifier_register, uint32_t, 32, 1, ({
    uint32_t words[4] = {a}, *place = words, step = 4 * (a & 3), first;
    PICK((first = *place, place += step / 4),
         __asm__("%0 = memw(%1++%2)" : "=&r"(first), "+r"(place) : "a"(step), "m"(words)),
         (first = *place, place += step / 4));
    first + (uint32_t)(place - words);
}))

INTEGER_CASE(memory, uint32_t, 32, 1, ({
    uint32_t from = a, to, scratch;
    PICK(__asm__("ldr %1, %2; str %1, %0" : "=m"(to), "=&r"(scratch) : "m"(from)),
         __asm__("%1 = memw(%2); memw(%0) = %1" : "=m"(to), "=&r"(scratch) : "m"(from)),
         to = scratch = from);
    to + scratch;
}))

// clang passes this output by address, and yet ties an input to it.
INTEGER_CASE(register_or_memory, uint32_t, 32, 2, ({
    __asm__("" : "+g"(a));
    a - b;
}))

// A narrow input is zero-extended, and a constant that does not fit takes the register that it may.
INTEGER_CASE(constants, uint32_t, 32, 1, ({
    PICK(__asm__("add %0, %0, %1; add %0, %0, %2" : "+&r"(a) : "r"((uint8_t)200), "Ir"(0x12345678)),
         __asm__("%0 += add(%1, %2)" : "+&r"(a) : "r"((uint8_t)200), "r"(0x12345678)),
         a += 200 + 0x12345678);
    a;
}))

INTEGER_CASE(pairs, uint64_t, 64, 1, ({
    uint64_t result = a << 32 | a >> 32;
    PICK((void)0, __asm__("%0 = combine(%L1, %H1)" : "=r"(result) : "r"(a)), (void)0);
    result;
}))

TYPED_CASE(floats, float, float, FLOAT_INPUTS, 2, FLOAT_FROM_BITS, real_bits, ({
    float result;
    PICK(__asm__("vadd.f32 %0, %1, %2" : "=t"(result) : "t"(a), "t"(b)),
         __asm__("%0 = sfadd(%1, %2)" : "=r"(result) : "r"(a), "r"(b)),
         result = a + b);
    result;
}))

// A loop's counter, the return address, the flags and the caller's registers all survive.
INTEGER_CASE(clobbers, uint32_t, 32, 2, ({
    for (uint32_t trips = b % 8; trips; trips--) {
        PICK(__asm__ volatile("movs r4, #0; mov lr, r4; mov r0, r4; vmov s16, r4" ::: "r0", "r4", "lr", "cc", "q4"),
             __asm__ volatile("r31 = #0; r17:16 = #0; r0 = #0; lc0 = r0; p0 = r0" ::: "r0", "r17:16", "r31", "lc0", "p0"),
             (void)0);
        a = a * 5 + trips;
    }
    a;
}))

// The second comparison cannot reuse the floating-point flags of the first.
REAL_TO_INTEGER_CASES(float_flags, int, 2, ({
    volatile int is_greater = a > b;
    PICK(__asm__ volatile("vcmp.f32 %0, #0" :: "t"(-1.0f) : "cc"), (void)0, (void)0);
    2 * is_greater + (a >= b);
}))

// Some intrinsics are statements of assembly.
REAL_TO_INTEGER_CASES(float_status, int, 2, ({
    PICK(uint32_t status = __builtin_arm_get_fpscr() & 0x0fffffff, (void)0, (void)0);
    volatile int is_greater = a > b;
    PICK(__builtin_arm_set_fpscr(status), (void)0, (void)0);
    2 * is_greater + (a == b);
}))

// Branches must reach past what a directive adds.
INTEGER_CASE(long_statement, uint32_t, 32, 2, ({
    if (a > b)
        PICK(__asm__ volatile("b 1f; .space 3000 @ note: padding\n 1: add %0, %0, #1" : "+r"(a)),
             __asm__ volatile("jump 1f\n .space 70000\n 1: %0 = add(%0, #1)" : "+r"(a)),
             a++);
    a;
}))

PICK(__asm__(".data; .p2align 2; .globl from_module; from_module: .word 42; .text"); extern int from_module,
     __asm__(".data\n .p2align 2\n .globl from_module\n from_module: .word 42\n .text"); extern int from_module,
     int from_module = 42);
// clang-format on

CASE(module_level) { record(*(int *)opaque_pointer(&from_module)); }
