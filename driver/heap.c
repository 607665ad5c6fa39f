#define _DEFAULT_SOURCE /* for madvise */
#include "driver/heap.h"

#include "support/arena.h"
#include "support/bits.h"

#include <limits.h>
#include <malloc.h>
#include <sys/mman.h>

#if defined M_ARENA_MAX && defined MADV_HUGEPAGE
enum { HUGE_PAGE_BYTES = 2 << 20, LEAST_INPUT_BYTES = 1 << 16, HEAP_PER_INPUT_BYTE = 128, MOST_HEAP_BYTES = 512 << 20 };

/* Faults on small pages would take a tenth of the time. So all threads share one heap, which never shrinks, and whose
 * likely extent is marked for huge pages. */
static void tune_malloc(size_t input_bytes) {
    mallopt(M_ARENA_MAX, 1);
    if (input_bytes < LEAST_INPUT_BYTES) return;
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, INT_MAX);
    size_t bytes = HEAP_PER_INPUT_BYTE * MIN(input_bytes, MOST_HEAP_BYTES / HEAP_PER_INPUT_BYTE);
    void *extent = memalign(HUGE_PAGE_BYTES, bytes);
    if (extent) madvise(extent, bytes, MADV_HUGEPAGE);
    free(extent);
}
#else
static void tune_malloc(size_t input_bytes) { (void)input_bytes; }
#endif

static bool is_prepared;

void prepare_heap(size_t input_bytes) {
    tune_malloc(input_bytes);
    is_prepared = true;
}

bool heap_is_abandoned(void) { return is_prepared && !ARENAS_ARE_EXACT; }
