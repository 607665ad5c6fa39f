/* The unit's sections, and the tables of texts, files, ranges and locations. */
#include "emit/dwarf/unit.h"

#include <llvm-c/DebugInfo.h>

unsigned file_number(DebugUnit *unit, LLVMMetadataRef file) {
    if (!file) file = LLVMDIScopeGetFile(llvm_debug_unit(unit->source, 0));
    uint64_t *known = map_at(unit->arena, &unit->files, key_of_node(file));
    if (!*known) *known = 1 + mc_debug_file(unit->emitter, llvm_debug_directory(file), llvm_debug_file_name(file));
    return *known - 1;
}

void entry_text(DebugUnit *unit, Entry *entry, unsigned name, const char *text) {
    uint64_t *known = map_at(unit->arena, &unit->text_labels, key_of_node(text));
    if (!*known) {
        PUSH(unit->arena, unit->texts, (PooledText){text, mc_temporary_symbol(unit->emitter, "text")});
        *known = unit->texts.count;
    }
    entry_address(entry, name, DW_FORM_strp, (Address){.symbol = unit->texts.items[*known - 1].label});
}

static void put_header(const DebugUnit *unit, Stream *out) {
    put_fixed(out, 0, 4);
    put_fixed(out, unit->module->dwarf_version, 2);
}

static void settle_length(Stream *out) { patch_word(out, 0, out->bytes.count - 4); }

static void begin_list(DebugUnit *unit, ListSection *section, Entry *entry, unsigned name) {
    Stream *out = &section->stream;
    if (!section->start) {
        *section = (ListSection){{.arena = unit->arena}, mc_temporary_symbol(unit->emitter, "lists")};
        if (is_version_5(unit)) put_header(unit, out), put_fixed(out, ADDRESS_BYTES, 2), put_fixed(out, 0, 4);
    }
    entry_address(entry, name, DW_FORM_sec_offset,
                  (Address){.symbol = section->start, .addend = (int32_t)out->bytes.count});
}

static void put_range(const DebugUnit *unit, Stream *out, unsigned kind, AddressRange range) {
    if (is_version_5(unit)) put_byte(out, kind);
    put_address(out, range.begin);
    put_address(out, range.end);
}

static void end_list(const DebugUnit *unit, Stream *out) {
    put_fixed(out, 0, is_version_5(unit) ? 1 : 2 * ADDRESS_BYTES);
}

void entry_ranges(DebugUnit *unit, Entry *entry, AddressRanges ranges) {
    if (ranges.count == 1 && entry != unit->root) {
        Address length = ranges.items[0].end;
        length.minus = ranges.items[0].begin.symbol;
        entry_address(entry, DW_AT_low_pc, DW_FORM_addr, ranges.items[0].begin);
        entry_address(entry, DW_AT_high_pc, DW_FORM_data4, length);
        return;
    }
    begin_list(unit, &unit->ranges, entry, DW_AT_ranges);
    EACH (range, ranges) put_range(unit, &unit->ranges.stream, DW_RLE_start_end, range);
    end_list(unit, &unit->ranges.stream);
}

void begin_locations(DebugUnit *unit, Entry *entry) { begin_list(unit, &unit->locations, entry, DW_AT_location); }
void end_locations(DebugUnit *unit) { end_list(unit, &unit->locations.stream); }

void put_location(DebugUnit *unit, AddressRange range, const Stream *expression) {
    Stream *out = &unit->locations.stream;
    if (expression->bytes.count > UINT16_MAX) return;
    put_range(unit, out, DW_LLE_start_end, range);
    if (is_version_5(unit)) put_unsigned(out, expression->bytes.count);
    else put_fixed(out, expression->bytes.count, 2);
    put_stream(out, expression);
}

DebugUnit *dwarf_begin(McEmitter *emitter, Module *module, LLVMModuleRef source) {
    if (!module->dwarf_version) return NULL;
    DebugUnit *unit = NEW(module->arena, DebugUnit);
    *unit = (DebugUnit){.arena = module->arena, .emitter = emitter, .module = module, .source = source};
    LLVMMetadataRef first = llvm_debug_unit(source, 0), file = LLVMDIScopeGetFile(first);
    mc_debug_begin(emitter, module->dwarf_version, llvm_debug_directory(file), llvm_debug_file_name(file));
    unit->root = another_entry_of(unit, first, NULL);
    return unit;
}

