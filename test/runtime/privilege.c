// On Thumb, masking interrupts does nothing for unprivileged code, and does not keep out HardFault. An atomic access
// must then be atomic all the same, or fault and leave its object alone.
// RUN: %run --lane thumb --lane thumb-soft %s
// RUN: not %run --lane thumb -DREENTER %s | FileCheck %s
// QEMU aborts when the core locks up.
// CHECK: FAILS: qemu-system-arm: status -6
// flags: -Wno-atomic-alignment
#include "program.h"
#include <stdbool.h>

#ifdef __arm__
#define ROUTINE(Result, name, ...) Result name(__VA_ARGS__) __asm__("__atomic_" #name)
ROUTINE(void, load, size_t size, void *object, void *result, int order);
ROUTINE(void, store, size_t size, void *object, void *value, int order);
ROUTINE(void, exchange, size_t size, void *object, void *value, void *result, int order);
ROUTINE(bool, compare_exchange, size_t size, void *object, void *expected, void *desired, int success, int failure);

enum { ORDER = __ATOMIC_SEQ_CST, RIVAL_TURNS = 2000, UNDEFINED_INSTRUCTION = 1 << 16 };
#define SYSTEM_TIMER ((volatile uint32_t *)0xe000e010) // control, then period
#define VECTOR_TABLE ((void *volatile *)0xe000ed08)
#define FAULT_STATUS ((volatile uint32_t *)0xe000ed28)
#define NO_MEMORY ((void *)0xf0000000)

static ALIGNED(8) uint8_t bytes[24];
static uint64_t pair, other_pair;
static struct {
    uint8_t byte;
    uint16_t halfword;
    uint32_t word;
} counts;
static volatile uint32_t rival_turns, faults;

static void require(bool holds) {
    if (!holds) abort();
}

static void count_by_library(void *object, size_t size) {
    uint32_t seen = 0;
    load(size, object, &seen, ORDER);
    while (!compare_exchange(size, object, &seen, &(uint32_t){seen + 1}, ORDER, ORDER)) continue;
}

#define COUNT_TWICE(object) (count_by_library(&(object), sizeof(object)), __atomic_fetch_add(&(object), 1, ORDER))

static void take_turn(void) {
    COUNT_TWICE(counts.byte);
    COUNT_TWICE(counts.halfword);
    COUNT_TWICE(counts.word);
}

static void rival(void) {
    if (rival_turns == RIVAL_TURNS) return; // one more may have been pending
    take_turn();
    if (++rival_turns == RIVAL_TURNS) SYSTEM_TIMER[0] = 0;
}

static void check_contention(void) {
    uint32_t turns = RIVAL_TURNS;
    for (; rival_turns < RIVAL_TURNS; turns++) take_turn();
    require(counts.byte == (uint8_t)(2 * turns) && counts.halfword == (uint16_t)(2 * turns) &&
            counts.word == 2 * turns);
}

// Each faulting access is abandoned: the handler returns to where attempt() called it from.
static void *recovery[2];

__attribute__((naked)) static void attempt(void (*access)(void), void **place) {
    __asm__("push {r3-r11, lr}\n mov r2, sp\n adr r3, 1f\n strd r2, r3, [r1]\n blx r0\n"
            "pop {r3-r11, pc}\n .p2align 2\n 1: mov sp, r0\n pop {r3-r11, pc}");
}

void on_fault(uint32_t *frame) {
    if (*FAULT_STATUS != UNDEFINED_INSTRUCTION) {
        __atomic_fetch_add(&other_pair, 1, ORDER); // the interrupted access has no claim on this one
#ifdef REENTER
        __atomic_fetch_add(&pair, 1, ORDER);
#endif
        exit(other_pair != 1 || !faults);
    }
    *FAULT_STATUS = UNDEFINED_INSTRUCTION;
    faults++;
    frame[0] = (uint32_t)recovery[0];
    frame[6] = (uint32_t)recovery[1];
    frame[7] &= ~0x0600fc00u; // out of any IT block
}

__attribute__((naked)) static void hard_fault(void) { __asm__("mov r0, sp\n b on_fault"); }

static uint8_t buffer[24] = {1, 2, 3};
static size_t size, offset;

static void load_sized(void) { load(size, bytes + offset, buffer + 9, ORDER); }
static void store_sized(void) { store(size, bytes + offset, buffer, ORDER); }
static void exchange_sized(void) { exchange(size, bytes + offset, buffer, buffer + 9, ORDER); }
static void compare_sized(void) { compare_exchange(size, bytes + offset, (uint8_t[9]){0}, buffer, ORDER, ORDER); }
static void load_pair(void) { other_pair = __atomic_load_n(&pair, ORDER); }
static void store_pair(void) { __atomic_store_n(&pair, 1, ORDER); }
static void add_pair(void) { __atomic_fetch_add(&pair, 1, ORDER); }
static void compare_pair(void) { __atomic_compare_exchange_n(&pair, &other_pair, 1, false, ORDER, ORDER); }

static bool does_fault(void (*access)(void)) {
    uint32_t before = faults;
    attempt(access, recovery);
    return faults != before;
}

static void check_sized(void (*access)(void)) {
    for (size = 1; size < 10; size++) {
        for (offset = 0; offset < 8; offset++) {
            memset(bytes, 0, sizeof bytes);
            bool works = __atomic_is_lock_free(size, bytes + offset);
            require(does_fault(access) != works && bytes[offset] == (works && access != load_sized));
        }
    }
}

// A bad buffer brings HardFault into the middle of an access, which ends the program.
static void supervisor_call(void) { load(sizeof pair, &pair, NO_MEMORY, ORDER); }

int main(void) {
    static ALIGNED(1024) void (*handlers[16])(void) = {[3] = hard_fault, [11] = supervisor_call, [15] = rival};
    *VECTOR_TABLE = handlers;
    SYSTEM_TIMER[1] = 3000;
    SYSTEM_TIMER[0] = 7;
    __asm__ volatile("mrs r0, control\n orr r0, #1\n msr control, r0\n isb" ::: "r0", "memory");
    check_contention();
    check_sized(load_sized);
    check_sized(store_sized);
    check_sized(exchange_sized);
    check_sized(compare_sized);
    require(does_fault(load_pair) && does_fault(store_pair) && does_fault(add_pair) && does_fault(compare_pair) &&
            !pair);
    __asm__ volatile("svc #0" ::: "memory");
    return 1;
}
#endif
