/* R28 points at the image. The sticky word is USR's overflow bit. */
#include "image.h"
#define MMAP 222
#define FIXED_PRIVATE_ANONYMOUS 0x32

    .globl prepare_image, run_probe, resume
prepare_image:
    r0 = ##IMAGE_ADDRESS
    r1 = #8192
    r2 = #3
    r3 = #FIXED_PRIVATE_ANONYMOUS
    r4 = #-1
    r5 = #0
    r6 = #MMAP
    trap0(#1)
    jumpr r31

run_probe:
    r28 = ##IMAGE_ADDRESS
    r15 = r0
    .irp n, 29, 30, 31
    memw(r28 + #IMAGE_BYTES + 4 * (\n - 29)) = r\n
    r\n = memw(r28 + #IMAGE_WORDS + 4 * \n)
    .endr
    r1 = ##0x01010101
    r2 = add(r28, #IMAGE_MASKS)
    .irp n, 0, 1, 2, 3
    v0 = vmem(r2++#1)
    q\n = vand(v0, r1)
    r0 = memw(r28 + #IMAGE_CONDITIONS + 4 * \n)
    p\n = r0
    .endr
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    v\n = vmem(r2++#1)
    .endr
    r0 = memw(r28 + #IMAGE_CONTROLS)
    m0 = r0
    r0 = memw(r28 + #IMAGE_CONTROLS + 4)
    cs0 = r0
    r0 = memw(r28 + #IMAGE_CONTROLS + 8)
    ugp = r0
    r0 = #0
    usr = r0
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
    r\n = memw(r28 + #IMAGE_WORDS + 4 * \n)
    .endr
    jumpr r15

resume:
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 29, 30, 31
    memw(r28 + #IMAGE_WORDS + 4 * \n) = r\n
    .endr
    r0 = usr
    r0 = and(r0, #1)
    memw(r28 + #IMAGE_STICKY) = r0
    r0 = m0
    memw(r28 + #IMAGE_CONTROLS) = r0
    r0 = cs0
    memw(r28 + #IMAGE_CONTROLS + 4) = r0
    r2 = add(r28, #IMAGE_VECTORS)
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    vmem(r2++#1) = v\n
    .endr
    r1 = ##0x01010101
    r2 = add(r28, #IMAGE_MASKS)
    .irp n, 0, 1, 2, 3
    v0 = vand(q\n, r1)
    vmem(r2++#1) = v0
    r0 = p\n
    memw(r28 + #IMAGE_CONDITIONS + 4 * \n) = r0
    .endr
    .irp n, 29, 30, 31
    r\n = memw(r28 + #IMAGE_BYTES + 4 * (\n - 29))
    .endr
    jumpr r31
