// The routines for complex halves take and give their values as clang passes them. Clearing the cache covers any range.
// RUN: %run --lane hexagon-v68 --lane thumb --lane thumb-softfp --lane thumb-soft %s
// flags: -Xclang -ffloat16-excess-precision=none
#include "program.h"

KERNEL _Float16 _Complex times(_Float16 _Complex z, _Float16 _Complex w) { return z * w; }
KERNEL _Float16 _Complex over(_Float16 _Complex z, _Float16 _Complex w) { return z / w; }

int main(void) {
    _Float16 _Complex z = __builtin_complex(3000.0f16, 1000.0f16), w = __builtin_complex(1000.0f16, -1000.0f16);
    _Float16 _Complex ratio = over(z, w),
                      endless = times(__builtin_complex(__builtin_inff16(), __builtin_nanf16("")), w);
#ifdef __hexagon__
    static char code[100];
    __builtin___clear_cache(code + 1, code + sizeof code);
#endif
    return __real__ ratio != 1 || __imag__ ratio != 2 || __real__ endless != __builtin_inff16() ||
           __imag__ endless != -__builtin_inff16();
}
