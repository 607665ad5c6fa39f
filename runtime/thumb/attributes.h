/* Included ahead of every source for Thumb. No routine takes an enum or a wchar_t, so the objects claim no size for
 * either, and GNU ld does not warn of a program that chose another. */
__asm__(".eabi_attribute Tag_ABI_enum_size, 0\n"
        ".eabi_attribute Tag_ABI_PCS_wchar_t, 0");
