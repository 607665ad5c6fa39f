/* The AN547 starts from its instruction TCM. Data and the stack go in its data TCM. */
MEMORY {
    CODE (rx) : ORIGIN = 0x00000000, LENGTH = 512K
    RAM (rw) : ORIGIN = 0x20000000, LENGTH = 512K
}

ENTRY(reset_handler)

SECTIONS {
    .text : {
        KEEP(*(.vectors))
        *(.text .text.*)
    } > CODE
    .rodata : { *(.rodata .rodata.*) } > CODE
    .ARM.exidx : { *(.ARM.exidx .ARM.exidx.*) } > CODE
    .init_array : ALIGN(4) {
        __init_array_start = .;
        KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*) .init_array))
        __init_array_end = .;
    } > CODE

    .data : ALIGN(8) {
        data_start = .;
        *(.data .data.*)
        data_end = .;
    } > RAM AT > CODE
    data_image = LOADADDR(.data);

    .bss (NOLOAD) : ALIGN(8) {
        bss_start = .;
        *(.bss .bss.* COMMON)
        bss_end = .;
    } > RAM
    stack_top = ORIGIN(RAM) + LENGTH(RAM);
}
