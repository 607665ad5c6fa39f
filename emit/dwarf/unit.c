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
    if (is_split(unit)) entry_number(entry, name, DW_FORM_strx, *known - 1);
    else entry_address(entry, name, DW_FORM_strp, (Address){.symbol = unit->texts.items[*known - 1].label});
}

static uint32_t address_number(DebugUnit *unit, Address address) {
    uint64_t *known =
        address.addend ? &(uint64_t){0} : map_at(unit->arena, &unit->address_numbers, key_of_node(address.symbol));
    if (!*known) {
        PUSH(unit->arena, unit->addresses, address);
        *known = unit->addresses.count;
    }
    return *known - 1;
}

void put_address_operation(DebugUnit *unit, Stream *out, Address address) {
    static const uint8_t operations[2][2] = {{DW_OP_addr, DW_OP_const4u}, {DW_OP_addrx, DW_OP_constx}};
    put_byte(out, operations[is_split(unit)][!!address.specifier]);
    if (is_split(unit)) put_unsigned(out, address_number(unit, address));
    else put_address(out, address);
}

Address unit_offset(const DebugUnit *unit, McSymbol *start, uint32_t offset) {
    return (Address){.symbol = is_split(unit) ? NULL : start, .addend = (int32_t)offset};
}

static void put_header(const DebugUnit *unit, Stream *out) {
    put_fixed(out, 0, 4);
    put_fixed(out, unit->module->dwarf_version, 2);
}

static void settle_length(Stream *out) { patch_word(out, 0, out->bytes.count - 4); }

/* Returns its offset. */
static uint32_t begin_list(DebugUnit *unit, ListSection *section) {
    Stream *out = &section->stream;
    if (!section->start) {
        *section = (ListSection){{.arena = unit->arena}, mc_temporary_symbol(unit->emitter, "lists")};
        if (is_version_5(unit)) put_header(unit, out), put_fixed(out, ADDRESS_BYTES, 2), put_fixed(out, 0, 4);
    }
    return out->bytes.count;
}

static void begin_list_of(DebugUnit *unit, ListSection *section, Entry *entry, unsigned name) {
    uint32_t offset = begin_list(unit, section);
    entry_address(entry, name, DW_FORM_sec_offset, unit_offset(unit, section->start, offset));
}

static void put_range(const DebugUnit *unit, Stream *out, unsigned kind, AddressRange range) {
    if (is_version_5(unit)) put_byte(out, kind);
    put_address(out, range.begin);
    put_address(out, range.end);
}

/* Lists of ranges and of locations have one number for this kind of item. */
static void put_numbered_range(DebugUnit *unit, Stream *out, AddressRange range) {
    put_byte(out, DW_RLE_startx_length);
    put_unsigned(out, address_number(unit, range.begin));
    put_address(out, (Address){range.end.symbol, range.begin.symbol, .addend = range.end.addend - range.begin.addend,
                               .is_padded_number = true});
}

static void end_list(const DebugUnit *unit, Stream *out) {
    put_fixed(out, 0, is_version_5(unit) ? 1 : 2 * ADDRESS_BYTES);
}

void entry_ranges(DebugUnit *unit, Entry *entry, AddressRanges ranges) {
    if (ranges.count == 1) {
        Address length = ranges.items[0].end;
        length.minus = ranges.items[0].begin.symbol;
        if (is_split(unit))
            entry_number(entry, DW_AT_low_pc, DW_FORM_addrx, address_number(unit, ranges.items[0].begin));
        else entry_address(entry, DW_AT_low_pc, DW_FORM_addr, ranges.items[0].begin);
        if (unit->module->dwarf_version < 4) entry_address(entry, DW_AT_high_pc, DW_FORM_addr, ranges.items[0].end);
        else entry_address(entry, DW_AT_high_pc, DW_FORM_data4, length);
        return;
    }
    begin_list_of(unit, &unit->ranges, entry, DW_AT_ranges);
    EACH (range, ranges)
        if (is_split(unit)) put_numbered_range(unit, &unit->ranges.stream, range);
        else put_range(unit, &unit->ranges.stream, DW_RLE_start_end, range);
    end_list(unit, &unit->ranges.stream);
}

