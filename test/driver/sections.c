// Where functions and data go. Each object is also made from the assembly, and must have the same sections.
// DEFINE: %{flags} =
// DEFINE: %{sections} = llvm-readelf -SW - | sed -E -n 's/^ *\[ *[0-9]+\] ([^ ]+) +([A-Z_]+) +([0-9a-f]+ +){4}([A-Za-z]+) .*/\1 \2 \4/p' | sort
// DEFINE: %{check} = %thumb %{flags} %t.ll -filetype=obj -o - | %{sections} > %t.direct && \
// DEFINE:   %thumb %{flags} %t.ll -o - | llvm-mc -triple=thumbv8.1m.main -mcpu=cortex-m55 -filetype=obj | %{sections} > %t.text && \
// DEFINE:   diff %t.direct %t.text && FileCheck %s --match-full-lines --input-file=%t.direct
// RUN: %clang_thumb -O2 %s > %t.ll

// RUN: %{check} --check-prefixes=ALL,PLAIN
// ALL-DAG: .init_array.200 INIT_ARRAY WA
// ALL-DAG: .ram PROGBITS AX
// ALL-DAG: .rodata.str1.1 PROGBITS AMS
// ALL-DAG: .vectors PROGBITS AR
// ALL-DAG: own_constants PROGBITS A
// ALL-DAG: own_data PROGBITS WA
// ALL-DAG: own_zeros NOBITS WA
// PLAIN-DAG: .text.kept PROGBITS AXR
// PLAIN-DAG: .bss NOBITS WA

// REDEFINE: %{flags} = -function-sections -data-sections -stack-size-section
// RUN: %{check} --check-prefixes=ALL,APART
// APART-DAG: .text.greet PROGBITS AX
// APART-DAG: .data.counter PROGBITS WA
// APART-DAG: .bss.zero NOBITS WA
// APART-DAG: .stack_sizes PROGBITS L

// REDEFINE: %{flags} = -function-sections -unique-section-names=false -use-ctors
// RUN: %{check} --check-prefix=SAME
// SAME: .ctors.65335 PROGBITS WA
// SAME-COUNT-3: .text PROGBITS AX
// SAME-NEXT: .text PROGBITS AXR

// RUN: %thumb -mattr=+execute-only %t.ll -filetype=obj -o - | %{sections} | FileCheck %s --check-prefix=PURE --implicit-check-not='AX{{$}}'
// PURE: .ram PROGBITS AXy
// PURE: .rodata PROGBITS A
// PURE: .text PROGBITS AXy

// RUN: %thumb -stack-size-section %t.ll -filetype=obj -o - | llvm-readelf --stack-sizes - | FileCheck %s --check-prefix=SIZE
// SIZE: 408 greet
// RUN: %clang_hexagon -O2 %s | %hexagon -stack-size-section -o - | FileCheck %s --check-prefix=HEXAGON
// HEXAGON-LABEL: greet:
// HEXAGON: .section .stack_sizes,"o",@progbits,.text
// HEXAGON-NEXT: .word .Lbegin
// HEXAGON-NEXT: .ascii "\230\003"

// Code in RAM has its constants there too.
// RUN: %clang_mve -O2 %s | %mve -filetype=obj -o - | %{sections} | FileCheck %s --match-full-lines --check-prefix=RAM
// RAM: .ram PROGBITS A
// RAM: .ram PROGBITS AX

// The linker keeps what is retained, and drops the rest.
// RUN: %thumb -function-sections -data-sections %t.ll -filetype=obj -o %t.o
// RUN: ld.lld --gc-sections --entry=0 --defsym=use=0 %t.o -o %t.elf
// RUN: llvm-nm %t.elf | FileCheck %s --check-prefix=KEPT --implicit-check-not=greet --implicit-check-not=counter
// KEPT: kept
// KEPT: vectors

void use(const void *);

#pragma clang section bss = "own_zeros" data = "own_data" rodata = "own_constants"
int placed_zero, placed_one = 1;
const int placed_constant = 2;
#pragma clang section bss = "" data = "" rodata = ""

int counter = 1, zero;
__attribute__((retain, used, section(".vectors"))) const int vectors[] = {1, 2};
__attribute__((retain, used)) void kept(void) {}
__attribute__((constructor(200))) void start(void) { use(0); }

void greet(void) {
    char buffer[400];
    use(buffer);
    use("hello");
}

#define WAY(number)                                                                                                    \
    case number: __asm__ volatile("" ::"i"(number)); break;
__attribute__((section(".ram"))) void in_ram(int way) {
    switch (way) { WAY(0) WAY(1) WAY(2) WAY(3) WAY(4) WAY(5) WAY(6) WAY(7) }
}

typedef int Lanes __attribute__((vector_size(16)));
__attribute__((section(".ram"))) void add_in_ram(Lanes *lanes) { *lanes += (Lanes){50000, -77777, 123456, 9}; }
