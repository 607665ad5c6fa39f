#include "machine/references.h"

#include "machine/target.h"

Reg build_linked_load(Builder *builder, Reg address) {
    Reg entry =
        build_load(builder, OP_LOAD, TYPE_I32, address, (MemoryFacts){.size = 4, .align = 4, .is_invariant = true});
    reg_info(builder->function, entry)->is_pointer = true;
    return entry;
}

/* The symbol's own model counts where it is cheaper than what the kind of image allows. */
static Reg thread_variable(Builder *builder, SymbolId id) {
    const Module *module = builder->function->module;
    const Target *target = target_of(builder->function);
    const Symbol *symbol = module_symbol(module, id);
    ThreadModel allowed = module->is_position_independent && !module->is_executable ? THREAD_DYNAMIC
                          : symbol->is_local                                        ? THREAD_LOCAL_EXEC
                                                                                    : THREAD_INITIAL_EXEC;
    ThreadModel model = MAX(allowed, symbol->thread_model);
    if (model == THREAD_DYNAMIC) {
        Reg index = target->addressing.build_reference(builder, REFERENCE_THREAD_INDEX, id);
        return insn_result(build_library_call(builder, "__tls_get_addr", TYPE_I32, &index, 1, CONVENTION_DEFAULT));
    }
    Reg thread = target->addressing.build_reference(builder, REFERENCE_THREAD_POINTER, 0);
    return build_binary(
        builder, OP_ADD, thread,
        model == THREAD_LOCAL_EXEC
            ? target->addressing.build_reference(builder, REFERENCE_THREAD_OFFSET, id)
            : build_linked_load(builder, target->addressing.build_reference(builder, REFERENCE_THREAD_ENTRY, id)));
}

static Reg plain_address(Builder *builder, SymbolId id) {
    Function *function = builder->function;
    const Symbol *symbol = module_symbol(function->module, id);
    Reg address = reg_address(function, OPERAND_SYMBOL, id);
    if (lies_at_static_base(function->module, symbol)) return build_unary(builder, OP_BASE_RELATIVE, address);
    /* A weak symbol that is absent has the address 0, which lies at no fixed distance. */
    bool may_be_absent = !symbol->is_defined && symbol->linkage == LINKAGE_WEAK;
    if (function->module->moves_code && (symbol->is_function || symbol->is_constant) && !may_be_absent)
        return target_of(function)->addressing.build_reference(builder, REFERENCE_RELATIVE, id);
    if (!function->module->is_position_independent) return address;
    if (symbol->is_local && !may_be_absent)
        return target_of(function)->addressing.build_reference(builder, REFERENCE_RELATIVE, id);
    return build_linked_load(builder, target_of(function)->addressing.build_reference(builder, REFERENCE_ENTRY, id));
}

Reg build_address_of(Builder *builder, SymbolId id) {
    const Symbol symbol = *module_symbol(builder->function->module, id);
    if (symbol.thread_model) return thread_variable(builder, id);
    Reg address = plain_address(builder, id);
    if (!symbol.is_emulated) return address;
    return insn_result(build_library_call(builder, "__emutls_get_address", TYPE_I32, &address, 1, CONVENTION_DEFAULT));
}

static SymbolId add_first_value(Module *module, Variable variable) {
    Symbol own = *module_symbol(module, variable.symbol);
    const char *name = arena_format(module->arena, ".Lfirst.%s", own.name);
    variable.symbol = module_symbol_named(module, name);
    *module_symbol(module, variable.symbol) = (Symbol){.name = name,
                                                       .group = own.group,
                                                       .linkage = LINKAGE_PRIVATE,
                                                       .is_defined = true,
                                                       .is_constant = true,
                                                       .is_local = true,
                                                       .align = own.align};
    PUSH(module->arena, module->variables, variable);
    return variable.symbol;
}

/* Four words: the size, the alignment, one for the library's use, and the address of the first value or 0. */
Variable emulate_thread_variable(Module *module, Variable variable) {
    Variable control = {.symbol = variable.symbol, .size = 16};
    uint64_t shape = key_of_pair(module_symbol(module, variable.symbol)->align, variable.size);
    uint8_t *bytes = NEW_ARRAY(module->arena, uint8_t, sizeof shape);
    for (unsigned at = 0; at < sizeof shape; at++) bytes[at] = shape >> 8 * at;
    PUSH(module->arena, control.pieces, (DataPiece){.size = sizeof shape, .bytes = bytes});
    if (variable.pieces.count)
        PUSH(module->arena, control.pieces,
             (DataPiece){.offset = 12, .size = 4, .symbol = add_first_value(module, variable)});
    Symbol *symbol = module_symbol(module, control.symbol);
    symbol->section = NULL;
    symbol->is_constant = false;
    symbol->align = 4;
    if (symbol->linkage == LINKAGE_COMMON) symbol->linkage = LINKAGE_WEAK;
    return control;
}
