// Hexagon's circular and bit-reversed loads and stores, against the addresses that the manual gives them.
// RUN: %run %s --lane hexagon --lane hexagon-v60 --levels 0:0,2:2 %switches
#include "program.h"

enum { LENGTH = 6, TRIPS = 15 };

#define CIRCULAR(Type, load, store, old_load, old_store)                                                               \
    KERNEL static int circular_##load(int trips) {                                                                     \
        static _Alignas(64) Type ring[LENGTH], copy[LENGTH], aligned_copy[LENGTH];                                     \
        Type *from = ring, *to = copy, *aligned_from = ring, *aligned_to = aligned_copy, value;                        \
        const int size = sizeof ring, with_bound = size | (sizeof(Type) == 8 ? 4 : sizeof(Type) / 2 + 1) << 24;        \
        for (int at = 0; at < LENGTH; at++) ring[at] = (Type)(at * 50 - 100);                                          \
        for (int trip = 0; trip < trips; trip++) {                                                                     \
            value = __builtin_HEXAGON_L2_loadr##load##_pci(&from, sizeof(Type), size, ring);                           \
            if (value != ring[trip % LENGTH]) return 1;                                                                \
            __builtin_HEXAGON_S2_storer##store##_pcr(&to, size | 1 << 17, value, copy);                                \
            aligned_from = __builtin_circ_##old_load(aligned_from, &value, with_bound, sizeof(Type));                  \
            aligned_to = (void *)__builtin_circ_##old_store((void *)aligned_to, value, with_bound, sizeof(Type));      \
        }                                                                                                              \
        for (int at = 0; at < LENGTH; at++)                                                                            \
            if (copy[at] != ring[at] || aligned_copy[at] != ring[at]) return 1;                                        \
        return from != ring + trips % LENGTH || aligned_to != aligned_copy + trips % LENGTH;                           \
    }

CIRCULAR(unsigned char, ub, b, ldub, stb)
CIRCULAR(short, h, h, ldh, sth)
CIRCULAR(int, i, i, ldw, stw)
CIRCULAR(long long, d, d, ldd, std)

/* The low 16 bits of the pointer are reversed to make the address, so the step is the top bit of those that count. */
KERNEL static int reversed(void) {
    static _Alignas(65536) int values[8], copy[8];
    static const int order[] = {0, 4, 2, 6, 1, 5, 3, 7};
    int *from = values, *to = copy, value;
    for (int at = 0; at < 8; at++) values[at] = at;
    for (int at = 0; at < 8; at++) {
        from = __builtin_brev_ldw(from, &value, 1 << 11);
        if (value != order[at]) return 1;
        to = __builtin_brev_stw(to, at, 1 << 11);
    }
    return memcmp(copy, order, sizeof order) != 0;
}

int main(int count, char **arguments) {
    (void)arguments;
    count *= TRIPS;
    return circular_ub(count) | circular_h(count) << 1 | circular_i(count) << 2 | circular_d(count) << 3 |
           reversed() << 4;
}
