#include "ir/references.h"

#include "targets/target.h"

Reg build_linked_load(Builder *builder, Reg address) {
    return build_load(builder, OP_LOAD, TYPE_I32, address, (MemoryFacts){.size = 4, .align = 4, .is_invariant = true});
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
        Reg index = target->build_reference(builder, REFERENCE_THREAD_INDEX, id);
        return insn_result(build_library_call(builder, "__tls_get_addr", TYPE_I32, &index, 1, CONVENTION_DEFAULT));
    }
    Reg thread = target->build_reference(builder, REFERENCE_THREAD_POINTER, 0);
    return build_binary(builder, OP_ADD, thread,
                        model == THREAD_LOCAL_EXEC
                            ? target->build_reference(builder, REFERENCE_THREAD_OFFSET, id)
                            : build_linked_load(builder, target->build_reference(builder, REFERENCE_THREAD_ENTRY, id)));
}

Reg build_address_of(Builder *builder, SymbolId id) {
    Function *function = builder->function;
    const Symbol *symbol = module_symbol(function->module, id);
    if (symbol->thread_model) return thread_variable(builder, id);
    if (!function->module->is_position_independent) return reg_address(function, OPERAND_SYMBOL, id);
    /* A weak symbol that is absent has the address 0, which lies at no fixed distance. */
    if (symbol->is_local && (symbol->is_defined || symbol->linkage != LINKAGE_WEAK))
        return target_of(function)->build_reference(builder, REFERENCE_RELATIVE, id);
    return build_linked_load(builder, target_of(function)->build_reference(builder, REFERENCE_ENTRY, id));
}
