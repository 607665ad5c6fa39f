/* Parts the memory between the two states, and starts the non-secure image. */
#include "board.h"

#include <arm_cmse.h>

enum { NON_SECURE_START = 0x40000, NON_SECURE_END = 0x80000, VENEERS = 0x10010000, VENEER_BYTES = 0x1000 };
enum { REGION_ON = 1, REGION_CALLABLE = 2, GRANULE = 32 };

typedef void __attribute__((cmse_nonsecure_call)) NonSecureStart(void);

static void set_region(uint32_t number, uint32_t start, uint32_t end, uint32_t kind) {
    REGISTER(0xe000edd8) = number;
    REGISTER(0xe000eddc) = start;
    REGISTER(0xe000ede0) = (end - GRANULE) | kind | REGION_ON;
}

/* On the AN505 a protection controller guards the memory too, with a bit for each block. */
static void open_controller(void) {
#if !__ARM_ARCH_8_1M_MAIN__
    uint32_t bytes_of_word = 32u << (REGISTER(0x58007014) + 5);
    for (uint32_t address = NON_SECURE_START; address < NON_SECURE_END; address += bytes_of_word) {
        REGISTER(0x58007018) = address / bytes_of_word;
        REGISTER(0x5800701c) = UINT32_MAX;
    }
#endif
}

static void part_memory(void) {
    open_controller();
    set_region(0, NON_SECURE_START, NON_SECURE_END, 0);
    set_region(1, VENEERS, VENEERS + VENEER_BYTES, REGION_CALLABLE);
    REGISTER(0x50080014) |= 1; /* the board allows callable regions in code memory */
    REGISTER(0xe000edd0) = 1;
}

/* Unless FPCCR.TS is set, the hardware does not treat the floating registers as secrets. */
static void share_floats(void) {
    REGISTER(0xe000ed8c) |= 3 << 10;
    REGISTER(0xe000ef34) |= 1 << 26;
    switch_on_floats();
}

void secure_reset(void) {
    part_memory();
    share_floats();
    REGISTER(0xe002ed08) = NON_SECURE_START;
    __asm__ volatile("msr msp_ns, %0" : : "r"(REGISTER(NON_SECURE_START)));
    ((NonSecureStart *)cmse_nsfptr_create(REGISTER(NON_SECURE_START + 4)))();
    stop(1);
}

static void fault(void) {
    print("secure fault\n");
    stop(3);
}

extern char secure_stack[];
__attribute__((section(".vectors"), used)) static void *const vectors[] = {secure_stack, secure_reset, fault, fault,
                                                                           fault,        fault,        fault, fault};
