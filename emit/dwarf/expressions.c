#include "emit/dwarf/expressions.h"

enum { STACK_BITS = 8 * ADDRESS_BYTES };

void put_truncation(Stream *out, unsigned bits) {
    if (bits >= STACK_BITS) return;
    put_byte(out, DW_OP_constu);
    put_unsigned(out, low_mask(bits));
    put_byte(out, DW_OP_and);
}

void put_piece(Stream *out, uint32_t bits) {
    put_byte(out, bits % 8 ? DW_OP_bit_piece : DW_OP_piece);
    put_unsigned(out, bits % 8 ? bits : bits / 8);
    if (bits % 8) put_unsigned(out, 0);
}

void put_part(Stream *whole, uint64_t *done, DebugExpression where, const Stream *part) {
    if (where.first_bit < *done) return;
    if (where.first_bit > *done) put_piece(whole, where.first_bit - *done);
    put_stream(whole, part);
    *done = where.bits ? (uint64_t)where.first_bit + where.bits : UINT64_MAX;
}

void end_parts(Stream *whole, uint64_t done, LLVMMetadataRef variable) {
    if (done && done != UINT64_MAX && done < llvm_debug_variable_bits(variable))
        put_piece(whole, llvm_debug_variable_bits(variable) - done);
}

/* The stack has no types here, so a conversion extends the low bits in place. */
static bool put_conversion(Stream *out, uint64_t bits, uint64_t encoding) {
    if (!bits || bits > STACK_BITS) return false;
    if (encoding != DW_ATE_signed) put_truncation(out, bits);
    else if (bits < STACK_BITS)
        for (unsigned turn = 0; turn < 2; turn++)
            put_byte(out, DW_OP_lit0 + STACK_BITS - bits), put_byte(out, turn ? DW_OP_shra : DW_OP_shl);
    return true;
}

static bool has_no_operand(uint64_t op) {
    return (op >= DW_OP_abs && op <= DW_OP_xor && op != DW_OP_plus_uconst) || (op >= DW_OP_eq && op <= DW_OP_ne) ||
           (op >= DW_OP_lit0 && op <= DW_OP_lit31) || op == DW_OP_deref || op == DW_OP_dup || op == DW_OP_over ||
           op == DW_OP_swap || op == DW_OP_stack_value;
}

/* Returns how many words it took, or 0. */
static unsigned put_operation(Stream *out, const uint64_t *words) {
    if (words[0] == DEBUG_OP_CONVERT) return put_conversion(out, words[1], words[2]) ? 3 : 0;
    put_byte(out, words[0]);
    if (has_no_operand(words[0])) return 1;
    if (words[0] == DW_OP_consts) put_signed(out, (int64_t)words[1]);
    else if (words[0] == DW_OP_constu || words[0] == DW_OP_plus_uconst || words[0] == DW_OP_deref_size)
        put_unsigned(out, words[1]);
    else return 0;
    return 2;
}

bool put_expression(Stream *out, const DebugRecord *record, ValuePusher push, void *context) {
    const uint64_t *words = record->expression.words;
    unsigned count = record->expression.count;
    if (record->value_count && !record->expression.names_values && !push(context, out, 0)) return false;
    for (unsigned at = 0, taken; at < count; at += taken) {
        /* A value that is read from memory is a place there. */
        if (!record->is_address && words[at] == DW_OP_deref && at + 1 == count) break;
        if (words[at] != DEBUG_OP_ARGUMENT) taken = put_operation(out, words + at);
        else taken = words[at + 1] < record->value_count && push(context, out, words[at + 1]) ? 2 : 0;
        if (!taken) return false;
    }
    if (!count && !record->is_address) put_byte(out, DW_OP_stack_value);
    return out->bytes.count;
}
