/* Relocations against the global offset table or a thread's block fit only whole words. Those words lie among
 * the constants, so code needs no literal pool. Each counts from its own address. */
#include "targets/thumb/thumb.h"

/* Only code in its own group can name a group's local symbol, so that word goes with the group. Any other must outlast
 * it, since the linker may keep another object's copy. */
static Reg word_address(Builder *builder, SymbolId symbol, const char *specifier) {
    Module *module = builder->function->module;
    const Symbol *subject = module_symbol(module, symbol);
    Symbol word = {.name = arena_format(module->arena, ".L%s.%s", specifier, subject->name),
                   .linkage = LINKAGE_PRIVATE,
                   .is_constant = true};
    if (subject->linkage == LINKAGE_INTERNAL || subject->linkage == LINKAGE_PRIVATE) word.group = subject->group;
    return build_address_of(builder, module_word(module, word, module_relocation(module, symbol, specifier)));
}

static Reg entry_address(Builder *builder, SymbolId symbol, const char *specifier) {
    Reg word = word_address(builder, symbol, specifier);
    return build_binary(builder, OP_ADD, word, build_linked_load(builder, word));
}

Reg thumb_build_reference(Builder *builder, Reference reference, SymbolId symbol) {
    switch (reference) {
    case REFERENCE_THREAD_POINTER:
        return insn_result(build_library_call(builder, "__aeabi_read_tp", TYPE_I32, NULL, 0, CONVENTION_DEFAULT));
    case REFERENCE_RELATIVE:
        return build_unary(builder, OP_PC_RELATIVE, reg_address(builder->function, OPERAND_SYMBOL, symbol));
    case REFERENCE_ENTRY: return entry_address(builder, symbol, "GOT_PREL");
    case REFERENCE_THREAD_OFFSET: return build_linked_load(builder, word_address(builder, symbol, "TPOFF"));
    case REFERENCE_THREAD_ENTRY: return entry_address(builder, symbol, "GOTTPOFF");
    case REFERENCE_THREAD_INDEX: break;
    }
    return entry_address(builder, symbol, "TLSGD");
}
