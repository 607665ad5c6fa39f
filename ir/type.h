/* ir/type.h: the type of a value. Pointers are 32-bit integers, and import flattens aggregates. */
#ifndef LINDY_IR_TYPE_H
#define LINDY_IR_TYPE_H

#include <stdbool.h>
#include <stdint.h>

/* Bits 0-15 hold the element's width, bit 16 says that it is floating, and the rest count the lanes
 * of a vector (0 for a scalar). Being one integer, a type can be compared and switched on. */
typedef uint32_t Type;

enum {
    TYPE_FLOATING = 1 << 16,
    TYPE_LANE_SHIFT = 17,
    TYPE_NONE = 0,
    TYPE_I1 = 1,
    TYPE_I32 = 32,
    TYPE_I64 = 64,
    TYPE_F32 = TYPE_FLOATING | 32,
    TYPE_F64 = TYPE_FLOATING | 64,
};

static inline Type type_integer(unsigned bits) { return bits; }
static inline unsigned type_bits(Type type) { return type & (TYPE_FLOATING - 1); }
static inline unsigned type_lanes(Type type) { return type >> TYPE_LANE_SHIFT; }
static inline Type type_element(Type type) { return type & ((1u << TYPE_LANE_SHIFT) - 1); }
static inline Type type_vector(Type element, unsigned lanes) { return element | lanes << TYPE_LANE_SHIFT; }
static inline bool type_is_float(Type type) { return type & TYPE_FLOATING; }
static inline Type type_as_integer(Type type) { return type & ~(Type)TYPE_FLOATING; }
static inline unsigned type_bytes(Type type) {
    return (type_bits(type) * (type_lanes(type) ? type_lanes(type) : 1) + 7) / 8;
}

#endif
