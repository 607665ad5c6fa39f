// Exceptions pass between Lindy's frames and clang's, in both directions. The file is compiled as each side.
// DEFINE: %{level} = -O0
// DEFINE: %{clang} = clang-22 --target=thumbv8.1m.main-none-eabihf -mcpu=cortex-m55+nomve -std=c++14 %{level}
// DEFINE: %{check} = %{clang} -DSIDE=1 -c %s -o %t.clang.o && \
// DEFINE:     %{clang} -DSIDE=0 -S -emit-llvm %s -o - | %thumb %{level} -filetype=obj -o %t.o && \
// DEFINE:     %link_picolibc %t.o %t.clang.o -lstdc++ -T picolibcpp.ld -o %t && %qemu_thumb %t
// RUN: %{check}
// REDEFINE: %{level} = -O2
// RUN: %{check}
// REDEFINE: %{clang} = clang-22 --target=thumbv8.1m.main-none-eabihf -mcpu=cortex-m55+nomve -std=c++14 -Oz
// RUN: %{check}
// REDEFINE: %{clang} = clang-22 --target=thumbv8.1m.main-none-eabihf -mcpu=cortex-m55+nomve -std=c++14 -O2 -mstackrealign
// RUN: %{check}
//
// No unwinder for Hexagon is packaged, so its tables are read instead.
// RUN: %clang_hexagon -std=c++14 -O2 -DSIDE=0 %s | %hexagon -filetype=obj -o %t.o
// RUN: llvm-dwarfdump --eh-frame %t.o | FileCheck %s
// CHECK: Augmentation: "zPLR"
// CHECK: CFA=R30+8: R16=[CFA-{{[0-9]+}}], R17=[CFA-{{[0-9]+}}], {{.*}}R30=[CFA-8], R31=[CFA-4]

struct Base {
    int code;
    explicit Base(int given) : code(given) {}
    virtual ~Base() {}
};
struct Derived : Base {
    using Base::Base;
};

extern volatile int destroyed, numbers[12];
extern volatile double reals[4];

struct Guard {
    int weight;
    ~Guard() { destroyed = destroyed * 10 + weight; }
};

template <int Side> struct Frames {
    static int raise(int kind), clean_up(int kind, int size), variadic(int kind, ...), filter(int kind),
        rethrow(int kind), catch_all(int kind);
};

using Own = Frames<SIDE>;
using Other = Frames<!SIDE>;
#define FRAME template <> __attribute__((noinline)) int

// It holds values in callee-saved registers, which unwinding must put back.
FRAME Own::raise(int kind) {
    __asm__ volatile("" ::
#ifdef __arm__
                         : "r4", "r5", "r8", "r9", "r10", "r11", "d8", "d9", "d10", "d11"
#else
                         : "r16", "r17", "r18", "r21", "r24"
#endif
    );
    if (kind == 1) throw 41;
    if (kind == 2) throw Derived(42);
    if (kind == 3) throw 1.5;
    return 7;
}

FRAME Own::variadic(int kind, ...) {
    __builtin_va_list list;
    __builtin_va_start(list, kind);
    return Other::raise(kind) + __builtin_va_arg(list, int);
}

FRAME Own::clean_up(int kind, int size) {
    volatile char *bytes = (volatile char *)__builtin_alloca(size), large[5000];
    Guard first{1};
    bytes[0] = large[4999] = 2;
    Guard second{bytes[0]};
    return Other::variadic(kind, 1) + large[4999];
}

FRAME Own::filter(int kind) {
    return [](int given) throw(int, Base, double) { return Other::clean_up(given, 100); }
    (kind);
}

FRAME Own::rethrow(int kind) {
    try {
        return Other::filter(kind);
    } catch (Base &error) {
        error.code++;
        throw;
    }
}

FRAME Own::catch_all(int kind) {
    int kept[12], sum = 0;
    double held[4];
#pragma unroll
    for (int at = 0; at < 12; at++) kept[at] = numbers[at], held[at % 4] = reals[at % 4];
    try {
        sum = Other::raise(0);
        sum += Other::rethrow(kind);
    } catch (int number) {
        sum += number;
    } catch (const Base &error) {
        sum += error.code;
    } catch (...) {
        sum += 44;
    }
#pragma unroll
    for (int at = 0; at < 12; at++) sum += 100 * (kept[at] != numbers[at] || held[at % 4] != reals[at % 4]);
    return sum;
}

#if SIDE
volatile int destroyed, numbers[12] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
volatile double reals[4] = {1.5, 2.5, 3.5, 4.5};
#else
int main() {
    static const int wanted[] = {17, 48, 50, 51};
    for (int kind = 0; kind < 4; kind++) {
        destroyed = 0;
        if (Own::catch_all(kind) != wanted[kind] || Other::catch_all(kind) != wanted[kind] || destroyed != 2121)
            return 1 + kind;
    }
    return 0;
}
#endif
