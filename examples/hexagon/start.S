/* The entry point and the one system call that the program makes, for Linux. */
#define WRITE 64
#define EXIT 94

    .text
    .globl _start
    .type _start, @function
_start:
    call main
    r6 = #EXIT
    trap0(#1)

    .globl write
    .type write, @function
write:
    r6 = #WRITE
    trap0(#1)
    jumpr r31
