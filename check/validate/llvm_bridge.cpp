#include "check/validate/llvm_bridge.h"

#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/APSInt.h>

using namespace llvm;

namespace {

constexpr APFloat::roundingMode nearest = APFloat::rmNearestTiesToEven;

const fltSemantics &semanticsOf(unsigned format) {
    return format == 16    ? APFloat::IEEEhalf()
           : format == 32  ? APFloat::IEEEsingle()
           : format == 64  ? APFloat::IEEEdouble()
           : format == 128 ? APFloat::IEEEquad()
                           : APFloat::BFloat();
}

APFloat converted(APFloat value, const fltSemantics &to) {
    bool losesBits;
    value.convert(to, nearest, &losesBits);
    return value;
}

// The root of the significand, with a last bit for all that is lost.
APFloat squareRoot(const APFloat &value) {
    const fltSemantics &semantics = value.getSemantics();
    if (value.isNegative() && !value.isZero()) return APFloat::getQNaN(semantics);
    if (!value.isFiniteNonZero()) return value;
    constexpr int digits = 240, width = 256;
    int half = (ilogb(value) - digits) / 2;
    APSInt square(width);
    bool isExact;
    scalbn(converted(value, APFloat::IEEEquad()), -2 * half, nearest).convertToInteger(square, nearest, &isExact);
    APInt root = square.sqrt();
    root -= (root * root).ugt(square);
    root = root << 1 | (root * root != square);
    APFloat result(APFloat::IEEEquad());
    if (&semantics != &APFloat::IEEEquad()) root = root.lshr(32) | (root.countr_zero() < 32), half += 32;
    result.convertFromAPInt(root, false, nearest);
    return converted(scalbn(result, half - 1, nearest), semantics);
}

// Only singles are scaled. Their product is exact in a quad, and a sum that is rounded to odd there rounds again as if once.
APFloat scaledSum(const APFloat &first, const APFloat &second, const APFloat &addend, int scale) {
    const fltSemantics &quad = APFloat::IEEEquad();
    APFloat sum = converted(first, quad);
    if (sum.fusedMultiplyAdd(converted(second, quad), converted(addend, quad), APFloat::rmTowardZero) &
        APFloat::opInexact)
        sum = APFloat(quad, sum.bitcastToAPInt() | 1);
    return converted(scalbn(sum, scale, nearest), first.getSemantics());
}

APInt operate(char operation, const APInt &left, const APInt &right) {
    unsigned width = left.getBitWidth(), amount = right.isNegative() ? 0 : right.getLimitedValue(width);
    switch (operation) {
    case '+': return left + right;
    case '-': return left - right;
    case '*': return left * right;
    case '/': return right.isZero() ? right : left.sdiv(right);
    case '%': return right.isZero() ? right : left.srem(right);
    case '&': return left & right;
    case '|': return left | right;
    case '^': return left ^ right;
    case '<': return left.shl(amount);
    case '>': return left.ashr(amount);
    case '?': return {width, uint64_t(left.sgt(right) - left.slt(right)), true};
    default: return {width, left.getActiveBits()};
    }
}

} // namespace

FloatBits llvm_float_operate(FloatOperation operation, unsigned format, const FloatBits inputs[3], int scale) {
    const fltSemantics &semantics = semanticsOf(format);
    auto input = [&](unsigned at) {
        return APFloat(semantics, APInt(APFloat::getSizeInBits(semantics), inputs[at].words));
    };
    APFloat value = input(0);
    switch (operation) {
    case FLOAT_ADD: value.add(input(1), nearest); break;
    case FLOAT_MUL: value.multiply(input(1), nearest); break;
    case FLOAT_DIV: value.divide(input(1), nearest); break;
    case FLOAT_REM: value.mod(input(1)); break;
    case FLOAT_SQRT: value = squareRoot(value); break;
    case FLOAT_MA:
        if (scale) value = scaledSum(value, input(1), input(2), scale);
        else value.fusedMultiplyAdd(input(1), input(2), nearest);
    }
    APInt bits = value.bitcastToAPInt();
    FloatBits result{};
    std::copy_n(bits.getRawData(), bits.getNumWords(), result.words);
    return result;
}

WideNumber llvm_wide_operate(char operation, WideNumber left, WideNumber right) {
    constexpr unsigned width = 64 * WIDE_WORDS;
    APInt value = operate(operation, APInt(width, left.words), APInt(width, right.words));
    std::copy_n(value.getRawData(), WIDE_WORDS, left.words);
    return left;
}
