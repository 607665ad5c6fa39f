#include "zones.h"

/* Guards and zones alternate. They are one object, so a pointer may step into a guard. */
static ALIGNED(ZONE_BYTES) char pages[2 * ZONE_COUNT + 1][ZONE_BYTES];

char *zone_start(int zone) { return pages[2 * zone + 1]; }

#if defined __arm__ && __ARM_ARCH == 7
typedef struct {
    uint32_t type, control, region, base, attributes;
} Mpu;

#define MPU ((volatile Mpu *)0xe000ed90)
enum { MPU_ENABLE = 1, KEEP_DEFAULT_MAP = 4, PARTS = 8, REGION_BYTES = PARTS * ZONE_BYTES, SIZE_CODE = 18 };

/* A region that allows nothing has eight parts, each of which can be switched off. */
void guard_zones(void) {
    uintptr_t first = (uintptr_t)pages, last = first + sizeof pages - ZONE_BYTES;
    for (uintptr_t base = first & -REGION_BYTES, region = 0; base <= last; base += REGION_BYTES, region++) {
        uint32_t off = 0;
        for (uintptr_t part = 0, page = base; part < PARTS; part++, page += ZONE_BYTES)
            off |= (page < first || page > last || (page - first) / ZONE_BYTES % 2) << part;
        MPU->region = region;
        MPU->base = base;
        MPU->attributes = off << 8 | SIZE_CODE << 1 | MPU_ENABLE;
    }
    MPU->control = MPU_ENABLE | KEEP_DEFAULT_MAP;
    __asm__ volatile("dsb; isb" ::: "memory");
}
#elif defined __arm__
typedef struct {
    uint32_t type, control, region, base, limit, aliases[7], attributes;
} Mpu;

#define MPU ((volatile Mpu *)0xe000ed90)
enum { MPU_ENABLE = 1, MPU_GRANULE = 32, NORMAL_MEMORY = 0xff };

static void allow(uint32_t region, uintptr_t start, uintptr_t end) {
    if (region >= (MPU->type >> 8 & 0xff)) abort();
    MPU->region = region;
    MPU->base = start;
    MPU->limit = (end - MPU_GRANULE) | MPU_ENABLE;
}

/* No region can deny privileged code a read, so the guards are what the regions leave out. */
void guard_zones(void) {
    for (int zone = 0; zone < ZONE_COUNT; zone++)
        allow(zone, (uintptr_t)zone_start(zone), (uintptr_t)zone_start(zone) + ZONE_BYTES);
    allow(ZONE_COUNT, 0, (uintptr_t)pages);
    allow(ZONE_COUNT + 1, (uintptr_t)pages + sizeof pages, 0);
    MPU->attributes = NORMAL_MEMORY;
    MPU->control = MPU_ENABLE;
    __asm__ volatile("dsb; isb" ::: "memory");
}
#else
#ifdef __hexagon__
enum { PROT_NONE = 0, MPROTECT_CALL = 226 };

static int mprotect(void *start, size_t size, int protection) {
    register long r0 __asm__("r0") = (long)start, r1 __asm__("r1") = size, r2 __asm__("r2") = protection;
    register long r6 __asm__("r6") = MPROTECT_CALL;
    __asm__ volatile("trap0(#1)" : "+r"(r0) : "r"(r1), "r"(r2), "r"(r6) : "memory");
    return r0;
}
#else
#include <sys/mman.h>
#endif

void guard_zones(void) {
    for (int page = 0; page < COUNT(pages); page += 2)
        if (mprotect(pages[page], ZONE_BYTES, PROT_NONE)) abort();
}
#endif