void begin_locations(DebugUnit *unit, Entry *entry) { begin_list_of(unit, &unit->locations, entry, DW_AT_location); }
void end_locations(DebugUnit *unit) { end_list(unit, &unit->locations.stream); }

void put_location(DebugUnit *unit, AddressRange range, const Stream *expression) {
    Stream *out = &unit->locations.stream;
    if (expression->bytes.count > UINT16_MAX) return;
    if (is_split(unit)) put_numbered_range(unit, out, range);
    else put_range(unit, out, DW_LLE_start_end, range);
    if (is_version_5(unit)) put_unsigned(out, expression->bytes.count);
    else put_fixed(out, expression->bytes.count, 2);
    put_stream(out, expression);
}

DebugUnit *dwarf_begin(McEmitter *emitter, Module *module, LLVMModuleRef source) {
    if (!module->dwarf_version) return NULL;
    if (module->options.split_dwarf_name && module->dwarf_version < 5)
        fail(module->arena->diagnostics, "split debug information needs DWARF 5");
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

void open_unit_section(const DebugUnit *unit, const char *name, McSymbol *start) {
    if (is_split(unit)) open_section(unit, arena_format(unit->arena, "%s.dwo", name), MC_EXCLUDED, start);
    else open_section(unit, name, MC_DEBUG, start);
}

static void write_lists(const DebugUnit *unit, ListSection *section, const char *old_name, const char *new_name) {
    if (!section->start) return;
    if (is_version_5(unit)) settle_length(&section->stream);
    open_unit_section(unit, is_version_5(unit) ? new_name : old_name, section->start);
    stream_emit(unit->emitter, &section->stream);
}

/* Of a split unit and its skeleton, by which a debugger tells that they belong together. */
static uint64_t identity_of(const DebugUnit *unit) {
    uint64_t identity = hash_mix(hash_string(unit->module->options.split_dwarf_name), unit->addresses.count);
    EACH (pooled, unit->texts) identity = hash_mix(identity, hash_string(pooled.text));
    EACH (byte, unit->locations.stream.bytes) identity = hash_mix(identity, byte);
    return identity;
}

static void write_entries(const DebugUnit *unit, Entry *root, unsigned kind, McSymbol *unit_start) {
    Stream entries = {.arena = unit->arena}, abbreviations = {.arena = unit->arena};
    McSymbol *start = mc_temporary_symbol(unit->emitter, "abbreviations");
    bool is_apart = kind == DW_UT_split_compile;
    put_header(unit, &entries);
    if (is_version_5(unit)) put_byte(&entries, kind), put_byte(&entries, ADDRESS_BYTES);
    if (is_apart) put_fixed(&entries, 0, 4);
    else put_address(&entries, (Address){.symbol = start});
    if (!is_version_5(unit)) put_byte(&entries, ADDRESS_BYTES);
    if (is_split(unit)) put_fixed(&entries, identity_of(unit), 8);
    entries_encode(root, unit->module->dwarf_version, &entries, &abbreviations);
    settle_length(&entries);
    open_section(unit, is_apart ? ".debug_abbrev.dwo" : ".debug_abbrev", is_apart ? MC_EXCLUDED : MC_DEBUG, start);
    stream_emit(unit->emitter, &abbreviations);
    open_section(unit, is_apart ? ".debug_info.dwo" : ".debug_info", is_apart ? MC_EXCLUDED : MC_DEBUG, unit_start);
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

static void write_text(const DebugUnit *unit, McSymbol *label, const char *text) {
    mc_label(unit->emitter, label);
    mc_bytes(unit->emitter, (const uint8_t *)text, strlen(text) + 1);
}

static void write_texts(const DebugUnit *unit) {
    open_section(unit, is_split(unit) ? ".debug_str.dwo" : ".debug_str",
                 is_split(unit) ? MC_SPLIT_STRINGS : MC_DEBUG_STRINGS, NULL);
    EACH (pooled, unit->texts) write_text(unit, pooled.label, pooled.text);
    if (!is_split(unit)) return;
    Stream offsets = {.arena = unit->arena};
    uint32_t offset = 0;
    put_header(unit, &offsets), put_fixed(&offsets, 0, 2);
    EACH (pooled, unit->texts) put_fixed(&offsets, offset, 4), offset += strlen(pooled.text) + 1;
    settle_length(&offsets);
    open_unit_section(unit, ".debug_str_offsets", NULL);
    stream_emit(unit->emitter, &offsets);
}

/* What only the linker can settle: the root has it, or else the skeleton that stays in the object. */
static void describe_code(DebugUnit *unit, Entry *entry, ListSection *lists) {
    /* An assembler makes no table of lines until it is told of a file. */
    file_number(unit, NULL);
    entry_address(entry, DW_AT_stmt_list, DW_FORM_sec_offset, (Address){.symbol = mc_debug_line_table(unit->emitter)});
    if (!unit->functions.count) return;
    uint32_t offset = begin_list(unit, lists);
    entry_address(entry, DW_AT_low_pc, DW_FORM_addr, (Address){0});
    entry_address(entry, DW_AT_ranges, DW_FORM_sec_offset,
                  (Address){.symbol = lists->start, .addend = (int32_t)offset});
    EACH (range, unit->functions) put_range(unit, &lists->stream, DW_RLE_start_end, range);
    end_list(unit, &lists->stream);
}

static void write_addresses(const DebugUnit *unit, Entry *skeleton) {
    Stream out = {.arena = unit->arena};
    McSymbol *start = mc_temporary_symbol(unit->emitter, "addresses");
    put_header(unit, &out), put_fixed(&out, ADDRESS_BYTES, 2);
    entry_address(skeleton, DW_AT_addr_base, DW_FORM_sec_offset,
                  (Address){.symbol = start, .addend = (int32_t)out.bytes.count});
    EACH (address, unit->addresses) put_address(&out, address);
    settle_length(&out);
    open_section(unit, ".debug_addr", MC_DEBUG, start);
    stream_emit(unit->emitter, &out);
}

static void name_in_skeleton(const DebugUnit *unit, Entry *skeleton, unsigned name, const char *text) {
    McSymbol *label = mc_temporary_symbol(unit->emitter, "text");
    open_section(unit, ".debug_str", MC_DEBUG_STRINGS, NULL);
    write_text(unit, label, text);
    entry_address(skeleton, name, DW_FORM_strp, (Address){.symbol = label});
}

static void write_skeleton(DebugUnit *unit, McSymbol *start) {
    Entry *skeleton = entry_create(unit->arena, DW_TAG_skeleton_unit, NULL);
    ListSection lists = {0};
    describe_code(unit, skeleton, &lists);
    name_in_skeleton(unit, skeleton, DW_AT_comp_dir,
                     llvm_debug_directory(LLVMDIScopeGetFile(llvm_debug_unit(unit->source, 0))));
    name_in_skeleton(unit, skeleton, DW_AT_dwo_name, unit->module->options.split_dwarf_name);
    write_addresses(unit, skeleton);
    write_entries(unit, skeleton, DW_UT_skeleton, start);
    if (!lists.start) return;
    settle_length(&lists.stream);
    open_section(unit, ".debug_rnglists", MC_DEBUG, lists.start);
    stream_emit(unit->emitter, &lists.stream);
}

void dwarf_finish(DebugUnit *unit, const Importer *importer, const Target *target) {
    LLVMMetadataRef each;
    describe_globals(unit, importer, target);
    for (unsigned at = 0; (each = llvm_debug_unit(unit->source, at)); at++) sketch_listed(unit, each);
    finish_sketches(unit);
    if (!is_split(unit)) describe_code(unit, unit->root, &unit->ranges);
    McSymbol *start = mc_temporary_symbol(unit->emitter, "unit");
    write_macros(unit);
    write_entries(unit, unit->root, is_split(unit) ? DW_UT_split_compile : DW_UT_compile,
                  is_split(unit) ? NULL : start);
    if (is_split(unit)) write_skeleton(unit, start);
    if (unit->module->options.has_address_ranges) write_address_ranges(unit, start);
    write_texts(unit);
    write_lists(unit, &unit->ranges, ".debug_ranges", ".debug_rnglists");
    write_lists(unit, &unit->locations, ".debug_loc", ".debug_loclists");
}
