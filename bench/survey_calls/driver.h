/* What the survey's calls may use: arrays of seeded values, all of which go into the result, and a little of a C library. */
#ifdef __cplusplus
#define EXTERN_C extern "C"
extern "C" {
#else
#define EXTERN_C
#endif

/* Some subjects have macros of these names. */
#undef S
#undef W
#undef check
#include "workload.h"
void print_hex(uint32_t value);

/* The callee is compiled as it would be for any caller. */
#define CALL(...)                                                                                                      \
    ({                                                                                                                 \
        __auto_type known = &(__VA_ARGS__);                                                                            \
        __typeof__(known) volatile callee = known;                                                                     \
        callee;                                                                                                        \
    })

enum { SURVEY_ARRAYS = 5, SURVEY_LENGTH = 1400 };
/* The floats are small multiples of 1/16, so short sums of their products are exact, fused or not. None is zero. */
static float F[SURVEY_ARRAYS][SURVEY_LENGTH] ALIGNED(16);
static double D[SURVEY_ARRAYS][SURVEY_LENGTH / 2] ALIGNED(16);
static int32_t W[SURVEY_ARRAYS][SURVEY_LENGTH] ALIGNED(16);
static int16_t S[SURVEY_ARRAYS][SURVEY_LENGTH] ALIGNED(16);
static uint8_t B[SURVEY_ARRAYS][4 * SURVEY_LENGTH] ALIGNED(16);
static uint8_t TEXT[4 * SURVEY_LENGTH]; /* it repeats itself, as prose does */
static int32_t Z[256];                  /* zeros, for a filter's state or a result */

void setup(void) {
    for (int array = 0; array < SURVEY_ARRAYS; array++)
        for (int at = 0; at < SURVEY_LENGTH; at++) {
            uint32_t bits = rnd();
            D[array][at / 2] = F[array][at] = (float)((int)(bits >> 8 & 30) - 15) / 16;
            W[array][at] = (int32_t)bits >> 13;
            S[array][at] = (int16_t)((int32_t)(bits << 7) >> 20);
            memcpy(&B[array][4 * at], &bits, 4);
        }
    for (int at = 0; at < (int)sizeof TEXT; at++)
        TEXT[at] = at > 200 && B[0][at / 6] % 3 ? TEXT[at - 1 - B[1][at / 6] % 200] : 'a' + B[2][at] % 16;
}

static uint32_t survey_hash(uint32_t hash, const void *array, size_t bytes) {
    typedef uint32_t __attribute__((may_alias)) Word;
    for (size_t at = 0; at < bytes / 4; at++) hash = (hash << 5 | hash >> 27) * 9 + ((const Word *)array)[at];
    return hash;
}

uint32_t check(void) {
    uint32_t hash = survey_hash(survey_hash(HASH_SEED, F, sizeof F), D, sizeof D);
    hash = survey_hash(survey_hash(hash, W, sizeof W), S, sizeof S);
    return survey_hash(survey_hash(hash, B, sizeof B), Z, sizeof Z);
}

#ifndef NATIVE
/* Blocks start as zeros, and have their size before them. */
void *malloc(size_t bytes) {
    static uint64_t heap[1 << 18];
    static size_t used;
    heap[used] = bytes, used += 1 + (bytes + 7) / 8;
    return heap + used - (bytes + 7) / 8;
}

void *calloc(size_t count, size_t bytes) { return malloc(count * bytes); }
void *realloc(void *old, size_t bytes) { return memcpy(malloc(bytes), old, old ? ((uint64_t *)old)[-1] : 0); }
void free(void *block) {}
#endif

#ifdef __cplusplus
}
#endif

#ifdef NATIVE
int main(void) { setup(), run(), print_hex(check()); }
#endif
