/* R12 points at the registers. The sticky word is APSR.Q or FPSCR.QC. */
#include "image.h"
    .syntax unified
    .macro point reg, offset
    movw \reg, #:lower16:(IMAGE_ADDRESS + \offset)
    movt \reg, #:upper16:(IMAGE_ADDRESS + \offset)
    .endm

    .globl prepare_image, run_probe, resume
    .thumb_func
prepare_image:
    bx lr

    .thumb_func
run_probe:
    push {r4-r11, lr}
    vpush {d8-d15}
    mov lr, r0
    point r0, IMAGE_BYTES
    str sp, [r0]
    point r0, IMAGE_MASKS
    vldrb.u8 q0, [r0]
    vcmp.i8 ne, q0, zr
    point r0, IMAGE_VECTORS
    vldm r0, {d0-d15}
    point r12, IMAGE_WORDS
    ldr r0, [r12, #IMAGE_CONDITIONS - IMAGE_WORDS + 4]
    vmsr fpscr_nzcvqc, r0
    ldr r0, [r12, #IMAGE_CONDITIONS - IMAGE_WORDS]
    msr apsr_nzcvq, r0
    ldr r0, [r12, #4 * 13]
    mov sp, r0
    ldm r12, {r0-r11}
    bx lr

    .thumb_func
resume:
    stm r12, {r0-r11}
    str sp, [r12, #4 * 13]
    mrs r0, apsr
    vmrs r1, fpscr_nzcvqc
    orr r2, r0, r1
    ubfx r2, r2, #27, #1
    and r0, r0, #0xf0000000
    and r1, r1, #0xf0000000
    strd r0, r1, [r12, #IMAGE_CONDITIONS - IMAGE_WORDS]
    str r2, [r12, #IMAGE_STICKY - IMAGE_WORDS]
    point r0, IMAGE_VECTORS
    vstm r0, {d0-d15}
    vmov.i8 q0, #0
    vmov.i8 q1, #1
    vpsel q0, q1, q0
    point r0, IMAGE_MASKS
    vstrb.8 q0, [r0]
    point r0, IMAGE_BYTES
    ldr sp, [r0]
    vpop {d8-d15}
    pop {r4-r11, pc}
