/* Atomic accesses on Cortex-M that no ldrex and strex can make: interrupts are masked meanwhile. Where that would not
 * keep a rival out, the access faults before it touches the object. */
#include "runtime/atomics.h"

/* The object of the outermost access under way. NMI and HardFault cannot be masked, so they may find one. */
static const void *volatile busy_object;

typedef struct {
    uint32_t earlier_mask;
    bool is_outermost;
} Section;

/* Unprivileged code cannot set PRIMASK, and reads it as 0. */
FOLDED Section enter(const void *object) {
    uint32_t earlier_mask, mask;
    __asm__ volatile("mrs %0, primask\n\tcpsid i\n\tmrs %1, primask" : "=r"(earlier_mask), "=r"(mask) : : "memory");
    const void *interrupted = busy_object;
    if (!mask || interrupted == object) __builtin_trap();
    if (!interrupted) busy_object = object;
    __asm__ volatile("dmb" : : : "memory");
    return (Section){earlier_mask, !interrupted};
}

FOLDED void leave(Section section) {
    __asm__ volatile("dmb" : : : "memory");
    if (section.is_outermost) busy_object = NULL;
    __asm__ volatile("msr primask, %0" : : "r"(section.earlier_mask) : "memory");
}

bool ROUTINE(__lindy_atomic_access)(void *object, const Access *access) {
    Section section = enter(object);
    bool matches = access_exclusively(object, access);
    leave(section);
    return matches;
}

uint64_t ROUTINE(__lindy_atomic_load_pair)(const uint64_t *object) {
    Section section = enter(object);
    uint64_t value = *(const volatile uint64_t *)object;
    leave(section);
    return value;
}

void ROUTINE(__lindy_atomic_store_pair)(uint64_t *object, uint64_t value) {
    Section section = enter(object);
    *(volatile uint64_t *)object = value;
    leave(section);
}

FOLDED uint64_t combine(uint64_t old, Operation operation, uint64_t value) {
    switch (operation) {
    case EXCHANGE: return value;
    case ADD: return old + value;
    case SUBTRACT: return old - value;
    case AND: return old & value;
    case OR: return old | value;
    case XOR: return old ^ value;
    default: return ~(old & value);
    }
}

uint64_t ROUTINE(__lindy_atomic_update_pair)(uint64_t *object, Operation operation, uint64_t value) {
    Section section = enter(object);
    uint64_t old = *(volatile uint64_t *)object;
    *(volatile uint64_t *)object = combine(old, operation, value);
    leave(section);
    return old;
}

bool ROUTINE(__lindy_atomic_swap_pair)(uint64_t *object, uint64_t *expected, uint64_t desired) {
    Section section = enter(object);
    uint64_t value = *(volatile uint64_t *)object;
    bool matches = value == *expected;
    *(volatile uint64_t *)(matches ? object : expected) = matches ? desired : value;
    leave(section);
    return matches;
}

/* Masking counts as a lock, so only what ldrex and strex can do is free of one. */
bool ROUTINE(__lindy_atomic_is_lock_free)(size_t size, uintptr_t address) { return is_whole_unit(size, address); }
