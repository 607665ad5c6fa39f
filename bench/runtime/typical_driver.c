/* Runs each typical loop at many counts, with its arrays apart and overlapping, and prints a checksum for each. The meter
 * times one more run of each, at usual counts. */
#include "typical.h"

enum { ROOM = 1152, MARGIN = 8, ARRAYS = 3 };
#ifdef TRIPS
enum { SINGLE_TRIPS = TRIPS, OUTER_TRIPS = TRIPS < 26 ? TRIPS : 26, INNER_TRIPS = TRIPS < 28 ? TRIPS : 28 };
#else
enum { SINGLE_TRIPS = 200, OUTER_TRIPS = 26, INNER_TRIPS = 28 };
#endif
typedef uint32_t __attribute__((may_alias)) Word;
typedef void Kernel(void *out, const void *a, const void *b, int n, int m);

static const int element_bytes[] = {1, 1, 2, 4, 4};
static const int single_counts[] = {0, 1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 33, 70, 263};
static const int nest_counts[][2] = {{0, 5}, {5, 0}, {1, 1}, {2, 3},  {3, 2},   {4, 4},  {5, 9},
                                     {7, 8}, {8, 7}, {9, 5}, {6, 17}, {13, 16}, {16, 31}};
static Word first_values[ELEMENT_KINDS][ARRAYS][ROOM + 2 * MARGIN], arrays[ARRAYS][ROOM + 2 * MARGIN] ALIGNED(8);

static void choose_values(ElementKind kind, void *array) {
    for (int at = 0; at < ROOM + 2 * MARGIN; at++) {
        int value = (int)(rnd() % 201) - 100;
        if (kind == FLOATS) ((float *)array)[at] = (float)value;
        else if (kind == WORDS) ((int32_t *)array)[at] = value;
        else if (kind == HALFWORDS) ((int16_t *)array)[at] = (int16_t)value;
        else ((int8_t *)array)[at] = (int8_t)(kind == BYTES ? (value + 100) / 2 : value);
    }
}

/* The output lies `shift` elements from the start of the array with that number. */
static uint32_t run_once(const TypicalKernel *row, int array, int shift, int n, int m, int is_timed) {
    int bytes = element_bytes[row->element], words = (ROOM + 2 * MARGIN) * bytes / 4, start = MARGIN * bytes;
    for (int each = 0; each < ARRAYS; each++)
        if (each == array || !n) memcpy(arrays[each], first_values[row->element][each], 4 * words);
    if (is_timed) meter_start();
    ((Kernel *)row->kernel)((char *)arrays[array] + start + shift * bytes, (char *)arrays[1] + start + n % 2 * bytes,
                            (char *)arrays[2] + start + m % 4 * bytes, n, m);
    if (is_timed) meter_stop();
    uint32_t hash = 0;
    for (int at = 0; at < words; at++) hash = (hash << 5 | hash >> 27) * 9 + arrays[array][at];
    return hash;
}

int main(int argc, char **argv) {
    (void)argc, (void)argv;
    for (int kind = 0; kind < ELEMENT_KINDS; kind++)
        for (int array = 0; array < ARRAYS; array++) choose_values(kind, first_values[kind][array]);
    for (const TypicalKernel *row = typical_kernels; row->kernel; row++) {
        uint32_t hash = 0;
        for (int at = 0; at < (row->is_nest ? COUNT(nest_counts) : COUNT(single_counts)); at++) {
            int n = row->is_nest ? nest_counts[at][0] : single_counts[at], m = row->is_nest ? nest_counts[at][1] : at;
            hash = hash * 31 + run_once(row, 0, 0, n, m, 0);
            if (at == 0)
                hash = hash * 31 + run_once(row, 0, 0, row->is_nest ? OUTER_TRIPS : SINGLE_TRIPS, INNER_TRIPS, 1);
            if (row->may_overlap && at > 2) hash = hash * 31 + run_once(row, 1 + at % 2, at * 5 % 11 - 5, n, m, 0);
        }
        print_hex(hash);
    }
    return 0;
}
