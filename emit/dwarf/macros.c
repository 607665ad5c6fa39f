/* The preprocessor's definitions. DWARF 4 has the same entries as DWARF 5, in another section and with no header. */
#include "emit/dwarf/unit.h"

enum { HAS_LINE_TABLE = 2 };

typedef struct {
    DebugUnit *unit;
    Stream stream;
    Map open_lists;
} Macros;

static void put_definition(Stream *out, DebugMacro macro) {
    const char *text =
        arena_format(out->arena, "%s%s%s", macro.name, macro.kind == DW_MACRO_define ? " " : "", macro.value);
    do put_byte(out, *text);
    while (*text++);
}

/* A file that includes itself is written once. */
static void put_list(Macros *macros, LLVMMetadataRef list) {
    Stream *out = &macros->stream;
    if (!list || map_get(&macros->open_lists, key_of_node(list))) return;
    *map_at(out->arena, &macros->open_lists, key_of_node(list)) = true;
    for (unsigned at = 0; at < llvm_debug_count(list); at++) {
        DebugMacro macro = llvm_debug_macro(list, at);
        put_byte(out, macro.kind);
        put_unsigned(out, macro.line);
        if (macro.kind != DW_MACRO_start_file) {
            put_definition(out, macro);
            continue;
        }
        put_unsigned(out, file_number(macros->unit, macro.file));
        put_list(macros, macro.contents);
        put_byte(out, DW_MACRO_end_file);
    }
    *map_at(out->arena, &macros->open_lists, key_of_node(list)) = false;
}

void write_macros(DebugUnit *unit) {
    Macros macros = {.unit = unit, .stream = {.arena = unit->arena}};
    LLVMMetadataRef each;
    for (unsigned at = 0; (each = llvm_debug_unit(unit->source, at)); at++) put_list(&macros, llvm_debug_macros(each));
    if (!macros.stream.bytes.count) return;
    Stream whole = {.arena = unit->arena};
    if (is_version_5(unit)) {
        put_fixed(&whole, 5, 2);
        put_byte(&whole, HAS_LINE_TABLE);
        if (is_split(unit)) put_fixed(&whole, 0, 4);
        else put_address(&whole, (Address){.symbol = mc_debug_line_table(unit->emitter)});
    }
    put_stream(&whole, &macros.stream);
    put_byte(&whole, 0);
    McSymbol *start = mc_temporary_symbol(unit->emitter, "macros");
    entry_address(unit->root, is_version_5(unit) ? DW_AT_macros : DW_AT_macro_info, DW_FORM_sec_offset,
                  unit_offset(unit, start, 0));
    open_unit_section(unit, is_version_5(unit) ? ".debug_macro" : ".debug_macinfo", start);
    stream_emit(unit->emitter, &whole);
}
