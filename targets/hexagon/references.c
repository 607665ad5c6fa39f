/* Relocations fit an extended immediate. Those into the global offset table count from its start. */
#include "targets/hexagon/hexagon.h"

static Reg relocation(Builder *builder, SymbolId symbol, const char *specifier) {
    return reg_address(builder->function, OPERAND_SYMBOL,
                       module_relocation(builder->function->module, symbol, specifier));
}

static Reg relative(Builder *builder, SymbolId symbol) {
    return build_unary(builder, OP_PC_RELATIVE, reg_address(builder->function, OPERAND_SYMBOL, symbol));
}

static Reg entry_address(Builder *builder, SymbolId symbol, const char *specifier) {
    Reg table = relative(builder, module_symbol_named(builder->function->module, "_GLOBAL_OFFSET_TABLE_"));
    return build_binary(builder, OP_ADD, table,
                        build_unary(builder, OP_RELOCATED, relocation(builder, symbol, specifier)));
}

Reg hexagon_build_reference(Builder *builder, Reference reference, SymbolId symbol) {
    switch (reference) {
    case REFERENCE_THREAD_POINTER: return build_typed(builder, OP_THREAD_POINTER, TYPE_I32, 0, 0, 0);
    case REFERENCE_RELATIVE: return relative(builder, symbol);
    case REFERENCE_ENTRY: return entry_address(builder, symbol, "GOT");
    case REFERENCE_THREAD_OFFSET: return build_unary(builder, OP_RELOCATED, relocation(builder, symbol, "TPREL"));
    case REFERENCE_THREAD_ENTRY:
        return builder->function->module->is_position_independent
                   ? entry_address(builder, symbol, "IEGOT")
                   : build_unary(builder, OP_RELOCATED, relocation(builder, symbol, "IE"));
    case REFERENCE_THREAD_INDEX: break;
    }
    return entry_address(builder, symbol, "GDGOT");
}
