/* A result that the convention's registers cannot hold is stored through a hidden first argument. */
#include "lower/convention.h"
#include "lower/passes.h"
#include "lower/transfer.h"

/* Places the value in the pieces that later passes will split it into. */
static bool part_fits(const Function *function, Assigner *assigner, Type type) {
    if (type_lanes(type)) return placed_in_registers(assign_value(assigner, type, &(ArgumentFacts){0}, true));
    int step = type == TYPE_F128 && !target_of(function)->double_word_class ? 32 : 64;
    Type kind = type_is_float(type) && type != TYPE_F128 ? TYPE_FLOATING : 0;
    for (int bits = (int)type_bits(type); bits > 0; bits -= step) {
        Type piece = kind | (MIN(bits, step) > 32 ? TYPE_I64 : TYPE_I32);
        if (!placed_in_registers(assign_value(assigner, piece, &(ArgumentFacts){0}, true))) return false;
    }
    return true;
}

static VectorPassing passing_of(const Function *function, Type type) {
    return type_lanes(type) ? target_of(function)->calls.vector_passing(function->machine, type)
                            : (VectorPassing){.widened = type, .part = type};
}

bool result_fits_registers(const Function *function, const Signature *signature) {
    Assigner assigner = assigner_for_results(function, signature);
    EACH (field, signature->result_layout.fields) {
        VectorPassing passing = passing_of(function, field.type);
        if (passing.stored) return false;
        for (unsigned bits = 0; passing.part && bits < type_total_bits(passing.widened);
             bits += type_total_bits(passing.part))
            if (!part_fits(function, &assigner, passing.part)) return false;
    }
    return true;
}

static Type stored_type(const Function *function, Reg value) {
    Type type = reg_type(function, value), stored = passing_of(function, type).stored;
    return stored ? stored : type;
}

static void add_hidden_argument(Function *function, Signature *signature, uint32_t count) {
    ArgumentFacts *arguments = NEW_ARRAY(function->arena, ArgumentFacts, count + 1);
    if (count) memcpy(arguments + 1, signature->arguments, count * sizeof *arguments);
    signature->arguments = arguments;
    signature->named_count++;
    signature->result_extension = EXTEND_NONE;
    signature->may_tail_call = false;
}

/* `head` replaces the operands before `first`. */
static void replace_head(Function *function, Insn *insn, const Operand *head, uint32_t head_count, uint32_t first) {
    Operand *operands = NEW_ARRAY(function->scratch, Operand, head_count + insn->count - first);
    memcpy(operands, head, head_count * sizeof *head);
    memcpy(operands + head_count, insn->operands + first, (insn->count - first) * sizeof *head);
    insn_rewrite(function, insn, insn->op, operands, head_count + insn->count - first);
}

static MemoryFacts field_facts(const Function *function, const ResultLayout *layout, uint32_t index, Reg value) {
    return memory_piece(&(MemoryFacts){.align = MIN(layout->align, greatest_slot_align(function))},
                        layout->fields.items[index].offset, type_bytes(stored_type(function, value)));
}

/* A call that must be a tail call fills its caller's own buffer. */
static void demote_call(Function *function, Insn *call, Reg own_buffer) {
    Signature *signature = own_signature(function, call);
    const ResultLayout *layout = &signature->result_layout;
    Builder builder = builder_before(function, call->next);
    Reg buffer = signature->must_tail_call
                     ? own_buffer
                     : build_brief_slot(&builder, layout->size, MIN(layout->align, greatest_slot_align(function)));
    for (uint32_t at = 0; at < call->result_count; at++) {
        Reg result = call->operands[at].reg,
            address = build_with(&builder, OP_ADD, buffer, (int64_t)layout->fields.items[at].offset);
        Reg loaded = build_load(&builder, OP_LOAD, stored_type(function, result), address,
                                field_facts(function, layout, at, result));
        build_copy(&builder, result, build_convert(&builder, OP_TRUNC, reg_type(function, result), loaded));
    }
    add_hidden_argument(function, signature, call->count - call->result_count - 1);
    replace_head(function, call, OPERANDS(call->operands[call->result_count], operand_use(buffer)),
                 call->result_count + 1);
    signature->result_layout.fields.count = 0;
}

static void demote_return(Function *function, Insn *exit, Reg buffer) {
    const ResultLayout *layout = &function->signature.result_layout;
    Builder builder = builder_before(function, exit);
    for (uint32_t at = 0; at < exit->count; at++) {
        Reg result = exit->operands[at].reg;
        build_store(&builder, OP_STORE, build_convert(&builder, OP_SEXT, stored_type(function, result), result),
                    build_with(&builder, OP_ADD, buffer, (int64_t)layout->fields.items[at].offset),
                    field_facts(function, layout, at, result));
    }
    exit->count = 0;
}

static Reg receive_buffer(Function *function) {
    Insn *entry = function->blocks.items[0]->first;
    Reg buffer = reg_create(function, TYPE_I32);
    add_hidden_argument(function, &function->signature, entry->count);
    replace_head(function, entry, OPERANDS(operand_def(buffer)), 0);
    return buffer;
}

void demote_large_results(Function *function) {
    Reg buffer = result_fits_registers(function, &function->signature) ? 0 : receive_buffer(function);
    if (buffer && function->safeguards.is_secure_entry)
        fail(function->diagnostics, "a secure entry function cannot return its result in memory");
    EACH_FUNCTION_INSN (insn, function) {
        bool is_large = insn->op == OP_CALL && !result_fits_registers(function, insn->signature);
        if (is_large && insn->signature->is_non_secure)
            fail_at(function->diagnostics, insn->location, "a non-secure call cannot return its result in memory");
        if (is_large) demote_call(function, insn, buffer);
        if (insn->op == OP_RETURN && buffer) demote_return(function, insn, buffer);
    }
    function->signature.result_layout.fields.count = 0;
}
