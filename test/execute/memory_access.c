// Loads and stores: addressing modes, far offsets, and volatile, under-aligned and bit-field accesses.
// RUN: %cases %s
// RUN: %run --cases --via-assembly %s
// flags: -fno-strict-aliasing
#include "cases.h"

static ALIGNED(8) uint8_t arena[96];

#define EACH_TYPE(LIST)                                                                                                \
    LIST(s8, int8_t)                                                                                                   \
    LIST(u8, uint8_t)                                                                                                  \
    LIST(s16, int16_t)                                                                                                 \
    LIST(u16, uint16_t)                                                                                                \
    LIST(s32, int32_t)                                                                                                 \
    LIST(u32, uint32_t)                                                                                                \
    LIST(s64, int64_t)                                                                                                 \
    LIST(float, float)                                                                                                 \
    LIST(double, double)

// Floating-point types get a value that converts back to an integer.
#define VALUE(T) ((T)((T)0.5 ? (int64_t)(int16_t)random_word() : (int64_t)(random_word() * 0x123456789u)))

// The meter ends the run on a misaligned access that Hexagon hardware would fault on.
#define UNDER_ALIGNED(name, T, alignment, qualifier)                                                                   \
    typedef struct __attribute__((packed, aligned(alignment))) {                                                       \
        qualifier T value;                                                                                             \
    } name##_Box;                                                                                                      \
    KERNEL int64_t name##_load(name##_Box *box) { return (int64_t)box->value; }                                        \
    KERNEL void name##_store(name##_Box *box, T value) { box->value = value; }                                         \
    KERNEL void name##_update(name##_Box *box) { box->value = box->value / 2 + 1; }                                    \
    CASE(name) {                                                                                                       \
        for (int offset = 0; offset < 8; offset += alignment) {                                                        \
            name##_Box *box = opaque_pointer(arena + 8 + offset);                                                      \
            fill_random(arena, 32);                                                                                    \
            name##_store(box, VALUE(T));                                                                               \
            record(name##_load(box));                                                                                  \
            name##_update(box);                                                                                        \
            record_bytes(arena, 32);                                                                                   \
        }                                                                                                              \
    }
#define ALIGNMENTS(name, T)                                                                                            \
    UNDER_ALIGNED(packed_##name, T, 1, )                                                                               \
    UNDER_ALIGNED(align2_##name, T, 2, )                                                                               \
    UNDER_ALIGNED(align4_##name, T, 4, )                                                                               \
    UNDER_ALIGNED(volatile_packed_##name, T, 1, volatile)                                                              \
    UNDER_ALIGNED(volatile_##name, T, 8, volatile)
EACH_TYPE(ALIGNMENTS)

// Offsets on both sides of each immediate field's limit.
// clang-format off
#define EACH_OFFSET(DO, T) \
    DO(T, 0) DO(T, 1) DO(T, -1) DO(T, 31) DO(T, 32) DO(T, -32) DO(T, 63) \
    DO(T, 64) DO(T, 127) DO(T, 128) DO(T, 255) DO(T, 256) DO(T, -255) DO(T, -256) \
    DO(T, 1023) DO(T, 1024) DO(T, -1024) DO(T, -1025) DO(T, 4095) DO(T, 4096)
// clang-format on
#define STORE_AT(T, offset) middle[offset] = (T)(value + offset % 7);
#define LOAD_AT(T, offset) record((int64_t)middle[offset]);
#define ADDRESSING(name, T)                                                                                            \
    static T name##_array[6000];                                                                                       \
    KERNEL void name##_store_far(T *middle, T value){EACH_OFFSET(STORE_AT, T)} KERNEL void name##_load_far(T *middle){ \
        EACH_OFFSET(LOAD_AT, T)} KERNEL int64_t name##_indexed(T *base, int i, int8_t j) {                             \
        base[i] = 3, base[2 * i + 1] = (T) - 100, base[j] += 5, name##_array[i + 9] = base[-i], name##_array[40] += 1; \
        return (int64_t)base[i + 1] + (int64_t)name##_array[i] + (int64_t)name##_array[40];                            \
    }                                                                                                                  \
    CASE(addressing_##name) {                                                                                          \
        T *middle = opaque_pointer(name##_array + 1500);                                                               \
        name##_store_far(middle, (T)opaque(90));                                                                       \
        name##_load_far(middle);                                                                                       \
        for (int i = -4; i < 4; i++) record(name##_indexed(middle, opaque(i + 4), (int8_t)opaque(i)));                 \
        record_bytes(middle - 20, 40 * sizeof(T));                                                                     \
    }
EACH_TYPE(ADDRESSING)

// Neighbouring accesses may be merged only where they are aligned.
KERNEL void swap_pairs(uint32_t *words, uint16_t *halves, uint8_t *bytes) {
    uint32_t word = words[0];
    words[0] = words[1], words[1] = word;
    halves[0] = 1, halves[1] = 2, halves[2] = halves[4], halves[3] = halves[5];
    bytes[4] = bytes[0], bytes[5] = bytes[1], bytes[6] = 0, bytes[7] = 0;
}

KERNEL uint32_t assemble(const uint8_t *p) { return p[0] | p[1] << 8 | p[2] << 16 | (uint32_t)p[3] << 24; }

CASE(neighbours) {
    for (int i = 0; i < 4; i++) {
        fill_random(arena, sizeof arena);
        swap_pairs((uint32_t *)arena + opaque(i), (uint16_t *)(arena + 32) + opaque(i), arena + 64 + opaque(i));
        record(assemble(arena + opaque(i)));
        record_bytes(arena, sizeof arena);
    }
}

// Accesses of different sizes to the same bytes must stay in order.
KERNEL uint64_t mix_sizes(uint8_t *p, uint8_t *q) {
    *(uint64_t *)p = 0x1122334455667788;
    q[3] = 0xaa;
    uint32_t word = *(uint32_t *)p;
    *(uint16_t *)(q + 2) = (uint16_t)word;
    *(uint32_t *)(p + 4) += q[2];
    return *(uint64_t *)q + word;
}

CASE(overlapping_sizes) {
    record(mix_sizes(opaque_pointer(arena), opaque_pointer(arena)));
    record(mix_sizes(opaque_pointer(arena), opaque_pointer(arena + 8)));
}

// Packed bit fields become loads and stores of 24, 40, 48 and 56 bits.
#define BIT_FIELDS(width, qualifier)                                                                                   \
    typedef struct __attribute__((packed)) {                                                                           \
        int64_t low : 5;                                                                                               \
        uint64_t middle : width - 8;                                                                                   \
        int64_t high : 3;                                                                                              \
    } Fields##width;                                                                                                   \
    KERNEL int64_t update_fields_##width(qualifier Fields##width *fields, int64_t value) {                             \
        fields->middle += value;                                                                                       \
        fields->high = fields->low;                                                                                    \
        return fields->low + fields->high + (int64_t)fields->middle;                                                   \
    }                                                                                                                  \
    CASE(bit_fields_##width) {                                                                                         \
        for (int offset = 0; offset < 8; offset++) {                                                                   \
            fill_random(arena, 24);                                                                                    \
            record(update_fields_##width(opaque_pointer(arena + offset), random_word()));                              \
            record_bytes(arena, 24);                                                                                   \
        }                                                                                                              \
    }
BIT_FIELDS(16, )
BIT_FIELDS(24, )
BIT_FIELDS(32, volatile)
BIT_FIELDS(40, )
BIT_FIELDS(48, volatile)
BIT_FIELDS(56, )
BIT_FIELDS(64, )
