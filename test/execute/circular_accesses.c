// Hexagon's circular and bit-reversed loads and stores, against the addresses that the manual gives them.
// RUN: %run %s --lane hexagon --lane hexagon-v60 --levels 0:0,2:2 %switches
// flags: -Wno-pointer-sign
#include "program.h"

enum { LENGTH = 6, TRIPS = 15 };

/* A store of the top half takes its value from there. */
#define AS_IS(value) (value)
#define IN_TOP(value) ((value) * 65536)

#define CIRCULAR(name, Type, load, store, old_load, old_store, PLACED)                                                 \
    KERNEL static int circular_##name(int trips) {                                                                     \
        static _Alignas(64) Type ring[LENGTH], copy[LENGTH], other_copy[LENGTH], aligned_copy[LENGTH];                 \
        Type *from = ring, *other_from = ring, *aligned_from = ring, value;                                            \
        Type *to = copy, *other_to = other_copy, *aligned_to = aligned_copy;                                           \
        const int size = sizeof ring, with_bound = size | (sizeof(Type) == 8 ? 4 : sizeof(Type) / 2 + 1) << 24;        \
        for (int at = 0; at < LENGTH; at++) ring[at] = (Type)(at * 50 - 100);                                          \
        for (int trip = 0; trip < trips; trip++) {                                                                     \
            if (__builtin_HEXAGON_L2_loadr##load##_pci(&from, sizeof(Type), size, ring) != ring[trip % LENGTH] ||      \
                __builtin_HEXAGON_L2_loadr##load##_pcr(&other_from, size | 1 << 17, ring) != ring[trip % LENGTH])      \
                return 1;                                                                                              \
            aligned_from = __builtin_circ_##old_load(aligned_from, &value, with_bound, sizeof(Type));                  \
            __builtin_HEXAGON_S2_storer##store##_pcr(&to, size | 1 << 17, PLACED(value), copy);                        \
            __builtin_HEXAGON_S2_storer##store##_pci(&other_to, sizeof(Type), size, PLACED(value), other_copy);        \
            aligned_to =                                                                                               \
                (void *)__builtin_circ_##old_store((void *)aligned_to, PLACED(value), with_bound, sizeof(Type));       \
        }                                                                                                              \
        for (int at = 0; at < LENGTH; at++)                                                                            \
            if (copy[at] != ring[at] || other_copy[at] != ring[at] || aligned_copy[at] != ring[at]) return 1;          \
        return from != ring + trips % LENGTH || other_from != from || aligned_to != aligned_copy + trips % LENGTH;     \
    }

/* The low 16 bits of the pointer are reversed to make the address, so the step is the top bit of those that count. */
#define REVERSED(name, Type, load, store, PLACED)                                                                      \
    KERNEL static int reversed_##name(void) {                                                                          \
        static _Alignas(65536) Type values[8], copy[8];                                                                \
        static const int order[] = {0, 4, 2, 6, 1, 5, 3, 7};                                                           \
        Type *from = values, *to = copy, value;                                                                        \
        for (int at = 0; at < 8; at++) values[at] = (Type)(at * 50 - 100);                                             \
        for (int at = 0; at < 8; at++) {                                                                               \
            from = __builtin_brev_##load(from, &value, (1 << 13) / sizeof(Type));                                      \
            if (value != values[order[at]]) return 1;                                                                  \
            to = (void *)__builtin_brev_##store((void *)to, PLACED(value), (1 << 13) / sizeof(Type));                  \
        }                                                                                                              \
        return memcmp(copy, values, sizeof values) != 0;                                                               \
    }

#define EACH_TYPE(LIST)                                                                                                \
    LIST(ub, unsigned char, ub, b, ldub, stb, AS_IS)                                                                   \
    LIST(b, signed char, b, b, ldb, stb, AS_IS)                                                                        \
    LIST(uh, unsigned short, uh, h, lduh, sth, AS_IS)                                                                  \
    LIST(h, short, h, f, ldh, sthhi, IN_TOP)                                                                           \
    LIST(i, int, i, i, ldw, stw, AS_IS)                                                                                \
    LIST(d, long long, d, d, ldd, std, AS_IS)

#define DEFINE(name, Type, load, store, old_load, old_store, PLACED)                                                   \
    CIRCULAR(name, Type, load, store, old_load, old_store, PLACED) REVERSED(name, Type, old_load, old_store, PLACED)
#define CHECK(name, ...) failures = failures << 1 | circular_##name(count) | reversed_##name();

EACH_TYPE(DEFINE)

int main(int count, char **arguments) {
    (void)arguments;
    int failures = 0;
    count *= TRIPS;
    EACH_TYPE(CHECK)
    return failures;
}
