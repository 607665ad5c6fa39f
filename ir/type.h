/* ir/type.h: the type of a value. Pointers are 32-bit integers, and import flattens aggregates. */
#ifndef LINDY_IR_TYPE_H
#define LINDY_IR_TYPE_H

#include <stdbool.h>
#include <stdint.h>

/* Bits 0-14 hold the element's width, bit 15 marks bfloat, bit 16 says that it is floating, and the rest count
 * the lanes of a vector (0 for a scalar). Being one integer, a type can be compared and switched on. */
typedef uint32_t Type;

enum {
    TYPE_BRAIN = 1 << 15,
    TYPE_FLOATING = 1 << 16,
    TYPE_LANE_SHIFT = 17,
    TYPE_NONE = 0,
    TYPE_I1 = 1,
    TYPE_I8 = 8,
    TYPE_I16 = 16,
    TYPE_I32 = 32,
    TYPE_I64 = 64,
    TYPE_F16 = TYPE_FLOATING | 16,
    TYPE_BF16 = TYPE_FLOATING | TYPE_BRAIN | 16,
    TYPE_F32 = TYPE_FLOATING | 32,
    TYPE_F64 = TYPE_FLOATING | 64,
    TYPE_F128 = TYPE_FLOATING | 128,
};

#define VECTOR_TYPE(element, lanes) ((Type)(element) | (Type)(lanes) << TYPE_LANE_SHIFT)

static inline Type type_integer(unsigned bits) { return bits; }
static inline unsigned type_bits(Type type) { return type & (TYPE_BRAIN - 1); }
static inline unsigned type_lanes(Type type) { return type >> TYPE_LANE_SHIFT; }
static inline Type type_element(Type type) { return type & ((1u << TYPE_LANE_SHIFT) - 1); }
static inline Type type_vector(Type element, unsigned lanes) { return VECTOR_TYPE(element, lanes); }
static inline bool type_is_vector(Type type) { return type_lanes(type) && type_bits(type) != 1; }
static inline bool type_is_mask(Type type) { return type_lanes(type) && type_bits(type) == 1; }
static inline bool type_is_float(Type type) { return type & TYPE_FLOATING; }
static inline Type type_as_integer(Type type) { return type & ~(Type)(TYPE_FLOATING | TYPE_BRAIN); }
static inline unsigned type_lane_count(Type type) { return type_lanes(type) ? type_lanes(type) : 1; }
static inline unsigned type_total_bits(Type type) { return type_bits(type) * type_lane_count(type); }
static inline unsigned type_bytes(Type type) { return (type_total_bits(type) + 7) / 8; }

/* Of a floating scalar: the bits below the exponent, and the exponent field of 1.0. */
static inline unsigned type_fraction_bits(Type type) {
    return type == TYPE_BF16 ? 7 : type == TYPE_F16 ? 10 : type == TYPE_F32 ? 23 : type == TYPE_F64 ? 52 : 112;
}
static inline int32_t type_exponent_bias(Type type) {
    return (1 << (type_bits(type) - 2 - type_fraction_bits(type))) - 1;
}

/* What the C library adds to the name of a function of doubles. Long double is double on these targets. */
static inline const char *type_math_suffix(Type type) {
    return type_bits(type) == 32 ? "f" : type_bits(type) == 128 ? "f128" : "";
}

#endif
