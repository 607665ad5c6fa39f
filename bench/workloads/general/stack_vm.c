// Stack-based bytecode interpreter with switch dispatch, running Collatz and GCD programs.
// expect: 0x5c840d3d
#include "workload.h"

enum {
    HALT,
    PUSH,
    LOAD,
    STORE,
    DUP,
    DROP,
    SWAP,
    ADD,
    SUB,
    MUL,
    MOD,
    AND,
    XOR,
    SHR,
    LESS,
    JUMP,
    JZ,
    JNZ,
    CALL,
    RET,
    INC
};

static uint32_t vars[3][4];
static int32_t steps[3];
// clang-format off
static const uint8_t collatz[] = {
    /*  0 */ LOAD, 0,
    /*  2 */ DUP, PUSH, 2, LESS, JNZ, 30,
    /*  8 */ INC, 1, DUP, PUSH, 1, AND, JZ, 25,
    /* 16 */ PUSH, 3, MUL, PUSH, 1, ADD, DUP, STORE, 2,
    /* 25 */ PUSH, 1, SHR, JUMP, 2,
    /* 30 */ DROP, LOAD, 0, PUSH, 1, SUB, DUP, STORE, 0, JNZ, 0, HALT};
static const uint8_t gcd_sum[] = {
    /*  0 */ LOAD, 1, LOAD, 0, CALL, 22, LOAD, 2, XOR, STORE, 2,
    /* 11 */ LOAD, 0, PUSH, 1, SUB, DUP, STORE, 0, JNZ, 0, HALT,
    /* 22 */ DUP, JZ, 34, DUP, STORE, 3, MOD, LOAD, 3, SWAP, JUMP, 22,
    /* 34 */ DROP, RET};

// clang-format on
KERNEL int interpret(const uint8_t *code, uint32_t *var, int fuel) {
    uint32_t stack[32], *sp = stack, t;
    const uint8_t *calls[8], *pc = code;
    int depth = 0;
    while (fuel-- > 0) {
        switch (*pc++) {
        case HALT: return fuel;
        case PUSH: *sp++ = *pc++; break;
        case LOAD: *sp++ = var[*pc++]; break;
        case STORE: var[*pc++] = *--sp; break;
        case DUP:
            sp[0] = sp[-1];
            sp++;
            break;
        case DROP: sp--; break;
        case SWAP:
            t = sp[-1];
            sp[-1] = sp[-2];
            sp[-2] = t;
            break;
        case ADD:
            t = *--sp;
            sp[-1] += t;
            break;
        case SUB:
            t = *--sp;
            sp[-1] -= t;
            break;
        case MUL:
            t = *--sp;
            sp[-1] *= t;
            break;
        case MOD:
            t = *--sp;
            if (!t) return -2;
            sp[-1] %= t;
            break;
        case AND:
            t = *--sp;
            sp[-1] &= t;
            break;
        case XOR:
            t = *--sp;
            sp[-1] ^= t;
            break;
        case SHR:
            t = *--sp;
            sp[-1] >>= t & 31;
            break;
        case LESS:
            t = *--sp;
            sp[-1] = sp[-1] < t;
            break;
        case JUMP: pc = code + *pc; break;
        case JZ: pc = *--sp ? pc + 1 : code + *pc; break;
        case JNZ: pc = *--sp ? code + *pc : pc + 1; break;
        case CALL:
            if (depth == 8) return -3;
            calls[depth++] = pc + 1;
            pc = code + *pc;
            break;
        case RET: pc = calls[--depth]; break;
        case INC: var[*pc++]++; break;
        default: return -4;
        }
    }
    return -1;
}

void setup(void) {
    vars[0][0] = 30;
    vars[1][0] = 40;
    vars[1][1] = rnd() >> 20;
    vars[2][0] = 97;
}

void run(void) {
    steps[0] = interpret(collatz, vars[0], opaque(20000));
    steps[1] = interpret(gcd_sum, vars[1], opaque(20000));
    steps[2] = interpret(collatz, vars[2], opaque(57));
}

uint32_t check(void) {
    uint32_t h = HASH_SEED;
    h = hash_bytes(h, vars, sizeof vars);
    h = hash_bytes(h, steps, sizeof steps);
    return h;
}
