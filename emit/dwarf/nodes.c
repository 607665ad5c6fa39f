/* Entries for types, declarations and all else that metadata describes without regard to the code. */
#include "emit/dwarf/unit.h"

static Entry *known_in(const Map *map, LLVMMetadataRef node) {
    return (Entry *)(uintptr_t)map_get(map, key_of_node(node));
}

static Entry *sketch(DebugUnit *unit, LLVMMetadataRef node, Entry *parent) {
    Entry *entry = entry_create(unit->arena, llvm_debug_tag(node), parent);
    PUSH(unit->arena, unit->sketches, (Sketch){entry, node});
    return entry;
}

Entry *another_entry_of(DebugUnit *unit, LLVMMetadataRef node, Entry *parent) {
    Entry *entry = sketch(unit, node, parent);
    if (!known_in(&unit->entries, node)) *map_at(unit->arena, &unit->entries, key_of_node(node)) = (uintptr_t)entry;
    return entry;
}

Entry *origin_of(DebugUnit *unit, LLVMMetadataRef subprogram) {
    if (!known_in(&unit->origins, subprogram)) {
        Entry *entry = sketch(unit, subprogram, NULL);
        entry_number(entry, DW_AT_inline, DW_FORM_udata, DW_INL_inlined);
        *map_at(unit->arena, &unit->origins, key_of_node(subprogram)) = (uintptr_t)entry;
    }
    return known_in(&unit->origins, subprogram);
}

/* What lies in a block that has no entry goes to the scope around it. */
Entry *entry_of(DebugUnit *unit, LLVMMetadataRef node) {
    while (!known_in(&unit->entries, node) && llvm_debug_tag(node) == DW_TAG_lexical_block)
        node = llvm_debug_block(node) != node ? llvm_debug_block(node) : llvm_debug_outer_block(node);
    if (llvm_debug_tag(node) == DW_TAG_compile_unit) return unit->root;
    Entry *known = known_in(&unit->entries, node);
    if (!known) known = known_in(&unit->origins, node);
    return known ? known : another_entry_of(unit, node, NULL);
}

static void add_computed(Entry *entry, const DebugFact *fact) {
    Stream expression = {.arena = entry->arena};
    if (fact->kind == FACT_VIRTUAL_BASE) put_byte(&expression, DW_OP_dup), put_byte(&expression, DW_OP_deref);
    put_byte(&expression, DW_OP_constu);
    put_unsigned(&expression, fact->number);
    if (fact->kind == FACT_VIRTUAL_BASE)
        put_byte(&expression, DW_OP_minus), put_byte(&expression, DW_OP_deref), put_byte(&expression, DW_OP_plus);
    entry_expression(entry, fact->attribute, &expression);
}

static void add_fact(DebugUnit *unit, Entry *entry, const DebugFact *fact) {
    switch (fact->kind) {
    case FACT_FLAG: entry_flag(entry, fact->attribute); break;
    case FACT_NUMBER: entry_number(entry, fact->attribute, DW_FORM_udata, fact->number); break;
    case FACT_SIGNED: entry_number(entry, fact->attribute, DW_FORM_sdata, fact->number); break;
    case FACT_TEXT: entry_text(unit, entry, fact->attribute, fact->text); break;
    case FACT_NODE: entry_reference(entry, fact->attribute, entry_of(unit, fact->node)); break;
    case FACT_FILE: entry_number(entry, fact->attribute, DW_FORM_udata, file_number(unit, fact->node)); break;
    case FACT_VIRTUAL_BASE:
    case FACT_TABLE_INDEX: add_computed(entry, fact);
    }
}

/* Equal nodes are one node, so two lists may have the same bound, enumerator or template argument. */
static void add_members(DebugUnit *unit, Entry *entry, LLVMMetadataRef list) {
    for (unsigned at = 0; at < llvm_debug_count(list); at++) {
        LLVMMetadataRef item = llvm_debug_item(list, at);
        if (!item) continue;
        Entry *known = known_in(&unit->entries, item);
        if (known && !known->parent && known != unit->root) entry_adopt(entry, known);
        else if (!known || known->parent != entry || known->tag == DW_TAG_subrange_type)
            another_entry_of(unit, item, entry);
    }
}

static bool is_artificial(LLVMMetadataRef type) {
    DebugDescription description;
    llvm_debug_describe(type, &description);
    for (unsigned at = 0; at < description.fact_count; at++)
        if (description.facts[at].attribute == DW_AT_artificial) return true;
    return false;
}

static void add_parameters(DebugUnit *unit, Entry *entry, LLVMMetadataRef signature) {
    for (unsigned at = 1; at < llvm_debug_count(signature); at++) {
        LLVMMetadataRef type = llvm_debug_item(signature, at);
        Entry *parameter =
            entry_create(unit->arena, type ? DW_TAG_formal_parameter : DW_TAG_unspecified_parameters, entry);
        if (type) entry_reference(parameter, DW_AT_type, entry_of(unit, type));
        if (type && is_artificial(type)) entry_flag(parameter, DW_AT_artificial);
    }
}

static void fill(DebugUnit *unit, Entry *entry, LLVMMetadataRef node) {
    DebugDescription description;
    llvm_debug_describe(node, &description);
    for (unsigned at = 0; at < description.fact_count; at++) add_fact(unit, entry, &description.facts[at]);
    if (entry == unit->root) return;
    if (!entry->parent) entry_adopt(description.scope ? entry_of(unit, description.scope) : unit->root, entry);
    for (unsigned at = 0; at < MAX_DEBUG_LISTS; at++) add_members(unit, entry, description.lists[at]);
    add_parameters(unit, entry, description.signature);
}

void sketch_listed(DebugUnit *unit, LLVMMetadataRef source_unit) {
    DebugDescription description;
    llvm_debug_describe(source_unit, &description);
    for (const LLVMMetadataRef *list = description.lists; list < description.lists + MAX_DEBUG_LISTS; list++)
        for (unsigned at = 0; at < llvm_debug_count(*list); at++)
            if (llvm_debug_item(*list, at)) entry_of(unit, llvm_debug_item(*list, at));
}

void finish_sketches(DebugUnit *unit) {
    enum { MOST_SKETCHES = 1 << 24 };
    EACH (waiting, unit->sketches) {
        if (waiting_at > MOST_SKETCHES)
            fail(unit->arena->diagnostics, "the debug information is too large, or holds itself");
        fill(unit, waiting.entry, waiting.node);
    }
}
