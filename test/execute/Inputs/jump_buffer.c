// setjmp and longjmp for integer registers, since the test runtime has no C library.
#ifdef __arm__
__asm__(".globl save_registers, restore_registers\n"
        ".thumb_func\n save_registers: mov r12, sp\n stm r0, {r4-r12, lr}\n movs r0, #0\n bx lr\n"
        ".thumb_func\n restore_registers: ldm r0, {r4-r12, lr}\n mov sp, r12\n movs r0, #1\n bx lr\n");
#else
__asm__(".globl save_registers, restore_registers\n"
        "save_registers:\n"
        ".irp pair, r17:16, r19:18, r21:20, r23:22, r25:24, r27:26, r29:28, r31:30\n memd(r0++#8) = \\pair\n .endr\n"
        "{ r0 = #0; jumpr r31 }\n"
        "restore_registers:\n"
        ".irp pair, r17:16, r19:18, r21:20, r23:22, r25:24, r27:26, r29:28, r31:30\n \\pair = memd(r0++#8)\n .endr\n"
        "{ r0 = #1; jumpr r31 }\n");
#endif
