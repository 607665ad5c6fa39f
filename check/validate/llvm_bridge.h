/* check/validate/llvm_bridge.h: arithmetic that the host lacks, done by LLVM's APFloat and APInt. */
#ifndef LINDY_CHECK_VALIDATE_LLVM_BRIDGE_H
#define LINDY_CHECK_VALIDATE_LLVM_BRIDGE_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum { FLOAT_ADD, FLOAT_MUL, FLOAT_DIV, FLOAT_REM, FLOAT_SQRT, FLOAT_MA } FloatOperation;

typedef struct {
    uint64_t words[2];
} FloatBits;

/* Rounds to nearest. The format is as in ir/meanings.txt. FLOAT_MA multiplies by 2^scale before it rounds. */
FloatBits llvm_float_operate(FloatOperation operation, unsigned format, const FloatBits inputs[3], int scale);

/* It holds the product of two of the widest integers. */
enum { WIDEST_INTEGER = 512, WIDE_WORDS = 17 };
typedef struct {
    uint64_t words[WIDE_WORDS];
} WideNumber;

/* The operation is one of + - * / % & | ^ on signed numbers; < and > shift, ? gives -1, 0 or 1, and # the bit length. */
WideNumber llvm_wide_operate(char operation, WideNumber left, WideNumber right);

#ifdef __cplusplus
}
#endif

#endif
