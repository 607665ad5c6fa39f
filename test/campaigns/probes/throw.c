/* Throws an exception to the landing pad of the calling invoke, for probes whose personality is C's. */
// flags: -fexceptions -funwind-tables -fno-omit-frame-pointer
#include "program.h"

static ALIGNED(8) struct {
    char header[128]; /* the unwinder's */
    uint32_t payload;
} exception;

#ifdef __arm__
typedef int Stop(void);
int _Unwind_ForcedUnwind(void *header, Stop *stop, void *argument);

static int never_stop(void) { return 0; }

/* libgcc's unwinder enters the first cleanup, which does not resume. */
void probe_throw_if(int condition, uint32_t payload) {
    if (!condition) return;
    exception.payload = payload;
    _Unwind_ForcedUnwind(&exception, never_stop, 0);
    abort();
}
#elif defined(__hexagon__)
/* No unwinder is packaged. To leave just one frame, it is enough to find the pad in the tables and return there. */
enum { OMITTED = 0xff, LEB128 = 1 };
extern const uint8_t probe_frames[]; /* .eh_frame */

void __gcc_personality_v0(void) { abort(); }

static uint32_t read_word(const uint8_t **at) {
    uint32_t word;
    memcpy(&word, *at, sizeof word);
    *at += sizeof word;
    return word;
}

static uint32_t read_leb128(const uint8_t **at) {
    uint32_t value = 0;
    for (int shift = 0;; shift += 7) {
        uint8_t byte = *(*at)++;
        value |= (byte & 0x7fu) << shift;
        if (byte < 0x80) return value;
    }
}

/* Both offsets count from the start of the function. */
static uint32_t find_pad_offset(const uint8_t *table, uint32_t call_offset) {
    if (*table++ != OMITTED) abort();
    if (*table++ != OMITTED) read_leb128(&table);
    uint32_t (*read)(const uint8_t **) = *table++ == LEB128 ? read_leb128 : read_word;
    uint32_t size = read_leb128(&table);
    for (const uint8_t *end = table + size; table < end; read_leb128(&table)) {
        uint32_t start = read(&table), length = read(&table), pad = read(&table);
        if (call_offset - start < length && pad) return pad;
    }
    abort();
}

/* In static code, the addresses of a function and of its table are absolute. */
static uintptr_t find_pad(uintptr_t call) {
    const uint8_t *at = probe_frames;
    for (uint32_t size; (size = read_word(&at)); at += size) {
        const uint8_t *field = at;
        if (!read_word(&field)) continue; /* a CIE */
        uintptr_t start = read_word(&field);
        if (call - start >= read_word(&field)) continue;
        if (read_leb128(&field) != sizeof(uint32_t)) break;
        return start + find_pad_offset((const uint8_t *)read_word(&field), call - start);
    }
    abort();
}

/* A pad takes the exception in r0 and the selector in r1. */
uint64_t probe_throw_if(int condition, uint32_t payload) {
    if (!condition) return 0;
    exception.payload = payload;
    volatile uintptr_t *return_address = (uintptr_t *)__builtin_frame_address(0) + 1;
    *return_address = find_pad(*return_address - 1);
    return (uintptr_t)&exception;
}
#endif
