/* Blocks of thread-local data, made from the program's own template as a C library would. */
#include <stdint.h>

static _Alignas(64) char blocks[2][256];
static char *current;

void *__tls_get_addr(const uintptr_t *entry) { return current + entry[1]; }

#ifdef __hexagon__
enum { SEGMENT_THREAD_DATA = 7 };
typedef struct {
    uint32_t type, offset, address, physical, file_size, size, flags, align;
} Segment;
extern const uint32_t __ehdr_start[];

/* The block ends at the thread pointer. */
void switch_thread(int number, int is_new) {
    const Segment *segment = (const Segment *)((const char *)__ehdr_start + __ehdr_start[7]);
    while (segment->type != SEGMENT_THREAD_DATA) segment++;
    current = blocks[number];
    for (uint32_t at = 0; is_new && at < segment->file_size; at++) current[at] = ((const char *)segment->address)[at];
    __asm__ volatile("ugp = %0" : : "r"(current + ((segment->size + segment->align - 1) & -segment->align)));
}
#else
void _init_tls(void *block), _set_tls(void *block);

void switch_thread(int number, int is_new) {
    current = blocks[number];
    if (is_new) _init_tls(current);
    _set_tls(current);
}
#endif
