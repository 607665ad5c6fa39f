/* The first 256 KB of the code memory, at its secure address. QEMU loads data in place. */
ENTRY(secure_reset)
SECTIONS {
  .vectors 0x10000000 : { KEEP(*(.vectors)) }
  .text : { *(.text .text.* .rodata .rodata.*) }
  .ARM.exidx : { *(.ARM.exidx*) }
  .gnu.sgstubs 0x10010000 : { . = ALIGN(32); *(.gnu.sgstubs*) . = ALIGN(32); }
  .data 0x10020000 : { *(.data .data.* .bss .bss.*) }
  secure_stack = 0x10040000;
}
