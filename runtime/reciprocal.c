/* The first estimates for reciprocal(): each is right for the middle of its interval. */
#include "runtime/reciprocal.h"

#define SEED(index) (1 << 24) / (2 * (RECIPROCAL_SEED_COUNT + (index)) + 1)
#define SEEDS_4(first) SEED(first), SEED((first) + 1), SEED((first) + 2), SEED((first) + 3)
#define SEEDS_16(first) SEEDS_4(first), SEEDS_4((first) + 4), SEEDS_4((first) + 8), SEEDS_4((first) + 12)
#define SEEDS_64(first) SEEDS_16(first), SEEDS_16((first) + 16), SEEDS_16((first) + 32), SEEDS_16((first) + 48)

const uint16_t __lindy_reciprocal_seeds[RECIPROCAL_SEED_COUNT] = {SEEDS_64(0), SEEDS_64(64)};
