/* Holds a function to the calling convention: it must keep some registers, and rely on no others. */
#include "driver.h"

#ifdef __hexagon__
enum { SAVED_WORDS = 12 };
#elif defined __ARM_FP
enum { SAVED_WORDS = 8 + 16 };
#else
enum { SAVED_WORDS = 8 };
#endif

ALIGNED(8) uint32_t registers_before[SAVED_WORDS], registers_after[SAVED_WORDS];

_Noreturn void call_on_stack(void (*caller)(void), char *stack);

_Noreturn void enter(void (*caller)(void), char *stack) {
    for (int i = 0; i < SAVED_WORDS; i++) registers_before[i] = 0xa5c3e100 + i;
    call_on_stack(caller, stack);
}

_Noreturn void has_returned(void) {
    for (int i = 0; i < SAVED_WORDS; i++)
        if (registers_after[i] != registers_before[i]) record("\tcallee-saved register ", i, registers_after[i]);
    differential_stop();
}

#ifdef __hexagon__
__asm__(".text\n"
        ".p2align 4\n"
        "call_on_stack:\n"
        "  r29 = r1\n"
        "  r1 = ##registers_before\n"
        "  .irp pair, r17:16, r19:18, r21:20, r23:22, r25:24, r27:26\n"
        "  \\pair = memd(r1++#8)\n"
        "  .endr\n"
        "  callr r0\n"
        "  r1 = ##registers_after\n"
        "  .irp pair, r17:16, r19:18, r21:20, r23:22, r25:24, r27:26\n"
        "  memd(r1++#8) = \\pair\n"
        "  .endr\n"
        "  jump has_returned\n"
        ".globl differential_clobber\n"
        "differential_clobber:\n"
        "  r0 = ##0x7e57c0de\n"
        "  .irp name, r1, r2, r3, r4, r5, r6, r7, r8, r9, r10, r11, r12, r13, r14, r15, r28\n"
        "  \\name = r0\n"
        "  .endr\n"
        "  .irp name, p0, p1, p2, p3, m0, m1, lc0, lc1, sa0, sa1\n"
        "  \\name = r0\n"
        "  .endr\n"
        "  jumpr r31\n");
#else
#ifdef __ARM_FP
#define WITH_FPU(text) text
#else
#define WITH_FPU(text) ""
#endif
#define LOAD_FLOATS WITH_FPU("vldm r1, {d8-d15}\n")
#define STORE_FLOATS WITH_FPU("vstm r1, {d8-d15}\n")
#define CLOBBER_FLOATS WITH_FPU("vldm r0, {d0-d7}\n")
__asm__(".text\n"
        ".thumb_func\n"
        "call_on_stack:\n"
        "  mov sp, r1\n"
        "  ldr r1, =registers_before\n"
        "  ldm r1!, {r4-r11}\n" LOAD_FLOATS "  blx r0\n"
        "  ldr r1, =registers_after\n"
        "  stm r1!, {r4-r11}\n" STORE_FLOATS "  b.w has_returned\n"
        ".globl differential_clobber\n"
        ".thumb_func\n"
        "differential_clobber:\n"
        "  ldr r0, =registers_before\n" CLOBBER_FLOATS "  ldm r0, {r0-r3, r12}\n"
        "  bx lr\n"
        ".ltorg\n");
#endif