void open_section(const DebugUnit *unit, const char *name, McSectionKind kind, McSymbol *start) {
    mc_section(unit->emitter, (McSection){.name = name, .kind = kind});
    if (start) mc_label(unit->emitter, start);
}

static void write_lists(const DebugUnit *unit, ListSection *section, const char *old_name, const char *new_name) {
    if (!section->start) return;
    if (is_version_5(unit)) settle_length(&section->stream);
    open_section(unit, is_version_5(unit) ? new_name : old_name, MC_DEBUG, section->start);
    stream_emit(unit->emitter, &section->stream);
}

static void write_entries(const DebugUnit *unit, McSymbol *unit_start) {
    Stream entries = {.arena = unit->arena}, abbreviations = {.arena = unit->arena};
    McSymbol *start = mc_temporary_symbol(unit->emitter, "abbreviations");
    put_header(unit, &entries);
    if (is_version_5(unit)) put_byte(&entries, DW_UT_compile), put_byte(&entries, ADDRESS_BYTES);
    put_address(&entries, (Address){.symbol = start});
    if (!is_version_5(unit)) put_byte(&entries, ADDRESS_BYTES);
    entries_encode(unit->root, &entries, &abbreviations);
    settle_length(&entries);
    open_section(unit, ".debug_abbrev", MC_DEBUG, start);
    stream_emit(unit->emitter, &abbreviations);
    open_section(unit, ".debug_info", MC_DEBUG, unit_start);
    stream_emit(unit->emitter, &entries);
}

static void write_address_ranges(const DebugUnit *unit, McSymbol *unit_start) {
    enum { VERSION = 2 };
    Stream out = {.arena = unit->arena};
    put_fixed(&out, 0, 4);
    put_fixed(&out, VERSION, 2);
    put_address(&out, (Address){.symbol = unit_start});
    put_fixed(&out, ADDRESS_BYTES, 6); /* no segments, and padding to the size of a pair */
    EACH (range, unit->functions) {
        range.end.minus = range.begin.symbol;
        put_address(&out, range.begin), put_address(&out, range.end);
    }
    EACH_POINTER (variable, unit->module->variables) {
        const Symbol *symbol = module_symbol(unit->module, variable->symbol);
        if (symbol->linkage == LINKAGE_PRIVATE || symbol->thread_model || !variable->size) continue;
        put_address(&out, (Address){.symbol = mc_symbol(unit->emitter, symbol->name)});
        put_fixed(&out, variable->size, ADDRESS_BYTES);
    }
    put_fixed(&out, 0, 2 * ADDRESS_BYTES);
    settle_length(&out);
    open_section(unit, ".debug_aranges", MC_DEBUG, NULL);
    stream_emit(unit->emitter, &out);
}

static void write_texts(const DebugUnit *unit) {
    open_section(unit, ".debug_str", MC_DEBUG_STRINGS, NULL);
    EACH (pooled, unit->texts) {
        mc_label(unit->emitter, pooled.label);
        mc_bytes(unit->emitter, (const uint8_t *)pooled.text, strlen(pooled.text) + 1);
    }
}

void dwarf_finish(DebugUnit *unit, const Importer *importer, const Target *target) {
    LLVMMetadataRef each;
    describe_globals(unit, importer, target);
    for (unsigned at = 0; (each = llvm_debug_unit(unit->source, at)); at++) sketch_listed(unit, each);
    finish_sketches(unit);
    /* An assembler makes no table of lines until it is told of a file. */
    file_number(unit, NULL);
    entry_address(unit->root, DW_AT_stmt_list, DW_FORM_sec_offset,
                  (Address){.symbol = mc_debug_line_table(unit->emitter)});
    if (unit->functions.count) {
        entry_address(unit->root, DW_AT_low_pc, DW_FORM_addr, (Address){0});
        entry_ranges(unit, unit->root, unit->functions);
    }
    McSymbol *start = mc_temporary_symbol(unit->emitter, "unit");
    write_macros(unit);
    write_entries(unit, start);
    if (unit->module->options.has_address_ranges) write_address_ranges(unit, start);
    write_texts(unit);
    write_lists(unit, &unit->ranges, ".debug_ranges", ".debug_rnglists");
    write_lists(unit, &unit->locations, ".debug_loc", ".debug_loclists");
}
