/* The constants that Thumb's instructions can hold. */
#include "targets/thumb/thumb.h"

/* Eight bits anywhere in the word, or a byte that is repeated in one of three patterns. */
bool is_modified_immediate(int64_t value) {
    if (value < INT32_MIN || value > UINT32_MAX) return false;
    uint32_t word = (uint32_t)value, low = word & 0xff, second = word & 0xff00;
    return !word || word >> trailing_zeros(word) <= 0xff || word == low * 0x00010001u || word == low * 0x01010101u ||
           word == second * 0x00010001u;
}

bool is_addend(int64_t value) {
    return magnitude(value) < 4096 || is_modified_immediate(value) || is_modified_immediate(-value);
}

bool is_field_gap(int64_t value) {
    uint32_t field = ~value;
    return field && is_low_mask(field >> trailing_zeros(field));
}
