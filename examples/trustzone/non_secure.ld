/* The next 256 KB, at its non-secure address. */
ENTRY(non_secure_reset)
SECTIONS {
  .vectors 0x40000 : { KEEP(*(.vectors)) }
  .text : { *(.text .text.* .rodata .rodata.*) }
  .ARM.exidx : { *(.ARM.exidx*) }
  .data 0x60000 : { *(.data .data.* .bss .bss.*) }
  non_secure_stack = 0x80000;
}
